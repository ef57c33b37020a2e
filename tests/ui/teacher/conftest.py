import pytest

from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.student.link import join
from escola_tui.classroom.teacher.classes import create_class
from tests.support.command import SAMPLE_COURSE
from tests.support.dashboard import own_documents
from tests.support.lab import Chair


@pytest.fixture(autouse=True)
def documents(tmp_path, monkeypatch):
    return own_documents(tmp_path, monkeypatch)


@pytest.fixture
def opened(monkeypatch):
    """The files that the teacher had opened in their usual program."""
    files = []
    monkeypatch.setattr("escola_tui.ui.teacher.own_files.open_file", files.append)
    return files


@pytest.fixture
def room(home, tmp_path):
    """A class of two invented students."""
    made = create_class(home, tmp_path / "shared", "1º A", str(SAMPLE_COURSE))
    made.people.enrol([Person("Ana [/] Lúcia", "01"), Person("João Sá", "02")])
    return made


@pytest.fixture
def sit(room, tmp_path):
    return lambda name: Chair(join(tmp_path / f"seat-{name}", room.folder, room.student_called(name).code))
