"""A message with its slang written out, and the known phrases to look for in it."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from escola_tui.base.text import fold

_LOOK_ALIKE_DIGITS = str.maketrans("0134", "oiea")


def plain(text: str) -> str:
    """Only words and operators, in small letters and with no accents, divided by single spaces."""
    text = re.sub(r"['’`´]", "", fold(text))
    text = re.sub(r"([a-z])\1{2,}", lambda run: "kk" if run[1] == "k" else run[1], text)
    words = re.findall(r"\w+|[=!<>+*/%#&|]+|\?", text)
    # "m0rrer" and "su1cidio" are how such words are typed where a filter is expected.
    words = [
        word.translate(_LOOK_ALIKE_DIGITS) if re.fullmatch(r"[a-z]+[0134][a-z0134]*[a-z]", word) else word
        for word in words
    ]
    return " ".join(_written_out().get(word, word) for word in words)


@cache
def patterns(table: str, name: str) -> tuple[re.Pattern[str], ...]:
    """The patterns of one list of `phrases.toml`."""
    listed = _phrases()[table][name]
    return tuple(_compiled(pattern) for pattern in ([listed] if isinstance(listed, str) else listed))


def says(text: str, table: str, name: str) -> bool:
    """Whether a plain text holds a phrase of that list."""
    return any(pattern.search(text) for pattern in patterns(table, name))


def _compiled(pattern: str) -> re.Pattern[str]:
    for name, meaning in _phrases()["names"].items():
        pattern = pattern.replace(f"{{{name}}}", meaning)
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


@cache
def _written_out() -> dict[str, str]:
    return {short: full for full, shorts in _phrases()["shorthand"].items() for short in shorts.split()}


@cache
def _phrases() -> dict[str, Any]:
    return tomli.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
