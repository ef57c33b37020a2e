import shutil

import pytest

from tests.support.command import SAMPLE_COURSE
from tests.support.screen import GREETING, NARROW, WIDE, sitting

pytestmark = pytest.mark.slow

EXAMPLE = "let lives = 3;\nlives = lives - 1;\nconsole.log(lives); // 2\n"
SOLUTION = 'const saudacao = "Bom dia";\nconst quem = "turma";\nconsole.log(saudacao + ", " + quem + "!");\n'
WRONG = SOLUTION.replace("!", ".")
PUZZLES = """
[[questions]]
id = "order"
kind = "puzzle"
code = "let n = 1;\\nn = n * 7;\\nconsole.log(n);\\n"
answer = "7"

[[exercises]]
id = "twice"
kind = "puzzle"
prompt = { en = "Print `oi` twice.", pt-BR = "Mostre `oi` duas vezes." }
hints = { en = ["The loop comes first."], pt-BR = ["O laço vem primeiro."] }
solution = "for (const n of [1, 2]) {\\n  console.log(`oi`);\\n}\\n"
distractors = ["console.log(oi);"]
cases = [{ stdout = "oi\\noi\\n" }]
"""


def output(user):
    return user.panes.exercise.results.page.text


def on_top(user):
    return type(user.app.screen).__name__


async def put_together(user, code):
    """Place the open puzzle's lines by keyboard so that they make `code`, and check it."""
    arrangement = user.app.screen._arrangement
    for row, line in enumerate(filter(str.strip, code.splitlines())):
        if row < len(arrangement.program) and arrangement.program[row].text == line:
            continue
        wanted = len(arrangement.program) + [piece.text for piece in arrangement.spare].index(line.strip())
        while arrangement.cursor != wanted:
            await user.press("down")
        depth = (len(line) - len(line.lstrip())) // len(arrangement.puzzle.indent)
        await user.press("enter", *["up"] * (len(arrangement.program) - row), *["right"] * depth, "enter")
    await user.press("f8")


@pytest.mark.parametrize("size", [WIDE, NARROW])
async def test_an_example_opens_with_one_key_and_the_lesson_waits_untouched(size):
    async with sitting(size=size) as user:
        await user.press("f12")
        before = user.state
        assert user.reads("F7 Try the example")
        await user.press("f7")
        assert user.editor.has_focus and user.editor.text == EXAMPLE and user.state.programs == {}
        await user.type("console.log(40 + lives);")
        await user.press("f5")
        assert output(user).startswith("2\n42")
        await user.press("escape")
        assert user.reads("Enter Back to the lesson")
        await user.press("escape")
        assert user.panes.open_exercise is None and user.panes.tutor.line.has_focus
        assert user.state.programs == {"example": f"{EXAMPLE}console.log(40 + lives);"}
        assert (user.state.queue, user.state.work) == (before.queue, before.work)


async def test_with_no_editor_open_f5_runs_the_example_in_view():
    async with sitting(size=NARROW, course="python") as user:
        await user.press("f12", "f5")
        assert user.editor.text.startswith("print(") and output(user).startswith(user.editor.text.split('"')[1])


async def test_of_several_examples_in_a_reply_the_student_picks_one(gemini):
    gemini.push("One:\n\n```js\nconsole.log(1 + 1);\n```\n\nTwo:\n\n```js\nconsole.log(2 * 4);\n```\n")
    async with sitting(*gemini.options) as user:
        await user.press("f12")
        await user.say("show me?")
        await user.press("f7")
        assert user.reads("Which example?")
        await user.press("down", "enter")
        assert user.editor.text == "console.log(2 * 4);\n"


async def test_programs_are_made_renamed_and_deleted_in_their_list_and_the_draft_is_kept_apart():
    async with sitting(size=NARROW) as user:
        await user.to_exercise()
        await user.write("// the draft")
        await user.press("f10", *"my programs", "enter")
        await user.press("enter")
        await user.say("a/b")
        assert user.reads("can't be a name")
        await user.press("ctrl+u")
        await user.say("my game")
        await user.type("// mine")
        await user.press("f10", *"my programs", "enter")
        await user.press("down", "f2")
        await user.say("pong")
        assert user.state.programs == {"pong": "// mine"} and user.reads("Program: pong")
        await user.press("f10", *"my programs", "enter")
        await user.press("down", "delete")
        await user.press("left", "enter")
        await user.press("escape")
        assert user.state.programs == {}
        assert user.editor.text == user.state.work_on("greeting").draft == "// the draft"


