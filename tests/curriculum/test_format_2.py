import pytest

from escola_tui.base.translator import LOCALES, Translator
from escola_tui.curriculum.files import PuzzleExercise, PuzzleQuestion
from escola_tui.curriculum.loader import built_in_courses, load_course, read_course
from tests.support.format_2 import TOML, varied_course


@pytest.fixture
def course(tmp_path):
    return varied_course(tmp_path)


def test_every_part_of_an_exercise_follows_its_variant(course):
    loaded = load_course(course.folder)
    first, other = loaded.task("fare", "en"), loaded.task("fare", "en", 2)
    assert (first.prompt, [case.expected for case in first.cases]) == ("Jo charges 3.", [17, 35])
    assert other.prompt.endswith(" charges 6.") and not other.prompt.startswith("Jo ")
    assert other.starter.endswith("6") and other.solution.endswith("6") and other.seed == 2
    assert (other.mistakes[0].message, loaded.hints("fare", "en", 2)) == ("Only 6?", ("It is 6.",))
    assert (other.cases[0].expected, other.cases[1].as_solution, other.cases[1].expects_value) == (29, True, False)
    assert other == load_course(course.folder).task("fare", "en", 2)


def test_other_seeds_take_the_other_variants_in_turn(course):
    loaded = load_course(course.folder)
    asked = [loaded.question("taxi", "sum", seed) for seed in range(5)]
    assert [each.answer["en"] for each in asked] == ["3", "6", "8", "6", "8"]
    assert asked[1].code["pt-BR"] == "print(1 + 5)"


def test_braces_around_anything_but_a_parameter_stay(course):
    course.replace(TOML, "return {{rate}}", "return f'{{km}} {{{rate}}}'")
    assert load_course(course.folder).task("fare", "en").starter.endswith("f'{{km}} {3}'")


def test_puzzles_and_worked_examples_are_loaded(course):
    loaded = load_course(course.folder)
    question = loaded.question("taxi", "count")
    assert isinstance(question, PuzzleQuestion) and isinstance(loaded.exercises["greet"], PuzzleExercise)
    assert question.task("python", "en").cases[0].stdout == "0\n1"
    assert loaded.task("greet", "en").distractors == ("print('word')",)
    assert loaded.lessons["taxi"].worked_example("en").startswith("In en:")
    assert loaded.lessons["taxi"].worked_example("fr").startswith("In pt-BR:")


def test_each_new_key_needs_the_new_format(course):
    course.replace("course.toml", "format = 2", "format = 1")
    problems = read_course(course.folder).problems
    assert {problem.key for problem in problems} == {"course.needs_format_2"}
    assert {problem.place.rpartition(".")[2] for problem in problems} == {
        "units",
        "parameters",
        "kind",
        "inputs",
        "as_solution",
    }


@pytest.mark.parametrize(
    ("lessons", "kind"), [('["tax"]', "unknown_lesson_meant"), ('["taxi", "taxi"]', "lesson_in_two_units")]
)
def test_a_unit_holds_known_lessons_that_no_unit_has_yet(course, lessons, kind):
    assert load_course(course.folder).file.units[0].can_build["en"] == "A taximeter."
    course.replace("course.toml", 'lessons = ["taxi"]', f"lessons = {lessons}")
    [problem] = read_course(course.folder).problems
    assert problem.key == f"course.{kind}" and problem.place.startswith("units[one].lessons")


FAULTS = [
    ('"0..90"', '"0..90 + 1"', "pattern_unexpected", "exercises[fare].inputs"),
    ('"0..90"', '"90..0"', "no_new_input", "exercises[fare].inputs"),
    ('"0..90"', "90", "not_text", "exercises[fare].inputs.args"),
    ("inputs.args", "inputs.arg", "unknown_key_meant", "exercises[fare].inputs.arg"),
    ('args = "0..90"', "files = \"{'../a': 1}\"", "case_file_name", "exercises[fare].inputs"),
    ("[17, 13, 29]", "[17, 13]", "parameters_differ", "exercises[fare].parameters.price"),
    ("[3, 2, 6]", "3", "bad_parameter", "exercises[fare].parameters.rate"),
    ("[3, 2, 6]", "[2020-01-01]", "bad_parameter", "exercises[fare].parameters.rate"),
    ("'Jo' | name", "'Jo' | nmae", "pattern_unknown_meant", "exercises[fare].parameters"),
    ('kind = "puzzle"', 'kind = "quiz"', "not_one_of", "questions[count].kind"),
    ('kind = "puzzle"', "", "key_of_another_kind", "questions[count].distractors"),
]


@pytest.mark.parametrize(("old", "new", "kind", "place"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_fault_stops_the_course_and_is_named_at_its_place(course, old, new, kind, place):
    course.replace(TOML, old, new)
    [problem] = read_course(course.folder).problems
    assert (problem.key.partition(".")[2], problem.place) == (kind, place)
    assert problem.line and all(problem.sentence(Translator(locale)) for locale in LOCALES)


@pytest.mark.slow
@pytest.mark.parametrize("folder", built_in_courses(), ids=lambda folder: folder.name)
def test_the_patterns_of_a_built_in_course_work_though_loading_does_not_try_them(folder):
    assert read_course(folder).problems == []
