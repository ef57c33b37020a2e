"""The message catalogue: every sentence of the product, in both languages.

The key `area.name` is the table `[name]` of `catalogue/area.toml`. An area is read when first used, which keeps the
teacher's words out of a student's start-up.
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
def area(name: str) -> dict[str, dict[str, str]]:
    return tomli.loads((CATALOGUE / f"{name}.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Translator:
    """Speaks one language: `say("school.lesson_done", title=...)`."""

    locale: Locale

    def __call__(self, key: str, /, **values: object) -> str:
        """With `count=1`, the entry `name_one` is used where there is one."""
        area_name, _, name = key.partition(".")
        entries = area(area_name)
        if values.get("count") == 1 and f"{name}_one" in entries:
            name += "_one"
        return entries[name][self.locale].format(**values)

    def decimal(self, number: float) -> str:
        """To one place, with the language's own mark."""
        return f"{number:.1f}".replace(".", "," if self.locale == "pt-BR" else ".")

    def join(self, items: list[str]) -> str:
        """`a, b and c`."""
        if len(items) < 2:
            return "".join(items)
        return self("base.and", most=", ".join(items[:-1]), last=items[-1])
