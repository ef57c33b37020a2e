"""The runnable examples in a message of the chat."""

import re

from escola_tui.curriculum.task import Language
from escola_tui.school.stored.message import Message

_FENCE = re.compile(r"^( *)(`{3,}|~{3,}) *([\w-]*)[^\n`]*\n(.*?)^ *\2[`~]* *$", re.MULTILINE | re.DOTALL)
_FENCE_NAMES = {"python": ("python", "py", "python3"), "javascript": ("javascript", "js", "node")}
# A question is left out: running its code would answer it.
_VOICES = ("step", "tutor", "guide", "notes", "hint", "exercise")


def examples_of(message: Message, language: Language) -> tuple[str, ...]:
    """The code of each block in the course's language. A model often leaves a block's language out."""
    if message.voice not in _VOICES:
        return ()
    found = []
    for indent, _, name, code in _FENCE.findall(message.text):
        if code.strip() and (name.lower() in _FENCE_NAMES[language] or (not name and message.voice == "tutor")):
            found.append("".join(line.removeprefix(indent) for line in code.splitlines(keepends=True)))
    return tuple(found)
