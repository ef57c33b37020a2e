import os
import random
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from escola_tui.base.errors import NewerData
from escola_tui.base.translator import LOCALES, Translator
from escola_tui.classroom.shared import encrypted_file
from escola_tui.classroom.shared.codes import mailbox_of
from escola_tui.classroom.shared.encrypted_file import Kind, wrap
from escola_tui.classroom.shared.folder import FolderTransport
from escola_tui.classroom.student import sync_pass
from escola_tui.classroom.teacher import archive, collector
from escola_tui.classroom.teacher.classes import class_named
from escola_tui.school.stored import facts as f
from escola_tui.storage.fact_log import state_of
from tests.support.lab import Lab, checked, draft, passing

pytestmark = pytest.mark.slow


def odd(lab):
    skipped_files = lab.room.collect().skipped_files
    assert all(skipped_file.sentence(Translator(locale)) for skipped_file in skipped_files for locale in LOCALES)
    return {skipped_file.path.rpartition("/")[2]: skipped_file.verdict for skipped_file in skipped_files}


def segment_of(lab, chair, *facts):
    before = set(lab.files(chair))
    chair.send(*facts)
    return (set(lab.files(chair)) - before).pop()


def age(lab):
    for directory in (lab.folder, *lab.folder.iterdir()):
        os.utime(directory, (1e9, 1e9))


def test_copies_under_any_name_and_in_any_place_count_once(lab):
    file = segment_of(lab, lab.sit("Ana"), checked("greeting"))
    shutil.copy(file, file.with_name(f"{file.stem} copy 2{file.suffix}"))
    assert odd(lab) == {f"{file.stem} copy 2{file.suffix}": "copy"}
    shutil.copytree(file.parent, f"{file.parent} (cópia em conflito)")
    assert set(odd(lab).values()) == {"copy"}
    assert lab.summary("Ana").tally.attempts == {"greeting": 1}
    assert lab.sit("Ana", "other").state.work["greeting"].failed == 1


def test_a_segment_that_was_renamed_and_moved_is_still_read(lab):
    (lab.folder / "old" / "stuff").mkdir(parents=True)
    segment_of(lab, lab.sit("Ana"), *passing("greeting")).rename(lab.folder / "old" / "stuff" / "x.txt")
    assert lab.summary("Ana").passed == ["greeting"]


@pytest.mark.parametrize(
    "half", [lambda d: b"", lambda d: d[:4], lambda d: d[:70], lambda d: d[:70].ljust(len(d), b"\0")]
)
def test_a_half_copied_file_is_reported_and_read_when_it_is_whole(lab, half):
    file = segment_of(lab, lab.sit("Ana"), *passing("greeting"))
    whole = file.read_bytes()
    file.write_bytes(half(whole))
    age(lab)
    assert odd(lab)[file.name] in ("unfinished", "damaged")
    elsewhere = lab.sit("Ana", "other")
    file.write_bytes(whole)
    assert odd(lab) == {} and lab.summary("Ana").passed == ["greeting"]
    assert elsewhere.link.sync().merged == 3


def test_foreign_files_are_reported_and_left_alone(lab, tmp_path):
    ana, other = lab.sit("Ana"), Lab(tmp_path / "other school")
    mailbox, good = lab.files(ana)[0].parent, lab.files(ana)[0].read_bytes()
    key = mailbox_of(lab.student("Ana").code)
    files = {
        "prova.docx": b"PK\x03\x04",
        "stray": segment_of(other, other.sit("Ana"), *passing("greeting")).read_bytes(),
        "later": good[:6] + b"\x09" + good[7:],
        "later lines": wrap(Kind.WORK, key, b'{"format": 9}\n'),
        "huge": good[:24] + b"\xff" * 4,
        "bomb": wrap(Kind.WORK, key, bytes(encrypted_file.MAX_CONTENT_BYTES + 1)),
        ".DS_Store": b"",
    }
    for name, data in files.items():
        (mailbox / name).write_bytes(data)
    assert odd(lab) == {
        **{"prova.docx": "foreign", "stray": "stranger", "later": "newer", "later lines": "newer"},
        **{"huge": "too_large", "bomb": "too_large"},
    }
    assert ana.send(checked("greeting")).delivered and lab.summary("Ana").passed == []
    assert all((mailbox / name).read_bytes() == data for name, data in files.items())
    (mailbox / "prova.docx").unlink()
    assert "prova.docx" not in odd(lab)


