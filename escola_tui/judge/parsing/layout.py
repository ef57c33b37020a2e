"""Joins fragments of code in the ways that a student might: what is nested in what is often said only in prose."""

import re
from collections.abc import Sequence

from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.curriculum.task import Language
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.languages.registry import SYNTAXES

# What follows a header with an empty block may be meant to go inside it.
_EMPTY_BLOCK = re.compile(r"(?:(?<=:)\s+(?:pass|___)|(?<=\) \{)\s*(?:___)?\s*\})\Z")


def layouts(fragments: Sequence[str], language: Language, limit: int, tail: str = "") -> list[str]:
    """Valid programs made of the fragments in their order, the likeliest first. The tail keeps its indentation."""
    place = SYNTAXES[language].placements
    fragments = [each for each in (*fragments, tail) if each]
    beam: list[tuple[int, str]] = [(0, "")]
    for index, fragment in enumerate(fragments):
        is_last = index == len(fragments) - 1
        fragment = opened(fragment if is_last else _EMPTY_BLOCK.sub("", fragment), language)
        if is_last and tail and not LANGUAGES[language].has_braces:
            grown = [(cost, f"{code}\n{tail}") for cost, code in beam]
        else:
            grown = [(cost + more, new) for cost, code in beam for more, new in place(code, fragment, is_last)]
        if is_last or re.match(r"\s*(?:else|elif)\b", fragment):
            grown = [(cost, code) for cost, code in grown if syntax.is_valid(finished(code, language), language)]
        beam = sorted(grown, key=lambda state: state[0])[: max(limit, 4)]
    return list(dict.fromkeys(finished(code, language) for _, code in beam if code))[:limit]


def opened(fragment: str, language: Language) -> str:
    return SYNTAXES[language].opened(fragment)


def finished(code: str, language: Language) -> str:
    return SYNTAXES[language].finished(code)
