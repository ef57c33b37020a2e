"""The errors that a user may meet. Each is a catalogue key, so it becomes a sentence in the reader's language."""

import errno
from dataclasses import field
from pathlib import Path

from escola_tui.base.frozen import frozen
from escola_tui.base.translator import Translator

# Windows' errors for a file that another program has open, or has locked in part.
IN_USE = (32, 33)


class EscolaError(Exception):
    """An error that ends a command with a sentence and exit status 2."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values

    def sentence(self, say: Translator) -> str:
        return say(self.key, **self.values)


class BadInput(EscolaError):
    """An option, a name or a file that cannot be used."""


class NewerData(EscolaError):
    """Data written by a later Escola, which must be left as it is."""

    def __init__(self, path: Path, found: object) -> None:
        super().__init__("base.newer_data", path=path, found=found)


class DiskFault(EscolaError):
    """The system refused a read or a write."""

    def __init__(self, path: Path, error: OSError) -> None:
        key = "base.disk_fault"
        if getattr(error, "winerror", None) in IN_USE:
            key = "base.file_in_use"
        elif error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            key = "base.disk_full"
        elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            key = "base.disk_denied"
        elif error.errno == errno.EISDIR:
            key = "base.is_a_folder"
        elif error.errno == errno.ENOTDIR:
            key = "base.not_in_a_folder"
        elif error.errno == errno.ENOENT:
            key = "base.no_such_path"
        super().__init__(key, path=path, cause=error.strerror or error)


@frozen
class Problem:
    """One fault in a file that a person wrote: where it is, and its cause as a catalogue key."""

    file: Path
    place: str
    key: str
    values: dict[str, object] = field(default_factory=dict)
    line: int | None = None

    def cause(self, say: Translator) -> str:
        return say(self.key, **self.values)

    def sentence(self, say: Translator) -> str:
        where = f"{self.file}:{self.line}" if self.line else str(self.file)
        return ": ".join(part for part in (where, self.place, self.cause(say)) if part)


class BrokenFiles(EscolaError):
    """A course or a settings file, with all that is wrong in it."""

    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("base.broken_files")
        self.problems = problems

    def sentence(self, say: Translator) -> str:
        return "\n".join(problem.sentence(say) for problem in self.problems)
