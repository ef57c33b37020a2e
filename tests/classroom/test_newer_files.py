"""What a later release wrote is reported, left as it is, and read after the update."""

import json

import pytest

from escola_tui.base.errors import EscolaError
from escola_tui.classroom.shared import edition, segment
from escola_tui.classroom.shared.codes import Mailbox, mailbox_of
from escola_tui.classroom.shared.encrypted_file import Kind, seal
from escola_tui.classroom.shared.teacher_update import Edition
from escola_tui.classroom.student import sync_pass
from escola_tui.classroom.teacher.class_store import keep_course
from tests.releases.later import HAND, line, plant, signed_update, untouched
from tests.support.lab import checked, passing

pytestmark = pytest.mark.slow

UNKNOWN = {
    "kind": line({"kind": "danced"}, 2),
    "field": line(HAND | {"urgent": True}, 2),
    "value": line({"kind": "passed", "exercise": "greeting", "how": "in pairs"}, 2),
    "envelope": line(HAND, 2, seat=4),
    "format": line(HAND, 2, format=99),
}


def mailbox(lab):
    return mailbox_of(lab.student("Ana").code)


def verdicts(lab):
    return [skipped_file.verdict for skipped_file in lab.room.collect(thorough=True).skipped_files]


def learn(monkeypatch, unknown):
    """Make this release read a line, as the next one would."""
    parse = segment.parse
    known = line(HAND | {"text": "entendi"}, 2)
    monkeypatch.setattr(segment, "parse", lambda text, path: parse(known if text == unknown.strip() else text, path))


@pytest.mark.parametrize("unknown", UNKNOWN.values(), ids=UNKNOWN)
def test_a_segment_is_reported_never_gathered_and_collected_after_the_update(lab, monkeypatch, unknown):
    monkeypatch.setattr(sync_pass, "GATHER_AT", 3)
    ana = lab.sit("Ana")
    files = plant(lab.folder, mailbox(lab), "later.escola", Kind.WORK, line(HAND) + unknown)
    assert all(ana.send(checked("greeting")).delivered for _ in range(7))
    assert ana.link.problem.key == "classroom.box_newer" and len(lab.files(ana)) <= 3
    assert verdicts(lab) == verdicts(lab) == ["newer"] and untouched(files)
    assert len(lab.room.entries(lab.student("Ana").key)) == 7
    learn(monkeypatch, unknown)
    assert verdicts(lab) == [] and lab.room.entries(lab.student("Ana").key)[-1].fact.text == "entendi"
    assert ana.link.sync().merged == 2 and ana.link.problem is None


def test_an_update_is_mentioned_and_outlives_the_teachers_next_one(lab):
    ana = lab.sit("Ana")
    update = signed_update(mailbox(lab), lab.room._store.key.signing)
    files = plant(lab.folder, mailbox(lab), "t-later.escola", Kind.UPDATE, update)
    lab.room.notes.send("Olá")
    synced = ana.send(*passing("greeting"))
    assert synced.delivered and len(synced.directives) == 1 and ana.link.problem.key == "classroom.box_newer"
    assert lab.summary("Ana").passed == ["greeting"] and untouched(files) and len(lab.files(ana, teachers=True)) == 2


def test_an_update_that_the_teacher_did_not_sign_is_not_called_newer(lab):
    ana = lab.sit("Ana")
    plant(lab.folder, mailbox(lab), "t-forged.escola", Kind.UPDATE, signed_update(mailbox(lab), bytes(32)))
    assert ana.link.sync().delivered and ana.link.problem is None


@pytest.mark.parametrize("retire", ["delete", "replace_code"])
def test_retiring_a_code_leaves_what_could_not_be_read(lab, retire):
    ana, old = lab.sit("Ana"), mailbox(lab)
    files = plant(lab.folder, old, "later.escola", Kind.WORK, UNKNOWN["kind"])
    files |= plant(lab.folder, old, "t-later.escola", Kind.UPDATE, signed_update(old, lab.room._store.key.signing))
    files |= plant(lab.folder, old, "t-kind.escola", 9, b"")
    getattr(lab.room.people, retire)(lab.student("Ana").key)
    assert "newer" in verdicts(lab) and untouched(files) and not ana.link.sync().delivered


def test_beside_a_newer_register_work_is_collected_and_changes_wait(lab):
    ana = lab.sit("Ana")
    files = plant(lab.folder, lab.room._store.key.register_mailbox, "t-later.escola", Kind.REGISTER, b'{"format": 99}')
    lab.room.notes.send("Olá")
    assert lab.room.problem.key == "classroom.register_newer" and ana.send(*passing("greeting")).directives == ()
    assert lab.summary("Ana").passed == ["greeting"] and untouched(files)
    next(iter(files)).unlink()
    assert lab.room.collect().problem is None and len(ana.link.sync().directives) == 1


def move_to_edition(lab, newer):
    """As a later release would, on the teacher's computer."""
    lab.room._store.change(
        lambda register, revision: register.replace(terms=register.terms.replace(edition=newer, revision=revision))
    )


def test_a_student_keeps_the_course_that_they_had_and_the_newer_one_stays_in_the_folder(lab):
    ana, class_store = lab.sit("Ana"), lab.room._store
    had, course = ana.link.course, json.loads(class_store.packed_course(class_store.register.edition))
    course["course.toml"] = course["course.toml"].replace("format = 1", "format = 99")
    keep_course(class_store.path, packed := json.dumps(course).encode())
    move_to_edition(lab, Edition(id="mini-node", digest=edition.digest_of(packed)))
    files = {path: path.read_bytes() for path in (lab.folder / Mailbox.of(class_store.key.library).address).iterdir()}
    for _ in range(2):
        assert ana.send(checked("greeting")).delivered
        assert (ana.link.course, ana.link.problem.key) == (had, "classroom.course_newer")
    with pytest.raises(EscolaError, match="course_newer"):
        lab.sit("Caio")
    lab.room.upkeep.publish()
    assert untouched(files) and ana.link.sync().delivered and ana.link.problem is None


def test_a_student_keeps_their_course_when_the_class_moves_to_an_unknown_built_in_one(lab):
    ana = lab.sit("Ana")
    had = ana.link.course
    move_to_edition(lab, Edition(id="mini-node", built_in="cobol"))
    assert ana.link.sync().delivered and (ana.link.course, ana.link.problem.key) == (had, "classroom.course_newer")


def test_an_archive_with_unknown_facts_is_not_set_aside(lab):
    class_store, student = lab.room._store, lab.student("Ana").key
    with class_store.archive() as archive:
        archive._sql.execute(
            "INSERT INTO segments VALUES (?, ?, 1)", (student, seal(UNKNOWN["kind"], class_store.key.local))
        )
    with pytest.raises(EscolaError, match="archive_newer"):
        lab.room.entries(student)
    assert [path.name for path in class_store.path.glob("work.sqlite*")] == ["work.sqlite"]
