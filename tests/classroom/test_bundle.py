import pytest

from escola_tui.base.errors import BadInput, NewerData
from escola_tui.classroom import bundle
from escola_tui.classroom.bundle import export_profile, import_bundle
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.school.stored import facts as f
from escola_tui.storage.fact_log import FactLog, state_of
from escola_tui.storage.indexed_log import merge
from tests.support.lab import Lab, draft, passing

pytestmark = pytest.mark.slow


@pytest.fixture
def file(lab):
    ana = lab.sit("Ana").write(*passing("greeting"), draft("a\u2028b"))
    merge(FactLog(ana.profile.progress_folder("python")), ana.progress_store.log.read()[0][:2])
    export_profile(ana.profile.with_pin("1234"), lab.root / "ana.escola")
    return lab.root / "ana.escola"


def test_every_course_travels_and_a_second_import_adds_nothing(lab, file, home):
    imported = import_bundle(home, file)
    assert imported.new == {"mini-node": 4, "python": 2}
    assert (imported.profile.name, imported.profile.data.pin) == ("Ana Luísa D'Ávila", None)
    assert set(imported.profile.data.courses) == {"mini-node", "python"}
    assert import_bundle(home, file).new == {"mini-node": 0, "python": 0}
    assert lab.student("Ana").code not in file.read_text(encoding="utf-8")


def test_imported_work_merges_with_what_is_there_and_reaches_the_teacher(lab, file):
    elsewhere = lab.sit("Ana", "other").write(*passing("last-item"))
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    import_bundle(lab.root / "seat-other", file)
    assert state_of(elsewhere.progress_store.log.read()[0]).work["greeting"].draft == "a\u2028b"
    elsewhere.link.sync()
    assert sorted(lab.summary("Ana").passed) == ["greeting", "last-item"]


@pytest.mark.parametrize(
    ("spoil", "error", "key"),
    [
        (lambda data: data[:-20], BadInput, "bundle_damaged"),
        (lambda data: data[: data.rindex(b"\n", 0, -1)], BadInput, "bundle_cut"),
        (lambda data: b"", BadInput, "not_a_bundle"),
        (lambda data: data.replace(b'"python"', b'"../x"'), BadInput, "not_a_bundle"),
        (lambda data: data.replace(b'"format":1', b'"format":99', 1), NewerData, "newer"),
    ],
)
def test_a_damaged_file_is_refused_whole(file, home, spoil, error, key):
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(error, match=key):
        import_bundle(home, file)
    assert not home.exists()


def test_work_is_not_merged_into_a_namesakes_profile(tmp_path):
    lab = Lab(tmp_path, people=[Person("Ana Sá", "1"), Person("Ana Sá", "2")])
    export_profile(lab.sit("1").write(draft("a")).profile, tmp_path / "file")
    lab.sit("2")
    with pytest.raises(BadInput, match="bundle_namesake"):
        import_bundle(tmp_path / "seat-2", tmp_path / "file")


def test_an_export_leaves_out_superseded_autosaves_and_is_of_format_2_only_with_something_new(lab, file):
    ana = lab.sit("Ana").write(*(draft(str(number)) for number in range(50)))
    assert export_profile(ana.profile, file)["mini-node"] == 5 and b'"format":1' in file.read_bytes()[:40]
    ana.write(f.ProgramSaved(name="jogo", code="1"), f.ProgramSaved(name="jogo", code="2"))
    assert export_profile(ana.profile, file)["mini-node"] == 6 and b'"format":2' in file.read_bytes()[:40]
    assert lab.sit("Ana", "other").state.programs == {}
    import_bundle(lab.root / "seat-other", file)
    assert lab.sit("Ana", "other").state.programs == {"jogo": "2"}


def test_an_export_too_large_to_import_is_refused_and_writes_nothing(lab, monkeypatch):
    monkeypatch.setattr(bundle, "MAX_BUNDLE_BYTES", 500)
    with pytest.raises(BadInput, match="bundle_too_large"):
        export_profile(lab.sit("Ana").write(draft("x" * 500)).profile, lab.root / "large")
    assert not (lab.root / "large").exists()
