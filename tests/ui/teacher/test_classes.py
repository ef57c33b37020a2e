"""From the student's first screen to a class with its roster, codes and backup; and several classes."""

import os
import threading

import pytest

from escola_tui.base.errors import BadInput
from escola_tui.base.translator import LOCALES, Translator, area, has
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.student.link import join
from escola_tui.classroom.teacher.classes import all_classes, class_named, create_class
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.directives import Note, ResetPin
from escola_tui.ui.teacher import own_files
from escola_tui.ui.teacher.actions.registry import ACTIONS, GROUPS
from escola_tui.ui.teacher.app import TeacherApp
from escola_tui.ui.teacher.class_list import class_fits
from escola_tui.ui.teacher.wording import DashboardTranslator
from tests.support.command import ESCOLA, SAMPLE_COURSE
from tests.support.dashboard import dashboard, do
from tests.support.lab import passing
from tests.support.screen import NARROW, WIDE, driving, student_app
from tests.support.systems import linux_by_design, needs_terminal

pytestmark = pytest.mark.slow


def reopened(home, name, passphrase=None):
    return class_named(home, name).open(passphrase)


@needs_terminal
def test_i_am_a_teacher_leaves_the_first_screen_for_the_classes_and_esc_comes_back():
    from tests.support.terminal import Terminal

    with Terminal([*ESCOLA, "--lang", "pt-BR"]) as terminal:
        terminal.wait_for("Sou professor", timeout=120)
        terminal.type("\x1bOS")
        terminal.wait_for("Criar uma turma", timeout=120)
        terminal.type("\x1b")
        terminal.wait_for("Sou professor", timeout=120)


async def test_a_visitor_of_a_served_escola_is_not_offered_the_teachers_app():
    app = student_app()
    app.app_context.is_served = True
    async with driving(app) as user:
        await user.press("f4")
        assert not user.reads("I am a teacher") and not app.goes_on_to_teacher


async def test_a_first_class_gets_its_students_codes_and_backup_and_is_restored_elsewhere(
    home, tmp_path, documents, opened
):
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("\n", "Class folder"), ("1º B\n\n", "my own"), ("my own\n", "course.toml"))
        await do(
            user, (f"{SAMPLE_COURSE}\n", "Node in three steps"), ("\nsecret\nsecrex<ctrl+s>", "passphrases differ")
        )
        assert user.reads("1º B") and not all_classes(home)
        await do(user, ("<end backspace>t<ctrl+s>", "First steps"), ("paste\n", "One to a line"))
        await user.paste("Bia Reis\nRui [b] Melo\n", wait=False)
        await do(
            user,
            ("<ctrl+s>", "Rui [b] Melo · new"),
            ("\n", "✔ 2 students are in"),
            ("\n", "Save as"),
            ("\n", "cut out"),
        )
        await do(user, ("\n", "✔ Print the codes"), ("\n", "Save as"), ("\n", "USB stick"), ("\n", "✔ Make a backup"))
        await do(user, ("plan\n", "Save as"), ("\n", "Open it"), ("<escape>", "✔ Print the teaching"), ("\n", "2 of 2"))
    room = reopened(home, "1B", "secret")
    assert str(room.folder) == str(documents / "Escola" / "1B")
    assert opened == [documents / "1B-codes.html"] and room.students[0].code in opened[0].read_text(encoding="utf-8")
    assert "process.argv" in (documents / "1B-teaching-plan.html").read_text(encoding="utf-8")

    async with driving(TeacherApp(tmp_path / "laptop", Translator("en"), "dark"), NARROW) as user:
        await do(user, ("restore\n", "1B-escola.backup"), ("<down>\n", "Passphrase"))
        await do(user, ("\nwrong<ctrl+s>", "not the class's passphrase"))
        await do(user, ("<ctrl+u>secret<ctrl+s>", "was restored. Students: 2"))
        assert user.reads("Bia Reis")


async def test_a_file_is_not_saved_in_the_class_folder_and_the_path_stays_to_be_mended(room, tmp_path):
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("mbackup\n", "Save as"), (f"<ctrl+u>{room.folder}/x.backup\n", "everyone can read"))
        assert user.app.screen.field.value == f"{room.folder}/x.backup" and not (room.folder / "x.backup").exists()


