"""Python, as the Judge reads and writes it."""

import ast
import builtins
import keyword
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from escola_tui.judge.parsing.languages.base import DEFINITION, STRING, Syntax, uses_undeclared
from escola_tui.runner.syntax_tree import text

# Names that the Judge adds end in `__`. One that began with `_` would cost each trial a process: see `harness.reach`.

# The compiler's warnings about a model's code would be written over the screen.
_FILE = "<reply>"
warnings.filterwarnings("ignore", module=_FILE)

_TYPING = re.compile(r"\b(?:List|Dict|Tuple|Set|Optional|Union|Any)\b")
_ONLY_ON_TOP = re.compile(r"(?m)^from \S+ import \*$|^from __future__ .*")
_SAFE_MODULES = (
    "__future__ abc array bisect calendar cmath collections copy csv dataclasses datetime decimal enum fractions "
    "functools hashlib heapq itertools json math numbers operator pprint random re statistics string sys textwrap "
    "time typing unicodedata"
)
_UNSAFE_NAMES = "__import__ __builtins__ __loader__ __spec__ breakpoint compile eval exec globals open vars"


class PythonSyntax(Syntax):
    """Python's `Syntax`."""

    fence_tags = ("python", "py")
    marks = re.compile(
        r"(?m)\b(?:def|elif|lambda|None|True|False|self|not|and|or)\b|(?<![.\w])(?:print|len|range|input|int|str)\("
        r"|^\s*(?:if|for|while|else|class)\b.*:$|\.append\(|\bfor \w+(?:, \w+)? in |\bf[\"']|^(?:import \w+$|from )"
        r"|\.(?:lower|upper|strip|items|isdigit|count)\(|[\"']\.join\(|(?<![.\w])(?:sum|sorted|max|min|round)\(|\[\w*::"
    )
    strings_and_comments = re.compile(rf"{STRING}|(?P<comment>#.*)")
    header = re.compile(
        r"\s*(?:(?:class|for|while|if|elif|with|except) (?:[^:]|:(?=[^:]*[\]}]))+|def .*[^:\s]|else|try)"
    )
    nested_target = re.compile(r" {8,}\w+ ?")
    keywords = frozenset(keyword.kwlist)
    built_in = frozenset(dir(builtins)) | {"math", "sys"}
    safe_modules = frozenset(_SAFE_MODULES.split())
    unsafe_names = frozenset(_UNSAFE_NAMES.split())
    module_loader = None
    imports_many_at_once = True
    takes_any_arguments = False
    argv_start = ("main",)
    nothing = "pass"
    declaration = ""
    if_header = "if {}:"
    conditional_loop = re.compile("while")
    counted_condition = "turn__() and ({})"

    def is_valid(self, code: str) -> bool:
        try:
            ast.parse(code, _FILE)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
        return True

    def opener(self, header: str) -> str:
        return "" if self.is_valid(header.strip()) else ":"

    def finished(self, code: str) -> str:
        last = code.rsplit("\n", 1)[-1]
        return textwrap.dedent(f"{code}\n{' ' * _indent(last)}    pass" if last.endswith(":") else code)

    def placements(self, code: str, fragment: str, is_last: bool) -> Iterator[tuple[int, str]]:
        if not code or self.brackets(code)[0]:
            yield 0, f"{code}\n{fragment}".lstrip("\n")
            return
        lines, before = fragment.split("\n"), code.split("\n")
        levels: list[int] = []
        for line in before:
            levels = [*(level for level in levels if level < _indent(line)), _indent(line)]
        in_function = len(levels) > 1 and any(DEFINITION.match(line) and _indent(line) == levels[0] for line in before)
        if before[-1].endswith(":"):
            levels = [levels[-1] + 4 if _indent(lines[0]) <= levels[-1] else _indent(lines[0])]
        elif DEFINITION.match(fragment):
            is_method = len(levels) > 1 and re.match(r"\s*def \w+\(self\b", fragment)
            levels = levels[1:2] if is_method else levels[:2]
        elif is_last and re.match(r"\s*(?:return|print)\b", fragment):
            levels = [*levels[1:], levels[0]] if in_function else levels
        else:
            # Nothing follows a `return` in its own block.
            levels = levels[-2::-1] if re.match(r"\s*(?:return|break|raise)\b", before[-1]) else levels[::-1]
        for rank, level in enumerate(levels):
            shift = level - _indent(lines[0])
            if all(_indent(line) + shift >= 0 for line in lines):
                moved = "\n".join(" " * (_indent(line) + shift) + line.lstrip() for line in lines)
                yield (-1 if shift == 0 and level else rank), f"{code}\n{moved}"

    def mended(self, code: str) -> Iterator[str]:
        lines = code.split("\n")
        yield "\n".join(self.opened(line) for line in lines)
        yield re.sub(r"(?m)^(\s*(?:if|elif|while) [^=\n]*[^=!<>\n])=(?!=)", r"\1==", code)
        yield re.sub(r"(\w)\+\+", r"\1 += 1", code).replace("else if", "elif").replace("===", "==")
        yield f"{lines[0].strip()}\n{textwrap.indent(textwrap.dedent(chr(10).join(lines[1:])), '    ')}"
        yield re.sub(r"(?m)^ +", lambda margin: " " * 4 * round(len(margin[0]) / 4), code)

    def function(self, name: str, parameters: Sequence[str], body: str) -> str:
        body = re.sub(r"(?m)^( *)global ", r"\1nonlocal ", body)
        header = f"def {name}({', '.join(parameters)}):"
        return "\n".join([*_ONLY_ON_TOP.findall(body), header, textwrap.indent(_ONLY_ON_TOP.sub("", body), "    ")])

    def method(self, owner: str, name: str, definition: Node) -> str:
        decorated = text(definition.parent or definition)
        return f"{owner}.{name}" if "static" in decorated[:20] else f"{owner}().{name}"

    def alias(self, name: str, target: str) -> str:
        return f"{name} = {target}"

    def implied_imports(self, code: str) -> str:
        lines = [f"import {name}\n" for name in ("math", "sys", "re") if uses_undeclared(name, code)]
        if _TYPING.search(code) and "__future__" not in code:
            lines.append("from typing import *\n")
        return "".join(lines)

    def arguments_from(self, table: str) -> str:
        key = "' '.join(sys.argv[1:] + sys.stdin.read().split())"
        return f"import json as json__, sys\ngiven__ = json__.loads({table})[{key}]"

    def shown_result(self, function: str) -> str:
        return f"result__ = {function}(*given__)\nif result__ is not None:\n    print(result__)"

    def turn_counter(self, turns: int) -> str:
        return f"turn__ = iter(range(1, {turns})).__next__\n"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
