import shutil
import sys

import pytest

from escola_tui.school.stored.facts import DraftSaved
from escola_tui.storage.progress_store import ProgressStore
from tests.support.command import SAMPLE_COURSE
from tests.support.screen import GREETING, NARROW, NOW, WIDE, sitting

pytestmark = pytest.mark.slow

READS = """\
const lines = require("readline").createInterface({ input: process.stdin });
console.log("args", process.argv.slice(2).join("|"));
lines.on("line", (line) => console.log("got " + line));
lines.on("close", () => console.log("bye"));
"""


def draft(user):
    return user.state.work_on("greeting").draft


def output(user):
    return user.panes.exercise.results.page.text


@pytest.mark.parametrize(
    ("starter", "typed", "written"),
    [
        ("function f() {\n  // Here.\n}\n", "\nx", "function f() {\n  // Here.\n  x\n}\n"),
        ("open();\n// Write\n// here.\n\nclose();\n", "x", "open();\n// Write\n// here.\nx\nclose();\n"),
        ("open(); // Opens.\n", "x", "open(); // Opens.\nx"),
    ],
)
async def test_the_cursor_starts_where_the_starting_code_says_to_write(tmp_path, starter, typed, written):
    course = shutil.copytree(SAMPLE_COURSE, tmp_path / "course")
    lesson, usual = course / "lessons/variables/lesson.toml", 'const saudacao = "Bom dia";\nconst quem = "turma";\n'
    lesson.write_text(
        lesson.read_text("utf-8").replace(f"starter = '''\n{usual}", f"starter = '''\n{starter}"), "utf-8"
    )
    async with sitting(course=course, size=NARROW) as user:
        await user.to_exercise()
        await user.press("enter")
        await user.type(typed)
        assert user.editor.text == written


async def test_javascript_is_indented_by_its_braces():
    async with sitting() as user:
        await user.to_exercise()
        await user.press("tab", "f7")
        await user.type("if (x) {\nf([]);\n}\ng({})")
        await user.press("left", "left", "enter", "a")
        assert user.editor.text == "if (x) {\n  f([]);\n}\ng({\n  a\n})"


async def test_python_is_indented_by_its_colons_and_tab_moves_whole_lines():
    async with sitting(course="python") as user:
        await user.to_exercise()
        await user.press("tab", "f7")
        await user.type("def f(x):  # why\nif x:\nreturn 1\ny\n")
        await user.press("backspace", "z")
        code = "def f(x):  # why\n    if x:\n        return 1\n    y\nz"
        assert user.editor.text == code
        await user.press("f7", "tab")
        assert user.editor.text == "\n".join(f"    {line}" for line in code.split("\n"))
        await user.press("shift+tab")
        assert user.editor.text == code


async def test_typing_is_saved_with_no_key_asking_for_it():
    async with sitting() as user:
        await user.to_exercise()
        await user.press("tab", *"abc")
        await user.until(lambda: (draft(user) or "").endswith("abc"))


async def test_a_check_sees_the_key_typed_just_before_it():
    async with sitting() as user:
        await user.to_exercise()
        await user.write(GREETING.rstrip().removesuffix(");"))
        await user.press(")", "f8")
        assert user.state.work_on("greeting").passed


async def test_another_windows_draft_is_shown_but_never_over_what_is_being_typed():
    async with sitting() as user:
        await user.to_exercise()
        session = user.session

        def from_elsewhere(code):
            other = ProgressStore(session.progress_store.folder, session.course)
            with other.writing():
                other.append([DraftSaved(exercise="greeting", code=code, locale="en")], NOW)
            session.refresh()

        from_elsewhere("// theirs")
        await user.press("tab")
        assert user.editor.text == "// theirs"
        user.editor.insert(" and mine")
        from_elsewhere("// late")
        await user.press("ctrl+s")
        assert user.editor.text == draft(user) == "// theirs and mine"


async def test_going_back_to_the_starter_asks_first():
    async with sitting() as user:
        await user.to_exercise()
        starter = user.editor.text
        await user.write("mine")
        await user.press("escape")
        await user.say("/starter", "")
        assert user.editor.text == "mine"
        await user.say("/starter")
        await user.press("left", "enter")
        assert user.editor.text == draft(user) == starter


@pytest.mark.parametrize(
    ("script", "code", "sentence"),
    [
        ("open(sys.argv[1], 'ab').write('// olá\\r\\n'.encode('cp1252'))", "x\n// olá\n", ""),
        ("open(sys.argv[1], 'w'); sys.exit(3)", "x\n", "ended with an error (3)"),
        ("import os; os.remove(sys.argv[1])", "x\n", "does not exist"),
        (None, "x\n", "could not be opened"),
    ],
)
async def test_the_draft_makes_a_round_trip_through_the_students_own_editor(
    monkeypatch, tmp_path, script, code, sentence
):
    monkeypatch.delenv("VISUAL", raising=False)
    (editor := tmp_path / "my editor.py").write_text(f"import sys; {script}", encoding="utf-8")
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{editor}"' if script else "no-editor")
    async with sitting() as user:
        await user.to_exercise()
        await user.write("x\n")
        await user.press("ctrl+o")
        assert user.editor.text == code
        assert sentence in " ".join(note.message for note in user.app._notifications)


