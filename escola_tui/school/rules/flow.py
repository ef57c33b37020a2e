"""How the school moves on: granting tags, and opening whatever is next."""

from typing import Literal

from escola_tui.curriculum.files import PuzzleExercise, pick
from escola_tui.school.core import tags
from escola_tui.school.core.effects import Present
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.planning import pace, ramp, requirements
from escola_tui.school.rules import extra_practice, guards, milestones, pages, practice, questions, queue, review
from escola_tui.school.rules.coursework import ceiling, comments, homework
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import REVIEWS_IN_A_ROW
from escola_tui.school.stored.state import ExtraPractice


def settle(builder: StepBuilder) -> None:
    """Open whatever the state calls for.

    It runs after every input, and so also mends a state left behind by an edited course, a merged log or a crash
    between two facts.
    """
    homework.begin_due(builder)
    if questions.awaits_experience(builder.context, builder.state, builder.input_state):
        return
    if builder.state.phase == "placement":
        if builder.context.placement:
            questions.continue_placement(builder)
        if builder.context.placement and (builder.state.question or builder.state.placement):
            return
        questions.end_placement(builder)

    if (under_way := builder.state.review) and not _reviewable(builder):
        builder.record(f.ReviewEnded(lesson=under_way.lesson, outcome="put_off"))
    if (extra := builder.state.extra) and not _practicable(builder, extra):
        extra_practice.end(builder)
    homework.open_between_lessons(builder)
    if builder.state.extra:
        open_exercise(builder, builder.state.extra.exercise)
        return
    if not builder.state.review and builder.state.lesson is None:
        offer_review(builder)
    if builder.state.review:
        open_exercise(builder, builder.state.review.exercise)
        return

    lesson = queue.head(builder.course, builder.state)
    if lesson is None:
        _finish(builder)
        return
    if (lesson := pace.goal(builder.context, builder.state, lesson)) is None:
        ceiling.wait(builder)
        if builder.state.extra:
            open_exercise(builder, builder.state.extra.exercise)
        return
    if needs := requirements.missing(builder.course, builder.state, lesson):
        queue.inject(builder, lesson, "prerequisite", needs)
        lesson = needs[0]
    if lesson != builder.state.lesson or not builder.state.stop:
        _start(builder, lesson)

    stop = builder.state.stop
    assert stop
    if stop.explained:
        if left := ramp.exercises_left(builder.course, builder.state, stop):
            open_exercise(builder, left[0])
    elif not (stop.steps_shown or stop.answered or pages.open_question(builder.context, builder.state)):
        questions.continue_explanation(builder, stop)


def offer_review(builder: StepBuilder) -> None:
    """Begin a review that is due. Only a few come in a row, so that a long absence puts no wall before a lesson."""
    no_lesson = queue.head(builder.course, builder.state) is None or ceiling.is_reached(builder.context, builder.state)
    room = builder.state.reviews_in_a_row < REVIEWS_IN_A_ROW or no_lesson
    if room and (waiting := review.due(builder.context, builder.state)):
        review.begin(builder, waiting[0])


def request(builder: StepBuilder, tag: tags.Tag, by: Literal["model", "school"], tools_used: int = 0) -> bool:
    """Put a tag through its guard and, if it is granted, carry it out. The caller runs a granted tool."""
    refusal = guards.refusal(builder.context, builder.state, tag, tools_used)
    if by == "model" and builder.input_state.program is not None:
        refusal = "wrong_phase"  # The talk is about the student's own program, and the lesson waits untouched.
    builder.record(f.TagDecided(tag=str(tag), by=by, refusal=refusal))
    if refusal:
        return False
    match tag, builder.state.stop:
        case tags.PLACEMENT_DONE, _:
            questions.end_placement(builder)
        case tags.EXPLANATION_DONE, stop if stop:
            builder.record(f.ExplanationEnded(lesson=stop.lesson))
        case tags.LESSON_DONE, stop if stop:
            builder.record(f.LessonDone(lesson=stop.lesson, detour=stop.detour))
            review.schedule_first(builder, stop.lesson)
            if stop.detour:
                builder.speak("right", builder.say("school.detour_done", title=builder.context.titles((stop.lesson,))))
            else:
                milestones.mark_lesson(builder, stop.lesson)
        case tags.Gap(lesson), stop if stop:
            queue.inject(builder, stop.lesson, "gap", (lesson,), evidence=str(tag))
    return True


