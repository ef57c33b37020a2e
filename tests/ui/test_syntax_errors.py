import pytest

from escola_tui.curriculum.loader import built_in_courses, load_course
from escola_tui.ui.editing.syntax_errors import error_row


def marked(code, language):
    """`|` stands on the line that is being typed. The answer counts from 1."""
    typing = code[: code.index("|")].count("\n") if "|" in code else None
    row = error_row(code.replace("|", ""), language, typing)
    return None if row is None else row + 1


@pytest.mark.parametrize(
    ("language", "code", "line"),
    [
        ("python", "x = 1\nif x > 0\n    print(x)\n", 2),
        ("python", "if x > 0\n|", 1),
        ("python", 'print("oi)\nx = |', 1),
        ("python", 'print("oi"\nx = 1\ny = 2\n|', 1),
        ("python", "if x:\nprint(x)\n|", 2),
        ("python", "x = 1\nreturn x\n", 2),
        ("python", "for i in range(3):\n\n\n", 1),
        ("javascript", "let a = 1;\nlet b = = 2;\nlet c|", 2),
        ("javascript", "let a = 1;\nif a > 0 {\n  f();\n}\n", 2),
        ("javascript", 'let a = 1;\nconsole.log("oi);\nlet b = 2;\n|', 2),
        ("javascript", "let a = 1;\nconsole.log(a;\n|", 2),
    ],
)
def test_a_finished_line_with_an_error_is_marked(language, code, line):
    assert marked(code, language) == line


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "if x >|"),
        ("python", "x = (1 +|\nprint(x)\n"),
        ("python", "def f():\n    |"),
        ("python", "try:\n    f()\n    |"),
        ("python", "xs = [\n    1,\n    |\nprint(xs)\n"),
        ("python", 'text = """a\nb\n|'),
        ("python", 'print("\\d" is 1)\n'),
        ("python", "(" * 5000 + "|"),
        ("javascript", "function f() {\n  if (a) {\n    |"),
        ("javascript", "do {\n  a++;\n  |"),
        ("javascript", "const o = {\n  a: [1,\n|"),
        ("javascript", "const t = `a ${b}\nc\n|"),
        ("javascript", "/* a\n b\n|"),
        ("javascript", "const n = a +\n|"),
    ],
)
def test_code_that_is_only_unfinished_is_left_alone(language, code):
    assert marked(code, language) is None


def test_no_line_of_any_built_in_solution_is_marked_while_it_is_typed():
    nagged = []
    for course in map(load_course, built_in_courses()):
        for exercise in course.exercises:
            task = course.task(exercise, "en")
            for row in (*range(task.solution.count("\n") + 1), None):
                if error_row(task.solution, task.language, row) is not None:
                    nagged.append((course.id, exercise, row))
    assert nagged == []
