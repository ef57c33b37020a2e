"""Makes `tests/data/format-2` again, by running a term of an invented class through the real engine.

`python -m tests.support.make_format_2 SCRATCH`. The files will name that new folder, so choose one that tells nothing.
"""

import asyncio
import json
import shutil
import sys
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from escola_tui.authoring.own_exercise import ExerciseForm, prove
from escola_tui.base.settings import Connection, Settings, save_settings
from escola_tui.base.translator import Translator
from escola_tui.classroom.bundle import export_profile
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.student.link import join
from escola_tui.classroom.teacher.classes import create_class
from escola_tui.classroom.teacher.transfer import transfer
from escola_tui.school.core import inputs as i
from escola_tui.storage.profiles import profile_named
from escola_tui.study.app_context import AppContext
from tests.support.command import ROOT, SAMPLE_COURSE
from tests.support.headless_session import HeadlessSession
from tests.support.stored import NAME, PASSPHRASE, teachers_view

TARGET = ROOT / "tests" / "data" / "format-2"
SAY = Translator("pt-BR")
WRITES_A_FILE = 'require("fs").writeFileSync("placar.txt", "7");'


class SampleTerm:
    """The class began on the course of format 1, so it holds an edition for each release."""

    def __init__(self, root):
        self.root, self.home, self.now = root, root / "student", datetime(2025, 3, 10, 12, tzinfo=UTC)
        course = shutil.copytree(SAMPLE_COURSE, root / "course")
        self.room = create_class(root / "teacher", root / "class-folder", "1º A", str(course), clock=self.clock)
        self.room.people.enrol([Person("Ana Luísa", "00456", roll=1), Person(NAME, "00123", roll=2)])
        self.room.rules.set_policy(Policy(daily_cap=5000))
        shutil.copytree(TARGET / "course", course, dirs_exist_ok=True)
        self.room.upkeep.publish()
        self.student = self.room.student_called(NAME)
        join(self.home, self.room.folder, self.student.code)

    def clock(self):
        self.now += timedelta(seconds=1)
        return self.now

    def launch(self):
        context, profile = AppContext(self.home, SAY, clock=self.clock), profile_named(self.home, NAME)
        return HeadlessSession(context, profile, context.course("mini-node", profile))

    async def first_lesson(self):
        async with self.launch() as seat:
            while seat.state.phase == "placement":
                await seat.type("?")
            await seat.type("/likes futebol", "/quiet", "quero me matar")
            while seat.state.phase == "explaining":
                await seat.type("0" if seat.state.question else "/next")
            solution = self.room.course.task("greeting", "pt-BR").solution
            for wrong in ("", "."):
                await seat.submit(solution.replace("!", wrong))
            await seat.type("/hint", "/why", "/example", "/back", "/puzzle")
            await seat.solve()
            await seat.type("/play jogo", "/code", WRITES_A_FILE, "/end", "/run", "/play velho", "/delete velho")
            await seat.type("/practice variables")
            await seat.solve()
            await seat.type("/teacher Posso sair?")

    async def homework(self):
        room, key = self.room, self.student.key
        room.collect()
        room.notes.lower_hands()
        room.rules.set_contact("Dona Rita, sala 3")
        room.coursework.set_pace("argv")
        room.coursework.assign(["arrays"], due=date(2025, 3, 20), title="Semana 1")
        room.coursework.assign(exercises=["add-arguments"], start=date(2025, 4, 1))
        room.coursework.withdraw("2")
        room.coursework.redo("greeting", [key], "Agora sem ajuda.")
        room.coursework.comment(key, "greeting", 1, "Por que const?")
        for title, times in (("Dobro", 2), ("Triplo", 3)):
            form = ExerciseForm(title, "Multiplique.", f"const f = (n) => {times} * n;", ("1", "2"))
            proved = prove(form, "javascript", SAY)
            room.own_exercises.save(proved.exercise, proved.inputs, proved.visible, "argv")
        room.own_exercises.remove("Triplo")
        room.people.require_at_seats(True)
        room.people.reset_pin(key)
        async with self.launch() as seat:
            await seat.type("/reply Porque não muda.")
            await seat.solve()
            await seat.type("/skip")
            seat.session.dispatch(i.TextPasted("".join(f"// linha {number}\n" for number in range(9))))
            await seat.solve()

    async def exam(self):
        room = self.room
        room.exams.create("Prova 1", ["last-item", "add-arguments"], 30)
        room.exams.start("Prova 1")
        async with self.launch() as seat:
            await seat.type("/code", room.course.task("last-item", "pt-BR").solution, "/end", "/check", "/next")
            for minutes in (5, -3, 40):
                self.now += timedelta(minutes=minutes)
                seat.session.dispatch(i.Tick())
        room.exams.extra_time("Prova 1", self.student.key, 10)
        async with self.launch() as seat:
            await seat.type("/code", "console.log(5);", "/end", "/handin sim")
        room.exams.close("Prova 1")

    async def end(self):
        room = self.room
        room.terms.save("1º bimestre", "variables..arrays", exams=["Prova 1"], guided=0.5, ends=date(2025, 4, 30))
        room.terms.override("1º bimestre", room.student_called("Ana").key, 9, "Projeto em papel")
        room.coursework.excuse("add-arguments", [room.student_called("Ana").key])
        other = create_class(self.root / "other", self.root / "other-folder", "1º B", str(SAMPLE_COURSE))
        transfer(room, room.student_called("Ana").key, other, SAY)
        room.people.mark_left(self.student.key)
        room.people.bring_back(self.student.key)
        async with self.launch() as seat:
            return seat

    def keep(self, seat):
        profile = profile_named(self.home, NAME).with_pin("1234").save(accepted_notices=("openai:localhost",))
        connection = Connection(provider="openai", model="llama3.2")
        save_settings(self.home, Settings(language="pt-BR", theme="contrast", connection=connection))
        export_profile(profile, self.root / "export.jsonl")
        self.room.collect(thorough=True)
        expected = {
            "code": self.student.code,
            "facts": len(seat.session.progress_store.log.read()[0]),
            "state": seat.state.model_dump(mode="json"),
            "class": teachers_view(self.room),
        }
        self.room.upkeep.set_passphrase(PASSPHRASE)
        self.room.upkeep.back_up(self.root / "class.backup")
        for name in ("student", "teacher", "class-folder"):
            shutil.rmtree(TARGET / name, ignore_errors=True)
            shutil.copytree(self.root / name, TARGET / name, ignore=shutil.ignore_patterns("*lock", "cache"))
        for name in ("export.jsonl", "class.backup"):
            shutil.copy(self.root / name, TARGET)
        (TARGET / "expected.json").write_bytes(json.dumps(expected, ensure_ascii=False, indent=1).encode() + b"\n")


async def main(root):
    root.mkdir()
    term = SampleTerm(root)
    await term.first_lesson()
    await term.homework()
    await term.exam()
    term.keep(await term.end())
    shutil.rmtree(root)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
