"""Unaided reviews: a finished lesson's exercise, some days later, with tutor and hints off."""

from escola_tui.school.core.step_builder import Turn
from escola_tui.school.core.step_context import Setting
from escola_tui.school.rules import schedule
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.state import Review, State


def due(setting: Setting, state: State) -> list[Review]:
    """The longest overdue first."""
    queued = {stop.lesson for stop in state.queue}
    waiting = sorted(
        (mastery.memory.due, lesson)
        for lesson, mastery in state.mastery.items()
        if mastery.memory and schedule.is_due(mastery.memory, setting.today)
        if lesson in setting.course.lessons and lesson not in queued
    )
    return [Review(lesson=lesson, exercise=e) for _, lesson in waiting if (e := _exercise(setting, state, lesson))]


def _exercise(setting: Setting, state: State, lesson_id: str) -> str | None:
    """A deferred exercise first; then one kept for review; and a required one in a lesson that keeps none."""
    lesson = setting.course.lessons[lesson_id]
    kept = sorted(lesson.kept_for_review, key=lambda exercise: state.work_on(exercise.id).passed)
    candidates = [*_deferred(setting, state, lesson_id), *(e.id for e in (*kept, *reversed(lesson.required)))]
    return next((exercise for exercise in candidates if state.work_on(exercise).outcome != "excused"), None)


def _deferred(setting: Setting, state: State, lesson: str) -> list[str]:
    exercises = setting.course.lessons[lesson].file.exercises
    return [exercise.id for exercise in exercises if state.work_on(exercise.id).outcome == "deferred"]


def begin(turn: Turn, review: Review) -> None:
    work = turn.state.work_on(review.exercise)
    if work.solved:
        turn.record(f.ExerciseReset(exercise=review.exercise))
    turn.record(f.ReviewOpened(lesson=review.lesson, exercise=review.exercise))
    key = "school.review_deferred" if work.outcome == "deferred" else "school.review_begins"
    turn.speak("lesson", turn.say(key), turn.say("school.review_title", title=turn.setting.title(review.lesson)))


def schedule_first(turn: Turn, lesson: str) -> None:
    """The harder the lesson was, the sooner it comes back."""
    outcomes = {turn.state.work_on(exercise.id).outcome for exercise in turn.course.lessons[lesson].file.exercises}
    mastery = turn.state.mastery[lesson]
    if "deferred" in outcomes:
        _schedule(turn, lesson, "Again")
    elif mastery.how == "done" and mastery.memory is None:
        _schedule(turn, lesson, "Hard" if "helped" in outcomes else "Good")


def succeed(turn: Turn, review: Review) -> None:
    work = turn.state.work_on(review.exercise)
    confirms = work.outcome != "deferred"
    turn.record(f.Passed(exercise=review.exercise, how="helped" if work.helped else "alone", confirms=confirms))
    turn.record(f.ReviewEnded(lesson=review.lesson, outcome="confirmed" if confirms else "passed"))
    if _deferred(turn.setting, turn.state, review.lesson):
        _schedule(turn, review.lesson, "Again")
    else:
        _schedule(turn, review.lesson, "Hard" if work.failed > 1 else "Good")
    key = "school.review_confirmed" if confirms else "school.review_passed"
    turn.speak("right", turn.say(key, title=turn.setting.titles((review.lesson,))))


def put_off(turn: Turn, review: Review) -> None:
    """Giving up after a failed check counts as having forgotten; not trying counts as nothing."""
    tried = turn.state.last_check is not None
    turn.record(f.ReviewEnded(lesson=review.lesson, outcome="put_off"))
    if (mastery := turn.state.mastery.get(review.lesson)) and (memory := mastery.memory):
        today = turn.setting.today
        memory = schedule.after(memory, "Again", today) if tried else memory
        memory = memory.replace(last=min(memory.last, today))
        turn.record(f.Scheduled(lesson=review.lesson, memory=schedule.tomorrow(memory, today)))


def _schedule(turn: Turn, lesson: str, grade: schedule.Grade) -> None:
    if mastery := turn.state.mastery.get(lesson):
        turn.record(f.Scheduled(lesson=lesson, memory=schedule.after(mastery.memory, grade, turn.setting.today)))
