"""Finds a question that was printed on a line of its own before a read, and so counted as output."""

import re

from escola_tui.runner.output import lines_of

_PRINT = r"\b(?:print|console\.log|stdout\.write)\s*\("
# A fixed text and nothing else, or anything that ends as a question does. A value shown for debugging is neither.
_ASKS = re.compile(rf"""{_PRINT}(?:\s*f?(["'`])[^{{}}"'`]*\1\s*\)|.*[?:>](?:\s|\\n)*["'`]\s*\))""")
_READS = re.compile(r"\b(?:input|question|prompt)\s*\(|\bstdin\b|readFileSync\s*\(\s*0")
_TEXT = re.compile(r"""(["'`])((?:\\.|(?!\1)[^\\])*)\1""")
_NOT_LITERAL = re.compile(r"\$?\{[^{}]*\}|\\.")
# How many lines of code may lead from the question to the read.
_REACH = 3


def printed_question(code: str, expected: str, actual: str) -> int | None:
    """The line of a print that comes just before a read, and whose text is in the output but is not expected."""
    wanted, given = "\n".join(lines_of(expected)), "\n".join(lines_of(actual))
    if given.count("\n") <= wanted.count("\n"):
        return None  # A misspelt result that happens to stand before a read adds no line.
    numbered = ((number, text.strip()[:400]) for number, text in enumerate(re.split(r"\r\n?|\n", code), 1))
    lines = [(number, text) for number, text in numbered if text and not text.startswith(("#", "//"))]
    for index, (number, text) in enumerate(lines):
        if _ASKS.search(text) and any(_READS.search(it) for _, it in lines[index + 1 : index + 1 + _REACH]):
            pieces = [piece.strip() for literal in _TEXT.finditer(text) for piece in _NOT_LITERAL.split(literal[2])]
            if any(piece and piece in given and piece not in wanted for piece in pieces):
                return number
    return None
