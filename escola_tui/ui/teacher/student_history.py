"""A student's log as things to browse, the latest first: what happened, what changed, what was said, and why."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from textual.content import Content

from escola_tui.base.text import one_line
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.comments import CommentThread
from escola_tui.classroom.reports.statistics import RecordedDiagnoses
from escola_tui.classroom.reports.timeline import Event, timeline_of
from escola_tui.curriculum.course import Course
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import Message
from escola_tui.school.stored.state import Diagnosis
from escola_tui.storage.fact_log import LogEntry, Order
from escola_tui.ui.bubbles import bubble, card_blocks
from escola_tui.ui.markdown import code_block
from escola_tui.ui.teacher.browser import Item
from escola_tui.ui.teacher.in_view import NOTHING, InView
from escola_tui.ui.teacher.numbered_code import commented_code, numbered_code
from escola_tui.ui.text import Block, beside, literal, with_code

MESSAGES_PER_PAGE = 60
# Comparing lines takes time that grows with their square.
MOST_COMPARED = 2000
_TONES = {"good": ("✔", "$success"), "bad": ("✘", "$error"), "decision": ("◆", "$warning"), "plain": ("·", "$muted")}
_CHANGES = {"+": "$success", "-": "$error", " ": "$muted"}


@dataclass(frozen=True)
class StudentHistory:
    """Turns a log into the items of each tab of `StudentScreen`."""

    name: str
    course: Course
    entries: Sequence[LogEntry]
    say: Translator
    earlier_checks: Mapping[str, int] = field(default_factory=dict)
    """By exercise, how many of the student's checks came before `entries`."""
    threads: Sequence[CommentThread] = ()

    @cached_property
    def _diagnoses(self) -> RecordedDiagnoses:
        return RecordedDiagnoses(self.entries)

    def timeline(self) -> tuple[list[Item], list[Item]]:
        """Everything, and the school's decisions alone."""
        events = timeline_of(self.course, self.entries, self.say)[::-1]
        items = [
            Item(
                event.entry.order,
                self._label(event.entry, event.tone, event.headline),
                partial(self._told, event),
                _about(event.entry.fact),
            )
            for event in events
        ]
        return items, [item for item, event in zip(items, events, strict=True) if event.tone == "decision"]

    def attempts(self) -> list[Item]:
        """Each check and, where the student wrote on after the last one, the draft; and the student's own programs."""
        items: list[tuple[Order, Content, Callable[[], list[Block]], InView]] = []
        checked, numbers = dict[str, str](), dict(self.earlier_checks)
        drafts: dict[str, tuple[LogEntry, f.DraftSaved]] = {}
        programs: dict[str, tuple[LogEntry, f.ProgramSaved]] = {}
        for entry in self.entries:
            if isinstance(fact := entry.fact, f.DraftSaved):
                drafts[fact.exercise] = entry, fact
            elif isinstance(fact, f.ProgramSaved):
                programs[fact.name] = entry, fact
            elif isinstance(fact, f.ProgramDeleted):
                programs.pop(fact.name, None)
            elif isinstance(fact, f.Checked):
                numbers[fact.exercise] = numbers.get(fact.exercise, 0) + 1
                text = f"{self._title(fact.exercise)} #{numbers[fact.exercise]}"
                label = self._label(entry, "good" if fact.passed else "bad", text)
                items.append(
                    (entry.order, label, partial(self._attempt, fact, checked.get(fact.exercise)), _about(fact))
                )
                checked[fact.exercise] = fact.code
                drafts.pop(fact.exercise, None)
        for entry, draft in drafts.values():
            label = self._label(entry, "plain", self.say("teacher.draft_of", exercise=self._title(draft.exercise)))
            items.append(
                (entry.order, label, partial(self._attempt, draft, checked.get(draft.exercise)), _about(draft))
            )
        for entry, program in programs.values():
            label = self._label(entry, "plain", self.say("teacher.program", name=program.name))
            items.append((entry.order, label, partial(self._program, program), NOTHING))
        return [Item(*item) for item in sorted(items, key=lambda item: item[0], reverse=True)]

    def conversation(self) -> list[Item]:
        """By lesson, without the course's own steps."""
        pages: list[tuple[LogEntry, str, list[Message]]] = []
        for entry in self.entries:
            if (message := f.message_of(entry.fact)) and message.voice != "step":
                if not pages or message.voice == "lesson" or len(pages[-1][2]) >= MESSAGES_PER_PAGE:
                    pages.append((entry, message.title if message.voice == "lesson" or not pages else pages[-1][1], []))
                pages[-1][2].append(message)
        items = []
        for entry, title, messages in reversed(pages):
            asked = sum(message.voice in ("student", "hand") for message in messages)
            text = " · ".join(filter(None, [title, self.say("teacher.messages", count=asked) if asked else ""]))
            items.append(Item(entry.order, self._label(entry, "plain", text), partial(self._chat, messages)))
        return items

    def comments(self) -> list[Item]:
        """The teacher's comments, each beside its line and with its answers."""
        items = []
        for thread in reversed(self.threads):
            comment = thread.comment
            mark = ("↩", "bold $accent") if thread.answers else ("·", "$muted")
            place = self.say("teacher.comment_on", exercise=self._title(comment.exercise), line=comment.line)
            day = literal(self.say("teacher.when", at=thread.at.astimezone()), "$muted")
            about = InView(exercise=comment.exercise, code=comment.code, line=comment.line)
            details = partial(self._code, comment.exercise, comment.code, comment.line)
            items.append(Item(comment.id, Content.assemble(day, " ", mark, " ", literal(place)), details, about))
        return items

    def _title(self, exercise: str) -> str:
        return self.course.exercise_title(exercise, self.say.locale)

    def _code(self, exercise: str, code: str, line: int | None = None) -> list[Block]:
        threads = [thread for thread in self.threads if thread.comment.exercise == exercise]
        return commented_code(code, self.course.file.language, threads, self.say, [line])

    def _label(self, entry: LogEntry, tone: str, text: str) -> Content:
        mark, style = _TONES[tone]
        return Content.assemble(literal(when(entry, self.say), "$muted"), (f" {mark} ", style), one_line(text[:200]))

    def _told(self, event: Event) -> list[Block]:
        blocks = [Block(literal(event.headline, "bold")), *([Block(with_code(event.why))] if event.why else [])]
        if isinstance(fact := event.entry.fact, f.Checked):
            blocks += checked_code(self.course, fact, self._diagnoses.of(fact), self.say)
        elif isinstance(fact, f.ProgramSaved):
            blocks += [Block(), *self._program(fact)]
        for title, text in event.quotes:
            # Several lines may be code, whose layout must stay. One line reads better wrapped between its words.
            quote = code_block(text) if "\n" in text.strip() else Block(literal(text.strip()))
            blocks += [Block(), Block(literal(title, "$muted")), quote]
        if event.code:
            blocks += [Block(), *numbered_code(event.code, self.course.file.language, [event.line])]
        return blocks

    def _program(self, program: f.ProgramSaved) -> list[Block]:
        return numbered_code(program.code, self.course.file.language)

    def _attempt(self, fact: f.Checked | f.DraftSaved, before: str | None) -> list[Block]:
        say = self.say
        card = _verdict(fact, self._diagnoses.of(fact), say) if isinstance(fact, f.Checked) else []
        is_commented = any(thread.comment.code == fact.code for thread in self.threads)
        if (
            before is None
            or before == fact.code
            or is_commented
            or max(before.count("\n"), fact.code.count("\n")) > MOST_COMPARED
        ):
            key = "teacher.same_code" if before == fact.code else "ui.code"
            if before is None and not self.earlier_checks.get(fact.exercise):
                key = "teacher.first_attempt"
            return [Block(literal(say(key), "bold")), *self._code(fact.exercise, fact.code), *card]
        return [Block(literal(say("teacher.changes"), "bold")), *_changes(before, fact.code), *card]

    def _chat(self, messages: list[Message]) -> list[Block]:
        blocks = []
        for message in messages:
            if message.voice in ("student", "answer", "hand"):
                who = self.name.split()[0][:16] + (" ▲" if message.voice == "hand" else "")
                blocks += beside([Block(literal(message.text))], literal(f"{who} › ", "bold $accent"))
            else:
                blocks += bubble(message, self.say, brief=message.voice in ("check", "run"))
            blocks.append(Block())
        return blocks


