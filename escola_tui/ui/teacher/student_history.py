"""A student's log as things to browse, the latest first: what happened, what changed, what was said, and why."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from textual.content import Content

from escola_tui.base.text import one_line
from escola_tui.base.translator import Translator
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

    @cached_property
    def _diagnoses(self) -> RecordedDiagnoses:
        return RecordedDiagnoses(self.entries)

    def timeline(self) -> tuple[list[Item], list[Item]]:
        """Everything, and the school's decisions alone."""
        events = timeline_of(self.course, self.entries, self.say)[::-1]
        items = [
            Item(event.entry.order, self._label(event.entry, event.tone, event.headline), partial(self._told, event))
            for event in events
        ]
        return items, [item for item, event in zip(items, events, strict=True) if event.tone == "decision"]

    def attempts(self) -> list[Item]:
        """Each check and, where the student wrote on after the last one, the draft; and the student's own programs."""
        items: list[tuple[Order, Content, Callable[[], list[Block]]]] = []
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
                label = self._label(
                    entry, "good" if fact.passed else "bad", f"{fact.exercise} #{numbers[fact.exercise]}"
                )
                items.append((entry.order, label, partial(self._attempt, fact, checked.get(fact.exercise))))
                checked[fact.exercise] = fact.code
                drafts.pop(fact.exercise, None)
        for entry, draft in drafts.values():
            label = self._label(entry, "plain", self.say("teacher.draft_of", exercise=draft.exercise))
            items.append((entry.order, label, partial(self._attempt, draft, checked.get(draft.exercise))))
        for entry, program in programs.values():
            label = self._label(entry, "plain", self.say("teacher.program", name=program.name))
            items.append((entry.order, label, partial(self._program, program)))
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
            text = f"{title} · {self.say('teacher.messages', count=asked)}" if asked else title
            items.append(Item(entry.order, self._label(entry, "plain", text), partial(self._chat, messages)))
        return items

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
            blocks += [Block(), Block(literal(title, "$muted")), code_block(text)]
        return blocks

    def _program(self, program: f.ProgramSaved) -> list[Block]:
        return [code_block(program.code.rstrip(), self.course.file.language)]

    def _attempt(self, fact: f.Checked | f.DraftSaved, before: str | None) -> list[Block]:
        say = self.say
        card = _verdict(fact, self._diagnoses.of(fact), say) if isinstance(fact, f.Checked) else []
        if before is None or before == fact.code or max(before.count("\n"), fact.code.count("\n")) > MOST_COMPARED:
            key = "teacher.same_code" if before == fact.code else "ui.code"
            if before is None and not self.earlier_checks.get(fact.exercise):
                key = "teacher.first_attempt"
            return [Block(literal(say(key), "bold")), code_block(fact.code.rstrip(), self.course.file.language), *card]
        diff = difflib.unified_diff(before.splitlines(), fact.code.splitlines(), n=MOST_COMPARED, lineterm="")
        lines = list(diff)[3:]  # After the headers.
        changes = [
            Block(literal(line[1:], style), literal(f"{line[0]} ", f"bold {style}"), Content("  "))
            for line in lines
            if (style := _CHANGES.get(line[0]))
        ]
        return [Block(literal(say("teacher.changes"), "bold")), *changes, *card]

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


def checked_code(course: Course, check: f.Checked, diagnosis: Diagnosis | None, say: Translator) -> list[Block]:
    return [code_block(check.code.rstrip(), course.file.language), *_verdict(check, diagnosis, say)]


def _verdict(check: f.Checked, diagnosis: Diagnosis | None, say: Translator) -> list[Block]:
    """The card that the student saw and, whether or not they asked for it, the diagnosis."""
    blocks = [Block(), *card_blocks(check.card)]
    if diagnosis:
        blocks += [Block(), Block(literal(say("story.diagnosis"), "bold")), Block(with_code(diagnosis.text))]
    return blocks


def when(entry: LogEntry, say: Translator) -> str:
    """In the student's own time: a wrong clock may hold a date that this computer's zone cannot express."""
    return say("teacher.when", at=entry.at)
