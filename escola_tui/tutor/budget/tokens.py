"""Estimates a text's size in tokens, erring on the high side. Each model has its own tokenizer, and none is at hand."""

import math
import re
from functools import lru_cache

PER_TURN = 6  # what a chat template adds around each message

_PIECE = re.compile(r" ?([A-Z]?[a-z]+)| ?[!-/:-~]| {1,8}|(.)", re.DOTALL)
# Letters that seldom meet in a word. Tokenizers split there, which makes random letters cost twice as much as prose.
_RARE_PAIR = re.compile(
    r"(?=[bcdfgjkpqvwxz][bdfgjkmnpqvwxz]|[jkqvxz][chlrsty]|[hlmnrsty][jkqxz]|[hm][cdfghvw]|q[^u]|[aeiouy][hjq]|[iuy]{2})"
)


def estimate_tokens(text: str) -> int:
    """A word costs by its length, any other character one token for each of its bytes."""
    total = 0
    for word, other in _PIECE.findall(text):
        if word:
            total += _of_word(word.lower())
        elif other > "\xff":
            total += len(other.encode(errors="replace"))
        else:
            total += 1
    return total


@lru_cache(maxsize=4096)
def _of_word(word: str) -> int:
    letters_per_token = 5 if len(word) <= 14 else 2
    return math.ceil(len(word) / letters_per_token) + len(_RARE_PAIR.findall(word))
