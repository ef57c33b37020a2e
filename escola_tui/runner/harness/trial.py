"""One run of the student's Python: the file, and then the case's call."""

import _ast
import gc
import os
import sys

from escola_tui.runner.harness import reach, timer
from escola_tui.runner.harness.built_ins import built_ins_for
from escola_tui.runner.harness.clearing import allow_clearing
from escola_tui.runner.harness.failure import details_of, failure, line_of, line_running
from escola_tui.runner.harness.imports import ProgramFinder, TurtleFinder
from escola_tui.runner.harness.shapes import shape_of
from escola_tui.runner.harness.wire import Wire, keyboard, receive, screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

FILE = "main.py"
# How often a loop may catch the interruption that is meant to end it, before the process ends instead.
_MOST_INTERRUPTIONS = 4
_RESERVE_BYTES = 4 * 1024 * 1024
_SPARE_DEPTH = 100


def with_value(source: str, file: str) -> "list[CodeType]":
    """The code compiled as its statements and, if the last is an expression, that expression apart."""
    tree: Any = compile(source, file, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], _ast.Expr) else None
    parts = [compile(tree, file, "exec", dont_inherit=True)]
    if last:
        parts.append(compile(_ast.Expression(last), file, "eval", dont_inherit=True))
    return parts


class CompiledProgram:
    """The student's file and the case's expression, compiled and read for their reach. Or the error of compiling."""

    latest: "CompiledProgram | None" = None

    def __init__(self, source: str, expression: str | None) -> None:
        self.key = source, expression
        self.code: Any = None
        self.expression: list[CodeType] = []
        try:
            self.code = compile(source, FILE, "exec", dont_inherit=True)
            self.expression = with_value(expression, "<case>") if expression else []
        except Exception:
            pass  # The trial compiles it again, and reports the error in its turn.
        self.reach = reach.Reach([self.code, *self.expression] if self.code else [])

    @classmethod
    def of(cls, source: str, expression: str | None) -> "CompiledProgram":
        """The same as last time, if it can be: the cases of one program come in a row."""
        if cls.latest is None or cls.latest.key != (source, expression):
            cls.latest = cls(source, expression)
        return cls.latest


