"""Textual's `App`, with the hooks that it lacks."""

from contextlib import AbstractContextManager

from rich.console import RenderableType
from textual.app import App
from textual.screen import Screen


class HookedApp(App[None]):
    """Tells a subclass of each frame and of any crash, and never shows Textual's crash screen."""

    CRASH_STATUS = 1

    def frame_drawn(self) -> None:
        """Called when a frame has been handed to the driver."""

    def crashing(self, error: Exception) -> None:
        """Called with an error that nothing caught, just before the app ends."""

    def as_active_app(self) -> AbstractContextManager[None]:
        """Make this the active app, for a callback that doesn't come from Textual."""
        return self._context()

    def panic(self, *renderables: RenderableType) -> None:
        text = "".join(segment.text for renderable in renderables for segment in self.console.render(renderable))
        self._handle_exception(RuntimeError(text))

    def _load_screen_css(self, screen: Screen[object]) -> None:
        """Parse only a screen's own stylesheets. For a new one, Textual parses every other one again."""
        if unread := [path for path in screen.css_path if not self.stylesheet.has_source(str(path), "")]:
            self.stylesheet.read_all(unread)
            self.stylesheet.parse()
        super()._load_screen_css(screen)

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        super()._display(screen, renderable)
        if renderable is not None and not self._batch_count:
            self.frame_drawn()

    def _handle_exception(self, error: Exception) -> None:
        """End the app quietly. Textual's crash screen prints local variables, and a key may be among them."""
        # The test pilot raises what it finds here.
        self._exception = self._exception or error
        self._exception_event.set()
        self._return_code = self.CRASH_STATUS
        self.crashing(error)
        self._close_messages_no_wait()
