import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.base.errors import BadInput
from escola_tui.base.settings import Connection
from escola_tui.base.translator import Translator
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.shared import edition
from escola_tui.classroom.shared.codes import mailbox_of
from escola_tui.classroom.shared.encrypted_file import Kind, read_encrypted, wrap
from escola_tui.classroom.shared.folder import FolderTransport
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.shared.segment import entries_in, worth_sending
from escola_tui.classroom.shared.teacher_update import Edition, sign
from escola_tui.classroom.student import sync_pass
from escola_tui.classroom.student.link import join, known_folders, leave, link_of
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import Message
from escola_tui.storage.fact_log import LogEntry, state_of
from escola_tui.storage.profiles import profile_named
from tests.support.command import SAMPLE_COURSE
from tests.support.lab import Chair, Lab, checked, draft, passing

pytestmark = pytest.mark.slow

LOCAL = Policy(connection=Connection(provider="openai", model="m", base_url="http://127.0.0.1:9/v1"), daily_cap=5)


def test_a_code_brings_back_progress_and_drafts_at_any_seat(lab):
    assert lab.sit("Ana").send(*passing("greeting"), draft("// meu rascunho", "last-item")).delivered
    elsewhere = lab.sit("Ana", "other")
    assert elsewhere.profile.name == "Ana Luísa D'Ávila"
    assert elsewhere.state.work["greeting"].passed
    assert elsewhere.state.work["last-item"].draft == "// meu rascunho"
    assert lab.summary("Ana").passed == ["greeting"]
    assert lab.summary("Caio").passed == []


def test_two_seats_in_use_at_once_end_with_the_same_state(lab):
    first, second = lab.sit("Ana"), lab.sit("Ana", "other")
    first.send(*passing("greeting"), draft("one"))
    assert second.send(*passing("last-item"), draft("two")).merged == 4
    assert first.link.sync().merged == 4
    assert first.state == second.state == state_of(lab.summary("Ana") and lab.room.entries(lab.student("Ana").key))


def test_a_sync_with_nothing_new_writes_nothing(lab):
    first, second = lab.sit("Ana"), lab.sit("Ana", "other")
    first.send(draft("a"), draft("b"))
    second.link.sync()
    stamps = lambda: {path: path.stat().st_mtime_ns for path in lab.root.rglob("[!.]*") if path.is_file()}  # noqa: E731
    before = stamps()
    assert first.link.sync().delivered and second.link.sync().delivered and link_of(first.profile).sync().delivered
    assert stamps() == before


@pytest.mark.parametrize("typed", [str.lower, lambda c: c.replace("-", ""), lambda c: f" {c.replace('-', ' – ')}\n"])
def test_codes_forgive_case_dashes_and_look_alikes(lab, home, typed):
    code = typed(lab.student("Ana").code).replace("0", "O").replace("1", "l")
    assert link_of(join(home, lab.folder, code)).class_name == "Primeiro Ano Ômega"


def test_a_wrong_code_or_folder_is_named_and_creates_nothing(lab, home, tmp_path):
    code = lab.student("Ana").code
    (tmp_path / "empty").mkdir()
    tries = {
        "wrong_code": (lab.folder, "AAAA-AAAA-AAAA-AAAA"),
        "code_length": (lab.folder, code[:-1]),
        "no_folder": (tmp_path / "nowhere", code),
        "not_a_class": (tmp_path / "empty", code),
    }
    for key, (folder, typed) in tries.items():
        with pytest.raises(BadInput, match=key):
            join(home, folder, typed, "Ana")
    for file in lab.files(teachers=True):
        if mailbox_of(code).address not in str(file):
            file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(BadInput, match="still_copying"):
        join(home, lab.folder, code, "Ana")
    assert not home.exists()


def test_namesakes_at_one_seat_never_share_a_profile(tmp_path, home):
    lab = Lab(tmp_path, people=[Person("Maria Silva", "1"), Person("Maria Silva", "2")])
    codes = [student.code for student in lab.room.students]
    unclaimed = profile_named(home, "Maria Silva").save()
    first, second = (join(home, lab.folder, code) for code in codes)
    assert len({unclaimed.folder, first.folder, second.folder}) == 3
    assert join(home, lab.folder, codes[0]).folder == first.folder
    with pytest.raises(BadInput, match="profile_taken"):
        join(home, lab.folder, codes[1], first.name)
    assert known_folders(home) == [lab.folder]