async def test_the_console_keeps_its_variables_takes_input_and_leaves_the_chat_alone():
    async with sitting(course="python", size=NARROW) as user:
        await user.to_exercise()
        said = len(user.panes.tutor.chat.messages)
        await user.say("/try n = 20")
        await user.type("n += int(input('more? '))\n1\nn * 2\nnope\n", wait=False)
        await user.until_seen("nope")
        await user.until(lambda: user.reads("✘"))
        assert user.reads("more? 1 › n * 2 42")
        await user.press("escape")
        assert on_top(user) == "StudyScreen" and len(user.panes.tutor.chat.messages) == said
        assert "42" not in output(user)


async def test_a_wrong_answer_and_a_failed_check_offer_the_stepper():
    async with sitting(size=NARROW) as user:
        await user.press("f12", "enter", "enter")
        await user.press("f5")
        assert user.reads("Answer first") and user.panes.open_exercise is None
        user.app.clear_notifications()
        await user.say("4")
        assert user.reads("F6 See why")
        await user.press("f6")
        assert on_top(user) == "StepperScreen" and user.reads("pontos = pontos + 3")
        await user.press("escape")
        await user.write(WRONG)
        await user.press("f8")
        assert user.reads("F6 Step through this case")
        card = output(user)
        await user.press("f6")
        assert on_top(user) == "StepperScreen" and user.reads("const quem")
        await user.press("escape")
        assert user.editor.has_focus and output(user) == card


async def test_f3_says_what_it_will_give_and_climbs_to_a_puzzle_that_is_solved_by_keyboard():
    async with sitting(size=NARROW) as user:
        await user.to_exercise()
        for code in (SOLUTION.replace("!", "?"), WRONG):
            await user.write(code)
            await user.press("f8")
        await user.press("f3", "f3")
        assert user.reads("F3 Show where to look")
        await user.press("f3")
        assert "3▶ console.log" in user.sees and user.reads("F3 A worked example")
        await user.press("f3")
        assert user.reads("F3 Make it a puzzle")
        await user.press("f3")
        assert on_top(user) == "PuzzleScreen" and user.reads("missing")
        await user.press("f8")
        assert on_top(user) == "PuzzleScreen" and user.reads("✘")
        await put_together(user, SOLUTION)
        assert on_top(user) == "StudyScreen" and user.state.work_on("greeting").guided


def course_with_puzzles(tmp_path):
    course = shutil.copytree(SAMPLE_COURSE, tmp_path / "course")
    settings, lesson = course / "course.toml", course / "lessons" / "variables" / "lesson.toml"
    settings.write_text(settings.read_text("utf-8").replace("format = 1", "format = 2"), "utf-8")
    lesson.write_text(lesson.read_text("utf-8").partition("[[questions]]")[0] + PUZZLES, "utf-8")
    return course


async def test_a_puzzle_has_help_keeps_its_task_in_view_and_closes_to_be_put_off(tmp_path):
    async with sitting(course=course_with_puzzles(tmp_path), size=NARROW) as user:
        await user.to_exercise()
        await user.press("enter", "f1")
        assert on_top(user) == "HelpScreen"
        await user.press("escape")
        assert user.reads("F3 Help")
        await user.press("enter", "enter", "f8")
        assert user.reads("Print oi twice.") and user.reads("✘")
        for _ in ("hint", "where", "example", "put off"):
            assert on_top(user) == "PuzzleScreen"
            await user.press("f3")
        assert on_top(user) == "StudyScreen" and user.reads("/skip Leave it for later")
        await user.say("/skip")
        assert user.state.work_on("twice").outcome == "deferred"


@pytest.mark.parametrize("size", [NARROW, WIDE])
@pytest.mark.parametrize("keys", [["f5"], ["f6", "escape"]])
async def test_after_watching_an_example_enter_goes_back_to_the_lesson_and_changes_no_code(size, keys):
    async with sitting(size=size) as user:
        await user.press("f12")
        for key in keys:
            await user.press(key)
        assert user.reads("Enter Back to the lesson")
        await user.press("enter")
        assert user.app.store.now.cue == "reading" and user.state.programs == {}
        assert user.panes.tutor.line.has_focus


async def test_after_running_an_own_program_the_way_back_from_the_editor_is_offered():
    async with sitting(size=NARROW) as user:
        await user.press("f12", "f7")
        await user.press("f5")
        assert user.editor.has_focus and user.reads("Esc, Esc Back to the lesson")


