"""A puzzle as the student has put it together so far. It knows nothing of the screen."""

from dataclasses import dataclass

from escola_tui.school.stored.puzzle import Puzzle

MOST_DEPTH = 8


@dataclass
class PuzzleLine:
    """One line of a puzzle. A kept one has its indentation in its text, and can't be moved."""

    text: str
    is_kept: bool = False
    depth: int = 0


class Arrangement:
    """The program's lines and, after them, the spare ones. One cursor walks through both."""

    def __init__(self, puzzle: Puzzle, draft: str = "") -> None:
        """Start from the kept lines or, if the draft is an earlier try at this puzzle, from that."""
        self.puzzle = puzzle
        self.program, self.spare = _read_back(puzzle, draft) or (
            [PuzzleLine(line, is_kept=True) for line in puzzle.kept],
            [PuzzleLine(line) for line in puzzle.loose],
        )
        self.holding = False
        self.cursor = 0
        self._to_spare()

    @property
    def code(self) -> str:
        return "".join(f"{self.line_of(piece)}\n" for piece in self.program)

    @property
    def still_missing(self) -> int:
        """How many more lines belong in the program. It is negative when too many were placed."""
        return self.puzzle.missing - sum(not piece.is_kept for piece in self.program)

    @property
    def in_program(self) -> bool:
        return self.cursor < len(self.program)

    def line_of(self, piece: PuzzleLine) -> str:
        return self.puzzle.indent * piece.depth + piece.text

    def move(self, by: int) -> None:
        """Move the line that is held or, with none, the cursor, which skips the kept lines."""
        if self.holding:
            to = max(0, min(self.cursor + by, len(self.program) - 1))
            self.program.insert(to, self.program.pop(self.cursor))
            self.cursor = to
        elif places := [at for at, piece in enumerate([*self.program, *self.spare]) if not piece.is_kept]:
            self.cursor = places[(places.index(self.cursor) + by) % len(places)]

    def take_or_drop(self) -> None:
        """Pick up the line under the cursor, or let go of it. A spare one joins the program's end."""
        if self.holding:
            self.holding = False
            self._to_spare()
            return
        if not self.in_program:
            piece = self.spare.pop(self.cursor - len(self.program))
            self.cursor = len(self.program)
            self.program.append(piece)
        self.holding = not self.program[self.cursor].is_kept

    def indent(self, by: int) -> None:
        if self.in_program and not (piece := self.program[self.cursor]).is_kept:
            piece.depth = max(0, min(piece.depth + by, MOST_DEPTH))

    def put_back(self) -> None:
        """Return the line under the cursor to the spare ones."""
        if self.in_program and not self.program[self.cursor].is_kept:
            self.spare.insert(0, PuzzleLine(self.program.pop(self.cursor).text))
            self.holding, self.cursor = False, len(self.program)

    def _to_spare(self) -> None:
        """Put the cursor where the next thing to do is: on a spare line while one is missing."""
        if self.spare and self.still_missing > 0:
            self.cursor = len(self.program)
        elif self.in_program and self.program[self.cursor].is_kept:
            pieces = [*self.program, *self.spare]
            self.cursor = next((at for at, piece in enumerate(pieces) if not piece.is_kept), 0)


def _read_back(puzzle: Puzzle, code: str) -> tuple[list[PuzzleLine], list[PuzzleLine]] | None:
    """Split code into the program's pieces and the spare ones, if it is made of this puzzle's lines alone."""
    kept, loose, program = list(puzzle.kept), list(puzzle.loose), []
    for line in code.splitlines():
        text = line.lstrip()
        if kept and line == kept[0]:
            program.append(PuzzleLine(kept.pop(0), is_kept=True))
        elif text in loose:
            loose.remove(text)
            program.append(PuzzleLine(text, depth=(len(line) - len(text)) // len(puzzle.indent)))
        else:
            return None
    return None if kept else (program, [PuzzleLine(line) for line in loose])
