"""Writes a prompt from a `PromptInput` and the templates. Every part has a size limit, so the whole has one."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import tomli

from escola_tui.base.text import clean, fold
from escola_tui.curriculum.files import pick
from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.school.core.commands import spellings
from escola_tui.school.core.tags import TOOLS, Gap, ToolCall
from escola_tui.tutor.keys import redact
from escola_tui.tutor.passages import Passage
from escola_tui.tutor.personas import DEFAULT
from escola_tui.tutor.prompt_input import MAX_DRAFT, ChatTurn, PromptInput
from escola_tui.tutor.providers.protocol import Prompt

TEMPLATES = Path(__file__).with_name("templates")

MAX_TURNS = 12
MAX_HISTORY = 4000  # characters, besides the message that is being answered
MAX_OLD_TURN = 1500
MAX_PASSAGE = 900
MAX_RESULT = 2000
MAX_LESSONS_NAMED = 40

_SLASHED = re.compile(r"(?<![\w/])/(\w+)")


@cache
def templates(locale: str) -> dict[str, str]:
    return tomli.loads((TEMPLATES / f"{locale}.toml").read_text(encoding="utf-8"))


def build_prompt(prompt_input: PromptInput, passages: Sequence[Passage] = ()) -> Prompt:
    writer = _Writer(prompt_input)
    # What changes least comes first: a local server reuses its work on the part that is the same as last time.
    parts = (*writer.role(), *writer.lesson(passages), *writer.work(), *writer.notes(passages), *writer.duties())
    turns = (ChatTurn(turn.role, redact(clean(turn.text))) for turn in writer.conversation())
    return Prompt(redact(clean("\n\n".join(parts))), tuple(turns))


class _Writer:
    def __init__(self, prompt_input: PromptInput) -> None:
        self.prompt_input = prompt_input
        self.templates = templates(prompt_input.locale)

    def role(self) -> Iterator[str]:
        prompt_input, file = self.prompt_input, self.prompt_input.course.file
        yield self.fill(
            "role", language=LANGUAGES[file.language].title, course=prompt_input.course.title(prompt_input.locale)
        )
        if own := file.personas.get(prompt_input.persona):
            yield self.fill("own_persona", prompt=_without_commands(pick(own.prompt, prompt_input.locale)))
        else:
            yield self.templates.get(f"persona_{prompt_input.persona}", self.templates[f"persona_{DEFAULT}"]).strip()
        yield self.fill("rules")

    def lesson(self, passages: Sequence[Passage]) -> Iterator[str]:
        prompt_input, locale = self.prompt_input, self.prompt_input.locale
        known = ", ".join(self.titles(prompt_input.known).values())
        yield self.fill("known", lessons=known) if known else self.fill("known_nothing")
        if lesson := prompt_input.course.lessons.get(prompt_input.lesson or ""):
            yield self.fill("lesson", title=lesson.title(locale))
            if lesson.file.analogy:
                yield self.fill("analogy", analogy=pick(lesson.file.analogy, locale))
            if paused := prompt_input.course.lessons.get(prompt_input.paused_for or ""):
                yield self.fill("paused", title=paused.title(locale))
            shown = lesson.steps(locale)[: prompt_input.steps_shown] if prompt_input.phase == "explaining" else ()
            if shown and all(passage.text != shown[-1].body for passage in passages):
                text = self.cut(_without_commands(shown[-1].body), MAX_PASSAGE)
                yield self.fill("step", title=shown[-1].title, text=text)
        yield self.fill(f"phase_{prompt_input.phase}")

    def work(self) -> Iterator[str]:
        prompt_input = self.prompt_input
        if prompt_input.open_question:
            yield self.fill("question", code=self.fenced(prompt_input.open_question, MAX_RESULT))
        if prompt_input.exercise:
            yield self.fill("exercise", prompt=self.cut(_without_commands(prompt_input.exercise), MAX_RESULT))
        if prompt_input.draft.strip():
            yield self.fill("draft", code=self.fenced(prompt_input.draft, MAX_DRAFT))
        if prompt_input.last_check:
            yield self.fill("last_check", result=self.cut(_without_commands(prompt_input.last_check), MAX_RESULT))
        if prompt_input.hints_given:
            hints = "\n".join(f"- {hint}" for hint in prompt_input.hints_given)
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
        prompt_input = self.prompt_input
        if gaps := self.titles(prompt_input.gap_lessons):
            lessons = ", ".join(f"{lesson} ({title})" for lesson, title in gaps.items())
            yield self.fill("gap", tag=Gap("id"), lessons=lessons)
        if prompt_input.tools_left > 0:
            check, run = map(ToolCall, TOOLS)
            yield self.fill("tools", check=check, run=run)
        if prompt_input.closing_tag:
            yield self.fill(
                "closing" if prompt_input.occasion == "closing" else "may_close", tag=prompt_input.closing_tag
            )
        if prompt_input.rewrite:
            yield self.fill(f"rewrite_{prompt_input.rewrite}", detail=prompt_input.rewrite_detail)

    def conversation(self) -> list[ChatTurn]:
        prompt_input = self.prompt_input
        if prompt_input.message:
            earlier, last = prompt_input.history[:-1], prompt_input.message
        elif prompt_input.occasion == "tool_result":
            result = self.cut(_without_commands(prompt_input.tool_result or ""), MAX_RESULT)
            earlier, last = prompt_input.history, self.fill("turn_tool_result", result=result)
        else:
            earlier, last = prompt_input.history, self.fill("turn_closing")
        turns = [*self.recent(earlier), ChatTurn("student", last)]
        if turns[0].role == "tutor":
            turns.insert(0, ChatTurn("student", self.fill("turn_opening")))
        # Many chat templates refuse two turns in a row from the same side.
        merged: list[ChatTurn] = []
        for turn in turns:
            repeats = merged and merged[-1].role == turn.role
            merged.append(ChatTurn(turn.role, f"{merged.pop().text}\n\n{turn.text}") if repeats else turn)
        return merged

    def recent(self, history: Sequence[ChatTurn]) -> list[ChatTurn]:
        kept, room = [], MAX_HISTORY
        for turn in reversed(history[-MAX_TURNS:]):
            text = self.cut(turn.text if turn.role == "student" else _without_commands(turn.text), MAX_OLD_TURN)
            room -= len(text)
            if room < 0:
                break
            if text.strip():
                kept.append(ChatTurn(turn.role, text))
        return kept[::-1]

    def titles(self, ids: Sequence[str]) -> dict[str, str]:
        """An id may be stale, after the course was edited."""
        lessons = self.prompt_input.course.lessons
        return {id_: lessons[id_].title(self.prompt_input.locale) for id_ in ids[-MAX_LESSONS_NAMED:] if id_ in lessons}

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
        return f"{fence}{self.prompt_input.course.file.language}\n{code}\n{fence}"


def _without_commands(text: str) -> str:
    """Takes the slash off the commands that lessons and cards name. The model is never to learn of commands."""
    return _SLASHED.sub(lambda found: found[1] if fold(found[1]) in _commands() else found[0], text)


@cache
def _commands() -> frozenset[str]:
    return frozenset(map(fold, spellings()))
