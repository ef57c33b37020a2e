"""Records a Python run step by step, through `sys.settrace`. `runner/tracing/trace.py` describes what is sent."""

import sys
from _json import encode_basestring_ascii, make_encoder

from escola_tui.runner.harness.tracer_heap import Heap, SeenObject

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
_IS_FUNCTION, _IS_GENERATOR = 0x1, 0x20
_ABSENT = object()
_encoder: "Any" = make_encoder
_encode = _encoder(None, None, encode_basestring_ascii, None, ":", ",", False, False, True)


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
        self.objects: dict[str, SeenObject] = {}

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

    def changes(self, heap: Heap) -> dict[str, object]:
        changed: dict[str, object] = {}
        scope, values = self.frame.f_locals, self.values
        if self.name == "<module>" and scope is not self.frame.f_globals:
            scope = {**self.frame.f_globals, **scope}  # From Python 3.13, inside a comprehension.
        for name, value in scope.items():
            if values.get(name, _ABSENT) is not value:
                values[name] = value
                if type(name) is str and name[:1] != "." and not (name[:2] == "__" == name[-2:]):
                    found: list[SeenObject] = []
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
        self.heap = Heap(self.limits)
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
            is_generator = frame.f_code.co_flags & _IS_GENERATOR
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
        roots: list[SeenObject] = []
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
        self.stack, self.heap = [], Heap(self.limits)


def start(options: "dict[str, Any]", wire: "Any") -> "Callable[[], None]":
    """Begin to record, and give the function that ends it."""
    recorder = _Recorder(wire, options)
    wire.before_send = recorder.hand_over
    sys.settrace(recorder.on_call)
    return recorder.stop
