"""The places in the code where a step can stand, and what the code does at each."""

import ast
from dataclasses import dataclass


@dataclass(frozen=True)
class Site:
    """A place where a step can stand. In Python its number is its line; in JavaScript, its rank among the probes."""

    line: int
    action: str = "run"
    """What happens here: the catalogue has a sentence `stepper.about_<action>` for each."""
    subject: str = ""
    """The name or the short piece of code that the sentence is about."""
    body: range = range(0)
    """For a condition or a loop, the sites of its block. Whether the next step is there tells how it came out."""


def python_sites(code: str) -> dict[int, Site]:
    """A site for each line that starts a statement. Code with a syntax error has none."""
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    sites: dict[int, Site] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt | ast.ExceptHandler) and node.lineno not in sites:
            try:
                action, subject = _describe(node)
            except RecursionError:
                continue
            sites[node.lineno] = Site(node.lineno, action, subject, _body(node))
    return sites


def _body(node: ast.AST) -> range:
    if isinstance(node, ast.If | ast.While | ast.For) and node.body[0].lineno > node.lineno:
        header = node.iter if isinstance(node, ast.For) else node.test
        if header.end_lineno == node.lineno:
            return range(node.lineno + 1, (node.body[-1].end_lineno or 0) + 1)
    return range(0)


def _describe(node: ast.AST) -> tuple[str, str]:
    match node:
        case ast.Assign(targets=[target, *_], value=value) | ast.AnnAssign(target=target, value=ast.expr() as value):
            return "input" if _calls(value, "input") else "assign", _names(target)
        case ast.AugAssign(target=target):
            return "update", _names(target)
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            return "print", ""
        case ast.Expr(value=ast.Call(func=function)):
            return "call", ast.unparse(function)
        case ast.If(test=test):
            return "if", ast.unparse(test)
        case ast.While(test=test):
            return "while", ast.unparse(test)
        case ast.For(target=target):
            return "for", _names(target)
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
            return "define", name
        case ast.ClassDef(name=name):
            return "class", name
    return _PLAIN.get(type(node), "run"), ""


_PLAIN: dict[type, str] = {
    ast.Return: "return",
    ast.Break: "break",
    ast.Continue: "continue",
    ast.Import: "import",
    ast.ImportFrom: "import",
    ast.Raise: "raise",
    ast.Try: "try",
    ast.ExceptHandler: "except",
    ast.Match: "switch",
    ast.Pass: "pass",
}


def _names(target: ast.expr) -> str:
    return ", ".join(map(ast.unparse, target.elts)) if isinstance(target, ast.Tuple) else ast.unparse(target)


def _calls(node: ast.expr, name: str) -> bool:
    functions = (each.func for each in ast.walk(node) if isinstance(each, ast.Call))
    return any(isinstance(function, ast.Name) and function.id == name for function in functions)
