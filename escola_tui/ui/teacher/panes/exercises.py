"""How each exercise went: its pass rate, its attempts and its commonest mistakes."""

from textual.content import Content

from escola_tui.base.translator import Translator
from escola_tui.classroom.reports.statistics import ExerciseStatistics, exercise_statistics, mistake_name
from escola_tui.ui.markdown import markdown
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.panes.details import marked, name_part, section
from escola_tui.ui.teacher.panes.pane import Pane
from escola_tui.ui.teacher.store import Board, TeacherStore
from escola_tui.ui.teacher.table import Table, bar, cells
from escola_tui.ui.text import Block, literal, with_code

_GOOD_RATE, _MANY_ATTEMPTS = 0.7, 2


def _difficulty(row: ExerciseStatistics) -> tuple[int, float]:
    return row.tried - row.passed, row.attempts_each or 0


class Exercises(Pane):
    """The tab with the exercises that were tried, the hardest first, or with all of the course's in their order."""

    RELATED = ("tomorrow", "copying", "own_exercise", "redo", "excuse")
    TOPIC = "exercises"

    def __init__(self, store: TeacherStore, say: Translator) -> None:
        super().__init__(store, say)
        self.lead.display = False
        self._course = store.book.course
        self.shows_all = False
        self._is_any_tried = False
        self.table = Table[ExerciseStatistics](lambda row: row.exercise, self._row, self._header)

    def show(self, board: Board) -> None:
        """Show the statistics of the students that the filter leaves."""
        self._course = board.summaries[0].course if board.summaries else self.store.book.course
        rows = exercise_statistics(self._course, board.listed)
        tried = sorted((row for row in rows if row.tried), key=_difficulty, reverse=True)
        self._is_any_tried = bool(tried)
        is_whole = self.shows_all or not tried
        self.table.show(rows if is_whole else tried)
        name_part(self.table, self.say("dashboard.whole_course" if is_whole else "dashboard.hardest_first"))

    def in_view(self) -> InView:
        row = self.table.current
        return InView(lesson=row.lesson, exercise=row.exercise) if row else InView()

    def offers(self) -> dict[str, str]:
        offers = {"enter": "mistakes"} if self.table.current else {}
        if self._is_any_tried:
            offers |= {"s": "hardest" if self.shows_all else "all_exercises", "v": "tomorrow", "x": "copying"}
        return {**offers, "+": "own_exercise"} if self.store.room else offers

    def describe(self, row: ExerciseStatistics) -> None:
        say, course = self.say, self._course
        counts = {name: getattr(row, name) for name in ("passed", "helped", "guided", "deferred", "excused")}
        outcomes = [say(f"dashboard.outcome_{name}", count=count) for name, count in counts.items() if count]
        if not row.tried:
            outcomes.insert(0, say("teacher.not_tried"))
        summary = [Block(literal(" · ".join(outcomes), "$muted"))] if outcomes else []
        mistakes = [
            (mistake.students, with_code(mistake_name(course, row.exercise, mistake.key, say)))
            for mistake in row.mistakes[:3]
        ]
        brief = [Block(literal(f"{say('teacher.students', count=n)}: ", "$warning") + name) for n, name in mistakes]

        def in_full() -> list[Block]:
            listed = [block for n, name in mistakes for block in marked(literal(f"{n:>2}", "bold $warning"), name)]
            prompt = markdown(course.task(row.exercise, say.locale).prompt, say)
            return [*summary, *section(say("dashboard.mistakes"), listed), *section(say("teacher.statement"), prompt)]

        self.details.describe(course.exercise_title(row.exercise, say.locale), [*summary, *brief], in_full)

    def _header(self, width: int) -> list[Content]:
        names = ("exercise", "lesson", "tried", "pass_rate", "attempts")
        return [self._fitted(width, *(literal(self.say(f"teacher.column_{name}")) for name in names))]

    def _row(self, row: ExerciseStatistics, width: int) -> Content:
        rate, each, style = row.pass_rate, row.attempts_each, "" if row.tried else "$muted"
        effort = "$warning" if each and each >= _MANY_ATTEMPTS else ""
        colour = "$success" if rate and rate >= _GOOD_RATE else "$warning"
        return self._fitted(
            width,
            literal(self._course.exercise_title(row.exercise, self.say.locale), style),
            literal(self._course.lessons[row.lesson].title(self.say.locale), "$muted"),
            literal(f"{row.tried or '':>4}"),
            Content("") if rate is None else bar(rate, 8, colour) + f" {rate:>4.0%}",
            Content("") if each is None else literal(f"{self.say.decimal(each):>5}", effort),
        )

    def _fitted(self, width: int, *texts: Content) -> Content:
        names = min(72, width - 8 - 13 - 10 - 8)
        lesson = names * 2 // 5
        return cells(*zip(texts, (names - lesson, lesson, 8, 13, 10), strict=True))
