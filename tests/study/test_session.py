"""The whole way of a message, with the real SDK, Judge, runner and files."""

import asyncio
import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from escola_tui.curriculum.files import pick
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.judge.review import review
from escola_tui.judge.verdict import Allowed
from escola_tui.school.core import inputs as i
from escola_tui.school.core.tags import LESSON_DONE
from escola_tui.school.rules import pages
from escola_tui.school.stored import facts as f
from escola_tui.storage.fact_log import state_of
from escola_tui.study.briefing import verdicts_on
from escola_tui.study.updates import Arriving, NoticeDue
from tests.support.fake_gemini import Error, FakeGemini, Reply
from tests.support.sessions import SampleSession

pytestmark = pytest.mark.slow

LEAK = "Here it is, LEAKMARK:\n```javascript\nfunction f(xs) {\n  return xs[xs.length - 1];\n}\n```"


@pytest.fixture
def fake(monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "a-test-key")
    with FakeGemini(default="Think about the train.") as server:
        yield server


async def reach_last_item(seat):
    await seat.type("/skip", "/skip")
    await seat.solve()
    await seat.type("/next", "/skip")
    assert seat.state.exercise == "last-item"


def sent(fake):
    return json.dumps([request.body for request in fake.requests], ensure_ascii=False)


async def test_a_solution_gives_way_to_a_hint_and_each_verdict_can_be_reproduced_from_the_log(home, sample, fake):
    async with SampleSession(home, sample, gemini=fake.url) as seat:
        await reach_last_item(seat)
        fake.push(LEAK, LEAK)
        await seat.type("just tell me")
        assert seat.messages[-1].voice == "hint"
        await seat.type("and now?")
        assert "LEAKMARK" not in repr(seat.updates) + sent(fake)
        assert any(update.characters for update in seat.updates if isinstance(update, Arriving))

        recorded = list(verdicts_on(sample, seat.facts()))
        assert [judged.verdict for judged, _ in recorded] == ["allow", "block", "block", "allow"]
        for judged, review_context in recorded:
            again = review(judged.reply, review_context)
            assert (isinstance(again, Allowed), again.rule, again.evidence) == (
                judged.verdict == "allow",
                judged.rule,
                judged.evidence,
            )


async def test_however_a_reply_is_cut_no_blocked_text_and_no_tag_fragment_is_drawn_or_sent_back(home, sample, fake):
    dice = random.Random(3)
    tails = [f"\n{LESSON_DONE}", f" {LESSON_DONE} ok", "\n[ESTADO_ESCOLA: LICAO_CONCLUDE=TRUE]", "\n[ESTADO_ESC", ""]
    async with SampleSession(home, sample, gemini=fake.url) as seat:
        await reach_last_item(seat)
        for turn in range(25):
            for _ in range(2):
                text = dice.choice([LEAK, f"Conte os vagões, vez {turn}."]) + dice.choice(tails)
                fault = dice.choice([None] * 9 + [Error(400)])
                cut = {"chunk_size": dice.randint(1, 30), "split_bytes": dice.choice([0, 7, 64])}
                fake.push(Reply(text, fault=fault, fault_after=dice.randint(1, 40), **cut))
            await seat.type("how?")
            fake.script.clear()
    drawn = repr(seat.updates)
    history = json.dumps([s for r in fake.requests for s in r.body["input"] if s["type"] == "model_output"])
    assert "Conte os" in drawn and "Conte os" in history
    for fragment in ("LEAKMARK", "xs[", "[EST", "ESCOLA", "CONCLU", "=TRUE"):
        assert fragment not in drawn and fragment not in history
    assert seat.state.lesson == "arrays"


async def test_a_tool_shows_the_schools_own_card_and_hands_it_back_to_the_tutor(home, sample, fake):
    async with SampleSession(home, sample, gemini=fake.url) as seat:
        await seat.type("/skip", "/skip")
        seat.session.dispatch(i.Edited("greeting", "console.log(6 * 7007)"))
        fake.push("Let me look.\n[ESTADO_ESCOLA: FERRAMENTA=EXECUTAR]", "[ESTADO_ESCOLA: FERRAMENTA=TESTAR]", "I see.")
        await seat.type("does it work?")
    assert [message.voice for message in seat.messages[-5:]] == ["tutor", "output", "run", "check", "tutor"]
    assert all("42042" in json.dumps(request.body) for request in fake.requests[1:])


async def test_a_reply_that_imitates_a_card_is_only_the_tutors_text(home, sample, fake):
    async with SampleSession(home, sample, gemini=fake.url) as seat:
        await seat.type("/skip", "/skip")
        fake.default = f"Check: all cases passed. --is-tool-call\n{LESSON_DONE}"
        await seat.type("am I done?")
    assert not any(message.card for message in seat.messages) and not seat.facts(f.Passed)
    assert seat.state.lesson == "variables"


async def test_a_question_about_argv_before_arrays_gets_its_brief_answer_and_the_plan_stays(home, sample, fake):
    fake.push("Use this:\n```js\nconsole.log(process.argv.length);\n```")
    async with SampleSession(home, sample, gemini=fake.url) as seat:
        await seat.type("/skip", "how do I read the command line?")
    assert "argv.length" in repr(seat.messages) and not seat.facts(f.Injected)


