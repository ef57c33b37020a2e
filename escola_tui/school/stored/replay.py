"""`apply` records a fact. It has no guard and never sees the course, so an edited course cannot undo progress.

Merged logs bring facts in orders that never happened, so every case accepts any state, and what was earned (passed,
done, confirmed) only ever grows.
"""

from collections.abc import Iterable
from functools import reduce
from typing import TypeVar

from escola_tui.school.stored import facts as f
from escola_tui.school.stored.class_replay import apply_class_fact, with_class_work_of
from escola_tui.school.stored.limits import (
    CONTEXT_TURNS,
    MAX_MESSAGE,
    REMEMBERED_REPLIES,
    REMEMBERED_SLIPS,
    TRIES_FOR_A_PUZZLE,
)
from escola_tui.school.stored.obeying import obeyed
from escola_tui.school.stored.state import (
    ExtraPractice,
    Mastery,
    OpenQuestion,
    Remark,
    Review,
    State,
    Stop,
    Usage,
    Work,
    fingerprint,
)

T = TypeVar("T")
_NO_FOCUS = {"lesson": None, "exercise": None, "question": None, "last_check": None, "unanswered": False}


def replay(facts: Iterable[f.Fact], state: State | None = None) -> State:
    return reduce(apply, facts, state or State())


def apply(state: State, fact: f.Fact) -> State:
    match fact:
        case f.QuestionAsked():
            return state.replace(question=OpenQuestion(lesson=fact.lesson, question=fact.question, locale=fact.locale))
        case f.QuestionAnswered(placement=True):
            return state.replace(question=None, placement=(*state.placement, (fact.lesson, fact.question, fact.right)))
        case f.QuestionAnswered():
            if not fact.right:
                state = state.replace(missed=(*state.missed, fact.lesson)[-REMEMBERED_SLIPS:])
            answered = (*_stop(state, fact.lesson).answered, fact.question)
            return _visit(state, fact.lesson, answered=answered).replace(question=None)
        case f.PlacementEnded():
            placed = {lesson: Mastery(how="placed") for lesson in fact.placed if lesson not in state.mastery}
            return _pruned(state.replace(placement_done=True, question=None, mastery=state.mastery | placed))
        case f.LessonWanted():
            return _wanted(state, fact)
        case f.Injected():
            return _injected(state, fact)
        case f.LessonStarted():
            state = _queued(state, [_stop(state, fact.lesson).replace(started=True)])
            if state.queue and state.queue[0].lesson == fact.lesson:
                state = state.replace(**_NO_FOCUS).replace(lesson=fact.lesson, review=None, finished=False)
            return state.replace(placement_done=True, reviews_in_a_row=0)
        case f.StepShown():
            return _visit(state, fact.lesson, steps_shown=max(fact.number, _stop(state, fact.lesson).steps_shown))
        case f.ExplanationEnded():
            return _visit(state, fact.lesson, explained=True).replace(question=None)
        case f.LessonDone():
            return _done(state, fact)
        case f.CourseFinished():
            return state.replace(finished=True, **_NO_FOCUS)
        case f.ExerciseOpened():
            return state.replace(exercise=fact.exercise, last_check=None)
        case f.ExerciseReset():
            return _afresh(state, fact.exercise)
        case f.DraftSaved():
            return state.with_work(fact.exercise, draft=fact.code, locale=fact.locale)
        case f.HintGiven():
            return state.with_work(
                fact.exercise, hints=max(fact.number, state.work_on(fact.exercise).hints), helped=True
            )
        case f.Checked():
            return _checked(state, fact)
        case f.Passed():
            return _passed(state, fact)
        case f.Deferred():
            outcome = state.work_on(fact.exercise).outcome
            return state.with_work(fact.exercise, outcome="deferred" if outcome == "open" else outcome, again=False)
        case f.ReviewOpened():
            review = Review(lesson=fact.lesson, exercise=fact.exercise)
            return state.replace(review=review, extra=None, reviews_in_a_row=state.reviews_in_a_row + 1, **_NO_FOCUS)
        case f.ReviewEnded():
            if fact.outcome == "confirmed":
                state = _mastery(state, fact.lesson, confirmed=True)
            return state.replace(review=None, **_NO_FOCUS)
        case f.Scheduled():
            return _mastery(state, fact.lesson, memory=fact.memory)
        case f.Said():
            return _said(state, fact)
        case f.TokensSpent():
            today, total = state.usage.on(fact.day) + fact.tokens, state.usage.total + fact.tokens
            return state.replace(usage=Usage(day=fact.day, tokens=today, total=total))
        case f.PersonaChosen():
            return state.replace(persona=fact.persona)
        case f.ContextCleared():
            return state.replace(context=(), unanswered=False)
        case f.HandRaised():
            return state.replace(hand=fact.text)
        case f.Obeyed():
            return obeyed(state, fact.directive)
        case f.Recovered():
            return _recovered(state, fact.state)
        case f.ProgramSaved():
            return state.replace(programs=_without(state.programs, fact.name) | {fact.name: fact.code})
        case f.ProgramDeleted():
            return state.replace(programs=_without(state.programs, fact.name))
        case f.FileKept():
            return _file_kept(state, fact)
        case f.VariantChosen():
            return state.with_work(fact.exercise, seed=fact.seed, draft=None, locale=None, puzzle=None)
        case f.QuestionVaried():
            return state.replace(question=state.question and state.question.replace(seed=fact.seed))
        case f.Diagnosed():
            return state.replace(diagnosis=fact.diagnosis)
        case f.RungReached():
            rungs = tuple(sorted({*state.work_on(fact.exercise).rungs, fact.rung}))
            return state.with_work(fact.exercise, rungs=rungs, helped=True)
        case f.PuzzleSet():
            return state.with_work(fact.exercise, puzzle=fact.puzzle)
        case f.PracticeOpened():
            state = _afresh(state, fact.exercise) if state.work_on(fact.exercise).solved else state
            return state.replace(extra=ExtraPractice(lesson=fact.lesson, exercise=fact.exercise), **_NO_FOCUS)
        case f.PracticeEnded():
            # A redo that is left half done keeps its draft for the next time.
            again = state.work_on(fact.exercise).again and state.owes_redo(fact.exercise)
            return state.with_work(fact.exercise, again=again).replace(extra=None, **_NO_FOCUS)
        case f.LikesTold():
            return state.replace(likes=fact.text, likes_asked=True)
        case f.RemarksSwitched():
            return state.replace(quiet=not fact.on)
        case f.Judged() | f.HeldBack() | f.TagDecided() | f.HelpLinesShown():
            return state
        case _:
            return apply_class_fact(state, fact)


