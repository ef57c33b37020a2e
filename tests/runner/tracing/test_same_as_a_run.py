"""A traced run does what a plain one does. `tests/benchmarks/stepper.py` tries every built-in program."""

import re
from pathlib import Path

import pytest

from escola_tui.runner.process.case_runner import program
from escola_tui.runner.tracing.narration import narrate
from tests.support.tracing import SAY, Sample, built_in_samples, shown

pytestmark = pytest.mark.slow

LANGUAGES = ("python", "javascript")


def tricky_programs():
    for language in LANGUAGES:
        text = (Path(__file__).with_name("programs") / f"{language}.txt").read_text(encoding="utf-8")
        _, *parts = re.split(r"^=== (.+)\n", text, flags=re.MULTILINE)
        for name, code in zip(parts[::2], parts[1::2], strict=True):
            yield pytest.param(Sample(name, language, code, program((), "", {})), id=f"{language}: {name}")


@pytest.mark.parametrize("sample", tricky_programs())
def test_tricky_code_prints_and_ends_the_same_and_every_step_can_be_shown(sample):
    behaviour, trace = sample.traced()
    assert behaviour == sample.plain()
    if "syntax error" in sample.name:
        assert len(trace.steps) == 1
        return
    assert behaviour[0] and len(trace.steps) > 3
    for index in range(min(len(trace.steps), 200)):
        assert narrate(trace, index, SAY) and shown(trace, index)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_sample_of_the_built_in_programs_prints_and_ends_the_same(language):
    samples = built_in_samples(language)
    for sample in samples[:: len(samples) // 6]:
        assert sample.traced()[0] == sample.plain(), sample.name
