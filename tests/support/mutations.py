"""Small changes to a program, of the kinds that a weak set of cases would miss."""

from dataclasses import dataclass

from escola_tui.runner.constructs.finder import part, text
from escola_tui.runner.constructs.javascript import JavaScriptFinder
from escola_tui.runner.constructs.python import PythonFinder

FLIPPED = {
    **{"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "!=", "!=": "==", "===": "!==", "!==": "==="},
    **{"in": "not in", "not in": "in", "is": "is not", "is not": "is"},
}
BOUND = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
SWAPPED = {
    **{"+": "-", "-": "+", "*": "/", "/": "*", "//": "/", "%": "/", "**": "*"},
    **{"+=": "-=", "-=": "+=", "*=": "/=", "/=": "*=", "//=": "/=", "++": "--", "--": "++"},
    **{"and": "or", "or": "and", "&&": "||", "||": "&&"},
}
OPERATIONS = {
    *("comparison_operator", "binary_operator", "boolean_operator", "augmented_assignment"),
    *("binary_expression", "augmented_assignment_expression", "update_expression"),
}
# Calls whose numbers are bounds.
RANGES = ("range", "slice", "substring", "splice")


@dataclass(frozen=True)
class Mutant:
    kind: str
    code: str
    line: int
    before: str
    after: str


def mutants_of(code, language):
    source = code.encode()
    finder = (PythonFinder if language == "python" else JavaScriptFinder)(code)
    mutants = {}
    for node, _ in finder.walk():
        for kind, target, replacement in changes(node, language):
            mutated = (source[: target.start_byte] + replacement.encode() + source[target.end_byte :]).decode()
            row = target.start_point[0]
            before, after = (each.split("\n")[row].strip() for each in (code, mutated))
            if mutated != code:
                mutants.setdefault(mutated, Mutant(kind, mutated, row + 1, before, after))
    return list(mutants.values())


def changes(node, language):
    """The kind of each change that can be made at a node, the node that it replaces, and with what."""
    never = "False" if language == "python" else "false"
    if node.type in OPERATIONS:
        for operator in node.children_by_field_name("operators") or node.children_by_field_name("operator"):
            for kind, table in (
                ("flipped comparison", FLIPPED),
                ("bound off by one", BOUND),
                ("swapped operator", SWAPPED),
            ):
                if operator.type in table and (language == "python" or operator.type != "in"):
                    yield kind, operator, table[operator.type]
    match node.type:
        case "integer" | "number" if text(node).isdigit() and is_bound(node):
            yield "bound off by one", node, str(int(text(node)) + 1)
            yield "bound off by one", node, str(int(text(node)) - 1)
        case "call" if text(part(node, "function")) == "range":
            arguments = part(node, "arguments").named_children
            for end in arguments[:2][-1:]:
                if end.type != "integer":
                    yield "bound off by one", end, f"{text(end)} - 1"
        case "if_statement" | "elif_clause" | "ternary_expression":
            condition = part(node, "condition")
            yield "dropped branch", condition, f"({never})" if text(condition).startswith("(") else never
        case "conditional_expression":
            yield "dropped branch", node.named_children[1], never
            yield "dropped branch", node.named_children[1], "True"
        case "if_clause":
            yield "dropped branch", node.named_children[0], "True"
        case "else_clause" if node.parent.type == "if_statement" and node.named_children[0].type != "if_statement":
            yield "dropped branch", node.children[0], "elif False" if language == "python" else "else if (false)"
        case "switch_case":
            yield "dropped branch", part(node, "value"), "NaN"
        case "break_statement" | "continue_statement" if node.parent.type not in ("switch_case", "switch_default"):
            yield "dropped branch", node, "pass" if language == "python" else "{}"
    if node.type == "ternary_expression":
        yield "dropped branch", part(node, "condition"), "true"


def is_bound(number):
    """In an ordering, an index, a slice, a range or the start of a three-part loop, perhaps as `n - 1`."""
    node = number.parent
    while node.type in ("unary_operator", "unary_expression", "parenthesized_expression") or operators(node) & {
        "+",
        "-",
    }:
        node = node.parent
    if node.type in ("argument_list", "arguments"):
        return text(part(node.parent, "function")).rpartition(".")[2] in RANGES
    if node.type == "variable_declarator":
        return node.parent.parent.type == "for_statement"
    return node.type in ("subscript", "subscript_expression", "slice") or bool(operators(node) & FLIPPED.keys())


def operators(node):
    return {child.type for child in node.children if not child.is_named} if node.type in OPERATIONS else set()
