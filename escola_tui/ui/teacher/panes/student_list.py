"""Who needs me now: the whole roster, the most urgent first."""

from collections import Counter

from textual.content import Content

from escola_tui.base.text import one_line
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.summary import Status, Summary
from escola_tui.school.stored.facts import Checked, DraftSaved
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.names import name_cell
from escola_tui.ui.teacher.numbered_code import numbered_code
from escola_tui.ui.teacher.panes.details import WIDEST, marked, name_part, section
from escola_tui.ui.teacher.panes.pane import Pane
from escola_tui.ui.teacher.store import Board, TeacherStore
from escola_tui.ui.teacher.table import Table, bar, cells
from escola_tui.ui.text import Block, literal, with_code

_HELP_LINES = literal("◆", "$warning")
"""It says nothing by itself, as others may be looking at the list."""
_ANSWERED = literal("↩", "bold $accent")
OVERDUE = literal("⚑", "$warning")
_LATEST_ENTRIES = 60
"""So far back is the code of a student who needs help looked for."""
_MOST_CODE = 2000
_COUNTS_IN_A_NARROW_LINE = 4
STATUS_MARKS: dict[Status, tuple[str, str]] = {
    "hand": ("▲", "bold $error"),
    "stuck": ("✘", "bold $warning"),
    "idle": ("‖", "$secondary"),
    "not_started": ("○", "$muted"),
    "working": ("●", "$success"),
    "finished": ("★", "$success"),
}


def status_of(summary: Summary, say: Translator) -> Content:
    mark, style = STATUS_MARKS[summary.status]
    return literal(f"{mark} {summary.status_name(say)}", style)


def reason_of(summary: Summary, say: Translator) -> Content:
    """A raised hand's message is the student's own, so its backticks stay."""
    return literal(f"“{summary.reason(say)}”") if summary.status == "hand" else with_code(summary.reason(say))


def particulars(summary: Summary, say: Translator, *, in_private: bool = False) -> list[Content]:
    """All that a row may have had to cut, and what it has no room for, the most urgent first."""
    heard = literal(f" ({summary.heard_ago(say)})" if summary.last_heard else "", "$muted")
    facts = [summary.place(say), _mastered(summary, say), summary.lateness(say), *_remarks(summary, say)]
    return [
        Content.assemble(status_of(summary, say), heard, literal(" · ", "$muted"), reason_of(summary, say)),
        *_finding(summary, say, in_private=in_private),
        literal(" · ".join(filter(None, [*facts, summary.student.id])), "$muted"),
    ]


def _mastered(summary: Summary, say: Translator) -> str:
    return say("teacher.mastered", done=summary.mastered, total=len(summary.lessons))


def _finding(summary: Summary, say: Translator, *, in_private: bool = False) -> list[Content]:
    """That the help lines were shown, or else the diagnosis, if there is either."""
    if summary.help_lines:
        told = summary.help_lines_shown(say) if in_private else say("teacher.open_to_see")
        return [_HELP_LINES + literal(f" {told}", "$warning")]
    if summary.tally.diagnosis:
        return [literal(f"{say('story.diagnosis')}: ", "$muted") + with_code(one_line(summary.tally.diagnosis))]
    return []


def _remarks(summary: Summary, say: Translator) -> list[str]:
    remarks = [*summary.notices(say), summary.guidance(say)]
    if summary.rung > 1 and summary.help_taken(say) not in summary.reason(say):
        remarks.append(summary.help_taken(say))
    remarks += [] if summary.ai_allowed else [say("teacher.ai_is_off")]
    remarks += [say("teacher.on_its_way", count=len(summary.waiting))] if summary.waiting else []
    return [remark for remark in remarks if remark]


def _needs_help(summary: Summary) -> bool:
    return summary.status in ("hand", "stuck")


def _name_width(width: int) -> int:
    return 24 if width > 95 else 20


def listing(board: Board, say: Translator) -> str:
    """How many students the filter leaves, and in which order: the title of their table."""
    order = say("teacher.order_roll" if board.order == "name" and board.has_rolls else f"teacher.order_{board.order}")
    shown = say("teacher.listed", count=len(board.listed), total=len(board.summaries))
    return f"{shown} · {order}" if board.summaries else ""


def nobody(board: Board, say: Translator, *, in_class: bool) -> str:
    if board.summaries:
        return say("teacher.nobody_matches")
    if board.collected is None:
        return ""
    return say("teacher.empty_class" if in_class else "teacher.empty_computer")


