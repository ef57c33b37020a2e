"""The cards of a value, an output or a file that is not the expected one."""

import re

from escola_tui.base.text import fold
from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Language
from escola_tui.runner.feedback import difference
from escola_tui.runner.feedback.difference import Marked, excerpt, visible
from escola_tui.runner.feedback.rows import compared_rows
from escola_tui.runner.output import HARD_SPACES, extra_lines, lines_of
from escola_tui.runner.values import UNDEFINED, Value, kind_of, written
from escola_tui.school.stored.card import Card

_KINDS = {
    "boolean": "runner.kind_boolean",
    "number": "runner.kind_number",
    "text": "runner.kind_text",
    "list": "runner.kind_list",
    "tuple": "runner.kind_tuple",
    "set": "runner.kind_set",
    "dict": "runner.kind_dict",
}
_JAVASCRIPT_KINDS = _KINDS | {"list": "runner.kind_array", "dict": "runner.kind_object"}
_UNFILLED = {"python": "runner.unfilled_braces", "javascript": "runner.unfilled_template"}
_MADE_BY_CODE = {
    "runner.colour_codes": [visible("\x1b"), "\\u001b"],
    "runner.hard_space": [visible(space) for space in HARD_SPACES],
}
PRINT = {"python": "print", "javascript": "console.log"}


def value_card(expected: Value, actual: Value, fault: str, language: Language, say: Translator) -> Card:
    pair = difference.in_line(written(expected, language), written(actual, language))
    if fault == "printed_not_returned":
        headline, advice = say("runner.printed_not_returned"), say("runner.return_advice", show=PRINT[language])
    else:
        headline, advice = say("runner.wrong_value"), _value_advice(expected, actual, language, say)
    return Card(ok=False, headline=headline, rows=compared_rows(*pair, say), advice=_with_legend(advice, pair, say))


def output_card(expected: str, actual: str, fault: str, language: Language, say: Translator) -> Card:
    show = PRINT[language]
    if fault == "extra_lines":
        extra = extra_lines(expected, actual)
        rows = compared_rows(Marked(excerpt(expected)), difference.with_line_marked(lines_of(actual), extra[0]), say)
        advice = say("runner.extra_lines_advice", count=len(extra), line=extra[0] + 1, show=show)
        return Card(ok=False, headline=say("runner.extra_lines"), rows=rows, advice=advice)
    card = text_card(say("runner.wrong_output"), expected, actual, language, say)
    if lines_of(actual):
        return card
    key = "runner.returned_not_printed" if fault == "returned_not_printed" else "runner.nothing_printed"
    return card.replace(advice=say(key, show=show))


def text_card(headline: str, expected: str, actual: str, language: Language, say: Translator) -> Card:
    index, wanted, given = difference.first_different_line(expected, actual), lines_of(expected), lines_of(actual)
    if index >= len(given):
        advice = say("runner.lines_missing", count=len(wanted) - len(given))
    else:
        place = say("runner.first_difference", line=index + 1) if max(len(wanted), len(given)) > 1 else ""
        hint = _text_advice("".join(wanted[index : index + 1]), given[index], language, say)
        advice = f"{place} {hint}".strip()
    pair = difference.in_output(expected, actual)
    return Card(ok=False, headline=headline, rows=compared_rows(*pair, say), advice=_with_legend(advice, pair, say))


def _text_advice(expected: str, actual: str, language: Language, say: Translator) -> str:
    if "".join(expected.split()) == "".join(actual.split()):
        return say("runner.only_spaces")
    if "{" not in expected and (hole := re.search(r"\$?\{[^\W\d][^{}]{0,30}\}", actual)):
        return say(_UNFILLED[language], hole=visible(hole[0]))
    if expected.casefold() == actual.casefold():
        return say("runner.only_case")
    if fold(expected) == fold(actual):
        return say("runner.only_accents")
    words = re.findall(r"\w+", expected)
    if words and not re.search(r"\d", expected) and words == re.findall(r"\w+", actual):
        return say("runner.only_punctuation")
    return ""


def _value_advice(expected: Value, actual: Value, language: Language, say: Translator) -> str:
    wanted, given = kind_of(expected), kind_of(actual)
    kinds = _KINDS if language == "python" else _JAVASCRIPT_KINDS
    if actual == UNDEFINED:
        return say("runner.undefined_returned")
    if actual is None and language == "python":
        return say("runner.none_returned")
    if given == "huge":
        return say("runner.huge_value")
    if wanted != given and wanted in kinds and given in kinds:
        return say("runner.other_kind", expected=say(kinds[wanted]), actual=say(kinds[given]))
    if isinstance(expected, str) and isinstance(actual, str):
        return _text_advice(expected, actual, language, say)
    return say("runner.not_a_number") if language == "javascript" and written(actual, language) == "NaN" else ""


def _with_legend(advice: str, pair: tuple[Marked, Marked], say: Translator) -> str:
    shown = pair[0].text + pair[1].text
    signs = {difference.SPACE: "runner.legend_space", difference.TAB: "runner.legend_tab", "⟨U+": "runner.legend_code"}
    # The code itself makes these characters, so the legend's word about pasted text would mislead.
    for key, marks in _MADE_BY_CODE.items():
        if any(mark in pair[1].text and mark not in pair[0].text for mark in marks):
            advice = f"{advice} {say(key)}".strip()
        shown = re.sub("|".join(map(re.escape, marks)), "", shown)
    return " ".join(filter(None, [advice, *(say(key) for sign, key in signs.items() if sign in shown)]))
