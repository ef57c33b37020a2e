"""The class's pace, the redos that are owed, and each assignment with how many have done it."""

from collections import defaultdict

from textual.content import Content

from escola_tui.base.text import fold
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.assignments import AssignmentProgress
from escola_tui.classroom.records.summary import class_progress
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.school.stored.directives import SetPace
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.names import some_students
from escola_tui.ui.teacher.panes.details import marked, section
from escola_tui.ui.teacher.panes.pane import Pane
from escola_tui.ui.teacher.panes.student_list import OVERDUE
from escola_tui.ui.teacher.store import Board, TeacherStore
from escola_tui.ui.teacher.table import Table, bar, cells
from escola_tui.ui.teacher.wording import day_text, lesson_label
from escola_tui.ui.text import Block, literal

_MOST_REDO_LINES = 2


class AssignmentList(Pane):
    """The tab with a row for each assignment, the latest first."""

    RELATED = ("assign", "pace", "reschedule", "withdraw", "redo")
    TOPIC = "assignments"

    def __init__(self, store: TeacherStore, room: Classroom, say: Translator) -> None:
        super().__init__(store, say)
        self._room = room
        self.table = Table[AssignmentProgress](lambda row: row.assignment.id, self._row, self._header)

    def show(self, board: Board) -> None:
        empty = "teacher.nobody_matches" if board.summaries and not board.listed else "teacher.no_assignments"
        self.table.show(class_progress(board.listed)[::-1], self.say(empty))
        self.load(self.store.stamp, self._show_pace)

    def in_view(self) -> InView:
        return InView(assignment=self.table.current.assignment.id if self.table.current else None)

    def offers(self) -> dict[str, str]:
        if not self.table.rows:
            return {"+": "assign", "p": "pace"}
        return {"enter": "who_did", "+": "assign", "r": "reschedule", "delete": "withdraw", "p": "pace"}

    def marks(self) -> list[tuple[Content, str]]:
        return [(OVERDUE, self.say("dashboard.mark_past_due"))]

    def describe(self, row: AssignmentProgress) -> None:
        say = self.say
        start = say("teacher.from_day", day=day_text(row.assignment.start, say)) if row.assignment.start else ""
        facts = Block(literal(" · ".join(filter(None, [start, row.sentence(say)])), "$muted"))
        missing = [(student.name, standing) for student, standing in row.standings if not standing.done]
        missing.sort(key=lambda one: fold(one[0]))
        names = say("teacher.yet_to_do", names=some_students([name for name, _ in missing], say))

        def in_full() -> list[Block]:
            listed = []
            for name, standing in missing:
                total = len(standing.exercises)
                count = literal(f" {total - len(standing.missing)}/{total}", "$muted")
                listed += marked(OVERDUE if standing.overdue else literal("○", "$muted"), literal(name) + count)
            return [facts, *section(say("teacher.yet_to_do", names="").strip(), listed)]

        brief = [facts, Block(literal(names))] if missing else [facts]
        self.details.describe(row.assignment.name(self._room.course, say), brief, in_full)

    async def _show_pace(self) -> None:
        say, room, pace = self.say, self._room, self._room.coursework.pace
        of_the_pace, of_anything = await in_daemon_thread(lambda: (room.uptake(SetPace), room.uptake()))
        lines = [
            literal(say("homework.pace", lesson=lesson_label(room.course, pace, say)), "bold")
            if pace
            else literal(say("homework.no_pace"), "$muted")
        ]
        if own := room.coursework.own_paces():
            names = [student.name for student in room.students if student.key in own]
            lines.append(literal(say("teacher.own_paces", names=some_students(names, say)), "$muted"))
        if names := [student.name for student, found in of_anything.items() if found == "too_old"]:
            lines.append(literal(say("homework.too_old", names=some_students(names, say)), "$warning"))
        waiting = (student for student, found in of_the_pace.items() if found == "not_heard")
        lines += self._redos()
        if (pace or own) and (names := [student.name for student in waiting]):
            lines.append(literal(say("homework.not_heard", names=some_students(names, say)), "$muted"))
        self.lead.show(lines)

    def _redos(self) -> list[Content]:
        """Who has yet to do each exercise again or, if the exercises are many, how many students."""
        say, owing = self.say, defaultdict(list)
        for summary in self.store.board.summaries:
            for exercise in summary.to_redo:
                owing[self._room.course.exercise_title(exercise, say.locale)].append(summary.student.name)
        if len(owing) > _MOST_REDO_LINES:
            counted = [f"{title} ({len(names)})" for title, names in owing.items()]
            return [literal(say("dashboard.to_redo_many", exercises=say.join(counted)))]
        return [
            literal(say("dashboard.to_redo", exercise=title, names=some_students(names, say)))
            for title, names in owing.items()
        ]

    def _header(self, width: int) -> list[Content]:
        names = ("what", "due", "done")
        return [self._fitted(width, *(literal(self.say(f"homework.column_{n}")) for n in names))]

    def _row(self, row: AssignmentProgress, width: int) -> Content:
        say, share = self.say, len(row.done) / len(row.standings)
        counts = say("coursework.class_done", done=len(row.done), total=len(row.standings))
        return self._fitted(
            width,
            literal(row.assignment.name(self._room.course, say)),
            literal(
                day_text(row.assignment.due, say) + (" ⚑" if row.overdue else ""), "$warning" if row.overdue else ""
            ),
            bar(share, 8, "$warning" if row.overdue else "$success")
            + literal(f" {row.sentence(say) if width > 95 else counts}"),
        )

    def _fitted(self, width: int, *texts: Content) -> Content:
        progress = 54 if width > 95 else 25
        return cells(*zip(texts, (width - progress - 16, 12, progress), strict=True))
