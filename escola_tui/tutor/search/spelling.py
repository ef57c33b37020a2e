"""What a misspelt word probably meant."""

import difflib
from collections import Counter, defaultdict

_SHORTEST = 4
_LONG = 7  # from this length on, two slips still leave a word recognisable


class Speller:
    """Corrects a word to one of the known words, given how often each occurs."""

    def __init__(self, counts: Counter[str]) -> None:
        self._counts = counts
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in sorted(counts):
            self._by_initial[word[0]].append(word)

    def meant(self, typed: str) -> str | None:
        """The commonest word that is one slip away. First letters are seldom wrong, and trusting them avoids puns."""
        if len(typed) < _SHORTEST:
            return None
        candidates = [word for word in self._by_initial.get(typed[0], ()) if abs(len(word) - len(typed)) <= 2]
        shortened = _shortened(typed)
        near = [word for word in candidates if shortened & _shortened(word)]
        if len(typed) == _SHORTEST:
            # With one letter changed, most short words are other words.
            near = [word for word in near if len(word) > len(typed) or set(word) == set(typed)]
        if near:
            return max(near, key=self._counts.__getitem__)
        if len(typed) >= _LONG:
            return next(iter(difflib.get_close_matches(typed, candidates, n=1, cutoff=0.8)), None)
        return None


def _shortened(word: str) -> set[str]:
    """Two words share one of these if a letter was added, lost, changed or moved."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}