async def test_1b_finds_a_class_and_a_note_and_a_pace_go_to_several(home, room, tmp_path):
    for name, secret in (("1º B", None), ("2º B", "secret")):
        create_class(home, tmp_path / name, name, str(SAMPLE_COURSE), secret).people.enrol([Person("Rui Melo")])
    async with driving(dashboard(tmp_path), NARROW) as user:
        await do(user, ("", "has a passphrase"), ("1B", "› 1º B"))
        assert not user.reads("1º A") and not user.reads("2º B")
        await do(user, ("\n", "Rui Melo"), ("t", "Your classes"), ("several\n", "which classes?"))
        await do(
            user, ("1A\n", "1 ticked"), ("2B\n", "2 ticked"), ("<tab>", "Passphrase"), ("secret\n", "Set the pace")
        )
        await do(user, ("pace\n", "Up to lesson"), ("\n", "2. Arrays"), ("arrays\n", "Enter changes whom"))
        await do(user, ("<ctrl+s>", "Sent to 1º A and 2º B"), ("n", "Several classes"), ("several cl\n", "[✔] 1º A"))
        await do(user, ("1B\n<tab>", "A note for 1º A and 1º B"), ("Bring a pen\n", "Sent to 1º A and 1º B"))
    rooms = [reopened(home, "1A"), reopened(home, "1B"), reopened(home, "2B", "secret")]
    assert [one.coursework.pace for one in rooms] == ["arrays", None, "arrays"]
    assert [any(isinstance(sent.directive, Note) for sent in one.sent) for one in rooms] == [True, True, False]


@pytest.mark.parametrize(("size", "lang"), [(WIDE, "en"), (NARROW, "pt-BR")])
async def test_the_classes_at_a_glance(home, room, sit, tmp_path, shoot, size, lang):
    sit("Ana").send(f.LessonStarted(lesson="arrays"), f.HandRaised(text="Help"))
    create_class(home, tmp_path / "b", "1º B", str(SAMPLE_COURSE))
    async with driving(dashboard(tmp_path, lang=lang), size) as user:
        await do(user, ("<down down>", "1º A 2 1 Arrays 1"), ("", "1º B 0 0"))
        await shoot(user, "classes")
        await do(user, ("<down>\n", Translator(lang)("forms.folder")))
        user.app.screen.refresh()
        await shoot(user, "new-class")


async def test_an_action_that_fails_in_one_class_says_where_it_was_done(home, room, tmp_path):
    create_class(home, tmp_path / "b", "1º B", str(SAMPLE_COURSE)).terms.save("Term 1", "argv")
    async with driving(dashboard(tmp_path, "--class", "1A"), NARROW) as user:
        await do(
            user, ("6+", "Highest grade"), ("<shift+tab shift+tab>\n", "which classes?"), ("1B\n<tab>", "1º A and 1º B")
        )
        await do(user, ("<ctrl+s>", "Done in 1º A. Not done in 1º B: There is already a term"))
    assert [reopened(home, name).terms.all()[0].first for name in ("1A", "1B")] == ["variables", "argv"]


async def test_students_are_added_renamed_marked_as_left_brought_back_and_transferred(home, room, sit, tmp_path):
    create_class(home, tmp_path / "b", "1º B", str(SAMPLE_COURSE))
    sit("João").send(*passing("greeting"))
    async with driving(dashboard(tmp_path, "--class", "1A"), NARROW) as user:
        await do(user, ("madd a student\n", "Roll number"), ("Bia\n\nbia<ctrl+s>", "is not an email"))
        await do(user, ("@example.org<ctrl+s>", "keep it like a password"), ("\n", "3 of 3"))
        await do(user, ("mrename\n", "who?"), ("bia\n", "Roll number"), ("Bia Paz<ctrl+s>", "Bia Paz ○"))
        await do(user, ("mleft\n", "who?"), ("ana\n", "goes off the lists"), ("<left>\n", "2 of 2"))
        await do(user, ("mbring back\n", "Ana [/]"), ("\n", "3 of 3"))
        await do(user, ("mreset pin\n", "who?"), ("bia\n", "forget the PIN"), ("<left>\n", "next contact"))
        await do(user, ("mshared\n", "always"), ("<left ctrl+s>", "PIN or their class code"))
        await do(user, ("mtransfer\n", "who?"), ("joao\n", "To which class"), ("1b\n", "with all their work"))
        await do(user, ("<left>\n", "is now in “1º B”"), ("\n", "2 of 2"))
    first, second = reopened(home, "1A"), reopened(home, "1B")
    assert [(one.name, one.email) for one in first.students] == [("Ana [/] Lúcia", ""), ("Bia Paz", "bia@example.org")]
    assert first.people.seat_rule and any(isinstance(sent.directive, ResetPin) for sent in first.sent)
    assert [(one.student.name, one.passed) for one in second.summaries()] == [("João Sá", ["greeting"])]


