"""How the store's updates reach the widgets."""

from collections.abc import Callable
from typing import Generic, TypeVar

from textual.signal import Signal
from textual.timer import Timer
from textual.widget import Widget

from escola_tui.study.updates import Changed, Drawn, Printed, Traced, Update

T = TypeVar("T")
QUIET_RECORDING_SECONDS = 0.3


class Channel(Generic[T]):
    """Calls each listener at once with what is published.

    Textual's own signal only logs a listener's error, which leaves a key that does nothing and a test that passes.
    Here it ends the app as any handler's error does, with the work saved and a report.
    """

    def __init__(self, owner: Widget, name: str) -> None:
        self._owner = owner
        self._signal: Signal[T] = Signal(owner, name)

    def subscribe(self, node: Widget, listener: Callable[[T], object]) -> None:
        def listen(news: T) -> None:
            try:
                listener(news)
            except Exception as error:
                self._owner.call_next(_raise, error)

        self._signal.subscribe(node, listen, immediate=True)

    def publish(self, news: T) -> None:
        self._signal.publish(news)


def _raise(error: Exception) -> None:
    raise error


class RecordingDelay:
    """Passes updates on, but holds back those of a recording for the stepper, which is most often over at once.

    Drawing the screen as running and then as idle would take longer than the recording does.
    """

    def __init__(self, owner: Widget, publish: Callable[[Update], None], has_begun: Callable[[], bool]) -> None:
        """`has_begun` says whether a recording is under way that the widgets don't know of yet."""
        self._owner, self._publish, self._has_begun = owner, publish, has_begun
        self._held: list[Update] = []
        self._timer: Timer | None = None

    def take(self, update: Update) -> None:
        if isinstance(update, Changed) and not self._held and self._has_begun():
            self._held.append(update)
            self._timer = self._owner.set_timer(QUIET_RECORDING_SECONDS, self._release)
        elif self._held and isinstance(update, Printed | Drawn):
            self._held.append(update)
        else:
            if isinstance(update, Traced):
                self._held.clear()
            self._release()
            self._publish(update)

    def _release(self) -> None:
        if self._timer:
            self._timer.stop()
        held, self._held, self._timer = self._held, [], None
        for update in held:
            self._publish(update)
