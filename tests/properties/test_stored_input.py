"""An exam's paper and every other new record reads back as it was written, and no damage to one crashes its reader."""

import json

from hypothesis import given
from hypothesis import strategies as st

from escola_tui.classroom.records.plan import ClassPlan
from escola_tui.school.stored.directives import StartExam
from escola_tui.school.stored.facts import Obeyed
from escola_tui.school.stored.paper import ExamQuestion, VisibleCase
from escola_tui.school.stored.replay import replay
from escola_tui.school.stored.state import State
from escola_tui.storage.fact_log import parse
from tests.support.any_input import JSON, with_part
from tests.support.stored import FORMAT_2

LOG = next(FORMAT_2.glob("student/students/*/course-*/tape.jsonl"))
LINES = LOG.read_bytes().splitlines(keepends=True)
EXPECTED = json.loads((FORMAT_2 / "expected.json").read_bytes())
STATE, PLAN = EXPECTED["state"], EXPECTED["class"]["plan"]
PATHS, TEXTS = st.lists(st.integers(0, 12), min_size=1, max_size=6), st.text(max_size=6)
CASES = st.fixed_dictionaries(
    {"args": st.lists(JSON, max_size=2), "stdout": TEXTS},
    optional={"expected": JSON, "goal": st.lists(JSON, max_size=2)},
)


@given(st.lists(CASES, min_size=1, max_size=2), TEXTS)
def test_a_paper_reads_back_with_what_each_case_expects(cases, text):
    cases = [VisibleCase(**case) for case in cases]
    question = ExamQuestion(id="q", title=text, language="python", prompt=text, cases=cases)
    start = StartExam(id="1", serial=1, sitting="s", title=text, minutes=1, paper={"en": [question]})
    state = replay([Obeyed(directive=start)])
    read = State.model_validate_json(state.model_dump_json())
    assert read == state
    assert [case.expects_value for case in read.sittings["s"].asked("q").cases] == [c.expects_value for c in cases]


@given(st.sampled_from([at for at, line in enumerate(LINES) if b'{"format":2' in line]), PATHS, JSON)
def test_any_change_to_a_new_fact_is_passed_over_or_gives_a_state_that_reads_back(at, path, value):
    line = json.loads(LINES[at])
    changed = json.dumps(line | {"fact": with_part(line["fact"], path, value)}).encode()
    if entry := parse(changed, LOG):
        assert parse(entry.line(), LOG) == entry
        state = replay([entry.fact], State.model_validate(STATE))
        assert State.model_validate_json(state.model_dump_json()) == state


@given(PATHS, JSON)
def test_any_change_to_terms_and_exams_is_refused_or_reads_back_and_merges(path, value):
    try:
        plan = ClassPlan.model_validate_json(json.dumps(with_part(PLAN, path, value)))
    except ValueError:
        return
    whole = ClassPlan.model_validate(PLAN)
    assert ClassPlan.model_validate_json(plan.model_dump_json()) == plan
    assert plan.merged_with(whole) == whole.merged_with(plan)
