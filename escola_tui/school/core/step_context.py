"""What a decision depends on besides the state: the course, the language, the time and who teaches."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from escola_tui.base.translator import Translator
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.task import Task
from escola_tui.school.core.commands import Verb
from escola_tui.school.core.meaning import Meaning
from escola_tui.school.stored.state import State

_KEYS = {Verb.HINT: "F3", Verb.STUCK: "F3", Verb.RUN: "F5", Verb.TRACE: "F6", Verb.CHECK: "F8"}


@dataclass(frozen=True)
class StepContext:
    """The surroundings of one step. It is made afresh for each, and never stored."""

    course: Course
    say: Translator
    now: datetime
    has_model: bool = False
    daily_cap: int | None = None
    placement: bool = True
    in_class: bool = False
    full_screen: bool = False
    personas: Callable[[], Mapping[str, str]] = field(default=dict)
    """Each persona's description, by name."""
    persona_named: Callable[[str], str | None] = field(default=lambda name: None)
    understand: Callable[[str], Meaning] = field(default=lambda text: Meaning())
    is_distress: Callable[[str], bool] = field(default=lambda text: False)
    retelling: Callable[[str, int], str] = field(default=lambda lesson, step: "")
    """A lesson's step in other words, or nothing."""
    speaks_up: bool = False
    """Whether a person is there, to whom the tutor may speak unasked."""
    asks_experience: bool = False
    """Whether "have you programmed before?" comes before the placement. A script is never asked."""
    class_id: str = ""
    class_name: str = ""
    came_from: str = ""
    """The name of the class from which the teacher moved the student to this one."""
    seat: str = ""
    """Tells this computer from the others, for an exam."""
    uptime: float | None = None
    """Seconds on a clock that nobody can set."""

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def locale(self) -> str:
        return self.course.locale_for(self.say.locale)

    def title(self, lesson: str) -> str:
        return self.course.lessons[lesson].title(self.locale) if lesson in self.course.lessons else lesson

    def exercise_title(self, exercise: str) -> str:
        return self.course.exercise_title(exercise, self.locale)

    def titles(self, lessons: tuple[str, ...]) -> str:
        return self.say.join([f"“{self.title(lesson)}”" for lesson in lessons])

    def naming_keys(self, sentence: str) -> str:
        """On the full screen, name the key in place of each `/` command that one of the five keys stands for."""
        if self.full_screen:
            for verb, key in _KEYS.items():
                sentence = sentence.replace(f"`{verb.spelt(self.say)}`", f"`{key}`")
        return sentence

    def key_or_command(self, verb: Verb) -> str:
        """How the student asks for something: by a key on the full screen, else by its `/` command."""
        return _KEYS[verb] if self.full_screen else verb.spelt(self.say)

    def over_cap(self, state: State) -> bool:
        return self.daily_cap is not None and state.usage.on(self.today) >= self.daily_cap

    def model_teaches(self, state: State) -> bool:
        return self.has_model and state.ai_allowed and not self.over_cap(state)

    def locale_of(self, state: State, exercise: str) -> str:
        """The locale of an exercise. It is fixed by the first draft, whose names and output belong to that locale."""
        earlier = self._earlier_stage(exercise)
        return state.work_on(exercise).locale or (self.locale_of(state, earlier) if earlier else self.locale)

    def task(self, state: State, exercise: str) -> Task:
        """The student's variant of an exercise. A project's stage starts from their own code of the stage before."""
        task = self.course.task(exercise, self.locale_of(state, exercise), state.work_on(exercise).seed)
        earlier = self._earlier_stage(exercise)
        return task.replace(starter=self.draft(state, earlier)) if earlier else task

    def _earlier_stage(self, exercise: str) -> str | None:
        return self.course.exercises[exercise].continues if exercise in self.course.exercises else None

    def hints(self, state: State, exercise: str) -> tuple[str, ...]:
        return self.course.hints(exercise, self.locale_of(state, exercise), state.work_on(exercise).seed)

    def draft(self, state: State, exercise: str) -> str:
        draft = state.work_on(exercise).draft
        return self.task(state, exercise).starter if draft is None else draft

    def open_exercise(self, state: State) -> str | None:
        """The exercise in the editor, if there is one and the course still has it."""
        in_editor = state.phase in ("practice", "review") and state.exercise in self.course.exercises
        return state.exercise if in_editor else None
