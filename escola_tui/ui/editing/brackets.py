"""Which brackets belong together. The syntax tree decides, so those in strings and comments never count."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

CLOSERS = {"(": ")", "[": "]", "{": "}", "${": "}"}


def partner_of(root: "Node", row: int, byte: int) -> tuple[int, int] | None:
    """Find the row and the byte of the bracket that pairs with the one at this place."""
    bracket = root.descendant_for_point_range((row, byte), (row, byte + 1))
    if bracket is None or bracket.parent is None or not _is_bracket(bracket):
        return None
    opened: list[Node] = []
    for node in filter(_is_bracket, bracket.parent.children):
        if node.type in CLOSERS:
            opened.append(node)
        elif opened and CLOSERS[opened[-1].type] == node.type:
            opener = opened.pop()
            if bracket in (opener, node):
                end_row, end_byte = (node if bracket == opener else opener).end_point
                return end_row, end_byte - 1
    return None


def missing_closers(root: "Node") -> list[str]:
    """List what would close each bracket and template string that is still open, innermost first."""
    wanted: list[str] = []
    for token in _tokens(root):
        if wanted and token.type == wanted[-1]:
            wanted.pop()
        elif token.type == "`":
            wanted.append("`")
        elif token.type in CLOSERS:
            wanted.append(CLOSERS[token.type])
    return wanted[::-1]


def _is_bracket(node: "Node") -> bool:
    return not node.is_missing and (node.type in CLOSERS or node.type in CLOSERS.values())


def _tokens(root: "Node") -> Iterator["Node"]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.children:
            waiting += reversed(node.children)
        elif not node.is_missing:
            yield node
