"""The keys that are offered only at the moment when they are useful, for the cue line, the results and the footer."""

from functools import lru_cache

from textual.content import Content

from escola_tui.curriculum.task import Language
from escola_tui.school.core.commands import Verb
from escola_tui.school.core.input_state import FailedCase, MissedQuestion
from escola_tui.school.planning import ramp
from escola_tui.school.rules import ladder
from escola_tui.school.stored.state import DEFER_RUNG
from escola_tui.ui.view import View
from escola_tui.ui.widgets.key_bar import key_hint


def next_help(view: View) -> ladder.Help | None:
    """What F3 gives for the exercise in the editor, if there is one and help is allowed."""
    if view.exercise is None or not view.may.hint:
        return None
    return ladder.next_help(view.context, view.state, view.exercise)


def help_offer(view: View) -> Content | None:
    rung = next_help(view)
    return key_hint("f3", view.context.say(f"ui.offer_{rung}")) if rung else None


def put_off_offer(view: View, *, in_editor: bool = False) -> Content | None:
    """`/skip`, once F3 has nothing more to give."""
    if view.exercise and next_help(view) == "defer" and DEFER_RUNG in view.state.work_on(view.exercise).rungs:
        return command_offer(view, Verb.SKIP, "ui.put_off", in_editor=in_editor)
    return None


def level_offer(view: View) -> Content | None:
    """An easier exercise for a student who is stuck, a harder one for the quick, or a way past the warm-up."""
    course = view.context.course
    if (exercise := course.exercises.get(view.exercise or "")) and exercise.role == "warm-up":
        return command_offer(view, Verb.SKIP, "ramp.skip_warm_up")
    if role := ramp.offer(course, view.state):
        return command_offer(view, Verb(role), f"ramp.take_{role}")
    return None


def can_start(view: View) -> bool:
    """Whether the editor's code has steps to show, which it hasn't with a syntax error."""
    return view.draft is not None and _parses(view.draft.code, view.code_language)


@lru_cache(maxsize=1)
def _parses(code: str, language: Language) -> bool:
    from escola_tui.ui.editing.syntax_errors import error_row

    return error_row(code, language) is None


def step_offer(view: View) -> Content | None:
    """F6, after something went wrong that the stepper would explain."""
    match view.input_state.to_step:
        case _ if view.program:
            return None
        case MissedQuestion():
            return key_hint("f6", view.context.say("ui.step_question"))
        case FailedCase(exercise=exercise, line=line) if exercise == view.exercise and can_start(view):
            return key_hint("f6", view.context.say("ui.step_to_fault" if line else "ui.step_case"))
        case _:
            return None


def command_offer(view: View, verb: Verb, label: str, *, in_editor: bool = False) -> Content:
    """A command to type or to click. From the editor, the way to it begins with Esc."""
    say = view.context.say
    typed = f"Esc, {verb.spelt(say)}" if in_editor else verb.spelt(say)
    return key_hint(typed, say(label), action=f"screen.obey('{verb}')")


def compare_offer(view: View, *, in_editor: bool = False) -> Content | None:
    """`/mine`, for just after a pass."""
    if not (view.may.solution and view.state.last_passed):
        return None
    return command_offer(view, Verb.MINE, "ui.compare", in_editor=in_editor)
