"""Records a Python run step by step, through `sys.settrace`. `runner/tracing/trace.py` describes what is sent.

Values are read only through the built-in types' own methods, so no `__repr__`, property or `__eq__` of the student's
is ever run. A value is let go at the first step that can't reach it, so files close and `__del__` runs as in any run.
"""

import sys
from _json import encode_basestring_ascii, make_encoder
from _operator import is_
from itertools import chain, islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

FILE = "main.py"
# The first steps go at once, so they are seen even if the process must be killed.
EAGER_STEPS = 20
BATCH = 100
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
_IS_FUNCTION = 0x1
_ABSENT = object()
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

_encoder: "Any" = make_encoder
_encode = _encoder(None, None, encode_basestring_ascii, None, ":", ",", False, False, True)
# A metaclass can answer for `cls.__name__` and the like, but not for these.
_name_of, _members_of, _bases_of = (vars(type)[name].__get__ for name in ("__name__", "__dict__", "__mro__"))


class _Object:
    """A value with others inside, as it was last seen."""

    __slots__ = ("children", "number", "read", "seen", "size", "value", "visit")

    def __init__(self, number: int, value: object, read: "Callable[[Any], tuple[int, Any]]") -> None:
        self.number, self.value, self.read = number, value, read
        self.size = -1
        self.seen: Any = ()
        self.children: list[_Object] = []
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


class _Heap:
    """The objects that the variables reach. It tells which have changed since it was last asked."""

    def __init__(self, limits: "dict[str, int]") -> None:
        self.limits = limits
        self.work = 0
        self._kinds: dict[int, _Kind] = {}
        self._objects: dict[int, _Object] = {}
        self._count = self._visit = 0

    def describe(self, value: object, found: list[_Object]) -> str | int:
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
            known = self._objects[id(value)] = _Object(self._count, value, read)
        found.append(known)
        return known.number

    def changes(self, queue: list[_Object]) -> dict[int, object]:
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

    def keep_only(self, queue: list[_Object]) -> None:
        """Forget all that these objects didn't reach when last seen."""
        kept = {}
        for each in queue:
            if id(each.value) not in kept:
                kept[id(each.value)] = each
                queue += each.children
        self._objects = kept

    def _contents(self, each: _Object) -> list[object]:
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


class _Call:
    """One call of the student's code, or the file itself. It is the frame's own trace function."""

    def __init__(self, recorder: "_Recorder", number: int, frame: "FrameType") -> None:
        self.recorder, self.number = recorder, number
        code = frame.f_code
        self.is_inline = code.co_name in _COMPREHENSIONS or code.co_name == "<module>"
        self.name = code.co_name if code.co_name[0] == "<" else code.co_qualname.rpartition("<locals>.")[2]
        # Whether its variables can change while another call runs.
        self.is_shared = code.co_name == "<module>" or bool(code.co_cellvars or code.co_freevars)
        self.frame = frame
        self.failing = False
        self.values: dict[str, object] = {}
        self.objects: dict[str, _Object] = {}

    def on_event(self, frame: "FrameType", event: str, argument: "Any") -> "Any":
        recorder = self.recorder
        if recorder.stopped:
            frame.f_trace = None
            return None
        if event == "line":
            self.failing = False
            recorder.step("line", frame.f_lineno)
        elif event == "exception":
            self.failing = True
            if recorder.is_visible(argument[0], frame):
                recorder.step("error", frame.f_lineno, argument[1])
        elif event == "return":
            recorder.leave(self, argument)
        return self.on_event

    def changes(self, heap: _Heap) -> dict[str, object]:
        changed: dict[str, object] = {}
        scope, values = self.frame.f_locals, self.values
        if self.name == "<module>" and scope is not self.frame.f_globals:
            scope = {**self.frame.f_globals, **scope}  # From Python 3.13, inside a comprehension.
        for name, value in scope.items():
            if values.get(name, _ABSENT) is not value:
                values[name] = value
                if type(name) is str and name[:1] != "." and not (name[:2] == "__" == name[-2:]):
                    found: list[_Object] = []
                    changed[name] = heap.describe(value, found)
                    if found:
                        self.objects[name] = found[0]
                    else:
                        self.objects.pop(name, None)
        if len(values) > len(scope):
            for name in values.keys() - scope.keys():
                del values[name]
                self.objects.pop(name, None)
                changed[str(name)] = None
        return changed


