"""A JavaScript failure's syntax tree, and the values that can be followed through it.

Node keeps no variables once an error has unwound the stack. So a value is known from the expression that made it:
a declaration, the argument of a call, or the argument of the failing case.
"""

import json
import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from escola_tui.runner.feedback.causes.evidence import CauseRegister, CodeEvidence
from escola_tui.runner.feedback.causes.spelling import words
from escola_tui.runner.syntax_tree import line_of, parse_tree, parts, text

FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")
LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
CHANGES = ("assignment_expression", "augmented_assignment_expression", "update_expression")
STRING_METHODS = words(
    "toUpperCase toLowerCase trim split charAt startsWith endsWith replace replaceAll repeat padStart padEnd substring"
)
ARRAY_METHODS = words("push pop shift unshift splice sort reverse join map filter reduce forEach find some every")
SHARED_METHODS = ["includes", "indexOf", "slice", "concat", "at", "toString"]
_KINDS = {"string": "str", "template_string": "str", "number": "number", "array": "array", "object": "object"}
_RESULTS = {
    **dict.fromkeys([*STRING_METHODS, "String", "toFixed", "join", "toString", "readFileSync", "question"], "str"),
    **dict.fromkeys(["Number", "parseInt", "parseFloat"], "number"),
    **dict.fromkeys(["split", "filter", "map"], "array"),
}
_MAX_STEPS = 8


NOTHING = parse_tree("", "javascript")


def part(node: Node, *fields: str) -> Node:
    """The child at this path, or `NOTHING`."""
    for name in fields:
        node = node.child_by_field_name(name) or NOTHING
    return node


def parent(node: Node) -> Node:
    return node.parent or NOTHING


def within(node: Node, *kinds: str) -> list[Node]:
    found, waiting = [], [node]
    while waiting:
        node = waiting.pop()
        if node.type in kinds:
            found.append(node)
        waiting.extend(reversed(node.named_children))
    return found


def around(node: Node, *kinds: str) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        if node.type in kinds:
            yield node


def holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def called(node: Node) -> str:
    """The name of the function or method, if this is a call."""
    function = part(node, "function")
    return text(part(function, "property")) or text(function)


def parameters(function: Node) -> list[str]:
    return [text(it) for it in parts(part(function, "parameters"))] or text(part(function, "parameter")).split()


def name_of(function: Node) -> str:
    return text(part(function, "name")) or text(part(parent(function), "name"))


def gives_nothing(function: Node) -> bool:
    """Whether this function has a body in braces, and no `return` with a value."""
    returns = [
        it for it in within(function, "return_statement") if parts(it) and next(around(it, *FUNCTIONS)) == function
    ]
    return part(function, "body").type == "statement_block" and not returns


def changed(node: Node) -> str:
    """What an assignment or an increment changes."""
    return text(part(node, "left")) or text(part(node, "argument"))


