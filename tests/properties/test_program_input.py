"""Whatever a student's program is or sends, its readers give a result: drawings, traces, output and explanations."""

import json
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from escola_tui.base.text import clean
from escola_tui.classroom.reports.copying.traits import traits_of
from escola_tui.curriculum.task import Case, Task
from escola_tui.drawing.cells import cells_of
from escola_tui.drawing.description import describe
from escola_tui.drawing.picture import Stroke, picture_of
from escola_tui.drawing.svg import svg_of
from escola_tui.runner.escapes import for_screen, split_unfinished
from escola_tui.runner.feedback.remarks import remark_on
from escola_tui.runner.outcome import Execution, Halted
from escola_tui.runner.swaps import first_value
from escola_tui.runner.tracing.frames import frames_at
from escola_tui.runner.tracing.instrument import instrument
from escola_tui.runner.tracing.narration import narrate
from escola_tui.runner.tracing.trace import Trace, TraceBuilder
from tests.support.any_input import JSON, SAYS, texts_of, with_part

COLOURS, NUMBERS = st.integers(0, 0xFFFFFF), st.integers(-300, 300) | st.floats()
POINTS = st.lists(st.tuples(NUMBERS, NUMBERS), max_size=4).map(lambda points: [n for point in points for n in point])
KINDS = st.sampled_from(["line", "fill", "dot", "stamp", "text", "erase", "background", "turtle", "note", "restart"])
RECORDS = st.one_of(
    st.tuples(KINDS, st.integers(0, 3), COLOURS, POINTS, NUMBERS),
    st.tuples(st.just("text"), st.integers(0, 3), COLOURS, POINTS, st.text(max_size=4), NUMBERS, JSON, JSON),
    st.tuples(KINDS, JSON, JSON, JSON, JSON),
)
CODE = texts_of(
    *("def f(a):", "function f(a) {", "for ", "if ", "x", " = ", "1", "(", ")", "{", "}", "=>", "return ", "let ", ";"),
    *("\n", "    ", "'", "`", "é", "class ", ":", "while ", "[", "]", "else ", "print(", "lambda ", ","),
    most=14,
).map(clean)


@given(st.lists(RECORDS.map(list), max_size=4))
def test_any_records_of_a_drawing_give_a_picture_that_can_be_shown_described_and_saved(records):
    picture = picture_of([records])
    assert ElementTree.fromstring(svg_of(picture)).tag.endswith("svg")
    assert describe(picture, SAYS[0])
    assert len(cells_of(picture, 12, 4)) <= 4


@given(COLOURS, st.lists(st.tuples(st.integers(-999, 999), st.integers(-999, 999)), min_size=1), st.integers(1, 50))
def test_a_stroke_reads_back(colour, points, width):
    payload = json.loads(json.dumps([["line", 0, colour, [n for point in points for n in point], width]]))
    assert picture_of([payload]).marks == (Stroke(colour, tuple(points), width),)


STEPS = [
    ["line", 1, None, {}, {}, [0], {"0": "<module>"}],
    ["call", 2, None, {"0": {"a": 1}, "1": {"b": "7"}}, {"1": ["list", "list", 2, ["7", 1]]}, [0, 1], {"1": "f"}],
    ["return", 2, 1, {}, {}],
    ["cut", "steps"],
]


@given(st.lists(st.integers(0, 6), min_size=1, max_size=5), JSON)
def test_any_change_to_a_traces_records_gives_steps_that_can_be_shown(path, value):
    builder, execution = TraceBuilder(Trace("python", "a = [7]\nf(7)", {})), Execution("")
    try:
        builder.add_steps(json.dumps(with_part(STEPS, path, value)))
    except (ValueError, TypeError, LookupError):  # These end the run as one that broke its harness.
        execution = Execution("", Halted("crash"))
    trace = builder.finish(execution)
    assert trace.steps[-1].kind == "end"
    for index in range(len(trace.steps)):
        assert narrate(trace, index, SAYS[0])
        frames_at(trace, index, SAYS[0])


@given(texts_of("\x1b", "[", "]", "31", ";", "m", "J", "\r", "\n", "\x07", "a", "c", "7"), st.integers(0, 8))
def test_any_output_keeps_only_what_a_screen_may_obey(text, cut):
    shown = for_screen(text)
    assert "\x07" not in shown and "\x1b]" not in shown and shown.count("\x1b") == shown.count("\x1b[")
    assert "".join(split_unfinished(text[:cut])) == text[:cut]


@given(CODE, st.sampled_from(["python", "javascript"]))
def test_any_code_can_be_compared_remarked_on_and_prepared_for_the_stepper(code, language):
    assert traits_of(code, language) == traits_of(code, language)
    assert isinstance(remark_on(Task(language=language, cases=[Case(stdout="")]), code, SAYS[0]), str)
    assert first_value(language, code, "x") in code
    assert all(1 <= site.line <= code.count("\n") + 1 for site in instrument(code).sites)
