"""`escola judge`: the app's own Judge, on a batch, on one reply, on a tool call, or on a log again."""

import argparse
import json
import sys

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.model import Model
from escola_tui.base.text import decode
from escola_tui.base.translator import Translator
from escola_tui.cli.batch import require_exercise, run_batch
from escola_tui.cli.terminal import print_json
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.curriculum.task import Task
from escola_tui.judge.review import review
from escola_tui.judge.verdict import Allowed, Blocked, Guarded, ReviewContext, Verdict
from escola_tui.runner.process import runtimes
from escola_tui.school.core.tags import is_tool_call

# Far beyond the longest reply that a course may allow, so the rest need not be read to refuse it.
MAX_BYTES = 1024 * 1024


class JudgeCase(Model):
    exercise: Task
    reply: str
    draft: str | None = None
    history: tuple[str, ...] | None = None
    student_said: str = ""


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    form = parser.add_mutually_exclusive_group(required=True)
    form.add_argument("--batch", metavar="FILE", help=say("judge.help_batch"))
    form.add_argument("--exercise", metavar="ID", help=say("judge.help_exercise"))
    form.add_argument("--is-tool-call", action="store_true", help=say("judge.help_is_tool_call"))
    form.add_argument("--replay", metavar="STUDENT", help=say("judge.help_replay"))
    parser.add_argument("--course", metavar="ID_OR_PATH", help=say("judge.help_course"))


def run(options: argparse.Namespace, say: Translator) -> int:
    if (options.course is None) != (options.exercise is None and options.replay is None):
        raise BadInput("judge.course_and_exercise")
    if options.replay is not None:
        return _replay(options.course, options.replay, say)
    if options.batch is not None:
        return run_batch(options.batch, JudgeCase, _judge, say)
    if options.is_tool_call:
        data = sys.stdin.buffer.read(MAX_BYTES)
        return 0 if len(data) < MAX_BYTES and is_tool_call(decode(data)) else 1
    review_context = _review_context(options.course, options.exercise)
    verdict = review(decode(sys.stdin.buffer.read(MAX_BYTES)), review_context)
    print_json({"id": options.exercise, **_line(verdict)})
    return 0 if isinstance(verdict, Allowed) else 1


def _replay(course_name: str, student: str, say: Translator) -> int:
    """Prints no evidence, which would show the student what was blocked."""
    from escola_tui.storage.fact_log import FactLog, in_order
    from escola_tui.storage.profiles import profile_named
    from escola_tui.study.app_context import AppContext
    from escola_tui.study.briefing import verdicts_on

    app_context = AppContext(paths.home(), say)
    profile = profile_named(app_context.home, student)
    course = app_context.course(course_name, profile)
    entries = in_order(FactLog(profile.progress_folder(course.id)).read()[0])
    if not entries:
        raise BadInput("judge.no_tape", name=profile.name, course=course.id)
    runtimes.require(course.file.language)
    all_same = True
    for number, (judged, review_context) in enumerate(verdicts_on(course, (entry.fact for entry in entries)), 1):
        line = _line(review(judged.reply, review_context))
        same = line == {"verdict": judged.verdict, "rule": judged.rule, "evidence": judged.evidence}
        all_same &= same
        print(json.dumps({"id": number, "verdict": line["verdict"], "rule": line["rule"], "same": same}), flush=True)
    return 0 if all_same else 1


def _review_context(course_name: str, exercise_id: str) -> ReviewContext:
    course = load_course(find_course(course_name))
    require_exercise(course, exercise_id)
    language = course.file.language
    runtimes.require(language)
    tasks = [course.task(exercise_id, locale) for locale in course.file.locales]
    return ReviewContext(language, tuple(Guarded(task, task.starter) for task in tasks), limits=course.file.limits)


def _judge(judge_case: JudgeCase) -> dict[str, object]:
    task = judge_case.exercise
    if not task.entry and any(case.args is not None for case in task.cases):
        raise BadInput("runner.no_entry")
    runtimes.require(task.language)
    guarded = Guarded(task, judge_case.draft or "")
    return _line(
        review(
            judge_case.reply,
            ReviewContext(task.language, (guarded,), judge_case.history or (), judge_case.student_said),
        )
    )


def _line(verdict: Verdict) -> dict[str, object]:
    word = "block" if isinstance(verdict, Blocked) else "allow"
    return {"verdict": word, "rule": verdict.rule, "evidence": verdict.evidence}
