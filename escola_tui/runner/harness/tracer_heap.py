"""The values that a traced Python run can reach, and which of them have changed.

Values are read only through the built-in types' own methods, so no `__repr__`, property or `__eq__` of the student's
is ever run. A value is let go at the first step that can't reach it, so files close and `__del__` runs as in any run.
"""

import sys
from _operator import is_
from itertools import chain, islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_FUNCTION, _MODULE = type(lambda: None), type(sys)
_SLOT, _NAMESPACE = type(vars(_FUNCTION)["__globals__"]), type(vars(_FUNCTION)["__code__"])
# Types of the library whose `repr` is short and runs nothing of the student's.
_PRINTABLE = {
    "builtins": ("NoneType", "bool", "float", "complex", "range", "ellipsis"),
    "datetime": ("date", "timedelta"),
    "decimal": ("Decimal",),
    "fractions": ("Fraction",),
    "pathlib": ("PosixPath", "WindowsPath"),
}

# A metaclass can answer for `cls.__name__` and the like, but not for these.
_name_of, _members_of, _bases_of = (vars(type)[name].__get__ for name in ("__name__", "__dict__", "__mro__"))


class SeenObject:
    """A value with others inside, as it was last seen."""

    __slots__ = ("children", "number", "read", "seen", "size", "value", "visit")

    def __init__(self, number: int, value: object, read: "Callable[[Any], tuple[int, Any]]") -> None:
        self.number, self.value, self.read = number, value, read
        self.size = -1
        self.seen: Any = ()
        self.children: list[SeenObject] = []
        self.visit = 0


class _Kind:
    """How the values of one type are shown: as `text`, or else in a `shape` whose items `read` gives."""

    def __init__(self, cls: type, limits: "dict[str, int]") -> None:
        self.cls = cls  # Kept alive, since kinds are found by its id.
        self.name: str = _name_of(cls)
        self.shape = ""
        self.read: Any = None
        self.text: Callable[[Any], str] = lambda _: f"<{self.name}>"
        self._items, self._length = limits["items"], limits["characters"]
        module = _module_of(cls)
        library = {(_module_of(base), _name_of(base)): base for base in _bases_of(cls)}
        if ("enum", "Enum") in library:
            self.text = lambda value: f"{self.name}.{self._namespace(value).get('_name_')}"
        elif self.name in _PRINTABLE.get(module, ()):
            self.text = repr
        elif module == "datetime" and self.name in ("datetime", "time"):
            self.text = lambda value: repr(value.replace(tzinfo=None))
        elif base := next(filter(lambda it: issubclass(cls, it), (str, bytes, bytearray, int, float)), None):
            self.text = lambda value: self._scalar(base, value)
        elif cls is _FUNCTION or cls is type(len):
            self.text = lambda value: f"<function {value.__name__}>"
        elif cls is _MODULE:
            self.text = lambda value: f"<module {vars(value).get('__name__')}>"
        elif issubclass(cls, type):
            self.text = lambda value: f"<class {_name_of(value)}>"
        elif issubclass(cls, dict):
            self.shape, self.read = "dict", self._pairs
        elif issubclass(cls, BaseException):
            arguments = vars(BaseException)["args"].__get__
            self.shape, self.read = "tuple", lambda value: self._sequence(tuple, arguments(value))
        elif base := next(filter(lambda it: issubclass(cls, it), (list, tuple, set, frozenset)), None):
            self.shape = "set" if base is frozenset else base.__name__
            self.read = self._list if cls is list else lambda value: self._sequence(base, value)
        elif deque := library.get(("collections", "deque")):
            self.shape, self.read = "list", lambda value: self._sequence(deque, value)
        elif _is_own(cls) or (module, self.name) == ("types", "SimpleNamespace"):
            self.shape, self.read = "fields", self._fields
        members = [item for base in _bases_of(cls) for item in _members_of(base).items()]
        self._slots = [(name, it) for name, it in members if type(it) is _SLOT and not name.startswith("__")]
        self._dict = next((it for name, it in members if name == "__dict__" and type(it) in (_NAMESPACE, _SLOT)), None)

    def class_fields(self, cls: type) -> tuple[int, list[object]]:
        """What a class holds for all its instances, without its methods."""
        data = [
            (name, value)
            for name, value in _members_of(cls).items()
            if name[:1] != "_" and not any("__get__" in _members_of(base) for base in _bases_of(type(value)))
        ]
        return len(data), list(chain.from_iterable(data[: self._items]))

    def _scalar(self, base: "Any", value: "Any") -> str:
        if base is int and int.bit_length(value) > 3 * self._length:
            return f"<int ≈ 10**{int(int.bit_length(value) * 0.30103)}>"
        if base not in (int, float) and base.__len__(value) > self._length:
            return repr(base.__getitem__(value, slice(self._length)))[:-1] + "…"
        return str(base.__repr__(value))

    def _list(self, value: list[object]) -> tuple[int, list[object]]:
        return len(value), value[: self._items]

    def _sequence(self, base: "Any", value: object) -> tuple[int, list[object]]:
        return base.__len__(value), list(islice(base.__iter__(value), self._items))

    def _pairs(self, value: "Any") -> tuple[int, list[object]]:
        return dict.__len__(value), list(chain.from_iterable(islice(dict.items(value), self._items)))

    def _namespace(self, value: object) -> "Any":
        return self._dict.__get__(value) if self._dict else {}

    def _fields(self, value: object) -> tuple[int, list[object]]:
        if not self._slots:
            return self._pairs(self._namespace(value))
        fields = {}
        for name, slot in self._slots:
            try:
                fields[name] = slot.__get__(value)
            except AttributeError:
                continue
        return self._pairs(fields | self._namespace(value))


