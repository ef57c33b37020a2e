"""The README's pictures, taken from the real app: `python -m tests.screenshots`.

The student is invented. The tutor is a stand-in on loopback whose one reply is written below, and the status line
says so. That reply still goes through the SDK and the Judge, and every check is a real run of the code.
"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from escola_tui.authoring.demo import simulate
from escola_tui.base.translator import Translator
from escola_tui.school.core.inputs import Edited
from escola_tui.ui.teacher.app import TeacherApp
from tests.support.command import ROOT
from tests.support.fake_gemini import FakeGemini, Reply
from tests.support.screen import NARROW, NOW, WIDE, driving, sitting, student_app

IMAGES = ROOT / "docs" / "images"
EXERCISE = "times-table"
ATTEMPT = 'for i in range(1, 5):\n    print(f"{n} x {i} = {n * i}")\n'
FLOWER = """\
import turtle

for colour in ["gold", "tomato"] * 4:
    turtle.color("brown", colour)
    turtle.begin_fill()
    for side in range(2):
        turtle.circle(100, 60)
        turtle.left(120)
    turtle.end_fill()
    turtle.left(45)
turtle.hideturtle()
"""
SCENES = {
    "en": (
        "",
        "scripted reply",
        "why does my range stop at 4?",
        "Good eye! Think of `range` as a roll of tickets. Try this:\n\n```python\nprint(list(range(3, 6)))\n```\n\n"
        "Which number is **not** on the roll? What does that tell you about yours?",
    ),
    "pt-BR": (
        "-pt",
        "resposta simulada",
        "por que o meu range para no 4?",
        "Bem observado! Pense no `range` como um rolo de senhas. Experimente:\n\n```python\nprint(list(range(3, 6)))\n"
        "```\n\nQual número **não** está no rolo? O que isso diz sobre o seu?",
    ),
}


def save(user, name):
    picture = user.app.export_screenshot(title="escola", simplify=True)
    # Rich numbers each picture afresh, and points at a font on the web.
    picture = re.sub(r"@font-face \{.*?\}", "", re.sub(r"terminal-\d+", "terminal", picture), flags=re.S)
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    (IMAGES / f"{name}.svg").write_text(picture, encoding="utf-8")
    print(IMAGES / f"{name}.svg", flush=True)


async def welcome():
    async with driving(student_app(), NARROW) as user:
        await user.type("Ana")
        save(user, "welcome")


async def study_up_to_the_exercise(lang):
    async with sitting("--provider", "none", course="python", lang=lang, size=NARROW) as user:
        session = user.session
        project = session.course.file.units[0].lessons[-1]
        await user.press("f12")
        while (lesson := user.state.lesson) != session.course.lesson_of[EXERCISE]:
            if user.state.exercise:
                user.app.store.dispatch(Edited(user.state.exercise, user.app.store.now.task.solution))
                await user.press("f8")
                assert user.state.last_check is None or user.state.last_check.ok
                if lesson == project != user.state.lesson:
                    save(user, f"unit{SCENES[lang][0]}")
            else:
                await user.say("/skip")
        await user.say("/skip")
        assert user.state.exercise == EXERCISE


async def scene(lang):
    suffix, model, question, reply = SCENES[lang]
    await study_up_to_the_exercise(lang)
    with FakeGemini(Reply(reply, usage=None)) as server:
        options = ("--provider", "gemini", "--base-url", server.url, "--model", model, "--accept-notice")
        async with sitting(*options, course="python", lang=lang, size=(WIDE[0], 34)) as user:
            await user.press("tab")
            await user.paste(ATTEMPT)
            await user.press("f8")
            await user.press("escape")
            await user.say(question)
            assert user.panes.tutor.chat.messages[-1].voice == "tutor", "the Judge blocked the scripted reply"
            await user.press("tab")
            save(user, f"study{suffix}")
    if lang == "en":
        async with sitting("--provider", "none", course="python", size=NARROW) as user:
            await user.say("/progress")
            save(user, "progress")


async def workshop():
    async with sitting("--provider", "none", course="python", size=(WIDE[0], 34)) as user:
        await user.say("/play flower")
        await user.write(FLOWER)
        await user.press("f5")
        save(user, "drawing")
    async with sitting("--provider", "none", course="python", size=NARROW) as user:
        for limit in ("4", "5"):
            starter = user.session.context.task(user.state, EXERCISE).starter
            await user.write(starter + ATTEMPT.replace("5", limit))
            await user.press("f8")
        await user.press("escape")
        await user.say("/puzzle")
        await user.press("enter")
        save(user, "puzzle")


async def dashboard(home):
    say = Translator("en")
    book = await asyncio.to_thread(simulate, home / "demo", "python", say, lambda: NOW, lambda *_: None)
    async with driving(TeacherApp(home, say, "dark", book, book.name), (WIDE[0], 34)) as user:
        save(user, "teacher")


def main():
    IMAGES.mkdir(parents=True, exist_ok=True)
    os.environ.pop("NO_COLOR", None)
    for lang in SCENES:
        with tempfile.TemporaryDirectory() as home:
            os.environ.update(ESCOLA_HOME=home, GOOGLE_API_KEY="a-key-for-screenshots")
            if lang == "en":
                asyncio.run(welcome())
            asyncio.run(scene(lang))
            if lang == "en":
                asyncio.run(workshop())
    with tempfile.TemporaryDirectory() as home:
        asyncio.run(dashboard(Path(home)))


if __name__ == "__main__":
    main()
