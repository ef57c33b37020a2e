from datetime import timedelta

import pytest

from escola_tui.school.rules.queue import roadmap
from escola_tui.storage.profiles import profile_named
from tests.support.fake_gemini import Error, Reply
from tests.support.screen import GREETING, LAST_ITEM, NARROW, NOW, SUM, WIDE, driving, sitting, student_app

pytestmark = pytest.mark.slow


def statuses(user):
    return {entry.lesson: entry.status for entry in roadmap(user.session.course, user.state)}


async def read_on(user, answer):
    """Enter until the lesson's question, its answer, and Enter again until the exercise."""
    while not user.state.question:
        await user.press("enter")
    await user.say(answer)
    while not user.state.exercise:
        await user.press("enter")


@pytest.mark.parametrize("size", [WIDE, NARROW])
async def test_the_sample_course_is_finished_by_keys_with_a_model_that_never_emits_a_tag(gemini, size):
    gemini.default = "Well done. Tell me when you want to go on."
    async with sitting(*gemini.options, size=size) as user:
        await user.press("f12")
        await user.say("what is a variable?")
        assert user.reads("Well done.")
        for answer, code in (("5", GREETING), ("9", LAST_ITEM), ("sol", SUM)):
            await read_on(user, answer)
            lesson = user.state.lesson
            if lesson == "arrays":
                assert statuses(user) == {"variables": "done", "arrays": "current", "argv": "paused"}
            await user.write(code)
            await user.press("f8")
            assert user.state.lesson == lesson, "a pass ends no lesson by itself"
            while user.state.lesson == lesson:
                await user.press("enter")
        assert user.state.phase == "finished"
        assert set(statuses(user).values()) == {"done"}
        assert "You have reached the end" in user.panes.tutor.chat.text
    assert not any("/next" in str(request.body["input"]) for request in gemini.requests)


async def test_a_returning_student_finds_the_same_place_chat_and_draft():
    async with sitting() as user:
        await user.to_exercise()
        await user.press("f3", "tab")
        await user.type("// olá")
    async with sitting() as user:
        assert user.state.exercise == "greeting"
        assert user.editor.text.endswith("// olá")
        assert user.reads("Hint 1/2")
        assert user.panes.tutor.line.has_focus


async def test_keys_typed_in_one_burst_act_in_order():
    async with sitting() as user:
        await user.press(
            *"/nevex", "backspace", *"r", "enter", *"/skip", "enter", *"/code", "enter", *"ab", "backspace"
        )
        assert user.editor.text.endswith(";\na")
        assert user.panes.tutor.line.value == ""


async def test_i_dont_know_is_on_show_and_answers_a_placement_question():
    async with sitting() as user:
        await user.say("yes")
        assert user.reads("? I don't know")
        assert user.reads("F12 I have never programmed")
        await user.pilot.click("CueBar", offset=(4, 1))
        await user.settle()
        assert [right for _, _, right in user.state.placement] == [None]


async def test_the_roadmap_is_walked_and_entered_by_keyboard():
    async with sitting() as user:
        await user.press("f12", "f2", "down", "enter")
        assert user.reads("Study “process.argv” now?")
        await user.press("escape")
        assert "arrays" not in statuses(user)
        await user.press("f2", "enter", "enter")
        assert statuses(user)["argv"] == "paused"
        assert user.reads("↳ before process.argv")
        await user.press("f2", "home", "enter")
        assert user.reads("2/2 · Joining strings")


async def test_commands_are_completed_and_earlier_lines_come_back(gemini):
    async with sitting(*gemini.options) as user:
        line = user.panes.tutor.line
        await user.type("/per")
        assert user.reads("/persona [NAME]")
        await user.press("tab", *"soc", "tab")
        assert line.value == "/persona socratic"
        await user.press("enter", *"/ne", "down", "down", "enter")
        assert (user.state.persona, user.state.phase) == ("socratic", "explaining")
        await user.press(*"unsent", "up", "up")
        assert line.value == "/persona socratic"
        await user.press("down", "down")
        assert line.value == "unsent"


async def test_a_failed_reply_is_retried_with_one_key(gemini):
    gemini.push(Error.bad_key(), "A label on a value.")
    async with sitting(*gemini.options) as user:
        await user.press("f12")
        await user.say("what is a variable?")
        assert user.reads("Ctrl+R Try again")
        await user.press("ctrl+r")
        assert user.reads("A label on a value.")
        assert user.reads("Gemini · scripted · 18 tokens today")
        gemini.push(Error.bad_key())
        await user.say("and a constant?")
        await user.press("enter")
        assert user.state.stop.steps_shown == 2, "the lesson goes on without the tutor"


async def test_a_reply_shows_progress_but_no_text_until_it_is_whole_and_esc_cancels_it(gemini):
    gemini.push(Reply("SECRET words that never end", chunk_size=6, fault="stall"))
    async with sitting(*gemini.options) as user:
        await user.press("f12")
        await user.say("hello?", wait=False)
        await user.until_seen("The tutor is writing… 6 characters")
        assert "SECRET" not in user.sees
        await user.press("escape")
        assert user.reads("Reply cancelled.")


async def test_the_wait_before_a_retry_is_counted_down(gemini):
    gemini.push(Error.rate_limit(seconds=9))
    async with sitting(*gemini.options) as user:
        await user.press("f12")
        await user.say("hello?", wait=False)
        await user.until_seen("Trying again in")
        await user.press("escape")


