"""The dashboard by its keys, over real class folders and students on the real engine. All names are invented."""

import asyncio
import shutil
import time
from datetime import UTC, datetime

import openpyxl
import pytest

from escola_tui.authoring.demo import simulate
from escola_tui.base.translator import Translator
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.student.link import join
from escola_tui.classroom.teacher.classes import class_named, create_class
from escola_tui.school.planning.assignments import assigned_work
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.state import Diagnosis
from escola_tui.storage.profiles import all_profiles
from escola_tui.ui.teacher import store, student
from escola_tui.ui.teacher.app import TeacherApp
from tests.support.command import ESCOLA, ROOT, SAMPLE_COURSE, escola
from tests.support.dashboard import dashboard, do, own_documents
from tests.support.lab import Chair, checked, passing
from tests.support.screen import NARROW, WIDE, driving, student_app
from tests.support.sessions import SampleSession
from tests.support.systems import needs_terminal

pytestmark = pytest.mark.slow

NOW = datetime(2026, 3, 20, 10, 0, tzinfo=UTC)


@pytest.fixture(autouse=True)
def utc(monkeypatch):
    tzset = getattr(time, "tzset", lambda: None)  # Windows reads TZ only as a process starts; `.ci/windows` sets it.
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")
        tzset()
        yield
    tzset()


@pytest.fixture
def room(home, tmp_path):
    made = create_class(home, tmp_path / "shared", "1º A", str(SAMPLE_COURSE))
    made.people.enrol([Person("Ana [/] Lúcia", "01"), Person("João Sá", "02")])
    return made


def session_of(room, tmp_path, name):
    profile = join(tmp_path / "seat", room.folder, room.student_called(name).code)
    return SampleSession(tmp_path / "seat", room.course, name=profile.name)


@pytest.mark.parametrize(("size", "lang"), [(WIDE, "en"), (NARROW, "pt-BR")])
async def test_every_view_of_the_simulated_class(home, tmp_path, shoot, monkeypatch, size, lang):
    monkeypatch.setattr(store, "must_ask", lambda course: False)
    say, root = Translator(lang), tmp_path / "demo"
    book = await asyncio.to_thread(simulate, root, "python", say, lambda: NOW, lambda *_: None)
    assert not home.exists()
    async with driving(TeacherApp(home, say, "dark", book, book.name), size) as user:
        assert [s.status for s in user.app.store.board.listed][:6] == [
            *["hand"] * 2,
            *["stuck"] * 2,
            "idle",
            "not_started",
        ]
        await shoot(user, "who-needs-me")
        await do(user, ("<f1>", say("dashboard.about_students")))
        await shoot(user, "help")
        await user.press("escape")
        for name, keys in {"exams": "5", "heat-map": "2 right down", "exercises": "3 down"}.items():
            await user.press(*keys.split())
            await shoot(user, name)
        await do(user, ("\n", say("teacher.all_attempts")))
        await shoot(user, "mistakes")
        await do(user, ("\n", say("teacher.key_details")))
        await shoot(user, "code-behind-a-count")
        await user.press("escape", "1", "down", "down", "enter")
        for name, key in {"timeline": "1", "attempts": "2", "conversation": "3", "blocked-reply": "4"}.items():
            await user.press(key)
            await shoot(user, name)
        assert user.reads(say("demo.tutor_gives_in"))
        await do(user, ("m", say("actions.group_exams")))
        await shoot(user, "menu")
        await do(user, (say("actions.do_policy") + "\n", say("forms.placement")))
        user.app.screen.refresh()  # Textual now and then leaves out what is behind a dialog that follows another.
        await shoot(user, "policy")
        await user.press("escape", "escape")
        views = {
            "chart": ("2v", say("ui.close")),
            "assignments": ("<escape>4", say("teacher.yet_to_do", names="")),
            "new-assignment": ("+", say("forms.due")),
            "exam-results": ("<escape>5\n", say("teacher.mean", mean="")),
            "exam-answers": ("\n", say("teacher.key_details")),
            "grades": ("<escape escape>6", say("teacher.mean", mean="")),
            "grade-sum": ("\n", say("grades.sheet_details")),
            "term-rules": ("<escape>r", say("forms.ends")),
            "own-exercise": ("<escape>3+", say("forms.solution")),
            "copying": ("<escape>x", say("copying.caveat")),
            "tomorrow": ("<escape>v", f"Enter {say('teacher.key_project')}"),
            "projector": ("\n<f5>", say("teacher.outcome")),
        }
        for name, step in views.items():
            await do(user, step)
            await shoot(user, name)


