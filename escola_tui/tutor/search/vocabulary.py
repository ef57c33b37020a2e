"""What the notes search knows of a human language. `vocabulary.toml` explains each list."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import tomli


@dataclass(frozen=True)
class Vocabulary:
    """The word lists of one human language."""

    stop_words: str = ""
    small_talk: Sequence[str] = ()
    mentions: Sequence[str] = ()
    synonyms: Sequence[str] = ()
    decoys: Sequence[str] = ()


@cache
def vocabulary(locale: str) -> Vocabulary:
    """The word lists for a locale.

    A language that has none borrows the English decoys, which a multilingual model reads just as well.
    """
    known = tomli.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return Vocabulary(**known.get(locale.partition("-")[0].lower(), {"decoys": known["en"]["decoys"]}))
