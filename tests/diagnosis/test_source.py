import pytest

from escola_tui.curriculum.loader import built_in_courses, load_course
from escola_tui.curriculum.task import Task
from escola_tui.diagnosis.source.alignment import changed_numbers
from escola_tui.diagnosis.source.listing import listing_of
from escola_tui.diagnosis.trials.varied_inputs import call_of, varied_cases


@pytest.mark.slow
def test_every_built_in_solution_is_written_back_as_it_was():
    for course in map(load_course, built_in_courses()):
        for task in (course.task(exercise, "pt-BR") for exercise in course.exercises):
            listing = listing_of(task.solution, task.language)
            assert listing.written(listing.lines) == task.solution


@pytest.mark.parametrize(
    ("code", "other", "language", "lines"),
    [
        ("a = 'x'\nb = 1 # um\n", 'a="x"\nb = 2\n', "python", (2,)),
        ("a = [\n  1,\n  2,\n]\n", "a = [\n  1,\n  3,\n]\n", "python", (3,)),
        ("a = 1\n\n# fim\nprint(a)\n", "a = 1\na += 1\nprint(a)\n", "python", (4,)),
        ("a = 1\n", "a = 1\nprint(a)\n", "python", (2,)),
        ("if (a) {\n  b();\n}\nc();\n", "if (a) {\n  b();\n  d();\n}\nc();\n", "javascript", (3,)),
        ("if (a) {\n  b();\n}\nc();\n", "if (a) {\n  b();\n}\nd();\nc();\n", "javascript", (4,)),
    ],
)
def test_the_changed_lines_are_numbered_as_the_student_sees_them(code, other, language, lines):
    assert changed_numbers(code, other, language) == lines


def varied(*calls):
    task = Task(language="python", entry="f", cases=[{"expression": call, "expected": 0} for call in calls])
    rows = [call_of(case, task)[1] for case in varied_cases(task, 20)]
    assert len(rows) > 5
    return rows


def test_varied_inputs_stay_sorted_if_the_authored_ones_are():
    assert all(
        list(items) == sorted(items) for _, items in varied("f(3, (1, 5, 9))", "f(-2, [2, 2, 7, 8])", "f(7, ())")
    )


def test_varied_inputs_never_ask_for_more_items_than_there_are():
    assert all(count <= len(items) for items, count in varied("f([4, 1], 2)", "f([3, 9, 3, 2, 8], 5)", "f([7], 0)"))


def test_varied_inputs_have_no_ties_where_the_authored_ones_have_none():
    for [people] in varied("f([('F', 19), ('M', 30), ('F', 23)])", "f([('M', 19), ('M', 8)])"):
        assert len({age for _, age in people}) == len(people)
