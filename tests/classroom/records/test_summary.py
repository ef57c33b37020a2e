import shutil
from datetime import UTC, date, datetime, timedelta

import pytest

from escola_tui.base.translator import LOCALES, Translator
from escola_tui.classroom.records.local_gradebook import LocalGradebook, courses_begun
from escola_tui.classroom.reports.recheck import check_again
from escola_tui.classroom.reports.spreadsheets import exercise_grid, grade
from escola_tui.classroom.reports.statistics import (
    exercise_attempts,
    exercise_statistics,
    mistake_name,
    progress_over_time,
)
from escola_tui.classroom.reports.timeline import timeline_of
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import Message
from escola_tui.school.stored.state import Diagnosis
from tests.support.command import SAMPLE_COURSE
from tests.support.lab import Lab, checked, passing

pytestmark = pytest.mark.slow

EN = Translator("en")
START = datetime(2030, 3, 4, 12, tzinfo=UTC)
BEGIN = f.PlacementEnded(placed=()), f.LessonStarted(lesson="variables"), f.ExerciseOpened(exercise="greeting")

ADDED = """
[[exercises]]
id = "extra"
prompt = { pt-BR = "Mostre 2.", en = "Print 2." }
solution = "console.log(2)"
cases = [{ stdout = "2" }]
"""


class Clock:
    now = START

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


def test_who_needs_me_comes_first_each_with_a_reason(tmp_path, clock):
    lab = Lab(
        tmp_path, people=[Person(name) for name in ("Ana", "Bia", "Caio", "Davi", "Eva", "Flor", "Gil")], clock=clock
    )
    clock.now += timedelta(hours=2)
    lab.sit("Ana").send(*BEGIN, f.CourseFinished(), at=START)
    lab.sit("Bia").send(*BEGIN, at=clock.now)
    lab.sit("Davi")
    lab.sit("Eva").send(*BEGIN, at=START)
    lab.sit("Flor").send(*BEGIN, *[checked("greeting")] * 3, checked("greeting", by_tutor=True), at=clock.now)
    lab.sit("Gil").send(*BEGIN, f.HandRaised(text="não\nentendi"), at=clock.now - timedelta(minutes=3))
    lab.room.collect()
    summaries = sorted(lab.room.summaries(), key=lambda summary: summary.urgency)
    assert [(s.student.name, s.status, s.reason(EN), s.heard_ago(EN)) for s in summaries] == [
        ("Gil", "hand", "não entendi", "3 min ago"),
        ("Flor", "stuck", "3 failed checks on Variables (1)", "just now"),
        ("Eva", "idle", "stopped at: Variables", "2 h ago"),
        ("Caio", "not_started", "has not used the code yet", "never"),
        ("Davi", "not_started", "has joined, and not studied yet", "never"),
        ("Bia", "working", "Variables", "just now"),
        ("Ana", "finished", "Course finished", "2 h ago"),
    ]
    assert all(summary.status_name(Translator(locale)) for summary in summaries for locale in LOCALES)


def test_a_note_lowers_a_hand_and_an_excuse_ends_being_stuck_at_once(lab):
    ana = lab.sit("Ana")
    ana.send(*BEGIN, *[checked("greeting")] * 3, f.Deferred(exercise="greeting"), f.HandRaised(text="oi"))
    lab.room.collect()
    lab.room.notes.send("Já vou", [lab.student("Ana").key])
    assert lab.summary("Ana").reason(EN) == "put off Variables (1)"
    lab.room.coursework.excuse("greeting")
    assert (lab.summary("Ana").status, len(lab.summary("Ana").waiting)) == ("working", 2)
    ana.obey()
    ana.send(f.HandRaised(text="de novo"))
    summary = lab.summary("Ana")
    assert (summary.hand, summary.waiting, summary.excused) == ("de novo", [], ["greeting"])
    assert summary.matches("AVILA luisa") and not summary.matches("caio")


def test_an_assignment_is_overdue_from_the_day_after_until_it_is_done(tmp_path, clock):
    lab = Lab(tmp_path, clock=clock)
    lab.room.coursework.assign_lesson("variables", START.astimezone().date())
    assert not lab.summary("Ana").overdue
    clock.now += timedelta(days=1)
    lab.sit("Caio").send(*passing("greeting"), f.LessonDone(lesson="variables"))
    assert lab.summary("Ana").overdue_lessons == ["variables"]
    assert not lab.summary("Caio").overdue


