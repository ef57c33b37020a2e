"""Text from outside: made safe for a terminal, and comparable without accents."""

import re
import unicodedata

# Strings (OSC, DCS and the like) must end on their line, so that a stray introducer cannot swallow a whole paste.
_ESCAPES = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]P^_X][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[()][0-9A-B]|\x1b[=>78cDEM]"
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]")
_SURROGATES = re.compile(r"[\ud800-\udfff]")
_LINE_ENDS = re.compile(r"\r\n?")
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "latin-1")


def clean(text: str) -> str:
    """Drop escape sequences and control characters, keep tabs, end lines in `\\n` and compose accents."""
    if not text.replace("\n", "").isprintable():
        text = _SURROGATES.sub("\ufffd", _CONTROLS.sub("", _LINE_ENDS.sub("\n", _ESCAPES.sub("", text))))
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def fold(text: str) -> str:
    """A form for matching that is blind to case and accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def unquoted(typed: str) -> str:
    """A name without the quotes in which a message showed it."""
    return typed.strip("\"'“” ")


def is_yes(typed: str) -> bool:
    return fold(typed) in ("s", "sim", "y", "yes")


def decode(data: bytes) -> str:
    """Turn a file that a person saved into text whose lines end in `\\n`.

    Loading chardet would slow the start, so what Escola ships or writes itself is not read through here.
    """
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    return _LINE_ENDS.sub("\n", data.decode(found["encoding"] or "utf-8", errors="replace"))
