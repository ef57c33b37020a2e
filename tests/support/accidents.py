"""A kill or a full disk at a random moment of an invented student's own programs, puzzle, comments or exam."""

import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass

from escola_tui.classroom.student.link import join
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.puzzle import Puzzle
from tests.support.command import ESCOLA
from tests.support.lab import PEOPLE, Chair, Lab, draft

PLAIN = ["--plain", "--course", "mini-node", "--student", PEOPLE[0].name, "--lang", "en"]
AT_THE_EXERCISE = [
    f.PlacementEnded(placed=()),
    f.LessonStarted(lesson="variables"),
    f.ExplanationEnded(lesson="variables"),
    f.ExerciseOpened(exercise="greeting"),
    draft("let a;"),
]


@dataclass(frozen=True)
class Action:
    """Some lines to type, the words that confirm them, and what must be stored from then on."""

    lines: list[str]
    shown: str
    holds: Callable


def code(text):
    return ["/code", text, "/end"]


def own_programs(_lab, _chair):
    writer = 'require("fs").writeFileSync("score.txt", "7"); console.log("sa" + "ved");'
    return [
        Action(["/play one", *code("// 1")], "Code saved", lambda state: "// 1\n" in state.programs.values()),
        Action(["/rename uno"], "now called", lambda state: "uno" in state.programs and "one" not in state.programs),
        Action(["/play two", *code(writer)], "Code saved", lambda state: writer in state.programs["two"]),
        Action(["/run", "/files"], "score.txt`", lambda state: state.files[""] == {"score.txt": "Nw=="}),
        Action(["/play three", "/delete three"], "Program deleted", lambda state: "three" not in state.programs),
    ]


def puzzle(lab, chair):
    lines = tuple(lab.room.course.exercises["greeting"].solution.splitlines())
    made = f.PuzzleSet(exercise="greeting", puzzle=Puzzle(loose=lines, missing=len(lines)))
    chair.write(f.RungReached(exercise="greeting", rung=4), made)
    right = " ".join(map(str, range(1, len(lines) + 1)))
    return [
        Action([f"/order {right[::-1]}"], "Check:", lambda state: state.work["greeting"].failed >= 1),
        Action([f"/order {right[2:]}"], "Check:", lambda state: state.work["greeting"].failed == 2),
        Action([f"/order {right}"], "Check:", lambda state: state.work["greeting"].guided),
    ]


def comments(lab, _chair):
    key = lab.student("Ana").key
    lab.room.collect()
    lab.room.coursework.comment(key, "greeting", 1, "Why?")

    def answer(text):
        return Action([f"/reply {text}"], "goes to your", lambda _: text in lab.room.coursework.comments(key)[0][1])

    return [answer(f"Reason {number}") for number in range(5)]


def exam(lab, _chair):
    questions = ["greeting", "last-item", "add-arguments"]
    lab.room.exams.create("Test", questions, 30)
    lab.room.exams.start("Test")

    def answer(question):
        def holds(state):
            (sitting,) = state.sittings.values()
            return sitting.answer(question).code == f"// {question}\n"

        return Action([f"/goto {question}", *code(f"// {question}")], "Code saved", holds)

    def is_handed_in(_):
        (presence,) = lab.room.exams.presence("Test")
        return (presence.attendance, presence.answered) == ("handed_in", 3)

    return [*map(answer, questions), Action(["/handin yes"], "You handed in", is_handed_in)]


SCRIPTS = (own_programs, puzzle, comments, exam)


def confirmed(actions, output):
    """The first actions, as far as the output confirms them."""
    done = []
    for action in actions:
        _, found, output = output.partition(action.shown)
        if not found:
            break
        done.append(action)
    return done


def typed(actions):
    return "".join(f"{line}\n" for action in actions for line in action.lines)


def launch(home):
    # Under a limit on the size of files, Python would leave cut-off .pyc files behind.
    env = os.environ | {"ESCOLA_HOME": str(home), "PYTHONDONTWRITEBYTECODE": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen([*ESCOLA, *PLAIN], env=env, encoding="utf-8", **pipes)


def output_until(process, actions):
    output = ""
    while len(confirmed(actions, output)) < len(actions):
        line = process.stdout.readline()
        assert line, output
        output += line
    return output


def kill(actions, chair, dice):
    with launch(chair.profile.home) as process:
        process.stdin.write(f"{typed(actions)}/exit\n")
        process.stdin.flush()
        output = output_until(process, actions[: dice.randint(1, len(actions))])
        time.sleep(dice.random() * 0.01)
        process.kill()
        return output + process.stdout.read()


def full_disk(actions, chair, dice):
    """After some of the actions, leave room for only a part of a line of the log. It needs Linux."""
    import resource

    count = dice.randint(1, len(actions) - 1)
    with launch(chair.profile.home) as process:
        process.stdin.write(typed(actions[:count]))
        process.stdin.flush()
        output = output_until(process, actions[:count])
        room = chair.progress_store.log.size() + dice.randint(0, 150)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (room, room))
        process.stdin.write(typed(actions[count:]))
        process.stdin.close()
        output += process.stdout.read()
    assert process.returncode == 2 and "no space" in output and "Traceback" not in output, output
    return output


def lost_in(accident, script, root, dice):
    """Return the actions that were confirmed before an accident, and are gone after it: none, if all is well."""
    lab, home = Lab(root, people=PEOPLE[:1]), root / "home"
    chair = Chair(join(home, lab.folder, lab.student("Ana").code))
    chair.send(*AT_THE_EXERCISE)
    actions = script(lab, chair)
    done = confirmed(actions, accident(actions, chair, dice))
    after = Chair(chair.profile)
    after.link.sync()
    lab.room.collect()
    return [action.lines for action in done if not action.holds(after.state)]
