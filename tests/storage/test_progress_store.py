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
from escola_tui.storage.fact_log import Entry, Tape, parse
from escola_tui.storage.progress_store import Notebook

NOW = datetime(2030, 1, 2, tzinfo=UTC)
PASSED = f.Passed(exercise="greeting", how="alone")


def write(notebook, *facts, at=NOW):
    with notebook.writing():
        notebook.append(facts, at)
    return notebook


def draft(code):
    return f.DraftSaved(exercise="last-item", code=code, locale="en")


def said(text):
    return f.Said(message=Message(voice="student", text=text))


@pytest.fixture
def notebook(tmp_path, sample):
    return write(Notebook(tmp_path / "book", sample), PASSED, draft("é\u2028😀"))


def reopened(notebook):
    return Notebook(notebook.folder, notebook.course)


def test_the_document_and_the_tapes_tail_give_the_live_state(notebook):
    saved = (notebook.folder / document.NAME).read_bytes()
    write(notebook, draft("later"))
    assert (notebook.folder / document.NAME).read_bytes() == saved
    assert reopened(notebook).state == notebook.state


def test_the_document_fits_its_published_schema(notebook):
    jsonschema.validate(json.loads((notebook.folder / document.NAME).read_bytes()), document.file_schema())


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
def test_a_damaged_document_is_rebuilt_from_the_tape_and_set_aside_at_the_next_write(notebook, damage):
    path = notebook.folder / document.NAME
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    again = reopened(notebook)
    assert again.state == notebook.state and path.read_bytes() == damaged
    write(again, f.ContextCleared())
    assert [kept.read_bytes() for kept in notebook.folder.glob("*.damaged-*")] == [damaged]
    assert document.load(notebook.folder).progress == notebook.state


def test_a_missing_document_is_rebuilt(notebook):
    (notebook.folder / document.NAME).unlink()
    assert reopened(notebook).state == notebook.state


def test_a_torn_line_is_passed_over_and_not_continued(notebook):
    with notebook.tape.path.open("ab") as tape:
        tape.write(b'{"format":1,"writer":"ab')
    write(reopened(notebook), draft("after"))
    (notebook.folder / document.NAME).unlink()
    state = reopened(notebook).state
    assert state.work_on("greeting").passed and state.work_on("last-item").draft == "after"


@pytest.mark.parametrize("keep", [0, 30, -20])
def test_what_a_cut_tape_lost_comes_back_from_the_document_and_goes_on_the_tape_again(notebook, keep):
    notebook.tape.path.write_bytes(notebook.tape.path.read_bytes()[:keep])
    write(reopened(notebook))
    (notebook.folder / document.NAME).unlink()
    assert reopened(notebook).state == notebook.state


def test_a_tape_saved_by_a_windows_editor_reads_the_same(notebook):
    notebook.tape.path.write_bytes(b"\xef\xbb\xbf" + notebook.tape.path.read_bytes().replace(b"\n", b"\r\n").rstrip())
    assert reopened(notebook).state == notebook.state


@pytest.mark.parametrize("name", ["tape.jsonl", document.NAME])
def test_data_from_a_newer_version_is_refused_untouched(notebook, name):
    with (notebook.folder / name).open("ab" if name == "tape.jsonl" else "wb") as file:
        file.write(b'{"format":2,"new":1}\n' if name == "tape.jsonl" else b'{"fila":{"1":{"format":2}}}')
    before = {path: path.read_bytes() for path in notebook.folder.iterdir()}
    with pytest.raises(NewerData):
        reopened(notebook)
    assert before == {path: path.read_bytes() for path in notebook.folder.iterdir()}


def test_two_windows_see_each_others_facts(notebook):
    other = write(reopened(notebook), f.Passed(exercise="last-item", how="helped"))
    write(notebook, f.PersonaChosen(persona="direct"))
    assert write(other).state == notebook.state == reopened(notebook).state
    assert notebook.state.work_on("last-item").passed


def test_a_clock_that_jumps_back_does_not_reorder_facts(notebook):
    write(notebook, draft("newest"), at=datetime(1980, 1, 1, tzinfo=UTC))
    (notebook.folder / document.NAME).unlink()
    assert reopened(notebook).state.work_on("last-item").draft == "newest"


def test_merging_is_idempotent_and_the_same_in_both_directions(notebook, tmp_path):
    other = write(Notebook(tmp_path / "other", notebook.course), draft("there"), f.Passed(exercise="x", how="alone"))
    ours, theirs = notebook.tape.read()[0], other.tape.read()[0]
    assert (notebook.tape.merge(theirs), notebook.tape.merge(theirs), other.tape.merge(ours)) == (2, 0, 2)
    assert write(notebook).state == write(other).state == reopened(other).state
    assert notebook.state.work_on("x").passed and notebook.state.work_on("greeting").passed


def test_the_chat_is_read_back_page_by_page(notebook):
    texts = [f"{number} " + "x" * (200_000 if number == 7 else 900) for number in range(100)]
    write(notebook, *(fact for text in texts for fact in (said(text), draft(text[:9]))))
    found, end = [], notebook.end
    while end:
        page, end = notebook.messages_before(end, 30)
        found = [message.text for message in page] + found
    assert found == texts


@given(st.data())
def test_no_damage_to_a_line_can_crash_the_reader(data):
    line = Entry(writer="w", seq=1, clock=1, at=NOW, fact=said("olá")).line()
    start = data.draw(st.integers(12, len(line)))
    damaged = line[:start] + data.draw(st.binary(max_size=8)) + line[start + data.draw(st.integers(0, 20)) :]
    entry = parse(damaged, "tape")
    assert entry is None or parse(entry.line(), "tape") == entry


@given(st.lists(st.one_of(st.binary(max_size=30), st.text(max_size=30).map(said)), max_size=8))
def test_every_whole_entry_survives_any_rubbish_between_appends(tmp_path_factory, pieces):
    tape, written = Tape(tmp_path_factory.mktemp("tape")), []
    for number, piece in enumerate(pieces):
        if isinstance(piece, bytes):
            with tape.path.open("ab") as file:
                file.write(piece)
        else:
            written.append(Entry(writer="w", seq=number, clock=number, at=NOW, fact=piece))
            tape.append(written[-1:])
    entries, end = tape.read()
    assert entries == written == [entry for entry, _ in tape.read_back(end)][::-1]