async def test_a_raised_hand_arrives_on_top_and_a_note_answers_it(room, tmp_path):
    async with driving(dashboard(tmp_path)) as user:
        assert user.reads("not started: 2") and user.reads("Ana [/] Lúcia")
        async with session_of(room, tmp_path, "João") as seat:
            await seat.type("/teacher why xs[i] [/]?")
        await user.until_seen("› João Sá ▲ hand raised “why xs[i] [/]?”")
        await do(user, ("n\nquit and ask me\n", "Sent to João Sá"))
        assert not user.reads("hand raised")
    async with session_of(room, tmp_path, "João") as seat:
        assert [m.text for m in seat.messages if m.voice == "teacher"] == ["quit and ask me"]


async def test_assignments_excuses_the_ai_switch_and_the_policy_reach_the_students(home, room, tmp_path):
    async with driving(dashboard(tmp_path)) as user:
        await do(user, ("a\n", "Type to"), ("arrays\n", "To lesson"), ("<down down down>2031-05-06<ctrl+s>", "0 of 2"))
        await do(user, ("1ejoao\nvariables\n", "Sent to João"), ("i\noff\n", "AI off"), ("mpolicy\n", "every computer"))
        await user.press(*["tab"] * 4, *"90", "tab", *"500", "tab", "right", "tab", "enter")
    async with session_of(room, tmp_path, "João") as seat:
        assert [str(work.due) for work in assigned_work(seat.session.context, seat.state)] == ["2031-05-06"]
        assert seat.state.ai_allowed
        assert (seat.state.work_on("greeting").outcome, seat.state.phase) == ("excused", "explaining")
        assert seat.session.context.daily_cap == 500
        assert class_named(home, None).open().policy.connection.timeout == 90
    async with session_of(room, tmp_path, "Ana") as seat:
        assert not seat.state.ai_allowed and seat.state.work_on("greeting").outcome == "open"


async def test_the_filter_is_blind_to_accents_and_the_order_can_change(room, tmp_path):
    async with driving(dashboard(tmp_path)) as user:
        await user.type("/JOAO\n")
        assert user.reads("1 of 2") and not user.reads("Lúcia")
        await user.type("/x")
        assert user.reads("Nobody fits")
        await user.press("escape", "s")
        assert user.reads("2 of 2 · by name")


async def test_check_again_asks_first_where_it_must_and_flags_a_pass_that_does_not_hold(room, tmp_path, monkeypatch):
    async with session_of(room, tmp_path, "Ana") as seat:
        await seat.type("/skip", "/skip")
        await seat.submit("console.log('forged')")
        forged = seat.facts(f.Checked)[-1].model_copy(update={"passed": True})
        with seat.session.progress_store.writing():
            seat.session.progress_store.append(
                [forged, f.Passed(exercise="greeting", how="alone")], seat.app_context.clock()
            )
    monkeypatch.setattr(store, "must_ask", lambda course: True)
    async with driving(dashboard(tmp_path)) as user:
        await do(user, ("cwhole\n", "cannot confine"))
        await user.press("left", "enter", wait=False)
        await user.until_seen("Did not hold: 1")
        assert user.reads("console.log('forged')")


