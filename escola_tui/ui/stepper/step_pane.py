"""A pane whose text is replaced at every step."""

from itertools import zip_longest

from textual.geometry import Size

from escola_tui.ui.widgets.text_page import TextPage


class StepPane(TextPage):
    """Repaints only the lines that differ, and asks for a new layout only while its text overflows."""

    def __init__(self, *, id: str, follows_end: bool = False) -> None:
        super().__init__(id=id)
        self._follows_end = follows_end

    def reflow(self) -> None:
        if not self._width:
            return
        before, self.lines = self.lines, self.lines_at(self._width)
        if self._follows_end and not self.has_focus and self.size.height:
            # With no scrollbar to redraw, a step after much output is as quick as one before any.
            self.lines = self.lines[-self.size.height :]
        self.virtual_size = Size(self._width, len(self.lines) if self.overflows else 0)
        self._go_to_start()
        for row, (old, new) in enumerate(zip_longest(before, self.lines)):
            if not (old and new and old.content.is_same(new.content)):
                self.refresh_line(row)

    def on_resize(self) -> None:
        self.reflow()

    def on_blur(self) -> None:
        self.call_later(self.reflow)

    def _go_to_start(self) -> None:
        """A reader who has scrolled to a variable keeps it in view from step to step."""
        self.jump_to(len(self.lines) if self._follows_end else self.scroll_offset.y)
