"""The screen and the keyboard of one run."""

import io
import re
from typing import Any

from escola_tui.runner.limits import Limits
from escola_tui.runner.outcome import Ending, Outcome

# What a second of sleep earns a program that someone watches: enough to redraw a screen in colour sixty times.
_CHARACTERS_FOR_SLEEP = 1_000_000
_LINES_FOR_SLEEP = 5000
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[78c])")


class Terminal:
    """Types a case's input, and keeps what the code prints."""

    is_live = False

    def __init__(self, stdin: str = "", *, drops_escapes: bool = False) -> None:
        """With `drops_escapes`, colours and cursor movements are left out of the outcome."""
        self.stdin = stdin
        self._drops_escapes = drops_escapes
        self._characters = self._lines = self._kept = 0
        self._data: dict[str, list[Any]] = {}
        self.called = False
        self._clear()

    def write(self, stream: str, text: str, limits: Limits) -> bool:
        """Keep the text, and say whether the output is still within the limits."""
        kept = text[: max(0, limits.characters - self._characters)]
        self._characters += len(text)
        self._lines += text.count("\n")
        self.show(kept)
        kept = kept[: max(0, limits.characters - self._kept)]  # A game may print for ever.
        self._kept += len(kept)
        if kept and stream == "out":
            self._stdout.append(kept)
            finished, newline, rest = kept.rpartition("\n")
            if newline:
                self._unprompted += [*self._open_line, finished, newline]
                self._open_line.clear()
            self._open_line.append(rest)
        elif kept and stream == "err":
            self._stderr.append(kept)
        return self._characters <= limits.characters and self._lines <= limits.lines

    def read(self, seconds: float) -> str | None:
        """A line; None at the end of the input; "" if none is typed within `seconds`."""
        self._open_line.clear()
        return self._keys.readline() or None

    def data(self, channel: str, payload: Any) -> None:
        """Take what a part of the harness, such as the turtle, has sent."""
        self._data.setdefault(channel, []).append(payload)

    def allow_for_sleep(self, seconds: float) -> None:
        """Forget some of the output so far: a program that pauses between its frames is no flood."""
        self._characters = max(0, self._characters - round(seconds * _CHARACTERS_FOR_SLEEP))
        self._lines = max(0, self._lines - round(seconds * _LINES_FOR_SLEEP))

    def allow_more_output(self) -> None:
        """Forget all the output so far."""
        self._characters = self._lines = 0

    def is_waiting(self) -> bool:
        return False

    def show(self, text: str) -> None:
        """Take text for the screen, if someone is watching."""

    def flush(self) -> None:
        """Draw the text taken so far, if someone is watching."""

    def close(self) -> None:
        """Draw the last of the text, if someone is watching."""

    def begin_call(self) -> None:
        self.called = True
        self._clear()

    def outcome(self, ending: Ending, files: dict[str, str | None]) -> Outcome:
        self.close()
        texts = ["".join(pieces) for pieces in (self._stdout, self._unprompted + self._open_line, self._stderr)]
        stdout, unprompted, stderr = (_ESCAPE.sub("", text) for text in texts) if self._drops_escapes else texts
        return Outcome(ending, stdout, unprompted, stderr, self.called, files, self._data)

    def _clear(self) -> None:
        self._keys = io.StringIO(self.stdin, newline=None)
        self._stdout: list[str] = []
        self._stderr: list[str] = []
        self._unprompted: list[str] = []
        self._open_line: list[str] = []
