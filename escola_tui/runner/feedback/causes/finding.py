"""The first cause that the evidence supports."""

from collections.abc import Iterator
from dataclasses import replace

from escola_tui.runner.feedback.causes.evidence import ENDLESS, WRONG_RESULT, Failure, NamedCause

# No beginner writes more, and the rules' patterns are not linear.
_MAX_CODE = 20_000
_MAX_LINE = 400


def cause_of(kind: str, failure: Failure) -> NamedCause | None:
    if len(failure.code) > _MAX_CODE or any(len(line) > _MAX_LINE for line in failure.code.splitlines()):
        return None
    try:
        for cause in _causes(kind, failure):
            if kind not in (WRONG_RESULT, ENDLESS) or not _is_in_solution(cause, kind, failure):
                return cause
    except (RecursionError, MemoryError):
        pass  # Code nested too deep to walk gets the general advice.
    return None


def _is_in_solution(cause: NamedCause, kind: str, failure: Failure) -> bool:
    """What the reference solution also does is not the mistake."""
    if cause.at is None:
        return False  # The result alone showed it.
    return any(it.key == cause.key for it in _causes(kind, replace(failure, code=failure.solution)))


def _causes(kind: str, failure: Failure) -> Iterator[NamedCause]:
    # The rules are loaded at the first failure, to keep start-up short.
    if failure.language == "python":
        from escola_tui.runner.feedback.causes.python.rules import causes_in_python

        return causes_in_python(kind, failure)
    from escola_tui.runner.feedback.causes.javascript.rules import causes_in_javascript

    return causes_in_javascript(kind, failure)
