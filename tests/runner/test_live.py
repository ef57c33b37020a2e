import queue
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from escola_tui.runner import live
from escola_tui.runner.live import LiveRun

pytestmark = pytest.mark.slow

WANTS = object()


@pytest.fixture
def start():
    runs = []
    with ThreadPoolExecutor() as pool:

        def start(language, code, argv=()):
            events = queue.Queue()
            runs.append(run := LiveRun(language, code, argv, {}, events.put, lambda: events.put(WANTS)))
            return run, events, pool.submit(run.run)

        yield start
        for run in runs:
            run.stop()


def until_it_asks(events):
    return "".join(iter(lambda: events.get(timeout=60), WANTS))


def the_rest(events):
    return "".join(event for event in events.queue if event is not WANTS)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "a = input('A? ')\nprint(a, input('B? '))"),
        ("javascript", "const rl = require('readline').createInterface(process.stdin, process.stdout);\n"
                       "rl.question('A? ', (a) => rl.question('B? ', (b) => { console.log(a, b); rl.close() }))"),
    ],
)  # fmt: skip
def test_a_prompt_is_shown_before_its_answer_is_asked_for(start, language, code):
    run, events, result = start(language, code)
    assert until_it_asks(events) == "A? "
    run.send("João")
    assert until_it_asks(events) == "B? "
    run.send("")
    assert (result.result(60).stdout, result.result().ok) == ("João \n", True)
    assert the_rest(events) == "João \n"


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "import sys\nprint(sys.stdin.read().split()[-1], sys.argv[1])"),
        ("javascript", "console.log(require('fs').readFileSync(0, 'utf8').split('\\n')[1], process.argv[2])"),
    ],
)
def test_all_of_stdin_is_read_when_the_input_is_closed(start, language, code):
    run, events, result = start(language, code, ["x"])
    until_it_asks(events)
    run.send("a\nb")
    run.close_input()
    assert result.result(60).stdout == "b x\n"


@pytest.mark.parametrize(
    ("language", "code"),
    [("python", "print('.', end='')\nwhile True: pass"), ("javascript", "process.stdout.write('.'); for (;;);")],
)
def test_output_arrives_while_the_program_runs_and_stop_ends_it(start, language, code):
    run, events, result = start(language, code)
    assert events.get(timeout=60) == "."
    run.stop()
    assert result.result(60).error == "stopped"
    run.send("too late")
    run.close_input()


def test_timers_go_on_while_a_question_is_open_and_waiting_is_not_counted(start, monkeypatch):
    monkeypatch.setattr(live, "LIVE", replace(live.LIVE, wall_seconds=1))
    code = """const rl = require('readline').createInterface(process.stdin);
              rl.question('', console.log); setTimeout(() => { console.log('late'); rl.close() }, 1300)"""
    _, _, result = start("javascript", code)
    assert (result.result(60).stdout, result.result().error) == ("late\n", "")


def test_only_whole_allowed_sequences_reach_the_screen(start):
    pieces = ["\x1b", "[3", "1mre\x1b]0;", "title\x07\x1b[", "6nd\r", "\n"]
    code = f"import sys, time\nfor c in {pieces}:\n    print(c, end='', file=sys.stderr)\n    time.sleep(0.05)"
    _, events, result = start("python", code)
    result.result(60)
    assert the_rest(events) == "\x1b[31mred\n"
    assert events.queue[0].startswith("\x1b[31m")


def test_a_flood_is_cut_short_and_drawn_in_few_pieces(start):
    _, events, result = start("python", "while True: print('x' * 50)")
    assert result.result(60).error == "output_flood"
    assert len(the_rest(events)) < 3 * live.LIVE.characters  # A moment of waiting for the pipe may pass for sleep.
    assert events.qsize() < the_rest(events).count("\n")
