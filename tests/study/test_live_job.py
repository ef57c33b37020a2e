"""A run that the student watches, with a real interpreter."""

import asyncio

import pytest

from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import GeneratedCase, ValueSwap
from escola_tui.school.core.effects import RunCode, TraceCode
from escola_tui.study.live_job import LiveJob
from escola_tui.study.updates import Traced
from escola_tui.study.workshop import Workshop

pytestmark = pytest.mark.slow


def test_the_stepper_puts_a_cases_values_into_the_code_once():
    swaps = [ValueSwap(target="width", original="5", code="3"), ValueSwap(target="height", original="3", code="8")]
    code = "a = 5\nb = 3\nprint(a * b)\n"
    job = TraceCode(RunCode("python", code, stdin=""), GeneratedCase(as_solution=True, swaps=swaps))
    updates = []

    async def record():
        await LiveJob(job, Workshop(), Translator("en"), updates.append, updates.append).run(ticket=1)

    asyncio.run(record())
    (trace,) = (update.trace for update in updates if isinstance(update, Traced))
    assert trace.output == "24\n"
