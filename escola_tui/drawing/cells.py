"""A picture as a terminal's characters: braille for thin lines, blocks for areas, and letters for text."""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from escola_tui.drawing.picture import WHITE, Picture, Writing, line_height, share_before
from escola_tui.drawing.raster import THIN, Raster

# A cell is twice as tall as it is wide, so two by four pixels in it are square. They are listed row by row.
_BRAILLE_BITS = (0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80)
_BLOCKS = {
    " ": "00000000", "▂": "00000011", "▄": "00001111", "▆": "00111111", "▌": "10101010",
    "▘": "10100000", "▝": "01010000", "▖": "00001010", "▗": "00000101", "▚": "10100101",
}  # fmt: skip
_LARGEST_SCALE = 1.5
_MARGIN_PIXELS = 2
_SHARE_OF_WIDTH = 0.97
_LEAST_CONTRAST = 110


class Cell(NamedTuple):
    """One character with its colours. The cell after a wide character has none."""

    character: str
    ink: int
    paper: int


def cells_of(picture: Picture, columns: int, rows: int) -> list[list[Cell]]:
    """The whole picture, as large as fits, in the middle and in proportion."""
    width, height, bounds = 2 * columns, 4 * rows, picture.bounds
    across, down = max(1, width * _SHARE_OF_WIDTH - _MARGIN_PIXELS), max(1, height - _MARGIN_PIXELS)
    scale = min(_LARGEST_SCALE, across / max(1, bounds.width), down / max(1, bounds.height))
    raster = Raster(width, height, bounds.centre, scale, picture.background, THIN)
    pixels = raster.paint((*picture.marks, *picture.turtles)).pixels
    grid = []
    for row in range(rows):
        lines = [pixels[line * width : (line + 1) * width] for line in range(4 * row, 4 * row + 4)]
        in_cells = zip(*(line[side::2] for line in lines for side in (0, 1)), strict=True)
        grid.append([_cell(cell, picture.background) for cell in in_cells])
    for mark in picture.marks:
        if isinstance(mark, Writing) and columns and rows:
            _write(grid, mark, raster)
    return grid


@lru_cache(maxsize=8192)
def _cell(pixels: tuple[int, ...], background: int) -> Cell:
    areas = [pixel for pixel in pixels if pixel < THIN]
    # A line along the edge of an area of its own colour is part of that area.
    lines = [pixel for pixel in pixels if pixel >= THIN and pixel - THIN not in areas]
    if lines:
        ink = max(lines, key=lines.count) - THIN
        paper = max(areas, key=areas.count, default=background)
        dots = sum(bit for bit, pixel in zip(_BRAILLE_BITS, pixels, strict=True) if pixel in lines)
        return Cell(chr(0x2800 + dots), _readable(ink, paper), paper)
    colours = [pixel & WHITE for pixel in pixels]
    first, *others = sorted(dict.fromkeys(colours), key=colours.count, reverse=True)
    if not others:
        return Cell(" ", first, first)
    choices = [(block, *pair) for block in _BLOCKS for pair in ((others[0], first), (first, others[0]))]
    return Cell(*max(choices, key=lambda choice: _likeness(colours, *choice)))


def _likeness(colours: list[int], block: str, ink: int, paper: int) -> int:
    return sum(colour == (ink if bit == "1" else paper) for colour, bit in zip(colours, _BLOCKS[block], strict=True))


def _readable(ink: int, paper: int) -> int:
    """The ink, made darker or lighter if it would be lost: small dots of yellow do not show on white."""
    light, behind = _lightness(ink), _lightness(paper)
    if ink == paper or abs(light - behind) >= _LEAST_CONTRAST:
        return ink
    goal, wanted = (0, behind - _LEAST_CONTRAST) if behind > 127 else (255, behind + _LEAST_CONTRAST)
    share = min(0.35, (wanted - light) / ((goal - light) or 1))
    return int.from_bytes(bytes(round(part + (goal - part) * share) for part in ink.to_bytes(3)))


def _lightness(colour: int) -> float:
    red, green, blue = colour.to_bytes(3)
    return 0.3 * red + 0.59 * green + 0.11 * blue


def _write(grid: list[list[Cell]], writing: Writing, raster: Raster) -> None:
    lines = writing.text.split("\n")
    x, y = writing.points[0]
    across, down = raster.pixel_at((x, y + line_height(writing) / 2))
    last = min(len(grid) - 1, max(int(down / 4), len(lines) - 1))
    for row, line in zip(reversed(grid[: last + 1]), reversed(lines), strict=False):
        column = max(0, min(round(across / 2 - cell_len(line) * share_before(writing)), len(row) - cell_len(line)))
        for letter in line:
            size = cell_len(letter)
            if size and column + size <= len(row):
                _put(row, column, [letter, ""][:size], writing.colour)
                column += size


def _put(row: list[Cell], column: int, characters: list[str], ink: int) -> None:
    end = column + len(characters)
    if not row[column].character:
        row[column - 1] = row[column - 1]._replace(character=" ")
    if end < len(row) and not row[end].character:
        row[end] = row[end]._replace(character=" ")
    paper = row[column].paper
    row[column:end] = [Cell(character, _readable(ink, paper), paper) for character in characters]