class Trial:
    """Gives the code its names and streams, runs it, and says how it ended."""

    # Address space that is given back when memory is full, so that there is room to say so. It is never written to.
    reserve: bytes | None = bytes(_RESERVE_BYTES)

    def __init__(self, request: "dict[str, Any]") -> None:
        self.request = request
        self.file = FILE
        self.wire = Wire(request["mark"], request["eager"])
        self.is_program = request["args"] is None and request["expression"] is None
        self.program = CompiledProgram.of(request["code"], request["expression"])
        self.level = max(self.program.reach.level, reach.LIBRARY if request["options"] else reach.NOTHING)
        self.names: dict[str, Any] = {}
        self.built_ins = built_ins_for(self.wire, self.give_up)
        self.programs: dict[str, bytes] = {}
        self.turtle = TurtleFinder(self.wire.data)
        self.wire.before_waiting = self.turtle.finish
        self.stop_tracing: Callable[[], None] | None = None
        self.forced_end: dict[str, Any] | None = None
        self.interruptions = 0
        self.is_shared = True
        """Whether the process has other trials to serve after this one."""

    def run(self) -> "dict[str, Any]":
        streams = {name: getattr(sys, name) for name in ("stdin", "stdout", "stderr", "argv")}
        main_module = sys.modules["__main__"]
        try:
            self.prepare()
            end = self.attempt(self.execute)
            self.wire.is_muted = True
            # Letting go of the code's objects may run more of it, so that is timed too.
            return end if end.get("limit") == "memory" else self.attempt(self.release) or end
        finally:
            vars(sys).update(streams)
            sys.modules["__main__"] = main_module
            sys.modules.pop("main", None)

    def prepare(self) -> None:
        """Make the main module and the streams."""
        module = type(sys)("__main__" if self.is_program else "main")
        sys.modules[module.__name__] = module
        self.names = vars(module)
        self.names.update(__file__=FILE, __builtins__=self.built_ins)
        sys.argv = [FILE, *self.request["argv"]]
        sys.stdin = keyboard(self.wire, self.request["stdin"])
        sys.stdout, sys.stderr = screen(self.wire, "out"), screen(self.wire, "err")
        if self.level == reach.ANYTHING:
            self.finder = ProgramFinder(self.built_ins)
            self.programs = self.finder.sources
            sys.meta_path[:] = [self.turtle, *sys.meta_path, self.finder]
            allow_clearing(self.wire, self.built_ins, is_live=self.request["stdin"] is None)

    def attempt(self, action: "Callable[[], dict[str, Any]]") -> "dict[str, Any]":
        """Do the action within the time limit, and say how it ended."""
        timer.start(self.request["seconds"], self.interrupt)
        try:
            end = self.ending_of(action)
        except MemoryError as error:
            end = self.out_of_memory(error)
        timer.stop()
        return self.forced_end or end

    def ending_of(self, action: "Callable[[], dict[str, Any]]") -> "dict[str, Any]":
        try:
            try:
                return action()
            except MemoryError:
                Trial.reserve = None
                raise
            finally:
                self.end_tracing()
                self.turtle.finish()
        except MemoryError as error:
            return self.out_of_memory(error)
        except SystemExit as leaving:
            if not isinstance(leaving.code, int | None):
                self.wire.output("err", f"{leaving.code}\n".encode(errors="replace"))
            status = int(leaving.code or 0) if isinstance(leaving.code, int | None) else 1
            return {"exit": status, "line": line_of(leaving, self.file)}
        except BaseException as error:
            return self.forced_end or self.described(error)

    def execute(self) -> "dict[str, Any]":
        code = self.program.code or compile(self.request["code"], FILE, "exec", dont_inherit=True)
        options = self.request["options"] or {}
        if "trace" in options:
            from escola_tui.runner.harness import tracer

            self.stop_tracing = tracer.start(options["trace"], self.wire)
        self.seed_random()
        try:
            exec(code, self.names)
        except EOFError:
            # Students try their function out with `input()` below it. That part is not what the case is about.
            if self.is_program or not self.functions():
                raise
        if not self.is_program:
            return self.call()
        if self.level == reach.ANYTHING and "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        return {}

    def call(self) -> "dict[str, Any]":
        entry, arguments = self.request["entry"], self.request["args"]
        if entry and not callable(self.names.get(entry)) and (arguments is not None or entry not in self.names):
            return {"missing": self.functions()}
        self.turtle.begin_call()
        self.wire.hold("call")
        if self.request["has_files"]:
            self.wire.flush()
            # Escola says when they are back as the case gives them, or names those that it could not replace.
            while in_the_way := receive():
                from escola_tui.runner.harness.open_files import detach

                detach(in_the_way)
                self.wire.send("detached")
        elif self.wire.eager > 0:
            self.wire.flush()
        sys.stdin = keyboard(self.wire, self.request["stdin"])
        self.seed_random()
        if arguments is not None:
            value = self.names[entry](*arguments)
        else:
            for part in self.program.expression or with_value(self.request["expression"], "<case>"):
                value = eval(part, self.names)
        self.end_tracing()
        return {"value": shape_of(value)}

    def seed_random(self) -> None:
        """Give the code the same random numbers as the solution had, if the case asks for that."""
        if self.request["random_seed"] is not None and "random" in self.request["code"]:
            import random

            random.seed(self.request["random_seed"])

    def release(self) -> "dict[str, Any]":
        """Let go of the code's objects. A file that was never closed is written now, as at the end of a real run."""
        self.names.clear()
        for file in self.programs:
            sys.modules.pop(file.removesuffix(".py"), None)
        gc.collect()
        return {}

    def report(self, end: "dict[str, Any]", next_step: str) -> None:
        self.wire.before_send = None
        self.wire.send("end", end | {"next": next_step})
        if next_step == "nothing":
            os._exit(0)

    def functions(self) -> list[str]:
        return [name for name, it in self.names.items() if callable(it) and getattr(it, "__module__", "") == "main"]

    def described(self, error: BaseException) -> "dict[str, Any]":
        sys.setrecursionlimit(sys.getrecursionlimit() + _SPARE_DEPTH)
        end = failure(error, self.file, self.names, self.programs)
        if "error" in end and self.request["details"]:
            end["error"]["details"] = details_of(error, self.request["code"], self.file)
        sys.setrecursionlimit(sys.getrecursionlimit() - _SPARE_DEPTH)
        return end

    def out_of_memory(self, error: MemoryError) -> "dict[str, Any]":
        Trial.reserve = None
        timer.stop()
        return {"limit": "memory", "line": line_of(error, self.file)}

    def end_tracing(self) -> None:
        stop, self.stop_tracing = self.stop_tracing, None
        if stop:
            stop()

    def interrupt(self, frame: "FrameType | None") -> None:
        """End the code, whose time is up. The harness's own work is left to finish: the timer will call again."""
        inner = frame
        while inner and inner.f_builtins is not self.built_ins:
            inner = inner.f_back
        if inner is None or frame is None or frame.f_code is Wire.flush.__code__:
            return
        self.force({"limit": "timeout", "line": line_running(frame, self.file)})

    def give_up(self, error: BaseException) -> None:
        self.force(self.described(error) | {"line": line_running(sys._getframe(), self.file)})

    def force(self, end: "dict[str, Any]") -> None:
        """Settle how the trial ends, and throw the code out. If it will not go, the process ends."""
        self.forced_end = self.forced_end or end
        self.wire.is_muted = True
        self.interruptions += 1
        if self.interruptions <= _MOST_INTERRUPTIONS:
            raise KeyboardInterrupt
        timer.stop()
        self.end_tracing()
        self.turtle.finish()
        self.report(self.forced_end, "nothing" if self.is_shared else "request")
        os._exit(0)
