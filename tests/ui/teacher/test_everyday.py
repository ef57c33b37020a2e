"""What a teacher meets in any week: long names, a raised hand, a short date, an exam given before its term."""

from datetime import date

import pytest

from escola_tui.authoring.own_exercise import ExerciseForm, prove
from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.teacher.classes import class_named, create_class
from escola_tui.classroom.teacher.typed_values import due_date
from escola_tui.school.stored import directives as d
from escola_tui.school.stored import facts as f
from escola_tui.ui.teacher import own_files, store
from escola_tui.ui.teacher.names import shortened
from tests.support.command import SAMPLE_COURSE
from tests.support.dashboard import dashboard, do
from tests.support.lab import checked, passing
from tests.support.screen import LAST_ITEM, NARROW, driving

pytestmark = pytest.mark.slow

LONG = "Ana Beatriz dos Santos Oliveira"  # Invented, as all the names here are.


@pytest.fixture(autouse=True)
def confined(monkeypatch):
    monkeypatch.setattr(store, "must_ask", lambda course: False)


@pytest.mark.parametrize(
    ("name", "width", "shown"),
    [
        (LONG, 31, LONG),
        (LONG, 30, "Ana Beatriz Santos Oliveira"),
        (LONG, 24, "Ana Beatriz S. Oliveira"),
        (LONG, 18, "Ana B. S. Oliveira"),
        (LONG, 17, "Ana B. Oliveira"),
        (LONG, 5, "Ana Oliveira"),
        ("CARLA DE ALBUQUERQUE", 17, "CARLA ALBUQUERQUE"),
        ("Maximiliano Vasconcelos", 10, "Maximiliano Vasconcelos"),
    ],
)
def test_a_long_name_loses_its_middle_first(name, width, shown):
    assert shortened(name, width) == shown


async def test_students_whose_names_begin_alike_are_told_apart_in_every_table(room, tmp_path):
    room.people.enrol([Person(LONG, "03", roll=3), Person("Ana Beatriz dos Santos Souza", "04", roll=4)])
    room.coursework.assign(["arrays"])
    room.exams.create("Exam 1", ["last-item"], 30)
    room.exams.start("Exam 1")
    room.terms.save("Term 1", "variables..arrays")
    async with driving(dashboard(tmp_path), NARROW) as user:
        for keys, heading in (
            ("1", "Reason"),
            ("2", "placed"),
            ("6", "Grade"),
            ("4\n", "Close"),
            ("<escape>5\n", "2 Questions"),
        ):
            await do(user, (keys, heading))
            await user.until(lambda: user.reads("Souza") and user.reads("Oliveira"))


async def test_a_raised_hand_is_replied_to_with_its_question_in_view(room, sit, tmp_path):
    joao = sit("João")
    joao.send(f.ExerciseOpened(exercise="last-item"), checked("last-item", "return xs;"), f.HandRaised(text="Why [/]?"))
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("", "r Reply"), ("k", "Line 1"), ("<escape>r", "João Sá: “Why [/]?” Your reply"))
        await do(user, ("Count from 0\n", "Sent to João Sá"), ("", "n Note"))
        assert not user.reads("hand raised")
    assert [note.text for note in joao.received(d.Note)] == ["Count from 0"]


@pytest.mark.parametrize(
    ("today", "typed", "meant"),
    [
        (date(2030, 2, 10), "15/12", date(2030, 12, 15)),
        (date(2030, 5, 10), "1/4", date(2030, 4, 1)),
        (date(2030, 12, 10), "15/01", date(2031, 1, 15)),
        (date(2031, 11, 10), "29/02", date(2032, 2, 29)),
    ],
)
def test_a_date_with_no_year_is_of_this_year_unless_that_is_long_past(today, typed, meant):
    assert due_date(typed, Translator("pt-BR"), today) == meant


@pytest.mark.parametrize(("typed", "locale"), [("31/02", "pt-BR"), ("0/0", "pt-BR"), ("03/04", "en")])
def test_a_date_with_no_year_is_refused_if_it_is_impossible_or_has_two_readings(typed, locale):
    with pytest.raises(BadInput, match="bad_date"):
        due_date(typed, Translator(locale), date(2030, 2, 10))


