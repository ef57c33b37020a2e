"""The words and symbols of `vocabulary.toml`, looked up."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import tomli

from escola_tui.base.text import fold

CODE_TALK = "~"
"""What marks a word about how a program is written."""

_LONGEST_PHRASE = 4
_SHORTEST_STEM = 3
_LONGEST_STEM = 14
_KEYWORDS = frozenset({"if", "else", "while", "return", "print", "log", "and", "or", "not"})
# In prose these are only words.
_ORDINARY = frozenset({"count", "times", "out", "list", "number", "typing"})
_EVERYWHERE = frozenset({"=", "==", "and", "in", "not", "if", "else", "at"})


@dataclass(frozen=True)
class VocabularyTables:
    """The vocabulary, from each spelling to what it stands for."""

    code: dict[str, tuple[str, ...]]
    does: dict[str, tuple[str, ...]]
    words: dict[str, set[str]]
    phrase_starts: frozenset[str]
    decisions: frozenset[str]
    numbers: dict[str, int]
    only: dict[str, set[str]]
    frequent: dict[str, set[str]]


@cache
def _tables() -> VocabularyTables:
    file = tomli.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
    code, does = (
        {spelling: tuple(key.split()) for key, spellings in file[table].items() for spelling in spellings.split()}
        for table in ("code", "does")
    )
    words = defaultdict(set)
    for key, phrases in file["words"].items():
        for phrase in _listed(phrases):
            words[phrase].update(key.split())
    starts = frozenset(phrase.split()[0] for phrase in words if " " in phrase)
    only, frequent = ({name: _listed(each) for name, each in file[table].items()} for table in ("only", "frequent"))
    decisions = frozenset(" ".join([*file["code"], *file["words"]]).split())
    numbers = {word: int(key) for key, each in file["words"].items() if key.isdigit() for word in _listed(each)}
    return VocabularyTables(code, does, dict(words), starts, decisions, numbers, only, frequent)


def _listed(phrases: str) -> set[str]:
    return {phrase.strip() for phrase in phrases.split(",")}


def decisions_in_token(token: str) -> tuple[str, ...]:
    """The decisions that a symbol, a keyword or a function's name is in code."""
    return _tables().code.get(token, ())


def implied_by_call(name: str) -> tuple[str, ...]:
    """The decisions that a call makes needless, as `sum` does a loop and a total."""
    return _tables().does.get(name, ())


def is_known(decision: str) -> bool:
    return decision in _tables().decisions


def is_operation(decision: str) -> bool:
    """Whether it is a step that a program takes, and not a value or a word that any sentence has."""
    return is_known(decision) and decision not in _EVERYWHERE and not re.match(r"[@\d]", decision)


@lru_cache(maxsize=64)
def human_language_of(text: str) -> str:
    """The human language of a text: "en", or "pt" for Portuguese and Spanish."""
    words, frequent = re.findall(r"\w+", fold(text[:2000])), _tables().frequent
    return max(frequent, key=lambda human_language: sum(word in frequent[human_language] for word in words))


def decisions_in_words(words: Sequence[str], human_language: str) -> Iterator[str]:
    """All that these words may stand for. The longest phrase wins: "less than or equal" holds no "or"."""
    tables, at = _tables(), 0
    while at < len(words):
        size = 1
        if words[at] in tables.phrase_starts:
            sizes = range(min(_LONGEST_PHRASE, len(words) - at), 1, -1)
            size = next((size for size in sizes if " ".join(words[at : at + size]) in tables.words), 1)
        phrase = " ".join(words[at : at + size])
        meanings = _meanings(phrase, human_language) if size == 1 else tables.words[phrase]
        for each in meanings:
            yield CODE_TALK + phrase if each == "typing" else each
        if size > 1 and meanings == {"typing"}:  # It only says that its words are code: "an if".
            size = 1
        at += size


def numbers_in_words(words: Sequence[str]) -> Iterator[str]:
    """The numbers that take several words: "one hundred forty", "vinte e quatro"."""
    numbers, value, parts = _tables().numbers, 0, 0
    for word in (*words, ""):
        if word in numbers:
            multiplies = value and word in ("hundred", "thousand", "mil")
            value = value * numbers[word] if multiplies else value + numbers[word]
            parts += 1
        elif word not in ("e", "and") or not parts:
            if parts > 1:
                yield str(value)
            value, parts = 0, 0


@lru_cache(maxsize=4096)
def _meanings(word: str, human_language: str) -> frozenset[str]:
    tables = _tables()
    if any(word in words for other, words in tables.only.items() if other != human_language):
        return frozenset()
    found = set(tables.words.get(word, ()))
    for size in range(_SHORTEST_STEM, min(len(word), _LONGEST_STEM) + 1):
        found.update(tables.words.get(f"{word[:size]}*", ()))
    if word not in _ORDINARY:
        found.update(decisions_in_token(word) or ([word] if word.isalpha() else []))
    if human_language != "en" and word in _KEYWORDS:
        found.add("typing")
    return frozenset(found)
