"""A small logistic regression over a message's words, pairs of words and pieces of words.

`make intents` learns its weights from the examples in `tests/data/messages/`.
"""

import itertools
import json
import math
from functools import cache
from pathlib import Path
from typing import Any

from escola_tui.intents import wording

WEIGHTS = Path(__file__).with_name("weights.json")
# Pieces of words survive typos, but there are many of them, and they must not drown the words.
_PIECE = 0.35
_SIGN = 1.5
_SIGN_LISTS = (("distress", "signs"), ("concepts", "terms"), ("cues", "all"))


def features(text: str) -> dict[str, float]:
    """What the model sees of a plain text, scaled so that a long one weighs as much as a short one."""
    words = ["0" if word.isdigit() else word for word in text.split()]
    found: dict[str, float] = {}
    for word in words:
        marked = f"<{word}>"
        for size in (3, 4):
            found |= {f"~{marked[at : at + size]}": _PIECE for at in range(len(marked) - size + 1)}
        found[word] = 1.0
    found |= {f"{first} {second}": 0.7 for first, second in itertools.pairwise(["^", *words, "$"])}
    signs = [sign for table, name in _SIGN_LISTS for sign in wording.patterns(table, name)]
    found |= {f"@{number}": _SIGN for number, sign in enumerate(signs) if sign.search(text)}
    length = math.hypot(*found.values()) or 1
    return {name: value / length for name, value in found.items()}


def chances(text: str) -> dict[str, float]:
    """The chance of each intent, for a plain text."""
    learnt = _learnt()
    scores: list[float] = list(learnt["bias"])
    for name, value in features(text).items():
        for place, weight in enumerate(learnt["weights"].get(name, ())):
            scores[place] += value * weight / learnt["scale"]
    odds = [math.exp(score - max(scores)) for score in scores]
    return {intent: each / sum(odds) for intent, each in zip(learnt["intents"], odds, strict=True)}


@cache
def _learnt() -> dict[str, Any]:
    learnt: dict[str, Any] = json.loads(WEIGHTS.read_bytes())
    return learnt
