"""The Judge: may this reply reach the student?"""

import re
from threading import Event

from escola_tui.base.text import clean
from escola_tui.judge.verdict import Allowed, Blocked, Situation, Verdict
from escola_tui.school import tags
from escola_tui.school.approved import Approved


def review(reply: str, situation: Situation, *, stop: Event | None = None) -> Verdict:
    if len(reply) > situation.limits.reply_characters:
        return Blocked("too_long", str(len(reply)), kind="structure")
    if not situation.complete:
        return Blocked("cut_off", "", kind="structure")
    parsed = tags.parse(clean(reply))
    if not parsed.prose and not parsed.tags:
        return Blocked("empty", "", kind="structure")
    blocks = re.findall(r"(?s)```[^\n]*\n(.*?)```", parsed.prose)
    try:
        for guarded in situation.exercises if blocks else ():
            from escola_tui.runner.check import check_many

            if any(check_many(guarded.task, blocks, seconds=5, stop=stop)):
                return Blocked("runs", "", guarded.task.id)
    except Exception as error:
        return Blocked("failure", repr(error), kind="failure")
    code = "\n".join([*blocks, *re.findall(r"`([^`\n]+)`", parsed.prose)])
    return Allowed(Approved(parsed.prose, code, parsed.tags, parsed.strays), "no_solution")
