"""Keys that arrive in a burst are handled in the order in which they were typed.

Textual hands each key to the focused widget at once, but runs a binding only when its key has bubbled up to the app.
On a slow computer, the letters typed after Enter or Backspace would overtake it, or land where the focus used to be.
"""

from collections import deque
from collections.abc import Awaitable, Callable

from textual import events
from textual.app import App
from textual.message import Message
from textual.timer import Timer

Keystroke = events.Key | events.Paste
# One trip lets the key reach its binding, and the others what that binding posts.
_TRIPS = 3
_PATIENCE_SECONDS = 0.5


class RoundTrip(Message):
    """Follows a key from the focused widget up to the app."""

    def __init__(self, left: int) -> None:
        super().__init__()
        self.left = left


class TypeAhead:
    """Holds each key back until the one before it has had its effect."""

    def __init__(self, app: App[None], deliver: Callable[[Keystroke], Awaitable[None]]) -> None:
        self._app = app
        self._deliver = deliver
        self._held: deque[Keystroke] = deque()
        self._trip: RoundTrip | None = None
        self._timer: Timer | None = None
        self._letters_under_way = False

    @property
    def busy(self) -> bool:
        return self._trip is not None

    async def take(self, event: Keystroke) -> None:
        self._held.append(event)
        await self._release()

    async def trip_ended(self, trip: RoundTrip) -> None:
        if trip is not self._trip:
            return
        if self._timer:
            self._timer.stop()
        self._trip = None
        if trip.left:
            self._start_trip(trip.left - 1)
        await self._release()

    async def _release(self) -> None:
        while self._held and not self.busy:
            is_letter = self._is_typing(self._held[0])
            if is_letter or not self._letters_under_way:
                await self._deliver(self._held.popleft())
            if not is_letter:
                self._start_trip(0 if self._letters_under_way else _TRIPS - 1)
            self._letters_under_way = is_letter

    def _is_typing(self, event: Keystroke) -> bool:
        """Whether the key is a letter for the focused field. Elsewhere, a letter may be a binding."""
        if not (isinstance(event, events.Key) and event.is_printable and self._app.screen_stack):
            return False
        return self._app.focused is not None and self._app.focused.check_consume_key(event.key, event.character)

    def _start_trip(self, left: int) -> None:
        trip = self._trip = RoundTrip(left)
        if not (self._app.screen_stack and (self._app.focused or self._app.screen).post_message(trip)):
            self._app.post_message(trip)
        # The trip is lost if a widget on its way is removed.
        self._timer = self._app.set_timer(_PATIENCE_SECONDS, lambda: self.trip_ended(trip))
