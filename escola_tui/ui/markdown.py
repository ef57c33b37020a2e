"""Markdown about code: `__init__`, `2*3*4`, `xs[i](0)` and `List<String>` stay as they were written."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from textual.content import Content

from escola_tui.base.text import clean
from escola_tui.base.translator import Translator
from escola_tui.ui.syntax import highlighted
from escola_tui.ui.text import CODE, Block, beside

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode as Node

_PAPER = "on $code-background"


def markdown(text: str, say: Translator, *, keep_breaks: bool = False) -> list[Block]:
    """Draw Markdown. `keep_breaks` is for a model's text, whose line breaks are meant."""
    from markdown_it.tree import SyntaxTreeNode

    return _Reader(say, keep_breaks).blocks(SyntaxTreeNode(_parser().parse(clean(text))).children)


def code_in(text: str) -> list[str]:
    """Each block of code, leaving out those that only show what a program prints."""
    return [token.content for token in _parser().parse(text) if token.type == "fence" and token.info != "output"]


def code_block(code: str, language: str = "") -> Block:
    edge = Content.styled(" ", _PAPER)
    return Block(highlighted(code, language), edge, edge, Content.styled("↪", f"$muted {_PAPER}"), _PAPER)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # No links, HTML, entities or backslash escapes: each of them would eat a piece of code that stands in prose.
    rules = ["backticks", "blockquote", "code", "emphasis", "fence", "heading", "hr", "list", "newline", "table"]
    return MarkdownIt("zero", {"maxNesting": 100}).enable(rules)


class _Reader:
    def __init__(self, say: Translator, keep_breaks: bool) -> None:
        self._say = say
        self._break = "\n" if keep_breaks else " "

    def blocks(self, nodes: "Sequence[Node]", *, tight: bool = False) -> list[Block]:
        blocks: list[Block] = []
        for node in nodes:
            if blocks and not tight and not (node.type == "fence" and node.info.strip() == "output"):
                blocks.append(Block())
            blocks += self._block(node)
        return blocks

    def _block(self, node: "Node") -> list[Block]:
        match node.type:
            case "heading":
                # One `#` is more often a comment that lost its fence.
                return [Block((Content("# " if node.markup == "#" else "") + self._inline(node)).stylize("bold"))]
            case "fence" if node.info.strip() == "output":
                label = Content.styled(f" {self._say('ui.prints')} ▸ ", "$muted")
                return beside([Block(Content(node.content.removesuffix("\n")))], label)
            case "fence" | "code_block":
                return [code_block(node.content.removesuffix("\n"), next(iter(node.info.split()), ""))]
            case "bullet_list" | "ordered_list":
                return [block for item in node.children for block in self._item(item)]
            case "blockquote":
                bar = Content.styled("> ", "$muted")
                return beside(self.blocks(node.children) or [Block()], bar, bar)
            case "hr":
                return [Block(Content.styled("· · ·", "$muted"))]
            case "table":
                return self._table(node)
            case _:
                return [Block(self._inline(node))]

    def _item(self, item: "Node") -> list[Block]:
        bullet = f"{item.info}{item.markup} " if item.info else "• "
        return beside(self.blocks(item.children, tight=True) or [Block()], Content.styled(bullet, "$primary"))

    def _table(self, table: "Node") -> list[Block]:
        rows = [[self._inline(cell) for cell in row.children] for part in table.children for row in part.children]
        widths = [max(cell.cell_length for cell in column) for column in zip(*rows, strict=True)]
        lines = [
            Content.styled(" │ ", "$rule").join(
                cell.pad_right(width - cell.cell_length) for cell, width in zip(row, widths, strict=True)
            )
            for row in rows
        ]
        return [Block(line.rstrip().stylize("bold") if n == 0 else line.rstrip()) for n, line in enumerate(lines)]

    def _inline(self, parent: "Node") -> Content:
        parts: list[Content] = []
        for node in parent.children:
            match node.type:
                case "text":
                    parts.append(Content(node.content))
                case "code_inline":
                    parts.append(Content.styled(node.content, CODE))
                case "softbreak" | "hardbreak":
                    parts.append(Content(self._break if node.type == "softbreak" else "\n"))
                case "em" | "strong" if _is_code(node):
                    parts.append(Content.assemble(node.markup, self._inline(node), node.markup))
                case "em" | "strong":
                    parts.append(self._inline(node).stylize("italic" if node.type == "em" else "bold"))
                case _:
                    parts.append(self._inline(node))
        return Content("").join(parts)


def _is_code(emphasis: "Node") -> bool:
    """Whether emphasis is really code: underscores in a name, or stars that touch a word or a number."""
    before, after = emphasis.previous_sibling, emphasis.next_sibling
    left = before.content[-1:] if before and before.type == "text" else ""
    right = after.content[:1] if after and after.type == "text" else ""
    return emphasis.markup.startswith("_") or left.isalnum() or left in (")", "]") or right.isalnum()
