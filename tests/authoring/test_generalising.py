"""What the checker proves of variants, generated inputs, puzzles and worked examples, and what it skips."""

import shutil

import pytest

from escola_tui.authoring.checker import check_course
from escola_tui.base import paths
from escola_tui.base.translator import LOCALES, Translator
from tests.support.format_2 import TOML, varied_course

pytestmark = pytest.mark.slow


@pytest.fixture
def course(tmp_path):
    return varied_course(tmp_path)


def checked(course, **options):
    report = check_course(course.folder, Translator("en"), seeds=1, **options)
    assert all(each.sentence(Translator(locale)) for each in report.problems + report.warnings for locale in LOCALES)
    return report


def kinds(problems):
    return [(problem.key.partition(".")[2], problem.place) for problem in problems]


FARE = "return 5 + km * {{rate}}"
FAULTS = [
    ("[17, 13, 29]", "[17, 13, 28]", "solution_fails", "exercises[fare].solution (variant 2)"),
    ("[3, 6, 8]", "[3, 7, 8]", "wrong_answer", "questions[sum].answer (variant 1)"),
    ('"0..90"', '"0..90 | word"', "solution_fails_input", "exercises[fare].inputs"),
    (FARE, f"{FARE} + (km > 10) * __import__('random').random()", "solution_varies", "exercises[fare].inputs"),
    ("inputs.args", 'inputs.swap = "cost = 1..9"\ninputs.args', "nothing_to_swap", "exercises[fare].inputs"),
    ("It is {{rate}}", "It is {{rat}}", "placeholder_meant", "exercises[fare]"),
    ("parameters.n ", 'parameters.spare = "1"\nparameters.n ', "parameter_unused", "questions[sum].parameters.spare"),
    ("print('word')", "word = input()", "bad_distractor", "exercises[greet].distractors[1]"),
    ('"0\\n1"', '"0 1"', "solution_fails", "questions[count].answer"),
]


@pytest.mark.parametrize(("old", "new", "kind", "place"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_fault_is_reported_at_its_place(course, old, new, kind, place):
    course.replace(TOML, old, new)
    assert set(kinds(checked(course).problems)) == {(kind, place)}


@pytest.mark.parametrize(("inputs", "kind"), [("", "no_inputs"), ('inputs.args = "7"', "inputs_too_alike")])
def test_a_table_that_would_pass_is_a_warning_but_in_a_built_in_course_a_problem(course, monkeypatch, inputs, kind):
    course.replace(TOML, 'inputs.args = "0..90"', inputs)
    report = checked(course)
    assert (report.problems, [name for name, _ in kinds(report.warnings)]) == ([], [kind])
    monkeypatch.setattr(paths, "CURRICULA", course.folder.resolve().parent)
    assert [name for name, _ in kinds(checked(course).problems)] == [kind]


def test_a_worked_example_must_run_keep_the_solutions_and_be_in_every_locale(course):
    course.path("taxi/example-pt-BR.md").unlink()
    course.write("taxi/example-en.md", "```python\ndef cost(d):\n    return d * 3 + 5\n```\n\n```python\n1 / 0\n```")
    assert {(problem.file.name, problem.key.partition(".")[2]) for problem in checked(course).problems} == {
        ("example-en.md", "gives_away"),
        ("example-en.md", "example_fails"),
        ("example-pt-BR.md", "missing_file"),
    }


def test_a_lessons_help_must_be_readable_and_whole_and_keep_the_solutions(course):
    course.write("taxi/help.toml", "[[retellings]]\nstep = 2\ntext.en = '`def cost(d): return d * 3 + 5`'")
    assert set(kinds(checked(course).problems)) >= {
        ("retells_no_step", "retellings[1].step"),
        ("missing_locale", "retellings[1].text"),
        ("gives_away", "retellings[1].text.en"),
    }
    course.write("taxi/help.toml", "[[glossary]")
    assert kinds(checked(course).problems) == [("bad_toml", "")]


def test_only_a_lesson_that_passed_and_has_not_changed_is_skipped(course, tmp_path):
    reports = [checked(course, cache=tmp_path / "cache") for _ in range(2)]
    assert [(each.unchanged, each.problems, each.warnings) for each in reports] == [(0, [], []), (1, [], [])]
    course.replace("taxi/example-en.md", "2 ** 3", "2 / 0")
    reports = [checked(course, cache=tmp_path / "cache") for _ in range(2)]
    assert [(each.unchanged, len(each.problems)) for each in reports] == [(0, 1), (0, 1)]


def test_many_lessons_are_shared_among_processes_and_lose_no_problem(course):
    shutil.rmtree(course.path("taxi"))
    names = ["taxi", *"abcde"]
    course.replace("course.toml", '["taxi"]', str(names))
    for name in names:
        course.write(f"{name}/lesson.toml", 'title = { pt-BR = "T", en = "T" }')
        course.write(f"{name}/pt-BR.md", "```python\nprint(1)\n```")
        course.write(f"{name}/en.md", "```python\nprint(1 / 0)\n```")
    assert [problem.file.parent.name for problem in checked(course).problems] == sorted(names)