async def test_a_roster_is_previewed_and_codes_and_reports_are_saved(home, tmp_path, monkeypatch):
    create_class(home, tmp_path / "shared", "1º A", str(SAMPLE_COURSE))
    shutil.copy(ROOT / "tests" / "data" / "rosters" / "excel-br.csv", tmp_path)
    documents = own_documents(tmp_path, monkeypatch)
    async with driving(dashboard(tmp_path)) as user:
        assert user.reads("no students yet")
        await do(user, ("mroster\nexcel-br.cs\n", "does not exist"), ("v\n", "João da Conceição · 00123"))
        assert not class_named(home, None).open().students
        await do(user, ("\n", "not started: 3"), ("mprint codes\nwhole\n", "Save as"), ("\n", "in a browser"))
        await do(user, ("<escape>mreport\nCSV\n", "Save as"), ("\n", "Written"), ("<escape>", "3 of 3"))
        old = class_named(home, None).open().student_called("Ana").code
        await do(user, ("mlost\n\n", "will stop working"))
        await do(user, ("<left>\n", "like a password"))
        new = class_named(home, None).open().student_called("Ana").code
        assert old != new and user.reads(new)
        await user.press("escape")
        await do(user, ("mdelete\ncaio\n", "cannot be undone"))
        await user.press("left", "enter")
        assert user.reads("2 of 2")
    assert old in (documents / "1A-codes.html").read_text(encoding="utf-8")
    assert "Caio Gonçalves" in (documents / "1A-report.csv").read_text(encoding="utf-8")


async def test_a_quoted_path_to_a_workbook_of_several_classes_asks_which_sheet(room, tmp_path):
    book = openpyxl.Workbook()
    for title, name in {"1A": "Bia Reis", "1B": "Rui Melo"}.items():
        sheet = book.create_sheet(title)
        for cell in ("Nome", name, "Total: 1"):
            sheet.append([cell])
    book.save(tmp_path / "turmas.xlsx")
    async with driving(dashboard(tmp_path)) as user:
        await do(user, (f'mroster\n"{tmp_path / "turmas.xlsx"}"\n', "Which sheet"), ("1B\n", "Total: 1"))
        await do(user, ("\n", "now has 3 students"))
        assert user.reads("Rui Melo") and not user.reads("Bia Reis")
        await do(user, ("m", "Grades and reports"))
        assert not user.reads("now has 3 students")


async def test_an_exercise_can_be_read_whether_or_not_it_was_tried(room, tmp_path):
    prompt = room.course.exercises["greeting"].prompt["en"].split("`")[0][:20]
    async with driving(dashboard(tmp_path)) as user:
        await do(user, ("3\n", "Nobody has tried"))
        assert user.reads(prompt)
    async with session_of(room, tmp_path, "Ana") as seat:
        await seat.type("/skip", "/skip")
        await seat.submit("console.log(")
    async with driving(dashboard(tmp_path)) as user:
        await do(user, ("3\n", "All attempts"))
        assert user.reads("SyntaxError") and not user.reads("`SyntaxError`")
        await do(user, ("read the\n", prompt))


async def test_a_foreign_file_is_reported_and_a_missing_folder_keeps_the_roster_on_screen(room, tmp_path):
    (room.folder / "holiday.jpg").write_bytes(b"not ours")
    async with driving(dashboard(tmp_path)) as user:
        await do(user, ("", "was skipped"), ("mskipped\n", "holiday.jpg"))
    room.folder.rename(tmp_path / "elsewhere")
    async with driving(dashboard(tmp_path)) as user:
        assert user.reads("João Sá") and user.app.store.board.collected.problem
        await do(user, ("n\nhello\n", "not delivered yet"))


