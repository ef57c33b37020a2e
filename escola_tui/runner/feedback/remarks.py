"""One kind sentence about code that has just passed, from its syntax tree alone.

A remark suggests only removing or renaming something, or a construct that the code or the reference already uses.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Task
from escola_tui.runner.feedback.causes.evidence import CodeEvidence, Failure, NamedCause
from escola_tui.runner.feedback.causes.python.evidence import PythonEvidence, called, stored_in
from escola_tui.runner.feedback.causes.spelling import words
from escola_tui.runner.syntax_tree import line_of, text

_MAX_CODE = 20_000
_SHADOWED = words("sum max min list str int float len input print range type dict set round sorted abs")
_VAGUE = words("temp data value valor coisa thing teste test result resultado variavel variable")


def remark_on(task: Task, code: str, say: Translator) -> str:
    """The remark, or "" when there is nothing worth saying. What the starter or the reference does is not remarked."""
    if len(code) > _MAX_CODE:
        return ""
    try:
        given = {_identity(it) for other in (task.starter, task.solution) for it in _suggestions(task, other)}
        remark = next((it for it in _suggestions(task, code) if _identity(it) not in given), None)
        remark = remark or _praise(task, code)
    except RecursionError:
        return ""
    return say(remark.key, line=remark.at, **remark.values) if remark else ""


def _identity(remark: NamedCause) -> tuple[str, object]:
    return remark.key, remark.values.get("name")


def _suggestions(task: Task, code: str) -> Iterator[NamedCause]:
    failure = Failure(task.language, code)
    seen = CodeEvidence(failure)
    if task.language == "python":
        yield from _on_python(PythonEvidence(failure), task)
    else:
        yield from _on_javascript(failure, task)
    lines = Counter(it.strip() for it in seen.lines if len(it.strip()) > 15 and re.search(r"[(=]", it))
    has_loop = re.search(r"\b(for|while)\b", CodeEvidence(Failure(task.language, task.solution)).masked)
    for repeated, times in lines.most_common(1) if has_loop else ():
        if times >= 3:
            yield NamedCause("remarks.repeated", seen.line_at(seen.code.index(repeated)), times=times)


def _on_python(seen: PythonEvidence, task: Task) -> Iterator[NamedCause]:
    for branch in seen.all(ast.If):
        match branch:
            case ast.If(ast.Compare(), [ast.Return(ast.Constant(True))], [ast.Return(ast.Constant(False))]):
                yield NamedCause("remarks.return_condition", branch.lineno)
    for test in seen.all(ast.Compare):
        match test:
            case ast.Compare(ops=[ast.Eq()], comparators=[ast.Constant(True)]):
                yield NamedCause("remarks.compared_with_true", test.lineno, name="== True")
    for node in seen.all(ast.Assign):
        name = ast.unparse(node.targets[0])
        if name in _SHADOWED:
            yield NamedCause("remarks.shadows", node.lineno, name=name)
        is_plain = name.isidentifier() and not any(called(it) for it in ast.walk(node.value))
        if is_plain and not isinstance(seen.parents[node], ast.ClassDef) and _is_unused(name, seen.code, task):
            yield NamedCause("remarks.unused", node.lineno, name=name)


def _on_javascript(failure: Failure, task: Task) -> Iterator[NamedCause]:
    from escola_tui.runner.feedback.causes.javascript.evidence import JavaScriptEvidence, part, within

    seen = JavaScriptEvidence(failure)
    known = f"{seen.masked}\n{task.solution}"
    for branch in seen.all("if_statement"):
        ends = re.sub(r"[\s{};]", "", text(part(branch, "consequence")) + text(part(branch, "alternative")))
        if ends == "returntrueelsereturnfalse" and re.search(r"[<>]|[=!]=", text(part(branch, "condition"))):
            yield NamedCause("remarks.return_condition", line_of(branch))
    for test in seen.all("binary_expression"):
        sign = text(part(test, "operator"))
        if sign in ("==", "===") and part(test, "right").type == "true":
            yield NamedCause("remarks.compared_with_true", line_of(test), name=f"{sign} true")
        elif sign == "==" and "===" in known and part(test, "right").type != "null":
            yield NamedCause("remarks.loose_equality", line_of(test))
    modern = re.search(r"\blet\b", known)
    for declaration in seen.all("variable_declaration") if modern else ():
        yield NamedCause("remarks.var", line_of(declaration))
    for node in seen.all("variable_declarator"):
        name = text(part(node, "name"))
        if name.isidentifier() and not within(node, "call_expression") and _is_unused(name, seen.code, task):
            yield NamedCause("remarks.unused", line_of(node), name=name)


def _is_unused(name: str, code: str, task: Task) -> bool:
    """Whether the name appears once, counting the cases, which may read it."""
    readers = " ".join([code, task.entry or "", *(case.expression or "" for case in task.cases)])
    return not name.startswith("_") and len(re.findall(rf"\b{name}\b", readers)) == 1


def _praise(task: Task, code: str) -> NamedCause | None:
    """Praise only what was the student's own choice."""
    seen, given = CodeEvidence(Failure(task.language, code)), f"{task.prompt} {task.starter} {task.entry}"
    own = [it for it in re.findall(r"\b(?:def|function) +(\w+)", seen.masked) if it not in given and it != "main"]
    for name in own if task.entry else ():
        if len(re.findall(rf"(?<![\w.]){name}\(", seen.masked)) > 1:
            return NamedCause("remarks.helper", name=name)
    if task.language == "python":
        names = sorted(stored_in(PythonEvidence(seen.failure).tree))
    else:
        names = sorted(set(re.findall(r"\b(?:let|const) +(\w+)", seen.masked)))
    chosen = [it for it in names if it not in given and it not in ("i", "j", "_")]
    # Two words in a name are evidence of care. One word could be anything.
    telling = [it for it in chosen if re.search(r"[^\W\d_]{3}(_|(?=[A-Z]))[^\W\d_]{3}", it)]
    if telling and len(chosen) >= 2 and all(len(it) > 3 and it not in _VAGUE for it in chosen):
        return NamedCause("remarks.names", name=telling[0])
    return None
