"""Adds probes to JavaScript, so that it tells `harness/tracer.js` each step that it takes.

Text is only ever inserted, and never a line break, so every line keeps its number. `$$file` stands for the file, and
`$$call` for the running call of a function. A probe hands over one small function for each variable in sight.
"""

from dataclasses import dataclass, field, replace

from tree_sitter import Node

from escola_tui.runner.syntax_tree import line_of, parse_tree, parts, text
from escola_tui.runner.tracing.scopes import (
    FUNCTIONS,
    Scope,
    block_scope,
    bound_by,
    file_scope,
    function_scope,
)
from escola_tui.runner.tracing.sites import Site

# Statements that do nothing at the place where they stand.
_SILENT = {
    *("comment", "html_comment", "hash_bang_line", "empty_statement", "statement_block", "import_statement"),
    *("function_declaration", "generator_function_declaration"),
}
_PLAIN = {
    "return_statement": "return",
    "break_statement": "break",
    "continue_statement": "continue",
    "throw_statement": "raise",
    "try_statement": "try",
    "switch_statement": "switch",
    "for_in_statement": "loop",
    "for_statement": "loop",
    "do_statement": "loop",
}


@dataclass
class Instrumented:
    """The code with its probes, and what the numbers in them stand for."""

    pieces: list[str]
    """The student's text and the inserted text, in turns."""
    sites: list[Site] = field(default_factory=list)
    scopes: list[list[str]] = field(default_factory=list)
    """By site: the names whose values its probe hands over."""
    functions: dict[int, str] = field(default_factory=dict)
    """The name of the function that starts at a site."""
    assigned: list[str] = field(default_factory=list)
    """Names that are given a value, and so may be globals that nothing declares."""


def instrument(code: str) -> Instrumented:
    """Code that the parser can't read whole is left as it is, and runs with no steps."""
    source = code.encode(errors="replace")
    program = parse_tree(code, "javascript")
    if program.has_error:
        return Instrumented([code])
    try:
        return _Instrumenter(source).run(program)
    except RecursionError:
        return Instrumented([code])


