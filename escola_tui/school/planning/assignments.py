"""What the teacher has asked of a student, and how much of it is done."""

from datetime import date

from escola_tui.base.frozen import frozen
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.planning import requirements
from escola_tui.school.stored.directives import Redo, SetAssignment
from escola_tui.school.stored.state import State


@frozen
class AssignedWork:
    """An assignment, a redo, or a lesson assigned by a teacher on the first release."""

    directive: str
    """Its id or, for a plain `Assign`, the lesson's."""
    title: str
    lessons: tuple[str, ...]
    exercises: tuple[str, ...]
    """All that it asks for: its lessons' required exercises, then the single ones."""
    left: tuple[str, ...]
    lessons_left: tuple[str, ...]
    start: date | None
    due: date | None

    @property
    def total(self) -> int:
        """How many exercises it has or, if its lessons have none, how many lessons."""
        return len(self.exercises or self.lessons)

    @property
    def done(self) -> int:
        return self.total - len(self.left if self.exercises else self.lessons_left)

    @property
    def is_done(self) -> bool:
        return self.done == self.total

    def has_begun(self, today: date) -> bool:
        return self.start is None or self.start <= today

    def is_late(self, today: date) -> bool:
        return self.due is not None and self.due < today and not self.is_done


def assigned_work(context: StepContext, state: State) -> list[AssignedWork]:
    """List what is in force: what can be worked on by due date, then what is yet to start, then what is done."""
    found = [_work(context, state, lesson, "", (lesson,), (), None, due) for lesson, due in state.assigned.items()]
    for setting in state.class_settings.values() if context.in_class else ():
        if isinstance(setting, SetAssignment):
            what = setting.lessons, setting.exercises
            found.append(_work(context, state, setting.id, setting.title, *what, setting.start, setting.due))
        elif isinstance(setting, Redo) and setting.exercise in context.course.exercises:
            title = context.say("in_class.redo_title", title=context.exercise_title(setting.exercise))
            left = (setting.exercise,) if state.owes_redo(setting.exercise) else ()
            found.append(AssignedWork(setting.id, title, (), (setting.exercise,), left, (), None, setting.due))
    known = (work for work in found if work.lessons or work.exercises)
    return sorted(known, key=lambda work: (work.is_done, not work.has_begun(context.today), work.due or date.max))


def due_dates(context: StepContext, state: State) -> dict[str, date | None]:
    """The earliest due date of each lesson that has something assigned and not done."""
    dates: dict[str, date | None] = {}
    for work in assigned_work(context, state):
        if work.has_begun(context.today) and not work.is_done:
            for lesson in (*work.lessons_left, *(context.course.lesson_of[exercise] for exercise in work.left)):
                dates.setdefault(lesson, work.due)
    return dates


def summary(context: StepContext, work: AssignedWork) -> str:
    """“9 of 14 done, due 2030-03-10”."""
    say = context.say
    parts = [say("in_class.done_of", done=work.done, total=work.total)]
    if not work.has_begun(context.today):
        parts.append(say("in_class.starts", day=work.start))
    if work.due and not work.is_done:
        parts.append(say("ui.was_due" if work.is_late(context.today) else "ui.due", day=work.due))
    return ", ".join(parts)


def _work(
    context: StepContext,
    state: State,
    directive: str,
    title: str,
    lessons: tuple[str, ...],
    singles: tuple[str, ...],
    start: date | None,
    due: date | None,
) -> AssignedWork:
    course = context.course
    lessons = tuple(lesson for lesson in course.every_lesson if lesson in lessons)
    singles = tuple(exercise for exercise in singles if exercise in course.exercises)
    required = (exercise.id for lesson in lessons for exercise in course.lessons[lesson].required)
    exercises = tuple(dict.fromkeys((*required, *singles)))
    credited = {name for lesson in lessons for name in requirements.credited(course, state, lesson)} - set(singles)
    undone = (name for name in exercises if state.work_on(name).outcome in ("open", "deferred"))
    left = tuple(name for name in undone if name not in credited)
    lessons_left = tuple(lesson for lesson in lessons if not state.has_finished(lesson))
    title = title or _title(context, lessons, singles)
    return AssignedWork(directive, title, lessons, exercises, left, lessons_left, start, due)


def _title(context: StepContext, lessons: tuple[str, ...], singles: tuple[str, ...]) -> str:
    say, parts = context.say, [context.title(lesson) for lesson in lessons]
    if len(lessons) > 2:
        parts = [say("in_class.range", first=parts[0], last=parts[-1])]
    if len(singles) > 2:
        return say.join([*parts, say("in_class.exercises", count=len(singles))])
    return say.join([*parts, *map(context.exercise_title, singles)])