def _about(fact: f.Fact) -> InView:
    return InView(exercise=fact.exercise, code=fact.code) if isinstance(fact, f.Checked | f.DraftSaved) else NOTHING


def _changes(before: str, after: str) -> list[Block]:
    """The lines of both versions, numbered as in the later one."""
    lines = after.splitlines()
    diff = list(difflib.unified_diff(before.splitlines(), lines, n=MOST_COMPARED, lineterm=""))[3:]  # No headers.
    digits, number, blocks = len(str(len(lines))), 0, []
    for line in diff or [f" {line}" for line in lines]:
        if style := _CHANGES.get(line[0]):
            number += line[0] != "-"
            margin = literal(line[0], f"bold {style}") + literal(
                f"{'' if line[0] == '-' else number:>{digits}} ", "$muted"
            )
            blocks.append(Block(literal(line[1:], style), margin, Content(" " * (digits + 2))))
    return blocks


def checked_code(course: Course, check: f.Checked, diagnosis: Diagnosis | None, say: Translator) -> list[Block]:
    return [*numbered_code(check.code, course.file.language), *_verdict(check, diagnosis, say)]


def _verdict(check: f.Checked, diagnosis: Diagnosis | None, say: Translator) -> list[Block]:
    """The card that the student saw and, whether or not they asked for it, the diagnosis."""
    blocks = [Block(), *card_blocks(check.card)]
    if diagnosis:
        blocks += [Block(), Block(literal(say("story.diagnosis"), "bold")), Block(with_code(diagnosis.text))]
    return blocks


def when(entry: LogEntry, say: Translator) -> str:
    """In the student's own time: a wrong clock may hold a date that this computer's zone cannot express."""
    return say("teacher.when", at=entry.at)
