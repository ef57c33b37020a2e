"""The runtime of each language, and whether this computer has it."""

from escola_tui.curriculum.task import Language
from escola_tui.runner.process.javascript import NodeRuntime
from escola_tui.runner.process.python import PythonRuntime
from escola_tui.runner.process.runtime import MissingRuntime, Runtime

__all__ = ["RUNTIMES", "MissingRuntime", "require", "version"]

RUNTIMES: dict[Language, Runtime] = {"python": PythonRuntime(), "javascript": NodeRuntime()}


def require(language: Language) -> None:
    """Raise MissingRuntime unless the language can be run."""
    RUNTIMES[language].program()


def version(language: Language) -> str | None:
    try:
        return ".".join(map(str, RUNTIMES[language].version()))
    except MissingRuntime:
        return None
