"""Turns text into search terms: stems without accents, dotted names and operators."""

import re
from functools import cache
from pathlib import Path

import tomli

from escola_tui.base.text import fold

_OPERATOR = r"===|!==|\.\.\.|\*\*|//|[=!<>+*/-]=|=>|&&|\|\||\?\?|\?\.|\+\+|\$\{|%|(?<!\S)[-+*/<>=!#](?![^\s?])"
_TOKEN = re.compile(rf"[^\W\d]\w*(?:\.[^\W\d]\w*)*|{_OPERATOR}")
_STEMMERS = {"pt": "portuguese", "en": "english", "es": "spanish", "fr": "french", "de": "german", "it": "italian"}
# The Portuguese stemmer knows these endings only with their accents, which students leave out.
_ENDINGS = (
    (re.compile(r"c(ao|oes)$"), "ção"),
    (re.compile(r"(ao|oes)$"), "ão"),
    (re.compile(r"ave(l|is)$"), "ável"),
    (re.compile(r"ive(l|is)$"), "ível"),
    (re.compile(r"encias?$"), "ência"),
    (re.compile(r"(?<=...)ais$"), "al"),
    (re.compile(r"ns$"), "m"),
)


@cache
def _stop_words() -> dict[str, frozenset[str]]:
    lists = tomli.loads(Path(__file__).with_name("stop_words.toml").read_text(encoding="utf-8"))
    return {language: frozenset(words.split()) for language, words in lists.items()}


class Terms:
    """For one locale. Not for two threads at once: a stemmer keeps state."""

    def __init__(self, locale: str) -> None:
        import snowballstemmer

        self._language = locale.partition("-")[0].lower()
        self._stemmer = snowballstemmer.stemmer(_STEMMERS.get(self._language, "english"))
        self._stems: dict[str, str] = {}
        self.stop_words = _stop_words().get(self._language, frozenset())

    def words(self, text: str) -> list[str]:
        """`process.argv` gives itself and both of its halves."""
        found = []
        for token in _TOKEN.findall(fold(text)):
            found.append(token)
            if "." in token and token[0] not in ".?":
                found += token.split(".")
        return found

    def stem(self, word: str) -> str:
        """Letters and digits only, so that FTS5 takes it as one token and never as syntax."""
        if word not in self._stems:
            self._stems[word] = self._stem(word) if word.isalpha() else "0" + word.encode().hex()
        return self._stems[word]

    def _stem(self, word: str) -> str:
        if self._language == "pt":
            word = next((ending.sub(full, word) for ending, full in _ENDINGS if ending.search(word)), word)
        return fold(self._stemmer.stemWord(word))
