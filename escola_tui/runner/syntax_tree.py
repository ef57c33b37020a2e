"""Code of either language as a tree-sitter tree. Code with errors gives a tree too."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from escola_tui.curriculum.task import Language

if TYPE_CHECKING:
    import tree_sitter


def parse_tree(code: str, language: Language) -> "tree_sitter.Node":
    """The root. Its offsets count the bytes of `code.encode(errors="replace")`."""
    import tree_sitter

    return tree_sitter.Parser(_grammar(language)).parse(code.encode(errors="replace")).root_node


def text(node: "tree_sitter.Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node is not None else ""


def line_of(node: "tree_sitter.Node") -> int:
    """Where the node starts, from 1."""
    return node.start_point.row + 1


def parts(node: "tree_sitter.Node | None") -> "list[tree_sitter.Node]":
    """The children that are neither punctuation nor comments."""
    return [child for child in node.named_children if child.type != "comment"] if node is not None else []


@cache
def _grammar(language: Language) -> "tree_sitter.Language":
    import tree_sitter

    return tree_sitter.Language(import_module(f"tree_sitter_{language}").language())
