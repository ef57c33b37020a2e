"""Which `/` commands are worth showing at this moment, in the help, the menu and the completions."""

from escola_tui.school.core.commands import Verb
from escola_tui.school.core.input_state import InputState
from escola_tui.school.core.permissions import permissions
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.cue import Cue
from escola_tui.school.planning import assignments, ramp
from escola_tui.school.rules import puzzles
from escola_tui.school.stored.state import State

_MOST_USEFUL = 4
_ON_AN_EXERCISE = (Verb.EASIER, Verb.STARTER, Verb.READ, Verb.SKIP)
_USEFUL: dict[Cue | None, tuple[Verb, ...]] = {
    "placement": (Verb.SKIP, Verb.NEVER),
    "question": (Verb.READ, Verb.SKIP, Verb.SEARCH),
    "reading": (Verb.SKIP, Verb.SEARCH, Verb.PLAY, Verb.PROGRESS),
    "ready": (Verb.MINE, Verb.PRACTICE, Verb.PLAY),
    "practice": _ON_AN_EXERCISE,
    "puzzle": _ON_AN_EXERCISE,
    "review": (Verb.SKIP, Verb.STARTER),
    "playing": (Verb.BACK, Verb.PROGRAMS, Verb.RENAME, Verb.FILES),
    "exam": (Verb.HAND_IN, Verb.STARTER),
    "at_pace": (Verb.PRACTICE, Verb.PLAY, Verb.ASSIGNMENTS),
    "finished": (Verb.PRACTICE, Verb.PLAY, Verb.PROGRESS),
}


class UsefulCommands:
    """The commands that would do something now. Any other may still be typed."""

    def __init__(
        self, context: StepContext, state: State, input_state: InputState, cue: Cue | None, *, consent_given: bool
    ) -> None:
        self._context, self._state, self._input_state, self._cue = context, state, input_state, cue
        self._consent_given = consent_given
        self._in_exam = state.exam is not None
        self._in_program = input_state.program is not None
        self._in_exercise = not (self._in_exam or self._in_program) and context.open_exercise(state) is not None

    def __contains__(self, verb: Verb) -> bool:
        return permissions(self._context, self._state).allows(verb) and self._does_something(verb)

    @property
    def first(self) -> list[Verb]:
        """The few to list before the others. None is what one of the five keys does."""
        return [verb for verb in (Verb.TEACHER, *_USEFUL.get(self._cue, ())) if verb in self][:_MOST_USEFUL]

    def description(self, verb: Verb) -> str:
        """What a command does now, where that depends on the moment."""
        say = self._context.say
        if verb is Verb.NEXT and self._in_exam:
            return say("sitting.next_question")
        if verb is Verb.SKIP and self._state.phase == "placement":
            return say("help.skip_placement")
        if verb is Verb.SKIP and self._in_exercise:
            return say("help.skip_exercise")
        if verb is Verb.SKIP and self._cue in ("reading", "question"):
            return say("help.skip_explaining")
        return verb.description(say)

    def _does_something(self, verb: Verb) -> bool:
        context, state = self._context, self._state
        match verb:
            case Verb.HAND_IN:
                return self._in_exam
            case Verb.ASSIGNMENTS:
                return context.in_class and bool(assignments.assigned_work(context, state))
            case Verb.TEACHER | Verb.TALK:
                return context.in_class
            case Verb.COMMENTS | Verb.REPLY:
                return bool(state.comments)
            case Verb.PROGRESS:
                return not self._in_exam
            case Verb.SKIP:
                return not (self._in_exam or self._in_program)
            case Verb.NEXT | Verb.STUCK:
                return not self._in_program
            case Verb.NEVER:
                return state.phase == "placement"
            case Verb.PLACEMENT:
                return self._cue == "experience"
            case Verb.RETRY:
                return self._input_state.retry is not None
            case Verb.END | Verb.CANCEL:
                return not self._input_state.is_free
            case Verb.ACCEPT:
                return not self._consent_given
            case Verb.PERSONA | Verb.RESET | Verb.LIKES:
                return context.model_teaches(state)
            case Verb.CODE:
                return self._in_exercise or self._in_exam or self._in_program
            case Verb.CHECK | Verb.STARTER:
                return self._in_exercise or self._in_exam
            case Verb.HINT | Verb.WHY | Verb.EXAMPLE:
                return self._in_exercise
            case Verb.EASIER:
                return self._in_exercise and self._has_easier()
            case Verb.PUZZLE:
                return self._in_exercise or self._has_puzzle()
            case Verb.ORDER:
                return self._has_puzzle()
            case Verb.RENAME:
                return self._in_program
            case Verb.BACK:
                return self._in_program or state.extra is not None
            case Verb.MINE:
                return state.last_passed is not None or bool(state.comments)
            case Verb.SOLUTION:
                return state.last_passed is not None
            case _:
                return True

    def _has_puzzle(self) -> bool:
        return not self._in_program and puzzles.open_puzzle(self._context, self._state) is not None

    def _has_easier(self) -> bool:
        lesson = self._state.lesson_in_view
        if lesson is None or self._state.phase != "practice":
            return False
        return ramp.next_with_role(self._context.course, self._state, lesson, "easier") is not None
