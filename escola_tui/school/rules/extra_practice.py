"""One more exercise, outside the order of the lessons: one left unfinished, else what the student found hardest."""

from escola_tui.curriculum.course import Course
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.rules import programs, variants
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.state import State, Work


def unfinished(course: Course, state: State, lesson: str) -> list[str]:
    """The required exercises of a finished lesson that were put off, or were added to it afterwards."""
    mastery = state.mastery.get(lesson)
    if mastery is None or mastery.how != "done":
        return []
    required = (exercise.id for exercise in course.lessons[lesson].required)
    return [exercise for exercise in required if state.work_on(exercise).outcome in ("open", "deferred")]


def practise(builder: StepBuilder, lesson: str | None) -> None:
    """Open one more exercise of a lesson, or of any that the student has been through."""
    state = builder.state
    known = [name for name in builder.course.every_lesson if name in state.mastery]
    candidates = [
        exercise.id
        for name in ([lesson] if lesson else [*known, *filter(None, [state.lesson])])
        for exercise in builder.course.lessons[name].file.exercises
        if (name in known or state.work_on(exercise.id).solved) and exercise.id != state.exercise
    ]
    if candidates:
        begin(builder, max(candidates, key=lambda exercise: _priority(builder, exercise)))
    elif lesson:
        builder.tell("ladder.no_practice_in", title=builder.context.titles((lesson,)))
    else:
        builder.tell("ladder.no_practice")


def begin(builder: StepBuilder, exercise: str) -> None:
    programs.close(builder)
    end(builder)
    lesson, before = builder.course.lesson_of[exercise], builder.state.work_on(exercise)
    builder.record(f.PracticeOpened(lesson=lesson, exercise=exercise))
    if before.solved:
        variants.vary(builder, exercise, before.seed)
    title = builder.say("ladder.practice_title", title=builder.context.title(lesson))
    builder.speak("lesson", builder.say("ladder.practice_begins"), title)


def end(builder: StepBuilder) -> None:
    if builder.state.extra:
        builder.record(f.PracticeEnded(exercise=builder.state.extra.exercise))


def succeed(builder: StepBuilder) -> None:
    assert builder.state.extra
    lesson = builder.state.extra.lesson
    end(builder)
    if left := unfinished(builder.course, builder.state, lesson):
        title = builder.context.titles((lesson,))
        builder.speak("right", builder.say("ladder.practice_more", count=len(left), title=title, lesson=lesson))
    else:
        builder.speak("right", builder.say("ladder.practice_done"))


def offer_added(builder: StepBuilder) -> None:
    """Mention the finished lessons that have gained an exercise."""
    course, state = builder.course, builder.state
    lessons = [
        lesson
        for lesson in course.every_lesson
        if any(state.work_on(exercise).outcome == "open" for exercise in unfinished(course, state, lesson))
    ]
    if lessons:
        builder.tell("ladder.added", count=len(lessons), title=builder.context.titles((lessons[0],)))


def _priority(builder: StepBuilder, exercise: str) -> tuple[bool, bool, bool, int, bool, int]:
    """Greater comes first. Solving an exercise again clears its record of trouble, so the choice moves on."""
    course, state = builder.course, builder.state
    lesson, work = course.lessons[course.lesson_of[exercise]], state.work_on(exercise)
    is_fresh = not work.passed or course.exercises[exercise].has_variants
    return (
        exercise in unfinished(course, state, lesson.id),
        is_fresh,
        not work.passed or exercise != state.last_passed or _trouble(work) > 0,
        sum(_trouble(state.work_on(sibling.id)) for sibling in lesson.file.exercises) + _trouble(work),
        not work.passed,
        builder.new_seed(exercise),
    )


def _trouble(work: Work) -> int:
    return min(work.failed, 5) + work.hints + 2 * len(work.rungs)
