"""A term by the dashboard's keys: assignments, comments, an exam, the grades, copying and the projector."""

from datetime import date

import openpyxl
import pytest

from escola_tui.classroom.teacher.classes import class_named, create_class
from escola_tui.school.stored import directives as d
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.class_facts import CommentAnswered, Pasted
from escola_tui.ui.teacher import store
from tests.support.command import SAMPLE_COURSE
from tests.support.dashboard import dashboard, do
from tests.support.lab import checked, passing
from tests.support.screen import GREETING, LAST_ITEM, NARROW, driving

pytestmark = pytest.mark.slow

OFF_BY_ONE = "function ultimo(lista) {\n  return lista[lista.length];\n}\n"
ODD = """\
function ultimo(lista) {
  let achado = null;
  let i = 0;
  while (i < lista.length) {
    if (i + 1 === lista.length) { achado = lista[i]; }
    i++;
  }
  return achado;
}
"""


@pytest.fixture(autouse=True)
def confined(monkeypatch):
    """The journeys are the same on a system whose kernel cannot confine code, which one test covers."""
    monkeypatch.setattr(store, "must_ask", lambda course: False)


async def test_an_assignment_keeps_its_form_through_wrong_values_and_is_followed_and_withdrawn(room, sit, tmp_path):
    ana = sit("Ana")
    ana.send(*passing("greeting"), *passing("last-item"))
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("4", "Nothing is assigned"), ("+", "From lesson"), ("<ctrl+s>", "Choose a lesson or some"))
        await do(
            user,
            ("\n", "3. process.argv"),
            ("variables\n", "To lesson"),
            ("\n", "Type to"),
            ("arrays\n", "in place of"),
        )
        await do(user, ("<down>2031-05-06\n31/31\nWeek [/]<ctrl+s>", "31/31"))
        assert user.reads("✘") and user.reads("Week [/]") and user.reads("2. Arrays")
        await do(
            user, ("<ctrl+u>2031-05-01<ctrl+s>", "comes before the start"), ("<backspace>9<ctrl+s>", "1 of 2 done")
        )
        (given,) = ana.received(d.SetAssignment)
        assert (given.lessons, given.start, given.due) == (("variables", "arrays"), date(2031, 5, 6), date(2031, 5, 9))
        await do(user, ("\n", "✔ Ana [/] Lúcia"), ("<escape>r", "Due on"), ("\n2031-06-01<ctrl+s>", "2031-06-01 ━"))
        await do(user, ("<delete>", "Withdraw “Week [/]”?"), ("<left>\n", "Nothing is assigned"))
        await do(user, ("mredo\n", "opens again"), ("\n", "Type to"), ("arrays\n", "Enter changes whom"))
        await do(user, ("\n", "for whom?"), ("ana\n", "opens again"), ("No at()<ctrl+s>", "Sent to Ana"))
    assert ana.received(d.WithdrawAssignment) and [one.note for one in ana.received(d.Redo)] == ["No at()"]


async def test_a_comment_goes_on_the_chosen_line_and_its_answer_comes_back_beside_it(room, sit, tmp_path, shoot):
    joao = sit("João")
    pasted = Pasted(exercise="last-item", sitting="", lines=12, characters=300)
    joao.send(f.ExerciseOpened(exercise="last-item"), pasted, checked("last-item", OFF_BY_ONE))
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("/joao\n\n", "12 lines"), ("2", "Arrays (1) #1"), ("k", "Line 1"), ("\n", "✘"))
        await do(
            user, ("<down>Which is xs[i] [/]?\n", "You › Which is xs[i] [/]? (on its way)"), ("<escape>", "Attempts")
        )
        (comment,) = joao.received(d.CommentOnLine)
        assert (comment.line, comment.code, comment.exercise) == (2, OFF_BY_ONE, "last-item")
        joao.obey()
        joao.send(CommentAnswered(comment=comment.id, exercise="last-item", text="One too far"))
        await user.app.store.collect()
        await do(user, ("5", "lista[lista.length]; You › Which is xs[i] [/]? Answer › One too far"))
        await do(user, ("k", "Line 2"))
        await shoot(user, "comment")
        await do(user, ("<escape escape>", "↩"))


async def test_an_own_exercise_is_proved_and_its_form_survives_a_failing_solution_and_a_stray_esc(home, room, tmp_path):
    create_class(home, tmp_path / "b", "1º B", str(SAMPLE_COURSE))
    async with driving(dashboard(tmp_path, "--class", "1A"), NARROW) as user:
        await do(user, ("mwrite own\n", "Your solution"), ("Double\nReturn twice `n`.<tab>", "A program or a function"))
        await user.paste("function dobro(n) { return 2 * m; }", wait=False)
        await do(user, ("<tab>1\n2\n5\n9<ctrl+s>", "The solution fails on the input"), ("<escape>", "will be lost"))
        await do(
            user,
            ("\n", "Return twice"),
            ("<shift+tab end left left left backspace>n<ctrl+s>", "With 9 (hidden in an exam): 18"),
        )
        await do(
            user,
            ("\n", "“Double” is saved"),
            ("5+", "Minutes"),
            ("Quiz\n\n", "Return twice"),
            ("\n<tab>", "Each student's clock"),
        )
        await do(
            user, ("<tab tab tab>\n", "which classes?"), ("1B\n<tab>", "1º A and 1º B"), ("<ctrl+s>", "not started")
        )
    for name in ("1A", "1B"):
        opened = class_named(home, name).open()
        (own,), (exam,) = opened.own_exercises.all(), opened.exams.all()
        assert (own.lesson, own.inputs, exam.exercises) == (None, ("1", "2", "5", "9"), (own.id,))