async def test_an_authors_puzzles_open_with_enter_as_a_question_and_as_an_exercise(tmp_path):
    async with sitting(course=course_with_puzzles(tmp_path), size=NARROW) as user:
        await user.press("f12", "enter", "enter")
        assert user.reads("Enter Open the puzzle")
        await user.press("enter")
        await put_together(user, "let n = 1;\nn = n * 7;\nconsole.log(n);\n")
        assert user.state.exercise == "twice"
        await user.press("enter", "f3")
        assert on_top(user) == "PuzzleScreen" and user.reads("The loop comes first.")
        await put_together(user, "for (const n of [1, 2]) {\n  console.log(`oi`);\n}\n")
        assert on_top(user) == "StudyScreen" and user.state.work_on("twice").passed


@pytest.mark.parametrize(("size", "beside"), [((140, 40), True), (NARROW, False)])
async def test_passed_code_stands_beside_the_solution_when_both_fit(size, beside):
    async with sitting(size=size) as user:
        await user.to_exercise()
        await user.write(GREETING)
        await user.press("f8")
        assert user.reads("/mine Compare with a solution")
        await user.say("/mine")
        assert user.reads("${saudacao}") and user.reads('saudacao + ", "')
        assert any("${saudacao}" in line and 'saudacao + ", "' in line for line in user.sees.split("\n")) == beside


async def test_a_text_game_gets_the_whole_screen_while_it_runs():
    game = (
        'import os\nfor turn in "ab":\n    os.system("cls")\n    input(f"\\033[31mturn {turn}\\033[0m " + "#" * 70)\n'
    )
    async with sitting(course="python") as user:
        await user.to_exercise()
        await user.write(game)
        await user.press("f5", wait=False)
        await user.until_seen("turn a " + "#" * 70)
        await user.say("go", wait=False)
        await user.until_seen("turn b")
        assert "turn a" not in user.sees and "\x1b" not in user.sees and not user.reads("Roadmap ─")
        await user.say("go")
        assert user.editor.has_focus and user.reads("import os")


async def test_a_lesson_whose_exercise_was_put_off_has_no_tick_and_is_taken_up_from_the_roadmap():
    async with sitting() as user:
        await user.to_exercise()
        for key in ("f3", "f3", "f8", "f8", "f8"):
            await user.press(key)
        await user.say("/skip")
        assert "◐ Variables" in user.sees and "✔ Variables" not in user.sees
        await user.say("/progress")
        assert "◐ Variables" in user.sees and user.reads("put off")
        await user.press("escape", "f2", "home", "enter")
        await user.press("enter")
        assert user.state.exercise == "greeting"


@pytest.mark.parametrize("size", [WIDE, NARROW])
async def test_a_drawing_gets_most_of_the_screen_is_saved_and_gives_way_to_the_editor(size, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with sitting(course="python", size=size) as user:
        await user.say("/play square")
        await user.write("import turtle\nfor _ in range(4):\n    turtle.forward(80)\n    turtle.left(90)\n")
        await user.press("f5")
        pane = user.panes.query_one("DrawingPane")
        assert pane.picture.marks and pane.size.area > size[0] * size[1] * 0.45
        await user.press("ctrl+s")
        assert (tmp_path / "square.svg").read_text("utf-8").count("<svg") == 1 and user.reads("Drawing saved")
        await user.press("escape")
        assert user.editor.has_focus and user.reads("import turtle") and not user.reads("Save the drawing")


async def test_a_recording_that_asks_for_input_shows_its_question_and_then_the_steps():
    async with sitting(course="python", size=NARROW) as user:
        await user.say("/play ask")
        await user.write('name = input("Who" + "? ")\n')
        await user.press("f6", wait=False)
        await user.until(lambda: user.panes.exercise.results.input.has_focus and "Who?" in output(user))
        await user.say("Bia")
        await user.press("end")
        assert on_top(user) == "StepperScreen" and user.reads("Bia")
        await user.press("escape")
        assert user.editor.has_focus and "Who?" not in output(user)


async def test_an_exercise_that_asks_for_a_drawing_shows_it_on_the_way_to_the_editor(tmp_path):
    course = shutil.copytree(SAMPLE_COURSE, tmp_path / "course")
    settings, lesson = course / "course.toml", course / "lessons" / "variables" / "lesson.toml"
    settings.write_text(settings.read_text("utf-8").replace("format = 1", "format = 2"), "utf-8")
    drawn = "solution = 'require(\"turtle\").circle(40);'\ncases = [{ drawing = true }]\n"
    lesson.write_text(lesson.read_text("utf-8").partition("solution = ")[0] + drawn, "utf-8")
    async with sitting(course=course, size=NARROW) as user:
        await user.to_exercise()
        await user.press("tab")
        await user.until_seen("Draw this")
        assert user.panes.query_one("DrawingPane").picture.marks
        await user.press("enter")
        assert user.editor.has_focus and not user.reads("Draw this")
