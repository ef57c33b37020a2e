import csv
import io
from datetime import timedelta

import openpyxl
import pytest

from escola_tui.base.translator import Translator
from escola_tui.classroom.records.marks import CaseScore, ExamResult, MarkedAnswer, rounded
from escola_tui.classroom.records.summary import Summary, class_progress
from escola_tui.classroom.records.tally import Tally
from escola_tui.classroom.reports.grades.explanation import details_of, sum_of
from escola_tui.classroom.reports.grades.export import grades_csv, grades_moodle, grades_xlsx
from escola_tui.classroom.reports.grades.marking import term_grades
from escola_tui.classroom.reports.spreadsheets import grade
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.class_facts import Redone
from escola_tui.school.stored.directives import Redo
from tests.support.command import SAMPLE_COURSE
from tests.support.course_copy import CourseCopy
from tests.support.lab import Lab, MovableClock, checked, passing

EN, PT = Translator("en"), Translator("pt-BR")
DAY = timedelta(days=1)


@pytest.fixture
def clock():
    return MovableClock()


@pytest.fixture
def lab(tmp_path, clock):
    lab = Lab(tmp_path, clock=clock)
    lab.room.terms.save("T", "variables..argv")
    return lab


def graded(lab, **rules):
    lab.room.collect()
    return term_grades(lab.room, lab.room.terms.save("T", **rules))


def grades(lab, **rules):
    return [one.grade() for one in graded(lab, **rules)]


def today(clock):
    return clock().astimezone().date()


def test_the_grade_is_the_share_passed_of_the_terms_own_lessons_and_none_with_no_work(lab):
    lab.sit("Ana").send(*passing("greeting"), *passing("last-item", how="helped"))
    lab.sit("Caio").send(checked("greeting"))
    lab.sit("João").obey()
    assert grades(lab) == [6.67, 0, None]
    assert grades(lab, lessons="variables..arrays", scale=100) == [100, 0, None]
    assert (rounded(6.125), rounded(2.675)) == (6.13, 2.68)


def test_placed_lessons_earn_nothing_unless_the_teacher_says_so(lab):
    lab.sit("Ana").send(f.PlacementEnded(placed=("variables", "arrays", "argv")))
    lab.sit("Caio").send(f.PlacementEnded(placed=("variables",)), *passing("last-item"))
    assert [grades(lab, placed=rule)[:2] for rule in ("zero", "omit", "full")] == [[0, 3.33], [None, 5], [10, 6.67]]
    lab.room.coursework.assign(["variables"])
    assert grades(lab)[:2] == [6.67, 3.33]


def test_late_work_stays_on_record_and_earns_what_the_rule_says(lab, clock):
    lab.room.coursework.assign(["variables..arrays"], due=today(clock))
    lab.sit("Ana").send(*passing("greeting"), *passing("last-item"))
    caio = lab.sit("Caio")
    caio.send(*passing("greeting"))
    clock.ahead = 2 * DAY
    caio.send(*passing("last-item"), at=clock())
    assert grades(lab)[:2] == [6.67, 6.67] and grades(lab, late=0.5)[:2] == [6.67, 5]
    assert [one.sentence(EN) for one in class_progress(lab.room.summaries())] == ["2 of 3 done · 1 late · 1 overdue"]
    assert details_of(graded(lab)[1], EN)[1] == ("Arrays (1)", "passed, late", "0.5")
    assert grades(lab, ends=today(clock) - DAY)[:2] == [6.67, 3.33]
    lab.room.coursework.reschedule("1", None, today(clock))
    assert grades(lab, ends=None)[:2] == [6.67, 6.67]
    lab.room.coursework.withdraw("1")
    assert class_progress(lab.room.summaries()) == []


def test_work_done_in_time_and_delivered_late_is_not_late(lab, clock):
    lab.room.coursework.assign(exercises=["greeting"], due=today(clock))
    ana = lab.sit("Ana").write(*passing("greeting"))
    clock.ahead = 5 * DAY
    ana.link.sync()
    assert grades(lab, late=0)[0] == 3.33


def test_a_guided_pass_an_excuse_and_a_redo(lab):
    ana, key = lab.sit("Ana"), [lab.student("Ana").key]
    ana.send(f.RungReached(exercise="greeting", rung=4), *passing("greeting", how="helped"), *passing("last-item"))
    lab.room.coursework.excuse("add-arguments", key)
    assert (grades(lab)[0], grades(lab, guided=0.5)[0]) == (10, 7.5)
    lab.room.coursework.redo("greeting", key)
    assert grades(lab)[0] == 5 and lab.summary("Ana").notices(EN) == ["to redo: Variables (1)"]
    (redo,) = ana.received(Redo)
    ana.send(f.ExerciseReset(exercise="greeting"), *passing("greeting"), Redone(redo=redo.id, exercise="greeting"))
    assert grades(lab)[0] == 10 and lab.summary("Ana").notices(EN) == []