class _Recorder:
    """Turns the interpreter's events into steps, and sends them in batches."""

    def __init__(self, wire: "Any", options: "dict[str, Any]") -> None:
        self.wire = wire
        self.limits = options["limits"]
        self.operations = options["operations"]
        self.heap = _Heap(self.limits)
        self.stack: list[_Call] = []
        self.stopped = False
        self._stack_changed = True
        self._new_names: dict[int, str] = {}
        self._calls = self._steps = 0
        self._batch: list[object] = []

    def on_call(self, frame: "FrameType", _event: str, _argument: object) -> "Any":
        code = frame.f_code
        if code.co_filename != FILE or (self.stack and not code.co_flags & _IS_FUNCTION):
            return None  # The library, or the body of a class.
        if code.co_name == "__annotate__":
            return None  # From Python 3.14, annotations are a hidden function.
        if len(self.stack) > self.limits["depth"]:
            self.cut("depth")
            return None
        call = getattr(frame.f_trace, "__self__", None)
        resumed = call is not None
        if call is None:
            self._calls += 1
            call = _Call(self, self._calls, frame)
            self._new_names[call.number] = call.name
        call.frame = frame
        self.stack.append(call)
        self._stack_changed = True
        if not call.is_inline:
            self.step("resume" if resumed else "call", frame.f_lineno)
        return call.on_event

    def leave(self, call: _Call, value: object) -> None:
        if call.name == "<module>":
            return  # Its variables stay in sight while a case calls into it.
        frame = call.frame
        operation = self.operations.get(frame.f_code.co_code[frame.f_lasti])
        if not call.is_inline and operation == "return":
            self.step("return", frame.f_lineno, value)
        elif not call.is_inline and operation == "yield" and not call.failing:
            is_generator = frame.f_code.co_flags & 0x20
            self.step("yield" if is_generator else "await", frame.f_lineno, value if is_generator else _ABSENT)
        if self.stopped:
            return
        self.stack.pop()
        self._stack_changed = True
        # A paused generator still has this call as its trace function, and must not be kept alive by it.
        del call.frame
        call.values = dict.fromkeys(call.values, _ABSENT)
        if call.objects:
            call.objects = {}
            self.heap.keep_only([each for waiting in self.stack for each in waiting.objects.values()])

    def is_visible(self, error: type, frame: "FrameType") -> bool:
        """Whether this is an error of the program, and not the way that Python ends a loop or a generator."""
        if issubclass(error, StopIteration | StopAsyncIteration):
            return self.operations.get(frame.f_code.co_code[frame.f_lasti]) not in ("loop", "yield")
        return not issubclass(error, GeneratorExit | SystemExit)

    def step(self, kind: str, line: int, value: object = _ABSENT) -> None:
        heap, top = self.heap, self.stack[-1]
        roots: list[_Object] = []
        shown = None if value is _ABSENT else heap.describe(value, roots)
        variables = {}
        for call in reversed(self.stack):
            if (call is top or call.is_shared) and (changed := call.changes(heap)):
                variables[call.number] = changed
            if call.objects:
                roots += call.objects.values()
        step = [kind, line, shown, variables, heap.changes(roots)]
        if self._stack_changed:
            step += [[call.number for call in self.stack], self._new_names]
            self._stack_changed, self._new_names = False, {}
        self._batch.append(step)
        self._steps += 1
        if self._steps >= self.limits["steps"] or heap.work > self.limits["work"]:
            self.cut("steps")
        elif self._steps < EAGER_STEPS or len(self._batch) >= BATCH:
            self.flush()

    def hand_over(self) -> None:
        """Put the steps so far on the wire, ahead of whatever comes next."""
        if self._batch:
            batch, self._batch = self._batch, []
            self.wire.hold("data", "trace", "".join(_encode(batch, 0)))

    def flush(self) -> None:
        self.hand_over()
        self.wire.flush()

    def cut(self, reason: str) -> None:
        """Stop recording, and let the program go on."""
        self._batch.append(["cut", reason])
        self._finish()

    def stop(self) -> None:
        if not self.stopped:
            sys.settrace(None)
            if self.stack:
                del self.stack[1:]
                self._stack_changed = True
                self.step("end", 0)
            self._finish()

    def _finish(self) -> None:
        sys.settrace(None)
        self.stopped = True
        self.flush()
        for call in self.stack:
            call.values, call.objects = {}, {}
        self.stack, self.heap = [], _Heap(self.limits)


def start(_send: "Callable[[str, object], None]", options: "dict[str, Any]", wire: "Any") -> "Callable[[], None]":
    """Begin to record, and give the function that ends it."""
    recorder = _Recorder(wire, options["trace"])
    wire.before_send = recorder.hand_over
    sys.settrace(recorder.on_call)
    return recorder.stop
