"""Paths as Windows has them: names that it refuses, and drives whose letter changes."""

import os
import string
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from escola_tui.base.errors import BadInput
from escola_tui.base.file_names import require_possible
from escola_tui.base.translator import LOCALES, Translator
from escola_tui.classroom.shared.folder import chosen_folder, stored_folder
from escola_tui.classroom.teacher.typed_values import file_to_write
from escola_tui.curriculum.loader import find_course
from tests.support.systems import windows_only

IMPOSSIBLE = ["notas 1:2.csv", "quem?.csv", "aux.csv", "CON"]


@pytest.mark.parametrize("name", IMPOSSIBLE)
def test_a_name_is_refused_only_where_it_is_impossible(name):
    require_possible(PurePosixPath("/turma", name))
    require_possible(PureWindowsPath("//servidor/escola/7º A/auxiliar.csv"))
    with pytest.raises(BadInput) as refused:
        require_possible(PureWindowsPath("C:/Turma") / name / "a.csv")
    assert all(name in refused.value.sentence(Translator(locale)) for locale in LOCALES)


@windows_only
@pytest.mark.parametrize("name", IMPOSSIBLE)
@pytest.mark.parametrize("read", [file_to_write, chosen_folder])
def test_a_typed_file_or_folder_with_such_a_name_is_refused(read, name, tmp_path):
    with pytest.raises(BadInput, match=r"base\.name_"):
        read(f"{tmp_path}/{name}")


@windows_only
def test_a_class_and_a_course_on_a_stick_are_found_under_its_new_letter(tmp_path):
    (folder := tmp_path / "Turma").mkdir()
    (folder / "course.toml").touch()
    letter = next(letter for letter in string.ascii_uppercase[4:] if not os.path.exists(f"{letter}:/"))  # noqa: PTH110
    before = letter + str(folder)[1:]
    assert stored_folder(before) == find_course(before) == folder
    assert str(stored_folder(f"{before} B")) == f"{before} B"
