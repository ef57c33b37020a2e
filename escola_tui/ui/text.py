"""Outside text as `Content`, which no widget reads as markup, and its layout in lines of a given width."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from textual.content import Content
from textual.widget import Widget

from escola_tui.base.text import clean
from escola_tui.ui.textual_compat.wrapping import compute_wrap_offsets

CODE = "$code on $panel"
_BACKTICKS = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_NOTHING = Content("")


def literal(text: str, style: str = "") -> Content:
    """Make plain content of any text that a student, a model, a program or a course wrote."""
    return Content.styled(clean(text), style) if style else Content(clean(text))


def set_title(widget: Widget, title: Content) -> None:
    """Put a title on a widget's border. Textual draws the whole widget again even if the title is the same."""
    if widget.border_title != title.markup:
        widget.border_title = title


def with_code(text: str, style: str = "") -> Content:
    """Literal text, but for code between backticks."""
    pieces = _BACKTICKS.split(clean(text))
    content = Content.assemble(*((piece, CODE) if n % 3 else piece for n, piece in enumerate(pieces) if n % 3 != 1))
    return content.stylize_before(style) if style else content


@dataclass(frozen=True)
class Block:
    """Text that wraps beside a margin."""

    text: Content = _NOTHING
    first: Content = _NOTHING
    """The margin of the first line."""
    rest: Content = _NOTHING
    """The margin of the others. It is as wide as `first`."""
    wrapped: Content | None = None
    """The margin, if it differs, of a line that only continues the one above."""
    fill: str = ""
    """A style that goes on to the right edge."""
    pad: str = " "


@dataclass(frozen=True)
class TextLine:
    """One line of the screen, with its margin."""

    content: Content
    start: int = 0
    end: int = 0
    """The text stands between these two. The rest is margin, and is left out of a copy."""
    continues: bool = False


def beside(blocks: Iterable[Block], first: Content, rest: Content | None = None) -> list[Block]:
    """Put a margin before the blocks. By default it is blank after the first line."""
    rest = Content(" " * first.cell_length) if rest is None else rest
    return [
        replace(
            block,
            first=(rest if n else first) + block.first,
            rest=rest + block.rest,
            wrapped=None if block.wrapped is None else rest + block.wrapped,
        )
        for n, block in enumerate(blocks)
    ]


def lay_out(blocks: Iterable[Block], width: int) -> list[TextLine]:
    lines = []
    for block in blocks:
        margin, room = block.first, max(4, width - block.first.cell_length)
        for whole in block.text.split("\n", allow_blank=True):
            whole = whole.expand_tabs(4)
            cuts = compute_wrap_offsets(whole.plain, room, 4) if whole.cell_length > room else []
            for n, piece in enumerate(whole.divide(cuts) if cuts else [whole]):
                margin = block.wrapped if n and block.wrapped else margin
                filled = piece
                if block.fill:
                    filled = (piece + block.pad * (room - piece.cell_length)).stylize_before(block.fill)
                lines.append(TextLine(margin + filled, len(margin), len(margin) + len(piece), continues=n > 0))
                margin = block.rest
    return lines
