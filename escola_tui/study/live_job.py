"""A run that the student watches and types into: a program, a recording for the stepper, or a line of the console."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from escola_tui.base.translator import Translator
from escola_tui.drawing.picture import PictureBuilder
from escola_tui.runner.feedback.cards import run_card
from escola_tui.runner.live import LiveRun
from escola_tui.runner.outcome import Execution
from escola_tui.school.core import inputs as i
from escola_tui.school.core.effects import RunCode, Tell, TraceCode, TryLine
from escola_tui.school.stored.message import Message
from escola_tui.study.updates import Drawn, Printed, Traced, Update, WantsInput
from escola_tui.study.workshop import Workshop

REDRAW_SECONDS = 0.1


class _Program(Protocol):
    def run(self) -> Any: ...
    def send(self, line: str) -> None: ...
    def close_input(self) -> None: ...
    def stop(self) -> None: ...


class LiveJob:
    """Make it on the event loop. The program runs in a thread, and all that it reports comes back to the loop."""

    def __init__(
        self,
        job: RunCode | TraceCode | TryLine,
        workshop: Workshop,
        say: Translator,
        report: Callable[[Update], None],
        dispatch: Callable[[i.Input], None],
    ) -> None:
        self._job, self._workshop, self._say = job, workshop, say
        self._report, self._dispatch = report, dispatch
        self._code = job if isinstance(job, RunCode) else job.run
        self._loop = asyncio.get_running_loop()
        self._strokes = workshop.console_strokes if isinstance(job, TryLine) else None
        self._has_drawn = self._redraw_due = False
        self._stopped = False
        self._program = self._make_program()

    async def run(self, ticket: int) -> i.Result:
        result = await asyncio.to_thread(self._run)
        if self._has_drawn:
            self._draw(finished=True)
        match self._job:
            case RunCode():
                return i.RunEnded(ticket, run_card(self._code.language, self._code.code, result, self._say), "")
            case TraceCode() if result.has_started:
                self._report(Traced(result, self._job.start_line, self._job.start_visit))
                return i.ToolEnded(ticket)
            case TraceCode():  # It could not even start.
                return i.ToolEnded(ticket, run_card(self._code.language, self._code.code, result.execution, self._say))
            case TryLine():
                return self._line_ended(ticket, result)

    def feed(self, line: str | None) -> None:
        if line is None:
            self._program.close_input()
        else:
            self._program.send(line)

    def stop(self) -> None:
        self._stopped = True
        self._program.stop()

    def _make_program(self) -> _Program:
        job, code = self._job, self._code
        listeners = self._on_output, self._on_wants_input
        match job:
            case RunCode():
                return LiveRun(code.language, code.code, code.argv, code.files, *listeners, self._on_data)
            case TryLine():
                return self._workshop.console(code.language).line(code.code, code.files, *listeners, self._on_data)
            case TraceCode():
                from escola_tui.runner.tracing.recording import TracedRun

                given: dict[str, Any] = {"stdin": code.stdin, "case": job.case, "entry": job.entry}
                return TracedRun(code.language, code.code, code.argv, code.files, *listeners, self._on_data, **given)

    def _run(self) -> Any:
        result = self._program.run()
        # Also after Esc, when nobody awaits the result: a game that was stopped keeps its high score.
        changed = _changes(self._code.files, (result if isinstance(result, Execution) else result.execution).files)
        if changed and self._code.folder is not None:
            self._on_loop(self._dispatch, i.FilesLeft(self._code.folder, changed))
        return result

    def _line_ended(self, ticket: int, result: Execution) -> i.ToolEnded:
        if result.value is not None:
            self._report(Printed(f"{result.value}\n"))
        if result.restarted:
            self._workshop.console_strokes = None
            self._report(Tell(Message(voice="school", text=self._say("workshop.console_restarted"))))
        card = None if result.ok else run_card(self._code.language, self._code.code, result, self._say)
        return i.ToolEnded(ticket, card and card.replace(line=None))

    def _on_output(self, text: str) -> None:
        self._on_loop(self._report, Printed(text))

    def _on_wants_input(self) -> None:
        self._on_loop(self._report, WantsInput())

    def _on_data(self, channel: str, payload: object) -> None:
        if channel == "draw":
            self._on_loop(self._add_strokes, payload)

    def _add_strokes(self, payload: object) -> None:
        self._strokes = self._strokes or PictureBuilder()
        self._strokes.add(payload)
        if isinstance(self._job, TryLine):
            self._workshop.console_strokes = self._strokes
        if not self._redraw_due:
            self._loop.call_later(REDRAW_SECONDS, self._draw)
        self._has_drawn = self._redraw_due = True

    def _draw(self, *, finished: bool = False) -> None:
        self._redraw_due = False
        if self._strokes and not self._stopped:
            self._workshop.picture = self._strokes.picture()
            self._report(Drawn(self._workshop.picture, finished))

    def _on_loop(self, call: Callable[..., None], *arguments: object) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(call, *arguments)


def _changes(before: Mapping[str, str | bytes], after: Mapping[str, bytes]) -> dict[str, bytes | None]:
    given = {name: content.encode() if isinstance(content, str) else content for name, content in before.items()}
    return {name: after.get(name) for name in {*given, *after} if given.get(name) != after.get(name)}
