"""What the diagnosis needs to know about each programming language."""

import builtins
import keyword
import re
from collections.abc import Mapping
from dataclasses import dataclass

from escola_tui.curriculum.task import Language

_QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_TRIPLE = r"""\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''"""
_REST = r"\d+\.\d+|[\w$]+|[=!]==?|=>|\*\*=?|//=?|&&|\|\||\+\+|--|[-+*/%<>]=|\n|\S"


@dataclass(frozen=True)
class Dialect:
    """How a language is written. In a template, `{}` stands for an expression."""

    token: re.Pattern[str]
    has_braces: bool
    unit: str
    """The usual step of indentation."""
    end: str
    """What ends a statement."""
    keywords: frozenset[str]
    built_in: frozenset[str]
    printer: str
    declaration: str
    both: str
    either: str
    negation: str
    length: str
    equal: str
    constants: tuple[str, ...]
    append: str
    guard: str
    """An `if` with one statement, of `condition`, `statement`, `indent` and `unit`."""
    operators: tuple[tuple[str, ...], ...]
    """Groups of operators, each of which is easily written for another."""
    siblings: tuple[tuple[str, ...], ...]
    """The same, for functions, methods and keywords."""
    conversions: tuple[str, ...]
    sequence_wrappers: Mapping[str, float]
    """What may be missing around a list or a text, with the cost of trying it."""
    first_items: str
    borrowed: Mapping[str, str]
    """What a student may write from another language, and this one's word for it."""
    needs_real_runs: re.Pattern[str]
    """Code that the fast driver cannot run faithfully."""


def _groups(listing: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(word.replace("~", " ") for word in group.split()) for group in listing.split(","))


DIALECTS: dict[Language, Dialect] = {
    "python": Dialect(
        token=re.compile(rf"(?P<comment>#.*)|(?P<text>[fFrRbB]{{0,2}}(?:{_TRIPLE}|{_QUOTED}))|\\\n|{_REST}"),
        has_braces=False,
        unit="    ",
        end="",
        keywords=frozenset(keyword.kwlist),
        built_in=frozenset(dir(builtins)) | {"exit", "quit"},
        printer="print",
        declaration="",
        both="and",
        either="or",
        negation="not {}",
        length="len({})",
        equal="==",
        constants=("0", "1", "[]", '""', "True", "False", "None"),
        append="append",
        guard="if {condition}:\n{indent}{unit}{statement}",
        operators=_groups(
            "< <= > >= == !=, in not~in, == != is is~not, == in, != not~in, + - * / // %, * **, and or, = += -= *="
        ),
        siblings=_groups(
            "min max, append extend, pop remove, upper lower, int float round, floor ceil, sort reverse, len sum, "
            "keys values items, startswith endswith, index count, list tuple set, set dict.fromkeys, "
            "break continue pass, True False"
        ),
        conversions=("int({})", "float({})", "str({})"),
        sequence_wrappers={
            **{"list({})": 2.5, "{}[:]": 2.5, "{}[::-1]": 2.5, "len({})": 3, "range(len({}))": 3, "tuple({})": 4},
            **{"{}[0]": 3.5, "{}[-1]": 4, "{}[1:]": 4, "{}[:-1]": 4, "{}[:1]": 4},
        },
        first_items="{}[:{}]",
        borrowed={"true": "True", "false": "False", "null": "None", "&&": "and", "||": "or", "===": "==", "++": " += 1"}
        | {"else if": "elif", "=<": "<=", "=>": ">=", "<>": "!=", "=+": "+=", "=-": "-=", "^": "**", "--": " -= 1"},
        needs_real_runs=re.compile(r"\b(?:turtle|threading|asyncio|sleep|fileinput)\b|stdin\.buffer|open\(0"),
    ),
    "javascript": Dialect(
        token=re.compile(rf"(?P<comment>//.*|/\*[\s\S]*?\*/)|(?P<text>`(?:\\.|[^`\\])*`|{_QUOTED})|{_REST}"),
        has_braces=True,
        unit="  ",
        end=";",
        keywords=frozenset(
            {"async", "await", "break", "case", "catch", "class", "const", "continue", "do", "else", "false", "for"}
            | {"function", "if", "in", "let", "new", "null", "of", "return", "switch", "this", "throw", "true", "try"}
            | {"typeof", "var", "while"}
        ),
        built_in=frozenset(
            {"Array", "Boolean", "Date", "Error", "Infinity", "JSON", "Map", "Math", "NaN", "Number", "Object"}
            | {"Promise", "RangeError", "Set", "String", "TypeError", "console", "isNaN", "module", "parseFloat"}
            | {"parseInt", "process", "require", "setTimeout", "undefined"}
        ),
        printer="console.log",
        declaration="let ",
        both="&&",
        either="||",
        negation="!{}",
        length="{}.length",
        equal="===",
        constants=("0", "1", "[]", '""', "true", "false", "null"),
        append="push",
        guard="if ({condition}) {{\n{indent}{unit}{statement}\n{indent}}}",
        operators=_groups("< <= > >= === !==, == != === !==, + - * / %, * **, && ||, || ??, = += -= *=, ++ --"),
        siblings=_groups(
            "min max, push unshift, pop shift, toUpperCase toLowerCase, floor ceil round, slice splice, of in, "
            "map filter forEach find, some every, keys values entries, startsWith endsWith, indexOf includes, "
            "parseInt Number, let const, break continue, true false"
        ),
        conversions=("Number({})", "String({})", "Math.floor({})"),
        sequence_wrappers={
            **{"[...{}]": 2.5, "{}.reverse()": 3, "{}.length": 2.5, "{}[0]": 3.5, "{}.at(-1)": 4, "{}.slice(1)": 4},
            **{"{}.slice(0, -1)": 4},
        },
        first_items="{}.slice(0, {})",
        borrowed={"True": "true", "False": "false", "None": "null", "and": "&&", "or": "||", "elif": "else if"}
        | {"print": "console.log", "append": "push", "=<": "<=", "=>": ">=", "=+": "+=", "=-": "-=", "^": "**"},
        needs_real_runs=re.compile(
            r"\b(?:async|await|Promise|set(?:Timeout|Interval)|readline|import|export|turtle)\b"
            r"|process\.stdin"
        ),
    ),
}
