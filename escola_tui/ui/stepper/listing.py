"""The code in the stepper, with marks beside the lines that matter at this step."""

import re

from textual.content import Content
from textual.strip import Strip

from escola_tui.base.text import clean
from escola_tui.runner.outcome import Raised
from escola_tui.runner.tracing.trace import Trace
from escola_tui.ui.syntax import highlighted
from escola_tui.ui.text import Block, TextLine, lay_out
from escola_tui.ui.widgets.text_page import TextPage

# Each mark, with its colour.
LINE_MARKS = {
    "next": ("▶", "$accent"),
    "last": ("✓", "$success"),
    "waiting": ("▷", "$primary"),
    "return": ("◀", "$success"),
    "error": ("✘", "$error"),
}
_MARK_OF_STEP = {"return": "return", "yield": "return", "await": "return", "error": "error"}
# Lines kept in view around the current one.
CONTEXT = 2


class StepperCode(TextPage):
    """It is laid out once for each width, and a step repaints only the lines with marks."""

    def __init__(self, trace: Trace) -> None:
        super().__init__(id="listing")
        self._trace = trace
        code = "\n".join(clean(line) for line in re.split(r"\r\n?|\n", trace.code.rstrip()))
        self._source = highlighted(code, trace.language).split("\n", allow_blank=True)
        self._digits = len(str(len(self._source)))
        self._line_of_row: list[int] = []
        self._marks: dict[int, str] = {}
        self._current = 0

    @property
    def natural_width(self) -> int:
        return max(line.expand_tabs(4).cell_length for line in self._source) + self._digits + 5

    def go_to(self, index: int) -> None:
        trace = self._trace
        step = trace.steps[index]
        # While a case's call runs, the file has ended and waits at no line.
        waiting = step.waiting_at[1:] if trace.is_in_case(index) else step.waiting_at
        marked_before, self._marks = self._marks, {}
        if index and index != trace.call_step and trace.steps[index - 1].kind == "line":
            self._marks[trace.steps[index - 1].line] = "last"
        self._marks |= dict.fromkeys(waiting, "waiting")
        self._current = min(step.line, len(self._source))
        failed = step.kind == "end" and isinstance(trace.execution.ending, Raised) and not trace.cut
        self._marks[self._current] = "error" if failed else _MARK_OF_STEP.get(step.kind, "next")
        self._follow()
        for row, number in enumerate(self._line_of_row):
            if number in marked_before or number in self._marks:
                self.refresh_line(row)

    def lines_at(self, width: int) -> list[TextLine]:
        rows: list[TextLine] = []
        self._line_of_row = []
        for number, text in enumerate(self._source, 1):
            margin = Content.styled(f"  {number:>{self._digits}} ", "$muted")
            wrapped = lay_out([Block(text, margin, Content.styled(f"  {'↪':>{self._digits}} ", "$muted"))], width)
            rows += wrapped
            self._line_of_row += [number] * len(wrapped)
        return rows

    def on_resize(self) -> None:
        self.fit(self.size.width)
        self._follow()

    def render_line(self, y: int) -> Strip:
        row = y + self.scroll_offset.y
        if row >= len(self.lines) or self._line_of_row[row] not in self._marks:
            return super().render_line(y)
        number, line, base = self._line_of_row[row], self.lines[row], self.visual_style
        content = line.content
        if not line.continues:
            mark, colour = LINE_MARKS[self._marks[number]]
            content = Content.styled(mark, f"bold {colour}") + content[1:]
        if number == self._current:
            content = content.truncate(self.size.width, pad=True).stylize_before("bold on $panel")
        strip = Strip(content.render_segments(base)).adjust_cell_length(self.size.width, base.rich_style)
        return strip.apply_offsets(0, row)

    def _follow(self) -> None:
        """Scroll only when the current line nears an edge, so that a loop stays still."""
        if self._current not in self._line_of_row or not self.size.height:
            return
        row, top, height = self._line_of_row.index(self._current), self.scroll_offset.y, self.size.height
        if not top + CONTEXT <= row < top + height - CONTEXT:
            self.jump_to(row - height // 2)