async def test_the_notice_comes_before_any_request_and_declining_leaves_a_working_school(gemini):
    gemini.default = "Hello from the model."
    async with sitting(*gemini.options[:-1]) as user:
        assert user.reads("Before the AI is used")
        await user.press("enter", "f12")
        await user.say("what is a variable?")
        assert user.reads("no AI in use")
        assert user.reads("From the notes")
        assert not gemini.requests
        await user.say("/accept")
        await user.press("left", "enter")
        await user.say("and now?")
        assert user.reads("Hello from the model.")


async def test_no_greeting_lies_over_the_notice(gemini, home):
    profile_named(home, "Ana").save()
    async with driving(student_app("--course", "python", *gemini.options[:-1]), NARROW) as user:
        assert user.reads("Before the AI is used")
        assert not user.app._notifications


async def test_an_unanswered_message_can_be_sent_again_when_the_lesson_is_ready_to_go_on(gemini):
    gemini.push("Well done.", Error.bad_key())
    async with sitting(*gemini.options) as user:
        await user.to_exercise()
        await user.write(GREETING)
        await user.press("f8")
        await user.say("one more thing")
        assert user.app.store.now.cue == "ready"
        assert user.reads("Your message is kept")


async def test_the_tab_of_an_exercise_has_its_number_on_coming_back():
    async with sitting(course="python", size=NARROW) as user:
        await user.to_exercise()
    async with sitting(course="python", size=NARROW) as user:
        assert "Exercise 1/3 · Hello, world" in user.sees.splitlines()[1]


async def test_at_80_by_24_a_hint_shows_under_the_editor_and_a_new_lesson_brings_the_chat_back():
    async with sitting(size=NARROW) as user:
        await user.to_exercise()
        await user.press("tab", "f3")
        assert user.reads("Which operator joins two strings?")
        assert user.editor.has_focus
        await user.write(GREETING)
        await user.press("f8")
        assert user.panes.tutor.line.has_focus
        assert user.state.lesson == "arrays"


async def test_a_pass_names_its_exercise_under_the_next_one():
    async with sitting(course="python", size=NARROW) as user:
        await user.to_exercise()
        await user.write('print("Hello, world!")')
        await user.press("f8")
        assert user.reads("Exercise 2/3")
        assert user.reads("✔ You passed: Hello, world")


async def test_a_failed_check_blames_the_trial_call_that_spoilt_it():
    async with sitting(size=NARROW) as user:
        await user.to_exercise()
        await user.write(GREETING)
        await user.press("f8")
        await user.say("/skip")
        await user.write("let calls = 0;\nconst ultimo = (xs) => (calls++ ? 0 : xs.at(-1));\nultimo([1]);\n")
        await user.press("f8")
        assert user.reads("Line 3 uses your code before the test does")
        assert user.state.last_check.line == 3


async def test_unread_text_never_makes_the_cue_shorter_which_would_give_the_chat_room_and_flip_it_back():
    async with sitting(size=NARROW) as user:
        await user.to_exercise()
        cue, heights = user.panes.tutor.cue, []
        for unread in (False, True):
            cue.mention_chat(unread, user.panes.tutor.chat.latest)
            heights.append([cue.get_content_height(None, None, width) for width in range(30, 100)])
        assert all(unread >= read for read, unread in zip(*heights, strict=True))


async def test_resizing_folds_and_unfolds_the_panes():
    async with sitting() as user:
        await user.to_exercise()
        await user.press("tab")
        for size, roadmap_shows in ((NARROW, False), ((30, 8), False), (WIDE, True)):
            await user.pilot.resize_terminal(*size)
            await user.until(lambda shows=roadmap_shows: user.panes.folded != shows)
            await user.settle()
            assert user.reads("Variables") == roadmap_shows
            assert user.editor.has_focus


async def test_the_roadmap_opens_on_the_lesson_that_is_being_practised():
    async with sitting(course="python", size=NARROW) as user:
        await user.to_exercise()
        await user.say("/easier")
        await user.press("f2")
        assert user.state.extra and user.panes.roadmap.lessons.highlighted == 1


async def test_a_due_review_is_started_from_the_progress_view_and_has_no_hints():
    async with sitting() as user:
        await user.to_exercise()
        await user.write(GREETING)
        await user.press("f8")
        await user.say("/skip")
    async with sitting(now=NOW + timedelta(days=30)) as user:
        assert user.reads("↻ review due")
        await user.say("/progress")
        assert user.reads("done alone ↻ review due")
        await user.press("r", "f3")
        assert user.state.phase == "review"
        assert "the hints and the lessons are off" in " ".join(user.panes.tutor.chat.text.split())


async def test_the_menu_is_blind_to_accents_and_changes_the_theme_for_good():
    async with sitting(lang="pt-BR") as user:
        await user.press("f10", *"REVISOES", "enter")
        assert user.reads("lições dominadas")
        await user.press("escape", "ctrl+p", *"contraste", "enter")
    async with sitting() as user:
        assert user.app.theme == "contrast"


async def test_the_keys_follow_a_change_that_comes_just_after_a_resize(monkeypatch):
    async with sitting() as user:
        screen, deferred = user.app.screen, []
        with monkeypatch.context() as patch:
            patch.setattr(screen, "call_after_refresh", lambda *call: deferred.append(call))
            screen.on_resize()
        footer = screen.query_one("#footer")
        at_placement = footer.render()
        await user.press("f12")
        await read_on(user, "5")
        at_the_exercise = footer.render()
        [(callback, *arguments)] = deferred
        callback(*arguments)
        assert not at_placement.is_same(at_the_exercise)
        assert footer.render().is_same(at_the_exercise)
