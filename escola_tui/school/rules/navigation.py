"""The commands that move the student: on, past something, or to another lesson, a review or extra practice."""

from typing import Literal

from escola_tui.base.model import closest
from escola_tui.school.core.commands import Verb
from escola_tui.school.core.effects import Present
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.planning import pace, ramp
from escola_tui.school.rules import extra_practice, flow, guards, ladder, pages, programs, questions, queue, review
from escola_tui.school.rules.coursework import ceiling
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.state import Review, Stop


def go_on(builder: StepBuilder) -> None:
    if tag := guards.earned(builder.context, builder.state):
        flow.issue(builder, tag)
        return
    match builder.state.phase, builder.state.stop:
        case "placement" | "explaining", _ if pages.open_question(builder.context, builder.state):
            builder.tell("school.next_needs_answer")
        case "explaining", Stop() as stop:
            builder.keep_for_retry(None)
            builder.offer_to_step(None)
            questions.continue_explanation(builder, stop)
        case "practice", Stop() as stop:
            builder.tell("school.next_needs_pass", count=len(ramp.exercises_left(builder.course, builder.state, stop)))
        case "practice", None:
            builder.tell("ladder.practice_open")
        case "review", _:
            builder.tell("school.next_needs_review")
        case _ if ceiling.is_reached(builder.context, builder.state):
            ceiling.go_on(builder)
        case _:
            builder.tell("school.all_done")


def skip(builder: StepBuilder) -> None:
    match builder.state.phase, builder.state.stop, builder.state.review:
        case "placement", _, _:
            questions.end_placement(builder)
        case "review", _, Review() as under_way:
            review.put_off(builder, under_way)
            builder.speak("guide", builder.say("school.review_put_off"))
        case "explaining", Stop() as stop, _:
            builder.record(f.ExplanationEnded(lesson=stop.lesson, skipped=True))
        case "practice", Stop() as stop, _ if left := ramp.exercises_left(builder.course, builder.state, stop):
            required = [exercise for exercise in left if exercise in ramp.required_of(builder.course, stop)]
            if left[0] in required:
                ladder.defer(builder, left[0])
                extra_practice.ease_after_trouble(builder, left[0])
            else:
                flow.open_exercise(builder, required[0])
        case "practice", None, _:
            extra_practice.end(builder)
        case _:
            go_on(builder)


def go_to(builder: StepBuilder, name: str) -> None:
    if not (lesson := lesson_named(builder, name, Verb.GOTO)):
        return
    if lesson == builder.state.lesson:
        builder.tell("school.already_there")
    elif (left := extra_practice.unfinished(builder.course, builder.state, lesson)) and not builder.state.review:
        extra_practice.begin(builder, left[0])
    elif builder.state.has_finished(lesson) and all(stop.lesson != lesson for stop in builder.state.queue):
        read(builder, lesson)
    elif pace.holds_back(builder.context, builder.state, lesson):
        ceiling.refuse(builder, lesson)
    else:
        if builder.state.phase == "placement":
            questions.end_placement(builder)
        if builder.state.review:
            review.put_off(builder, builder.state.review)
        programs.close(builder)
        extra_practice.end(builder)
        builder.record(f.LessonWanted(lesson=lesson, by="student"))


def read(builder: StepBuilder, lesson: str) -> None:
    if not builder.may.read:
        builder.tell(builder.may.refusal)
    elif lesson in builder.state.lessons_reached:
        builder.effects.append(Present("lesson", lesson))
    else:
        builder.tell("school.not_reached", title=builder.context.titles((lesson,)), lesson=lesson)


def lesson_named(builder: StepBuilder, name: str, verb: Verb) -> str | None:
    """Find the lesson that was typed after a command, or say why there is none."""
    if not name:
        builder.tell("school.usage", usage=verb.usage(builder.say))
        return None
    if lesson := queue.lesson_named(builder.course, builder.state, name):
        return lesson
    meant = closest(name[:80], [*builder.course.lessons, *map(builder.context.title, builder.course.lessons)])
    builder.tell("school.no_lesson_meant" if meant else "school.no_lesson", name=name[:80], meant=meant)
    return None


def begin_review(builder: StepBuilder) -> None:
    if builder.state.review:
        builder.tell("school.next_needs_review")
    elif waiting := review.due(builder.context, builder.state):
        programs.close(builder)
        extra_practice.end(builder)
        review.begin(builder, waiting[0])
    else:
        builder.tell("school.no_review")


def practise(builder: StepBuilder, name: str) -> None:
    if builder.state.review:
        builder.tell("school.next_needs_review")
    elif not name:
        extra_practice.practise(builder, None)
    elif lesson := lesson_named(builder, name, Verb.PRACTICE):
        extra_practice.practise(builder, lesson)


def change_level(builder: StepBuilder, role: Literal["easier", "harder"]) -> None:
    """Take an easier or a harder exercise, and come back afterwards."""
    if builder.state.review:
        builder.tell("school.next_needs_review")
    elif not (extra_practice.harder(builder) if role == "harder" else extra_practice.easier(builder)):
        builder.tell(f"ramp.no_{role}")
