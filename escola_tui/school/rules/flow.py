"""How the school moves on: granting tags, and opening whatever is next."""

from typing import Literal

from escola_tui.curriculum.files import pick
from escola_tui.school.core import tags
from escola_tui.school.core.step_builder import Turn
from escola_tui.school.rules import guards, pages, practice, questions, queue, review
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import REVIEWS_IN_A_ROW


def settle(turn: Turn) -> None:
    """Open whatever the state calls for. It runs after every input, and so also mends a state left behind by an
    edited course, a merged tape or a crash between two facts."""
    if turn.state.phase == "placement":
        if turn.setting.placement:
            questions.continue_placement(turn)
        if turn.setting.placement and (turn.state.question or turn.state.placement):
            return
        questions.end_placement(turn)

    if (under_way := turn.state.review) and not _reviewable(turn):
        turn.record(f.ReviewEnded(lesson=under_way.lesson, outcome="put_off"))
    if not turn.state.review and turn.state.lesson is None:
        offer_review(turn)
    if turn.state.review:
        _open(turn, turn.state.review.exercise)
        return

    lesson = queue.head(turn.course, turn.state)
    if lesson is None:
        _finish(turn)
        return
    if needs := queue.missing(turn.course, turn.state, lesson):
        queue.inject(turn, lesson, "prerequisite", needs)
        lesson = needs[0]
    if lesson != turn.state.lesson or not turn.state.stop:
        _start(turn, lesson)

    stop = turn.state.stop
    assert stop
    if stop.explained:
        if left := guards.exercises_left(turn.course, turn.state, stop):
            _open(turn, left[0])
    elif not (stop.steps_shown or stop.answered or pages.open_question(turn.setting, turn.state)):
        questions.continue_explanation(turn, stop)


def offer_review(turn: Turn) -> None:
    """A few at a time, so that a long absence doesn't put a wall before the next lesson."""
    room = turn.state.reviews_in_a_row < REVIEWS_IN_A_ROW or queue.head(turn.course, turn.state) is None
    if room and (waiting := review.due(turn.setting, turn.state)):
        review.begin(turn, waiting[0])


def request(turn: Turn, tag: tags.Tag, by: Literal["model", "school"], tools_used: int = 0) -> bool:
    """Put a tag through its guard and, if it is granted, carry it out. The caller runs a granted tool."""
    refusal = guards.refusal(turn.setting, turn.state, tag, tools_used)
    turn.record(f.TagDecided(tag=str(tag), by=by, refusal=refusal))
    if refusal:
        return False
    match tag, turn.state.stop:
        case tags.PLACEMENT_DONE, _:
            questions.end_placement(turn)
        case tags.EXPLANATION_DONE, stop if stop:
            turn.record(f.ExplanationEnded(lesson=stop.lesson))
        case tags.LESSON_DONE, stop if stop:
            turn.record(f.LessonDone(lesson=stop.lesson, detour=stop.detour))
            review.schedule_first(turn, stop.lesson)
            key = "school.detour_done" if stop.detour else "school.lesson_done"
            turn.speak("right", turn.say(key, title=turn.setting.titles((stop.lesson,))))
        case tags.Gap(lesson), stop if stop:
            queue.inject(turn, stop.lesson, "gap", (lesson,), evidence=str(tag))
    return True


def issue(turn: Turn, closing: tags.Concluded) -> None:
    """The school closes a phase as a model would: the same text, through the same parser and the same guard."""
    for tag in tags.parse(str(closing)).tags:
        request(turn, tag, "school")


def _reviewable(turn: Turn) -> bool:
    under_way = turn.state.review
    assert under_way
    work = turn.state.work_on(under_way.exercise)
    still_there = turn.course.lesson_of.get(under_way.exercise) == under_way.lesson
    return still_there and work.outcome != "excused" and not work.solved


def _start(turn: Turn, lesson: str) -> None:
    resumed = any(stop.started for stop in turn.state.queue if stop.lesson == lesson)
    turn.record(f.LessonStarted(lesson=lesson))
    stop, title = turn.state.stop, turn.setting.title(lesson)
    assert stop
    if resumed:
        turn.speak("lesson", turn.say("school.lesson_resumes"), title)
        if page := pages.in_view(turn.setting, turn.state):
            turn.record(f.Said(message=page))
    elif stop.detour:
        reminder = f"{pages.analogy(turn.setting, lesson)} {turn.say('school.detour_begins')}".strip()
        turn.speak("lesson", reminder, turn.say("school.detour_title", title=title))
    else:
        turn.speak("lesson", "", title)


def _open(turn: Turn, exercise: str) -> None:
    if turn.state.exercise != exercise:
        turn.record(f.ExerciseOpened(exercise=exercise))
        turn.record(f.Said(message=pages.exercise(turn.setting, turn.state, exercise)))
        if not turn.setting.full_screen and turn.setting.draft(turn.state, exercise).strip():
            practice.show_draft(turn, exercise)


def _finish(turn: Turn) -> None:
    if turn.state.finished and turn.state.lesson is None:
        return
    turn.record(f.CourseFinished())
    course, say, locale = turn.course, turn.say, turn.setting.locale
    ways = [mastery.how for lesson, mastery in turn.state.mastery.items() if lesson in course.lessons]
    outcomes = [work.outcome for exercise, work in turn.state.work.items() if exercise in course.exercises]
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
    turn.speak("ending", "\n\n".join(filter(None, parts)), say("school.ending_title", title=course.title(locale)))
