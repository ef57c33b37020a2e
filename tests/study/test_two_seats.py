"""One student in two windows, or at two computers whose logs then merge."""

from datetime import UTC, datetime

import pytest

from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.student.link import join
from escola_tui.classroom.teacher.classes import create_class
from escola_tui.school.core import inputs as i
from escola_tui.school.stored import facts as f
from escola_tui.storage import indexed_log
from tests.support.command import SAMPLE_COURSE
from tests.support.fake_gemini import FakeGemini
from tests.support.sessions import SampleSession

pytestmark = pytest.mark.slow


def merge(source, into):
    indexed_log.merge(into.session.progress_store.log, source.session.progress_store.log.read()[0])
    into.session.refresh()


async def test_a_reply_is_dropped_when_another_window_has_moved_on(home, sample, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "a-test-key")
    with FakeGemini(default=f"LATE\n```js\n{sample.exercises['last-item'].solution}```") as fake:
        async with SampleSession(home, sample, gemini=fake.url) as asking, SampleSession(home, sample) as other:
            await asking.type("/skip", "/skip")
            asking.session.dispatch(i.Typed("how?"))
            other.session.dispatch(i.Typed("/goto arrays"))
            with other.session.progress_store.writing():
                other.session.progress_store.append([f.LessonDone(lesson="variables")], other.app_context.clock())
            other.session.dispatch(i.Typed("/skip"))
            await asking.settled()
    said = [message.text for message in asking.messages]
    assert asking.state.exercise == "last-item" and not any("LATE" in text for text in said)
    assert any("another window" in text for text in said)


async def test_a_newer_draft_that_loses_the_merge_is_put_in_the_chat(tmp_path, sample):
    monday, tuesday = (lambda day=day: datetime(2030, 1, day, tzinfo=UTC) for day in (7, 8))
    async with (
        SampleSession(tmp_path / "a", sample, clock=monday) as a,
        SampleSession(tmp_path / "b", sample, clock=tuesday) as b,
    ):
        await a.type("/skip", "/skip", "/hint", "/hint", "/code", "stub", "/end")
        await b.type("/skip", "/skip", "/code", "real work", "/end")
        merge(a, into=b)
    assert b.state.work_on("greeting").draft == "stub\n"
    assert "real work" in b.facts(f.Said)[-1].message.text


async def test_a_question_asked_at_another_seat_takes_no_message_for_its_answer(tmp_path, sample):
    async with SampleSession(tmp_path / "a", sample) as a, SampleSession(tmp_path / "b", sample) as b:
        await a.type("/skip", "/skip")
        await b.type("?", "/skip", "/next", "/next")
        merge(b, into=a)
        await a.type("I am stuck")
    assert not [fact for fact in a.facts(f.QuestionAnswered) if not fact.placement]


async def test_a_pass_on_a_damaged_line_survives_the_next_merge(tmp_path, sample):
    async with SampleSession(tmp_path / "a", sample) as a, SampleSession(tmp_path / "b", sample) as b:
        await a.type("/skip", "/skip")
        await a.solve()
        path = a.session.progress_store.log.path
        path.write_bytes(path.read_bytes().replace(b'"kind":"passed"', b"\0" * 15))
        await b.type("/skip", "/skip", "/hint")
        merge(b, into=a)
    assert a.state.work_on("greeting").passed and a.state.lesson == "arrays" and a.facts(f.Recovered)


async def test_a_damaged_tie_to_the_class_keeps_the_ai_off_and_joining_again_mends_it(home, tmp_path, sample):
    room = create_class(tmp_path / "teacher", tmp_path / "shared", "1A", str(SAMPLE_COURSE))
    room.people.enrol([Person("Invented Student")])
    profile = join(home, room.folder, room.students[0].code)
    (profile.folder / "class" / "link.json").write_bytes(b"")
    async with SampleSession(home, sample, gemini="http://127.0.0.1:9") as seat:
        assert not seat.session.context.has_model and "Join again" in seat.messages[-1].text
    join(home, room.folder, room.students[0].code)
    async with SampleSession(home, sample) as seat:
        assert seat.session.context.in_class
