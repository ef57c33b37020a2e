"""The text of a prompt: the templates, filled in with the student's situation."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import tomli

from escola_tui.base.text import clean, fold
from escola_tui.curriculum.files import pick
from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.school.core.commands import spellings
from escola_tui.school.core.tags import TOOLS, DistressFlag, Gap, ToolCall
from escola_tui.school.stored.limits import MAX_MESSAGE
from escola_tui.school.stored.message import fenced
from escola_tui.tutor.budget.window import MAX_TURNS
from escola_tui.tutor.keys import redact
from escola_tui.tutor.personas import DEFAULT
from escola_tui.tutor.progress import Part, PromptCut
from escola_tui.tutor.prompt_input import MAX_DRAFT, ChatTurn, PromptInput
from escola_tui.tutor.search.passages import Passage

TEMPLATES = Path(__file__).with_name("templates")

# In characters.
MAX_OLD_TURN = 1500
MAX_PASSAGE = 900
MAX_RESULT = 2000
MAX_NAME = 200

MAX_LESSONS_NAMED = 40
OWN_WORK_WEIGHT = 4  # when room is short, the message, the code and the exercise get this many shares of it

_SLASHED = re.compile(r"(?<![\w/])/(\w+)")


@cache
def templates(locale: str) -> dict[str, str]:
    return tomli.loads((TEMPLATES / f"{locale}.toml").read_text(encoding="utf-8"))


def without_school_markers(reply: str, locale: str) -> str:
    """The reply less the brackets that mark the school's turns in a prompt, which a small model may copy."""
    opening = templates(locale)["turn_duties"].removesuffix(".)")
    text = re.sub(rf"{re.escape(opening)}[^()\n]*\) ?", "", reply)
    return reply if text == reply else text.strip()


