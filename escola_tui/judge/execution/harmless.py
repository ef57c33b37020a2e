"""A model's code is untrusted. Before it goes to the sandbox, every statement that reaches outside is taken out."""

import re
import unicodedata
from functools import lru_cache

from tree_sitter import Node

from escola_tui.curriculum.task import Language
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.syntax import BLOCKS, MEMBERS, children, field, text


def _words(names: str) -> frozenset[str]:
    return frozenset(names.split())


_MODULES: dict[Language, frozenset[str]] = {
    "python": _words(
        "__future__ abc array bisect calendar cmath collections copy csv dataclasses datetime decimal enum fractions "
        "functools hashlib heapq itertools json math numbers operator pprint random re statistics string sys textwrap "
        "time typing unicodedata"
    ),
    "javascript": _words("assert fs path process readline util"),
}
_NAMES: dict[Language, frozenset[str]] = {
    "python": _words("__import__ __builtins__ __loader__ __spec__ breakpoint compile eval exec globals open vars"),
    "javascript": _words("Function WebSocket XMLHttpRequest eval fetch global globalThis setInterval"),
}
# Of these modules, only these members.
_MEMBERS = {
    "sys": _words("argv exit float_info maxsize setrecursionlimit stderr stdin stdout"),
    "time": _words("monotonic perf_counter time"),
    "process": _words("argv exit exitCode stderr stdin stdout"),
    "fs": _words("existsSync readFileSync"),
}
_BACK_DOORS = _words("__bases__ __builtins__ __globals__ __subclasses__ mainModule")
_LOAD = re.compile(r"""require\( ?["'](?:node:)?([\w/]+)["'] ?\)""")
_WATCHED = "|".join(_BACK_DOORS.union(_MEMBERS, *_NAMES.values()))
_SUSPECT = re.compile(rf"[^\x00-\x7f]|\\u|\b(?:import|require|{_WATCHED})\b")
_TURNS = 5000
_FUEL: dict[Language, str] = {
    "python": f"_turn = iter(range(1, {_TURNS})).__next__\n",
    "javascript": f"let _turns = {_TURNS};\nfunction _turn() {{ if (_turns-- < 0) throw new Error(); return true; }}\n",
}


@lru_cache(maxsize=256)
def harmless(code: str, language: Language, trusted: str) -> str:
    """Valid code without what may do harm, and without what uses it. `trusted` is the exercise's own solution: an
    exercise about files makes the same ways of opening them acceptable."""
    if not _SUSPECT.search(code):
        return code
    root = syntax.parse(code, language)
    usual = syntax.words(trusted)
    doomed = {_statement(node) for node in syntax.walk(root) if _reaches_out(node, language, usual)}
    lost = {name for statement in doomed for name in _introduced(statement)}
    doomed |= {_statement(node) for node in syntax.walk(root) if node.type == "identifier" and text(node) in lost}
    return syntax.rewritten(code, [(node, _harmless_part(node, language)) for node in doomed])


def with_fuel(code: str, language: Language) -> str:
    """Loops give up after a while. Code put together by guesswork often never ends, and each wait would add up."""
    if "while" not in code and (language == "python" or ";" not in code):
        return code
    loops = ("while_statement", "do_statement", "for_statement")
    tests = [field(node, "condition") for node in syntax.walk(syntax.parse(code, language)) if node.type in loops]
    form = "_turn() and ({})" if language == "python" else "(_turn() && ({}))"
    edits = [(test, form.format(text(test))) for test in tests if test and test.type != "empty_statement"]
    return _FUEL[language] + syntax.rewritten(code, edits) if edits else code


def _reaches_out(node: Node, language: Language, usual: set[str]) -> bool:
    if node.type in ("import_statement", "import_from_statement"):
        return not all(_is_harmless(module, member, language, usual) for module, member in _imported(node))
    if node.type in MEMBERS:
        owner, member = text(field(node, "object")), text(field(node, "attribute", "property"))
        owner = loaded[1] if (loaded := _LOAD.fullmatch(owner)) else owner
        guarded = owner in _MEMBERS and owner in _MODULES[language]
        return member in _BACK_DOORS or (guarded and not _is_harmless(owner, member, language, usual))
    if node.type == "import":
        return True
    if node.type != "identifier" or node.parent is None or field(node.parent, "attribute") == node:
        return False
    name = unicodedata.normalize("NFKC", text(node))
    if name == "require" and language == "javascript":
        return text(node.parent) != "require.main" and not _is_plain_require(node.parent, usual)
    return "\\" in name or (name in _NAMES[language] and name not in usual)


def _is_plain_require(call: Node, usual: set[str]) -> bool:
    if not (loaded := _LOAD.fullmatch(text(call))):
        return False
    target = text(field(call.parent, "name")) if call.parent else ""
    # Under another name, the members that are used could not be told.
    members = re.findall(r"(\w+)(?: ?: ?\w+)?", target) if target not in ("", loaded[1]) else [""]
    return all(_is_harmless(loaded[1], member, "javascript", usual) for member in members)


def _is_harmless(module: str, member: str, language: Language, usual: set[str]) -> bool:
    module = re.split(r"[./]", module.removeprefix("node:"))[0]
    if module not in _MODULES[language]:
        return False
    return not member or module not in _MEMBERS or member in _MEMBERS[module] or member in usual


def _imported(node: Node) -> list[tuple[str, str]]:
    """Modules, each with a member that is taken from it, or the other name that it gets."""
    if source := field(node, "source", "module_name"):
        module = text(source).strip("\"'")
        names = [text(field(each, "name") or each) for each in children(node) if each != source]
        members = [word for name in names for word in re.findall(r"\w+|^\*$", name)]
        return [(module, "" if word in ("as", module.removeprefix("node:")) else word) for word in members or [""]]
    return [(text(field(each, "name") or each), text(field(each, "alias"))) for each in children(node)]


def _statement(node: Node) -> Node:
    while node.parent is not None and node.parent.type not in BLOCKS:
        node = node.parent
    return node


def _introduced(statement: Node) -> set[str]:
    if statement.type.startswith("import"):
        named = (text(node) for node in syntax.walk(statement) if node.type == "identifier")
        return set(named) - _MODULES["python"] - _MODULES["javascript"]
    target = re.match(r"(?:const|let|var)([^=]+)= ?require", text(statement))
    return syntax.words(target[1] if target else "") - _MODULES["javascript"]


def _harmless_part(statement: Node, language: Language) -> str:
    """`import os, math` keeps its `math`."""
    if language == "python" and statement.type == "import_statement":
        kept = [text(each) for each in children(statement) if text(each) in _MODULES[language]]
        if kept:
            return f"import {', '.join(kept)}"
    return syntax.nothing(language)
