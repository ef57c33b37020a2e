"""What the facts of `class_facts` do to the state."""

from typing import assert_never

from escola_tui.school.stored import class_facts as c
from escola_tui.school.stored.sitting import ExamAnswer, Sitting
from escola_tui.school.stored.state import State, fingerprint


def apply_class_fact(state: State, fact: c.ClassFact) -> State:
    match fact:
        case c.Redone():
            return state.replace(redone=tuple(dict.fromkeys((*state.redone, fact.redo))))
        case c.AssignmentBegan():
            return state.replace(begun=tuple(dict.fromkeys((*state.begun, fact.directive))))
        case c.CommentAnswered():
            answers = (*state.comment_answers.get(fact.comment, ()), fact.text)
            return state.replace(comment_answers=state.comment_answers | {fact.comment: answers})
        case c.ClassChanged():
            return _in_class(state, fact.class_id)
        case c.Pasted():
            return state
        case _:
            sitting = state.sittings.get(fact.sitting) or Sitting(id=fact.sitting)
            sitting = sitting.replace(seen_at=max(fact.at, sitting.seen_at or fact.at))
            return state.replace(sittings=state.sittings | {fact.sitting: _in_sitting(sitting, fact)})


def with_class_work_of(other: State, state: State) -> State:
    """Return `state` with the answers, to comments and in exams, that only `other` has."""
    answers = other.comment_answers | state.comment_answers
    for comment, texts in other.comment_answers.items():
        answers[comment] += tuple(text for text in texts if text not in answers[comment])
    sittings = other.sittings | state.sittings
    for name, sitting in other.sittings.items():
        sittings[name] = _joined(sittings[name], sitting)
    return state.replace(comment_answers=answers, sittings=sittings)


def _joined(sitting: Sitting, other: Sitting) -> Sitting:
    """Keep each seat's later answer, the earlier entry, and an ending that either has."""
    drafts = dict(sitting.drafts)
    for question, by_seat in other.drafts.items():
        known = drafts.get(question, {})
        later = {seat: answer for seat, answer in by_seat.items() if seat not in known or answer.at > known[seat].at}
        drafts[question] = known | later
    if other.entered_at and (sitting.entered_at is None or other.entered_at < sitting.entered_at):
        sitting = sitting.replace(entered_at=other.entered_at, locale=other.locale)
    seats = tuple(sorted({*sitting.seats, *other.seats}))
    return sitting.replace(drafts=drafts, seats=seats, ending=sitting.ending or other.ending)


def _in_class(state: State, class_id: str) -> State:
    if state.class_id in ("", class_id):
        return state.replace(class_id=class_id)
    # They are obeyed afresh if the student comes back.
    dropped = {setting.id for setting in state.class_settings.values()}
    obeyed = tuple(directive for directive in state.obeyed if directive not in dropped)
    return state.replace(class_id=class_id, class_settings={}, obeyed=obeyed, assigned={})


def _in_sitting(sitting: Sitting, fact: c.ExamFact) -> Sitting:
    match fact:
        case c.ExamEntered():
            if sitting.entered_at is None or fact.at < sitting.entered_at:
                sitting = sitting.replace(entered_at=fact.at, locale=fact.locale)
            return sitting.replace(seats=tuple(sorted({*sitting.seats, fact.seat})))
        case c.ExamQuestionOpened():
            return sitting.replace(question=fact.question)
        case c.ExamDraftSaved():
            answer = ExamAnswer(code=fact.code, locale=fact.locale, at=fact.at, follows=fact.follows)
            by_seat = sitting.drafts.get(fact.question, {}) | {fact.seat: answer}
            return sitting.replace(drafts=sitting.drafts | {fact.question: by_seat})
        case c.ExamChecked(passed=True):
            return sitting.replace(passed=sitting.passed | {fact.question: fingerprint(fact.code)})
        case c.ExamClockSetBack():
            seconds = max(fact.seconds, sitting.set_back.get(fact.seat, 0))
            return sitting.replace(set_back=sitting.set_back | {fact.seat: seconds})
        case c.ExamHandedIn():
            return _handed_in(sitting, fact)
        case c.ExamResumed():
            known = sitting.resumed or (-1, fact.at)
            is_news = fact.minutes > known[0] or (fact.minutes == known[0] and fact.at < known[1])
            return sitting.replace(resumed=(fact.minutes, fact.at)) if is_news else sitting
        case c.ExamChecked() | c.ExamTimeNoted():
            return sitting
        case _:
            assert_never(fact)


def _handed_in(sitting: Sitting, fact: c.ExamHandedIn) -> Sitting:
    """Keep one ending: one that extra time cannot undo, else the one with more time, else the earlier."""
    endings = [(fact.by, fact.minutes, fact.at), *filter(None, [sitting.ending])]
    ending = min(endings, key=lambda ending: (ending[0] == "time", -ending[1], ending[2], ending[0]))
    return sitting.replace(ending=ending, start=None if sitting.closed else sitting.start)
