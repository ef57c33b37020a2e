"""The screen and the keyboard of one run."""

import io

from escola_tui.runner.limits import Limits
from escola_tui.runner.outcome import Ending, Outcome


class Terminal:
    """Types a case's input, and keeps what the code prints."""

    is_live = False

    def __init__(self, stdin: str = "") -> None:
        self._stdin = stdin
        self._characters = self._lines = 0
        self.called = False
        self._clear()

    def write(self, stream: str, text: str, limits: Limits) -> bool:
        """Keep the text, and say whether the output is still within the limits."""
        kept = text[: max(0, limits.characters - self._characters)]
        self._characters += len(text)
        self._lines += text.count("\n")
        self.show(kept)
        if stream == "out":
            self._stdout.append(kept)
            finished, newline, rest = kept.rpartition("\n")
            if newline:
                self._unprompted += [*self._open_line, finished, newline]
                self._open_line.clear()
            self._open_line.append(rest)
        elif stream == "err":
            self._stderr.append(kept)
        return self._characters <= limits.characters and self._lines <= limits.lines

    def read(self, seconds: float) -> str | None:
        """A line; None at the end of the input; "" if none is typed within `seconds`."""
        self._open_line.clear()
        return self._keys.readline() or None

    def is_waiting(self) -> bool:
        return False

    def show(self, text: str) -> None:
        """Take text for the screen, if someone is watching."""

    def flush(self) -> None:
        """Draw the text taken so far, if someone is watching."""

    def begin_call(self) -> None:
        self.called = True
        self._clear()

    def outcome(self, ending: Ending, files: dict[str, str | None]) -> Outcome:
        unprompted = "".join(self._unprompted + self._open_line)
        return Outcome(ending, "".join(self._stdout), unprompted, "".join(self._stderr), self.called, files)

    def _clear(self) -> None:
        self._keys = io.StringIO(self._stdin, newline=None)
        self._stdout: list[str] = []
        self._stderr: list[str] = []
        self._unprompted: list[str] = []
        self._open_line: list[str] = []
