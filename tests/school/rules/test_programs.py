"""Own programs, examples, the console and kept files, on the pure school."""

from dataclasses import replace

import pytest

from escola_tui.curriculum.course import Lesson, Step
from escola_tui.school.core import inputs as i
from escola_tui.school.core.effects import AskTutor, RunCode, TraceCode, TryLine
from escola_tui.school.cue import cue
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import MAX_KEPT_BYTES, MAX_PROGRAMS
from escola_tui.study.briefing import guarded_now
from tests.support.scripted_student import ScriptedStudent, make_course

COURSE = make_course({"a": [], "b": ["a"], "c": ["b"]})
TWO_EXAMPLES = "```python\nprint(1)\n```\n\n```output\n1\n```\n\n- Also:\n\n  ```py stdin=3\n  x = input()\n  ```"


def at_exercise(**options):
    return ScriptedStudent(COURSE, placement=False, **options).type("/skip")


def lesson_part(state):
    return state.replace(programs={}, files={}, context=(), shown=(), usage=None)


def test_playing_leaves_the_lesson_untouched():
    student = at_exercise().type("/code", "mine", "/end")
    before = student.state
    student.type("/play game", "/code", "print('hi')", "/end", "/next", "/skip", "/check", "/hint", "/stuck", "/run x")
    assert [(job.code, job.argv) for job in student.asked(RunCode)] == [("print('hi')\n", ("x",))]
    student.type("/back")
    assert student.state.programs == {"game": "print('hi')\n"}
    assert lesson_part(student.state) == lesson_part(before) and "Do a-1." in student.heard


def test_a_program_opens_during_the_placement_and_a_line_is_then_no_answer():
    student = ScriptedStudent(COURSE).type("/play", "7")
    assert cue(student.context, student.state, student.input_state) == "waiting"
    assert student.state.placement == () and list(student.state.programs) == ["scratch"]


@pytest.mark.parametrize(("typed", "name"), [("meu jogo", "meu_jogo"), ("ação.py", "ação"), ('"QUIZ"', "Quiz")])
def test_a_name_is_tidied_and_found_in_any_case(typed, name):
    assert at_exercise().type("/play Quiz", f"/play {typed}").input_state.program == name


@pytest.mark.parametrize("typed", ["../x", "a/b", "a\\b", ".", "-x", "x" * 41, "a:b"])
def test_a_name_that_is_no_plain_file_name_is_refused(typed):
    student = at_exercise().type(f"/play {typed}")
    assert "can't be a name" in student.heard and student.state.programs == {}


def test_play_with_no_name_returns_to_the_program_changed_last():
    student = at_exercise().type("/play one", "/play two").send(i.ProgramEdited("one", "x")).come_back()
    assert student.input_state.program is None
    assert student.type("/play").input_state.program == "one"


def test_renaming_keeps_the_code_and_replaces_no_other_program():
    student = at_exercise().type("/play other", "/play one").send(i.ProgramEdited("one", "x")).type("/rename other")
    assert "already have" in student.heard
    assert student.type("/rename two").state.programs == {"other": "", "two": "x"}


def test_a_deleted_programs_code_stays_in_the_chat():
    student = at_exercise().type("/play one").send(i.ProgramEdited("one", "precious")).type("/delete one")
    assert student.state.programs == {} and student.input_state.program is None
    assert "precious" in student.facts(f.Said)[-1].message.text


def test_beyond_the_limit_a_new_program_is_refused_and_the_others_still_save():
    student = at_exercise()
    student.state = student.state.replace(programs={f"p{n}": "" for n in range(MAX_PROGRAMS)})
    assert str(MAX_PROGRAMS) in student.type("/play extra").heard and student.input_state.program is None
    assert student.send(i.ProgramEdited("p0", "x")).state.programs["p0"] == "x"


def with_examples():
    lesson = replace(COURSE.lessons["a"], steps_by_locale={"en": (Step("One", TWO_EXAMPLES), Step("Two", "Text."))})
    return ScriptedStudent(replace(COURSE, lessons=COURSE.lessons | {"a": lesson}), placement=False)


def test_an_example_opens_unsaved_and_never_over_the_students_own_changes():
    student = with_examples().type("/open 2", "/run")
    assert student.asked(RunCode)[0].code == "x = input()\n" and student.state.programs == {}
    student.send(i.ProgramEdited("example", "changed")).come_back().type("/open")
    assert student.input_state.program == "example_2" and student.state.programs == {"example": "changed"}


def test_the_steps_example_can_be_traced_but_not_an_open_questions_code():
    student = with_examples().type("/trace")
    assert student.asked(TraceCode)[0].run.code == "print(1)\n"
    assert not ScriptedStudent(COURSE).type("/trace").asked(TraceCode)
    assert not ScriptedStudent(COURSE).type("/open").input_state.program