def test_levels_follow_the_course_and_progress_is_charted_by_day(tmp_path, clock):
    source = shutil.copytree(SAMPLE_COURSE, tmp_path / "course")
    lab = Lab(tmp_path, source, clock=clock)
    clock.now += timedelta(days=2)
    ana = lab.sit("Ana").write(f.PlacementEnded(placed=("variables",)), at=START)
    ana.send(*passing("last-item", how="helped"), f.LessonDone(lesson="arrays"), at=clock.now)
    assert lab.summary("Ana").tally.levels == {"variables": "placed", "arrays": "helped"}
    first = START.astimezone().date()
    days = [first + timedelta(days=n) for n in range(3)]
    assert progress_over_time(lab.room.summaries()) == list(zip(days, [1 / 3, 1 / 3, 2 / 3], strict=True))
    file = source / "lessons" / "arrays" / "lesson.toml"
    file.write_text(file.read_text(encoding="utf-8").replace("entry =", 'role = "review"\nentry ='), encoding="utf-8")
    lab.room.upkeep.publish()
    assert lab.summary("Ana").level("arrays") == "alone"
    assert isinstance(lab.summary("Ana").tally.mastered_on["arrays"], date)


def test_each_count_of_an_exercise_opens_the_code_behind_it(lab):
    glued = [checked("add-arguments", code, mistake=1, fault="wrong_output") for code in ("a + b", "b + a")]
    typo = checked("add-arguments", "consol", fault="error:ReferenceError")
    lab.sit("Ana").send(glued[0], typo, typo, typo, *passing("add-arguments"))
    lab.sit("Caio").send(glued[1])
    lab.room.collect()
    course = lab.room.course
    untried, _, found = exercise_statistics(course, lab.room.summaries())
    assert (untried.pass_rate, found.pass_rate, found.attempts) == (None, 0.5, 6)
    assert [(mistake_name(course, found.exercise, m.key, EN), m.students, m.checks) for m in found.mistakes] == [
        ("The values were joined, not added. What type are they?", 2, 2),
        ("fails with `ReferenceError`", 1, 3),
    ]
    behind = exercise_attempts(lab.room, found.exercise, found.mistakes[0].key)
    assert [(attempt.student.id, attempt.check.code) for attempt in behind] == [("00456", "a + b"), ("00789", "b + a")]
    assert len(exercise_attempts(lab.room, found.exercise, student=lab.student("Ana").key)) == 5


def test_checking_again_flags_the_passes_that_do_not_hold(lab):
    lab.sit("Ana").send(*passing("last-item", lab.room.course.exercises["last-item"].solution))
    lab.sit("Caio").send(*passing("last-item", "function ultimo(lista) { return 2; }"))
    lab.sit("João").send(checked("last-item"), f.Passed(exercise="last-item", how="alone"))
    lab.room.collect()
    findings = check_again(lab.room)
    assert [finding.verdict for finding in findings] == ["holds", "fails", "no_code"]
    assert "returns the wrong value" in findings[1].sentence(lab.room.course, EN)
    assert len(check_again(lab.room, [lab.student("João").key])) == 1


def test_without_a_class_progress_shows_and_conversations_do_not(lab):
    said = f.Said(message=Message(voice="student", text="segredo"), in_context=True)
    ana = lab.sit("Ana").write(*passing("greeting"), said, f.Judged(verdict="block", rule="r", reply="segredo"))
    ana.write(f.Recovered(state=ana.state))
    (course,) = courses_begun(lab.root / "seat-Ana")
    book = LocalGradebook(lab.root / "seat-Ana", course)
    assert book.collect().changed and not book.collect().changed
    (summary,) = book.summaries()
    assert (summary.student.name, summary.passed) == ("Ana Luísa D'Ávila", ["greeting"])
    assert "segredo" not in repr([summary.tally, book.entries(summary.student.key)])
    ana.write(checked("last-item"))
    assert book.collect().events == 1


def test_a_lesson_put_off_is_not_mastered_and_stays_overdue_until_it_is_passed_or_excused(tmp_path, clock):
    lab = Lab(tmp_path, clock=clock)
    lab.room.coursework.assign_lesson("variables", date(2030, 3, 1))
    ana = lab.sit("Ana")
    for seat in (ana, lab.sit("Caio")):
        seat.send(*BEGIN, f.Deferred(exercise="greeting"), f.LessonDone(lesson="variables"), at=START)
    summary = lab.summary("Ana")
    assert (summary.put_off, summary.mastered, len(summary.overdue)) == (["variables"], 0, 1)
    assert progress_over_time(lab.room.summaries()) == []
    clock.now += timedelta(days=3)
    ana.send(*passing("greeting"), at=clock.now)
    lab.room.coursework.excuse("greeting", [lab.student("Caio").key])
    assert [(s.put_off, s.mastered, s.overdue) for s in map(lab.summary, ("Ana", "Caio"))] == [([], 1, [])] * 2
    assert lab.summary("Ana").tally.mastered_on == {"variables": clock.now.astimezone().date()}


