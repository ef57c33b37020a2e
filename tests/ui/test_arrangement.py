from hypothesis import given
from hypothesis import strategies as st

from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.ui.workshop.arrangement import Arrangement

PUZZLE = Puzzle(kept=("for n in ns:", "print(total)"), loose=("total = n", "total += n", "total = 0"), missing=2)
SOLVED = "total = 0\nfor n in ns:\n    total += n\nprint(total)\n"
KEYS = {
    "^": lambda it: it.move(-1),
    "v": lambda it: it.move(1),
    "<": lambda it: it.indent(-1),
    ">": lambda it: it.indent(1),
    ".": Arrangement.take_or_drop,
    "x": Arrangement.put_back,
}


def after(keys, puzzle=PUZZLE):
    arrangement = Arrangement(puzzle)
    for key in keys:
        KEYS[key](arrangement)
    return arrangement


def test_lines_are_taken_moved_and_indented_among_the_kept_ones():
    arrangement = after("v.^>.v.^^^^.")
    assert (arrangement.code, arrangement.still_missing) == (SOLVED, 0)


def test_a_line_that_is_put_back_loses_its_indent_and_is_spare_again():
    arrangement = after(".>x.")
    assert arrangement.code == "for n in ns:\nprint(total)\ntotal = n\n"


def test_an_earlier_try_is_taken_up_again_and_other_code_is_not():
    assert Arrangement(PUZZLE, SOLVED).code == SOLVED
    assert Arrangement(PUZZLE, f"{SOLVED}other = 1\n").code == "for n in ns:\nprint(total)\n"


@given(st.text("".join(KEYS)), st.sampled_from([PUZZLE, Puzzle(loose=("a", "a"), missing=2)]))
def test_no_keys_lose_a_line_or_disturb_the_kept_ones(keys, puzzle):
    arrangement = after(keys, puzzle)
    pieces = [*arrangement.program, *arrangement.spare]
    assert tuple(arrangement.line_of(piece) for piece in pieces if piece.is_kept) == puzzle.kept
    assert sorted(piece.text for piece in pieces if not piece.is_kept) == sorted(puzzle.loose)
    assert not pieces[arrangement.cursor].is_kept
