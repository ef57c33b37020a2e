"""Messages as lines that read well aloud: no boxes, no colour, and a word where the screen has a symbol."""

import re

from escola_tui.base.text import clean
from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Language
from escola_tui.school import progress
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.exam import paper_pages
from escola_tui.school.planning import assignments, pace, requirements
from escola_tui.school.rules import queue, review
from escola_tui.school.stored.message import Message, fenced
from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.school.stored.state import State
from escola_tui.study.updates import PassedCode

_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})\s*([\w-]*)[^`]*")
_CODE_OR_BOLD = re.compile(r"(`+).+?\1|(?<![\w*)\]])\*\*(?=[^\s*])([^*\n]+)(?<=\S)\*\*(?![\w*])")


def spoken(message: Message, say: Translator) -> str | None:
    """Write a message as plain text. None for the student's own words, which plain mode doesn't echo."""
    match message.voice:
        case "student" | "answer" | "hand":
            return None
        case "school" | "fault":
            return message.text
        case "output":
            return _lines(say("plain.output"), _indented(message.text))
        case "teacher":
            return f"{say('plain.teacher')} {_indented(message.text).lstrip()}"
        case "check" | "run":
            assert message.card
            label = say("plain.check" if message.voice == "check" else "plain.run")
            return f"{label} {message.card.as_text()}"
        case "tutor":
            # Only the school's own lines start at the margin, so no reply can pass for a check or a lesson.
            text = _indented(_from_markdown(message.text, say)).lstrip()
            return _lines(f"{say('plain.tutor')} {text}", message.title and f"({message.title})")
        case "guide":
            return f"{say('plain.tutor')} {_from_markdown(message.text, say)}"
        case "lesson" | "step" | "notes":
            keys = {"lesson": "plain.lesson", "step": "plain.step", "notes": "plain.notes"}
            return _lines(say(keys[message.voice], title=message.title), _from_markdown(message.text, say))
        case _:
            return _lines(message.title, _from_markdown(message.text, say))


def progress_text(context: StepContext, state: State) -> str:
    if state.exam:
        return _lines(paper_pages.heading(context, state.exam), paper_pages.overview(context, state.exam))
    say, course, due_dates = context.say, context.course, assignments.due_dates(context, state)
    done, total = progress.mastered(course, state)
    standings = {standing.lesson: standing for standing in progress.standings(course, state)}
    due = {waiting.lesson for waiting in review.due(context, state)}
    behind = requirements.not_owed(course, state)
    lines = [say("plain.progress", title=course.title(context.locale), done=done, total=total)]
    for number, entry in enumerate(queue.roadmap(course, state), 1):
        standing = standings.get(entry.lesson)
        level = standing.level if standing else "none"
        notes = [say(f"study.level_{level}" if entry.status == "done" else f"study.status_{entry.status}")]
        if entry.injected_for and entry.status not in ("done", "placed"):
            notes.append(say(f"study.because_{entry.cause}", title=context.title(entry.injected_for)))
        elif needs := tuple(need for need in course.lessons[entry.lesson].file.requires if need not in behind):
            notes.append(say("study.needs", titles=context.titles(needs)))
        if added := requirements.added_later(course, state, entry.lesson):
            notes.append(say("study.added", count=len(added)))
        if entry.lesson in due:
            notes.append(say("study.review_due"))
        elif standing and standing.review_on:
            notes.append(say("study.review_on", day=standing.review_on))
        if day := due_dates.get(entry.lesson):
            notes.append(say("study.assigned_for", day=day))
        if entry.status != "placed" and pace.holds_back(context, state, entry.lesson):
            notes.append(say("in_class.not_open_yet"))
        lines.append(f"{number}. {context.title(entry.lesson)}: {'; '.join(notes)}.")
    if works := assignments.assigned_work(context, state):
        lines.append(f"{say('in_class.assignments')}:")
        lines += (clean(f"{work.title}: {assignments.summary(context, work)}.") for work in works)
    return _lines(*lines)


def puzzle_text(puzzle: Puzzle, say: Translator) -> str:
    kept = [f"{number}. {line}" for number, line in enumerate(puzzle.kept, 1)]
    loose = [f"{number}. {line}" for number, line in enumerate(puzzle.loose, len(kept) + 1)]
    return _lines(
        say("plain.puzzle"),
        *([say("plain.puzzle_kept"), *kept] if kept else []),
        say("plain.puzzle_loose", count=puzzle.missing, total=len(loose)),
        *loose,
    )


def passed_code_text(passed: PassedCode, language: Language, say: Translator) -> str:
    mine = _with_comments(passed, say) if passed.comments else _from_markdown(fenced(passed.code, language), say)
    reference = [say("workshop.reference_title"), _from_markdown(fenced(passed.reference, language), say)]
    return _lines(say("workshop.mine_title", title=passed.title), mine, *(reference if passed.reference else []))


def _with_comments(passed: PassedCode, say: Translator) -> str:
    """Numbered lines, each followed by what was said about it."""
    lines = [say("plain.code")]
    for number, line in enumerate(passed.code.rstrip().split("\n"), 1):
        lines.append(f"{number}: {line}")
        lines += (_indented(placed.conversation(say)) for placed in passed.comments if placed.line == number)
    lines.append(say("plain.code_ends"))
    for placed in passed.comments:
        if placed.line is None:
            lines += [say("in_class.line_gone", line=placed.quoted), _indented(placed.conversation(say))]
    return clean("\n".join([*lines, say("in_class.how_to_reply_any")]))


def _from_markdown(text: str, say: Translator) -> str:
    """Turn fences into words, and take the stars off bold. All else stays as written, since it may be code."""
    lines, opening, closing = [], "", ""
    for line in text.split("\n"):
        fence = _FENCE.fullmatch(line)
        if fence and not opening:
            opening, kind = fence[1], fence[2] if fence[2] in ("output", "text") else "code"
            closing = say(f"plain.{kind}_ends")
            lines.append(say(f"plain.{kind}"))
        elif fence and fence[1].startswith(opening) and not fence[2]:
            opening = ""
            lines.append(closing)
        elif opening:
            lines.append(line)
        elif line.strip():
            lines.append(_CODE_OR_BOLD.sub(lambda match: match[2] or match[0], re.sub(r"^#{2,6} +", "", line)))
    return "\n".join(lines)


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.splitlines())


def _lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))
