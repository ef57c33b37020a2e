"""What the sandbox needs to know about a language's interpreter."""

from abc import ABC, abstractmethod
from pathlib import Path

from escola_tui.base import platform
from escola_tui.base.errors import EscolaError

HARNESS = Path(__file__).resolve().parents[1] / "harness"


class MissingRuntime(EscolaError):
    """The course's language cannot be run on this computer."""


class Runtime(ABC):
    """How one language's interpreter is found, started and spoken to."""

    memory_limit: int | None = None
    """The bytes that the system should hold the process to. With None, its memory is only watched."""
    may_fork = False
    """Whether the harness may run a trial in a fork of itself."""
    can_be_interrupted = platform.HAS_SIGNALS
    """Whether the harness can be asked to end a trial that is running."""

    @abstractmethod
    def program(self) -> Path:
        """The interpreter's file. Raises MissingRuntime if there is none that will do."""

    @abstractmethod
    def version(self) -> tuple[int, ...]:
        """The installed version, even one that is too old. Raises MissingRuntime if there is none."""

    @abstractmethod
    def command(self, folder: Path) -> list[str]:
        """The command that starts the harness, for code that may write in `folder`."""

    @abstractmethod
    def encode(self, message: object) -> bytes:
        """A message, as the harness reads it."""

    def greeting(self) -> bytes:
        """What the interpreter reads before its first request."""
        return b""

    def libraries(self) -> list[str]:
        """The folders that the interpreter must read, besides the system's and the `lib` beside it."""
        return []
