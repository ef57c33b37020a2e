"""What the dashboard and the reports read: a class, or the profiles of this computer.

Every method blocks, and may be called from any thread.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, Protocol

from escola_tui.base.errors import EscolaError
from escola_tui.base.text import one_line
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.summary import Summary
from escola_tui.classroom.shared.encrypted_file import Flaw
from escola_tui.curriculum.course import Course
from escola_tui.storage.fact_log import LogEntry

OnProgress = Callable[[int, int], None]
"""Told how much is done, of how much. Raising from it ends the work, and what was done is kept."""
Clock = Callable[[], datetime]
Verdict = Flaw | Literal["copy", "stranger", "old_code"]


def wall_clock() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class SkippedFile:
    """A file of the class folder that was skipped, or a `copy` that added nothing."""

    path: str
    verdict: Verdict

    def sentence(self, say: Translator) -> str:
        return f"{one_line(self.path)}: {say(f'classroom.file_{self.verdict}')}"


@dataclass(frozen=True)
class Collected:
    """The result of one collection."""

    changed: frozenset[str] = frozenset()
    """The keys of the students of whom there is news."""
    events: int = 0
    skipped_files: tuple[SkippedFile, ...] = ()
    """All that are in the folder now, not only the new ones."""
    problem: EscolaError | None = None
    """The folder is away or cannot be written. What was collected before is still shown."""


class Gradebook(Protocol):
    """A source of students' work."""

    @property
    def course(self) -> Course: ...

    def collect(self, on_progress: OnProgress | None = None) -> Collected:
        """Read what is new. It is cheap when nothing is, so call it every few seconds."""

    def summaries(self) -> list[Summary]:
        """Return everyone, by name, as of the last collection. Ask again now and then: idleness comes with time."""

    def entries(self, student: str) -> list[LogEntry]:
        """One student's whole log, by their key: in order, and safe for a terminal."""

    def latest_entries(self, student: str, count: int) -> list[LogEntry]:
        """The end of that log, at a cost that doesn't grow with the rest of it."""