def test_work_done_before_joining_reaches_the_teacher(lab, home, sample):
    from escola_tui.storage.progress_store import ProgressStore

    progress_store = ProgressStore(profile_named(home, "caio gonçalves").save().progress_folder(sample.id), sample)
    with progress_store.writing():
        progress_store.append(passing("greeting"), datetime.now(UTC))
    join(home, lab.folder, lab.student("Caio").code)
    assert lab.summary("Caio").passed == ["greeting"]


def test_nothing_stands_in_clear_in_the_folder(lab):
    said = f.Said(message=Message(voice="student", text="segredo na conversa"))
    lab.sit("Ana").send(draft("segredo no rascunho"), said, f.HandRaised(text="segredo na mão"))
    lab.room.notes.send("segredo no recado")
    lab.room.collect()
    everything = b"".join(
        str(path.relative_to(lab.folder)).encode() + (path.read_bytes() if path.is_file() else b"")
        for path in lab.folder.rglob("*")
    ).lower()
    codes = [code for student in lab.room.students for code in (student.code, student.code.replace("-", ""))]
    for secret in ("segredo", "Luísa", "example.org", "Primeiro", "lista.length", "mini-node", "greeting", *codes):
        assert secret.lower().encode() not in everything


def test_work_done_while_the_folder_is_away_arrives_later(lab):
    ana = lab.sit("Ana")
    lab.room.notes.send("Olá")
    ana.link.sync()
    away = lab.folder.rename(lab.root / "in a pocket")
    synced = ana.send(*passing("greeting"))
    lab.room.coursework.assign_lesson("argv")
    assert not synced.delivered and [directive.kind for directive in synced.directives] == ["note"]
    assert str(lab.folder) in ana.link.problem.sentence(Translator("en"))
    assert lab.room.problem and lab.room.collect().problem and not lab.folder.exists()
    away.rename(lab.folder)
    assert link_of(ana.profile).sync().delivered
    assert lab.summary("Ana").passed == ["greeting"]
    assert [directive.kind for directive in ana.link.sync().directives] == ["note", "assign"]
    assert ana.link.problem is None


def test_a_mailbox_that_cannot_be_written_is_a_problem_and_no_error(lab):
    ana = lab.sit("Ana")
    mailbox = lab.files(ana)[0].parent
    shutil.rmtree(mailbox)
    mailbox.write_text("in the way", encoding="utf-8")
    assert not ana.send(draft("a")).delivered
    mailbox.unlink()
    assert ana.link.sync().delivered


@pytest.mark.parametrize("loss", ["deleted", "cut", "fresh stick"])
def test_what_the_folder_loses_is_sent_again(lab, loss):
    ana = lab.sit("Ana")
    ana.send(*passing("greeting"))
    largest = max(lab.files(ana), key=lambda file: file.stat().st_size)
    if loss == "deleted":
        largest.unlink()
    elif loss == "cut":
        largest.write_bytes(largest.read_bytes()[:60])
    else:
        shutil.rmtree(lab.folder)
        lab.folder.mkdir()
    assert ana.link.sync().delivered
    assert lab.summary("Ana").passed == ["greeting"]
    assert lab.sit("Ana", "other").state == ana.state


def test_a_lost_log_comes_back_from_the_folder(lab):
    ana = lab.sit("Ana")
    ana.send(*passing("greeting"))
    shutil.rmtree(ana.progress_store.folder)
    assert ana.link.sync().merged == 3


def test_small_segments_are_gathered_and_nothing_is_lost(lab, monkeypatch):
    monkeypatch.setattr(sync_pass, "GATHER_AT", 5)
    ana, elsewhere = lab.sit("Ana"), lab.sit("Ana", "other")
    for number in range(13):
        (ana if number % 3 else elsewhere).send(checked("greeting", f"try {number}"))
        lab.room.collect()
    assert len(lab.files(ana)) < 5
    assert lab.summary("Ana").tally.attempts == {"greeting": 13}
    assert lab.sit("Ana", "third").state.work["greeting"].failed == 13


