"""Turns text into search terms: stems without accents, dotted names and operators."""

import re

import snowballstemmer

from escola_tui.base.text import fold
from escola_tui.tutor.search.vocabulary import vocabulary

_OPERATOR = r"===|!==|\.\.\.(?=\w)|\*\*|//|[=!<>+*/-]=|=>|&&|\|\||\?\?(?= \w)|\+\+|\$\{|%|(?<!\S)[-+*/<>=#](?![^\s?])"
_TOKEN = re.compile(rf"[^\W\d]\w*(?:\.[^\W\d]\w*)*|{_OPERATOR}")
_QUOTED = r"""[`"“'](\w+)[`"”']"""
_STEMMERS = {"pt": "portuguese", "en": "english", "es": "spanish", "fr": "french", "de": "german", "it": "italian"}
# The Portuguese stemmer knows these endings only with their accents, which students leave out.
_ENDINGS = (
    (re.compile(r"c(ao|oes)$"), "ção"),
    (re.compile(r"(ao|oes)$"), "ão"),
    (re.compile(r"ave(l|is)$"), "ável"),
    (re.compile(r"ive(l|is)$"), "ível"),
    (re.compile(r"encias?$"), "ência"),
    (re.compile(r"(?<=...)ais$"), "al"),
    (re.compile(r"(?<=..[ei])ns$"), "m"),
)


def words(text: str) -> list[str]:
    """`process.argv` gives itself and both of its halves."""
    found = []
    for token in _TOKEN.findall(fold(text)):
        found.append(token)
        if "." in token and token[0] != ".":
            found += token.split(".")
    return found


class Tokenizer:
    """Splits and stems the text of one locale. Not for two threads at once: a stemmer keeps state."""

    def __init__(self, locale: str) -> None:
        self._language = locale.partition("-")[0].lower()
        self._stemmer = snowballstemmer.stemmer(_STEMMERS.get(self._language, "english"))
        self._stems: dict[str, str] = {}
        known = vocabulary(locale)
        self.stop_words = frozenset(known.stop_words.split())
        self.synonyms = [group.split() for group in known.synonyms]
        self._small_talk = known.small_talk
        self._mentions = [re.compile(pattern) for pattern in (_QUOTED, *known.mentions)]

    def of_prose(self, text: str) -> list[str]:
        return [word for word in words(text) if word not in self.stop_words]

    def of_question(self, question: str) -> list[str]:
        question = fold(question).replace("’", "'")
        for phrase in self._small_talk:
            question = re.sub(rf"\b{phrase}\b", " ", question)
        return self.of_prose(question.replace("`", " "))

    def mentioned(self, question: str) -> set[str]:
        """The stop words that a question is about, such as `for` and `in`."""
        return {word for pattern in self._mentions for word in pattern.findall(fold(question))} & self.stop_words

    def stem(self, word: str) -> str:
        """Letters and digits only, so that FTS5 takes it as one token and never as syntax."""
        if word not in self._stems:
            is_prose = word.isascii() and word.isalpha() and word not in self.stop_words
            self._stems[word] = self._stem(word) if is_prose else "0" + word.encode().hex()
        return self._stems[word]

    def _stem(self, word: str) -> str:
        if self._language == "pt":
            word = next((ending.sub(full, word) for ending, full in _ENDINGS if ending.search(word)), word)
        return fold(self._stemmer.stemWord(word))
