import queue
from concurrent.futures import ThreadPoolExecutor

import pytest

from escola_tui.curriculum.task import Case
from escola_tui.runner.tracing import recording
from escola_tui.runner.tracing.frames import frames_at
from escola_tui.runner.tracing.narration import limit_notice, narrate
from escola_tui.runner.tracing.recording import TracedRun
from tests.support.tracing import SAY, shown, traced

pytestmark = pytest.mark.slow

FILE = "Main program"


def both(python, javascript):
    return pytest.mark.parametrize(
        ("language", "code"), [("python", python), ("javascript", javascript)], ids=["py", "js"]
    )


def told(trace):
    return [narrate(trace, index, SAY) for index in range(len(trace.steps))]


def changed(trace, index):
    return [(row.names, row.was) for frame in frames_at(trace, index, SAY) for row in frame.rows if row.changed]


@both(
    "def double(n):\n    twice = n * 2\n    return twice\n\nx = 4\nx = double(x)\nprint(x)\n",
    "function double(n) {\n  const twice = n * 2;\n  return twice;\n}\nlet x = 4;\nx = double(x);\nconsole.log(x);\n",
)
def test_steps_have_the_line_the_stack_the_result_and_the_output_so_far(language, code):
    trace = traced(language, code)
    call = trace.visit(6)
    steps = trace.steps[call:]
    kinds = [("line", 6), ("call", 1), ("line", 2), ("line", 3), ("return", 3), ("line", 7), ("end", 0)]
    assert [(step.kind, step.line) for step in steps] == kinds
    assert shown(trace, call + 3) == {"double": {"n": "4", "twice": "8"}, FILE: {"x": "4", "double": "function double"}}
    assert steps[3].waiting_at == (6,)
    assert told(trace)[call + 4] == "The call of `double` ends, and returns `8`."
    assert changed(trace, call + 5) == [(["x"], "4")]
    assert [trace.output[: step.printed] for step in steps[-2:]] == ["", "8\n"]
    assert (trace.over(call), trace.out(call + 1), trace.out(call + 4)) == (call + 5, call + 4, call + 5)


@both(
    "def add(xs):\n    xs.append(2)\n\na = [1]\nb = a\nc = [1]\nadd(b)\n",
    "function add(xs) {\n  xs.push(2);\n}\nconst a = [1];\nconst b = a;\nconst c = [1];\nadd(b);\n",
)
def test_two_names_for_one_list_are_one_list_and_a_copy_is_another(language, code):
    trace = traced(language, code)
    assert shown(trace)[FILE] == {"a, b": "[1, 2]", "c": "[1]", "add": "function add"}
    inside = shown(trace, -2)
    assert inside["add"] == {"xs": "[1, 2]"}
    assert inside[FILE]["a, b"] in ("the same list as xs in add", "the same array as xs in add")
    assert changed(trace, len(trace.steps) - 2) == [(["xs"], ""), (["a", "b"], "")]


def test_a_shared_object_is_pointed_to_with_its_call_where_the_name_alone_would_not_tell():
    trace = traced("python", "def last(node):\n    return last(node[0]) if node else 0\nlast([[]])\n")
    values = shown(trace, trace.visit(2, 2))
    assert (values["last #2"], values["last #1"]) == ({"node": "[]"}, {"node": "[→node (last #2)]"})


def test_python_values_are_written_once_with_cycles_and_huge_ones_cut():
    code = """
class Node:
    def __init__(self):
        self.next = self
grid = [[0] * 2] * 2
node = other = Node()
table = {"k": node, (1,): set()}
pair = same_pair = (1, 2)
big, text = list(range(1000)), "a" * 1000
"""
    values = shown(traced("python", code))[FILE]
    assert values["grid"] == "[[0, 0], →grid[0]]"
    assert values["node, other"] == "Node(next=→node)"
    assert values["table"] == "{'k': →node, (1,): set()}"
    assert values["pair"] == values["same_pair"] == "(1, 2)"
    assert values["big"].endswith("48, 49, … +950]")
    assert values["text"] == "'" + "a" * 120 + "…"


def test_javascript_values_are_written_once_with_private_fields_and_no_getter_run():
    code = """
class Account { #money = 5; owner = this; }
const grid = Array(2).fill([0, 0]);
const account = new Account(), other = account;
const table = new Map([["k", { get x() { return 1; }, account }]]);
loose = -0;
"""
    assert shown(traced("javascript", code))[FILE] == {
        "grid": "[[0, 0], →grid[0]]",
        "account, other": "Account {owner: →account, #money: 5}",
        "table": 'Map {"k" => {x: <getter>, account: →account}}',
        "loose": "-0",
        "Account": "class Account",
    }


@both("d = {'a': [1, 2], 'b': 0}\nd['a'][1] = 9\n", "const d = {a: [1, 2], b: 0};\nd.a[1] = 9;\n")
def test_only_the_item_that_changed_is_picked_out(language, code):
    trace = traced(language, code)
    (row,) = frames_at(trace, len(trace.steps) - 1, SAY)[0].rows
    assert row.changed and [piece.text for piece in row.value if piece.role == "changed"] == ["9"]


def test_a_javascript_variable_is_in_sight_only_in_its_block_and_in_closures_that_use_it():
    code = "function make(step, unused) {\n  return (n) => n + step;\n}\nfor (const n of [1]) {\n  make(2, 0)(n);\n}\n"
    trace = traced("javascript", code)
    assert shown(trace, -2)["unnamed function"] == {"step": "2", "n": "1"}
    assert "n" in shown(trace, -2)[FILE] and "n" not in shown(trace)[FILE]


