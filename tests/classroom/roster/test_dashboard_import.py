import argparse

import pytest

from escola_tui.base.translator import Translator
from escola_tui.classroom.teacher.classes import class_named, create_class
from escola_tui.cli import teacher
from tests.support.command import SAMPLE_COURSE
from tests.support.screen import NARROW, driving

pytestmark = pytest.mark.slow


@pytest.fixture
def dashboard(home, tmp_path, monkeypatch):
    create_class(home, tmp_path / "shared", "Robótica", str(SAMPLE_COURSE))
    monkeypatch.chdir(tmp_path)
    parser = argparse.ArgumentParser()
    teacher.configure(parser, Translator("en"))
    return teacher.app_for(parser.parse_args([]), Translator("en"), tmp_path / "scratch")


async def do(user, *steps):
    for keys, seen in steps:
        await user.type(keys, wait=False)
        await user.until_seen(seen)


def enrolled(home):
    return [(student.name, student.id) for student in class_named(home, None).open().students]


async def test_the_teacher_picks_the_columns_and_the_class_of_an_unknown_file(dashboard, home, tmp_path):
    text = "Chave;Quem;Tutor legal;Turma\n1001;Bia Paz;Eva Paz;7A\n1002;Rui Sá;Eva Sá;7B\n"
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    async with driving(dashboard, NARROW) as user:
        await do(user, ("mroster\nt.csv\n", "Which column? · Name"), ("quem\n", "Which class of the file"))
        await do(user, ("7B\n", "Classes left out: 7A (1)"))
        await user.press("right", "enter", wait=False)
        await do(user, ("", "What is read"), ("ID\n", "Which column? · ID"), ("chave\n", "See the preview"))
        await do(user, ("\n", "Rui Sá · 1002 · new"), ("\n", "now has 1 student"))
    assert enrolled(home) == [("Rui Sá", "1002")]


async def test_a_column_that_cannot_be_read_can_be_left_out_and_cancel_imports_nobody(dashboard, home, tmp_path):
    (tmp_path / "t.csv").write_text("Nome;E-mail\nBia Paz;bia\n", encoding="utf-8")
    async with driving(dashboard, NARROW) as user:
        await do(user, ("mroster\nt.csv\n", "is not an email"), ("\n", "What is read"), ("email\n", "Which column?"))
        await do(user, ("none\n", "See the preview"), ("\n", "Bia Paz · new"))
        await user.press("right", "right", "enter")
        assert user.reads("no students yet")
    assert enrolled(home) == []
