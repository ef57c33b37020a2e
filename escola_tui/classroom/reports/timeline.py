"""A student's log told to the teacher: what happened, and why the school decided as it did."""

from collections.abc import Sequence
from functools import partial

from escola_tui.base.translator import Translator
from escola_tui.classroom.records.summary import rung_name
from escola_tui.classroom.records.tally import mistake_of
from escola_tui.classroom.reports.class_events import ClassEvents
from escola_tui.classroom.reports.event import Event, quoted_exercise, quoted_lesson
from escola_tui.classroom.reports.statistics import mistake_name
from escola_tui.curriculum.course import Course
from escola_tui.judge.verdict import rule_name
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.directives import Assign, Excuse, Note, SwitchAi, is_stand_in
from escola_tui.school.stored.state import PUZZLE_RUNG
from escola_tui.storage.fact_log import LogEntry

__all__ = ["Event", "timeline_of"]


def timeline_of(course: Course, entries: Sequence[LogEntry], say: Translator) -> list[Event]:
    """Tell a log in order, leaving out autosaves, steps and chat."""
    events, reply, of_the_class = [], "", ClassEvents(course, say)
    rungs: dict[str, int] = {}
    programs: set[tuple[str, str]] = set()
    for entry in entries:
        if isinstance(entry.fact, f.Judged):
            reply = entry.fact.reply
        event = _decision(course, entry, reply, say) or _activity(course, entry, say) or of_the_class.told(entry)
        match entry.fact:
            case f.RungReached(exercise=exercise, rung=rung) if rung <= PUZZLE_RUNG:
                rungs[exercise] = max(rung, rungs.get(exercise, 0))
            case f.ExerciseReset(exercise=exercise):
                rungs.pop(exercise, None)
            case f.Checked(passed=True, exercise=exercise) if exercise in rungs:
                rung = rungs.pop(exercise)
                key = "story.check_guided" if rung == PUZZLE_RUNG else "story.check_passed"
                event = Event(
                    entry, "good", say(key, exercise=quoted_exercise(course, say, exercise)), rung_name(rung, say)
                )
            case f.ProgramSaved(name=name) if (entry.writer, name) not in programs:
                programs.add((entry.writer, name))  # Once for each sitting, not for each autosave.
                event = Event(entry, "plain", say("story.program", name=name))
        if event:
            events.append(event)
    return events


def _decision(course: Course, entry: LogEntry, reply: str, say: Translator) -> Event | None:
    title, decided = partial(quoted_lesson, course, say), partial(Event, entry, "decision")
    unseen = (say("story.unseen_reply"), reply)
    match entry.fact:
        case f.Judged(verdict="block") as judged:
            why = say("story.blocked_why", rule=judged.rule) + (
                f" ({course.exercise_title(judged.exercise, say.locale)})" if judged.exercise else ""
            )
            evidence = [(say("story.evidence"), judged.evidence)] if judged.evidence else []
            return decided(say("story.blocked", rule=rule_name(judged.rule, say)), why, (unseen, *evidence))
        case f.HeldBack(lesson=lesson, trigger=trigger):
            why = say("story.held_back_why", title=title(lesson), trigger=trigger)
            return decided(say("story.held_back", title=title(lesson)), why, (unseen,))
        case f.Injected() as injected:
            cause = "tag" if injected.cause == "gap" and injected.evidence.startswith("[") else injected.cause
            values = {"lessons": say.join([*map(title, injected.lessons)]), "target": title(injected.target)}
            evidence_text = (
                course.exercise_title(injected.evidence, say.locale) if cause == "gap" else injected.evidence
            )
            headline = say("story.injected" if injected.lessons else "story.moved_up", **values)
            return decided(headline, say(f"story.injected_{cause}", evidence=evidence_text, **values))
        case f.TagDecided(refusal=str(refusal), tag=tag):
            return decided(say("story.tag_refused"), say(f"story.refusal_{refusal}"), ((say("story.tag"), tag),))
        case _:
            return None


def _activity(course: Course, entry: LogEntry, say: Translator) -> Event | None:
    title, named = partial(quoted_lesson, course, say), partial(quoted_exercise, course, say)
    good, bad, plain = partial(Event, entry, "good"), partial(Event, entry, "bad"), partial(Event, entry, "plain")
    match entry.fact:
        case f.PlacementEnded(placed=placed):
            return plain(say("story.placement", count=len(placed)), say.join([*map(title, placed)]))
        case f.LessonStarted(lesson=lesson):
            return plain(say("story.started", title=title(lesson)))
        case f.LessonWanted(lesson=lesson, by="student"):
            return plain(say("story.wanted", title=title(lesson)))
        case f.QuestionAnswered(lesson=lesson, right=False | None, placement=False):
            return bad(say("story.missed_question", title=title(lesson)))
        case f.ExplanationEnded(lesson=lesson, skipped=True):
            return plain(say("story.skipped", title=title(lesson)))
        case f.HintGiven(exercise=exercise, number=number):
            return plain(say("story.hint", number=number, exercise=named(exercise)))
        case f.Checked(passed=True, exercise=exercise):
            return good(say("story.check_passed", exercise=named(exercise)))
        case f.Checked(exercise=exercise) as check:
            return bad(
                say("story.check_failed", exercise=named(exercise)),
                mistake_name(course, exercise, mistake_of(check), say),
            )
        case f.Deferred(exercise=exercise):
            return bad(say("story.deferred", exercise=named(exercise)))
        case f.LessonDone(lesson=lesson, detour=detour):
            return good(say("story.detour_done" if detour else "story.done", title=title(lesson)))
        case f.ReviewEnded(lesson=lesson, outcome=outcome):
            return (plain if outcome == "put_off" else good)(say(f"story.review_{outcome}", title=title(lesson)))
        case f.CourseFinished():
            return good(say("story.finished"))
        case f.HandRaised(text=text):
            return plain(say("story.hand"), "", ((say("story.message"), text),))
        case f.Obeyed(directive=Note(text=text)):
            return plain(say("story.got_note"), "", ((say("story.message"), text),))
        case f.Obeyed(directive=Assign(lesson=lesson) as assign) if not is_stand_in(assign):
            return plain(say("story.got_assignment", title=title(lesson)))
        case f.Obeyed(directive=Excuse(exercise=exercise)):
            return plain(say("story.got_excuse", exercise=named(exercise)))
        case f.Obeyed(directive=SwitchAi(on=on)):
            return plain(say("story.ai_on" if on else "story.ai_off"))
        case f.RungReached(exercise=exercise, rung=2 | 3 | 4 as rung):
            return plain(say(f"story.rung_{rung}", exercise=named(exercise)), rung_name(rung, say))
        case f.VariantChosen(exercise=exercise, seed=seed) if exercise in course.exercises:
            prompt = course.task(exercise, say.locale, seed).prompt
            return plain(say("story.variant", exercise=named(exercise)), "", ((say("story.prompt"), prompt),))
        case f.PracticeOpened(lesson=lesson, exercise=exercise):
            return plain(say("story.practice", title=title(lesson), exercise=named(exercise)))
        case f.HelpLinesShown():
            return plain(say("story.help_lines"), say("story.help_lines_why"))
        case f.LikesTold(text=text) if text:
            return plain(say("story.likes"), "", ((say("story.message"), text),))
        case f.RemarksSwitched(on=on):
            return plain(say("story.remarks_on" if on else "story.remarks_off"))
        case f.ProgramDeleted(name=name):
            return plain(say("story.program_deleted", name=name))
        case _:
            return None
