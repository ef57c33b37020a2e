"""The constructs of a language: what a lesson `teaches`, and what an exercise may require or forbid.

A construct is a piece of syntax (`for`), a built-in function (`len()`), a member of a built-in type (`.append`) or a
member of a module (`sys.argv`). The parser tolerates errors, so half-written code still gives what can be read in it.
"""

from typing import TYPE_CHECKING, assert_never

from escola_tui.base.translator import Translator, has
from escola_tui.curriculum.task import Language

if TYPE_CHECKING:
    from escola_tui.runner.constructs.finder import ConstructFinder

# Constructs that no lesson has to teach.
FREE = frozenset({"pass"})


def constructs_in(code: str, language: Language) -> dict[str, int]:
    """Each construct that the code uses, with the first line (from 1) that has it."""
    return _finder(language)(code).constructs()


def is_construct(name: str, language: Language) -> bool:
    return _finder(language).knows(name)


def vocabulary(language: Language) -> list[str]:
    """The constructs that can be listed, to suggest one for a misspelt name."""
    return _finder(language).vocabulary()


def construct_name(name: str, say: Translator) -> str:
    """For a student: "a `for` loop"."""
    if has(key := f"constructs.{name.replace('-', '_')}"):
        return say(key)
    if name.endswith("()"):
        return say("constructs.built_in_function", name=name)
    return f"`{name}`"


def _finder(language: Language) -> "type[ConstructFinder]":
    """The language's finder, imported late: the parsers are not needed for the first frame."""
    match language:
        case "python":
            from escola_tui.runner.constructs.python import PythonFinder

            return PythonFinder
        case "javascript":
            from escola_tui.runner.constructs.javascript import JavaScriptFinder

            return JavaScriptFinder
        case _:
            assert_never(language)