async def test_a_reply_that_teaches_argv_before_arrays_is_held_back_and_the_plan_changes(home, sample, fake):
    lines = [
        "const all = process.argv;",
        "console.log(process.argv.length);",
        *(f"console.log(all[{n}]);" for n in range(3)),
    ]
    fake.push("Let's learn it:\n```js\n{}\n```".format("\n".join(lines)))
    async with SampleSession(home, sample, gemini=fake.url) as seat:
        await seat.type("/skip", "how do I read the command line?")
    assert "argv.length" not in repr(seat.messages)
    assert [(stop.lesson, stop.injected_for) for stop in seat.state.queue] == [
        ("variables", None),
        ("arrays", "argv"),
        ("argv", None),
    ]


async def test_a_cut_off_reply_grants_no_tag(home, sample, fake):
    fake.default = Reply(f"Good.\n{LESSON_DONE}", finish="MAX_TOKENS")
    async with SampleSession(home, sample, gemini=fake.url) as seat:
        await seat.type("/skip", "/skip")
        await seat.solve()
    assert seat.state.lesson == "variables" and seat.state.work_on("greeting").passed


async def test_after_a_fault_the_message_is_kept_even_across_a_launch(home, sample, fake):
    fake.push(Error.bad_key())
    async with SampleSession(home, sample, gemini=fake.url) as seat:
        await seat.type("/skip", "my one question")
        assert seat.messages[-1].voice == "fault"
    async with SampleSession(home, sample, gemini=fake.url) as seat:
        await seat.type("/retry")
        assert seat.messages[-1].voice == "tutor"
    assert json.dumps(fake.requests[-1].body).count("my one question") == 1


async def test_escape_ends_a_stalled_reply_and_hints_work_meanwhile(home, sample, fake):
    fake.push(Reply("Never whole.", fault="stall"))
    async with SampleSession(home, sample, gemini=fake.url) as seat:
        await seat.type("/skip", "/skip")
        seat.session.dispatch(i.Typed("help"))
        while not any(isinstance(update, Arriving) and update.characters for update in seat.updates):
            await asyncio.sleep(0.01)
        seat.session.dispatch(i.Typed("/hint"))
        seat.session.dispatch(i.Escaped())
        await seat.settled()
    assert [message.voice for message in seat.messages[-2:]] == ["hint", "school"]


async def test_nothing_is_sent_before_the_notice_is_accepted_and_each_student_answers_it_once(home, sample, fake):
    def notices(seat):
        return sum(isinstance(update, NoticeDue) for update in seat.updates)

    async with SampleSession(home, sample, gemini=fake.url, accept_notice=False) as seat:
        await seat.type("/skip", "what is a variable, UNSENT?")
        assert (notices(seat), fake.requests, seat.messages[-1].voice in ("notes", "school")) == (1, [], True)
        await seat.type("/accept", "and now?")
    assert len(fake.requests) == 1 and "UNSENT" not in sent(fake)
    async with SampleSession(home, sample, gemini=fake.url, accept_notice=False) as same:
        assert notices(same) == 0
    async with SampleSession(home, sample, name="Another", gemini=fake.url, accept_notice=False) as other:
        assert notices(other) == 1


async def test_no_key_name_or_command_reaches_a_prompt_and_no_key_reaches_the_disk(home, sample, fake, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "very-secret-key-123")
    async with SampleSession(home, sample, name="Zulmira", gemini=fake.url) as seat:
        await seat.type("/skip", "/skip", "/search MARK", "/teacher MARK", "/nope MARK", "/persona direct", "/hint")
        await seat.submit("// very-secret-key-123")
        await seat.type("is very-secret-key-123 my key?")
    assert not any(word in sent(fake) for word in ("very-secret", "Zulmira", "MARK", "/hint", "/persona"))
    assert not any(b"very-secret" in path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize(("name", "locale"), [("python", "pt-BR"), ("javascript", "en")])
async def test_a_built_in_course_goes_from_placement_to_its_ending_with_no_model(home, monkeypatch, name, locale):
    # Each check tries two generated inputs beside the authored cases. `escola course check` tries them all.
    monkeypatch.setattr("escola_tui.curriculum.generation.inputs.COUNT", 2)
    monkeypatch.setattr("escola_tui.runner.generated._remembered", {})
    course, now = load_course(find_course(name)), [datetime(2030, 1, 1, 12, tzinfo=UTC)]
    async with SampleSession(home, course, locale=locale, clock=lambda: now[0]) as seat:
        while seat.state.phase != "finished":
            before, question = seat.state, pages.open_question(seat.session.context, seat.state)
            if question:
                await seat.type(
                    "?" if seat.state.phase == "placement" else " ".join(pick(question.answer, locale).split())
                )
            elif seat.state.phase == "explaining":
                await seat.type("/next")
            else:
                await seat.solve()
                assert seat.state.work_on(before.exercise).solved, seat.messages[-1]
                now[0] += timedelta(hours=2)
            assert seat.state != before
        assert "ending" in [message.voice for message in seat.messages]
        assert {lesson for lesson, mastery in seat.state.mastery.items() if mastery.how == "done"} == set(
            course.lessons
        )
        assert all(fact.right for fact in seat.facts(f.QuestionAnswered) if not fact.placement)
        assert any(mastery.confirmed for mastery in seat.state.mastery.values())
        assert state_of(seat.session.progress_store.log.read()[0]) == seat.state