def test_a_wrong_prediction_can_be_stepped_through_until_the_student_writes_code():
    student = ScriptedStudent(COURSE, placement=False).type("/next", "/next", "8")
    assert "/trace" in student.heard and student.state.exercise == "a-1"
    assert student.type("/trace").asked(TraceCode)[0].run.code == "print(7)"
    student.send(i.Edited("a-1", "mine")).type("/cancel", "/trace")
    assert student.asked(TraceCode)[0].run.code == "mine"


def test_the_stepper_goes_through_the_case_that_just_failed():
    student = at_exercise().check(passed=False).type("/trace")
    assert student.asked(TraceCode)[0].case == COURSE.task("a-1", "en").cases[0]
    assert student.type("/cancel", "/trace 1").asked(TraceCode)[0].case is None


def test_own_programs_and_the_console_share_a_folder_that_no_exercise_sees():
    student = at_exercise().type("/play tools").send(i.ProgramEdited("tools", "x = 1"))
    student.send(i.FilesLeft("", {"score.bin": b"\0\xff"})).type("/play game", "/run")
    expected = {"score.bin": b"\0\xff", "tools.py": "x = 1", "game.py": ""}
    assert student.asked(RunCode)[0].files == expected
    assert student.type("/cancel", "/back", "/try x").asked(TryLine)[0].run.files == expected
    assert student.type("/cancel", "/run").asked(RunCode)[0].files == {}


def test_the_files_that_an_exercise_gives_are_listed_and_shown_until_a_run_replaces_them():
    course = make_course({"a": []})
    lesson = course.lessons["a"]
    first, *rest = lesson.file.exercises
    first = first.replace(cases=(first.cases[0].replace(files={"given.txt": "from the author"}),))
    lesson = Lesson("a", lesson.file.replace(exercises=(first, *rest)), {"en": lesson.steps("en")})
    course = replace(course, lessons={"a": lesson})
    student = ScriptedStudent(course, placement=False).type("/skip")
    assert "come with the exercise: `given.txt`" in student.type("/files").heard
    assert "from the author" in student.type("/files given.txt").heard
    assert "can't be deleted" in student.type("/delete given.txt").heard
    assert "mine" in student.send(i.FilesLeft("a-1", {"given.txt": b"mine"})).type("/files given.txt").heard
    assert "given.txt" not in student.type("/play game").type("/files").heard


def test_an_exercises_files_last_until_they_are_deleted():
    student = at_exercise().send(i.FilesLeft("a-1", {"a.txt": b"hello", "b.txt": b""}))
    assert "hello" in student.type("/files a.txt").heard
    student.type("/delete b.txt", "/run")
    assert student.asked(RunCode)[0].files == {"a.txt": b"hello"}
    assert student.send(i.FilesLeft("a-1", {"a.txt": None})).state.files == {}


@pytest.mark.parametrize(
    ("name", "content"),
    [("big", b"x" * (MAX_KEPT_BYTES + 1)), ("../up", b""), ("/root", b""), ("C:x", b""), ("a\n", b"")],
    ids=["big", "up", "root", "drive", "control"],
)
def test_a_file_that_cannot_be_kept_is_named(name, content):
    student = at_exercise().send(i.FilesLeft("a-1", {name: content, "small": b"x"}))
    assert "Not kept" in student.heard and list(student.state.files["a-1"]) == ["small"]


def test_talk_about_an_own_program_moves_nothing_and_the_exercise_stays_guarded():
    student = at_exercise(model=True).type("/play game", "how?")
    assert student.asked(AskTutor) and "a-1" in [
        guard.exercise for guard in guarded_now(student.context, student.state)
    ]
    roadmap = student.roadmap
    student.reply("Like so.\n[ESTADO_ESCOLA: FERRAMENTA=TESTAR]", code="c()")
    assert "Like so." in student.heard and student.refusals == ["wrong_phase"] and student.roadmap == roadmap
    student.type("and the answer?").blocked().blocked()
    assert not student.state.work_on("a-1").helped


def test_code_typed_before_the_terminal_closed_is_saved_with_the_earlier_version_in_the_chat():
    student = at_exercise().type("/code", "old", "/end", "/code", "new").send(i.TerminalClosed())
    assert student.state.work_on("a-1").draft == "new\n" and "old" in student.facts(f.Said)[-1].message.text


def test_a_message_typed_before_the_terminal_closed_is_kept_and_not_sent():
    student = at_exercise(model=True).type("/multiline", "half a thought").send(i.TerminalClosed())
    assert "half a thought" in student.facts(f.Said)[-1].message.text and not student.asked(AskTutor)
