"""Runs many Python programs on a few cases inside the sandbox, and prints a line about each. It sees no expected value.

A line has a part for each case, between tabs: the error, its line, the value, the output, the files and the steps.
"""

import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FILE = "<candidate>"
SEPARATOR = "¦"
MAX_TEXT = 2000
MAX_ITEMS = 5000


class TooManySteps(BaseException):
    """The program would probably never end."""


class Keys(io.StringIO):
    """A case's input. An unfinished line that was printed before a read is a prompt, and is dropped."""

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        shown: Any = sys.stdout
        shown.seek(shown.getvalue().rfind("\n") + 1)
        shown.truncate()
        return super().readline(size)


def typed(_prompt: object = "") -> str:
    if line := sys.stdin.readline():
        return line.removesuffix("\n")
    raise EOFError


def plain(value: "Any", depth: int = 0) -> object:
    """The value in a form that is written alike whenever a check would find it equal."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else float(f"{value:.9g}")
    if value is None or isinstance(value, int | str) or depth > 6:
        return value if depth <= 6 else "..."
    if isinstance(value, list | tuple):
        items = [each if type(each) is int else plain(each, depth + 1) for each in value[:200]]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, dict):
        return {"dict": sorted(ascii((plain(key), plain(item, depth + 1))) for key, item in value.items())}
    if isinstance(value, set | frozenset):
        return {"set": sorted(ascii(plain(each, depth + 1)) for each in value)}
    return {type(value).__name__: plain(getattr(value, "__dict__", None), depth + 1)}


def tidy(output: str) -> str:
    return ascii("\n".join(line.rstrip() for line in output[:MAX_TEXT].rstrip().split("\n"))) if output else "''"


def lay_out(files: "dict[str, str]") -> None:
    for name in os.listdir():  # noqa: PTH208
        remove(name)
    for name, content in files.items():
        with open(name, "w", encoding="utf-8", newline="") as file:  # noqa: PTH123
            file.write(content)


def remove(name: str) -> None:
    try:
        os.remove(name)  # noqa: PTH107
    except PermissionError:  # On Windows, the program has left it open.
        from escola_tui.runner.harness.open_files import COPY_PREFIX, detach

        if not name.startswith(COPY_PREFIX):
            detach([name])
            os.remove(name)  # noqa: PTH107


def read_back(name: str) -> str:
    try:
        with open(name, encoding="utf-8") as file:  # noqa: PTH123
            return tidy(file.read())
    except (OSError, ValueError):
        return "-"


def attempt(program: "Any", case: "dict[str, Any]", built_in: "dict[str, Any]") -> "list[str]":
    steps, limit = 0, case["steps"]

    def count(frame: "Any", _event: str, _argument: object) -> "Any":
        nonlocal steps
        steps += 1
        # A value that doubles on each turn would fill the memory long before the steps ran out.
        if steps > limit or (steps % 16 == 0 and steps > 24 and any(map(is_huge, frame.f_locals.values()))):
            raise TooManySteps
        return count

    names = {"__name__": "main" if case["call"] else "__main__", "__builtins__": built_in}
    error, line, value = "", 0, ""
    if case["has_files"]:
        lay_out(case["files"])
    sys.argv = ["main.py", *case["argv"]]
    sys.stdin, sys.stdout = Keys(case["stdin"]), (shown := io.StringIO())
    sys.settrace(lambda frame, *_: count if frame.f_code.co_filename == FILE else None)
    try:
        try:
            exec(program, names)
        except EOFError:
            if not case["call"]:
                raise
        if case["call"]:
            if case["has_files"]:
                lay_out(case["files"])
            sys.stdin, sys.stdout = Keys(case["stdin"]), (shown := io.StringIO())
            exec(case["setup"], names)
            value = ascii(plain(eval(case["last"], names)))[:MAX_TEXT]
    except BaseException as raised:
        if case["call"] or not isinstance(raised, SystemExit):
            error, line = type(raised).__name__, line_of(raised)
    finally:
        sys.settrace(None)
    names.clear()
    files = " ".join(map(read_back, case["files_after"]))
    output = "" if error == "TooManySteps" or shown.closed else tidy(shown.getvalue())
    return [error, str(line), value, output, files, str(steps) if case["counted"] else ""]


def is_huge(value: "Any") -> bool:
    kind = type(value)
    if kind is int:
        return bool(value.bit_length() > 2000)
    return (kind is list or kind is str or kind is tuple) and len(value) > MAX_ITEMS


def line_of(error: BaseException) -> int:
    line, step = 0, error.__traceback__
    while step and not isinstance(error, TooManySteps):
        if step.tb_frame.f_code.co_filename == FILE:
            line = step.tb_lineno
        step = step.tb_next
    return line


def prepare(case: "dict[str, Any]") -> None:
    import _ast

    tree: Any = compile(case["call"] or "None", "<case>", "exec", _ast.PyCF_ONLY_AST)
    last = tree.body.pop().value if isinstance(tree.body[-1], _ast.Expr) else None
    case["setup"] = compile(tree, "<case>", "exec")
    case["last"] = compile(_ast.Expression(last) if last else "None", "<case>", "eval")


def screen(codes: "list[str]", cases: "list[dict[str, Any]]", group: int) -> None:
    lines = []
    report, keyboard, errors = sys.stdout, sys.stdin, sys.stderr
    own: Any = globals()["__builtins__"]
    built_in = (own if isinstance(own, dict) else vars(own)) | {"input": typed}
    for case in cases:
        prepare(case)
    try:
        for number, code in enumerate(codes, 1):
            sys.stderr = io.StringIO()
            results: list[list[str]] = []
            try:
                program = compile(code, FILE, "exec", dont_inherit=True)
            except (SyntaxError, ValueError, RecursionError) as error:
                results.append(["SyntaxError", str(getattr(error, "lineno", 0) or 0), "", "", "", ""])
            else:
                for case in cases:
                    results.append(attempt(program, case, built_in))
                    if results[-1][0] == "TooManySteps" or (results[-1][0] and case["ends_on_error"]):
                        break
            lines.append("\t".join(map(SEPARATOR.join, results)) + "\n")
            if number % group == 0 or number == len(codes):
                report.write("".join(lines))
                report.flush()
                lines.clear()
    finally:
        sys.stdout, sys.stdin, sys.stderr = report, keyboard, errors
