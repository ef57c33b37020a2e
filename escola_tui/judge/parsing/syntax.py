"""One view of Python and JavaScript, through parsers that tolerate errors."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

import tree_sitter
from tree_sitter import Node

from escola_tui.curriculum.task import Language

FUNCTIONS = frozenset(
    {"function_definition", "lambda", "function_declaration", "generator_function_declaration"}
    | {"function_expression", "arrow_function", "method_definition"}
)
CLASSES = frozenset({"class_definition", "class_declaration"})
CALLS = frozenset({"call", "call_expression"})
MEMBERS = frozenset({"attribute", "member_expression"})
SUBSCRIPTS = frozenset({"subscript", "subscript_expression"})
BLOCKS = frozenset({"module", "program", "block", "statement_block", "class_body"})
PRINTERS = frozenset({"print", "console.log"})
PRINTS = re.compile(r"\b(?:print|console\.log)\(")

# The compiler's warnings about a model's code would be written over the screen.
_FILE = "<reply>"
warnings.filterwarnings("ignore", module=_FILE)

_MARKS: dict[Language, re.Pattern[str]] = {
    "python": re.compile(
        r"(?m)\b(?:def|elif|lambda|None|True|False|self|not|and|or)\b|(?<![.\w])(?:print|len|range|input|int|str)\("
        r"|^\s*(?:if|for|while|else|class)\b.*:$|\.append\(|\bfor \w+(?:, \w+)? in |\bf[\"']|^(?:import \w+$|from )"
        r"|\.(?:lower|upper|strip|items|isdigit|count)\(|[\"']\.join\(|(?<![.\w])(?:sum|sorted|max|min|round)\(|\[\w*::"
    ),
    "javascript": re.compile(
        r"(?m)\b(?:function|const|let|var|null|undefined|true|false|this|typeof|new)\b|=>|[=!]==|&&|\|\||\+\+|;$"
        r"|\) ?\{|\b(?:console|Math|process)\.|\.(?:length|push)\b|\$\{"
        r"|\.(?:to\w+Case|trim|map|filter|reduce|includes|slice|toFixed|indexOf|at)\("
    ),
}
_TAGS: dict[str, Language] = {"python": "python", "py": "python", "javascript": "javascript", "js": "javascript"}
_STRING = r"""\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_QUIET: dict[Language, re.Pattern[str]] = {
    "python": re.compile(rf"{_STRING}|(?P<comment>#.*)"),
    "javascript": re.compile(rf"{_STRING}|`[^`]*`|(?P<comment>//.*|/\*[\s\S]*?\*/)"),
}


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    if language == "python":
        import tree_sitter_python

        return tree_sitter.Language(tree_sitter_python.language())
    import tree_sitter_javascript

    return tree_sitter.Language(tree_sitter_javascript.language())


@lru_cache(maxsize=256)
def parse(code: str, language: Language) -> Node:
    return tree_sitter.Parser(_grammar(language)).parse(code.encode()).root_node


@lru_cache(maxsize=1024)
def is_valid(code: str, language: Language) -> bool:
    """A `return` outside a function is accepted: a bare body is code too."""
    if language == "javascript":
        return not parse(code, language).has_error
    try:
        ast.parse(code, _FILE)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def language_of(code: str, tag: str = "") -> Language | None:
    """None if it could be either. The code's own marks come first, because a fence's tag may lie."""
    bare = masked(masked(code, "python"), "javascript")
    python, javascript = (len(marks.findall(bare)) for marks in _MARKS.values())
    if python == javascript:
        return _TAGS.get(tag)
    return "python" if python > javascript else "javascript"


def masked(code: str, language: Language) -> str:
    """Of the same length, with comments blanked and the inside of strings replaced, so that patterns see only code."""
    return _QUIET[language].sub(
        lambda m: re.sub(r".", " ", m[0]) if m["comment"] else f'"{"0" * (len(m[0]) - 2)}"', code
    )


def uncommented(code: str, language: Language) -> str:
    bare = _QUIET[language].sub(lambda m: "" if m["comment"] else m[0], code)
    return "\n".join(line.rstrip() for line in bare.split("\n") if line.strip())


def text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def field(node: Node, *names: str) -> Node | None:
    """The first of these fields that the node has. The two grammars name the same thing differently."""
    return next(filter(None, map(node.child_by_field_name, names)), None)


def children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def walk(node: Node, *, skip: frozenset[str] = frozenset()) -> Iterator[Node]:
    """Named nodes in reading order, without the inside of the types to skip."""
    stack = [node]
    while stack:
        current = stack.pop()
        yield current
        if current.type not in skip:
            stack.extend(reversed(current.named_children))


def callee(node: Node) -> str:
    return text(field(node, "function")) if node.type in CALLS else ""


def rewritten(code: str, edits: Iterable[tuple[Node, str]]) -> str:
    """The code with nodes of its own tree replaced. Of nested nodes the outer one counts."""
    data, parts, position = code.encode(), [], 0
    for node, new in sorted(edits, key=lambda edit: (edit[0].start_byte, -edit[0].end_byte)):
        if node.start_byte >= position:
            parts += [data[position : node.start_byte], new.encode()]
            position = node.end_byte
    return b"".join([*parts, data[position:]]).decode()


def nothing(language: Language) -> str:
    """The statement that does nothing."""
    return "pass" if language == "python" else ";"


def words(source: str) -> set[str]:
    return set(re.findall(r"\w+", source))
