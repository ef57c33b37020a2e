"""Where the teacher's comments stand in code that has changed since they were written."""

from functools import lru_cache

from escola_tui.base.frozen import frozen
from escola_tui.base.translator import Translator
from escola_tui.school.stored.directives import CommentOnLine
from escola_tui.school.stored.state import State

_MOST_LINES = 400
"""Beyond this, comparing takes longer than a key may, and only an unchanged line is found."""
_ALIKE = 0.5


@frozen
class PlacedComment:
    """A comment, with the student's answers and its place in some version of the code."""

    number: int
    """Among all of the student's comments, from 1: what `/reply #2` means."""
    comment: CommentOnLine
    answers: tuple[str, ...]
    line: int | None
    """None: the line is gone."""

    @property
    def quoted(self) -> str:
        """The line as the teacher read it."""
        return "".join(self.comment.code.split("\n")[self.comment.line - 1 : self.comment.line]).strip()

    def conversation(self, say: Translator) -> str:
        """The comment and the student's answers, a line for each."""
        answers = (say("in_class.you_answered", text=answer) for answer in self.answers)
        return "\n".join([say("in_class.teacher_says", number=self.number, text=self.comment.text), *answers])


def comments_on(state: State, exercise: str, code: str) -> tuple[PlacedComment, ...]:
    return tuple(
        PlacedComment(n, comment, state.comment_answers.get(comment.id, ()), follow(comment.code, comment.line, code))
        for n, comment in enumerate(state.comments, 1)
        if comment.exercise == exercise
    )


@lru_cache(maxsize=64)
def follow(old_code: str, line: int, new_code: str) -> int | None:
    """Find a line of the old code in the new: where it stayed, where it was moved to, or what it was edited into."""
    from difflib import SequenceMatcher

    old, new = ([text.strip() for text in code.split("\n")] for code in (old_code, new_code))
    row = line - 1
    if row >= len(old):
        return None
    new = new[: len(new_code.rstrip().split("\n"))]
    old = old[: max(line, len(old_code.rstrip().split("\n")))]
    fresh, instead, is_one_for_one = list(range(len(new))), range(0), False
    if max(len(old), len(new)) <= _MOST_LINES:
        for kind, start, stop, new_start, new_stop in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if kind == "equal" and start <= row < stop:
                return new_start + row - start + 1
            if kind == "equal":
                fresh = [other for other in fresh if not new_start <= other < new_stop]
            elif start <= row < stop:
                instead = range(new_start, new_stop)
                is_one_for_one = stop - start == len(instead) == 1 and len(old) > 2
    if moved := [other for other in fresh if new[other] == old[row] != ""]:
        return min(moved, key=lambda other: abs(other - row)) + 1
    likeness = {other: SequenceMatcher(None, old[row][:200], new[other][:200]).ratio() for other in instead[:50]}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best + 1 if best is not None and (likeness[best] >= _ALIKE or is_one_for_one) else None