def test_several_windows_may_sync_at_once(lab):
    profile = lab.sit("Ana").profile

    def work(window):
        chair = Chair(profile)
        return all(chair.send(checked("greeting", f"{window} {n}")).delivered for n in range(5))

    with ThreadPoolExecutor(3) as windows:
        assert all(windows.map(work, range(3)))
    assert lab.summary("Ana").tally.attempts == {"greeting": 15}


FACTS = st.sampled_from([draft("a"), draft("b"), draft("c", "other"), f.ExerciseReset(exercise="greeting")])


@given(st.lists(st.tuples(st.sampled_from("xy"), st.integers(0, 2), FACTS), max_size=14), st.integers(0, 14))
def test_autosaves_left_behind_never_change_the_replayed_state(steps, cut):
    clocks, entries = {"x": 0, "y": 0}, []
    for seq, (writer, jump, fact) in enumerate(steps):
        clocks[writer] += 1 + jump
        entries.append(LogEntry(writer=writer, seq=seq, clock=clocks[writer], at=datetime.now(UTC), fact=fact))
    assert state_of(worth_sending(entries[:cut]) + worth_sending(entries[cut:])) == state_of(entries)


def test_directives_reach_only_their_students_and_policy_reaches_all(lab):
    ana, caio = lab.sit("Ana"), lab.sit("Caio")
    assert ana.link.policy.connection.provider == "none"
    lab.room.coursework.assign_lesson("argv", date(2031, 3, 1))
    lab.room.notes.send("Só para você", [lab.student("Ana").key])
    lab.room.coursework.excuse("greeting", [lab.student("Caio").key])
    lab.room.rules.switch_ai(False)
    lab.room.rules.set_policy(LOCAL)
    assert [directive.kind for directive in ana.link.sync().directives] == ["assign", "note", "switch_ai"]
    assert [directive.kind for directive in caio.link.sync().directives] == ["assign", "excuse", "switch_ai"]
    assert ana.link.policy == link_of(caio.profile).policy == LOCAL
    lab.room.notes.send("Para todos")
    lab.room.people.enrol([Person("Bia Tardia")])
    assert [directive.kind for directive in lab.sit("Bia").link.sync().directives] == ["assign", "switch_ai"]


def test_an_old_policy_put_back_does_not_win(lab):
    ana = lab.sit("Ana")
    lab.room.rules.set_policy(LOCAL)
    old = lab.files(ana, teachers=True)[0].read_bytes()
    lab.room.rules.set_policy(Policy())
    ana.link.sync()
    lab.files(ana, teachers=True)[0].write_bytes(old)
    ana.link.sync()
    assert ana.link.policy == Policy()
    lab.room.collect()
    assert lab.sit("Ana", "other").link.policy == Policy()


def test_an_update_of_a_classmate_or_under_another_signature_is_ignored(lab):
    ana, caio = lab.sit("Ana"), lab.sit("Caio")
    lab.room.coursework.excuse("greeting", [lab.student("Caio").key])
    directory, mailbox = lab.files(ana)[0].parent, mailbox_of(lab.student("Ana").code)
    shutil.copy(lab.files(caio, teachers=True)[0], directory / "t-swapped.escola")
    forged = ana.link._membership.letter.model_copy(update={"revision": 2**60, "policy": LOCAL})
    (directory / "t-forged.escola").write_bytes(wrap(Kind.UPDATE, mailbox, sign(forged, mailbox.address, bytes(32))))
    synced = ana.link.sync()
    assert synced.delivered and synced.directives == () and ana.link.policy == Policy()