def test_segments_give_the_same_result_in_any_order(lab):
    ana = lab.sit("Ana")
    batches = [[f.HintGiven(exercise="greeting", number=1)], passing("greeting", how="helped"), passing("last-item")]
    held = [segment_of(lab, ana, *facts) for facts in batches]
    data = [file.read_bytes() for file in held]
    for file in held:
        file.unlink()
    for file, content in reversed(list(zip(held, data, strict=True))):
        file.write_bytes(content)
        assert lab.room.collect().changed == {lab.student("Ana").key}
    summary = lab.summary("Ana")
    assert (summary.outcomes, summary.tally.events) == ({"greeting": "helped", "last-item": "alone"}, 7)
    assert summary.tally.exercise == "last-item"


@pytest.mark.parametrize("year", [1, 1970, 2001, 2099, 9999])
def test_a_wrong_clock_loses_nothing_and_is_not_believed(lab, year):
    facts = *passing("greeting"), f.LessonDone(lesson="variables"), f.HandRaised(text="oi")
    lab.sit("Ana").send(*facts, at=datetime(year, 1, 2, tzinfo=UTC))
    summary = lab.summary("Ana")
    assert summary.passed == ["greeting"]
    for moment in (summary.last_heard, summary.hands[0].at):
        assert abs(moment - datetime.now(UTC)) < timedelta(hours=1)
    assert summary.tally.mastered_on["variables"].year in (summary.now.year - 1, summary.now.year, summary.now.year + 1)
    assert all(entry.at.astimezone() for entry in lab.room.entries(summary.student.key))


def test_students_text_is_made_safe_for_a_terminal(lab):
    lab.sit("Ana").send(f.HandRaised(text="\x1b[2Jajuda\x07\u202e [/b]"), checked("greeting", "a\x1b]0;x\x07\n\tb"))
    assert lab.summary("Ana").hand == "ajuda [/b]"
    assert lab.room.entries(lab.student("Ana").key)[1].fact.code == "a\n\tb"


def test_with_nothing_new_no_segment_is_read_and_few_mailboxes_are_listed(lab, monkeypatch):
    for name in ("Ana", "Caio", "João"):
        lab.sit(name).send(*passing("greeting"))
    age(lab)
    progress = []
    assert lab.room.collect(lambda *step: progress.append(step)).events == 9
    assert progress == [(done, 6) for done in range(1, 7)]
    monkeypatch.setattr(collector, "SWEEP", 0)
    monkeypatch.setattr(collector, "read_encrypted", None)
    room, progress = class_named(lab.home, None).open(), []
    assert not room.collect(lambda *step: progress.append(step)).changed
    assert progress == [(1, 1)]
    assert [summary.passed for summary in room.summaries()] == [["greeting"]] * 3


def test_work_is_found_on_a_disk_that_never_stamps_directories(lab, monkeypatch):
    monkeypatch.setattr(FolderTransport, "stamp", lambda self, path: "never changes")
    monkeypatch.setattr(collector, "SWEEP", 2)
    chairs = [lab.sit(name) for name in ("Ana", "Caio", "João")]
    lab.room.collect()
    for chair in chairs:
        chair.send(checked("greeting"))
    assert sum(lab.room.collect().events for _ in range(5)) == 3


def test_an_interrupted_collection_goes_on_where_it_stopped(lab):
    for name in ("Ana", "Caio", "João"):
        lab.sit(name).send(checked("greeting"))

    def interrupt(done, total):
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lab.room.collect(interrupt)
    assert lab.room.collect().events < 3
    assert [summary.tally.events for summary in lab.room.summaries()] == [1, 1, 1]


@pytest.mark.parametrize("first", ["collect", "summaries"])
def test_a_damaged_archive_is_collected_again(lab, first):
    lab.sit("Ana").send(*passing("greeting"))
    lab.room.collect()
    next(lab.home.rglob("work.sqlite")).write_bytes(b"no database" * 200)
    getattr(lab.room, first)()
    assert lab.summary("Ana").passed == ["greeting"]


def test_a_register_of_a_later_escola_is_left_untouched(lab):
    file = next(lab.home.rglob("class.json"))
    file.write_bytes(later := file.read_bytes().replace(b'"format": 1', b'"format": 2'))
    with pytest.raises(NewerData):
        lab.room.notes.send("Olá")
    assert file.read_bytes() == later


