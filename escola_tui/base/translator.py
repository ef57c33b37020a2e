"""The message catalogue: every sentence of the product, in both languages.

The key `area.name` is the entry `name` of `catalogue/<locale>/area.toml`. An area is read when first used, which keeps
the teacher's words out of a student's start-up.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, get_args

import tomli

Locale = Literal["pt-BR", "en"]
LOCALES: tuple[Locale, ...] = get_args(Locale)
CATALOGUE = Path(__file__).with_name("catalogue")


@cache
def area(locale: Locale, name: str) -> dict[str, str]:
    """Read the sentences of one area, by name."""
    return tomli.loads((CATALOGUE / locale / f"{name}.toml").read_text(encoding="utf-8"))


def has(key: str) -> bool:
    """Whether the catalogue has this key. Every locale has the same ones."""
    area_name, _, name = key.partition(".")
    return name in area("en", area_name)


@dataclass(frozen=True)
class Translator:
    """Gives the catalogue's sentences in one language: `say("school.lesson_done", title=...)`."""

    locale: Locale

    def __call__(self, key: str, /, **values: object) -> str:
        """Fill in a sentence. With `count=1`, the entry `name_one` is used where there is one."""
        area_name, _, name = key.partition(".")
        entries = area(self.locale, area_name)
        if values.get("count") == 1 and f"{name}_one" in entries:
            name += "_one"
        return entries[name].format(**values)

    @property
    def decimal_mark(self) -> str:
        return "," if self.locale == "pt-BR" else "."

    def decimal(self, number: float) -> str:
        """Write a number to one decimal place, with the language's own mark."""
        return f"{number:.1f}".replace(".", self.decimal_mark)

    def join(self, items: list[str]) -> str:
        """Write a list as `a, b and c`."""
        if len(items) < 2:
            return "".join(items)
        return self("base.and", most=", ".join(items[:-1]), last=items[-1])
