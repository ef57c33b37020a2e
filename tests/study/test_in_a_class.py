"""Real sessions against a real teacher's class, through its folder."""

from datetime import UTC, datetime, timedelta

import pytest

from escola_tui.base.translator import Translator
from escola_tui.classroom.student.admission import SeatLock, current_lock
from escola_tui.classroom.student.link import join, link_of
from escola_tui.classroom.teacher.classes import create_class
from escola_tui.classroom.teacher.transfer import transfer
from escola_tui.curriculum.files import Exercise
from escola_tui.school.core.effects import Present
from escola_tui.school.stored import class_facts as c
from escola_tui.study.updates import PassedCode
from tests.support.command import SAMPLE_COURSE
from tests.support.lab import Lab
from tests.support.screen import LAST_ITEM
from tests.support.scripted_student import make_course
from tests.support.sessions import SampleSession

pytestmark = pytest.mark.slow


class Seat(SampleSession):
    """One launch by Caio, `minutes` from now."""

    def __init__(self, lab, course, seat="a", minutes=0):
        profile = lab.sit("Caio", seat).profile if not (lab.root / f"seat-{seat}").exists() else None
        name = profile.name if profile else "Caio Gonçalves"
        now = datetime.now(UTC) + timedelta(minutes=minutes)
        super().__init__(lab.root / f"seat-{seat}", course, name=name, clock=lambda: now)

    async def sync(self):
        self.session._hear_from_class(await self.session.class_sync.deliver())

    async def write(self, code):
        await self.type("/code", code.rstrip("\n"), "/end")

    @property
    def heard(self):
        return "\n".join(f"{message.title} {message.text}" for message in self.messages)


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


def start_exam(lab):
    lab.room.exams.create("Prova 1", ["last-item", "add-arguments"], 30)
    lab.room.exams.start("Prova 1")


def result(lab):
    lab.room.collect()
    return next(one for one in lab.room.exams.results("Prova 1") if one.student == lab.student("Caio"))


async def test_another_seat_has_the_answers_and_the_clock_and_none_of_the_earlier_chat(lab, sample):
    async with Seat(lab, sample, "b"):
        pass
    async with Seat(lab, sample) as first:
        await first.type("/skip", "/skip", "/hint")
        await first.write("lesson draft")
        start_exam(lab)
        await first.sync()
        await first.write(LAST_ITEM)
        await first.type("/check")
        assert first.facts(c.ExamChecked)[0].passed
    async with Seat(lab, sample, "b", minutes=10) as second:
        assert second.state.exam.code("last-item") == LAST_ITEM and "20 minutes left" in second.heard
        assert "Hint" not in second.heard and "lesson draft" not in second.heard
        lab.room.exams.close("Prova 1")
        await second.sync()
        assert (second.state.exercise, second.state.work_on("greeting").draft) == ("greeting", "lesson draft\n")
    assert result(lab).grade == 5 and not second.state.work_on("last-item").passed


async def test_an_exam_goes_on_and_ends_without_the_folder(lab, sample):
    start_exam(lab)
    async with Seat(lab, sample):
        away = lab.folder.rename(lab.root / "unplugged")
    async with Seat(lab, sample, minutes=5) as seat:
        await seat.write(LAST_ITEM)
        assert "25 minutes left" in seat.heard
    async with Seat(lab, sample, minutes=31) as seat:
        assert "Time is up" in seat.heard
        away.rename(lab.folder)
    assert result(lab).grade == 5


async def test_a_first_launch_in_a_class_with_no_placement_is_no_return(lab, sample):
    lab.room.rules.set_policy(lab.room.policy.replace(placement=False))
    for is_back in (False, True):
        seat = Seat(lab, sample)
        seat.app_context.attended = True
        async with seat:
            assert ("Welcome back" in seat.heard) == is_back


async def test_one_who_comes_after_the_close_never_enters(lab, sample):
    async with Seat(lab, sample):
        start_exam(lab)
        lab.room.exams.close("Prova 1")
    async with Seat(lab, sample) as seat:
        assert seat.state.exam is None
    assert result(lab).grade is None


async def test_an_exam_is_entered_from_another_course_too(lab, sample):
    async with Seat(lab, make_course({"a": []})) as seat:
        start_exam(lab)
        await seat.sync()
        assert seat.state.exam and Present("other_course") in seat.updates
        await seat.write(LAST_ITEM)
    assert result(lab).grade == 5