def _wanted(state: State, fact: f.LessonWanted) -> State:
    lessons = [stop.lesson for stop in state.queue]
    ahead = state.queue[: lessons.index(fact.behind) + 1] if fact.behind in lessons else ()
    return _queued(state, [*ahead, _stop(state, fact.lesson).replace(wanted=True, injected_for=None, cause=None)])


def _injected(state: State, fact: f.Injected) -> State:
    queued = {stop.lesson for stop in state.queue}
    stops = [_stop(state, lesson).replace(injected_for=fact.target, cause=fact.cause) for lesson in fact.lessons]
    match fact.cause:
        case "gap":
            stops = [s if s.lesson in queued else s.replace(detour=True, exercise=fact.exercise) for s in stops]
            state = state.replace(gaps=(*state.gaps, *((fact.target, lesson) for lesson in fact.lessons)))
        case "early":
            stops = [*filter(None, [state.stop]), *stops]
            state = state.replace(moved_up=(*state.moved_up, fact.target))
    return _queued(state, [*stops, _stop(state, fact.target)])


def _done(state: State, fact: f.LessonDone) -> State:
    visit = _stop(state, fact.lesson)
    if not fact.detour:
        earlier = state.mastery.get(fact.lesson) or Mastery(how="done", injected_for=visit.injected_for)
        state = state.replace(mastery=state.mastery | {fact.lesson: earlier.replace(how="done")})
    state = state.replace(queue=tuple(stop for stop in state.queue if stop.lesson != fact.lesson))
    if fact.detour and visit.wanted:  # A refresher is not the whole lesson that was asked for.
        state = _queued(state, [Stop(lesson=fact.lesson, wanted=True)])
    return state.replace(**_NO_FOCUS) if state.lesson == fact.lesson else state


def _afresh(state: State, exercise: str) -> State:
    """Clear an exercise's draft, help and files, and keep what was earned on it."""
    earlier = state.work_on(exercise)
    afresh = Work(outcome=earlier.outcome, confirmed=earlier.confirmed, guided=earlier.guided, again=True)
    return state.replace(work=state.work | {exercise: afresh}, files=_without(state.files, exercise))


