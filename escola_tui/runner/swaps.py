"""Other values put into code that reads no input: for the starter's variables, or for the prompt's numbers."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from escola_tui.curriculum.task import Case, GeneratedCase, Language, ValueSwap
from escola_tui.runner.syntax_tree import parse_tree, text

if TYPE_CHECKING:
    import tree_sitter

_Span = tuple[int, int]
_NUMBERS = ("integer", "float", "number")
_SEVERAL = ("pattern_list", "tuple_pattern", "expression_list", "tuple", "array_pattern", "array")
# The fields of the target and of the value, in each kind of assignment.
_ASSIGNMENTS = {
    "assignment": ("left", "right"),
    "assignment_expression": ("left", "right"),
    "variable_declarator": ("name", "value"),
}


class _CodeParts(NamedTuple):
    """What can be swapped in some code, in order."""

    assignments: list[tuple[str, str, _Span]]
    """Each name, with the value that it is given and the value's place."""
    numbers: list[tuple[float, _Span]]
    pauses: list[_Span]
    """The argument of each `time.sleep`."""


def swaps_of(case: Case) -> tuple[ValueSwap, ...]:
    return case.swaps if isinstance(case, GeneratedCase) else ()


def code_for(language: Language, code: str, case: Case) -> str:
    """The code as a case runs it. Every line keeps its number.

    A generated case also cuts each `time.sleep` to nothing, or a countdown that pauses would take minutes to check.
    """
    edits = {span: swap.code for swap in swaps_of(case) for span in _places(language, code, swap.target, swap.original)}
    if isinstance(case, GeneratedCase) and language == "python" and "sleep" in code:
        edits |= dict.fromkeys(_contents(language, code).pauses, "0")
    if not edits:
        return code
    source = code.encode(errors="replace")
    pieces, done = [], 0
    for (start, end), literal in sorted(edits.items(), key=lambda edit: (edit[0][0], -edit[0][1])):
        if start >= done:
            breaks = "\n" * source.count(b"\n", start, end)
            written = f"({literal}{breaks})" if breaks or literal.startswith("-") else literal
            pieces += [source[done:start], written.encode(errors="replace")]
            done = end
    return b"".join([*pieces, source[done:]]).decode()


def absent(language: Language, code: str, case: Case) -> list[ValueSwap]:
    """The case's swaps that find no place in this code."""
    return [swap for swap in swaps_of(case) if not _places(language, code, swap.target, swap.original)]


def first_value(language: Language, code: str, name: str) -> str:
    """The code of the first value that a variable is given, or "" if it is given none."""
    return next((value for target, value, _ in _contents(language, code).assignments if target == name), "")


def _places(language: Language, code: str, target: str | int | float, original: str) -> list[_Span]:
    assignments, numbers, _ = _contents(language, code)
    if not isinstance(target, str):
        return [span for number, span in numbers if number == target]
    named = [(value, span) for name, value, span in assignments if name == target]
    if not named:  # The student has renamed the variable.
        return [span for _, value, span in assignments if _same_literal(value, original)][:1]
    # A student may write the starter's line again below it, or start from zero and add the starter's number.
    as_given = [span for value, span in named if _same_literal(value, original)]
    added = [span for number, span in numbers if f"{number:g}" == original]
    return as_given or added or [named[0][1]]


def _same_literal(one: str, other: str) -> bool:
    return "".join(one.replace("'", '"').split()) == "".join(other.replace("'", '"').split())


@lru_cache(maxsize=64)
def _contents(language: Language, code: str) -> _CodeParts:
    assignments, numbers, pauses = parts = _CodeParts([], [], [])
    sleeps = ("time.sleep", "sleep") if "from time import" in code else ("time.sleep",)
    waiting = [parse_tree(code, language)]
    while waiting:
        node = waiting.pop()
        waiting += reversed(node.named_children)
        if node.type in _ASSIGNMENTS:
            target, value = map(node.child_by_field_name, _ASSIGNMENTS[node.type])
            if target and value:
                assignments += [(text(name), text(it), it.byte_range) for name, it in _pairs(target, value)]
        elif node.type == "call" and text(node.children[0]) in sleeps:
            pauses += [argument.byte_range for argument in node.children[-1].named_children[:1]]
        elif node.type in _NUMBERS:
            try:
                numbers.append((float(text(node)), node.byte_range))
            except ValueError:
                continue  # Hexadecimal, or imaginary: no prompt gives a number so.
    return parts


def _pairs(
    target: "tree_sitter.Node", value: "tree_sitter.Node"
) -> Iterator[tuple["tree_sitter.Node", "tree_sitter.Node"]]:
    if target.type == "identifier":
        yield target, value
    elif target.type in _SEVERAL and value.type in _SEVERAL:
        yield from zip(target.named_children, value.named_children, strict=False)
