"""The pane that shows what the turtle drew."""

import asyncio
import textwrap
from itertools import groupby

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from escola_tui.base.translator import Translator
from escola_tui.drawing.cells import Cell, cells_of
from escola_tui.drawing.description import note_texts
from escola_tui.drawing.picture import Picture, bounds_of_marks

# With more marks than this, painting would hold up the keyboard.
_MOST_MARKS_AT_ONCE = 1000


class DrawingPane(Widget):
    """Fits a picture into whatever room it is given, with its size and any notes below it.

    The paper keeps its own colour in every theme, so that black is black and white is white, as in the saved file.
    """

    ALLOW_SELECT = False

    def __init__(self, say: Translator, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.picture = Picture()
        self._say = say
        self._strips: list[Strip] = []
        self._is_painting = False

    def show(self, picture: Picture) -> None:
        self.picture = picture
        self._repaint()

    def on_resize(self) -> None:
        self._repaint()

    def render_line(self, y: int) -> Strip:
        strip = self._strips[y] if y < len(self._strips) else Strip([])
        return strip.apply_style(self.rich_style).adjust_cell_length(self.size.width, self.rich_style)

    def _repaint(self) -> None:
        if self._is_painting or not self.size.area:
            return
        if len(self.picture.marks) <= _MOST_MARKS_AT_ONCE:
            self._strips = self._painted(self.picture, *self.size)
            self.refresh()
        else:
            self._is_painting = True
            self.run_worker(self._paint_in_thread())

    async def _paint_in_thread(self) -> None:
        picture, size = self.picture, self.size
        try:
            self._strips = await asyncio.to_thread(self._painted, picture, *size)
        finally:
            self._is_painting = False
        self.refresh()
        if self.picture is not picture or self.size != size:
            self._repaint()

    def _painted(self, picture: Picture, columns: int, rows: int) -> list[Strip]:
        notes = textwrap.wrap(" ".join(note_texts(picture, self._say)), columns)
        below = [Strip([Segment(line)]) for line in notes[: rows - 1]]
        grid = cells_of(picture, columns, rows - len(below))
        if picture.marks:
            bounds = bounds_of_marks(picture.marks)
            _add_label(grid[-1], self._say("drawing.size", width=round(bounds.width), height=round(bounds.height)))
        return [*map(_strip, grid), *below]


def _add_label(row: list[Cell], label: str) -> None:
    """Put the text in the corner, unless it would hide some of the drawing."""
    corner = row[-len(label) - 1 :]
    if len(corner) > len(label) and len(set(corner)) == 1 and corner[0].character == " ":
        paper = corner[0].paper
        ink = 0x555555 if paper.to_bytes(3)[1] > 127 else 0xDDDDDD
        row[-len(label) :] = [Cell(letter, ink, paper) for letter in label]


def _strip(row: list[Cell]) -> Strip:
    return Strip(
        Segment("".join(cell.character for cell in cells), Style(color=f"#{ink:06x}", bgcolor=f"#{paper:06x}"))
        for (ink, paper), cells in groupby(row, lambda cell: (cell.ink, cell.paper))
    )
