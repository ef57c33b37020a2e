"""Each screen and important state, at both sizes. One journey takes many pictures, which keeps the suite quick."""

from datetime import date, timedelta

import pytest

from escola_tui.base.settings import Connection
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.student.link import join
from escola_tui.school.core.inputs import Directed
from escola_tui.school.stored.directives import Assign, Note
from escola_tui.school.stored.facts import PuzzleSet
from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.storage.profiles import profile_named
from tests.support.command import SAMPLE_COURSE
from tests.support.fake_gemini import Error, Reply
from tests.support.lab import Lab
from tests.support.screen import GREETING, LAST_ITEM, NARROW, NOW, SUM, WIDE, driving, sitting, student_app

pytestmark = pytest.mark.slow

sizes = pytest.mark.parametrize(("size", "lang"), [(WIDE, "en"), (NARROW, "pt-BR")], ids=["wide", "narrow"])
ASKS = """\
const lines = require("readline").createInterface({ input: process.stdin });
console.log("Nome?");
lines.on("line", (nome) => console.log(`Oi, ${nome}!`));
"""


@sizes
async def test_door(shoot, home, monkeypatch, size, lang):
    # The built-in courses have their own pace of change.
    monkeypatch.setattr("escola_tui.study.app_context._built_in", lambda: [str(SAMPLE_COURSE)])
    async with driving(student_app(lang=lang), size) as user:
        await shoot(user, "welcome")
        await user.press("f2")
        await shoot(user, "join")
        await user.press("escape")
        await user.say("Ana")
        await shoot(user, "courses")
        profile_named(home, "Ana Luísa").with_pin("1234")
        profile_named(home, "João").save()
        await user.press("escape")
        await user.press("down")
        await shoot(user, "students")
        await user.press("enter")
        await user.say("1")
        await shoot(user, "pin")


@sizes
async def test_course(shoot, size, lang):
    async with sitting(size=size, lang=lang) as user:
        await shoot(user, "experience")
        await user.say("/placement")
        await shoot(user, "placement")
        await user.press("f12")
        await shoot(user, "step")
        await user.type("/p")
        await shoot(user, "completion")
        await user.press("ctrl+u", "enter", "enter")
        await shoot(user, "question")
        await user.say("5")
        await user.write(GREETING.replace("!", "."))
        await user.press("f8")
        await shoot(user, "check-failed")
        await user.write("console.log(saudacao);\n")
        await user.press("f5")
        await user.press("f3")
        await shoot(user, "error-and-hint")
        await user.write(ASKS)
        await user.press("f5", wait=False)
        await user.until(lambda: "Nome?" in user.panes.exercise.results.page.text)
        await user.say("Ana", wait=False)
        await user.until_seen("Oi, Ana!")
        await shoot(user, "running")
        await user.press("escape")
        await user.write(GREETING)
        await user.press("f8")
        for directive in (
            Assign(id="1", serial=1, lesson="argv", due=date(2026, 3, 9)),
            Note(id="2", serial=2, text="Oi!"),
        ):
            user.app.store.dispatch(Directed(directive))
        await user.press("f2")
        await shoot(user, "detour")
        await user.press("escape")
        await user.say("/skip")
        await user.write(LAST_ITEM)
        await user.press("f8")
        await user.say("/skip")
        await user.write(SUM)
        await shoot(user, "arguments")
        await user.press("f8")
        await shoot(user, "ending")
    async with sitting(size=size, lang=lang, now=NOW + timedelta(days=30)) as user:
        await shoot(user, "review")
        await user.say("/progress")
        await shoot(user, "progress")


@sizes
async def test_placed_and_undelivered(shoot, home, tmp_path, gemini, size, lang):
    lab = Lab(tmp_path)
    connection = Connection(provider="gemini", model="a-model-with-quite-a-long-name", base_url=gemini.url)
    lab.room.rules.set_policy(Policy(connection=connection))
    join(home, lab.folder, lab.student("João da Conceição").code)
    lab.folder.rename(tmp_path / "away")
    gemini.default = "Ok."
    options = ("--student", "João da Conceição", "--accept-notice")
    async with driving(student_app(*options, lang=lang), size) as user:
        await user.say("/placement")
        while user.state.question and user.state.phase == "placement":
            await user.say({"variables": "5", "arrays": "9", "argv": "?"}[user.state.question.lesson])
        while user.state.phase == "placement":
            await user.press("enter")
        await user.press("f2", "home")
        assert "◇" in user.sees
        await shoot(user, "placed")


@sizes
async def test_dialogs(shoot, size, lang):
    async with sitting(size=size, lang=lang) as user:
        await user.to_exercise()
        for name, keys in {
            "help": ["f1"],
            "palette": ["f10"],
            "copy": ["ctrl+c"],
            "reader": [*"/read", "enter"],
            "starter": [*"/starter", "enter"],
            "settings": [*"/settings", "enter", "down", "down", "down", "down", "left"],
        }.items():
            await user.press(*keys)
            await shoot(user, name)
            await user.press("escape")
        await user.paste("function média(xs) {\n\treturn xs[i] / 2; // [/]\n}\n/exit\n")
        await shoot(user, "paste")
        await user.press("escape", "tab")
        for theme in ("light", "contrast"):
            user.app.theme = theme
            await shoot(user, theme)


async def test_workshop(shoot):
    async with sitting(size=NARROW, lang="pt-BR") as user:
        await user.to_exercise()
        puzzle = Puzzle(
            kept=("for (const n of ns) {", "}"),
            loose=("soma = n;", "soma += n;", "let soma = 0;"),
            missing=2,
            indent="  ",
        )
        with user.session.progress_store.writing():
            user.session.progress_store.append([PuzzleSet(exercise="greeting", puzzle=puzzle)], NOW)
        await user.say("/puzzle")
        await user.press("down", "enter", "up", "right")
        await shoot(user, "puzzle")
        await user.press("escape")
        await user.say("/try 6 * 7")
        await shoot(user, "console")
        await user.press("escape")
        await user.say("/play jogo")
        await user.write('const nome = "Ana";\nconsole.log(`\\x1b[32mOi\\x1b[0m, \\x1b[44m ${nome} `);\nnome')
        await user.press("f5")
        await user.press(".", "t", "tab")
        await shoot(user, "own-program")


@sizes
async def test_tutor(shoot, gemini, monkeypatch, size, lang):
    # The notice names the server, whose port changes.
    monkeypatch.setattr("escola_tui.tutor.notice.host", lambda connection: "generativelanguage.googleapis.com")
    reply = {"en": "Let me test it.", "pt-BR": "Vou testar."}[lang]
    after = {
        "en": "Nothing was **printed**. What does `console.log` do?",
        "pt-BR": "Nada foi **mostrado**. E o `console.log`?",
    }
    gemini.push(
        f"{reply}\n[ESTADO_ESCOLA: FERRAMENTA=TESTAR]", after[lang], Error.bad_key(), Reply("x" * 40, fault="stall")
    )
    async with sitting(*gemini.options[:-1], size=size, lang=lang) as user:
        await shoot(user, "notice")
        await user.press("left", "enter")
        await user.to_exercise()
        await user.say("ok?")
        await shoot(user, "tool")
        await user.say("?!")
        await shoot(user, "fault")
        await user.press("ctrl+r", wait=False)
        await user.until_seen(user.app.say("ui.writing", count=16))
        await shoot(user, "arriving")