def test_an_exercise_added_to_a_finished_lesson_counts_only_where_it_is_assigned(tmp_path):
    source = shutil.copytree(SAMPLE_COURSE, tmp_path / "course")
    lab = Lab(tmp_path, source)
    lab.room.coursework.assign_lesson("variables", date(2020, 1, 1))
    ana = lab.sit("Ana")
    ana.send(*BEGIN, *passing("greeting"), f.LessonDone(lesson="variables"))
    assert grade(lab.summary("Ana")) == 33
    with (source / "lessons" / "variables" / "lesson.toml").open("a", encoding="utf-8") as file:
        file.write(ADDED)
    lab.room.upkeep.publish()
    assert (grade(lab.summary("Ana")), lab.summary("Ana").overdue) == (33, [])
    lab.room.coursework.assign_lesson("variables", date(2020, 1, 1))
    assert (grade(lab.summary("Ana")), len(lab.summary("Ana").overdue)) == (25, 1)
    ana.send(*passing("extra"))
    assert (grade(lab.summary("Ana")), grade(lab.summary("Ana"), 10), lab.summary("Ana").overdue) == (50, 5, [])
    assert grade(lab.summary("Caio"), 10) is None


@pytest.mark.parametrize("wrong_by", [-16 * 365, -3, 16 * 365])
def test_collections_under_a_wrong_teachers_clock_leave_no_wrong_date(tmp_path, clock, wrong_by):
    lab = Lab(tmp_path, clock=clock)
    ana, right = lab.sit("Ana"), START + timedelta(days=10)
    clock.now = right + timedelta(days=wrong_by)
    for fact in (f.LessonDone(lesson="variables"), f.HandRaised(text="oi")):
        ana.send(fact, at=right)
        lab.room.collect()
    clock.now = right + timedelta(minutes=20)
    summary = lab.summary("Ana")
    assert (summary.last_heard, summary.hands[0].at) == (right, right)
    assert summary.tally.mastered_on == {"variables": right.astimezone().date()}


def test_the_teacher_sees_the_rung_the_diagnosis_and_a_guided_pass(lab):
    diagnosis = Diagnosis(exercise="greeting", code="x", kind="text", lines=(1,), text="Look at line 1.")
    ana = lab.sit("Ana")
    ana.send(
        *BEGIN, *[checked("greeting")] * 3, f.Diagnosed(diagnosis=diagnosis), f.RungReached(exercise="greeting", rung=2)
    )
    summary = lab.summary("Ana")
    assert summary.reason(EN) == "3 failed checks on Variables (1) · rung 2: where to look"
    assert summary.tally.diagnosis == exercise_attempts(lab.room, "greeting")[0].diagnosis.text == "Look at line 1."
    ana.send(f.RungReached(exercise="greeting", rung=4), *passing("greeting", how="helped"))
    ana.send(f.ProgramSaved(name="jogo", code="1"), f.ExerciseReset(exercise="greeting"))
    summary, course = lab.summary("Ana"), lab.room.course
    assert (summary.guided, summary.tally.rungs, summary.tally.diagnosis) == (["greeting"], {"greeting": 4}, "")
    assert "guided" in exercise_grid(course, [summary], EN)[1] and exercise_statistics(course, [summary])[0].guided == 1
    assert [event.headline for event in timeline_of(course, lab.room.entries(summary.student.key), EN)][-4:] == [
        "Saw where to look in “Variables (1)”",
        "Got a puzzle for “Variables (1)”",
        "Passed “Variables (1)”, guided by a puzzle",
        "Worked on their own program “jogo”",
    ]


def test_the_end_of_a_log_is_the_same_however_it_arrived(lab):
    late, ana = lab.sit("Ana", "away"), lab.sit("Ana")
    for number in range(4):
        ana.send(*[checked("greeting"), f.RungReached(exercise="greeting", rung=2)] * (number * 3 + 1))
        lab.room.collect()
    late.send(*[checked("last-item")] * 30)
    key = lab.summary("Ana").student.key
    assert all(lab.room.latest_entries(key, count) == lab.room.entries(key)[-count:] for count in (1, 9, 40, 500))
