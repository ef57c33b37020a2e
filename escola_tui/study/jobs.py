"""The slow work: asking the model, judging, searching, checking and running. A job only reports; it changes nothing.

Their modules are imported here, when first needed, and not before the first frame.
"""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from escola_tui.base.errors import EscolaError
from escola_tui.base.text import clean
from escola_tui.school.core import inputs as i
from escola_tui.school.core.effects import (
    AskTutor,
    CheckDraft,
    Diagnose,
    Job,
    RunCode,
    SearchNotes,
    Tell,
    TraceCode,
    TryLine,
)
from escola_tui.school.core.input_state import InputState
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import MAX_RECORDED_REPLY
from escola_tui.school.stored.message import Message
from escola_tui.school.stored.state import State
from escola_tui.study.tutor_services import TutorServices
from escola_tui.study.updates import Arriving, Update
from escola_tui.study.workshop import Workshop
from escola_tui.tutor.keys import redact

if TYPE_CHECKING:
    from escola_tui.judge.verdict import ReviewContext, Verdict
    from escola_tui.study.live_job import LiveJob
    from escola_tui.tutor.progress import Progress

MAX_TOOL_OUTPUT = 4000


@dataclass
class RunningJob:
    """One job, with the ticket that its result must bring back."""

    job: Job
    context: StepContext
    current_state: Callable[[], State]
    services: TutorServices
    workshop: Workshop
    report: Callable[[Update], None]
    dispatch: Callable[[i.Input], None]
    input_state: InputState
    _stop: threading.Event = field(default_factory=threading.Event)
    _program: "LiveJob | None" = None
    _typed_ahead: list[str | None] = field(default_factory=list)

    @property
    def ticket(self) -> int:
        return self.input_state.ticket

    async def run(self) -> i.Result:
        try:
            match self.job:
                case AskTutor():
                    return await self._ask(self.job)
                case SearchNotes():
                    return await self._search(self.job)
                case CheckDraft():
                    return await asyncio.to_thread(self._check, self.job)
                case Diagnose():
                    return await self.workshop.diagnoses.answer(self.job, self.ticket, self.context.say)
                case RunCode(stdin=None) | TraceCode() | TryLine():
                    return await self._run_live(self.job)
                case RunCode():
                    return await asyncio.to_thread(self._run_once, self.job)
        except EscolaError as error:
            failed = i.TutorFailed if isinstance(self.job, AskTutor) else i.WorkFailed
            return failed(self.ticket, redact(error.sentence(self.context.say)))
        except OSError as error:
            return i.WorkFailed(self.ticket, self.context.say("study.cannot_run", cause=error.strerror or error))
        finally:
            # Cancelling a task leaves its thread running, and the thread its process.
            self.stop()

    def stop(self) -> None:
        self._stop.set()
        if self._program:
            self._program.stop()
        if isinstance(self.job, Diagnose):
            self.workshop.diagnoses.cancel()

    def feed(self, line: str | None) -> None:
        if self._program is None:
            self._typed_ahead.append(line)
        else:
            self._program.feed(line)

    def _report(self, update: Update) -> None:
        is_unasked = isinstance(self.job, AskTutor) and self.job.request.occasion == "unasked"
        if not (self._stop.is_set() or is_unasked):
            self.report(update)

    async def _ask(self, job: AskTutor) -> i.Replied:
        from escola_tui.judge.verdict import Allowed
        from escola_tui.study import briefing

        self._report(Arriving())
        prompt_input = briefing.prompt_input_for(self.context, self.current_state(), job.request, self.input_state)
        reply = await self.services.tutor.reply(prompt_input, self._report_progress)

        self._report(Arriving(len(reply.text), judging=True))
        # The draft may have changed while the reply arrived.
        state, text = self.current_state(), redact(reply.text[:MAX_RECORDED_REPLY]).encode(errors="replace").decode()
        guarded = briefing.guarded_now(self.context, state)
        review_context = briefing.review_context(self.context.course, state, guarded, complete=reply.complete)
        verdict = await asyncio.to_thread(self._judge, text, review_context)
        judged = f.Judged(
            verdict="allow" if isinstance(verdict, Allowed) else "block",
            rule=verdict.rule,
            evidence=verdict.evidence,
            exercise="" if isinstance(verdict, Allowed) else verdict.exercise,
            reply=text,
            complete=reply.complete,
            guarded=guarded,
        )
        outcome = verdict.reply if isinstance(verdict, Allowed) else verdict.kind
        return i.Replied(self.ticket, judged, outcome, reply.tokens, reply.source)

    def _report_progress(self, progress: "Progress") -> None:
        say = self.context.say
        for cut in progress.cuts:
            self._report(Tell(Message(voice="school", text=cut.sentence(say))))
        self._report(Arriving(progress.characters, progress.retry_in, status=progress.status(say)))

    def _judge(self, reply: str, review_context: "ReviewContext") -> "Verdict":
        from escola_tui.judge.review import review

        return review(reply, review_context, stop=self._stop)

    async def _search(self, job: SearchNotes) -> i.NotesFound:
        from escola_tui.study.briefing import lessons_reached

        state = self.current_state()
        notes = self.services.notes_by_meaning if self.context.model_teaches(state) else self.services.notes
        passages = await notes.search(job.query, lessons_reached(self.context.course, state))
        found = tuple((" · ".join(filter(None, [p.lesson_title, p.title])), p.text) for p in passages)
        return i.NotesFound(self.ticket, found, job.asked, job.lesson)

    def _check(self, job: CheckDraft) -> i.CheckEnded:
        from escola_tui.runner.check import check, recognise
        from escola_tui.runner.feedback.cards import check_card
        from escola_tui.runner.feedback.trial_calls import spoiling_lines

        result = check(job.task, job.code, stop=self._stop)
        mistake = None if result.passed else recognise(job.task, result, stop=self._stop)
        card = check_card(job.task, job.code, result, self.context.say)
        if lines := spoiling_lines(job.task, job.code, result, self._stop):
            say = self.context.say
            advice = say("runner.trial_calls", count=len(lines), lines=say.join([str(line) for line in lines[:8]]))
            card, mistake = card.replace(advice=advice, line=lines[0]), None
        remark = ""
        if result.passed and self.context.speaks_up:
            from escola_tui.runner.feedback.remarks import remark_on

            remark = remark_on(job.task, job.code, self.context.say)
        return i.CheckEnded(
            self.ticket, job.task.id, job.code, result.passed, card, result.fault, mistake, result.failing_case, remark
        )

    def _run_once(self, job: RunCode) -> i.RunEnded:
        from escola_tui.runner.check import execute
        from escola_tui.runner.feedback.cards import run_card

        language, files = job.language, job.files
        result = execute(language, job.code, argv=job.argv, stdin=job.stdin or "", files=files, stop=self._stop)
        output = clean(result.stdout[:MAX_TOOL_OUTPUT]).rstrip()
        if len(result.stdout) > MAX_TOOL_OUTPUT:
            output += "\n…"
        return i.RunEnded(self.ticket, run_card(language, job.code, result, self.context.say), output)

    async def _run_live(self, job: RunCode | TraceCode | TryLine) -> i.Result:
        from escola_tui.study.live_job import LiveJob

        self._program = LiveJob(job, self.workshop, self.context.say, self._report, self.dispatch)
        for line in self._typed_ahead:
            self._program.feed(line)
        return await self._program.run(self.ticket)
