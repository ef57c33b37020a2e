"""What the dashboard puts first, what its help says, and its language, theme and marks. All names are invented."""

import csv
import shutil

import pytest

from escola_tui.base.settings import load_settings
from escola_tui.base.translator import has
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.teacher.classes import class_named, create_class
from escola_tui.school.stored import facts as f
from escola_tui.ui.teacher import store
from escola_tui.ui.teacher.panes.pane import Pane
from tests.support.command import SAMPLE_COURSE
from tests.support.dashboard import dashboard, do
from tests.support.lab import checked, passing
from tests.support.screen import NARROW, WIDE, driving

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def confined(monkeypatch):
    monkeypatch.setattr(store, "must_ask", lambda course: False)


async def test_a_stuck_students_code_stands_beside_the_list_and_their_exercise_heads_the_others(room, sit, tmp_path):
    sit("Ana").send(*passing("greeting"))
    sit("João").send(f.ExerciseOpened(exercise="last-item"), *[checked("last-item", "return xs[/];")] * 3)
    async with driving(dashboard(tmp_path), WIDE) as user:
        await do(user, ("", "1 return xs[/];"), ("", "k Comment"), ("3", "the hardest first"))
        table = user.app.screen.tab.table
        assert [row.exercise for row in table.rows] == ["last-item", "greeting"]
        await do(user, ("s", "the whole course"))
        assert [row.exercise for row in table.rows] == ["greeting", "last-item", "add-arguments"]
        await user.pilot.resize_terminal(*NARROW)
        await do(user, ("1", "3 failed checks"))
        assert not user.reads("return xs[/];")


async def test_the_help_begins_with_the_screen_that_it_was_asked_on(room, tmp_path):
    room.exams.create("Exam 1", ["last-item"], 30)
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("<f1>", "Who needs you comes first"), ("", "v See or print join codes"))
        await do(user, ("<escape>5<f1>", "g Start an exam"))
        assert not user.reads("Hand raised")
        await do(user, ("<escape>\n", "2 Questions"), ("<f1>", "whoever cannot begin"))
        await do(user, ("<escape escape>1\n", "Timeline"), ("<f1>", "All that this student did"))
    assert all(has(f"dashboard.about_{pane.TOPIC}") for pane in Pane.__subclasses__())


async def test_an_open_exam_is_seen_from_any_tab_and_the_menu_lists_only_what_can_be_done(room, tmp_path):
    room.exams.create("Exam 1", ["last-item"], 30)
    room.exams.start("Exam 1")
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("", "5 Exams ●"), ("m", "▸ Exams"))
        user.app.screen.choose("group exams")
        await user.until_seen("Close an exam")
        assert not user.reads("make-up")
        await do(user, ("make-up", "Give a make-up exam"), ("<escape>5f", "Close “Exam 1”?"), ("<left>\n", "closed"))
        assert not user.reads("5 Exams ●")


async def test_an_assignment_shows_whose_computer_is_too_old(room, sit, tmp_path):
    room.coursework.assign(["arrays"])
    sit("Ana").send(*passing("greeting"))  # She works on, and never takes it.
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("4", "needs updating: Ana [/] Lúcia."))


async def test_the_language_and_the_theme_are_tried_on_and_kept(home, tmp_path, shoot):
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("theme\n", "High contrast"), ("\n<right>", "● Light"))
        await user.until(lambda: user.app.theme == "light")
        await user.press("escape")
        assert user.app.theme == "dark"
        await do(user, ("\n", "High contrast"), ("<left>\n<right ctrl+s>", "Criar uma turma"))
        await shoot(user, "first-time")
    assert (load_settings(home).language, load_settings(home).theme) == ("pt-BR", "light")
    create_class(home, tmp_path / "shared", "1º A", str(SAMPLE_COURSE))
    async with driving(dashboard(tmp_path, lang="pt-BR"), NARROW) as user:
        await shoot(user, "no-students")
        await do(user, ("midioma\n", "Alto contraste"), ("<right ctrl+s>", "1 Students"))


async def test_moodle_gets_the_column_that_the_teacher_chooses(room, tmp_path, documents):
    room.people.enrol([Person("Bia Reis", "03", "bia@example.org")])
    room.terms.save("Term 1", "variables..arrays")
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("6", "x Export"), ("x", "Format"), ("<right right ctrl+s>", "How does Moodle know"))
        await do(user, ("number\n", "Save as"), ("\n", "Written"))
    rows = list(csv.reader((documents / "1A-Term-1-grades-moodle.csv").read_text(encoding="utf-8").splitlines()))
    assert [row[0] for row in rows] == ["ID number", "01", "03", "02"]


async def test_a_course_that_has_moved_is_published_from_its_new_folder(home, tmp_path):
    first = shutil.copytree(SAMPLE_COURSE, tmp_path / "first")
    create_class(home, tmp_path / "shared", "1º A", str(first))
    moved = first.rename(tmp_path / "moved")
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("mpublish\n", "Course folder"), ("\n", "✘"))
        await do(user, (f"<end ctrl+u>{moved / 'course.toml'}\n", "Node in three steps"))
        await user.until(lambda: not user.reads("Course folder"))
    assert class_named(home, None).open().upkeep.course_source == str(moved)
