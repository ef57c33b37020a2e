"""The search for a repair, in a thread: begun after a failed check, and joined if the student asks for it."""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from escola_tui.base.errors import EscolaError
from escola_tui.base.frozen import frozen
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Task
from escola_tui.school.core.effects import Diagnose
from escola_tui.school.core.input_state import FailedCase
from escola_tui.school.core.inputs import DiagnosisEnded, DiagnosisReady
from escola_tui.school.stored.state import Diagnosis

if TYPE_CHECKING:
    from escola_tui.diagnosis.search import Repair


@frozen
class SearchResult:
    """What one search found. The repair stays here: it enters neither the school nor the log."""

    diagnosis: Diagnosis
    failure: FailedCase | None
    repair: "Repair | None"


@frozen
class _Search:
    subject: tuple[Task, str, Translator]
    stop: threading.Event
    result: "asyncio.Future[SearchResult | None]"


class Diagnoses:
    """Runs one search at a time, and remembers the result of the latest."""

    def __init__(self) -> None:
        self._latest: _Search | None = None
        self._closed = False

    async def of(self, task: Task, code: str, say: Translator) -> SearchResult | None:
        """None if the code passes, or if the search was cancelled."""
        if self._latest is None or self._latest.subject != (task, code, say):
            self.cancel()
            stop = threading.Event()
            self._latest = _Search((task, code, say), stop, in_daemon_thread(lambda: _search(task, code, say, stop)))
        search = self._latest
        try:
            return await asyncio.shield(search.result)
        except Exception:
            if self._latest is search:
                self._latest = None
            raise

    async def ahead(self, task: Task, code: str, say: Translator, dispatch: Callable[[DiagnosisReady], None]) -> None:
        """Search before anyone asks. A fault goes unmentioned: `/why` would meet it again, and say so."""
        with contextlib.suppress(EscolaError, OSError):
            if not self._closed and (found := await self.of(task, code, say)) and not self._closed:
                dispatch(DiagnosisReady(found.diagnosis))

    async def answer(self, job: Diagnose, ticket: int, say: Translator) -> DiagnosisEnded:
        found = await self.of(job.task, job.code, say)
        if found is None:
            return DiagnosisEnded(ticket, job.task.id, None)
        ended = DiagnosisEnded(ticket, job.task.id, found.diagnosis, found.failure)
        if job.wanted == "why":
            return ended
        from escola_tui.diagnosis.puzzles import puzzle_for

        return replace(ended, puzzle=await asyncio.to_thread(puzzle_for, job.task, job.code, found.repair, job.seed))

    def close(self) -> None:
        self._closed = True
        self.cancel()

    def cancel(self) -> None:
        """Stop the search if it is still running."""
        if self._latest and not self._latest.result.done():
            self._latest.stop.set()
            self._latest = None


def _search(task: Task, code: str, say: Translator, stop: threading.Event) -> SearchResult | None:
    from escola_tui.diagnosis.search import find_repair
    from escola_tui.diagnosis.wording import describe
    from escola_tui.runner.check import check

    if check(task, code, stop=stop).passed:
        return None
    repair = find_repair(task, code, stop=stop)
    if stop.is_set():
        return None
    told = describe(task, code, repair, say, stop=stop)
    diagnosis = Diagnosis(exercise=task.id, code=code, kind=told.kind, lines=tuple(told.lines), text=told.text)
    return SearchResult(diagnosis, FailedCase(task.id, told.case, told.line, told.visit) if told.case else None, repair)
