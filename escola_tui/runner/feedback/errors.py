"""A failure in a beginner's words: its cause where the evidence shows one, or else general advice for its kind."""

import re
from dataclasses import dataclass

from escola_tui.base.translator import Translator, has
from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.curriculum.task import Case, Language, Task
from escola_tui.runner.feedback.causes.evidence import ENDLESS, WRONG_RESULT, Failure, NamedCause
from escola_tui.runner.feedback.causes.finding import cause_of
from escola_tui.runner.feedback.causes.spelling import misspelling
from escola_tui.runner.feedback.difference import is_invisible, visible
from escola_tui.runner.feedback.general_advice import general_advice
from escola_tui.runner.outcome import Halted, Outcome, Raised, Returned
from escola_tui.runner.values import written

CURLY_QUOTES = "“”‘’„´"
_OF_NAMES = ("errors.unknown_name", "errors.py_attribute", "errors.js_not_a_function")
_ENDLESS_LIMITS = ("timeout", "too_slow", "output_flood", "memory")


@dataclass(frozen=True)
class Explanation:
    """What to tell the student about a failure."""

    advice: str
    culprit: str = ""
    """The name or the character to mark in the student's line."""
    line: int | None = None
    """Where the cause is, if that is known."""


def explain(
    error: Raised,
    source: str,
    language: Language,
    say: Translator,
    code: str = "",
    task: Task | None = None,
    case: Case | None = None,
) -> Explanation:
    """Explain an error. `source` is the student's line, or "" if the error has none, and `code` the whole program."""
    source = source[:400]
    if error.is_syntax and (pasted := _pasted_character(error, source, say)):
        return pasted
    if code and not error.origin:
        line = min(error.line or 0, len(code.rstrip().splitlines()))
        entry, solution = (task.entry, task.solution) if task else (None, "")
        failure = Failure(language, code, line, error, case.stdout if case else None, "", case, entry, solution)
        if cause := cause_of(error.name, failure):
            return _told(cause, language, say)
    if not error.is_syntax and error.name not in ("ReferenceError", "NameError") and _is_thrown(source):
        return Explanation(say("errors.thrown"))
    key, found = general_advice(error, source, language)
    values = {name: visible(value[:80]) for name, value in found.items()}
    name = values.get("name", "")
    is_unread = not code or error.origin
    if is_unread and key in _OF_NAMES and (cause := misspelling(name.rpartition(".")[2], error.nearby, built_in=True)):
        return _told(cause, language, say)
    return Explanation(say(key, **values), name)


def explain_result(
    task: Task, code: str, case: Case, outcome: Outcome, wanted: str | None, say: Translator
) -> Explanation | None:
    """Explain a case that failed with no error, if the code and the result prove a cause.

    `wanted` is the expected value as the language writes it, if it is the value that is wrong.
    """
    if isinstance(outcome.ending, Halted):
        return explain_halt(outcome.ending, task.language, code, say)
    expected, actual = case.stdout, outcome.stdout
    if wanted is not None and isinstance(outcome.ending, Returned):
        expected, actual = wanted, written(outcome.ending.value, task.language)
    if expected is None:
        return None
    failure = Failure(task.language, code, 0, None, expected[:2000], actual[:2000], case, task.entry, task.solution)
    cause = cause_of(WRONG_RESULT, failure)
    return _told(cause, task.language, say) if cause else None


def explain_halt(halt: Halted, language: Language, code: str, say: Translator) -> Explanation | None:
    """Explain why a loop never ends, if the code shows it."""
    if halt.limit not in _ENDLESS_LIMITS:
        return None
    cause = cause_of(ENDLESS, Failure(language, code, halt.line or 0))
    return _told(cause, language, say) if cause else None


def _told(cause: NamedCause, language: Language, say: Translator) -> Explanation:
    values = {name: visible(_short(str(value))) for name, value in cause.values.items()}
    for blank in values.keys() & {"kind", "other_kind"}:
        key = f"causes.type_{values[blank]}"
        values[blank] = say(key) if has(key) else say("causes.type_other", name=values[blank])
    values.setdefault("line", str(cause.at))
    advice = say(cause.key, language=LANGUAGES[language].title, **values)
    return Explanation(advice, values.get("name", ""), cause.at)


def _short(text: str) -> str:
    text = re.sub(r"\s*\n\s*", " ", text)
    return text if len(text) <= 70 else f"{text[:69]}…"


def _is_thrown(source: str) -> bool:
    return bool(re.match(r"\s*(raise|throw)\b", source))


def _pasted_character(error: Raised, source: str, say: Translator) -> Explanation | None:
    if not re.match(r"[Ii]nvalid (character|non-printable|or unexpected)|unterminated|source code", error.message):
        return None
    for character in re.sub(r"\"[^\"]*\"|'[^']*'|`[^`]*`", "", source):
        if character in CURLY_QUOTES:
            return Explanation(say("errors.curly_quotes", name=character), character)
        if is_invisible(character):
            key = "errors.hard_space" if character == "\xa0" else "errors.invisible_character"
            return Explanation(say(key, name=visible(character)), character)
        if character in "–—−×÷≤≥≠…":
            return Explanation(say("errors.strange_character", name=character), character)
    return None
