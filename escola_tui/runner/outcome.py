"""What one run of the code did. Whether that was right is decided elsewhere."""

from dataclasses import dataclass, field
from typing import Any

from escola_tui.runner.limits import Limit
from escola_tui.runner.values import Value


@dataclass(frozen=True)
class Finished:
    """A program reached its end."""

    shown: str | None = None
    """In a console, the line's value as the language's own console writes it."""


@dataclass(frozen=True)
class Returned:
    """The case's call gave this value."""

    value: Value


@dataclass(frozen=True)
class Origin:
    """The place of an error inside another of the student's programs."""

    file: str
    line: int
    text: str


@dataclass(frozen=True)
class Raised:
    """The code ended with an error that it did not catch."""

    kinds: tuple[str, ...]
    """The error's class, then those that it may also be called by."""
    message: str
    line: int | None = None
    nearby: tuple[str, ...] = ()
    """Names that a misspelt one may have meant."""
    details: dict[str, Any] = field(default_factory=dict, compare=False)
    """In Python, the variables at the moment of the error. The code could have forged them."""
    origin: Origin | None = None
    """Set if it arose in an imported program. `line` is then the line of this one that led there."""

    @property
    def name(self) -> str:
        return self.kinds[0]

    @property
    def summary(self) -> str:
        """`Name: message`, as the interpreter writes it. A thrown value that is no error has no name."""
        return self.message if self.name == "throw" else ": ".join(filter(None, [self.name, self.message]))

    @property
    def is_syntax(self) -> bool:
        """Whether the file could not even start. `JSON.parse` borrows the name for bad data."""
        return "SyntaxError" in self.kinds and "JSON" not in self.message


@dataclass(frozen=True)
class Exited:
    """The code asked to end, with this status."""

    status: int
    line: int | None = None


@dataclass(frozen=True)
class Missing:
    """The exercise's function is not there. These are."""

    defined: tuple[str, ...]


@dataclass(frozen=True)
class Halted:
    """A limit ended the code."""

    limit: Limit
    line: int | None = None


Ending = Finished | Returned | Raised | Exited | Missing | Halted


@dataclass(frozen=True)
class Outcome:
    """How one case ended, and what it printed and wrote."""

    ending: Ending
    stdout: str = ""
    """Without prompts. For a call, only what was printed during it."""
    unprompted: str = ""
    """The same, less any unfinished line that stood before a read: a prompt made with `print`."""
    stderr: str = ""
    called: bool = False
    """Whether the file ran to its end and the case's call began."""
    files: dict[str, str | None] = field(default_factory=dict)
    data: dict[str, list[Any]] = field(default_factory=dict)
    """The payloads that parts of the harness sent, by channel."""


@dataclass(frozen=True)
class Execution:
    """A whole program, run once."""

    stdout: str
    ending: Ending = Finished()
    data: dict[str, list[Any]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    """After a live run, all that its folder holds. A file in a folder of its own is named with `/`."""
    restarted: bool = False
    """In a console, whether the variables were lost."""

    @property
    def value(self) -> str | None:
        """In a console, the line's value as the language's own console writes it."""
        return self.ending.shown if isinstance(self.ending, Finished) else None

    @property
    def ok(self) -> bool:
        return not self.error

    @property
    def error(self) -> str:
        match self.ending:
            case Raised() as error:
                return error.name
            case Halted(limit):
                return "timeout" if limit == "too_slow" else limit
            case Exited(status) if status:
                return "exit"
        return ""
