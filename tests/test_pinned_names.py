"""What other programs and stored files rely on, pinned so that a rename cannot change it unnoticed."""

import json

import pytest

from escola_tui.classroom.shared.codes import mailbox_of
from escola_tui.classroom.teacher.class_file import TeacherKey
from tests.support.command import ROOT, escola

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["fila-ensino", "course", "lesson"])
def test_a_published_schema_changes_only_on_purpose(name):
    pinned = json.loads((ROOT / "tests" / "data" / "schemas" / f"{name}.json").read_bytes())
    assert json.loads(escola("schema", name).stdout) == pinned


def test_a_teachers_keys_are_derived_as_in_format_1():
    key = TeacherKey(bytes(range(32)))
    assert key.signing.hex() == "2cb043eff1469b2324923aa5ef24227c0ad079d159d9632064879b21173b02e5"
    assert key.local.hex() == "8c0622652f3a2b5850ec48bc93a3d964e2889166834c19b2709348497dc05046"
    assert key.library.hex() == "7aa941c86107ff1388aa2aa3bee2e9214b47351f84b6b0db9e7b3ff5a6fea026"
    assert key.register_mailbox.address == "f22a30673e6f7ec7c751900e95d9db43"
    assert key.register_mailbox.key.hex() == "76d6da1c47bd96d6615575293d86d92b7b1ad8cb5ce346faa6e25e4a634abae1"


def test_a_join_code_opens_the_same_mailbox_as_in_format_1():
    mailbox = mailbox_of("0123-4567-89AB-CDEF")
    assert mailbox.address == "568053d980e8804d8de95ddbc03e2a80"
    assert mailbox.key.hex() == "32700e33e0c8b184a1e004bd3133c5644e2ce7cadbd8608fb830dff264f2025e"
