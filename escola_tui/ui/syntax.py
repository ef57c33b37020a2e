"""Colours for code, the same in the chat as in the editor."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from textual.content import Content, Span

if TYPE_CHECKING:
    from tree_sitter import Node, Parser, Query

# The theme's variable for each kind of token.
COLOURS = {
    "function": "primary",
    "keyword": "secondary",
    "constant": "accent",
    "number": "accent",
    "string": "success",
    "comment": "muted",
}
_NAMES = {"python": "python", "py": "python", "javascript": "javascript", "js": "javascript", "node": "javascript"}
_QUERIES = {
    "python": """
        (call function: [(identifier) @function (attribute attribute: (identifier) @function)])
        (function_definition name: (identifier) @function) (class_definition name: (identifier) @function)
        ["and" "as" "assert" "async" "await" "break" "case" "class" "continue" "def" "del" "elif" "else" "except"
         "finally" "for" "from" "global" "if" "import" "in" "is" "lambda" "match" "nonlocal" "not" "or" "pass" "raise"
         "return" "try" "while" "with" "yield"] @keyword
        [(true) (false) (none)] @constant [(integer) (float)] @number
        [(string_start) (string_content) (string_end)] @string (comment) @comment
    """,
    "javascript": """
        (call_expression function: [(identifier) @function (member_expression property: (_) @function)])
        (function_declaration name: (identifier) @function) (method_definition name: (_) @function)
        ["async" "await" "break" "case" "catch" "class" "const" "continue" "default" "delete" "do" "else" "export"
         "extends" "finally" "for" "from" "function" "if" "import" "in" "instanceof" "let" "new" "of" "return"
         "switch" "throw" "try" "typeof" "var" "while" "yield" (this) (super)] @keyword
        [(true) (false) (null) (undefined)] @constant (number) @number
        [(string) (string_fragment) (regex) "`"] @string (comment) @comment
    """,
}


def query_for(language: str) -> str:
    return _QUERIES[language]


def highlighted(code: str, language: str) -> Content:
    """Colour code. In a language that Escola doesn't teach, it stays plain."""
    if not (known := _NAMES.get(language.lower())):
        return Content(code)
    from tree_sitter import QueryCursor

    parser, query = _grammar(known)
    source = code.encode()
    # The parser counts bytes, and a span counts characters.
    starts = (offset for offset, byte in enumerate(source) if byte & 0xC0 != 0x80)
    index = {offset: n for n, offset in enumerate(starts)} | {len(source): len(code)}
    spans = [
        Span(index[node.start_byte], index[node.end_byte], f"${COLOURS[kind]}")
        for kind, nodes in QueryCursor(query).captures(parser.parse(source).root_node).items()
        for node in nodes
    ]
    return Content(code, sorted(spans))


def syntax_tree(code: str, language: str) -> "Node":
    """Parse code, errors and all."""
    return _grammar(language)[0].parse(code.encode()).root_node


def names_in(code: str, language: str) -> tuple[list[str], list[str]]:
    """List the names that code uses on their own, and those that it uses after a dot."""
    alone: list[str] = []
    members: list[str] = []
    waiting = [syntax_tree(code, language)]
    while waiting:
        node = waiting.pop()
        waiting += reversed(node.named_children)
        if node.type.endswith("identifier") and node.text:
            after_dot = node.type == "property_identifier" or (node.prev_sibling and node.prev_sibling.type == ".")
            (members if after_dot else alone).append(node.text.decode())
    return alone, members


@cache
def _grammar(language: str) -> "tuple[Parser, Query]":
    from tree_sitter import Language, Parser, Query

    grammar = Language(import_module(f"tree_sitter_{language}").language())
    return Parser(grammar), Query(grammar, _QUERIES[language])
