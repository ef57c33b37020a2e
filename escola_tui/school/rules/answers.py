"""Whether a typed line is what a question's code prints."""

import re
import unicodedata

_QUOTES = str.maketrans(dict.fromkeys('"`´‘’“”', "'") | {"−": "-"})
# A word or a number stays whole, so `1 2` is not `12`; around any other sign, spaces don't count.
_PIECES = re.compile(r"\w+|\S")


def is_right(typed: str, answer: str) -> bool:
    """Compare an answer, blind to spacing, line breaks, Unicode composition and quote style, but not to case."""
    given, wanted = _pieces(typed), _pieces(answer)
    # Beginners put text in quotes. Not so a number: telling `"5"` from `5` may be the point of the question.
    quoted = given == ["'", *wanted, "'"] and any(character.isalpha() for character in answer)
    # An answer is typed on one line, so commas may stand for the breaks in a longer output.
    listed = given == _pieces(",".join(answer.strip().splitlines()))
    return given == wanted or quoted or listed


def _pieces(text: str) -> list[str]:
    return _PIECES.findall(unicodedata.normalize("NFC", text).translate(_QUOTES))