def issue(builder: StepBuilder, closing: tags.Concluded) -> None:
    """Close a phase as a model would: the same text, through the same parser and the same guard."""
    for tag in tags.parse(str(closing)).tags:
        request(builder, tag, "school")


def _reviewable(builder: StepBuilder) -> bool:
    under_way = builder.state.review
    assert under_way
    work = builder.state.work_on(under_way.exercise)
    still_there = builder.course.lesson_of.get(under_way.exercise) == under_way.lesson
    return still_there and work.outcome != "excused" and not work.solved


def _practicable(builder: StepBuilder, extra: ExtraPractice) -> bool:
    """Whether extra practice can go on. A merged log may have solved it, or moved on to a lesson or a review."""
    state = builder.state
    still_there = builder.course.lesson_of.get(extra.exercise) == extra.lesson
    return still_there and not (state.work_on(extra.exercise).solved or state.lesson or state.review)


def _start(builder: StepBuilder, lesson: str) -> None:
    resumed = builder.state.has_started(lesson)
    builder.record(f.LessonStarted(lesson=lesson))
    stop, title = builder.state.stop, builder.context.title(lesson)
    assert stop
    if resumed:
        builder.speak("lesson", builder.say("school.lesson_resumes"), title)
        if page := pages.in_view(builder.context, builder.state):
            builder.record(f.Said(message=page))
    elif stop.detour:
        reminder = f"{pages.analogy(builder.context, lesson)} {builder.say('school.detour_begins')}".strip()
        builder.speak("lesson", reminder, builder.say("school.detour_title", title=title))
    else:
        builder.speak("lesson", "", title)
        _mention_offered(builder, lesson)


def _mention_offered(builder: StepBuilder, lesson: str) -> None:
    """Say that a new lesson builds on other new ones, which the student was past and so has not had."""
    file, offered = builder.course.lessons[lesson].file, requirements.offered_lessons(builder.course, builder.state)
    if file.edition > 1 and (unseen := tuple(need for need in file.requires if need in offered)):
        builder.tell("ramp.builds_on_offered", titles=builder.context.titles(unseen), lesson=unseen[0])


def open_exercise(builder: StepBuilder, exercise: str) -> None:
    if builder.state.exercise != exercise:
        builder.record(f.ExerciseOpened(exercise=exercise))
        builder.record(f.Said(message=pages.exercise(builder.context, builder.state, exercise)))
        if not builder.context.full_screen and ramp.offer(builder.course, builder.state) == "harder":
            builder.tell("ramp.may_take_harder")  # On the full screen, the cue line offers it.
        practice.show_goal(builder, exercise)
        if not builder.context.full_screen and builder.context.draft(builder.state, exercise).strip():
            practice.show_draft(builder, exercise)
        comments.show_open(builder, exercise)
        if isinstance(builder.course.exercises[exercise], PuzzleExercise) and not builder.context.full_screen:
            builder.effects.append(Present("puzzle"))


def _finish(builder: StepBuilder) -> None:
    if builder.state.finished and builder.state.lesson is None:
        return
    builder.record(f.CourseFinished())
    course, say, locale = builder.course, builder.say, builder.context.locale
    ways = [
        mastery.how
        for lesson, mastery in builder.state.mastery.items()
        if lesson in course.lessons
        if all(builder.state.work_on(exercise.id).outcome != "deferred" for exercise in course.lessons[lesson].required)
    ]
    outcomes = [work.outcome for exercise, work in builder.state.work.items() if exercise in course.exercises]
    counts = {
        "school.ending_done": ways.count("done"),
        "school.ending_placed": ways.count("placed"),
        "school.ending_alone": outcomes.count("alone"),
        "school.ending_helped": outcomes.count("helped"),
        "school.ending_deferred": outcomes.count("deferred"),
    }
    parts = [
        pick(course.file.ending, locale) if course.file.ending else "",
        "\n".join(f"- {say(key, count=count)}" for key, count in counts.items() if count),
        say("school.ending_next"),
    ]
    builder.speak("ending", "\n\n".join(filter(None, parts)), say("school.ending_title", title=course.title(locale)))
