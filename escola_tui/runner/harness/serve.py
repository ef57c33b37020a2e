"""Runs the student's Python, once for each request, and reports what it did."""

import builtins
import os
import sys

from escola_tui.runner.harness.guard import install
from escola_tui.runner.harness.reset import InterpreterReset
from escola_tui.runner.harness.shapes import shape_of
from escola_tui.runner.harness.wire import Wire, keyboard, receive, screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

FILE = "main.py"
# The real `signal` imports `enum`, which takes longer than all the rest of a check.
_signal = __import__("_signal")


class _BuiltIn:
    """Stands in for a built-in function, and looks like it to a student who forgets the parentheses."""

    def __init__(self, name: str, function: "Any") -> None:
        self.__name__, self._function = name, function

    def __call__(self, *arguments: object, **options: object) -> object:
        return self._function(*arguments, **options)

    def __repr__(self) -> str:
        return f"<built-in function {self.__name__}>"


_BuiltIn.__name__ = type(len).__name__


class Trial:
    """One run of the student's file, and of the case's call."""

    def __init__(self, request: "dict[str, Any]", reset: InterpreterReset) -> None:
        self.request = request
        self.reset = reset
        self.wire = Wire(request["mark"], request["live"])
        self.is_program = request["args"] is None and request["expression"] is None
        module = type(sys)("__main__" if self.is_program else "main")
        sys.modules[module.__name__] = module
        self.names = vars(module)
        own: dict[str, Any] = {"input": self.input, "open": self.open, "exit": _exit, "quit": _exit, "help": _help}
        own = {name: _BuiltIn(name, function) for name, function in own.items()}
        self.names.update(__file__=FILE, __builtins__=vars(builtins) | own | {"__import__": reset.import_})

    def run(self) -> dict[str, object]:
        sys.argv = [FILE, *self.request["argv"]]
        sys.stdin, sys.stdout, sys.stderr = keyboard(self.wire), screen(self.wire, "out"), screen(self.wire, "err")
        self._alarm(self.request["seconds"])
        try:
            self.load()
            return {} if self.is_program else self.call()
        except SystemExit as leaving:
            if not isinstance(leaving.code, int | None):
                self.wire.send("err", f"{leaving.code}\n")
            status = int(leaving.code or 0) if isinstance(leaving.code, int | None) else 1
            return {"exit": status, "line": _line_of(leaving)}
        except BaseException as error:
            return self.failure(error)
        finally:
            self._alarm(0)

    def load(self) -> None:
        code = compile(self.request["code"], FILE, "exec", dont_inherit=True)
        self.reset.expect(code)
        try:
            exec(code, self.names)
        except EOFError:
            # Students try their function out with `input()` below it. That part is not what the case is about.
            if self.is_program or not self.functions():
                raise

    def call(self) -> dict[str, object]:
        entry = self.request["entry"]
        if (
            entry
            and not callable(self.names.get(entry))
            and (self.request["args"] is not None or entry not in self.names)
        ):
            return {"missing": self.functions()}
        self.wire.send("call")
        if self.request["has_files"]:
            receive()  # Escola says when they are back as the case gives them.
        sys.stdin = keyboard(self.wire)
        if self.request["args"] is not None:
            value = self.names[entry](*self.request["args"])
        else:
            import _ast

            tree: Any = compile(self.request["expression"], "<case>", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
            last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], _ast.Expr) else None
            exec(compile(tree, "<case>", "exec"), self.names)
            value = last and eval(compile(_ast.Expression(last), "<case>", "eval"), self.names)
        return {"value": shape_of(value)}

    def functions(self) -> list[str]:
        return [name for name, it in self.names.items() if callable(it) and getattr(it, "__module__", "") == "main"]

    def failure(self, error: BaseException) -> dict[str, object]:
        line = _line_of(error)
        if isinstance(error, MemoryError):
            return {"limit": "memory", "line": line}
        if isinstance(error, PermissionError) and error.errno == 13:
            return {"limit": "forbidden", "line": line}
        if isinstance(error, OSError) and error.errno == 27:
            return {"limit": "file_size", "line": line}
        try:
            message = str(error)
        except Exception:
            message = ""
        if isinstance(error, SyntaxError) and error.filename == FILE:
            message, line = error.msg, error.lineno
        # An error also answers to its base classes, short of those so broad that any accident would.
        broad = (Exception, BaseException, object)
        kinds = [cls.__name__ for cls in type(error).__mro__ if cls is type(error) or cls not in broad]
        if type(error).__module__ in ("__main__", "main"):
            kinds.append("Exception")
        nearby = [name for name in _names_near(error, self.names) if not name.startswith("__")]
        return {"error": {"kinds": kinds, "message": message[:500], "nearby": nearby[:300]}, "line": line}

    def input(self, *prompt: object, **options: object) -> str:
        if len(prompt) > 1 or options:
            return input(*prompt, **options)  # It refuses them, in Python's own words.
        if prompt:
            self.wire.send("prompt", str(prompt[0])[:10_000])
        if line := sys.stdin.readline():
            return line.removesuffix("\n")
        raise EOFError("EOF when reading a line")

    def open(self, file: "Any", *arguments: "Any", **options: "Any") -> "Any":
        if file in (0, "/dev/stdin"):
            return sys.stdin.buffer if "b" in options.get("mode", "".join(arguments[:1])) else sys.stdin
        return open(file, *arguments, **options)  # noqa: PTH123

    def _alarm(self, seconds: float) -> None:
        """Escola keeps time as well, from outside. Only from here can the line be told."""
        if hasattr(_signal, "setitimer"):
            _signal.signal(_signal.SIGPROF, self._out_of_time)
            _signal.setitimer(_signal.ITIMER_PROF, seconds)

    def _out_of_time(self, _number: int, frame: "FrameType | None") -> None:
        while frame and frame.f_code.co_filename != FILE:
            frame = frame.f_back
        self.wire.send("end", {"limit": "timeout", "line": frame and frame.f_lineno})
        os._exit(0)  # An exception could be caught by the very loop that it is meant to end.


def _exit(code: object = None) -> None:
    raise SystemExit(code)


def _help(thing: object = None) -> None:
    print(thing.__doc__ or "")


def _line_of(error: BaseException) -> int | None:
    line, step = None, error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == FILE:
            line = step.tb_lineno
        step = step.tb_next
    return line


def _names_near(error: BaseException, names: "dict[str, Any]") -> list[str]:
    """What a misspelt name may have meant."""
    if isinstance(error, AttributeError):
        return dir(error.obj)
    if not isinstance(error, NameError):
        return []
    step = error.__traceback__
    while step and step.tb_next:
        step = step.tb_next
    return [*(step.tb_frame.f_locals if step else ()), *names, *names["__builtins__"]]


def serve() -> None:
    install()
    reset = InterpreterReset()
    Wire("", live=False).send("ready")
    while True:
        trial = Trial(receive(), reset)
        end = trial.run()
        if trial.is_program and "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        # A file that was never closed is written out now, as it would be at the end of a real run.
        if trial.request["has_files"]:
            trial.names.clear()
            __import__("gc").collect()
        trial.wire.send("end", end | {"reusable": reset.wipe()})
