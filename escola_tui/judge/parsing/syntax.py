"""One view of Python and JavaScript, through parsers that tolerate errors."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from tree_sitter import Node

from escola_tui.curriculum.task import Language
from escola_tui.judge.parsing.languages import base
from escola_tui.judge.parsing.languages.registry import SYNTAXES
from escola_tui.runner import syntax_tree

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

parse = base.parse
text = syntax_tree.text
children = syntax_tree.parts


@lru_cache(maxsize=1024)
def is_valid(code: str, language: Language) -> bool:
    """Whether the code parses. A `return` outside a function is accepted: a bare body is code too."""
    return SYNTAXES[language].is_valid(code)


def language_of(code: str, tag: str = "") -> Language | None:
    """The language of some code, or None if it could be either. Its own marks count first: a fence's tag may lie."""
    tagged = (language for language, each in SYNTAXES.items() if tag in each.fence_tags)
    return _language_by_marks(code) or next(tagged, None)


@lru_cache(maxsize=256)
def _language_by_marks(code: str) -> Language | None:
    for each in SYNTAXES.values():
        code = each.masked(code)
    counts = {language: len(each.marks.findall(code)) for language, each in SYNTAXES.items()}
    most = max(counts.values())
    likeliest = [language for language, count in counts.items() if count == most]
    return likeliest[0] if len(likeliest) == 1 else None


def masked(code: str, language: Language) -> str:
    return SYNTAXES[language].masked(code)


@lru_cache(maxsize=256)
def uncommented(code: str, language: Language) -> str:
    bare = SYNTAXES[language].strings_and_comments.sub(lambda m: "" if m["comment"] else m[0], code)
    return "\n".join(line.rstrip() for line in bare.split("\n") if line.strip())


def field(node: Node, *names: str) -> Node | None:
    """The first of these fields that the node has. The two grammars name the same thing differently."""
    for name in names:
        if child := node.child_by_field_name(name):
            return child
    return None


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
    data, parts, position = code.encode(errors="replace"), [], 0
    for node, new in sorted(edits, key=lambda edit: (edit[0].start_byte, -edit[0].end_byte)):
        if node.start_byte >= position:
            parts += [data[position : node.start_byte], new.encode()]
            position = node.end_byte
    return b"".join([*parts, data[position:]]).decode()


def nothing(language: Language) -> str:
    """The statement that does nothing."""
    return SYNTAXES[language].nothing


def words(source: str) -> set[str]:
    return set(re.findall(r"\w+", source))
