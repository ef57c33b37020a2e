"""Takes every statement that reaches outside out of a model's code, before that code goes to the sandbox."""

import re
import unicodedata
from functools import lru_cache

from tree_sitter import Node

from escola_tui.curriculum.task import Language
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.languages.registry import SYNTAXES
from escola_tui.judge.parsing.syntax import BLOCKS, MEMBERS, children, field, text


def _words(names: str) -> frozenset[str]:
    return frozenset(names.split())


# Of these modules, only these members.
_SAFE_MEMBERS = {
    "sys": _words("argv exit float_info maxsize setrecursionlimit stderr stdin stdout"),
    "time": _words("monotonic perf_counter time"),
    "process": _words("argv exit exitCode stderr stdin stdout"),
    "fs": _words("existsSync readFileSync"),
}
_UNSAFE_MEMBERS = _words("__bases__ __builtins__ __globals__ __subclasses__ mainModule")
_LOAD = re.compile(r"""require\( ?["'](?:node:)?([\w/]+)["'] ?\)""")
_WATCHED = "|".join(_UNSAFE_MEMBERS.union(_SAFE_MEMBERS, *(each.unsafe_names for each in SYNTAXES.values())))
_SUSPECT = re.compile(rf"[^\x00-\x7f]|\\u|\b(?:import|require|{_WATCHED})\b")
_TURNS = 5000


@lru_cache(maxsize=256)
def harmless(code: str, language: Language, trusted: str) -> str:
    """Valid code without what may do harm, and without what uses it. `trusted` is the exercise's own solution: an
    exercise about files makes the same ways of opening them acceptable."""
    if not _SUSPECT.search(code):
        return code
    root = syntax.parse(code, language)
    trusted_words = syntax.words(trusted)
    unsafe = {_statement(node) for node in syntax.walk(root) if _reaches_out(node, language, trusted_words)}
    undefined = {name for statement in unsafe for name in _introduced(statement, language)}
    unsafe |= {_statement(node) for node in syntax.walk(root) if node.type == "identifier" and text(node) in undefined}
    return syntax.rewritten(code, [(node, _harmless_part(node, language)) for node in unsafe])


def with_loop_limit(code: str, language: Language) -> str:
    """The code with loops that give up after a while. Guessed code often never ends, and the waits would add up."""
    if not SYNTAXES[language].conditional_loop.search(code):
        return code
    loops = ("while_statement", "do_statement", "for_statement")
    tests = [field(node, "condition") for node in syntax.walk(syntax.parse(code, language)) if node.type in loops]
    form = SYNTAXES[language].counted_condition
    edits = [(test, form.format(text(test))) for test in tests if test and test.type != "empty_statement"]
    return SYNTAXES[language].turn_counter(_TURNS) + syntax.rewritten(code, edits) if edits else code


def _reaches_out(node: Node, language: Language, trusted_words: set[str]) -> bool:
    if node.type in ("import_statement", "import_from_statement"):
        return not all(_is_harmless(module, member, language, trusted_words) for module, member in _imported(node))
    if node.type in MEMBERS:
        owner, member = text(field(node, "object")), text(field(node, "attribute", "property"))
        owner = loaded[1] if (loaded := _LOAD.fullmatch(owner)) else owner
        guarded = owner in _SAFE_MEMBERS and owner in SYNTAXES[language].safe_modules
        return member in _UNSAFE_MEMBERS or (guarded and not _is_harmless(owner, member, language, trusted_words))
    if node.type == "import":
        return True
    if node.type != "identifier" or node.parent is None or field(node.parent, "attribute") == node:
        return False
    name = unicodedata.normalize("NFKC", text(node))
    if name == SYNTAXES[language].module_loader:
        return text(node.parent) != "require.main" and not _is_plain_require(node.parent, language, trusted_words)
    return "\\" in name or (name in SYNTAXES[language].unsafe_names and name not in trusted_words)


def _is_plain_require(call: Node, language: Language, trusted_words: set[str]) -> bool:
    if not (loaded := _LOAD.fullmatch(text(call))):
        return False
    target = text(field(call.parent, "name")) if call.parent else ""
    # Under another name, the members that are used could not be told.
    members = re.findall(r"(\w+)(?: ?: ?\w+)?", target) if target not in ("", loaded[1]) else [""]
    return all(_is_harmless(loaded[1], member, language, trusted_words) for member in members)


def _is_harmless(module: str, member: str, language: Language, trusted_words: set[str]) -> bool:
    module = re.split(r"[./]", module.removeprefix("node:"))[0]
    if module not in SYNTAXES[language].safe_modules:
        return False
    return not member or module not in _SAFE_MEMBERS or member in _SAFE_MEMBERS[module] or member in trusted_words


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


def _introduced(statement: Node, language: Language) -> set[str]:
    if statement.type.startswith("import"):
        named = (text(node) for node in syntax.walk(statement) if node.type == "identifier")
        return set(named).difference(*(each.safe_modules for each in SYNTAXES.values()))
    target = re.match(r"(?:const|let|var)([^=]+)= ?require", text(statement))
    return syntax.words(target[1] if target else "") - SYNTAXES[language].safe_modules


def _harmless_part(statement: Node, language: Language) -> str:
    """What may stay of a statement: `import os, math` keeps its `math`."""
    if SYNTAXES[language].imports_many_at_once and statement.type == "import_statement":
        kept = [text(each) for each in children(statement) if text(each) in SYNTAXES[language].safe_modules]
        if kept:
            return f"import {', '.join(kept)}"
    return syntax.nothing(language)
