"""The record of lessons that were proved sound, by which the checker skips those that haven't changed."""

import contextlib
import hashlib
from functools import cache
from pathlib import Path

import escola_tui
from escola_tui.base.errors import EscolaError
from escola_tui.base.files import write_atomically
from escola_tui.curriculum.files import CourseFile
from escola_tui.runner.process import runtimes

# The folders whose code decides a proof.
_DECIDING = ("authoring", "base", "curriculum", "drawing", "judge", "runner")


class ProvedLessons:
    """Keeps a digest for each lesson of a course: of its files, the interpreter, and Escola's own code."""

    def __init__(self, cache_folder: Path, course_folder: Path, file: CourseFile, seeds: int) -> None:
        self._folder = cache_folder / hashlib.sha256(bytes(course_folder.resolve())).hexdigest()[:16]
        self._lessons = course_folder / "lessons"
        self._setting = repr((file.language, file.locales, runtimes.version(file.language), seeds, _code_digest()))
        self._digests: dict[str, bytes] = {}

    def has(self, lesson: str) -> bool:
        """Whether the lesson was proved as it is now. Ask before proving it: an edit made meanwhile then counts."""
        with contextlib.suppress(OSError):
            files = [path for path in (self._lessons / lesson).iterdir() if path.suffix in (".md", ".toml")]
            self._digests[lesson] = _digest(files, self._setting).encode()
            return (self._folder / lesson).read_bytes() == self._digests[lesson]
        return False

    def add(self, lesson: str) -> None:
        """Record a lesson as proved. Where nothing can be written, it is only proved again next time."""
        with contextlib.suppress(EscolaError, KeyError):
            write_atomically(self._folder / lesson, self._digests[lesson])


@cache
def _code_digest() -> str:
    package = Path(escola_tui.__file__).parent
    files = [path for name in _DECIDING for kind in ("*.py", "*.js") for path in (package / name).rglob(kind)]
    return _digest(files, "")


def _digest(files: list[Path], setting: str) -> str:
    digest = hashlib.sha256(setting.encode())
    for path in sorted(files):
        digest.update(hashlib.sha256(bytes(Path(path.name)) + b"\0" + path.read_bytes()).digest())
    return digest.hexdigest()