async def test_with_no_class_it_shows_this_computers_progress_and_no_conversation(home, tmp_path, sample):
    async with driving(dashboard(tmp_path)) as user:
        assert user.reads("Create a class") and user.reads("simulated class")
    async with SampleSession(home, sample, name="Zoé") as seat:
        await seat.type("/skip", "a private word", "/skip")
        await seat.solve()
    async with driving(dashboard(tmp_path)) as user:
        assert user.reads("Zoé") and user.reads("1/3")
        await user.press("enter")
        assert user.reads("Passed “Variables (1)”")
        await user.press("3")
        assert user.reads("the student's own") and not user.reads("private word")


def test_off_a_terminal_it_points_to_the_list_command():
    done = escola("teacher")
    assert done.returncode == 2 and "escola class list" in done.stderr


async def test_a_note_to_the_class_leaves_a_hand_up_and_one_key_lowers_it(room, tmp_path):
    async with session_of(room, tmp_path, "João") as seat:
        await seat.type("/teacher help")
    async with driving(dashboard(tmp_path)) as user:
        await do(user, ("", "hand raised: 1"), ("nwhole\n", "hands stay up"), ("Test on Friday\n", "Sent to the whole"))
        assert user.reads("hand raised: 1")
        await do(user, ("l", "No longer waiting for you: João Sá"), ("l", "no raised hand"))
        assert not user.reads("hand raised")


async def test_a_long_history_opens_at_its_end_and_shows_the_diagnosis_and_own_programs(room, tmp_path, shoot):
    chair = Chair(join(tmp_path / "seat", room.folder, room.student_called("João").code))
    text = "Look at line 1: a name there is not the one that was declared."
    diagnosis = Diagnosis(exercise="greeting", code="console.log(qem)", kind="name", lines=(1,), text=text)
    begin = f.PlacementEnded(placed=()), f.LessonStarted(lesson="variables"), f.ExerciseOpened(exercise="greeting")
    chair.write(*begin, checked("greeting"), *[f.ContextCleared()] * student.LATEST, at=NOW)
    chair.write(f.ProgramSaved(name="jogo", code="console.log(7)"), f.RungReached(exercise="greeting", rung=3), at=NOW)
    chair.send(checked("greeting"), checked("greeting", diagnosis.code), f.Diagnosed(diagnosis=diagnosis), at=NOW)
    async with driving(dashboard(tmp_path), NARROW) as user:
        await user.until_seen("Diagnosis: Look at line 1")
        await do(user, ("\n", "Enter shows the earlier work"), ("2", "Variables (1) #3"))
        assert user.reads("own program: jogo") and not user.reads("Variables (1) #1")
        await shoot(user, "diagnosis")
        await user.press("end", "enter")
        await user.until_seen("Variables (1) #1")
        assert not user.reads("earlier work")


async def test_a_student_who_joins_another_class_is_offered_their_work(home, room, tmp_path):
    Chair(join(home, room.folder, room.student_called("João").code)).write(*passing("greeting"))
    second = create_class(tmp_path / "other", tmp_path / "second", "2º B", str(SAMPLE_COURSE))
    second.people.enrol([Person("João Sá")])
    async with driving(student_app(), NARROW) as user:
        await user.press("f2")
        await user.until(lambda: user.app.screen.query_one("#folder").value)
        user.app.screen.query_one("#folder").put(str(second.folder))
        await do(user, (second.students[0].code + "\n", "Bring your work?"), ("\n", "Your teacher can read"))
    second.collect()
    assert second.summaries()[0].passed == ["greeting"] and [one.name for one in all_profiles(home)] == ["João Sá"]


@needs_terminal
def test_closing_the_terminal_while_the_demo_is_simulated_leaves_no_folder(tmp_path):
    from tests.support.terminal import Terminal

    (temporary := tmp_path / "tmp").mkdir()
    with Terminal([*ESCOLA, "teacher", "--demo"], {"TMPDIR": str(temporary)}) as terminal:
        terminal.wait_for("Simulating", timeout=120)
        assert list(temporary.glob("escola-demo-*"))
        terminal.hang_up()
    assert not list(temporary.glob("escola-demo-*"))
