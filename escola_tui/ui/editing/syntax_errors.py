"""Finds the line of a syntax error without running the code, and tells an error from code that is only unfinished."""

import codeop
import warnings

from escola_tui.curriculum.task import Language
from escola_tui.ui.editing.brackets import missing_closers
from escola_tui.ui.syntax import syntax_tree

# Longer code would hold up the next key while it is parsed.
MOST_CHARACTERS = 30_000
# What may still come before the open brackets close: nothing, a value, a block, or the rest of a pair or of a `do`.
_CONTINUATIONS = ("", "x", "{}", ": x", "while (x)", "(x) {}", ";")


def error_row(code: str, language: Language, typing_row: int | None = None) -> int | None:
    """Find the row, counted from 0, of the first syntax error.

    While `typing_row` is being typed, only the lines above it are read, and only for an error that no further typing
    could mend: an unfinished line upsets all that follows it, and a block or a bracket may be about to close.
    """
    if len(code) > MOST_CHARACTERS:
        return None
    lines = code.split("\n")[:typing_row]
    find = _python_error if language == "python" else _javascript_error
    row = find("\n".join(lines) + "\n", typing_row is not None)
    if row is None:
        return None
    # An error at the very end belongs to the last line that holds code.
    return next((at for at in range(min(row, len(lines) - 1), -1, -1) if lines[at].strip()), None)


def _python_error(code: str, may_go_on: bool) -> int | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            if may_go_on:
                codeop.compile_command(code, symbol="exec")
            else:
                compile(code, "<editor>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error.lineno - 1 if error.lineno else None
    except (ValueError, OverflowError, RecursionError, MemoryError):
        # Too deep or too strange for the compiler. A run will say so.
        return None
    return None


def _javascript_error(code: str, may_go_on: bool) -> int | None:
    node = syntax_tree(code, "javascript")
    if not node.has_error:
        return None
    if may_go_on and _javascript_can_go_on(code, missing_closers(node)):
        return None
    while faulty := [child for child in node.children if child.has_error]:
        node = faulty[0]
    return node.start_point[0]


def _javascript_can_go_on(code: str, closers: list[str]) -> bool:
    if code.rfind("/*") > code.rfind("*/"):
        return True
    endings = [more + "\n".join(closers) for more in _CONTINUATIONS]
    # The innermost block may be that of a `do`, which needs its condition.
    endings += ["\n".join([*closers[:at], "while (x)", *closers[at:]]) for at in range(1, min(len(closers), 8) + 1)]
    return any(not syntax_tree(code + ending, "javascript").has_error for ending in endings)
