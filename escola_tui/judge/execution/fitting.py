"""Makes code answer an exercise's cases, whatever its form: a function of any name, a bare body, or a script."""

import itertools
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.curriculum.task import Language, Task
from escola_tui.judge.execution.inputs import WRAPPER, Inputs
from escola_tui.judge.execution.scripts import bodies, is_output, unlabelled
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.languages.registry import SYNTAXES
from escola_tui.judge.parsing.outline import (
    READS_INPUT,
    Function,
    Outline,
    assigned,
    is_import,
    literal_kind,
    operations,
    outline,
)
from escola_tui.judge.parsing.syntax import CLASSES, PRINTS, field, text, words

_READS = re.compile(r"input|stdin|argv|read|open|prompt")
MAX_FUNCTIONS = 30


Guess = Literal["trimmed", "order", "inputs", "result", "repair"]


@dataclass(frozen=True)
class Fit:
    """Shown code in a form that the exercise's cases can call."""

    code: str
    core: str
    """The part of the source that it stands on."""
    guess: Guess | None = None
    """What the student would have to change, however little, beyond pasting and renaming."""


def fits(code: str, language: Language, task: Task, inputs: Sequence[Inputs]) -> Iterator[Fit]:
    for fit in _fits(code, language, task, inputs):
        yield Fit(SYNTAXES[language].implied_imports(fit.code) + fit.code, fit.core, fit.guess)


def _fits(code: str, language: Language, task: Task, inputs: Sequence[Inputs]) -> Iterator[Fit]:
    shape = outline(code, language)
    is_program = any(case.is_program for case in task.cases)
    # A program that reads nothing cannot give different answers.
    if is_program and (_READS.search(code) or len({case.stdout for case in task.cases if case.is_program}) == 1):
        yield from _programs(code, shape, language)
    elif not is_program and any(case.expression for case in task.cases):
        yield Fit(code, code)
        yield from _definitions(shape, language, task) if shape.functions else ()
    for function in _likeliest_functions(shape, task):
        core = _with_what_it_uses(shape, function)
        if not (is_program and _shows_one_operation(core, language, task)):
            yield from _renamed(function, core, language, inputs)
            yield from _narrowed(function, core, code, language, inputs)
        yield from _completed(function, core, language, task, inputs)
    if is_program and READS_INPUT.search(code) and PRINTS.search(code):
        return  # It has been tried as it is.
    script = "\n".join(text(each) for each in shape.statements if not _uses_entry(each, task))
    if len({function.statement for function in shape.functions}) < len(shape.statements):
        for given in inputs:
            for body in bodies(script, language, given, is_program=is_program):
                plain_to_see = body.has_own_names and bool(given.names)
                if (
                    (body.returns and not is_program)
                    or plain_to_see
                    or not _shows_one_operation(script, language, task)
                ):
                    wrapped = _function(body.parameters, body.code, language)
                    guess: Guess | None = None if body.returns else "result"
                    yield Fit(f"{wrapped}\n{given.caller}", script, "inputs" if is_program else guess)


def _shows_one_operation(code: str, language: Language, task: Task) -> bool:
    """Whether the code only shows one operation, as a lesson must even when its exercise is little more than that."""
    expected = " ".join(case.stdout or str(case.expected) for case in task.cases)
    wording = set(re.findall(r"[^\W\d]{3,}", " ".join(re.findall(r"[\"'`].*?[\"'`]", code)))) & words(expected)
    numbers = set(re.findall(r"\b\d{2,}\b", code)) - words(task.starter)
    size = operations(code, language)
    # With the exercise's own message or number in it, the operation is no longer just any.
    if (wording | numbers) & words(task.solution):
        size += 1
    return size == 0 or (size == 1 and operations(task.solution, task.language) <= 3)


def _programs(code: str, shape: Outline, language: Language) -> Iterator[Fit]:
    if not re.search(r"print|log|write|open", code):
        return
    yield Fit(code, code)
    if operations(code, language) > 2:
        yield Fit(unlabelled(code, language), code, "trimmed")
    if re.search(r"write|append\w*File", code) and PRINTS.search(code):
        yield Fit(core := "\n".join(text(each) for each in shape.statements if not is_output(each)), core, "trimmed")
    # What follows a solution may be another version of it, or one more example.
    printing = [at for at, each in enumerate(shape.statements) if PRINTS.search(text(each))]
    for at in printing[:-1][:4]:
        for part in (shape.statements[: at + 1], shape.statements[at + 1 :]):
            yield Fit(core := "\n".join(map(text, part)), core, "trimmed")
    for kept in (shape.statements[at] for at in printing[1:][-4:]):
        core = "\n".join(text(each) for each in shape.statements if each == kept or not is_output(each))
        yield Fit(core, core, "trimmed")
    for function in shape.functions[-2:]:
        if not function.parameters and function.name:
            yield Fit(f"{_with_what_it_uses(shape, function)}\n{function.name}()", code, "trimmed")


def _definitions(shape: Outline, language: Language, task: Task) -> Iterator[Fit]:
    """The definitions alone, for cases that call more than one function, or a class."""
    holders = {function.statement for function in shape.functions}
    kept = [each for each in shape.statements if each in holders or is_import(each) or _is_constant(each, shape)]
    yield Fit(core := "\n".join(map(text, kept)), core)
    wanted = [
        text(field(each, "name")) for each in outline(task.solution, task.language).statements if each.type in CLASSES
    ]
    classes = [each for each in kept if each.type in CLASSES]
    for at, found in enumerate(classes if len(wanted) == 1 else ()):
        core = "\n".join(text(each) for each in kept if each not in classes[at + 1 :])
        name = text(field(found, "name"))
        yield Fit(core if name == wanted[0] else f"{core}\n{SYNTAXES[language].alias(wanted[0], name)}", core)


