"""Runs candidates against an exercise's cases: all of them at once, in one process for a language."""

from collections.abc import Sequence

from escola_tui.curriculum.task import Task
from escola_tui.judge.deadline import Deadline, OutOfTime
from escola_tui.judge.execution.candidates import Candidate, task_in
from escola_tui.judge.execution.harmless import with_loop_limit
from escola_tui.runner.check import check_many

_READING = ("input()", "sys.argv", "sys.stdin", "process.argv", "fs.readFileSync", "import")


def passing(tried: Sequence[Candidate], task: Task, deadline: Deadline) -> list[Candidate]:
    passed: list[Candidate] = []
    for language in dict.fromkeys(each.language for each in tried):
        batch = [each for each in tried if each.language == language]
        codes = [_code_to_run(each) for each in batch]
        verdicts = check_many(task_in(task, language) or task, codes, seconds=deadline.left(), stop=deadline.stop)
        passed += [each for each, verdict in zip(batch, verdicts, strict=True) if verdict and _keeps_to(task, each)]
        if passed:
            break
        if None in verdicts:
            raise OutOfTime
    return passed


def _code_to_run(candidate: Candidate) -> str:
    """Code that is run as it was shown may take its time. What the Judge has put together gets a limit on its loops."""
    if candidate.rule in ("runs", "other_language") and not candidate.guesses:
        return candidate.code
    return with_loop_limit(candidate.code, candidate.language)


def _keeps_to(task: Task, candidate: Candidate) -> bool:
    """Whether the code keeps to the exercise's rules on constructs. If not, it is no answer."""
    if candidate.language != task.language or not (task.must_use or task.must_not_use):
        return True
    from escola_tui.runner.constructs.usage import constructs_in

    shown = set(constructs_in(candidate.mended or candidate.shown, task.language))
    # Fitting supplies the function around a body, and the reading of what a script has as sample values.
    supplied = {"function", "return", *(_READING if "inputs" in candidate.guesses else ())}
    return shown | supplied >= set(task.must_use) and not shown & set(task.must_not_use)
