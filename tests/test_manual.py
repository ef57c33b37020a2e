"""The manual's links lead somewhere, and its first lesson for an author works as it is written."""

import re

import pytest

from escola_tui.authoring.new_course import create_course
from tests.support.command import ROOT, escola

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *(ROOT / "tests").rglob("README.md")]
FENCE = re.compile(r"(?ms)^(`{3,})[^\n]*\n(.*?)^\1$")


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def test_each_link_leads_to_a_file_and_a_heading_that_exist():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page))]
    assert links and [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


@pytest.mark.slow
def test_the_lesson_that_an_author_is_told_to_add_passes_the_checker(tmp_path):
    page = (ROOT / "docs" / "writing-a-course.md").read_text(encoding="utf-8")
    (_, steps), (_, lesson), *_ = FENCE.findall(page.partition("\n## Adding a lesson\n")[2])
    course = tmp_path / "my-course"
    create_course(course, "python", ["en"])
    folder = course / "lessons" / "reading"
    folder.mkdir()
    (folder / "en.md").write_text(steps, encoding="utf-8")
    (folder / "lesson.toml").write_text(lesson, encoding="utf-8")
    file = course / "course.toml"
    file.write_text(file.read_text(encoding="utf-8").replace('"functions"]', '"functions", "reading"]'), "utf-8")
    result = escola("course", "check", course)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
