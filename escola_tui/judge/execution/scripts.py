"""Reads a script or a bare body as a function: which of its names are the inputs, and which value is the result."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from escola_tui.curriculum.task import Language
from escola_tui.judge.execution.inputs import Inputs
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.languages.registry import SYNTAXES
from escola_tui.judge.parsing.outline import Outline, Sample, assigned, literal_kind, operations, outline
from escola_tui.judge.parsing.syntax import FUNCTIONS, PRINTERS, children, field, text

MAX_BINDINGS = 6
MAX_RESULTS = 6
_EMPTY = re.compile(r"""0|\[\]|\{\}|""|''|[Ff]alse|[Tt]rue""")
_LABEL = re.compile(r"""^(["'])[^"']*\1 ?\+ ?""")
_GROWN = {r" ?(?:\+=|\+\+)": "0", r"\.(?:append|push)\(": "[]"}


@dataclass(frozen=True)
class Body:
    """A script read as the body of a function."""

    parameters: tuple[str, ...]
    code: str
    returns: bool
    """As it was written."""
    has_own_names: bool
    """Its inputs are named as in the exercise."""


def bodies(
    script: str, language: Language, given: Inputs, *, is_program: bool, parameters: Sequence[str] | None = None
) -> Iterator[Body]:
    """Each way to read the script as a function of `given`. It has `parameters` if it was a function's body."""
    shape = outline(script, language)
    if len(shape.free) > len(parameters or given.kinds) + 2:
        return
    returns = any(
        node.type == "return_statement" for each in shape.statements for node in syntax.walk(each, skip=FUNCTIONS)
    )
    if parameters is None:
        script = _with_starting_values(script, shape, given, language)
        bindings = _bindings(outline(script, language), given, script, language)
    else:
        bindings = [[Sample(name, "any", shape.statements[0]) for name in parameters]]
        if len(parameters) != len(given.kinds):
            return
    for binding in bindings:
        names = tuple(each.name for each in binding)
        formal = tuple(f"_in{at}" for at in range(len(names)))
        samples = [(each, at) for at, each in enumerate(binding) if each.name not in shape.free and parameters is None]
        edits = [(node, formal[at]) for each, at in samples for node in _places(each, script, language)]
        code = syntax.rewritten(script, edits)
        formal = tuple(formal[at] if (each, at) in samples else each.name for at, each in enumerate(binding))
        own = bool(names) and set(names) == set(given.names)
        if returns or (is_program and re.search(r"\b(?:print|console\.log|write\w*|appendFileSync)\(", code)):
            yield Body(formal, code, returns, own)
        if not returns or parameters is not None:
            for result in itertools.islice(_results(code, language, names, is_program), MAX_RESULTS):
                yield Body(formal, result, returns=False, has_own_names=own)


def is_output(statement: Node) -> bool:
    return statement.type == "expression_statement" and syntax.callee(children(statement)[0]) in PRINTERS


def _places(sample: Sample, script: str, language: Language) -> list[Node]:
    """Where the sample is written. A value that has no name may be written more than once."""
    if sample.name:
        return [sample.value]
    return [node for node in syntax.walk(syntax.parse(script, language)) if text(node) == text(sample.value)]


def _with_starting_values(script: str, shape: Outline, given: Inputs, language: Language) -> str:
    """The script with a start for each counter or list whose start was only said in words."""
    for name in shape.free if len(shape.free) > len(given.kinds) else ():
        for use, start in _GROWN.items():
            if re.search(rf"\b{re.escape(name)}{use}", script) and name not in given.names:
                script = f"{SYNTAXES[language].declaration}{name} = {start};\n{script}"
                break
    return script


def _bindings(shape: Outline, given: Inputs, script: str, language: Language) -> Sequence[Sequence[Sample]]:
    """Ways to choose a variable for each input. Names with no value must all be chosen."""
    size = len(given.kinds)
    if len(shape.free) > size or not shape.statements:
        return []
    free = [Sample(name, "any", shape.statements[0]) for name in shape.free]
    samples = [each for each in shape.samples if each.name not in shape.free]
    pool = [*free, *sorted(samples, key=lambda each: bool(_EMPTY.fullmatch(text(each.value))))[: size + 2]]
    if sum(not _EMPTY.fullmatch(text(each.value)) for each in pool) < size and operations(script, language) > 2:
        unnamed = _unnamed(script, language, {each.value for each in samples})
        pool += [each for each in unnamed if any(_is_alike(each.kind, kind) for kind in given.kinds)][:3]
    if size > 4:
        by_name = {each.name: each for each in pool}
        return [[by_name[name] for name in given.names] if set(given.names) == by_name.keys() else pool[:size]]

    def suits(choice: Sequence[Sample]) -> bool:
        kinds = zip(choice, given.kinds, strict=True)
        return all(each in choice for each in free) and all(_is_alike(each.kind, kind) for each, kind in kinds)

    def unlikeliness(choice: Sequence[Sample]) -> int:
        named = sum(each.name == name for each, name in zip(choice, given.names, strict=False))
        return sum(bool(_EMPTY.fullmatch(text(each.value))) for each in choice) - 2 * named

    return sorted(filter(suits, itertools.permutations(pool, size)), key=unlikeliness)[:MAX_BINDINGS]


def _is_alike(one: str, other: str) -> bool:
    return one == other or "any" in (one, other)


def _unnamed(script: str, language: Language, named: set[Node]) -> list[Sample]:
    """A list or a text written where it is used, as in `for n in [3, 8, 5]`."""
    literals = frozenset({"list", "array", "string", "dictionary", "object"})
    nodes = [node for node in syntax.walk(syntax.parse(script, language), skip=literals) if node not in named]
    found = {text(node): node for node in nodes if node.type in literals and literal_kind(node) and len(text(node)) > 4}
    if re.search(r"\b(?:for|while)\b", script):
        found |= {text(node): node for node in nodes if literal_kind(node) == "number" and text(node) not in "01"}
    return [Sample("", literal_kind(node), node) for node in found.values()]


def _results(code: str, language: Language, inputs: Sequence[str], is_program: bool) -> Iterator[str]:
    """The code, ending with each value that may be its answer."""
    shape = outline(code, language)
    outputs = [node for each in shape.statements for node in syntax.walk(each, skip=FUNCTIONS) if is_output(node)]
    if is_program and outputs:
        return
    if any(node not in shape.statements for node in outputs):
        yield syntax.rewritten(code, [(node, f"return {_shown(node)};") for node in outputs])
    without_output = [syntax.nothing(language) if is_output(each) else text(each) for each in shape.statements]
    values = [(at, _shown(each)) for at, each in enumerate(shape.statements) if _has_value(each)]
    for at, value in values[::-1][:3]:
        yield "\n".join([*without_output[:at], f"return {value}"])
    for at, each in list(enumerate(shape.statements))[-1:]:
        if each.type == "if_statement" and outputs:
            # A yes or a no, told in a message.
            yield "\n".join([*without_output[:at], f"return {text(field(each, 'condition'))}"])
    names = [name for each in shape.statements for name, _ in assigned(each)]
    # A name set in both branches of an `if` is not at the top.
    names += re.findall(r"(?m)(?:^ +|\) |else )(\w+) = ", code)[-1:]
    last_use = {name: max(each.start() for each in re.finditer(rf"{re.escape(name)}(?!\w)", code)) for name in names}
    for name in sorted(last_use, key=lambda name: (name in inputs, -last_use[name]))[:3]:
        yield "\n".join([*without_output, f"return {name}"])


def unlabelled(code: str, language: Language) -> str:
    """The program printing its values without the words around them."""
    calls = [node for node in syntax.walk(syntax.parse(code, language)) if syntax.callee(node) in PRINTERS]
    edits = []
    for arguments in filter(None, (field(call, "arguments") for call in calls)):
        holes = [node for node in syntax.walk(arguments) if node.type in ("interpolation", "template_substitution")]
        values = [children(hole)[0] for hole in holes] or [
            each for each in children(arguments) if not literal_kind(each)
        ]
        if len(values) == 1:
            edits.append((arguments, f"({re.sub(_LABEL, '', text(values[0]))})"))
    return syntax.rewritten(code, edits)


def _has_value(statement: Node) -> bool:
    return statement.type == "expression_statement" and not re.search("assignment|update", children(statement)[0].type)


def _shown(statement: Node) -> str:
    value = children(statement)[0]
    if is_output(statement):
        shown = [each for each in children(field(value, "arguments")) if each.type != "keyword_argument"]
        value = shown[-1] if shown else value
    return f"({text(value)})"
