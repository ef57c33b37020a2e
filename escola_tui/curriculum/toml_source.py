"""One file of a course as its author wrote it: read, validated, and able to say where in it a fault stands."""

import contextlib
import copy
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import tomli
from pydantic import BaseModel, ValidationError

from escola_tui.base import paths
from escola_tui.base.errors import BrokenFiles, EscolaError, Problem
from escola_tui.base.files import read_bytes
from escola_tui.base.model import Flaw, Location, closest, flaws_of, place
from escola_tui.base.text import clean, decode, one_line

MAX_FILE_BYTES = 1024 * 1024
M = TypeVar("M", bound=BaseModel)

_ESCAPED_CONTROL = re.compile(r"\\[befruxU]")
# What a word processor or a web page leaves in pasted text, and is hard to see.
_PASTED = dict.fromkeys("“”‘’", "course.bad_toml_quotes") | {"\xa0": "course.bad_toml_space"}
# Left out, these cause no false report elsewhere.
_DISPENSABLE = ("analogy", "triggers", "description", "ending", "limits", "personas", "units")
_BY_LOCALE = (
    "title",
    "description",
    "ending",
    "analogy",
    "why",
    "prompt",
    "hints",
    "message",
    "can_build",
    "term",
    "definition",
    "text",
)


def read_text(path: Path) -> str:
    """Read a file as any editor saves it, into text that is safe for a terminal."""
    try:
        if not path.is_file():
            raise BrokenFiles([Problem(path, "", "course.missing_file")])
        data = read_bytes(path, MAX_FILE_BYTES)
        is_built_in = path.is_relative_to(paths.CURRICULA)
        return clean(data.decode() if is_built_in else decode(data))
    except OSError as error:
        raise BrokenFiles(
            [Problem(path, "", "base.disk_fault", {"path": path.name, "cause": error.strerror})]
        ) from None
    except BrokenFiles:
        raise
    except EscolaError as error:
        raise BrokenFiles([Problem(path, "", error.key, error.values | {"path": path.name})]) from None


@dataclass(frozen=True)
class TomlSource:
    """A TOML file. In a location, a question or an exercise may be given by its id instead of its position."""

    path: Path
    text: str
    data: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "TomlSource":
        return cls.parse(path, read_text(path))

    @classmethod
    def parse(cls, path: Path, text: str) -> "TomlSource":
        try:
            data = tomli.loads(text)
            return cls(path, text, _cleaned(data) if _ESCAPED_CONTROL.search(text) else data)
        except tomli.TOMLDecodeError as error:
            key = _PASTED.get(text[error.pos : error.pos + 1], "course.bad_toml")
            raise BrokenFiles([Problem(path, "", key, {"cause": error.msg}, error.lineno)]) from None
        except (ValueError, RecursionError) as error:
            raise BrokenFiles([Problem(path, "", "course.bad_toml", {"cause": str(error)[:80]})]) from None

    def validate(self, model: type[M]) -> tuple[M | None, list[Problem]]:
        """Make the record and list its faults. Faulty parts are left out, so that the rest can still be proved."""
        try:
            return model.model_validate(self.data), []
        except ValidationError as error:
            flaws = flaws_of(error, model)
        return _salvage(copy.deepcopy(self.data), model), [self._problem_of(flaw) for flaw in flaws]

    def validated(self, model: type[M]) -> M:
        """Make the record, or raise `BrokenFiles` with all its faults."""
        record, problems = self.validate(model)
        if record is None or problems:
            raise BrokenFiles(problems)
        return record

    def problem(self, location: Location, key: str, /, **values: object) -> Problem:
        found: Location = ()
        shown = ""
        value: Any = self.data
        for step in location:
            ids = _ids(value)
            if isinstance(step, str) and step in ids:
                step = ids.index(step)
            name = ids[step] if isinstance(step, int) and step < len(ids) else None
            if isinstance(name, str) and name and ids.count(name) == 1:
                shown += f"[{one_line(name)}]"
            else:
                shown += place([step]) if isinstance(step, int) else f".{place([step])}"
            found = (*found, step)
            value = _at(value, (step,))
        while found and found not in self._lines:  # A key that is missing is blamed on what should hold it.
            found = found[:-1]
        return Problem(self.path, shown.lstrip("."), key, values, self._lines.get(found))

    def in_locale(self, location: Location, locale: str) -> Location:
        """The location with the locale put in, if the value there is a table by locale."""
        value: Any = self.data
        for depth, step in enumerate(location, 1):
            value = _at(value, (_ids(value).index(step) if step in _ids(value) else step,))
            if isinstance(value, dict) and locale in value:
                return (*location[:depth], locale, *location[depth:])
        return location

    def unknown(self, location: Location, key: str, name: str, known: list[str]) -> Problem:
        """A name that is not one of `known`. The catalogue has `key` and `key_meant`."""
        meant = closest(name, known)
        return self.problem(location, f"{key}_meant" if meant else key, name=name, meant=meant)

    def _problem_of(self, flaw: Flaw) -> Problem:
        if flaw.key == "course.not_table" and flaw.location[-1] in _BY_LOCALE:
            return self.problem(flaw.location, "course.not_by_locale", name=flaw.location[-1])
        return self.problem(flaw.location, flaw.key, **flaw.values)

    @cached_property
    def _lines(self) -> dict[Location, int]:
        from escola_tui.curriculum.toml_lines import lines_of

        return lines_of(self.text)


def _cleaned(value: Any) -> Any:
    """Drop the control characters that TOML spelt as escapes. Cases keep theirs, and may be about one."""
    if isinstance(value, dict):
        return {clean(key): item if key == "cases" else _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return clean(value) if isinstance(value, str) else value


def _ids(value: Any) -> list[Any]:
    return [item.get("id") if isinstance(item, dict) else None for item in value] if isinstance(value, list) else []


def _at(value: Any, location: Location) -> Any:
    with contextlib.suppress(LookupError, TypeError):
        for step in location:
            value = value[step]
        return value
    return None


def _salvage(data: dict[str, Any], model: type[M]) -> M | None:
    """Read misspelt keys as they were meant, then leave out the faulty parts that the rest can do without."""
    for _ in range(6):
        try:
            return model.model_validate(data)
        except ValidationError as error:
            flaws = flaws_of(error, model)
        unknown = [flaw for flaw in flaws if flaw.key.startswith("base.unknown_key")]
        for flaw in unknown:
            table = _at(data, flaw.location[:-1])
            value = table.pop(flaw.location[-1])
            if "meant" in flaw.values:
                table.setdefault(flaw.values["meant"], value)
        if not unknown:
            faulty = {flaw.location[:2] for flaw in flaws}
            for name in {location[0] for location in faulty}.intersection(_DISPENSABLE):
                del data[str(name)]
            for name in ("questions", "exercises"):
                if isinstance(data.get(name), list):
                    data[name] = [item for index, item in enumerate(data[name]) if (name, index) not in faulty]
    return None