async def test_tab_4_names_who_owes_a_redo_and_a_pace_that_holds_an_assignment_back_says_so(room, sit, tmp_path):
    sit("Ana").send(*passing("greeting"))
    room.coursework.assign(["argv"])
    room.coursework.redo("greeting", [room.student_called("Ana").key])
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("4", "Yet to redo “Variables (1)”: Ana [/] Lúcia."), ("p", "Up to lesson"), ("\n", "2. Arrays"))
        await do(user, ("arrays\n", "Enter changes whom"), ("<ctrl+s>", "The class's pace does not"))
        for exercise in ("last-item", "add-arguments"):
            room.coursework.redo(exercise)
        await user.app.store.collect()
        await user.until_seen("Yet to be redone: Variables (1) (1), Arrays (1) (2)")


async def test_an_exam_given_before_its_term_is_proposed_for_it_and_is_pointed_out_if_it_counts_in_none(
    room, sit, tmp_path
):
    room.exams.create("Exam 1", ["last-item"], 30)
    room.exams.start("Exam 1")
    sit("Ana").answer(last_item=LAST_ITEM)
    room.exams.close("Exam 1")
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("6+", "Exams that count Exam 1"), ("<ctrl+s>", "0 × 50% + 10 × 50% = 5"))
        assert not user.reads("counts in no term")
        await do(user, ("o", "Computed grade: 5"), ("<escape>r", "Exams that count"))
        await do(user, ("<tab tab tab delete ctrl+s>", "Exam 1 counts in no term"))
        await do(user, ("5\n", "1. Arrays (1) · 10 out of 10"), ("o", "Computed grade: 10"))


async def test_a_term_for_several_classes_counts_a_proposed_exam_only_where_there_is_one(home, room, tmp_path):
    room.exams.create("Exam 1", ["last-item"], 30)
    create_class(home, tmp_path / "b", "1º B", str(SAMPLE_COURSE))
    async with driving(dashboard(tmp_path, "--class", "1A"), NARROW) as user:
        await do(user, ("6+", "Exams that count Exam 1"), ("<shift+tab shift+tab>\n", "which classes?"))
        await do(user, ("1B\n<tab>", "1º A and 1º B"), ("<ctrl+s>", "x Export"))
    assert [len(class_named(home, name).open().terms.all()[0].exams) for name in ("1A", "1B")] == [1, 0]


async def test_a_long_statement_is_whole_as_soon_as_its_exercise_is_opened_for_editing(room, tmp_path):
    statement = "Return twice the number that the function is given, whatever its sign."
    form = ExerciseForm("Double", statement, "function dobro(n) { return 2 * n; }", ("1", "2", "5", "9"))
    proved = prove(form, room.course.file.language, Translator("en"))
    room.own_exercises.save(proved.exercise, proved.inputs, proved.visible, None)
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("medit exercise\n", "Your solution"), ("", "sign."))


async def test_enter_on_a_folder_goes_into_it_where_a_file_is_wanted(room, tmp_path):
    (folder := tmp_path / "lists").mkdir()
    (folder / "class.csv").write_text("Name\nBia Reis\n", encoding="utf-8")
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("mroster\n", "Which file"), (f"{folder}\n", "class.csv"), ("", f"↑ {tmp_path.name[:20]}"))
        await user.press("enter", wait=False)
        await user.until(lambda: user.app.screen.options.highlighted == 0 and not user.app.screen.is_busy)
        await do(user, ("\n", "Bia Reis · new"))


async def test_a_first_step_is_done_though_no_program_opens_its_file(room, tmp_path, monkeypatch):
    def refuse(file):
        raise BadInput("teacher.cannot_open", path=file)

    monkeypatch.setattr(own_files, "open_file", refuse)
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("mfirst steps\n", "○ Print the codes"), ("\n", "Save as"), ("\n", "cut out"))
        await do(user, ("\n", "No program"), ("\n", "✔ Print the codes"))
