import shutil
from datetime import UTC, date, datetime, timedelta

import pytest

from escola_tui.base.translator import LOCALES, Translator
from escola_tui.classroom.records.local_gradebook import LocalGradebook, courses_begun
from escola_tui.classroom.reports.recheck import check_again
from escola_tui.classroom.reports.statistics import attempts_at, exercise_statistics, mistake_name, progress_over_time
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import Message
from tests.support.command import SAMPLE_COURSE
from tests.support.lab import Lab, checked, passing

EN = Translator("en")
START = datetime(2030, 3, 4, 12, tzinfo=UTC)
BEGIN = f.PlacementEnded(placed=()), f.LessonStarted(lesson="variables"), f.ExerciseOpened(exercise="greeting")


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
        ("Flor", "stuck", "3 failed checks on greeting", "just now"),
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
    lab.room.note("Já vou", [lab.student("Ana").key])
    assert lab.summary("Ana").reason(EN) == "put off greeting"
    lab.room.excuse("greeting")
    assert (lab.summary("Ana").status, len(lab.summary("Ana").waiting)) == ("working", 2)
    ana.obey()
    ana.send(f.HandRaised(text="de novo"))
    summary = lab.summary("Ana")
    assert (summary.hand, summary.waiting, summary.excused) == ("de novo", [], ["greeting"])
    assert summary.matches("AVILA luisa") and not summary.matches("caio")


def test_an_assignment_is_overdue_from_the_day_after_until_it_is_done(tmp_path, clock):
    lab = Lab(tmp_path, clock=clock)
    lab.room.assign("variables", START.astimezone().date())
    assert not lab.summary("Ana").overdue
    clock.now += timedelta(days=1)
    lab.sit("Caio").send(*passing("greeting"), f.LessonDone(lesson="variables"))
    assert [assignment.lesson for assignment in lab.summary("Ana").overdue] == ["variables"]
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
    lab.room.publish()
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
    behind = attempts_at(lab.room, found.exercise, found.mistakes[0].key)
    assert [(attempt.student.id, attempt.check.code) for attempt in behind] == [("00456", "a + b"), ("00789", "b + a")]
    assert len(attempts_at(lab.room, found.exercise, student=lab.student("Ana").key)) == 5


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
