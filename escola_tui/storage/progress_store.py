"""One student's record of one course: the log, and the document that saves replaying it."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from escola_tui.base.errors import EscolaError
from escola_tui.base.files import is_throwaway
from escola_tui.curriculum.course import Course
from escola_tui.school.rules.queue import roadmap
from escola_tui.school.stored import class_facts as c
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.directives import AddExercise
from escola_tui.school.stored.message import Message
from escola_tui.school.stored.replay import apply, replay
from escola_tui.school.stored.state import State
from escola_tui.storage import document
from escola_tui.storage.displaced_work import displaced_programs, missing_exam_facts
from escola_tui.storage.document import Bookmark, Document, RoadmapRow
from escola_tui.storage.fact_log import FactLog, LogEntry
from escola_tui.storage.indexed_log import replayed
from escola_tui.storage.records import Damaged, locked, set_aside

# These come often and move nothing on the roadmap, so the document may lag behind them a little.
_MINOR_FACTS = (
    *(f.DraftSaved, f.ProgramSaved, f.FileKept, f.Diagnosed, f.Said, f.Judged, f.TokensSpent, f.TagDecided),
    *(c.ExamDraftSaved, c.ExamTimeNoted, c.ExamQuestionOpened, c.ExamChecked, c.Pasted),
)
_MAX_UNSAVED_FACTS = 50
_MAX_TAIL_BYTES = 1024 * 1024
"""More unread log than this is read through the index, which holds little of it in memory."""
_INDEX_EVERY = 500
"""Facts between updates of the index, which is the most that a merge finds to index."""


class ProgressStore:
    """A log with its current state.

    Making one writes nothing but the index. Several may be open on one folder: each catches up with the others before
    it writes.
    """

    def __init__(self, folder: Path, course: Course) -> None:
        self.folder = folder
        self.base_course = self._course = course
        self._added: list[AddExercise] = []
        self.log = FactLog(folder)
        self.state = State.model_construct()  # A new student's first frame need not wait for State's validator.
        self._bookmark = Bookmark()
        self._writer, self._seq = os.urandom(8).hex(), 0
        self._saved_at: Bookmark | None = None
        self._damaged = False
        self._lost: State | None = None
        self._lost_exam_facts: list[f.Fact] = []
        self.other_programs: dict[str, str] = {}
        """By name: code of an own program that a merge displaced. The reader takes them out."""
        self.other_drafts: dict[str, str] = {}
        """By exercise: code that a merge put behind an older-dated draft. The reader takes them out."""
        try:
            if found := document.load(folder):
                self.state, self._bookmark, self._saved_at = found.progress, found.tape, found.tape
        except Damaged:
            self._damaged = True
        self._catch_up()

    @property
    def course(self) -> Course:
        """The course, with the exercises that the teacher has added to it."""
        added = _added(self.state)
        if added != self._added:
            self._added, self._course = added, with_own_exercises(self.base_course, self.state)
        return self._course

    @course.setter
    def course(self, course: Course) -> None:
        self.base_course = self._course = course
        self._added = []

    @property
    def end(self) -> int:
        """Where `messages_before` starts, for the latest messages."""
        return self._bookmark.offset

    @contextlib.contextmanager
    def writing(self) -> Iterator[list[LogEntry]]:
        """Hold the folder's lock, and yield what other windows or a merge have added meanwhile."""
        with locked(self.folder):
            yield self._catch_up()

    def append(self, facts: Sequence[f.Fact], at: datetime) -> None:
        """Record facts, inside `writing`. If the disk refuses, the state stays as it was."""
        if self._lost:
            facts = [f.Recovered(state=self._lost), *self._lost_exam_facts, *facts]
        if not facts:
            return
        clock = self._bookmark.last[0]
        entries = [
            LogEntry(
                format=f.format_of(fact), writer=self._writer, seq=self._seq + n, clock=clock + n, at=at, fact=fact
            )
            for n, fact in enumerate(facts, 1)
        ]
        self._seq += len(entries)
        self._advance(entries, self.log.append(entries))
        self._lost = None
        if self._bookmark.count % _INDEX_EVERY < len(entries):
            with contextlib.suppress(EscolaError):  # The facts are on the disk, so the step stands.
                replayed(self.log)
        overdue = self._saved_at is None or self._bookmark.count - self._saved_at.count >= _MAX_UNSAVED_FACTS
        may_change_roadmap = any(not isinstance(fact, _MINOR_FACTS) for fact in facts)
        if overdue or (may_change_roadmap and not is_throwaway(self.folder)):
            self.save_document()

    def save_document(self) -> None:
        """Save `fila-ensino.json`, inside `writing`. Failing loses nothing, as the log has it all."""
        if self._saved_at == self._bookmark or self._lost:
            return
        if self._damaged:
            set_aside(self.folder / document.NAME)
            self._damaged = False
        rows = [
            RoadmapRow(lesson=entry.lesson, status=entry.status, injected_for=entry.injected_for)
            for entry in roadmap(self.course, self.state)
        ]
        with contextlib.suppress(EscolaError):
            document.save(
                self.folder,
                Document(
                    format=self.state.format,
                    course=self.course.id,
                    roadmap=rows,
                    progress=self.state,
                    tape=self._bookmark,
                ),
            )
            self._saved_at = self._bookmark

    def messages_before(self, end: int, count: int) -> tuple[list[Message], int]:
        """Up to `count` messages of the chat, oldest first, and the `end` for those before them (0: there are none)."""
        messages: list[Message] = []
        for entry, offset in self.log.read_back(end):
            if message := f.message_of(entry.fact):
                if len(messages) == count:
                    return messages[::-1], end
                messages.append(message)
                end = offset
        return messages[::-1], 0

    def _catch_up(self) -> list[LogEntry]:
        start = self._bookmark.offset
        was_replaced = start > 0 and self.log.ending_digest(start) != self._bookmark.ending
        if was_replaced or self.log.size() - start > _MAX_TAIL_BYTES:
            self._rebuild()
            return []
        entries, offset = self.log.read(start)
        orders = [self._bookmark.last, *(entry.order for entry in entries)]
        if orders != sorted(set(orders)):
            # A merge brought facts that belong before some that are already applied.
            self._rebuild(entries)
            return []
        if entries:
            self._advance(entries, offset)
            self.other_drafts |= _outranked_drafts(entries)
        return entries

    def _rebuild(self, arrived: list[LogEntry] | None = None) -> None:
        known, earlier = self._bookmark, self.state
        log = replayed(self.log)
        self.state = log.state
        self._bookmark = Bookmark(
            offset=log.offset, ending=self.log.ending_digest(log.offset), count=log.count, last=log.last
        )
        self.other_drafts |= _outranked_drafts(log.autosaves)
        if self._lost or (log.count < known.count and self._bookmark.last <= known.last):
            self._lost = earlier
        else:
            # A program or a file that the log now lacks was deleted at another seat, not lost.
            whole = apply(earlier.replace(programs={}, files={}), f.Recovered(state=self.state))
            if whole != self.state:  # The log has moved on, but a damaged line took a result out of its middle.
                self._lost = whole
        if self._lost:
            self.state = apply(self.state, f.Recovered(state=self._lost))
            self._lost_exam_facts = list(missing_exam_facts(self.state, log.state))
            # What is written next must sort after the lost facts, should a copy of them come back in a merge.
            self._bookmark = self._bookmark.replace(last=max(known.last, self._bookmark.last))
        if arrived:
            self.other_programs |= displaced_programs(earlier, self.state, arrived, log.autosaves)

    def _advance(self, entries: list[LogEntry], offset: int) -> None:
        self.state = replay((entry.fact for entry in entries), self.state)
        last = entries[-1].order if entries else self._bookmark.last
        self._bookmark = Bookmark(
            offset=offset, ending=self.log.ending_digest(offset), count=self._bookmark.count + len(entries), last=last
        )


def with_own_exercises(course: Course, state: State) -> Course:
    added = _added(state)
    return course.with_exercises((each.lesson, each.exercise) for each in added) if added else course


def _added(state: State) -> list[AddExercise]:
    found = (setting for setting in state.class_settings.values() if isinstance(setting, AddExercise))
    return sorted(found, key=lambda setting: setting.serial)


def _outranked_drafts(entries: list[LogEntry]) -> dict[str, str]:
    """Where the draft that wins by the logical clock is not the one that the wall clocks call the latest."""
    winner: dict[str, str] = {}
    latest: dict[str, tuple[datetime, str, str]] = {}
    for entry in entries:
        if isinstance(draft := entry.fact, f.DraftSaved):
            winner[draft.exercise], known = draft.code, latest.get(draft.exercise)
            if known is None or known[1] == entry.writer or known[0] <= entry.at:
                latest[draft.exercise] = entry.at, entry.writer, draft.code
    return {exercise: code for exercise, (_, _, code) in latest.items() if code != winner[exercise]}
