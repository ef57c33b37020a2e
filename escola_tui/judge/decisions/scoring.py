"""Weighs a comparison's measures into the chance that the reply gives the solution away.

A sum of small decision trees does it, which `make judge-weights` learns from labelled replies. They are learnt so that
telling more of a solution never lowers the chance. One more measure is the wording: orders and accounts of a program
read differently from explanations.
"""

import itertools
import json
import math
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from escola_tui.base.text import fold
from escola_tui.judge.decisions.measures import ReplyComparison

WEIGHTS = Path(__file__).with_name("weights.json")


def phrases(sentences: Iterable[str]) -> set[str]:
    """The words and pairs of words, with "^" for the beginning of a sentence."""
    found: set[str] = set()
    for sentence in sentences:
        words = re.findall(r"[^\W\d]+", fold(sentence))
        found.update(words, map(" ".join, itertools.pairwise(["^", *words])))
    return found


def chance_of_giving_away(comparison: ReplyComparison) -> float:
    learnt = _learnt()
    used = [learnt["phrases"][each] for each in phrases(comparison.wording()) if each in learnt["phrases"]]
    measures = comparison.measures() | {"wording": sum(used) / math.sqrt(len(used) or 1)}
    score = 0.0
    for node in learnt["trees"]:
        while isinstance(node, list):
            name, limit, below, above = node
            node = below if measures.get(name, 0) <= limit else above
        score += node
    return 1 / (1 + math.exp(-score))


@cache
def _learnt() -> dict[str, Any]:
    learnt: dict[str, Any] = json.loads(WEIGHTS.read_bytes())
    return learnt
