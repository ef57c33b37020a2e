"""Writes an order out as a prompt, from the templates. Every part has a size limit, so the whole has one."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import tomli

from escola_tui.base.text import clean, fold
from escola_tui.curriculum.files import pick
from escola_tui.school.core.commands import spellings
from escola_tui.school.core.tags import TOOLS, Gap, ToolCall
from escola_tui.tutor.keys import redact
from escola_tui.tutor.passages import Passage
from escola_tui.tutor.personas import DEFAULT
from escola_tui.tutor.prompt_input import MAX_DRAFT, Order, Turn
from escola_tui.tutor.providers.protocol import Prompt

TEMPLATES = Path(__file__).with_name("templates")

MAX_TURNS = 12
MAX_HISTORY = 4000  # characters, besides the message that is being answered
MAX_OLD_TURN = 1500
MAX_PASSAGE = 900
MAX_RESULT = 2000
MAX_LESSONS_NAMED = 40

_LANGUAGES = {"python": "Python", "javascript": "JavaScript"}
_SLASHED = re.compile(r"(?<![\w/])/(\w+)")


@cache
def templates(locale: str) -> dict[str, str]:
    return tomli.loads((TEMPLATES / f"{locale}.toml").read_text(encoding="utf-8"))


def build_prompt(order: Order, passages: Sequence[Passage] = ()) -> Prompt:
    writer = _Writer(order)
    # What changes least comes first: a local server reuses its work on the part that is the same as last time.
    parts = (*writer.role(), *writer.lesson(passages), *writer.work(), *writer.notes(passages), *writer.duties())
    turns = (Turn(turn.role, redact(clean(turn.text))) for turn in writer.conversation())
    return Prompt(redact(clean("\n\n".join(parts))), tuple(turns))


class _Writer:
    def __init__(self, order: Order) -> None:
        self.order = order
        self.templates = templates(order.locale)

    def role(self) -> Iterator[str]:
        order, file = self.order, self.order.course.file
        yield self.fill("role", language=_LANGUAGES[file.language], course=order.course.title(order.locale))
        if own := file.personas.get(order.persona):
            yield self.fill("own_persona", prompt=_without_commands(pick(own.prompt, order.locale)))
        else:
            yield self.templates.get(f"persona_{order.persona}", self.templates[f"persona_{DEFAULT}"]).strip()
        yield self.fill("rules")

    def lesson(self, passages: Sequence[Passage]) -> Iterator[str]:
        order, locale = self.order, self.order.locale
        known = ", ".join(self.titles(order.known).values())
        yield self.fill("known", lessons=known) if known else self.fill("known_nothing")
        if lesson := order.course.lessons.get(order.lesson or ""):
            yield self.fill("lesson", title=lesson.title(locale))
            if lesson.file.analogy:
                yield self.fill("analogy", analogy=pick(lesson.file.analogy, locale))
            if paused := order.course.lessons.get(order.paused_for or ""):
                yield self.fill("paused", title=paused.title(locale))
            shown = lesson.steps(locale)[: order.steps_shown] if order.phase == "explaining" else ()
            if shown and all(passage.text != shown[-1].body for passage in passages):
                text = self.cut(_without_commands(shown[-1].body), MAX_PASSAGE)
                yield self.fill("step", title=shown[-1].title, text=text)
        yield self.fill(f"phase_{order.phase}")

    def work(self) -> Iterator[str]:
        order = self.order
        if order.open_question:
            yield self.fill("question", code=self.fenced(order.open_question, MAX_RESULT))
        if order.exercise:
            yield self.fill("exercise", prompt=self.cut(_without_commands(order.exercise), MAX_RESULT))
        if order.draft.strip():
            yield self.fill("draft", code=self.fenced(order.draft, MAX_DRAFT))
        if order.last_check:
            yield self.fill("last_check", result=self.cut(_without_commands(order.last_check), MAX_RESULT))
        if order.hints_given:
            hints = "\n".join(f"- {hint}" for hint in order.hints_given)
            yield self.fill("hints", hints=self.cut(_without_commands(hints), MAX_RESULT))

    def notes(self, passages: Sequence[Passage]) -> Iterator[str]:
        if passages:
            yield self.fill("notes")
        for passage in passages:
            text = self.cut(_without_commands(passage.text), MAX_PASSAGE)
            yield self.fill(
                "passage", lesson=passage.lesson_title, title=passage.title or passage.lesson_title, text=text
            )

    def duties(self) -> Iterator[str]:
        order = self.order
        if gaps := self.titles(order.gap_lessons):
            lessons = ", ".join(f"{lesson} ({title})" for lesson, title in gaps.items())
            yield self.fill("gap", tag=Gap("id"), lessons=lessons)
        if order.tools_left > 0:
            check, run = map(ToolCall, TOOLS)
            yield self.fill("tools", check=check, run=run)
        if order.closing_tag:
            yield self.fill("closing" if order.occasion == "closing" else "may_close", tag=order.closing_tag)
        if order.rewrite:
            yield self.fill(f"rewrite_{order.rewrite}", detail=order.rewrite_detail)

    def conversation(self) -> list[Turn]:
        order = self.order
        if order.message:
            earlier, last = order.history[:-1], order.message
        elif order.occasion == "tool_result":
            result = self.cut(_without_commands(order.tool_result or ""), MAX_RESULT)
            earlier, last = order.history, self.fill("turn_tool_result", result=result)
        else:
            earlier, last = order.history, self.fill("turn_closing")
        turns = [*self.recent(earlier), Turn("student", last)]
        if turns[0].role == "tutor":
            turns.insert(0, Turn("student", self.fill("turn_opening")))
        # Many chat templates refuse two turns in a row from the same side.
        merged: list[Turn] = []
        for turn in turns:
            repeats = merged and merged[-1].role == turn.role
            merged.append(Turn(turn.role, f"{merged.pop().text}\n\n{turn.text}") if repeats else turn)
        return merged

    def recent(self, history: Sequence[Turn]) -> list[Turn]:
        kept, room = [], MAX_HISTORY
        for turn in reversed(history[-MAX_TURNS:]):
            text = self.cut(turn.text if turn.role == "student" else _without_commands(turn.text), MAX_OLD_TURN)
            room -= len(text)
            if room < 0:
                break
            if text.strip():
                kept.append(Turn(turn.role, text))
        return kept[::-1]

    def titles(self, ids: Sequence[str]) -> dict[str, str]:
        """An id may be stale, after the course was edited."""
        lessons = self.order.course.lessons
        return {id_: lessons[id_].title(self.order.locale) for id_ in ids[-MAX_LESSONS_NAMED:] if id_ in lessons}

    def fill(self, name: str, /, **values: object) -> str:
        return self.templates[name].strip().format(**values)

    def cut(self, text: str, limit: int) -> str:
        if len(text) <= limit:
            return text
        # Keys go first, since half of one would no longer be recognised.
        return f"{redact(text)[:limit]}\n{self.fill('cut')}"

    def fenced(self, code: str, limit: int) -> str:
        code = self.cut(code, limit).rstrip()
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`{3,20}", code))])
        return f"{fence}{self.order.course.file.language}\n{code}\n{fence}"


def _without_commands(text: str) -> str:
    """Lessons and cards tell the student what to type. The model is never to learn of commands."""
    return _SLASHED.sub(lambda found: found[1] if fold(found[1]) in _commands() else found[0], text)


@cache
def _commands() -> frozenset[str]:
    return frozenset(map(fold, spellings()))