class _Instrumenter:
    """Walks the tree in the order of the text, so that insertions at one offset nest as they should."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._done = 0
        self._result = Instrumented([])
        self._owner = "$$file"

    def run(self, program: Node) -> Instrumented:
        scope = file_scope(program)
        self._statements(program.named_children[len(_directives(program)) :], scope)
        end = len(self._source)
        site = self._site(Site(self._source.rstrip().count(b"\n") + 1), scope, end)
        self._insert(end, f"\n;$$file.look({site});")
        return self._result

    def _insert(self, offset: int, probe: str) -> None:
        self._result.pieces += [self._source[self._done : offset].decode(), probe]
        self._done = offset

    def _site(self, site: Site, scope: Scope, offset: int) -> str:
        """Number a site, and give the arguments of its probe."""
        names = scope.in_sight(offset)
        self._result.sites.append(site)
        self._result.scopes.append(names)
        return f"{len(self._result.sites) - 1},[{','.join(f'()=>{name}' for name in names)}]"

    def _probe(self, node: Node, scope: Scope, action: str, subject: str = "") -> str:
        return f"{self._owner}.at({self._site(Site(line_of(node), action, subject), scope, node.start_byte)})"

    def _statements(self, statements: list[Node], scope: Scope) -> None:
        for statement in statements:
            if described := _describe(statement):
                self._insert(statement.start_byte, f";{self._probe(statement, scope, *described)};")
            self._visit(statement, scope)

    def _visit(self, node: Node, scope: Scope) -> None:
        match node.type:
            case kind if kind in FUNCTIONS:
                self._function(node, scope)
            case "statement_block":
                self._statements(node.named_children, block_scope(node.named_children, scope))
            case "if_statement" | "while_statement" | "do_statement":
                self._conditional(node, scope)
            case "for_statement":
                self._for(node, scope)
            case "for_in_statement":
                self._for_each(node, scope)
            case "switch_body":
                self._switch(node, scope)
            case "try_statement":
                self._try(node, scope)
            case "return_statement":
                self._return(node, scope)
            case "await_expression" | "yield_expression":
                self._pause(node, scope)
            case "class_body":
                self._class(node, scope)
            case kind:
                if kind == "assignment_expression":
                    self._result.assigned += bound_by(node.child_by_field_name("left"))
                for child in node.named_children:
                    self._visit(child, scope)

    def _block(self, body: Node, scope: Scope, before: str = "", after: str = "") -> None:
        """The body of a condition or a loop, which gets braces in case it is a lone statement."""
        self._insert(body.start_byte, "{" + before)
        self._statements([body], scope)
        self._insert(body.end_byte, after + "}")

    def _test(self, condition: Node, scope: Scope, action: str) -> int:
        site = len(self._result.sites)
        self._insert(condition.start_byte, self._probe(condition, scope, action, text(condition)) + ",")
        self._visit(condition, scope)
        return site

    def _guards(self, site: int, first: int, end: int) -> None:
        self._result.sites[site] = replace(self._result.sites[site], body=range(first, end))

    def _conditional(self, node: Node, scope: Scope) -> None:
        sites, condition = self._result.sites, parts(_child(node, "condition"))[0]
        if node.type == "do_statement":
            first = len(sites)
            self._block(_child(node, "body"), scope)
            site = self._test(condition, scope, "while")
            self._guards(site, first, site)
            return
        is_if = node.type == "if_statement"
        site = self._test(condition, scope, "if" if is_if else "while")
        first = len(sites)
        self._block(_child(node, "consequence" if is_if else "body"), scope)
        self._guards(site, first, len(sites))
        if otherwise := node.child_by_field_name("alternative"):
            self._block(parts(otherwise)[0], scope)

    def _for(self, node: Node, outer: Scope) -> None:
        start, condition = _child(node, "initializer"), _child(node, "condition")
        scope = block_scope([start], outer)
        self._visit(start, scope)
        if condition.type == "empty_statement":
            site = len(self._result.sites)
            self._insert(condition.start_byte, self._probe(condition, scope, "while", "true") + ",true")
        else:
            site = self._test(condition, scope, "while")
        if advance := node.child_by_field_name("increment"):
            self._test(advance, scope, "advance")
        first = len(self._result.sites)
        self._block(_child(node, "body"), scope)
        self._guards(site, first, len(self._result.sites))

    def _for_each(self, node: Node, outer: Scope) -> None:
        target, items = _child(node, "left"), _child(node, "right")
        declares = text(node.child_by_field_name("kind")) in ("let", "const")
        scope = Scope(dict.fromkeys(bound_by(target) if declares else (), 0), outer)
        self._result.assigned += bound_by(target)
        waits = any(child.type == "await" for child in node.children)
        self._visit(target, outer)
        if waits:
            self._wrap(items, outer, f' {self._owner}.pause("",(', "))")
        else:
            self._visit(items, outer)
        before = self._probe(node, scope, "item", text(target)) + ";"
        if waits:
            self._block(_child(node, "body"), scope, before + "try{", f"}}finally{{{self._owner}.pause()}}")
        else:
            self._block(_child(node, "body"), scope, before)

    def _switch(self, body: Node, outer: Scope) -> None:
        cases = parts(body)
        scope = block_scope([each for case in cases for each in case.children_by_field_name("body")], outer)
        for case in cases:
            if value := case.child_by_field_name("value"):
                self._visit(value, scope)
            self._statements(case.children_by_field_name("body"), scope)

    def _try(self, node: Node, scope: Scope) -> None:
        self._wrap(_child(node, "body"), scope, "{try", self._report_error() + "}")
        if handler := node.child_by_field_name("handler"):
            caught = Scope(dict.fromkeys(bound_by(handler.child_by_field_name("parameter")), 0), scope)
            self._block(_child(handler, "body"), caught, self._probe(handler, caught, "catch") + ";")
        if finalizer := node.child_by_field_name("finalizer"):
            self._visit(finalizer, scope)

    def _report_error(self) -> str:
        return f"catch($$error){{{self._owner}.raise($$error);throw $$error}}"

    def _wrap(self, node: Node, scope: Scope, before: str, after: str) -> None:
        self._insert(node.start_byte, before)
        self._visit(node, scope)
        self._insert(node.end_byte, after)

    def _return(self, node: Node, scope: Scope) -> None:
        for value in parts(node):
            self._wrap(value, scope, f" {self._owner}.gives({len(self._result.sites) - 1},(", "))")

    def _pause(self, node: Node, scope: Scope) -> None:
        kind = node.children[0].type
        if any(child.type == "*" for child in node.children):
            kind = ""
        # The engine quotes `(await x).y()` in its errors, so that form is left as it is.
        resumes = node.parent is not None and node.parent.type != "parenthesized_expression"
        self._insert(node.start_byte, f" {self._owner}.resume(" if resumes else "")
        if operands := parts(node):
            self._wrap(operands[0], scope, f' {self._owner}.pause("{kind}",(', "))")
        else:
            self._insert(node.end_byte, f' {self._owner}.pause("{kind}")')
        self._insert(node.end_byte, ")" if resumes else "")

    def _class(self, body: Node, scope: Scope) -> None:
        fields = (member.child_by_field_name("property") for member in body.named_children)
        private = [text(name) for name in fields if name and name.type == "private_property_identifier"]
        if private:
            readers = ",".join(f'["{name}",it=>{name} in it&&[it.{name}]]' for name in private)
            self._insert(body.start_byte + 1, f"static{{$$file.fields(this.prototype,[{readers}])}}")
        for member in body.named_children:
            self._visit(member, scope)

    def _function(self, node: Node, outer: Scope) -> None:
        body = _child(node, "body")
        for part in node.named_children:
            if part != body:
                self._visit(part, outer)
        scope = function_scope(node, outer)
        site = len(self._result.sites)
        self._result.functions[site] = _name_of(node)
        opening = f";const $$call=$$file.enter({self._site(Site(line_of(node)), scope, body.start_byte)});try{{"
        owner, self._owner = self._owner, "$$call"
        closing = f"}}{self._report_error()}finally{{$$call.exit()}}"
        if body.type == "statement_block":
            directives = _directives(body)
            self._insert(directives[-1].end_byte if directives else body.start_byte + 1, opening)
            inner = block_scope(body.named_children, scope)
            self._statements(body.named_children[len(directives) :], inner)
            last = self._site(Site(body.end_point[0] + 1), inner, body.end_byte)
            self._insert(body.end_byte - 1, f";$$call.look({last}){closing}")
        else:
            self._wrap(body, scope, f"{{{opening}return $$call.gives({site},(", f")){closing}}}")
        self._owner = owner


def _child(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child is not None
    return child


def _directives(body: Node) -> list[Node]:
    """The start of a file or a function up to its last `"use strict"`, which counts only if no code comes before."""
    count = 0
    for index, node in enumerate(body.named_children):
        if node.type == "expression_statement" and node.named_children[0].type == "string":
            count = index + 1
        elif node.type not in ("comment", "hash_bang_line"):
            break
    return body.named_children[:count]


def _describe(node: Node) -> tuple[str, str] | None:
    """The action and subject of a statement's probe, or None if it gets none before it."""
    match node.type:
        case "if_statement" | "while_statement":
            return None  # Its probe is in the condition.
        case "labeled_statement":
            return _describe(_child(node, "body"))
        case "export_statement":
            declaration = node.child_by_field_name("declaration")
            return _describe(declaration) if declaration else None
        case "lexical_declaration" | "variable_declaration":
            has_value = any(each.child_by_field_name("value") for each in node.named_children)
            return "assign" if has_value else "declare", ", ".join(bound_by(node))
        case "class_declaration":
            return "class", text(node.child_by_field_name("name"))
        case "expression_statement":
            return _describe_expression(node.named_children[0])
    return None if node.type in _SILENT else (_PLAIN.get(node.type, "run"), "")


def _describe_expression(node: Node) -> tuple[str, str]:
    match node.type:
        case "assignment_expression":
            return "assign", text(node.child_by_field_name("left"))
        case "augmented_assignment_expression" | "update_expression":
            return "update", text(node.named_children[0])
        case "call_expression":
            function = text(node.child_by_field_name("function"))
            return ("print", "") if function in ("console.log", "process.stdout.write") else ("call", function)
    return "run", ""


def _name_of(function: Node) -> str:
    """Its own name or the one that it is stored under, after its class's. A function with neither is `=>`."""
    name, holder = function.child_by_field_name("name"), function.parent
    if name is None and holder is not None:
        key = {"variable_declarator": "name", "pair": "key", "assignment_expression": "left"}
        name = holder.child_by_field_name(key.get(holder.type, "property"))
        if holder.type == "member_expression":
            name = None
    owner = holder.parent if holder and holder.type == "class_body" else None
    prefix = text(owner.child_by_field_name("name")) if owner else ""
    return ".".join(filter(None, [prefix, text(name)])) or "=>"