class PromptWriter:
    """Fills in the templates. No text from outside them gets more than its `share` of characters."""

    def __init__(self, prompt_input: PromptInput, share: int = MAX_MESSAGE) -> None:
        self.prompt_input = prompt_input
        self.share = share
        self.templates = templates(prompt_input.locale)
        self.cuts: dict[Part, PromptCut] = {}

    def system(self) -> str:
        return _safe("\n\n".join([*self.role(), *self.lesson()]))

    def history(self) -> list[ChatTurn]:
        prompt_input = self.prompt_input
        earlier = prompt_input.history[:-1] if prompt_input.message else prompt_input.history
        turns = []
        for turn in earlier[-2 * MAX_TURNS :]:
            text = turn.text if turn.role == "student" else _without_commands(turn.text)
            turns.append(ChatTurn(turn.role, _safe(self.cut(text, MAX_OLD_TURN))))
        return [turn for turn in turns if turn.text.strip()]

    def last_turn(self, passages: Sequence[Passage]) -> str:
        prompt_input = self.prompt_input
        situation = [*self.learner(), *self.step(passages), *self.work(), *self.notes(passages)]
        if prompt_input.message:
            said = self.fill("turn_message", message=self.message()) if situation else self.message()
        elif prompt_input.occasion == "tool_result":
            said = self.fill("turn_tool_result", result=self.result(prompt_input.tool_result or ""))
        elif prompt_input.prompting:
            about = self.cut(prompt_input.about, MAX_RESULT)
            task = self.fill(f"unasked_{prompt_input.prompting}", code=self.fenced(about), error=about)
            said = self.fill("turn_unasked", task=task)
        else:
            said = self.fill("turn_closing")
        parts = [self.fill("turn_situation"), *situation, said] if situation else [said]
        # Last of all, so that a rewrite's prompt begins as the first try's did.
        if duties := list(self.duties()):
            parts += [self.fill("turn_duties"), *duties]
        return _safe("\n\n".join(parts))

    def role(self) -> Iterator[str]:
        prompt_input, file = self.prompt_input, self.prompt_input.course.file
        course = self.cut(prompt_input.course.title(prompt_input.locale), MAX_NAME)
        yield self.fill("role", language=LANGUAGES[file.language].title, course=course)
        if own := file.personas.get(prompt_input.persona):
            yield self.fill("own_persona", prompt=self.prose(pick(own.prompt, prompt_input.locale), MAX_DRAFT))
        else:
            yield self.templates.get(f"persona_{prompt_input.persona}", self.templates[f"persona_{DEFAULT}"]).strip()
        yield self.fill("rules") + "\n" + self.fill("rule_on_distress", distress=DistressFlag())

    def lesson(self) -> Iterator[str]:
        prompt_input, locale = self.prompt_input, self.prompt_input.locale
        known = self.listed(list(self.titles(prompt_input.known).values()))
        yield self.fill("known", lessons=known) if known else self.fill("known_nothing")
        if lesson := prompt_input.course.lessons.get(prompt_input.lesson or ""):
            yield self.fill("lesson", title=self.cut(lesson.title(locale), MAX_NAME))
            if lesson.file.analogy:
                yield self.fill("analogy", analogy=self.cut(pick(lesson.file.analogy, locale), MAX_RESULT))
            if paused := prompt_input.course.lessons.get(prompt_input.paused_for or ""):
                yield self.fill("paused", title=self.cut(paused.title(locale), MAX_NAME))
        gaps = [f"{lesson} ({title})" for lesson, title in self.titles(prompt_input.gap_lessons).items()]
        if lessons := self.listed(gaps):
            yield self.fill("gap", tag=Gap("id"), lessons=lessons)
        yield self.fill(f"phase_{prompt_input.phase}")
        if prompt_input.exercise:
            exercise = _without_commands(prompt_input.exercise)
            yield self.fill("exercise", prompt=self.cut(exercise, MAX_RESULT, "exercise", OWN_WORK_WEIGHT))

    def step(self, passages: Sequence[Passage]) -> Iterator[str]:
        prompt_input = self.prompt_input
        lesson = prompt_input.course.lessons.get(prompt_input.lesson or "")
        if lesson and prompt_input.phase == "explaining":
            shown = lesson.steps(prompt_input.locale)[: prompt_input.steps_shown]
            if shown and all(passage.text != shown[-1].body for passage in passages):
                title, text = self.cut(shown[-1].title, MAX_NAME), self.prose(shown[-1].body, MAX_PASSAGE)
                yield self.fill("step", title=title, text=text)

    def learner(self) -> Iterator[str]:
        learner, lines = self.prompt_input.learner, []
        if learner.likes:
            lines.append(self.fill("likes", likes=self.prose(learner.likes, MAX_NAME)))
        for name, lessons in (("hard", learner.hard_lessons), ("mispredicted", learner.mispredicted)):
            if titles := self.listed(list(self.titles(lessons).values())):
                lines.append(self.fill(name, lessons=titles))
        if learner.repeated_mistake:
            lines.append(self.fill("repeated", mistake=self.prose(learner.repeated_mistake, MAX_NAME)))
        if learner.pace and learner.help:
            lines += [self.fill(f"pace_{learner.pace}"), self.fill(f"help_{learner.help}")]
        if lines:
            yield " ".join([self.fill("learner"), *lines])

    def work(self) -> Iterator[str]:
        prompt_input = self.prompt_input
        if prompt_input.open_question:
            yield self.fill("question", code=self.fenced(self.cut(prompt_input.open_question, MAX_RESULT)))
        if prompt_input.is_own_program:
            yield self.fill("program")
        if prompt_input.draft.strip():
            code = self.fenced(self.cut(prompt_input.draft, MAX_DRAFT, "code", OWN_WORK_WEIGHT))
            yield self.fill("program_code" if prompt_input.is_own_program else "draft", code=code)
        if prompt_input.attempts:
            attempts = "\n".join(f"- {attempt}" for attempt in prompt_input.attempts)
            yield self.fill("attempts", attempts=self.prose(attempts, MAX_PASSAGE))
        if prompt_input.last_check:
            yield self.fill("last_check", result=self.result(prompt_input.last_check))
        if prompt_input.last_run:
            yield self.fill("last_run", result=self.result(prompt_input.last_run))
        if prompt_input.diagnosis:
            yield self.fill("diagnosis", finding=self.prose(prompt_input.diagnosis, MAX_PASSAGE))
        if prompt_input.hints_given:
            hints = "\n".join(f"- {hint}" for hint in prompt_input.hints_given)
            yield self.fill("hints", hints=self.prose(hints, MAX_RESULT))

    def notes(self, passages: Sequence[Passage]) -> Iterator[str]:
        if passages:
            yield self.fill("notes")
        for passage in passages:
            title, text = passage.title or passage.lesson_title, self.prose(passage.text, MAX_PASSAGE)
            yield self.fill("passage", lesson=passage.lesson_title, title=title, text=text)

    def duties(self) -> Iterator[str]:
        prompt_input = self.prompt_input
        if prompt_input.tools_left > 0:
            check, run = map(ToolCall, TOOLS)
            yield self.fill("tools", check=check, run=run)
        if prompt_input.closing_tag:
            name = "closing" if prompt_input.occasion == "closing" else "may_close"
            if name == "closing" and prompt_input.draft.strip():
                yield self.fill("remark_on_code")
            yield self.fill(name, tag=prompt_input.closing_tag)
        if prompt_input.rewrite:
            yield self.fill(f"rewrite_{prompt_input.rewrite}", detail=prompt_input.rewrite_detail[:MAX_NAME])
        elif prompt_input.exercise and not prompt_input.closing_tag:
            yield self.fill("reminder")  # A small model follows what it read last, and has forgotten the rules by now.

    def message(self) -> str:
        """The student's message. A long one loses its middle: the question stands before or after what was pasted."""
        text, half = self.prompt_input.message, self.share * OWN_WORK_WEIGHT // 2
        if len(text) <= 2 * half:
            return text
        self.cuts["message"] = PromptCut("message", 2 * half, len(text))
        text = redact(text)
        return f"{text[:half]}\n{self.fill('cut_middle')}\n{text[max(half, len(text) - half) :]}"

    def titles(self, ids: Sequence[str]) -> dict[str, str]:
        """The lessons' titles by id, less any id that an edit of the course has left stale."""
        lessons = self.prompt_input.course.lessons
        return {id_: lessons[id_].title(self.prompt_input.locale) for id_ in ids[-MAX_LESSONS_NAMED:] if id_ in lessons}

    def listed(self, items: list[str]) -> str:
        """As many of the last items as fit in a share, each whole."""
        while len(", ".join(items)) > self.share:
            items = items[1:]
        return ", ".join(items)

    def fill(self, name: str, /, **values: object) -> str:
        return self.templates[name].strip().format(**values)

    def prose(self, text: str, limit: int) -> str:
        return self.cut(_without_commands(text), limit)

    def result(self, card: str) -> str:
        return self.cut(_without_commands(card), MAX_RESULT, "result")

    def cut(self, text: str, limit: int, part: Part | None = None, weight: int = 1) -> str:
        """The text's start, with a mark if there was more. The student is told when a named `part` is cut."""
        limit = min(limit, self.share * weight)
        if len(text) <= limit:
            return text
        if part:
            self.cuts[part] = PromptCut(part, limit, len(text))
        # Keys go first, since half of one would no longer be recognised.
        return f"{redact(text)[:limit]}\n{self.fill('cut')}"

    def fenced(self, code: str) -> str:
        return fenced(code, self.prompt_input.course.file.language)


def _safe(text: str) -> str:
    """The text with no key and no control character in it."""
    return redact(clean(text))


def _without_commands(text: str) -> str:
    """Takes the slash off the commands that lessons and cards name. The model is never to learn of commands."""
    return _SLASHED.sub(lambda found: found[1] if fold(found[1]) in _commands() else found[0], text)


@cache
def _commands() -> frozenset[str]:
    return frozenset(map(fold, spellings()))