def _is_constant(statement: Node, shape: Outline) -> bool:
    return any(
        value == sample.value for _, value in assigned(statement) for sample in shape.samples if sample.kind != "any"
    )


def _likeliest_functions(shape: Outline, task: Task) -> list[Function]:
    return sorted(shape.functions, key=lambda function: function.name != task.entry)[:MAX_FUNCTIONS]


def _with_what_it_uses(shape: Outline, function: Function) -> str:
    """A function with what it uses, and without trial calls or other versions of it."""
    rivals = {each.statement for each in shape.functions if each.name == function.name} - {function.statement}
    kept, used = {function.statement}, words(text(function.statement))
    defined = {each: _names_defined(each) - {function.name} for each in shape.statements if each not in rivals}
    while more := [each for each, names in defined.items() if each not in kept and names & used]:
        kept.update(more)
        used |= words(" ".join(map(text, more)))
    local = {*function.parameters, *(name for node in syntax.walk(function.node) for name, _ in assigned(node))}
    return "\n".join(
        text(each)
        for each in shape.statements
        if each == function.statement or (each in kept and not _is_trial_call(each, function, defined[each] <= local))
    )


def _names_defined(statement: Node) -> set[str]:
    if is_import(statement):
        return words(text(statement)) | ({"return"} if "*" in text(statement) else set())
    named = field(field(statement, "definition", "declaration") or statement, "name")
    return {text(named)} if named else {name for name, _ in assigned(statement)}


def _is_trial_call(statement: Node, function: Function, is_shadowed: bool) -> bool:
    if is_import(statement) or not list(assigned(statement)) or "=>" in text(statement):
        return False
    return is_shadowed or bool(re.search(rf"\b(?:{re.escape(function.name)}|input|prompt)\(", text(statement)))


def _uses_entry(statement: Node, task: Task) -> bool:
    return is_output(statement) and bool(task.entry) and f"{task.entry}(" in text(statement)


def _renamed(function: Function, core: str, language: Language, inputs: Sequence[Inputs]) -> Iterator[Fit]:
    """The function under the exercise's name, and with its parameters in any order."""
    name, names = function.name or f"({text(function.node)})", function.parameters
    if (field(function.statement, "definition") or function.statement).type in CLASSES:
        owner = text(field(function.statement, "name"))
        name = SYNTAXES[language].method(owner, name, function.node)
        names = tuple(each for each in names if each != "self")
    is_open = "=" in text(field(function.node, "parameters")) or any(each[:1] in "*." for each in names)
    for given in inputs:
        size = len(given.kinds)
        if len(names) != size and not (is_open or (SYNTAXES[language].takes_any_arguments and given.names)):
            continue
        letters = [f"_{at}" for at in range(size)]
        orders = list(itertools.permutations(letters)) if 1 < size <= 3 and names != given.names else [tuple(letters)]
        # The exercise's name is bound outside, so that a function that calls itself still finds itself.
        getter = _function((), f"{core}\nreturn {name}", language, "outer__")
        for at, order in enumerate(orders):
            call = f"return outer__()({', '.join(order)})"
            wrapper = _function(letters, call, language) if at else SYNTAXES[language].alias(WRAPPER, "outer__()")
            yield Fit(f"{getter}\n{wrapper}\n{given.caller}", core, "order" if at else None)


def _narrowed(function: Function, core: str, code: str, language: Language, inputs: Sequence[Inputs]) -> Iterator[Fit]:
    """A more general function, with a trial call that shows which values make it the answer."""
    if not function.name or code.count(f"{function.name}(") <= core.count(f"{function.name}("):
        return
    calls = [node for node in syntax.walk(syntax.parse(code, language)) if syntax.callee(node) == function.name]
    for call, given in itertools.product(calls[-1:], inputs):
        values = syntax.children(field(call, "arguments"))
        size = len(given.kinds)
        for free in itertools.combinations(range(len(values)), size) if size < len(values) <= 4 else ():
            if all(at in free or literal_kind(value) for at, value in enumerate(values)):
                arguments = ", ".join(f"_{at}" if at in free else text(value) for at, value in enumerate(values))
                wrapper = _function([f"_{at}" for at in free], f"{core}\nreturn {function.name}({arguments})", language)
                yield Fit(f"{wrapper}\n{given.caller}", core, "inputs")


def _completed(
    function: Function, core: str, language: Language, task: Task, inputs: Sequence[Inputs]
) -> Iterator[Fit]:
    """A function that computes the answer, and only prints it or forgets to return it."""
    block = field(function.node, "body")
    statements = syntax.children(block)
    if not task.entry or block is None or block.type not in syntax.BLOCKS or not statements:
        return
    inside = text(block).strip("{}") if LANGUAGES[language].has_braces else text(block)
    script = textwrap.dedent(" " * statements[0].start_point.column + inside.strip())
    if statements[-1].type == "return_statement" or not syntax.is_valid(script, language):
        return
    for given in inputs:
        for body in bodies(script, language, given, is_program=False, parameters=function.parameters):
            if not body.returns:
                yield Fit(f"{_function(body.parameters, body.code, language)}\n{given.caller}", core, "result")


def _function(parameters: Sequence[str], body: str, language: Language, name: str = WRAPPER) -> str:
    return SYNTAXES[language].function(name, parameters, body)