async def test_an_exam_is_given_and_the_term_is_closed_with_its_grades(room, sit, tmp_path, documents, opened):
    ana, joao = sit("Ana"), sit("João")
    ana.send(*passing("greeting", GREETING))
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("6", "no term yet"), ("+", "Highest grade"), ("\n<down>\n", "Type to"), ("arrays\n", "Ends on"))
        await do(user, ("\n60:40<ctrl+s>", "Grade: 5 of 10"), ("5+", "Minutes"), ("Exam 1\n\n", "Tick"))
        await do(
            user,
            ("arrays\n", "1 ticked"),
            ("<tab>", "Each student's clock"),
            ("soon<ctrl+s>", "does not do as minutes"),
        )
        await do(user, ("<ctrl+u>30<ctrl+s>", "not started"))
        assert not ana.received(d.StartExam)
        await do(user, ("g", "30 minutes run from"), ("<ctrl+s>", "not taken yet: 2"))
        ana.answer(last_item=LAST_ITEM)
        await user.app.store.collect()
        await do(user, ("", "writing: 1"), ("", "› João Sá ? their computer has not taken it"))
        ana.send(f.HandRaised(text="My screen froze"))
        await user.app.store.collect()
        await do(user, ("", "hand raised"))  # The rows are sorted again, and the cursor would keep to its student.
        await do(user, ("<home>", "▲ “My screen froze”"), ("l", "No longer waiting for you: Ana"))
        await do(user, ("x", "Extra minutes"), ("15\n", "15 min extra"), ("f", "Still writing: Ana"))
        await do(user, ("<left>\n", "Leave it open"), ("everyone\n", "mean 10"), ("\n", "return lista.at(-1)"))
        assert user.reads("passes")
        await do(user, ("<escape>", "missed it: 1"), ("g", "for those who missed it"), ("<ctrl+s>", "not taken yet: 1"))
        joao.answer(last_item=OFF_BY_ONE)
        await user.app.store.collect()
        await do(user, ("", "writing: 1"))
        await do(user, ("f", "Still writing: João"), ("<left>\n", "mean 5"), ("<escape>6", "5 × 60% + 10 × 40% = 7"))
        await do(
            user, ("\n", "Arrays (1) · not done"), ("<escape down>o", "Reason"), ("6,5<ctrl+s>", "needs its reason")
        )
        await do(
            user, ("\nOral exam<ctrl+s>", "6.5*"), ("x", "Format"), ("\n100<ctrl+s>", "Save as"), ("\n", "Open it")
        )
        await do(
            user, ("\n", "Set grade"), ("mparents\n", "parents' meeting"), ("<ctrl+s>", "Save as"), ("\n", "Open it")
        )
    assert opened == [documents / "1A-Term-1-grades.xlsx"]
    rows = list(openpyxl.load_workbook(opened[0]).worksheets[0].values)
    assert [(row[0], row[2]) for row in rows[1:]] == [("Ana [/] Lúcia", 70), ("João Sá", 65)]
    assert "Oral exam" in (documents / "1A-pages.html").read_text(encoding="utf-8")


async def test_where_the_kernel_cannot_confine_it_no_answer_runs_before_the_teacher_agrees(
    room, sit, tmp_path, monkeypatch
):
    monkeypatch.setattr(store, "must_ask", lambda course: True)
    room.exams.create("Exam 1", ["last-item"], 30)
    room.terms.save("Term 1", "variables..arrays", ["Exam 1"])
    room.exams.start("Exam 1")
    sit("Ana").answer(last_item=LAST_ITEM)
    room.exams.close("Exam 1")
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("5\n", "v Mark"), ("<escape>6", "runs the students' code"), ("v", "cannot confine"))
        assert not list(tmp_path.glob("home/classes/*/marks.json"))
        await do(user, ("<left>\n", "0 × 50% + 10 × 50% = 5"))


async def test_copies_stand_side_by_side_with_the_caveat(room, sit, tmp_path):
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("mplagiarism\n", "No two students"))
        sit("João").send(*passing("last-item", ODD))
        sit("Ana").send(*passing("last-item", ODD.replace("achado", "r")))
        await user.app.store.collect()
        await do(user, ("\n3x", "not a verdict"))
        assert any("let achado = null" in line and line.find("let r =") > 40 for line in user.sees.split("\n"))


async def test_a_common_mistake_is_projected_run_and_stepped_through_with_no_name_in_sight(room, sit, tmp_path):
    for name in ("Ana", "João"):
        sit(name).send(f.ExerciseOpened(exercise="last-item"), checked("last-item", f"// by {name}\n{OFF_BY_ONE}"))
    async with driving(dashboard(tmp_path), NARROW) as user:
        for step in (("3v", "2 of 2 missed"), ("\n", "What was asked"), ("<f5>", "undefined"), ("<f6>", "Variables")):
            await do(user, step)
            assert user.reads("lista[lista.length]") and not user.reads("Ana") and not user.reads("João")


async def test_the_menu_opens_short_and_finds_an_action_by_a_teachers_own_words(room, tmp_path):
    async with driving(dashboard(tmp_path, lang="pt-BR"), NARROW) as user:
        await do(user, ("m", "Notas e relatórios"))
        assert not user.reads("Apagar um aluno")
        for typed, action in {"cola": "copying", "reuniao de pais": "pages", "nova prova": "new_exam"}.items():
            await do(user, (f"<ctrl+u>{typed}", typed))
            assert user.app.screen.highlighted.value == action
        await do(user, ("<ctrl+u up up up up up>\n", "Apagar um aluno"))
