"""Finds the work that a merge or a damaged line would otherwise take out of sight."""

from collections.abc import Iterator

from escola_tui.school.stored import class_facts as c
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.sitting import Sitting
from escola_tui.school.stored.state import State
from escola_tui.storage.fact_log import LogEntry, state_of

_CHANGES = (f.ProgramSaved, f.ProgramDeleted)


def displaced_programs(
    before: State, after: State, arrived: list[LogEntry], autosaves: list[LogEntry]
) -> dict[str, str]:
    """By name, the code of own programs that a merge left in no program.

    `arrived` reaches back among the facts of `before`, so from its earliest on two seats worked apart. A version that
    was here by then, and that the other seat changed or deleted, was replaced knowingly.
    """
    changes = [entry for entry in arrived if isinstance(entry.fact, _CHANGES)]
    changed_there = {entry.fact.name for entry in changes if isinstance(entry.fact, _CHANGES)}
    parted = min(entry.clock for entry in arrived)
    saved_since = {
        (entry.fact.name, entry.fact.code)
        for entry in autosaves
        if isinstance(entry.fact, f.ProgramSaved) and entry.clock >= parted
    }
    ours = [
        (name, code)
        for name, code in before.programs.items()
        if name not in changed_there or (name, code) in saved_since
    ]
    versions = [*ours, *state_of(changes).programs.items()]
    return {name: code for name, code in versions if code.strip() and code not in after.programs.values()}


def missing_exam_facts(known: State, logged: State) -> Iterator[f.Fact]:
    """Yield the entries and answers that the log has lost. The teacher marks from such facts, and from no other."""
    for name, sitting in known.sittings.items():
        on_log = logged.sittings.get(name) or Sitting()
        if sitting.entered_at and sitting.entered_at != on_log.entered_at and sitting.seats:
            yield c.ExamEntered(sitting=name, seat=sitting.seats[0], at=sitting.entered_at, locale=sitting.locale)
        for question, by_seat in sitting.drafts.items():
            for seat, answer in by_seat.items():
                if answer != on_log.drafts.get(question, {}).get(seat):
                    yield c.ExamDraftSaved(sitting=name, seat=seat, question=question, **dict(answer))
