"""Students' names where there is little room for them."""

from rich.cells import cell_len
from textual.content import Content

from escola_tui.base.translator import Translator
from escola_tui.classroom.records.register import Student
from escola_tui.ui.teacher.wording import some_names
from escola_tui.ui.text import literal

_PARTICLES = {"da", "das", "de", "do", "dos", "e"}
_IN_A_SENTENCE = 16


def shortened(name: str, width: int) -> str:
    """Make a long name fit by its middle, as the first and the last names are what tells classmates apart.

    The middle names become initials, the last of them first, and then go. What is left may still be too long.
    """
    words = name.split()
    if cell_len(name) <= width or len(words) < 3:
        return name
    first, last = words[0], words[-1]
    middle = [word for word in words[1:-1] if word.casefold() not in _PARTICLES]
    initials = [f"{word[0]}." for word in middle]
    fewer = range(len(middle), -1, -1)
    for kept in (*(middle[:count] + initials[count:] for count in fewer), *(initials[:count] for count in fewer)):
        if cell_len(shorter := " ".join([first, *kept, last])) <= width:
            return shorter
    return f"{first} {last}"


def some_students(names: list[str], say: Translator) -> str:
    return some_names([shortened(name, _IN_A_SENTENCE) for name in names], say)


def name_cell(student: Student, width: int, *, with_roll: bool = False) -> Content:
    """Exactly `width` wide."""
    roll = literal(f"{student.roll_text:>2} " if with_roll else "", "$muted")
    name = literal(shortened(student.name, width - roll.cell_length))
    return (roll + name).truncate(width, ellipsis=True, pad=True)
