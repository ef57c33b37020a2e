import json
from datetime import date

import pytest

from escola_tui.base.errors import BrokenFiles, NewerData
from escola_tui.classroom.student.link import join
from escola_tui.storage.profiles import all_profiles, profile_named
from tests.support.command import SAMPLE_COURSE
from tests.support.lab import Lab
from tests.support.screen import driving, sitting, student_app

pytestmark = pytest.mark.slow


def studying(user):
    session = user.session
    return session.profile.name, session.course.id


async def test_a_newcomer_gives_a_name_picks_python_and_comes_straight_back_to_it():
    async with driving(student_app()) as user:
        await user.press("enter")
        assert user.reads("name cannot be empty")
        await user.type("Zoë\n\n")
        await user.press("f12")
        assert studying(user) == ("Zoë", "python")
    async with driving(student_app()) as user:
        assert studying(user) == ("Zoë", "python")
        assert user.state.phase == "explaining"


async def test_the_first_screen_switches_language_and_keeps_what_was_typed(home):
    async with driving(student_app()) as user:
        await user.press(*"Bia", "f3")
        assert user.reads("Qual é o seu nome?")
        assert user.app.screen.field.value == "Bia"
    assert json.loads((home / "settings.json").read_text("utf-8"))["language"] == "pt-BR"


async def test_a_shared_computer_lists_its_students_and_asks_for_a_pin(home):
    profile_named(home, "Álvaro").with_pin("1234")
    profile_named(home, "Bia").save()
    async with driving(student_app("--course", SAMPLE_COURSE)) as user:
        await user.press(*"alv", "down", "enter")
        await user.say("9999")
        assert user.reads("That is not the PIN")
        assert user.app.store is None
        await user.say("1234")
        assert studying(user) == ("Álvaro", "mini-node")


async def test_naming_a_student_in_the_options_does_not_get_round_the_pin(home):
    profile_named(home, "Ana").with_pin("1234")
    async with sitting() as user:
        assert user.reads("Ana, type your PIN.")
        await user.press("escape")
        assert user.reads("Who is studying?")
        assert user.app.store is None


async def test_the_menu_switches_course_and_student_and_loses_no_draft(home):
    async with sitting() as user:
        await user.to_exercise()
        await user.press("tab", *"kept", "f10", *"switch", "enter")
        assert user.reads("What would you like to learn?")
        await user.press("escape")
        assert studying(user) == ("Ana", "mini-node")
        await user.press("f10", *"switch", "enter")
        await user.press("down", "enter")
        assert studying(user) == ("Ana", "python")
        await user.press("f10", *"student", "enter")
        await user.say("Bia")
        await user.press("enter")
        assert studying(user) == ("Bia", "python")
    async with sitting() as user:
        assert user.editor.text.endswith("kept")


async def test_a_class_code_brings_the_student_in_and_says_what_the_teacher_reads(home, tmp_path):
    lab = Lab(tmp_path)
    caio = lab.student("Caio Gonçalves")
    lab.room.coursework.assign_lesson("argv", date(2026, 3, 9))
    lab.room.notes.send("Bom estudo!")
    async with driving(student_app()) as user:
        await user.press("f2")
        await user.paste(f'"{lab.folder}"')
        await user.press("enter", *"wrong", "enter")
        assert "✘" in user.sees
        assert not all_profiles(home)
        await user.press("ctrl+u", *caio.code.lower(), "enter")
        assert user.reads("you have joined the class Primeiro Ano Ômega")
        assert "teacher" in user.sees
        await user.press("enter")
        assert studying(user) == ("Caio Gonçalves", "mini-node")
        assert user.reads("⚑ due 2026-03-09")
        assert "Bom estudo!" in user.panes.tutor.chat.text
        await user.say("/settings")
        assert user.reads("In a class, the teacher chooses.")
        assert not user.app.screen.query("#provider")
        await user.press("escape")
    lab.folder.rename(tmp_path / "away")
    async with driving(student_app()) as user:
        assert user.reads("I have a class code"), "a class's computer may have another student today"
        await user.press("enter", "enter")
        assert user.reads("not delivered yet")


async def test_a_student_whose_code_was_replaced_is_told_why_nothing_is_delivered(home, tmp_path):
    lab = Lab(tmp_path)
    caio = lab.student("Caio Gonçalves")
    join(home, lab.folder, caio.code, "Ana")
    lab.room.people.replace_code(caio.key)
    async with driving(student_app("--student", "Ana")) as user:
        await user.until_seen("not delivered yet")
        faults = [message.text for message in user.panes.tutor.chat.messages if message.voice == "fault"]
        assert faults == [user.app.say("classroom.code_replaced")]


def test_a_broken_course_is_refused_before_any_screen_whoever_is_asking(tmp_path):
    (tmp_path / "course.toml").write_text("format = ", "utf-8")
    for student in ([], ["--student", "Ana"]):
        with pytest.raises(BrokenFiles):
            student_app("--course", tmp_path, *student)


async def test_newer_data_is_refused_before_any_screen_and_explained_on_the_list_of_courses(home):
    async with sitting() as user:
        await user.press("f12")
    document = next(home.glob("students/*/*/fila-ensino.json"))
    document.write_text(document.read_text("utf-8").replace('"format": 1', '"format": 99'), "utf-8")
    with pytest.raises(NewerData):
        student_app("--course", SAMPLE_COURSE, "--student", "Ana")
    async with driving(student_app()) as user:
        assert user.reads("newer version of Escola")


async def test_a_visitor_is_offered_neither_the_hosts_editor_nor_its_students(monkeypatch, tmp_path):
    monkeypatch.setenv("EDITOR", f"touch {tmp_path / 'opened'}")
    app = student_app("--student", "Ana")
    app.app_context.is_served = True
    app.store = app._store_for(app._student, str(SAMPLE_COURSE))
    async with driving(app) as user:
        await user.to_exercise()
        await user.press("ctrl+o", "f10")
        assert user.reads("Switch course") and not user.reads("Switch student") and not user.reads("$EDITOR")
    assert not (tmp_path / "opened").exists()


async def test_a_visitor_is_never_told_to_press_the_key_that_opens_a_browser_tab():
    app = student_app("--student", "Ana")
    app.app_context.is_served = True
    app.store = app._store_for(app._student, str(SAMPLE_COURSE))
    async with driving(app) as user:
        await user.to_exercise()
        await user.write("for (let i = 0; i < 60; i++) console.log(i);\n")
        await user.press("f5")
        assert user.reads("more text: Alt+T")
        await user.press("f1", "enter")
        assert user.reads("Alt+T") and not user.reads("Ctrl+T")
