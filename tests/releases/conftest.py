import pytest

from tests.releases.support import Machine, Release, unpack_release
from tests.support.command import ROOT


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    released, bytecode = tmp_path_factory.mktemp("released"), tmp_path_factory.mktemp("bytecode")
    return {"old": unpack_release(released, bytecode), "new": Release(ROOT, bytecode).verified()}


@pytest.fixture
def machine(releases, tmp_path):
    """Make a computer: `machine("old", "seat")`."""
    return lambda release, name: Machine(releases[release], tmp_path / f"{release}-{name}")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "pasta da turma"