async def test_a_comment_and_its_answer_reach_both_seats_and_the_teacher(lab, sample):
    async with Seat(lab, sample) as first:
        await first.type("/skip", "/skip")
        await first.write("let a = 1;\nconsole.log(a);")
    lab.room.collect()
    key = lab.student("Caio").key
    lab.room.coursework.comment(key, "greeting", 2, "Greet the class.")
    async with Seat(lab, sample) as first, Seat(lab, sample, "b") as second:
        await second.write("// hello\nlet a = 1;\nconsole.log(a);")
        await first.type("/reply Which class?")
        for seat in (first, second, first):
            await seat.sync()
        for seat in (first, second):
            await seat.type("/mine")
            (shown,) = (update for update in seat.updates if isinstance(update, PassedCode))
            assert [(each.line, each.answers) for each in shown.comments] == [(3, ("Which class?",))]
            assert not shown.reference
    lab.room.collect()
    assert lab.room.coursework.comments(key)[0][1] == ["Which class?"]


async def test_a_teachers_own_exercise_joins_the_course_and_leaves_it(lab, sample):
    case = {"stdout": "oi"}
    own = Exercise(id="oi", title={"en": "Say oi"}, prompt={"en": "Oi."}, solution="console.log('oi')", cases=[case])
    saved = lab.room.own_exercises.save(own, [""], 1, "variables")
    async with Seat(lab, sample) as seat:
        await seat.type("/skip", "/skip")
        await seat.solve()
        assert seat.state.exercise == saved.exercise.id
    async with Seat(lab, sample) as seat:
        assert seat.session.context.task(seat.state, seat.state.exercise).prompt == "Oi."
        lab.room.own_exercises.remove("Say oi")
        await seat.sync()
        await seat.type("/next")
        assert seat.state.lesson == "arrays"


async def test_a_transfer_takes_the_work_along_by_itself_and_back_again(lab, sample):
    other = create_class(lab.home, lab.root / "outra pasta", "1º B", str(SAMPLE_COURSE))
    lab.room.coursework.set_pace("variables")
    async with Seat(lab, sample) as seat:
        await seat.type("/skip", "/skip")
        await seat.solve()
        assert seat.state.lesson is None
        moved = transfer(lab.room, lab.student("Caio").key, other, Translator("en")).student
        await seat.sync()
        assert "to 1º B" in seat.heard and seat.state.lesson == "arrays"
    other.collect()
    assert any(getattr(entry.fact, "exercise", "") == "greeting" for entry in other.entries(moved.key))
    assert join(lab.root / "seat-a", other.folder, moved.code).folder == seat.session.profile.folder
    transfer(other, moved.key, lab.room, Translator("en"))
    async with Seat(lab, sample) as seat:
        await seat.sync()
        assert seat.session.context.class_name == lab.room.name and seat.session.context.in_class
        assert seat.state.class_settings["set_pace"].lesson == "variables"


async def test_one_marked_as_left_is_told_and_sends_no_more_until_brought_back(lab, sample):
    key = lab.student("Caio").key
    lab.room.coursework.set_pace("variables")
    async with Seat(lab, sample) as seat:
        lab.room.people.mark_left(key)
        await seat.sync()
        files = lab.files()
        await seat.type("/skip", "/skip")
        await seat.solve()
        await seat.sync()
        assert "having left" in seat.heard and seat.state.lesson == "arrays" and lab.files() == files
        lab.room.people.bring_back(key)
        await seat.sync()
        assert "again" in seat.heard and lab.files() != files


async def test_the_seat_rule_takes_the_code_or_the_pin_and_a_reset_forgets_the_pin_once(lab):
    profile, student = lab.sit("Caio").profile, lab.student("Caio")
    assert not (await current_lock(profile)).is_locked
    lab.room.people.require_at_seats(True)
    link_of(profile).sync()
    lock = SeatLock.of(profile)
    assert lock.is_locked and lock.opens_with(student.code.lower().replace("-", " "))
    assert not any(map(lock.opens_with, ["", "1234", lab.student("Ana").code]))
    profile = profile.with_pin("1234")
    assert SeatLock.of(profile).opens_with("1234")
    lab.room.people.reset_pin(student.key)
    link_of(profile).sync()
    lock = await current_lock(profile)
    assert lock.is_locked and not lock.opens_with("1234")
    profile.with_pin("9999")
    assert (await current_lock(lab.sit("Caio").profile)).opens_with("9999")
