"""Own programs, puzzles, comments and exams of one invented student at two computers of a class."""

import pytest

from escola_tui.classroom.student.link import join
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import MAX_PROGRAM_NAME, MAX_PROGRAMS
from tests.support.lab import PEOPLE, Lab, draft
from tests.support.sessions import SampleSession

pytestmark = pytest.mark.slow


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path, people=PEOPLE[:1])


@pytest.fixture
def seat(lab, sample):
    """Launch Escola at a seat. It hears from the class folder as it opens, and delivers as it closes."""

    def launch(name):
        join(lab.root / name, lab.folder, lab.student("Ana").code)
        return SampleSession(lab.root / name, sample, name=PEOPLE[0].name)

    return launch


def program(name, code):
    return [f"/play {name}", "/code", code, "/end", "/back"]


async def apart(seat, at_a, at_b):
    """Type at two seats that don't hear of each other, and return the state on which they then agree."""
    async with seat("a") as a, seat("b") as b:
        await a.type(*at_a)
        await b.type(*at_b)
    return await agreed(seat)


async def agreed(seat):
    states = []
    for name in "abab":
        async with seat(name) as session:
            states.append(session.state)
    assert states[-1] == states[-2]
    return states[-1]


def damage(session, text):
    """Overwrite a part of the log's first line that has this text, as a bad sector would."""
    path = session.session.progress_store.log.path
    assert text in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(text, b"\0" * len(text), 1))


@pytest.mark.parametrize("name", ["game", "x" * MAX_PROGRAM_NAME], ids=len)
async def test_two_programs_of_one_name_are_both_kept(seat, name):
    state = await apart(seat, program(name, "dice"), ["/skip", "/skip", *program(name, "quiz")])
    assert sorted(state.programs.values()) == ["dice\n", "quiz\n"]
    assert name in state.programs and max(map(len, state.programs)) <= MAX_PROGRAM_NAME


@pytest.mark.parametrize(
    ("at_b", "left"),
    [
        (program("game", "two"), {"game": "two\n"}),
        (["/play game", "/rename quiz"], {"quiz": "one\n"}),
        (["/delete game"], {}),
    ],
)
async def test_a_program_that_only_one_seat_changed_gets_no_copy(seat, at_b, left):
    async with seat("a") as a:
        await a.type(*program("game", "one"))
    assert (await apart(seat, ["/skip", "/skip", "/hint"], at_b)).programs == left


async def test_an_edit_outlasts_a_deletion_at_the_other_seat(seat):
    async with seat("a") as a:
        await a.type(*program("game", "one"))
    state = await apart(seat, program("game", "two"), ["/skip", "/skip", "/delete game"])
    assert state.programs == {"game": "two\n"}


async def test_with_no_room_for_a_copy_the_other_version_is_put_in_the_chat(lab, seat):
    lab.sit("Ana").send(*(f.ProgramSaved(name=f"p{n}", code="") for n in range(MAX_PROGRAMS)))
    state = await apart(seat, program("p0", "dice"), ["/skip", "/skip", *program("p0", "quiz")])
    async with seat("a") as a:
        assert any("dice" in said.message.text for said in a.facts(f.Said))
    assert state.programs["p0"] == "quiz\n" and len(state.programs) == MAX_PROGRAMS


async def test_a_program_on_a_damaged_line_survives_the_next_merge(seat):
    async with seat("a") as a, seat("b") as b:
        await a.type(*program("game", "dice"), "/skip", "/skip")
        damage(a, b'"code":"dice')
        await b.type("/skip", "/skip")
    assert "dice\n" in (await agreed(seat)).programs.values()


async def test_a_puzzle_goes_along_to_the_next_seat_and_its_pass_stays_guided(seat, sample):
    solution = sample.exercises["greeting"].solution
    async with seat("a") as a:
        await a.type("/skip", "/skip")
        for wrong in ("", "?"):
            await a.submit(solution.replace("!", wrong))
        await a.type("/puzzle")
    async with seat("a") as again, seat("b") as b:
        assert b.state.work_on("greeting").puzzle == a.state.work_on("greeting").puzzle is not None
        await b.solve()
        await again.type("/hint", "/hint", "/code", "still trying", "/end")
    work = (await agreed(seat)).work_on("greeting")
    assert work.passed and work.guided and work.puzzle is None


async def answers_given_apart(lab, seat, harm):
    lab.sit("Ana").send(draft("let a;"))
    lab.room.collect()
    lab.room.coursework.comment(lab.student("Ana").key, "greeting", 1, "Why?")
    await agreed(seat)
    async with seat("a") as a, seat("b") as b:
        await a.type("/reply from A", "/skip", "/skip", "/hint", "/hint")
        await b.type("/reply from B")
        harm(a)
    return await agreed(seat)


def nothing(_):
    pass


def cut_the_log(session):
    path = session.session.progress_store.log.path
    path.write_bytes(path.read_bytes()[:-300])


@pytest.mark.parametrize("harm", [nothing, cut_the_log, lambda session: damage(session, b'"text":"from A')])
async def test_answers_to_a_comment_from_both_seats_are_kept(lab, seat, harm):
    (answers,) = (await answers_given_apart(lab, seat, harm)).comment_answers.values()
    assert sorted(answers) == ["from A", "from B"]


@pytest.mark.parametrize("harm", [nothing, cut_the_log, lambda session: damage(session, b'"code":"first')])
async def test_an_exams_answers_from_both_seats_are_kept_and_reach_the_teacher(lab, seat, harm):
    lab.room.exams.create("Test", ["last-item", "add-arguments"], 30)
    lab.room.exams.start("Test")
    async with seat("a") as a, seat("b") as b:
        await a.type("/code", "first", "/end", *["/next"] * 8)
        await b.type("/next", "/code", "second", "/end")
        harm(a)
    exam = (await agreed(seat)).exam
    assert [exam.code(question) for question in exam.question_ids] == ["first\n", "second\n"]
    lab.room.collect()
    (result,) = lab.room.exams.results("Test")
    assert [answer.code for answer in result.answers] == ["first\n", "second\n"]