class StudentList(Pane):
    """The tab with a row for each student."""

    RELATED = ("note", "comment", "assign", "tomorrow", "codes")
    TOPIC = "students"

    def __init__(self, store: TeacherStore, say: Translator) -> None:
        super().__init__(store, say)
        self._in_class = store.room is not None
        self._has_rolls = False
        self._code: dict[tuple[str, str | None], str] = {}
        """By student and exercise, the latest code, once it has been read."""
        self.table = Table[Summary](lambda summary: summary.student.key, self._row, self._header)

    def show(self, board: Board) -> None:
        self._has_rolls = board.has_rolls
        self.table.show(board.listed, nobody(board, self.say, in_class=self._in_class))
        name_part(self.table, listing(board, self.say))
        self._show_counts(board)

    def in_view(self) -> InView:
        return InView(self.table.current.student.key if self.table.current else None)

    def offers(self) -> dict[str, str]:
        summary = self.table.current
        if not self._in_class:
            return {**({"enter": "open_student", "/": "filter"} if summary else {}), "+": "new_class"}
        if not self.store.board.summaries:
            return {"enter": "first_steps", "+": "add_student"}
        if summary is None:
            return {"/": "filter"}
        offers = {"enter": "open_student", **({"r": "reply"} if summary.hands else {"n": "note"})}
        if summary.hands or summary.help_lines:
            offers["l"] = "lower"
        if _needs_help(summary) or summary.new_answers:
            offers["k"] = "comment"
        if not summary.joined:
            offers["v"] = "codes"
        offers["/"] = "filter"
        return offers if summary.hands else {**offers, "s": "sort"}  # With a hand up, 80 columns have no room for it.

    def marks(self) -> list[tuple[Content, str]]:
        signs = {status: literal(*STATUS_MARKS[status]) for status in ("hand", "stuck", "idle", "not_started")}
        named = {**signs, "overdue": OVERDUE, "answered": _ANSWERED, "private": _HELP_LINES}
        return [(sign, self.say(f"dashboard.mark_{name}")) for name, sign in named.items()]

    def describe(self, row: Summary) -> None:
        brief = [Block(line) for line in particulars(row, self.say)]
        self.details.describe(row.student.name, brief, lambda: self._in_full(row))
        if _needs_help(row) and self.app.size.width >= WIDEST:
            self.load((row.student.key, row.tally.events), lambda: self._read_code(row))

    async def _read_code(self, summary: Summary) -> None:
        key, exercise = summary.student.key, summary.tally.exercise
        entries = await in_daemon_thread(lambda: self.store.book.latest_entries(key, _LATEST_ENTRIES))
        written = [entry.fact for entry in entries if isinstance(entry.fact, Checked | DraftSaved)]
        self._code[key, exercise] = next((fact.code for fact in reversed(written) if fact.exercise == exercise), "")
        self.details.reflow()

    def _in_full(self, summary: Summary) -> list[Block]:
        say, course = self.say, summary.course
        heard = literal(f" · {summary.heard_ago(say)}" if summary.last_heard else "", "$muted")
        blocks = [Block(status_of(summary, say) + heard), Block(reason_of(summary, say))]
        for line in _finding(summary, say):
            blocks += [Block(), Block(line)]
        share = summary.mastered / max(1, len(summary.lessons))
        progress = [Block(bar(share, 12) + literal(f" {_mastered(summary, say)}"))]
        if summary.overdue:
            progress += marked(OVERDUE, literal(summary.lateness(say)))
        for remark in _remarks(summary, say):
            progress += marked(literal("·", "$muted"), literal(remark))
        blocks += section(summary.place(say) or say("teacher.column_lessons"), progress)
        code = self._code.get((summary.student.key, summary.tally.exercise), "")
        if _needs_help(summary) and code.strip():
            title = course.exercise_title(summary.tally.exercise or "", say.locale)
            blocks += section(title, numbered_code(code[:_MOST_CODE], course.file.language))
        number = f"{say('forms.id')} {summary.student.id}" if summary.student.id else ""
        known_as = " · ".join(filter(None, [number, summary.student.email]))
        return [*blocks, Block(), Block(literal(known_as, "$muted"))]

    def _show_counts(self, board: Board) -> None:
        say, counts = self.say, Counter(summary.status for summary in board.summaries)
        parts = [
            literal(f"{mark} {say(f'classroom.status_{status}')}: {counts[status]}", style)
            for status, (mark, style) in STATUS_MARKS.items()
            if counts[status]
        ]
        self.lead.show(parts if self.app.size.width >= WIDEST else parts[:_COUNTS_IN_A_NARROW_LINE])

    def _header(self, width: int) -> list[Content]:
        names = ("name", "status", "reason", "lessons", "heard")
        return [self._fitted(width, *(literal(self.say(f"teacher.column_{name}")) for name in names))]

    def _row(self, summary: Summary, width: int) -> Content:
        say = self.say
        signs = (_HELP_LINES, summary.help_lines), (_ANSWERED, summary.new_answers), (OVERDUE, summary.overdue)
        return self._fitted(
            width,
            name_cell(summary.student, _name_width(width), with_roll=self._has_rolls),
            status_of(summary, say),
            Content("").join(sign + " " for sign, applies in signs if applies)
            + reason_of(summary, say).stylize_before("$foreground" if _needs_help(summary) else "$muted"),
            literal(f"{summary.mastered:>2}/{len(summary.lessons)}"),
            literal(summary.heard_ago(say), "$muted"),
        )

    def _fitted(self, width: int, *texts: Content) -> Content:
        """With no room for both, the last column is the lessons or, when they are sorted by it, the last heard."""
        name, lessons, heard = _name_width(width), 7, 11
        if width <= 95:
            lessons, heard = (0, heard) if self.store.board.order == "heard" else (lessons, 0)
        status = 2 + max(len(self.say(f"classroom.status_{one}")) for one in STATUS_MARKS)
        reason = width - sum(column + 2 for column in (name, status, lessons, heard) if column)
        return cells(*zip(texts, (name, status, reason, lessons, heard), strict=True))
