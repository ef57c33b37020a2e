"""One line that tells the student what they can do now."""

from typing import Literal

from escola_tui.school.core.input_state import Desk, Drafting, Running, Waiting
from escola_tui.school.core.step_context import Setting
from escola_tui.school.rules import guards, pages
from escola_tui.school.stored.state import State

Cue = Literal[
    "drafting_message",
    "drafting_code",
    "waiting",
    "running",
    "checking",
    "retry",
    "placement",
    "question",
    "ready",
    "reading",
    "practice",
    "review",
    "finished",
]


def cue(setting: Setting, state: State, desk: Desk) -> Cue:
    """Each front end words it for its own keys."""
    match desk.mode:
        case Drafting(what):
            return "drafting_code" if what == "code" else "drafting_message"
        case Waiting():
            return "waiting"
        case Running("run", None):
            return "running"
        case Running():
            return "checking"
    if desk.retry and desk.retry.occasion != "closing" and setting.model_teaches(state) and not state.review:
        return "retry"
    if guards.earned(setting, state):
        return "ready"
    if pages.open_question(setting, state):
        return "placement" if state.phase == "placement" else "question"
    match state.phase:
        case "practice" | "review" | "finished" as phase:
            return phase
        case _:
            return "reading"
