from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from escola_tui.school.stored import facts as f
from escola_tui.storage import fact_log, indexed_log, log_index
from escola_tui.storage.fact_log import FactLog, LogEntry, in_order, state_of
from escola_tui.storage.indexed_log import merge, needed, replayed
from escola_tui.storage.progress_store import ProgressStore
from tests.support.lab import checked, draft

pytestmark = pytest.mark.slow

NOW = datetime(2030, 1, 2, tzinfo=UTC)
FACTS = [
    *(draft("a"), draft("b"), checked("greeting"), f.ExerciseReset(exercise="greeting")),
    *(f.HintGiven(exercise="greeting", number=1), f.VariantChosen(exercise="greeting", seed=3)),
    *(f.ProgramSaved(name="p", code="1"), f.ProgramSaved(name="p", code="2"), f.ProgramDeleted(name="p")),
]


def entry(writer, seq, clock, fact):
    return LogEntry(format=f.format_of(fact), writer=writer, seq=seq, clock=clock, at=NOW, fact=fact)


@pytest.fixture
def long_log(tmp_path):
    log = FactLog(tmp_path)
    log.append(entry("lab", n, n, checked("greeting") if n % 2 else draft(str(n))) for n in range(1, 3001))
    replayed(log)
    return log


@pytest.fixture
def parsed(monkeypatch):
    lines, parse = [], fact_log.parse
    monkeypatch.setattr(fact_log, "parse", lambda line, source: lines.append(line) or parse(line, source))
    return lines


@settings(max_examples=25, deadline=None)
@given(st.data())
def test_lines_that_arrive_in_any_order_give_the_state_of_a_whole_replay(tmp_path_factory, data):
    log, written = FactLog(tmp_path_factory.mktemp("log")), []
    for writer, start in (("a", 0), ("ab", 7), ("b", 10**30)):
        facts = data.draw(st.lists(st.sampled_from(FACTS), max_size=10))
        written += [entry(writer, n, start + n, fact) for n, fact in enumerate(facts)]
    arriving = data.draw(st.permutations(written))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(indexed_log, "CHECKPOINT_EVERY", 2)
        for end in range(4, len(arriving) + 4, 4):
            merge(log, arriving[max(0, end - 6) : end])
            found, whole = replayed(log), in_order(arriving[:end])
            assert (found.state, found.count, found.last) == (state_of(whole), len(whole), whole[-1].order)


@pytest.mark.parametrize(("clock", "most"), [(3001, 10), (2990, 150), (2500, 700)])
def test_a_line_from_another_seat_costs_only_what_sorts_after_it(long_log, sample, parsed, clock, most):
    store = ProgressStore(long_log.path.parent, sample)
    parsed.clear()
    assert merge(long_log, [entry("home", 1, clock, f.HintGiven(exercise="greeting", number=1))]) == 1
    with store.writing():
        assert len(parsed) <= most
    assert store.state == state_of(long_log.read()[0])


def test_only_each_writers_last_autosave_is_needed(long_log):
    merge(long_log, [entry("home", 1, 5, draft("casa"))])
    entries, end = needed(long_log, but={("lab", 1)})
    assert [one.fact.code for one in entries if isinstance(one.fact, f.DraftSaved)] == ["casa", "3000"]
    assert (len(entries), end) == (1501, long_log.size())


@pytest.mark.parametrize("damage", [b"not a database" * 100, b"", "a folder"])
def test_an_index_that_is_damaged_or_cannot_be_written_changes_no_result(long_log, damage):
    index = long_log.path.with_name(log_index.NAME)
    index.unlink()
    index.mkdir() if damage == "a folder" else index.write_bytes(damage)
    assert merge(long_log, long_log.read()[0][:5]) == 0 and replayed(long_log).count == 3000


def test_a_log_that_was_replaced_is_indexed_anew(long_log):
    lost = long_log.read()[0][-1]
    long_log.path.write_bytes(b"".join(long_log.path.read_bytes().splitlines(keepends=True)[:10]))
    assert merge(long_log, [lost]) == 1 and replayed(long_log).count == 11


def test_a_program_deleted_at_another_seat_is_not_taken_for_lost(tmp_path, sample):
    store = ProgressStore(tmp_path, sample)
    with store.writing():
        store.append([f.ProgramSaved(name="p", code="1"), draft("a"), draft("b")], NOW)
    merge(store.log, [entry("home", 1, 2, f.ProgramDeleted(name="p"))])
    with store.writing():
        assert store.state.programs == {}
