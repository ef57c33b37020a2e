import json
from datetime import UTC, datetime

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.base.errors import NewerData
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import Message
from escola_tui.storage import document
from escola_tui.storage.fact_log import FactLog, LogEntry, parse
from escola_tui.storage.indexed_log import merge
from escola_tui.storage.progress_store import ProgressStore

NOW = datetime(2030, 1, 2, tzinfo=UTC)
PASSED = f.Passed(exercise="greeting", how="alone")


def write(progress_store, *facts, at=NOW):
    with progress_store.writing():
        progress_store.append(facts, at)
    return progress_store


def draft(code):
    return f.DraftSaved(exercise="last-item", code=code, locale="en")


def said(text):
    return f.Said(message=Message(voice="student", text=text))


@pytest.fixture
def progress_store(tmp_path, sample):
    return write(ProgressStore(tmp_path / "book", sample), PASSED, draft("é\u2028😀"))


def reopened(progress_store):
    return ProgressStore(progress_store.folder, progress_store.course)


def test_the_document_and_the_logs_tail_give_the_live_state(progress_store):
    saved = (progress_store.folder / document.NAME).read_bytes()
    write(progress_store, draft("later"))
    assert (progress_store.folder / document.NAME).read_bytes() == saved
    assert reopened(progress_store).state == progress_store.state


def test_the_document_fits_its_published_schema(progress_store):
    jsonschema.validate(json.loads((progress_store.folder / document.NAME).read_bytes()), document.file_schema())


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b'"alone"', b'"open"'),
        lambda data: b"{}",
        lambda data: b'{"fila": {"x": 1}}',
        lambda data: b"[" * 100_000,
        lambda data: b"\0" * len(data),
    ],
)
def test_a_damaged_document_is_rebuilt_from_the_log_and_set_aside_at_the_next_write(progress_store, damage):
    path = progress_store.folder / document.NAME
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    again = reopened(progress_store)
    assert again.state == progress_store.state and path.read_bytes() == damaged
    write(again, f.ContextCleared())
    assert [kept.read_bytes() for kept in progress_store.folder.glob("*.damaged-*")] == [damaged]
    assert document.load(progress_store.folder).progress == progress_store.state


def test_a_missing_document_is_rebuilt(progress_store):
    (progress_store.folder / document.NAME).unlink()
    assert reopened(progress_store).state == progress_store.state


def test_a_torn_line_is_passed_over_and_not_continued(progress_store):
    with progress_store.log.path.open("ab") as log:
        log.write(b'{"format":1,"writer":"ab')
    write(reopened(progress_store), draft("after"))
    (progress_store.folder / document.NAME).unlink()
    state = reopened(progress_store).state
    assert state.work_on("greeting").passed and state.work_on("last-item").draft == "after"


@pytest.mark.parametrize("keep", [0, 30, -20])
def test_what_a_cut_log_lost_comes_back_from_the_document_and_goes_on_the_log_again(progress_store, keep):
    progress_store.log.path.write_bytes(progress_store.log.path.read_bytes()[:keep])
    write(reopened(progress_store))
    (progress_store.folder / document.NAME).unlink()
    assert reopened(progress_store).state == progress_store.state


def test_a_log_saved_by_a_windows_editor_reads_the_same(progress_store):
    progress_store.log.path.write_bytes(
        b"\xef\xbb\xbf" + progress_store.log.path.read_bytes().replace(b"\n", b"\r\n").rstrip()
    )
    assert reopened(progress_store).state == progress_store.state


@pytest.mark.parametrize("name", ["tape.jsonl", document.NAME])
def test_data_from_a_newer_version_is_refused_untouched(progress_store, name):
    with (progress_store.folder / name).open("ab" if name == "tape.jsonl" else "wb") as file:
        file.write(b'{"format":99,"new":1}\n' if name == "tape.jsonl" else b'{"fila":{"1":{"format":99}}}')
    before = {path: path.read_bytes() for path in progress_store.folder.iterdir()}
    with pytest.raises(NewerData):
        reopened(progress_store)
    assert before == {path: path.read_bytes() for path in progress_store.folder.iterdir()}


def test_two_windows_see_each_others_facts(progress_store):
    other = write(reopened(progress_store), f.Passed(exercise="last-item", how="helped"))
    write(progress_store, f.PersonaChosen(persona="direct"))
    assert write(other).state == progress_store.state == reopened(progress_store).state
    assert progress_store.state.work_on("last-item").passed


def test_a_clock_that_jumps_back_does_not_reorder_facts(progress_store):
    write(progress_store, draft("newest"), at=datetime(1980, 1, 1, tzinfo=UTC))
    (progress_store.folder / document.NAME).unlink()
    assert reopened(progress_store).state.work_on("last-item").draft == "newest"


def test_merging_is_idempotent_and_the_same_in_both_directions(progress_store, tmp_path):
    other = write(
        ProgressStore(tmp_path / "other", progress_store.course), draft("there"), f.Passed(exercise="x", how="alone")
    )
    ours, theirs = progress_store.log.read()[0], other.log.read()[0]
    assert (merge(progress_store.log, theirs), merge(progress_store.log, theirs), merge(other.log, ours)) == (2, 0, 2)
    assert write(progress_store).state == write(other).state == reopened(other).state
    assert progress_store.state.work_on("x").passed and progress_store.state.work_on("greeting").passed


def test_the_chat_is_read_back_page_by_page(progress_store):
    texts = [f"{number} " + "x" * (200_000 if number == 7 else 900) for number in range(100)]
    write(progress_store, *(fact for text in texts for fact in (said(text), draft(text[:9]))))
    found, end = [], progress_store.end
    while end:
        page, end = progress_store.messages_before(end, 30)
        found = [message.text for message in page] + found
    assert found == texts


@given(st.data())
def test_no_damage_to_a_line_can_crash_the_reader(data):
    line = LogEntry(writer="w", seq=1, clock=1, at=NOW, fact=said("olá")).line()
    start = data.draw(st.integers(12, len(line)))
    damaged = line[:start] + data.draw(st.binary(max_size=8)) + line[start + data.draw(st.integers(0, 20)) :]
    entry = parse(damaged, "tape")
    assert entry is None or parse(entry.line(), "tape") == entry


@given(st.lists(st.one_of(st.binary(max_size=30), st.text(max_size=30).map(said)), max_size=8))
def test_every_whole_entry_survives_any_rubbish_between_appends(tmp_path_factory, pieces):
    log, written = FactLog(tmp_path_factory.mktemp("tape")), []
    for number, piece in enumerate(pieces):
        if isinstance(piece, bytes):
            with log.path.open("ab") as file:
                file.write(piece)
        else:
            written.append(LogEntry(writer="w", seq=number, clock=number, at=NOW, fact=piece))
            log.append(written[-1:])
    entries, end = log.read()
    assert entries == written == [entry for entry, _ in log.read_back(end)][::-1]