async def test_nothing_else_is_begun_while_a_class_is_slow_to_open(home, room, tmp_path, monkeypatch):
    create_class(home, tmp_path / "b", "1º B", str(SAMPLE_COURSE))
    async with driving(dashboard(tmp_path), NARROW) as user:
        classes, may_end = user.app.navigation.classes, threading.Event()
        reread = classes.reread
        monkeypatch.setattr(classes, "reread", lambda *book: may_end.wait(60) and reread(*book))
        await do(user, ("\n", "One moment"), ("create\n", "› Create a class"))
        assert [worker.name for worker in user.app.workers].count("errand") == 1
        may_end.set()
        await user.until_seen("João Sá")


async def test_a_seat_of_a_class_offers_neither_classmates_code_nor_the_simulated_solutions(room, tmp_path):
    join(tmp_path / "seat", room.folder, room.students[0].code)
    async with driving(TeacherApp(tmp_path / "seat", Translator("en"), "dark", came_from_student=True)) as user:
        assert user.reads("Create a class") and not user.reads("simulated") and not user.reads("who studies")


async def test_a_class_that_is_not_of_this_computer_reaches_none_that_is(room, tmp_path):
    create_class(tmp_path / "home", tmp_path / "b", "1º B", str(SAMPLE_COURSE))
    simulated = create_class(tmp_path / "demo", tmp_path / "c", "1º A", str(SAMPLE_COURSE))
    simulated.people.enrol([Person("Rui Melo")])
    async with driving(TeacherApp(tmp_path / "home", Translator("en"), "dark", simulated, "Demo")) as user:
        await do(user, ("n", "The whole class"))
        assert not user.reads("Several classes")


@pytest.mark.parametrize(
    ("name", "typed", "fits"),
    [
        ("1º B", "1B", True),
        ("1ª série B manhã", "1b", True),
        ("1º B", "1", True),
        ("1º A", "1B", False),
        ("Robótica", "robo", True),
        ("11º B", "1B", False),
    ],
)
def test_a_class_is_found_as_people_write_it(name, typed, fits):
    assert class_fits(name, typed) == fits


def test_every_action_has_a_name_and_those_of_the_menu_have_other_words():
    assert all(has(f"actions.do_{name}") for name in ACTIONS)
    assert all(has(f"actions.find_{name}") for group in GROUPS.values() for name in group)


@pytest.mark.parametrize("locale", LOCALES)
def test_a_sentence_for_the_screen_needs_no_value_that_the_commands_one_lacks(locale):
    for key, text in area(locale, "onscreen").items():
        where, name = key.split(".")
        blanks = {piece.split("}")[0]: "x" for piece in area(locale, where)[name].split("{")[1:]}
        assert "escola " not in text and DashboardTranslator(locale)(key, **blanks) == text.format(**blanks)


@linux_by_design("xdg-open")
def test_a_file_is_handed_to_the_systems_opener_and_a_refusal_says_where_it_is(tmp_path, monkeypatch):
    (opener := tmp_path / "xdg-open").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/seen\ntest -e "$1"\n')
    opener.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    (file := tmp_path / "1º B; notas.html").touch()
    own_files.open_file(file)
    assert (tmp_path / "seen").read_text(encoding="utf-8") == f"{file}\n"
    with pytest.raises(BadInput, match="cannot_open"):
        own_files.open_file(tmp_path / "missing.html")
