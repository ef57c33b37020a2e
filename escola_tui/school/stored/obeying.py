"""What each of the teacher's directives does to the state."""

from escola_tui.school.stored.directives import Assign, Directive, Excuse, Note, SetContact, SwitchAi
from escola_tui.school.stored.state import State


def obeyed(state: State, directive: Directive) -> State:
    """Apply a directive, unless it already was."""
    if directive.id in state.obeyed:
        return state
    state = state.replace(obeyed=(*state.obeyed, directive.id))
    match directive:
        case Assign():
            return state.replace(assigned=state.assigned | {directive.lesson: directive.due})
        case Excuse():
            work = state.work_on(directive.exercise)
            return state.with_work(directive.exercise, outcome=work.outcome if work.passed else "excused", again=False)
        case Note():
            return state.replace(hand=None)
        case SetContact():
            return state.replace(help_contact=directive.text)
        case SwitchAi():
            newer = directive.serial > state.ai_serial
            return state.replace(ai_allowed=directive.on, ai_serial=directive.serial) if newer else state
