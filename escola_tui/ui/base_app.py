"""What every full-screen app of Escola shares: words, themes, safe input, and an end that loses nothing."""

import asyncio
import contextlib
import gc
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from textual import events
from textual.actions import ActionParseResult
from textual.app import App
from textual.dom import DOMNode
from textual.filter import LineFilter
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.worker import WorkerFailed

from escola_tui.base.errors import EscolaError
from escola_tui.base.paths import STYLES
from escola_tui.base.platform import on_termination
from escola_tui.base.text import clean
from escola_tui.base.translator import Translator
from escola_tui.ui import system_clipboard
from escola_tui.ui.old_console import OldConsoleMarks, is_old_console
from escola_tui.ui.terminal import PasteParser
from escola_tui.ui.textual_compat.app import HookedApp
from escola_tui.ui.textual_compat.drivers import disable_kitty_keys, guard_input
from escola_tui.ui.themes import THEMES
from escola_tui.ui.type_ahead import RoundTrip, TypeAhead

T = TypeVar("T")
CRASHED = 70
# A frame goes out from another thread, which needs a moment with the interpreter.
_WRITER_SECONDS = 0.01
# Between two collections. A frame makes thousands that soon go by themselves, and Python's own number is 700.
_NEW_OBJECTS = 10_000
# While a diagnosis computes in its thread, a key waits this long a dozen times. Python's own interval is 5 ms.
_THREAD_TURN_SECONDS = 0.0005


def _collect_again() -> None:
    """Turn the garbage collector back on.

    The command line holds it off until the first frame, and all that is loaded by then is there to stay.
    """
    if not gc.isenabled():
        gc.freeze()
        gc.set_threshold(_NEW_OBJECTS)
        gc.enable()


class BaseApp(HookedApp):
    """The base of both apps: themes, safe input and crash reports.

    Start it with `launch`. A subclass that has a `CSS_PATH` of its own lists this one first.
    """

    TITLE = "Escola"
    CRASH_STATUS = CRASHED
    CSS_PATH = [STYLES / "base_app.tcss"]
    # Textual's palette speaks only English and minds accents; `screens.picker` stands in for it.
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, home: Path, say: Translator, theme: str = "dark") -> None:
        super().__init__()
        # The kitty keyboard protocol loses composed accents in some terminals, and no key here needs it.
        self.driver_class = disable_kitty_keys(self.driver_class)
        guard_input(PasteParser)
        self.home = home
        self.say = say
        self.type_ahead = TypeAhead(self, super().on_event)
        self._failure: BaseException | None = None
        self._terminated = False
        self._own_filters = [OldConsoleMarks()] if is_old_console() and not self.is_web else []
        self._after_frame: list[Callable[[], object]] = [_collect_again]
        for each in THEMES.values():
            self.register_theme(each)
        # Assigning it would have every stylesheet parsed a second time.
        self.set_reactive(App.theme, theme)
        self.stylesheet.set_variables(self.get_css_variables())

    def launch(self) -> int:
        """Run to the end, and return the exit status. An `EscolaError` that ended the app is raised again."""
        sys.setswitchinterval(_THREAD_TURN_SECONDS)
        asyncio.run(self._run_until_terminated())
        if self._failure is None or self._terminated:
            return 0
        if isinstance(self._failure, EscolaError):
            raise self._failure
        from escola_tui.study.crash import report_crash

        with contextlib.suppress(OSError):
            print(report_crash(self._failure, self.home, self.say), file=sys.stderr)
        return CRASHED

    def end_when_closed(self, descriptor: int) -> None:
        """Save and end when the other end of a silent socket is closed. A server that is killed tells no tab."""

        def end() -> None:
            asyncio.get_running_loop().remove_reader(descriptor)
            self._terminate()

        self.after_first_frame(lambda: asyncio.get_running_loop().add_reader(descriptor, end))

    def after_first_frame(self, work: Callable[[], object]) -> None:
        """Do `work` once the first frame is on the terminal.

        `call_after_refresh` may run before that, and a slow import would then hold the frame up.
        """
        self._after_frame.append(work)

    @property
    def starting(self) -> bool:
        return bool(self._after_frame)

    def frame_drawn(self) -> None:
        if self._after_frame:
            self.set_timer(_WRITER_SECONDS, self._frame_is_out)

    def _frame_is_out(self) -> None:
        while self._after_frame:
            self._after_frame.pop(0)()

    def ask(self, screen: Screen[T | None], then: Callable[[T], object]) -> None:
        """Call `then` with the screen's answer once the screen is gone, unless that is None or False."""

        def answered(answer: T | None) -> None:
            if answer is not None and answer is not False:
                self.call_later(then, answer)

        self.push_screen(screen, answered)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *(() if self.is_headless else self._own_filters)]

    def rescue(self) -> None:
        """Save at once what isn't saved yet: the app is about to end, perhaps badly."""

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        super().notify(clean(message), title=clean(title), severity=severity, timeout=timeout, markup=False)

    @property
    def clipboard(self) -> str:
        shared = None if self.is_headless else system_clipboard.read()
        return super().clipboard if shared is None else shared

    def copy_to_clipboard(self, text: str) -> None:
        super().copy_to_clipboard(text)
        if not self.is_headless:
            system_clipboard.write(text)

    def action_help_quit(self) -> None:
        self.notify(self.say("ui.how_to_quit"))

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            await self.type_ahead.take(event)
        else:
            await super().on_event(event)

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Drop a key that was on its way up when a worker pushed another screen, whose widgets don't exist yet."""
        if isinstance(default_namespace, Screen) and not default_namespace.is_mounted:
            return False
        return await super().run_action(action, default_namespace, namespaces)

    async def on_round_trip(self, trip: RoundTrip) -> None:
        await self.type_ahead.trip_ended(trip)

    def crashing(self, error: Exception) -> None:
        self._failure = self._failure or (error.error if isinstance(error, WorkerFailed) else error)
        with contextlib.suppress(Exception):
            self.rescue()

    async def _run_until_terminated(self) -> None:
        loop = asyncio.get_running_loop()
        with on_termination(lambda: loop.call_soon_threadsafe(self._terminate)):
            await self.run_async()

    def _terminate(self) -> None:
        self._terminated = True
        with self.as_active_app():
            self.rescue()
            self.exit()