@pytest.mark.parametrize("size", [WIDE, NARROW])
async def test_a_run_streams_takes_arguments_and_input_and_its_end(size):
    async with sitting(size=size) as user:
        await user.to_exercise()
        await user.write(READS)
        await user.press("escape")
        await user.say("/run one 'two words'", wait=False)
        await user.until_seen("args one|two words")
        await user.say("[b]olá[/]", wait=False)
        await user.until_seen("got [b]olá[/]")
        await user.press("ctrl+d")
        assert output(user).startswith("args one|two words\n[b]olá[/]\ngot [b]olá[/]\nbye\n✔")
        await user.type("/hint")
        assert user.panes.tutor.line.value == "/hint"


async def test_lines_pasted_into_a_running_program_are_its_input_and_never_a_command():
    async with sitting() as user:
        await user.to_exercise()
        await user.write(READS)
        await user.press("f5", wait=False)
        await user.paste("a\nb\n/exit\nc\n", wait=False)
        await user.until(lambda: "got b" in output(user))
        assert user.panes.exercise.results.input.value == "/exit"
        await user.until_seen("The paste stopped")


async def test_esc_stops_a_program_and_the_focus_goes_back_to_the_editor():
    async with sitting() as user:
        await user.to_exercise()
        await user.write('console.log("waiting"); setInterval(() => {}, 1000);')
        await user.press("f5", wait=False)
        await user.until(lambda: "waiting" in output(user))
        await user.press("escape")
        assert user.reads("The program was stopped.")
        assert user.editor.has_focus


async def test_an_errors_line_is_marked_until_the_next_edit():
    async with sitting() as user:
        await user.to_exercise()
        await user.write("let a = 1;\nnope();\nlet b = 2;\n")
        await user.press("f8")
        assert "2✘ nope();" in user.sees
        assert user.editor.cursor_location[0] == 1
        await user.press("backspace")
        assert "2✘" not in user.sees


async def test_a_flood_of_output_keeps_its_end_and_leaves_the_editor_in_view():
    async with sitting(size=NARROW) as user:
        await user.to_exercise()
        await user.write("for (let n = 0; n < 3000; n++) console.log(`line ${n}`);")
        await user.press("f5")
        assert user.reads("line 2999")
        assert user.reads("for (let n = 0;")
        assert output(user).startswith("(the start of the output is left out)")
        await user.press("ctrl+t", "home")
        assert user.reads("the start of the output")


async def test_tab_completes_a_name_and_a_list_opens_when_there_are_several():
    async with sitting(course="python", size=NARROW) as user:
        await user.to_exercise()
        await user.write("total = 1\ntopo = 2\n")
        await user.press(*"pri", "tab", *"(t", "ctrl+@")
        assert user.editor.name_list.names[:3] == ["total", "topo", "tuple"] and user.reads("tuple")
        await user.press("o", "down", "enter", ")")
        assert user.editor.text.endswith("\nprint(topo)")
        await user.press("enter", "t", "tab", "escape")
        assert user.editor.has_focus and not user.reads("tuple")


@pytest.mark.parametrize(("course", "sign"), [("python", "#"), ("javascript", "//")])
async def test_a_block_becomes_a_comment_and_code_again(course, sign):
    async with sitting(course=course) as user:
        await user.to_exercise()
        await user.write("  a\n\n    b")
        await user.press("f7", "ctrl+underscore")
        assert user.editor.text == f"  {sign} a\n\n  {sign}   b"
        await user.press("ctrl+g")
        assert user.editor.text == "  a\n\n    b"


async def test_a_bracket_just_typed_shows_its_partner_and_one_in_a_string_does_not_count():
    async with sitting() as user:
        await user.to_exercise()
        await user.write('ação(")", [1]')
        await user.press(")")
        assert user.editor.matching_bracket_location == (0, 4)
        assert {span.start for span in user.editor.get_line(0).spans} == {4, 13}


async def test_a_syntax_error_is_marked_after_a_pause_once_its_line_is_left(monkeypatch):
    monkeypatch.setattr("escola_tui.ui.editing.editor.PAUSE_SECONDS", 0.02)
    async with sitting(course="python") as user:
        await user.to_exercise()
        await user.write("x = 1\nif x > 0")
        await user.until(lambda: user.editor._pause is None)
        assert user.editor.unreadable_row is None
        await user.press("enter")
        await user.until_seen("check line 2")
        assert "2! if x > 0" in user.sees
        await user.press("backspace", ":")
        assert not user.reads("check line")


async def test_the_editor_can_fill_the_screen_and_hints_then_show_under_it():
    async with sitting() as user:
        await user.to_exercise()
        await user.press("f9")
        assert user.editor.size.width > 110 and user.editor.size.height > 30
        await user.say("")
        await user.press("f3")
        assert user.reads("Hint 1")
        await user.press("f9")
        assert user.editor.size.width < 60 and user.editor.has_focus
