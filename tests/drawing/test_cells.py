import pytest
from rich.cells import cell_len

from escola_tui.drawing.cells import cells_of
from tests.drawing.programs import GALLERY, drawn


def inked(grid):
    return [(x, y) for y, row in enumerate(grid) for x, cell in enumerate(row) if cell.character != " "]


@pytest.mark.parametrize(("columns", "rows"), [(78, 10), (20, 30)])
@pytest.mark.parametrize("side", [100, 5000])
def test_a_square_fills_the_room_and_stays_square(columns, rows, side):
    xs, ys = zip(*inked(cells_of(drawn(f"polygon(4, {side}); ht()"), columns, rows)), strict=True)
    assert (max(xs) - min(xs) + 1, max(ys) - min(ys) + 1) == pytest.approx((20, 10), abs=1)


def test_fills_and_the_background_keep_their_colours():
    grid = cells_of(drawn("bgcolor('blue'); filled('red', 4, 100)"), 60, 10)
    assert (grid[5][0].paper, grid[5][30].paper) == (0x0000FF, 0xFF0000)


@pytest.mark.parametrize("size", [(1, 1), (3, 2), (40, 12)])
@pytest.mark.parametrize("code", ["", GALLERY["house"], "write('🐢🐢🐢 olá\\nmundo'); write(' 🐢'); dot(10**8)"])
def test_every_row_is_as_wide_as_the_room(code, size):
    grid = cells_of(drawn(code), *size)
    assert [cell_len("".join(cell.character for cell in row)) for row in grid] == [size[0]] * size[1]
