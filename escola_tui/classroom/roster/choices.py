"""What a teacher may decide about a roster, and the errors that ask for a decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self, get_args

from escola_tui.base.errors import BadInput, BrokenFiles, Problem
from escola_tui.base.translator import Translator

Detail = Literal["name", "id", "email", "roll", "status", "class"]
DETAILS: tuple[Detail, ...] = get_args(Detail)
_MAX_LISTED = 30


@dataclass(frozen=True)
class Choices:
    """The teacher's decisions. Whatever is left out is worked out from the file."""

    sheet: str | None = None
    header_row: int | None = None
    """0 says that there is none."""
    columns: Mapping[Detail, Sequence[int | str]] = field(default_factory=dict)
    """Positions from 0, or a header, letter or number as typed. An empty sequence is no column."""
    classes: Sequence[str] = ()
    all_classes: bool = False

    def with_columns(self, detail: Detail, columns: Sequence[int | str]) -> Self:
        """With these columns for one detail. Another column of classes has other classes to choose from."""
        changed = replace(self, columns={**self.columns, detail: columns})
        return changed.with_classes(()) if detail == "class" else changed

    def with_classes(self, classes: Sequence[str], *, all_classes: bool = False) -> Self:
        return replace(self, classes=classes, all_classes=all_classes)


@dataclass(frozen=True)
class FileColumn:
    """A column as the teacher is shown it."""

    position: int
    header: str
    examples: tuple[str, ...]

    @property
    def label(self) -> str:
        letter = column_letter(self.position)
        return f"{letter} “{self.header[:40]}”" if self.header else letter

    @property
    def with_examples(self) -> str:
        return f"{self.label}: {'; '.join(example[:30] for example in self.examples)}".rstrip(": ")


@dataclass(frozen=True)
class Layout:
    """The columns of a file, and which of them are read for what."""

    columns: tuple[FileColumn, ...]
    used: Mapping[Detail, tuple[int, ...]]
    header_row: int
    """0 if there is none."""
    first_rows: tuple[tuple[int, str], ...]
    """The number and text of the rows that could be the headers."""

    def labels(self, detail: Detail) -> str:
        labels = {column.position: column.label for column in self.columns}
        return " + ".join(labels.get(position, column_letter(position)) for position in self.used[detail])

    @property
    def ignored(self) -> list[FileColumn]:
        used = {position for positions in self.used.values() for position in positions}
        return [column for column in self.columns if column.position not in used]

    def listing(self) -> str:
        lines = [f"  {column.with_examples}" for column in self.columns[:_MAX_LISTED]]
        return "\n".join([*lines, "  …"] if len(self.columns) > _MAX_LISTED else lines)


class WhichSheet(BadInput):
    """Several sheets of a workbook could be the class."""

    def __init__(self, source: Path, sheets: Sequence[str]) -> None:
        super().__init__("roster.which_sheet", path=source, sheets="; ".join(sheets))
        self.sheets = sheets


class WhichClass(BadInput):
    """The file has several classes, and none is known to be this one."""

    def __init__(self, source: Path, sizes: Mapping[str, int]) -> None:
        listed = "; ".join(f"{name} ({size})" for name, size in list(sizes.items())[:_MAX_LISTED])
        super().__init__("roster.which_class", path=source, classes=listed)
        self.sizes = sizes


class BadRows(BrokenFiles):
    """Rows that cannot be students. Reading other columns may mend that."""

    def __init__(self, problems: list[Problem], layout: Layout) -> None:
        super().__init__(problems)
        self.layout = layout


class WhichColumns(BadRows):
    """The file does not say which column holds the names, or the ids."""

    def __init__(self, problem: Problem, layout: Layout, detail: Detail) -> None:
        super().__init__([problem], layout)
        self.detail = detail

    def sentence(self, say: Translator) -> str:
        return "\n".join([super().sentence(say), say("roster.choose_by_flags"), self.layout.listing()])


def column_letter(position: int) -> str:
    """A column's name in a spreadsheet: A to Z, then AA."""
    before, last = divmod(position, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)