def test_an_exam_weighs_in_once_it_is_given_and_an_override_keeps_the_sum(lab):
    room, ana = lab.room, lab.sit("Ana")
    ana.send(*passing("greeting"))
    lab.sit("Caio").send(*passing("greeting"))
    room.exams.create("Prova", ["last-item"], 30, scale=100)
    assert grades(lab, exams=["Prova"], exercises_weight=60, exams_weight=40) == [3.33, 3.33, None]
    room.exams.start("Prova")
    ana.answer(last_item=room.course.task("last-item", "en").solution)
    room.exams.close("Prova")
    room.terms.override("T", lab.student("Caio").key, 7, "=oral exam")
    assert grades(lab) == [6, 7, None]
    first, second, _ = found = graded(lab)
    assert sum_of(first, PT)[-1] == "Nota: 3,33 × 60% + 10 × 40% = 6 de 10"
    assert "Prova: not taken" in sum_of(second, EN)[1] and sum_of(second, EN)[-1].endswith(": =oral exam")

    sheet = openpyxl.load_workbook(io.BytesIO(grades_xlsx(found, ["a rule"], EN, 100))).worksheets[0]
    rows = [dict(zip(next(sheet.values), row, strict=True)) for row in sheet.values][1:]
    assert [(row["Student ID"], row["Grade (0 to 100)"], row["Exercises"], row["Prova"]) for row in rows] == [
        ("00456", 60, 33.33, 100),
        ("00789", 70, 33.33, None),
        ("00123", None, None, None),
    ]
    assert not any(cell.data_type == "f" for row in sheet.rows for cell in row)
    line = list(csv.reader(io.StringIO(grades_csv(found, PT).decode("utf-8-sig")), delimiter=";"))[2]
    assert (line[3:5], line[-1]) == (["7", "3,33"], "'=oral exam")
    assert grades_moodle(found, PT, 2.5).data.decode().splitlines()[1].endswith(",1.5")


def test_a_student_who_left_keeps_a_grade_and_is_out_of_the_figures(lab):
    lab.room.coursework.assign(["variables"])
    lab.sit("Ana").send(*passing("greeting"))
    lab.room.collect()
    lab.room.people.mark_left(lab.student("Ana").key)
    assert grades(lab) == [None, None] and class_progress(lab.room.summaries())[0].sentence(EN) == "0 of 2 done"
    ana = term_grades(lab.room, lab.room.terms.called("T"), with_left=True)[0]
    assert (ana.grade(), ana.has_left) == (3.33, True)


def test_an_exercise_added_later_counts_only_when_assigned_and_a_harder_one_stands_for_the_rest(tmp_path):
    course = CourseCopy(SAMPLE_COURSE, tmp_path / "course")
    course.replace("course.toml", "format = 1", "format = 2")
    extra = '\n[[exercises]]\nid = "{}"\nrole = "{}"\nprompt.en = "One."\nprompt.pt-BR = "Um."\n'
    extra += 'solution = "console.log(1)"\ncases = [{{ stdout = "1\\n" }}]\n'
    course.append("variables/lesson.toml", extra.format("new", "required") + extra.format("hard", "harder"))
    lab = Lab(tmp_path, course.folder)
    lab.sit("Ana").send(*passing("greeting"), f.LessonDone(lesson="variables"))
    lab.sit("Caio").send(*passing("hard"))
    lab.sit("João").send(*passing("greeting"), *passing("hard", how="helped"))
    assert grades(lab, lessons="variables..variables") == [10, 10, 5]
    lab.room.coursework.assign(["variables"])
    assert grades(lab) == [5, 10, 5]


def test_the_reports_grade_does_not_fall_for_a_student_of_the_first_release(lab, clock):
    course = load_course(find_course("python"))
    added = [("functions", course.exercises["hello-world"].replace(id=f"new-{n}")) for n in range(100)]
    passed = ["hello-world", "door-sign", "minutes-in-a-week", "pizza-split", "cinema-total", "piggy-bank"]
    tally = Tally(events=1, outcomes=dict.fromkeys(passed, "alone"), levels={"f-strings": "placed"})
    old, *new = (
        grade(Summary(lab.student("Ana"), course.with_exercises(added), tally.replace(**signs), True, (), clock()))
        for signs in ({"began_in": 1}, {"began_in": 2}, {"passes": {today(clock): ("new-0",)}})
    )
    assert old == round(100 * 8 / 56) and max(new) < old


def test_an_exams_grade_rounds_a_half_upwards_as_a_terms_does():
    answer = MarkedAnswer("sum", "Sum", "", "", points=2.5, score=CaseScore(passed=1, total=4, credit=0.25))
    assert ExamResult(presence=None, scale=10, answers=(answer,)).grade == 0.63