class JavaScriptEvidence(CodeEvidence):
    """A failure of JavaScript code."""

    @cached_property
    def tree(self) -> Node:
        return parse_tree(self.code, "javascript")

    @cached_property
    def functions(self) -> dict[str, Node]:
        return {name_of(it): it for it in self.all(*FUNCTIONS) if name_of(it)}

    def all(self, *kinds: str) -> list[Node]:
        return within(self.tree, *kinds)

    def on_line(self, *kinds: str) -> list[Node]:
        return [it for it in self.all(*kinds) if line_of(it) <= self.line <= it.end_point[0] + 1]

    def declarations(self, name: str) -> list[Node]:
        return [it for it in self.all("variable_declarator") if text(part(it, "name")) == name]

    def changes(self, name: str) -> list[Node]:
        return [it for it in self.all(*CHANGES) if changed(it) == name]

    def origin(self, node: Node) -> Node:
        """The expression that made this value, as far as it can be followed."""
        for _ in range(_MAX_STEPS):
            earlier = self._step_back(node)
            if earlier is NOTHING:
                break
            node = earlier
        return node

    def _step_back(self, node: Node) -> Node:
        name = text(node)
        if node.type == "parenthesized_expression":
            return parts(node)[0]
        if node.type == "member_expression":
            return self.members(part(node, "object")).get(text(part(node, "property")), NOTHING)
        if node.type == "subscript_expression" and (whole := self.origin(part(node, "object"))).type == "array":
            index = text(part(node, "index"))
            return next(iter(parts(whole)[int(index) if index.isdecimal() else 0 :]), NOTHING)
        if node.type != "identifier":
            return NOTHING
        if assigned := [it for it in self.changes(name) if it.type == "assignment_expression"]:
            is_last = len(assigned) == 1 and assigned[0].end_byte <= node.start_byte
            return part(assigned[0], "right") if is_last else NOTHING
        for outer in around(node, *FUNCTIONS, "for_in_statement"):
            if name in parameters(outer):
                return self._argument(outer, parameters(outer).index(name))
            if text(part(outer, "left")) == name and text(part(outer, "operator")) == "of":
                whole = self.origin(part(outer, "right"))
                return next(iter(parts(whole)), NOTHING) if whole.type == "array" else NOTHING
        declared = self.declarations(name)
        is_earlier = len(declared) == 1 and not holds(declared[0], node)
        return part(declared[0], "value") if is_earlier else NOTHING

    def _argument(self, function: Node, index: int) -> Node:
        case, calls = self.failure.case, self.calls(name_of(function))
        if case and case.args is not None and name_of(function) == self.failure.entry:
            given = parts(within(parse_tree(json.dumps(case.args, ensure_ascii=False), "javascript"), "array")[0])
        else:
            given = parts(part(calls[0], "arguments")) if len(calls) == 1 else []
        return given[index] if index < len(given) else NOTHING

    def calls(self, name: str) -> list[Node]:
        return [it for it in self.all("call_expression") if called(it) == name]

    def members(self, node: Node) -> dict[str, Node]:
        """The properties that this object was written with."""
        origin = self.origin(node)
        entries = parts(origin) if origin.type == "object" else []
        return {text(part(it, "key")).strip("\"'") or name_of(it) or text(it): part(it, "value") for it in entries}

    def size(self, node: Node) -> int | None:
        """The length of an array or a text that was written out and never grows."""
        origin = self.origin(node)
        if re.search(rf"{re.escape(text(node))}(\.(push|pop|shift|unshift|splice)\(|\[.*\] *=[^=])", self.masked):
            return None
        if origin.type == "string" and "\\" not in text(origin):
            return len(text(origin)) - 2
        return len(parts(origin)) if origin.type == "array" and "..." not in text(origin) else None

    def kind(self, node: Node) -> str:
        origin = self.origin(node)
        if origin.type == "call_expression":
            return _RESULTS.get(called(origin), "")
        if origin.type == "new_expression":
            return {"Set": "Set", "Map": "Map"}.get(text(part(origin, "constructor")), "")
        return "str" if self.is_typed_in(node) else _KINDS.get(origin.type, "")

    def is_typed_in(self, node: Node) -> bool:
        """Whether this came from the arguments or the keyboard, unconverted."""
        origin = self.origin(node)
        if origin.type == "subscript_expression":
            whole = text(self.origin(part(origin, "object")))
            return bool(re.search(r"process\.argv|\.split\(", whole)) and ".map(" not in whole
        name = re.escape(text(origin))
        if origin.type == "identifier":
            pattern = (
                rf"\[[^\]=]*\b{name}\b[^\]=]*\] *= *(?!.*\.map\().*(argv|\.split\()|(question"
                rf"|\.on)\(.*, *(function *)?\(?{name}\b"
            )
            return not self.changes(text(origin)) and bool(re.search(pattern, self.masked))
        return bool(re.fullmatch(r"(await )?[\w.()\"']*(readFileSync|question)\([^()]*\)(\.trim\(\))?", text(origin)))


JAVASCRIPT = CauseRegister[JavaScriptEvidence]()
