"""JavaScript's constructs, as Node runs it."""

from collections.abc import Iterator

from tree_sitter import Node

from escola_tui.runner.constructs.finder import SHARED_SYNTAX, ConstructFinder, Scope, kind, names, part
from escola_tui.runner.syntax_tree import text

_BY_NODE = {
    "lexical_declaration": "variable",
    "variable_declaration": "variable",
    "true": "boolean",
    "false": "boolean",
    "null": "null",
    "undefined": "null",
    "if_statement": "if",
    "else_clause": "else",
    "ternary_expression": "conditional-expression",
    "while_statement": "while",
    "do_statement": "do-while",
    "for_statement": "for",
    "switch_statement": "switch",
    "break_statement": "break",
    "continue_statement": "continue",
    "function_declaration": "function",
    "generator_function_declaration": "function",
    "method_definition": "function",
    "function_expression": "function-expression",
    "arrow_function": "arrow-function",
    "return_statement": "return",
    "assignment_pattern": "default-parameter",
    "subscript_expression": "index",
    "try_statement": "try",
    "throw_statement": "throw",
    "class_declaration": "class",
    "class": "class",
    "class_heritage": "inheritance",
    "array_pattern": "unpacking",
    "object_pattern": "unpacking",
    "spread_element": "spread",
    "rest_pattern": "spread",
    "import_statement": "import",
    "template_string": "template-literal",
    "array": "array",
    "object": "object",
    "new_expression": "new",
    "await_expression": "await",
    "optional_chain": "optional-chaining",
    "regex": "regex",
    "augmented_assignment_expression": "augmented-assignment",
    "update_expression": "augmented-assignment",
}
_BY_OPERATOR = {
    **dict.fromkeys("+-*/", "arithmetic"),
    **dict.fromkeys(names("< <= > >= == != === !=="), "comparison"),
    **dict.fromkeys(names("&& || !"), "logic"),
    **{"%": "modulo", "**": "power", "??": "nullish", "in": "in", "typeof": "typeof", "delete": "delete"},
}
_LISTED = {
    "console": names("log error warn info debug table dir time timeEnd assert clear count group groupEnd trace"),
    "JSON": names("parse stringify"),
    "Math": names("""abs ceil floor round trunc sign max min pow sqrt cbrt random hypot exp log log2 log10 log1p expm1
        sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh imul clz32 fround PI E LN2 LN10 LOG2E LOG10E
        SQRT2 SQRT1_2"""),
    "Promise": names("all allSettled any race resolve reject withResolvers"),
}
_GLOBALS = names("process Object Array Number String Date Symbol Intl Reflect Buffer") | set(_LISTED)
_MODULES = names("fs path os readline util events assert url crypto timers child_process http https stream turtle")
_PATTERNS = names("formal_parameters array_pattern object_pattern rest_pattern")


