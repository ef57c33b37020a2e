"""Frozen dataclasses that cost nothing until they are used."""

import threading
from dataclasses import dataclass, field
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")

_unfinished: set[type] = set()
_finishing = threading.Lock()


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """Like `@dataclass(frozen=True)`, which is applied when the first instance is made.

    A dataclass compiles six methods, and the school has a hundred inputs, effects and updates of which the first frame
    needs almost none. Until then the class has no fields to list, so it cannot be a field of a `Model`, nor the base
    of a plain dataclass.
    """
    _unfinished.add(cls)
    cls.__new__ = staticmethod(_new)  # type: ignore[assignment]
    return cls


def _new(cls: type[T], /, *_arguments: Any, **_keywords: Any) -> T:
    if not _unfinished.isdisjoint(cls.__mro__):
        with _finishing:
            for each in reversed(cls.__mro__):
                if each in _unfinished:
                    dataclass(frozen=True)(each)
                    _unfinished.remove(each)
    return object.__new__(cls)
