"""The checks in a student's log, each with what only the facts before it can tell."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from escola_tui.school.stored import class_facts as c
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.replay import apply
from escola_tui.school.stored.state import State
from escola_tui.storage.fact_log import LogEntry


@dataclass(frozen=True)
class LoggedCheck:
    """One check, and the variant, help and pastes behind it."""

    entry: LogEntry
    check: f.Checked
    seed: int
    after_puzzle: bool
    pasted_lines: int

    @property
    def at(self) -> datetime:
        return self.entry.at


def checks_in(entries: Sequence[LogEntry]) -> Iterator[LoggedCheck]:
    state, pasted = State(), Counter[str]()
    for entry in entries:
        match fact := entry.fact:
            case f.Checked(exercise=exercise):
                work = state.work_on(exercise)
                yield LoggedCheck(entry, fact, work.seed, work.took_puzzle, pasted[exercise])
            case c.Pasted(sitting=""):
                pasted[fact.exercise] += fact.lines
        state = apply(state, fact)
