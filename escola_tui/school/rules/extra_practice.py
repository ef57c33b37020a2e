"""One more exercise, outside the order of the lessons: one left unfinished, else what the student found hardest."""

from escola_tui.curriculum.course import Course
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.planning import pace, ramp, requirements
from escola_tui.school.rules import programs, variants
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.state import State, Work


def unfinished(course: Course, state: State, lesson: str) -> list[str]:
    """The required exercises of a finished lesson that were put off, or were added to it afterwards."""
    if not state.has_finished(lesson):
        return []
    added = requirements.added_later(course, state, lesson)
    required = (exercise.id for exercise in course.lessons[lesson].required)
    return [exercise for exercise in required if exercise in added or state.work_on(exercise).outcome == "deferred"]


def practise(builder: StepBuilder, lesson: str | None) -> None:
    """Open one more exercise of a lesson, or of any that the student has been through."""
    state = builder.state
    known = [name for name in builder.course.every_lesson if name in state.mastery]
    candidates = [
        exercise.id
        for name in ([lesson] if lesson else [*known, *filter(None, [state.lesson])])
        for exercise in builder.course.lessons[name].file.exercises
        if (name in known or state.work_on(exercise.id).solved) and exercise.id != state.exercise
        # Starting a stage again would clear the code that the next one is built on.
        if exercise.id not in builder.course.stages or exercise.id in unfinished(builder.course, state, name)
    ]
    if candidates:
        begin(builder, max(candidates, key=lambda exercise: _priority(builder, exercise)))
    elif lesson:
        builder.tell("ladder.no_practice_in", title=builder.context.titles((lesson,)))
    else:
        builder.tell("ladder.no_practice")


def easier(builder: StepBuilder) -> bool:
    """Open an easier exercise of the lesson in view, and say whether there was one."""
    state, lesson = builder.state, builder.state.lesson_in_view
    is_taught = state.phase == "practice"
    if lesson and is_taught and (exercise := ramp.next_with_role(builder.course, state, lesson, "easier")):
        begin(builder, exercise, "ramp.easier_begins")
        return True
    return False


def harder(builder: StepBuilder) -> bool:
    """Open a harder exercise of the lesson in practice, or else of the latest known one that has any left."""
    course, state = builder.course, builder.state
    in_practice = [state.lesson_in_view] if state.phase == "practice" and state.lesson_in_view else []
    known = (name for name in reversed(state.mastery) if name in course.lessons)
    for lesson in (*in_practice, *(name for name in known if not pace.holds_back(builder.context, state, name))):
        if exercise := ramp.next_with_role(course, state, lesson, "harder"):
            stands_for_lesson = lesson not in state.mastery and not state.work_on(exercise).helped
            begin(builder, exercise, "ramp.harder_for_lesson" if stands_for_lesson else "ramp.harder_begins")
            return True
    return False


def ease_after_trouble(builder: StepBuilder, exercise: str) -> None:
    """Go to an easier exercise, once, if a required one has just been put off or passed with a puzzle."""
    work, stop = builder.state.work_on(exercise), builder.state.stop
    if stop and exercise in ramp.required_of(builder.course, stop) and (work.guided or work.outcome == "deferred"):
        smaller = ramp.next_with_role(builder.course, builder.state, stop.lesson, "easier")
        if smaller and smaller not in builder.state.work:
            begin(builder, smaller, "ramp.easier_begins")


def offer_harder(builder: StepBuilder, lesson: str) -> None:
    """Mention a harder exercise to a student who has just finished a lesson with ease."""
    course, state = builder.course, builder.state
    if ramp.found_it_easy(course, state, lesson) and ramp.next_with_role(course, state, lesson, "harder"):
        builder.tell("ramp.offer_harder")


def begin(builder: StepBuilder, exercise: str, introduction: str = "ladder.practice_begins") -> None:
    programs.close(builder)
    end(builder)
    lesson, before = builder.course.lesson_of[exercise], builder.state.work_on(exercise)
    builder.record(f.PracticeOpened(lesson=lesson, exercise=exercise))
    if before.solved:
        variants.vary(builder, exercise, before.seed)
    title = builder.say("ladder.practice_title", title=builder.context.title(lesson))
    builder.speak("lesson", builder.say(introduction), title)


def end(builder: StepBuilder) -> None:
    if builder.state.extra:
        builder.record(f.PracticeEnded(exercise=builder.state.extra.exercise))


def succeed(builder: StepBuilder) -> None:
    assert builder.state.extra
    lesson = builder.state.extra.lesson
    end(builder)
    if lesson not in builder.state.mastery and requirements.has_shown_mastery(builder.course, builder.state, lesson):
        builder.speak("right", builder.say("ramp.mastery_shown"))
    elif left := unfinished(builder.course, builder.state, lesson):
        title = builder.context.titles((lesson,))
        builder.speak("right", builder.say("ladder.practice_more", count=len(left), title=title, lesson=lesson))
    else:
        builder.speak("right", builder.say("ladder.practice_done"))


def offer_added(builder: StepBuilder) -> None:
    """Mention the lessons that were added behind the student, or else the finished ones that gained an exercise."""
    course, state = builder.course, builder.state
    offered = requirements.offered_lessons(course, state).difference(stop.lesson for stop in state.queue)
    if new := [lesson for lesson in course.order if lesson in offered]:
        builder.tell("ramp.lessons_added", count=len(new), title=builder.context.titles((new[-1],)), lesson=new[-1])
    elif lessons := [lesson for lesson in course.every_lesson if requirements.added_later(course, state, lesson)]:
        builder.tell("ladder.added", count=len(lessons), title=builder.context.titles((lessons[0],)))


def _priority(builder: StepBuilder, exercise: str) -> tuple[bool, bool, bool, int, bool, bool, int]:
    """Greater comes first. Solving an exercise again clears its record of trouble, so the choice moves on."""
    course, state = builder.course, builder.state
    lesson, work = course.lessons[course.lesson_of[exercise]], state.work_on(exercise)
    is_fresh = not work.passed or course.exercises[exercise].has_variants
    unsuited = ("warm-up", "easier") if ramp.found_it_easy(course, state, lesson.id) else ("harder",)
    return (
        exercise in unfinished(course, state, lesson.id),
        is_fresh,
        not work.passed or exercise != state.last_passed or _trouble(work) > 0,
        sum(_trouble(state.work_on(sibling.id)) for sibling in lesson.file.exercises) + _trouble(work),
        not work.passed,
        course.exercises[exercise].role not in unsuited,
        builder.new_seed(exercise),
    )


def _trouble(work: Work) -> int:
    return min(work.failed, 5) + work.hints + 2 * len(work.rungs)
