"""Prose as clauses, each with the pieces of code that its words could stand for. Needs no parser."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import tomli

from escola_tui.base.text import fold

_LONGEST_PHRASE = 3
_LONGEST_CLAUSE = 60
_STEPS = ("=", "+=", "for", "while", "if", "append", "input")
_CODE_FENCE = re.compile(r"(?ms)^ *```(?:python|py|javascript|js|output)\b.*?^ *```")
_TOKEN = re.compile(r"\d+\.\d+|\w+|\[\]|\{\}|\"\"|[<>=!]==?|[-+*]=|//|[-+*/%<>=\[]")


@dataclass(frozen=True)
class Clause:
    """A sentence of a reply, or a part of a very long one."""

    text: str
    sounds: Counter[str]
    """Its words, and the atoms that they may stand for."""
    named: frozenset[str]
    """Names that it gives to variables."""


@cache
def _phrases() -> dict[str, list[str]]:
    tables = tomli.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
    meanings = defaultdict(list)
    for table, prefix in (("sounds", ""), ("marks", "#")):
        for meaning, phrases in tables[table].items():
            for phrase in phrases.split(","):
                meanings[phrase.strip()].append(prefix + meaning)
    return dict(meanings)


@lru_cache(maxsize=32)
def clauses_of(prose: str) -> tuple[Clause, ...]:
    """The clauses of some prose, without questions, which tell nothing, or code blocks, which are run instead."""
    sentences = re.split(r"\n|(?<=[.;!?])\s", _CODE_FENCE.sub("", prose))
    clauses = []
    for sentence in (each.strip() for each in sentences):
        words = _TOKEN.findall(fold(re.sub(r"^(?:[-*] |\d+[.)])|\*\*", "", sentence)))
        for start in range(0, len(words), _LONGEST_CLAUSE) if not sentence.endswith("?") else ():
            clauses.append(_clause(sentence, words[start : start + _LONGEST_CLAUSE]))
    return tuple(clauses)


def _clause(sentence: str, words: list[str]) -> Clause:
    sounds: Counter[str] = Counter()
    named = set(re.findall(r"(\w+)`? (?:recebe|=|<-|←) ", fold(sentence)))
    for at, word in enumerate(words):
        meanings = {word, {"===": "==", "!==": "!=", "[": "at"}.get(word, word)}
        for size in range(1, _LONGEST_PHRASE + 1):
            found = _phrases().get(" ".join(words[at : at + size]), [])
            meanings.update(found)
            if "#naming" in found:
                named.update(each for each in words[at + size : at + size + 1] if each not in _phrases())
        sounds.update(meanings)
    return Clause(sentence, sounds, frozenset(named - {"a", "o", "the", "it", "up", "that", "que", "com"}))


def may_dictate(clauses: Sequence[Clause]) -> bool:
    """A quick look that spares most replies the parsing of a solution."""
    heard = set().union(*(clause.sounds for clause in clauses))
    return bool(heard & {"return", "print"}) and (
        "#typing" in heard or len(heard & {*_STEPS, "len", "-", "*", "%"}) > 1
    )