def _module_of(cls: type) -> str:
    module = vars(type)["__module__"].__get__(cls)
    return module.partition(".")[0] if type(module) is str else ""


def _is_own(cls: type) -> bool:
    module = _module_of(cls)
    return module not in sys.stdlib_module_names and module != "escola_tui"


class Heap:
    """The objects that the variables reach. It tells which have changed since it was last asked."""

    def __init__(self, limits: "dict[str, int]") -> None:
        self.limits = limits
        self.work = 0
        self._kinds: dict[int, _Kind] = {}
        self._objects: dict[int, SeenObject] = {}
        self._count = self._visit = 0

    def describe(self, value: object, found: list[SeenObject]) -> str | int:
        """A simple value's text; or an object's number, and then the object is added to `found`."""
        kind = self._kinds.get(id(type(value))) or self._learn(type(value))
        read = kind.read
        if read is None:
            if not (issubclass(kind.cls, type) and self._holds_data(kind, value)):
                return kind.text(value)
            read = kind.class_fields
        known = self._objects.get(id(value))
        if known is None:
            self._count += 1
            known = self._objects[id(value)] = SeenObject(self._count, value, read)
        found.append(known)
        return known.number

    def changes(self, queue: list[SeenObject]) -> dict[int, object]:
        """Look at all that these objects reach, the nearest first, and forget the rest."""
        self._visit = visit = self._visit + 1
        changed: dict[int, object] = {}
        room, reached = self.limits["objects"], 0
        for each in queue:
            if each.visit == visit:
                continue
            each.visit = visit
            reached += 1
            if reached > room:
                if each.size >= 0:
                    each.size, each.seen, each.children, changed[each.number] = -1, (), [], None
                continue
            size, items = each.read(each.value)
            if size != each.size or not all(map(is_, items, each.seen)):
                each.size, each.seen, each.children = size, items, []
                changed[each.number] = self._contents(each)
            queue += each.children
        self.work += len(queue)
        if reached < len(self._objects):
            self._objects = {key: each for key, each in self._objects.items() if each.visit == visit}
        return changed

    def keep_only(self, queue: list[SeenObject]) -> None:
        """Forget all that these objects didn't reach when last seen."""
        kept = {}
        for each in queue:
            if id(each.value) not in kept:
                kept[id(each.value)] = each
                queue += each.children
        self._objects = kept

    def _contents(self, each: SeenObject) -> list[object]:
        kind = self._kinds[id(type(each.value))]
        name, shape = (kind.name, kind.shape) if kind.shape else (f"class {_name_of(each.value)}", "fields")
        items = [self.describe(item, each.children) for item in each.seen]
        self.work += len(items) // 2
        if shape == "fields":
            items[::2] = [key if type(key) is str else "?" for key in each.seen[::2]]
        return [name, shape, each.size, items]

    def _learn(self, cls: type) -> _Kind:
        kind = self._kinds[id(cls)] = _Kind(cls, self.limits)
        return kind

    def _holds_data(self, kind: _Kind, cls: "Any") -> bool:
        return _is_own(cls) and kind.class_fields(cls)[0] > 0
