"""The teacher's notes to students, and the raised hands that they answer."""

from collections.abc import Callable, Sequence

from escola_tui.classroom.records.register import Register, by_roll
from escola_tui.classroom.records.summary import Summary
from escola_tui.classroom.teacher.class_store import ClassStore
from escola_tui.classroom.teacher.sending import Recipients, addressed
from escola_tui.classroom.teacher.typed_values import note_text
from escola_tui.school.stored.directives import Note


class TeacherNotes:
    """`Classroom.notes`. `seen` is the students as the teacher saw them, by default as of the last collection."""

    def __init__(self, store: ClassStore, summaries: Callable[[], Sequence[Summary]]) -> None:
        self._store, self._summaries = store, summaries

    def send(self, text: str, to: Recipients = None, seen: Sequence[Summary] | None = None) -> None:
        """Leave a note. Unlike the other directives, it is not for those who enter the class later.

        One to chosen students answers the hands that they have up in `seen`.
        """
        text = note_text(text)
        answered = {} if to is None else _hands_of(self._summaries() if seen is None else seen, to)
        to = [student.key for student in by_roll(self._store.register.present)] if to is None else to

        def note(name: str, serial: int) -> Note:
            return Note(id=name, serial=serial, text=text)

        def edit(register: Register, revision: int) -> Register:
            sent = addressed(register, revision, self._store.clock(), note, to)
            return register.sending(sent.replace(keeps_hands=True)).lowering(answered)

        self._store.change(edit)

    def lower_hands(self, to: Recipients = None, seen: Sequence[Summary] | None = None) -> list[str]:
        """Lower the hands that are up in `seen`, and return whose they were."""
        hands = _hands_of(self._summaries() if seen is None else seen, to)
        self._store.change(lambda register, _: register.lowering(hands))
        return list(hands)


def _hands_of(summaries: Sequence[Summary], of: Recipients) -> dict[str, list[str]]:
    """Return the ids of what waits for the teacher. The help lines' mark is cleared only for a student by name."""
    waiting: dict[str, list[str]] = {}
    for summary in summaries:
        if of is None or summary.student.key in of:
            waiting[summary.student.key] = [hand.id for hand in summary.hands]
            if of is not None and summary.help_lines:
                waiting[summary.student.key].append(summary.help_lines.id)
    return {key: ids for key, ids in waiting.items() if ids}
