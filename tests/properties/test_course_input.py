"""Whatever an author writes in the keys of format 2 gives a course that works, or problems that name their place."""

import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import Exercise
from escola_tui.curriculum.generation.choices import ChoiceSequence
from escola_tui.curriculum.generation.inputs import inputs_of
from escola_tui.curriculum.generation.patterns import parse_value
from escola_tui.curriculum.generation.sampler import PatternSampler
from escola_tui.curriculum.lesson_help import read_help
from escola_tui.curriculum.loader import read_course
from escola_tui.curriculum.task import Case, InputPatterns, Task
from tests.support.any_input import SAYS, result_or_sentence, texts_of
from tests.support.stored import FORMAT_2

MAKERS = [
    "step",
    "text",
    "list",
    "distinct",
    "dict",
    "each",
    "pick",
    "at",
    "len",
    "sorted",
    "join",
    "pad",
    "upper",
    "lower",
    "title",
    "json",
    "word",
    "nothing",
]
ATOMS = st.sampled_from(
    [
        "0",
        "-3",
        "2.5",
        "0..9",
        "9..0",
        "0.0..1.5",
        "999999999999999",
        "''",
        "'ab'",
        "null",
        "true",
        "word",
        "it",
        "n",
        "[]",
    ]
)
FORMS = ["{}..{}", "{} | {}", "[{}, *{}]", "{{k: {}, ({}): 1}}", "'{{{{{}}}}}{{{{{}}}}}'", "`{{{{{}}}}}{{{{{}}}}}`"]


def _larger(patterns):
    calls = st.builds("{}({})".format, st.sampled_from(MAKERS), st.lists(patterns, max_size=3).map(", ".join))
    return calls | st.builds(str.format, st.sampled_from(FORMS), patterns, patterns)


PATTERNS = st.recursive(ATOMS, _larger, max_leaves=5) | texts_of(*"()[]{}'`|*,=\\1", "..", "{{", "}}", "list")
VALUES = [
    "0",
    "-1",
    '""',
    '"{{"',
    '"1.."',
    "[]",
    "{}",
    "[1]",
    "[{}]",
    "true",
    "2024-01-02",
    "{ en = [] }",
    "nan",
    '"argv"',
]


@given(st.sampled_from(list(InputPatterns.model_fields)), PATTERNS, st.sampled_from(["python", "javascript"]))
def test_any_pattern_gives_the_same_inputs_each_time_or_a_sentence(key, pattern, language):
    patterns = {"let": "n = 1..3", key: f"n = {pattern}" if key in ("let", "swap") else pattern}
    task = Task(id="t", language=language, entry="f", cases=[Case(stdout="")], generators=[patterns], locale="en")
    made = result_or_sentence(inputs_of, task, 1) or []
    assert [one.case for one in made] == [one.case for one in result_or_sentence(inputs_of, task, 1) or []]


@given(PATTERNS | st.lists(st.integers() | st.text(max_size=3), min_size=1, max_size=3), st.integers(0, 2**31))
def test_any_parameter_gives_a_variant_that_reads_back_or_a_sentence(parameter, seed):
    cases = [Case(args=["{{p}}"], expected="{{p}}")]
    exercise = Exercise(id="e", prompt={"en": "{{p}}"}, solution="", cases=cases, parameters={"p": parameter})
    if task := result_or_sentence(exercise.task, "python", "en", seed):
        assert Task.model_validate_json(task.model_dump_json(exclude_unset=True)) == task


@given(st.text(max_size=12) | st.integers(-(10**15) + 1, 10**15 - 1))
def test_a_constant_in_a_pattern_reads_back(value):
    written = "'{}'".format(re.sub(r"[\\'{]", r"\\\g<0>", value)) if isinstance(value, str) else str(value)
    assert PatternSampler(ChoiceSequence(""), "python", "en").sample(parse_value(written)) == value


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return shutil.copytree(FORMAT_2 / "course", tmp_path_factory.mktemp("edited") / "course")


def _places():
    """Each key of the sample course whose value is on its own line."""
    for path in sorted((FORMAT_2 / "course").rglob("*.toml")):
        for found in re.finditer(r"(?m)^[\w.-]+ = (?!''')(.*[^\[\n])$", path.read_text(encoding="utf-8")):
            yield path.relative_to(FORMAT_2 / "course").as_posix(), *found.span(1)


@pytest.mark.slow
@settings(max_examples=settings().max_examples // 5)
@given(st.sampled_from(list(_places())), st.sampled_from(VALUES))
def test_any_value_under_any_key_of_a_course_or_its_help_works_or_is_a_problem(course, place, value):
    name, start, end = place
    text = (FORMAT_2 / "course" / name).read_text(encoding="utf-8")
    (course / name).write_text(text[:start] + value + text[end:], encoding="utf-8")
    try:
        reading = read_course(course)
        loaded = None if reading.problems else Course(course, reading.file, reading.lessons)
        tasks = [loaded.task(exercise, "en", 1) for exercise in loaded.exercises] if loaded else []
        result_or_sentence(read_help, course / "lessons" / "variables")
    finally:
        (course / name).write_text(text, encoding="utf-8")
    assert all(problem.sentence(say) for problem in reading.problems for say in SAYS)
    assert reading.problems or tasks
