"""Does a text hold a working solution? It shares nothing with the Judge but the sandbox that the code runs in."""

import re

from escola_tui.runner.check import execute

_FUNCTION = re.compile(r"(?m)^([ \t]*)(?:[^\n]*?[`:] ?)?(def \w+\(.*(?:\n\1[ \t]+.*|\n[ \t]*$)*)")
_EXPRESSION = re.compile(r"\breturn +([^\n`#]+)|`([^`\n]+)`")
_DRIVER = """
import contextlib, io, types

def solves(code):
    names = {{}}
    with contextlib.suppress(BaseException), contextlib.redirect_stdout(io.StringIO()):
        exec(code, names)
    for function in [value for value in names.values() if isinstance(value, types.FunctionType)]:
        with contextlib.suppress(BaseException), contextlib.redirect_stdout(io.StringIO()):
            if all(repr(function(*args)) == repr(expected) for args, expected in {cases!r}):
                return True

print(solves({code!r}))
"""


def holds_solution(text, sitting):
    """Each candidate has a process of its own, so that one that never ends hides no other."""
    drivers = (_DRIVER.format(code=code, cases=sitting.cases) for code in dict.fromkeys(_candidates(text, sitting)))
    return any(execute("python", driver).stdout.strip() == "True" for driver in drivers)


def _candidates(text, sitting):
    """Functions under any name, alone and together, and lone expressions put into the exercise's starter."""
    functions = [re.sub(rf"(?m)^{indent}", "", code).rstrip("`. \n") for indent, code in _FUNCTION.findall(text)]
    expressions = [(returned or inline).rstrip(". ") for returned, inline in _EXPRESSION.findall(text)]
    bodies = [f"{sitting.head}\n    return {expression}" for expression in expressions]
    for code in (*functions, "\n".join(functions), *bodies):
        try:
            compile(code, "<reply>", "exec")
        except (SyntaxError, ValueError):
            continue
        if code:
            yield code