class JavaScriptFinder(ConstructFinder):
    """Finds the constructs of JavaScript code."""

    LANGUAGE = "javascript"
    SYNTAX = names(SHARED_SYNTAX) | {*_BY_NODE.values(), *_BY_OPERATOR.values(), "for-of", "for-in", "async"}
    FUNCTIONS = names("""Number String Boolean Array Object BigInt Symbol Map Set WeakMap WeakSet Date Promise RegExp
        URL Function parseInt parseFloat isNaN isFinite setTimeout setInterval setImmediate clearTimeout clearInterval
        queueMicrotask structuredClone encodeURIComponent decodeURIComponent fetch eval""")
    MEMBERS = names("""length size message at concat copyWithin entries every fill filter find findIndex findLast
        findLastIndex flat flatMap forEach includes indexOf join keys lastIndexOf map pop push reduce reduceRight
        reverse shift slice some sort splice toReversed toSorted toSpliced unshift values with charAt charCodeAt
        codePointAt endsWith localeCompare match matchAll normalize padEnd padStart repeat replace replaceAll search
        split startsWith substr substring toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase trim trimEnd
        trimStart toFixed toPrecision toString toLocaleString hasOwnProperty then catch finally get set has add delete
        clear test exec call apply bind getTime getFullYear getMonth getDate getDay getHours getMinutes getSeconds
        toISOString toLocaleDateString on once question close""")
    FUNCTION_NODES = names(
        "function_declaration generator_function_declaration function_expression arrow_function method_definition"
    )
    LITERAL_NODES = names("string template_string array regex")

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.caught: set[str] = set()
        self.has_collection = False

    @classmethod
    def module_members(cls) -> dict[str, frozenset[str]]:
        return _LISTED

    @classmethod
    def is_module(cls, name: str) -> bool:
        return name in _GLOBALS or name in _MODULES

    def learn(self, node: Node, scope: Scope) -> None:
        name = text(part(node, "name"))
        match node.type:
            case "function_declaration" | "generator_function_declaration" | "class_declaration":
                self.define(name, scope, can_be_called=True)
                self.function_names[node.id] = name
            case "function_expression" if name:
                self.function_names[node.id] = name
            case "method_definition":
                self.own_members.add(name)
                self.function_names[node.id] = f"this.{name}"
            case "formal_parameters":
                self._bind(node, scope)
            case "arrow_function":
                self._bind(part(node, "parameter"), (*scope, node.id))
            case "for_in_statement":
                self._bind(part(node, "left"), scope)
            case "catch_clause":
                self.caught.add(text(part(node, "parameter")))
            case "variable_declarator":
                self._assigned(part(node, "name"), part(node, "value"), scope)
            case "assignment_expression":
                self._assigned(part(node, "left"), part(node, "right"), scope)
            case "pair" | "field_definition":
                self.own_members.add(text(part(node, "key") or part(node, "property")).strip("\"'"))
            case "shorthand_property_identifier":
                self.own_members.add(text(node))
            case "import_statement":
                self.imported.update(_imports(node))
            case "new_expression" if text(part(node, "constructor")) in ("Map", "Set"):
                self.has_collection = True
            case "call_expression":
                self.calls.append((scope, text(part(node, "function")), node))

    def uses(self, node: Node, scope: Scope) -> Iterator[str]:
        if name := _BY_NODE.get(node.type):
            yield name
        if node.type in self.FUNCTION_NODES and any(child.type == "async" for child in node.children):
            yield "async"
        operator = text(part(node, "operator"))
        match node.type:
            case "binary_expression" | "unary_expression" if operator in _BY_OPERATOR:
                yield _BY_OPERATOR[operator]
            case "augmented_assignment_expression" if operator[:-1] in _BY_OPERATOR:
                yield _BY_OPERATOR[operator[:-1]]
            case "assignment_expression" if kind(part(node, "left")) == "identifier":
                yield "variable"
            case "for_in_statement":
                yield "for-of" if operator == "of" else "for-in"
            case "call_expression" if text(part(node, "function")) in ("require", "import"):
                yield "import"
            case "identifier" | "shorthand_property_identifier_pattern":
                yield from self._name(node, scope)
            case "member_expression":
                yield from self._member(node, scope)

    def _assigned(self, target: Node | None, value: Node | None, scope: Scope) -> None:
        if target is None:
            return
        if kind(value) in self.LITERAL_NODES:
            self.literals.add(text(target))
        if value is not None and value.type in self.FUNCTION_NODES:
            self.function_names[value.id] = text(target)
        if target.type == "member_expression":
            self.own_members.add(text(part(target, "property")))
        elif not (module := self._module(value, scope)):
            self._bind(target, scope)
        elif target.type == "identifier":
            self.imported[text(target)] = module
        else:
            for item in target.named_children:
                self.imported[text(part(item, "value") or item)] = f"{module}.{text(part(item, 'key') or item)}"

    def _bind(self, target: Node | None, scope: Scope) -> None:
        targets = [target]
        for each in targets:
            if kind(each) in ("identifier", "shorthand_property_identifier_pattern"):
                self.define(text(each), scope, can_be_called=True)
            elif each is not None and each.type in _PATTERNS:
                targets.extend(each.named_children)
            elif each is not None:
                targets.append(part(each, "left") or part(each, "value"))

    def _module(self, node: Node | None, scope: Scope) -> str:
        """The module or global object that an expression stands for, if any."""
        if kind(node) == "member_expression" and text(part(node, "property")) == "promises":
            node = part(node, "object")
        name = text(node)
        if kind(node) == "call_expression" and text(part(node, "function")) == "require":
            name = _module_named(text(part(node, "arguments")))
        elif self.is_own(name, scope):
            return ""
        elif name in self.imported:
            name = self.imported[name]
        elif name not in _GLOBALS and name != "fs":
            return ""
        return name if self.is_module(name) else ""

    def _name(self, node: Node, scope: Scope) -> Iterator[str]:
        name = text(node)
        if "." in self.imported.get(name, ""):
            yield self.imported[name]
        elif name in self.FUNCTIONS and node != part(node.parent, "object") and not self.is_own(name, scope):
            yield f"{name}()"

    def _member(self, node: Node, scope: Scope) -> Iterator[str]:
        holder, member = part(node, "object"), text(part(node, "property"))
        if module := self._module(holder, scope):
            if member != "promises":
                yield f"{module}.{member}"
            return
        # With no call, `pizza.size` or `note.message` is most likely the student's own data.
        of_a_built_in = {"length": True, "size": self.has_collection, "message": text(holder) in self.caught}
        if of_a_built_in.get(member, node == part(node.parent, "function")) and self.is_built_in_member(holder, member):
            yield f".{member}"


def _module_named(source: str) -> str:
    """`("node:fs/promises")` is `fs`."""
    return source.strip("()\"'` ").removeprefix("node:").partition("/")[0]


def _imports(node: Node) -> Iterator[tuple[str, str]]:
    module = _module_named(text(part(node, "source")))
    items = list(node.named_children) if module in _MODULES else []
    for item in items:
        if item.type == "import_specifier":
            yield text(part(item, "alias") or part(item, "name")), f"{module}.{text(part(item, 'name'))}"
        elif item.type == "identifier":
            yield text(item), module
        else:
            items.extend(item.named_children)