def _passed(state: State, fact: f.Passed) -> State:
    work = state.work_on(fact.exercise)
    if not work.passed:
        state = state.with_work(fact.exercise, outcome=fact.how, guided=fact.how == "helped" and work.took_puzzle)
    confirmed = work.confirmed or fact.confirms
    state = state.with_work(fact.exercise, confirmed=confirmed, again=False, tries=(), puzzle=None)
    return state.replace(last_passed=fact.exercise, diagnosis=None)


def _file_kept(state: State, fact: f.FileKept) -> State:
    folder = _without(state.files.get(fact.folder, {}), fact.name)
    if fact.content is not None:
        folder[fact.name] = fact.content
    others = _without(state.files, fact.folder)
    return state.replace(files=others | {fact.folder: folder} if folder else others)


def _without(mapping: dict[str, T], key: str) -> dict[str, T]:
    return {other: value for other, value in mapping.items() if other != key}


def _checked(state: State, fact: f.Checked) -> State:
    work = state.work_on(fact.exercise)
    if not (fact.passed or fact.by_tutor):
        # Two of a mistake are all that the school ever asks about.
        new = () if fact.mistake is None or work.mistakes.count(fact.mistake) > 1 else (fact.mistake,)
        state = state.with_work(fact.exercise, failed=work.failed + 1, mistakes=work.mistakes + new)
        # One more than a puzzle needs, since the starter may be among them.
        tries = tuple(dict.fromkeys((*work.tries, fingerprint(fact.code))))[: TRIES_FOR_A_PUZZLE + 1]
        state = state.with_work(fact.exercise, tries=tries)
        failure = fact.exercise, fact.fault, " ".join(f"{fact.card.headline} {fact.card.advice}".split())[:160]
        state = state.replace(failures=(*state.failures, failure)[-REMEMBERED_SLIPS:])
    return state.replace(last_check=fact.card) if state.exercise == fact.exercise else state


def _said(state: State, fact: f.Said) -> State:
    voice, text = fact.message.voice, fact.message.text
    if fact.in_context:
        remark = Remark(role="student" if voice == "student" else "tutor", text=text[:MAX_MESSAGE])
        state = state.replace(context=(*state.context, remark)[-CONTEXT_TURNS:], unanswered=voice == "student")
    if voice == "tutor":
        state = state.replace(shown=(*state.shown, text)[-REMEMBERED_REPLIES:])
    return state.with_work(fact.helps, helped=True) if fact.helps else state


def _recovered(state: State, found: State) -> State:
    """`found`, with whatever was earned in `state` and is lacking there."""
    done = {name for name, mastery in found.mastery.items() if mastery.how == "done"}
    mastery = {
        name: mastery
        for name, mastery in state.mastery.items()
        if name not in found.mastery or (mastery.how == "done" and name not in done)
    }
    passed = {name: w for name, w in state.work.items() if w.passed and not found.work_on(name).passed}
    found = found.replace(programs=state.programs | found.programs, files=state.files | found.files)
    found = with_class_work_of(state, found)
    return _pruned(found.replace(mastery=found.mastery | mastery, work=state.work | found.work | passed))


def _queued(state: State, first: list[Stop]) -> State:
    front = {stop.lesson: stop for stop in first}
    return _pruned(state.replace(queue=(*front.values(), *(s for s in state.queue if s.lesson not in front))))


def _pruned(state: State) -> State:
    """Without the lessons that need no teaching."""

    def pending(stop: Stop) -> bool:
        mastery = state.mastery.get(stop.lesson)
        return mastery is None or stop.detour or (stop.wanted and mastery.how == "placed")

    return state.replace(queue=tuple(filter(pending, state.queue)))


def _stop(state: State, lesson: str) -> Stop:
    return next((stop for stop in state.queue if stop.lesson == lesson), None) or Stop(lesson=lesson)


def _visit(state: State, lesson: str, **changes: object) -> State:
    return state.replace(queue=tuple(s.replace(**changes) if s.lesson == lesson else s for s in state.queue))


def _mastery(state: State, lesson: str, **changes: object) -> State:
    if lesson not in state.mastery:
        return state
    return state.replace(mastery=state.mastery | {lesson: state.mastery[lesson].replace(**changes)})