def test_work_that_keeps_coming_is_not_idle_under_a_slow_clock(tmp_path):
    clock = [datetime.now(UTC) - timedelta(days=7)]
    lab = Lab(tmp_path, clock=lambda: clock[0])
    clock[0], ana = datetime.now(UTC), lab.sit("Ana")
    statuses = []
    for minutes in (180, 179):
        ana.send(checked("greeting"), at=clock[0] - timedelta(minutes=minutes))
        statuses.append(lab.summary("Ana").status)
    assert statuses == ["idle", "working"]


def test_the_teacher_puts_back_work_that_the_folder_lost_and_no_seat_has(lab):
    file = segment_of(lab, lab.sit("Ana"), *passing("greeting"))
    lab.room.collect()
    file.unlink()
    lab.room.collect()
    assert lab.sit("Ana", "other").state.work["greeting"].passed


def test_one_bad_mailbox_or_endless_log_keeps_nobody_else_waiting(lab, monkeypatch):
    ana, caio, joao = (lab.sit(name) for name in ("Ana", "Caio", "João"))
    lab.room.collect()
    shutil.rmtree(mailbox := lab.files(ana)[0].parent)
    mailbox.write_bytes(b"in the way")
    lab.room.notes.send("Olá")
    assert lab.room.problem and caio.link.sync().directives
    monkeypatch.setattr(archive, "MAX_EVENTS", 3)
    caio.send(*passing("greeting"))
    endless = segment_of(lab, joao, *[checked("greeting")] * 4)
    assert odd(lab) == {mailbox.name: "foreign", endless.name: "too_large"}
    assert lab.summary("Caio").passed == ["greeting"]


@pytest.mark.skipif(sys.platform != "linux", reason="Linux only, by design: other systems refuse such names")
def test_names_that_are_no_text_pipes_and_links_stop_nobody(lab):
    ana = lab.sit("Ana")
    file, update = segment_of(lab, ana, *passing("greeting")), lab.files(ana, teachers=True)[0]
    shutil.copy(file, os.fsencode(file) + b" c\xf3pia")
    (file.parent / "loop").symlink_to(lab.folder)
    update.unlink()
    os.mkfifo(update)
    assert ana.send(checked("last-item")).delivered
    assert list(odd(lab).values()) == ["copy"]
    assert lab.sit("Ana", "other").state == ana.state


@pytest.mark.parametrize("seed", range(3))
def test_after_any_mishaps_every_seat_and_the_teacher_agree(lab, monkeypatch, seed):
    monkeypatch.setattr(sync_pass, "GATHER_AT", 4)
    chance, checks = random.Random(seed), 0
    chairs = [lab.sit("Ana", seat) for seat in "ab"]
    for step in range(50):
        chair, files = chance.choice(chairs), [path for path in lab.folder.glob("*/*") if path.is_file()]
        match chance.choice(["work", "work", "sync", "sync", "collect", "note", "delete", "cut", "copy", "code"]):
            case "work":
                chair.write(draft(f"{step}"), checked("greeting"), draft(f"{step}!"))
                checks += 1
            case "sync":
                chair.link.sync()
            case "collect":
                lab.room.collect()
            case "note":
                lab.room.notes.send(f"{step}")
            case "delete":
                chance.choice(files).unlink()
            case "cut":
                (file := chance.choice(files)).write_bytes(file.read_bytes()[:40])
            case "copy":
                shutil.copy(file := chance.choice(files), f"{file} copy 2")
            case "code":
                lab.room.people.replace_code(lab.student("Ana").key)
                chairs = [lab.sit("Ana", seat) for seat in "ab"]
    lab.room.collect()
    assert all(chair.link.sync().delivered for chair in chairs * 2)
    assert lab.summary("Ana").tally.attempts == {"greeting": checks}
    assert chairs[0].state == chairs[1].state == lab.sit("Ana", "new").state
    assert chairs[0].state == state_of(lab.room.entries(lab.student("Ana").key))
    assert len(chairs[0].link.sync().directives) == len(lab.room.sent)


def test_the_teacher_may_act_while_a_collection_runs(lab):
    ana, other = lab.sit("Ana"), class_named(lab.home, None).open()
    jobs = [
        lambda: ana.send(checked("greeting")),
        lambda: lab.room.notes.send("Olá"),
        lambda: other.coursework.assign_lesson("argv"),
        *(lab.room.collect, other.collect, lab.room.summaries),
    ]
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda job: job(), jobs * 4))
    assert lab.summary("Ana").tally.attempts == {"greeting": 4}
    assert len(ana.link.sync().directives) == 8
