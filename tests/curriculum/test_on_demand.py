"""A built-in course's lessons are parsed when they are needed, and read as they would at once."""

import shutil

import pytest

from escola_tui.base.errors import BrokenFiles
from escola_tui.curriculum import loader
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.loader import built_in_courses, load_course, read_course
from escola_tui.school.rules.queue import roadmap
from escola_tui.school.stored.state import State
from tests.support.command import SAMPLE_COURSE


@pytest.fixture
def built_in(tmp_path, monkeypatch):
    """A copy of the sample course, where the built-in ones are."""
    monkeypatch.setattr(loader, "CURRICULA", tmp_path)
    return shutil.copytree(SAMPLE_COURSE, tmp_path / "sample")


def parsed(course):
    return [name for name, lesson in course.lessons.items() if "file" in vars(lesson)]


@pytest.mark.parametrize("folder", built_in_courses(), ids=lambda folder: folder.name)
def test_a_built_in_course_reads_as_it_does_when_parsed_at_once(folder):
    reading = read_course(folder)
    whole, course = Course(folder, reading.file, reading.lessons), load_course(folder)
    assert roadmap(course, State()) == roadmap(whole, State()) and course.order == whole.order
    assert parsed(course) == []
    exercise = whole.lessons[whole.order[3]].file.exercises[0]
    assert course.exercises[exercise.id] == exercise and parsed(course) == [whole.order[3]]
    assert course.stages == whole.stages == set(filter(course.is_stage, course.exercises))
    for name, lesson in whole.lessons.items():
        ours = course.lessons[name]
        assert (ours.requires, ours.edition, ours.title("en")) == (lesson.requires, lesson.edition, lesson.title("en"))
    assert list(course.exercises.items()) == list(whole.exercises.items())
    assert course.lesson_of == whole.lesson_of and "no-such" not in course.exercises


def test_an_edit_is_read_by_the_next_load_however_it_spells_an_id(built_in):
    course = load_course(built_in)
    exercise, lesson = next(iter(course.lesson_of.items()))
    path = built_in / "lessons" / lesson / "lesson.toml"
    path.write_text(path.read_text("utf-8").replace(f'id = "{exercise}"', "id='renamed'"), "utf-8")
    edited = load_course(built_in)
    assert edited.lesson_of["renamed"] == lesson and exercise not in edited.exercises


def test_a_fault_is_named_with_its_file_and_line(built_in):
    lesson = load_course(built_in).order[0]
    path = built_in / "lessons" / lesson / "lesson.toml"
    text = path.read_text("utf-8")
    path.write_text(f"{text}\n= broken\n", "utf-8")
    with pytest.raises(BrokenFiles) as late:
        list(load_course(built_in).exercises)
    path.write_text(f"= broken\n{text}", "utf-8")
    with pytest.raises(BrokenFiles) as early:
        load_course(built_in)
    found = [(problem.file, problem.line) for error in (late, early) for problem in error.value.problems]
    assert found == [(path, text.count("\n") + 2), (path, 1)]