def test_the_teachers_course_travels_and_again_after_an_edit(tmp_path):
    source = shutil.copytree(SAMPLE_COURSE, tmp_path / "meu curso")
    (source / "prova.txt").write_text("not for students", encoding="utf-8")
    lab = Lab(tmp_path, source)
    ana = lab.sit("Ana")
    assert not list(Path(ana.link.course).glob("prova*"))
    assert not lab.room.upkeep.publish() and not ana.link.sync().course_changed
    file = source / "course.toml"
    file.write_text(file.read_text(encoding="utf-8").replace("three steps", "3 steps"), encoding="utf-8")
    assert lab.room.upkeep.publish()
    library = next(file for file in lab.files(teachers=True) if file.read_bytes()[7] == Kind.COURSE)
    whole = library.read_bytes()
    library.write_bytes(whole[:100])
    synced = ana.send(draft("a"))
    assert synced.delivered and not synced.course_changed
    library.write_bytes(whole)
    assert ana.link.sync().course_changed and not ana.link.sync().course_changed
    assert load_course(find_course(ana.link.course)).title("en") == lab.room.course.title("en") == "Node in 3 steps"
    assert ana.profile.save().data.courses == {"mini-node": ana.link.course}


@pytest.mark.parametrize("name", ["../x", "/x", "lessons/../lesson.toml", "lessons/a\\..\\b/en.md", "lessons/c:/en.md"])
def test_a_course_with_an_unsafe_file_name_is_not_unpacked(tmp_path, name):
    packed = json.dumps({"course.toml": "", name: ""}).encode()
    with pytest.raises(BadInput, match="course_unusable"):
        edition.install(Edition(id="a", digest=edition.digest_of(packed)), packed, tmp_path / "shelf")
    assert list(tmp_path.iterdir()) == []


def test_a_replaced_code_stops_working_and_the_work_is_kept(lab, home):
    ana, old = lab.sit("Ana"), lab.student("Ana").code
    ana.send(*passing("greeting"))
    assert lab.room.people.replace_code(lab.student("Ana").key).code != old
    assert not lab.files(ana)
    assert not ana.send(*passing("last-item")).delivered
    assert ana.link.problem.key == "classroom.code_replaced"
    with pytest.raises(BadInput, match="code_replaced"):
        join(home, lab.folder, old)
    assert lab.sit("Ana", "other").state.work["greeting"].passed
    assert lab.sit("Ana").profile.folder == ana.profile.folder
    assert ana.link.sync().delivered
    assert lab.summary("Ana").passed == ["greeting", "last-item"]


def test_after_leaving_no_more_work_is_sent(lab):
    ana = lab.sit("Ana")
    leave(ana.profile)
    assert link_of(ana.profile) is None
    assert not ana.send(*passing("greeting")).delivered
    assert lab.summary("Ana").passed == []


def test_opening_a_link_loads_no_cryptography(lab):
    lab.sit("Ana")
    script = (
        "import sys, pathlib; from escola_tui.classroom.student.link import link_of;"
        "from escola_tui.storage.profiles import all_profiles;"
        "assert link_of(all_profiles(pathlib.Path(sys.argv[1]))[0]).policy;"
        "assert not {'nacl', 'sqlite3'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, lab.root / "seat-Ana"], check=True)


def test_when_another_seat_gathers_the_files_nothing_is_sent_again(lab, monkeypatch):
    here, there = lab.sit("Ana", "here"), lab.sit("Ana", "there")
    for _ in range(3):
        here.send(checked("greeting"), f.RungReached(exercise="greeting", rung=2))
    monkeypatch.setattr(sync_pass, "GATHER_AT", 3)
    there.send(checked("last-item"))
    gathered = lab.files(here)
    assert here.link.sync().merged == 1 and lab.files(here) == gathered
    segments = [read_encrypted(FolderTransport(path.parent), path.name) for path in gathered]
    key = mailbox_of(lab.student("Ana").code).key
    assert sorted([entry.format for entry in entries_in(one.open(key))] for one in segments) == [[1] * 4, [2] * 3]


def test_a_course_that_is_installed_again_stays_whole_for_whoever_is_reading_it(tmp_path, sample):
    packed = edition.pack(sample, 1)
    wanted = Edition(id=sample.id, digest=edition.digest_of(packed))
    edition.install(wanted, packed, tmp_path)
    file = Path(edition.location(wanted, tmp_path), "course.toml")
    with file.open("rb") as reading:
        edition.install(wanted, packed, tmp_path)
        assert os.path.samestat(os.fstat(reading.fileno()), file.stat())
    assert list(tmp_path.iterdir()) == [file.parent]
