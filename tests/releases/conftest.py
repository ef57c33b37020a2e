import pytest

from tests.releases.support import Machine, Release, unpack_release
from tests.support.command import ROOT


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    return {"old": unpack_release(tmp_path_factory.mktemp("released")), "new": Release(ROOT).verified()}


@pytest.fixture
def machine(releases, tmp_path):
    """Make a computer: `machine("old", "seat")`."""
    return lambda release, name: Machine(releases[release], tmp_path / f"{release}-{name}")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "pasta da turma"