@both(
    "n = 0\nwhile n < 1:\n    n += 1\nif n > 5:\n    n = 0\n",
    "let n = 0\nwhile (n < 1)\n  n += 1\nif (n > 5)\n  n = 0\n",
)
def test_each_step_is_told_in_words_with_how_a_condition_comes_out(language, code):
    assert told(traced(language, code)) == [
        "Line 1 is about to put a value in `n`.",
        "Line 2 tests `n < 1`. It is true, so the loop goes round.",
        "Line 3 is about to change `n`, starting from the value that it has now.",
        "Line 2 tests `n < 1`. It is false, so the loop ends.",
        "Line 4 tests `n > 5`. It is false, so its block is skipped.",
        "The program has ended.",
    ]


@both(
    "def two():\n    yield 1\n    yield 2\nfor n in two():\n    print(n)\n",
    "function* two() {\n  yield 1;\n  yield 2; }\nfor (const n of two())\n  console.log(n);\n",
)
def test_a_generator_pauses_and_goes_on_and_its_end_is_no_error(language, code):
    steps = [(step.kind, step.value) for step in traced(language, code).steps if step.kind not in ("line", "end")]
    assert steps[:-1] == [("call", None), ("yield", "1"), ("resume", None), ("yield", "2"), ("resume", None)]
    assert steps[-1][0] == "return"


@both(
    "def first(xs):\n    return xs[0].size\n\nfirst([None])\n",
    "function first(xs) {\n  return xs[0].size;\n}\nfirst([null]);\n",
)
def test_a_run_that_fails_ends_at_the_error_with_the_variables_of_that_moment(language, code):
    trace = traced(language, code)
    assert (trace.steps[-1].line, trace.steps[-2].kind) == (2, "line")
    assert "xs" in shown(trace)["first"]
    assert told(trace)[-1].startswith("Error on line 2.") and "size" in told(trace)[-1]


@both("try:\n    int('x')\nexcept ValueError:\n    pass\n", "try {\n  null.x;\n} catch {\n}\n")
def test_an_error_that_is_caught_is_a_step(language, code):
    trace = traced(language, code)
    assert [step.line for step in trace.steps if step.kind == "error"] == [2]
    assert trace.execution.ok


@both("def f(n):\n    return n + 1\nprint(f(0))\n", "function f(n) {\n  return n + 1; }\nconsole.log(f(0));\n")
@pytest.mark.parametrize("case", [Case(args=[41], expected=42), Case(expression="f(41)", expected=42)])
def test_a_case_is_followed_into_its_call(language, code, case):
    trace = traced(language, code, case=case, entry="f")
    assert told(trace)[trace.call_step] == "The test runs `f(41)`. It goes into `f`."
    assert shown(trace, trace.visit(2))["f"] == {"n": "41"}
    assert told(trace)[-1] == "The test has ended: `f(41)` gave `42`."


@both(
    "name = input('Name? ')\nprint('Hi', name)\n",
    "const rl = require('readline').createInterface({ input: process.stdin, output: process.stdout });\n"
    "rl.question('Name? ', (name) => { console.log('Hi', name); rl.close(); });\n",
)
def test_input_is_typed_or_given_and_stands_in_the_output(language, code):
    asked = queue.Queue()
    run = TracedRun(language, code, (), {}, lambda _: None, lambda: asked.put(True))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run.run)
        asked.get(timeout=60)
        run.send("Ana")
    for trace in (running.result(), traced(language, code, stdin="Ana\n")):
        assert (trace.output, trace.typed) == ("Name? Ana\nHi Ana\n", [(6, 10)])


@both("n = 0\nwhile True:\n    n += 1\n", "let n = 0;\nwhile (true) {\n  n += 1;\n}\n")
def test_an_endless_loop_gives_its_first_thousands_of_steps_and_says_so(language, code, monkeypatch):
    monkeypatch.setattr(recording, "GRACE_SECONDS", 0.05)
    trace = traced(language, code)
    assert shown(trace, 5001)[FILE] == {"n": "2500"}
    assert limit_notice(trace, SAY) == "This may be an endless loop. These are its first 6000 steps."


@both("for n in range(9000):\n    pass\nprint('done')\n", "for (let n = 0; n < 9000; n++);\nconsole.log('done');\n")
def test_a_long_run_goes_on_to_its_end_and_is_not_called_endless(language, code, monkeypatch):
    monkeypatch.setattr(recording, "GRACE_SECONDS", 60)
    trace = traced(language, code)
    assert trace.execution.stdout == "done\n"
    assert limit_notice(trace, SAY).startswith("This run is long.")


def test_a_run_that_is_stopped_keeps_its_steps():
    run = TracedRun("python", "x = 1\ninput()\n", (), {}, lambda _: None, lambda: run.stop())
    trace = run.run()
    assert (trace.steps[-1].line, shown(trace)[FILE], told(trace)[-1]) == (2, {"x": "1"}, "Stopped.")


@pytest.mark.parametrize("language", ["python", "javascript"])
@pytest.mark.parametrize("code", ["", "\n\n", "\ufeffx = 1\r\ny = 2\r\n", "x = (\n"])
def test_empty_broken_and_windows_files_have_an_end_to_show(language, code):
    trace = traced(language, code)
    assert trace.steps[-1].kind == "end" and all(told(trace))
    assert trace.execution.ok == ("(" not in code)
    assert ("y" in shown(trace).get(FILE, {})) == ("y" in code)


def test_a_drawing_grows_step_by_step():
    trace = traced("python", "import turtle\nturtle.forward(10)\nx = 1\nturtle.forward(20)\n")
    before, first, still, whole = (len(trace.drawn_by(index)) for index in range(1, 5))
    assert before < first == still < whole
