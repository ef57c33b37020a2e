"""The names that could finish the one being typed: the student's own first, then those that a beginner meets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from escola_tui.base.text import fold
from escola_tui.curriculum.task import Language
from escola_tui.ui.syntax import names_in


@dataclass(frozen=True)
class _Vocabulary:
    """A language's names, as words with spaces between them."""

    everywhere: str
    of_modules: Mapping[str, str]
    of_values: Mapping[str, str]
    """The methods of a kind of value, by a pattern for how an expression of that kind starts."""


_TURTLE = """forward backward left right goto home circle dot penup pendown pensize pencolor fillcolor color begin_fill
    end_fill setheading heading position speed write hideturtle showturtle bgcolor clear reset done Turtle Screen"""
_VOCABULARIES: dict[Language, _Vocabulary] = {
    "python": _Vocabulary(
        """print input int float str bool len range list dict set tuple sum min max abs round sorted reversed enumerate
        zip type isinstance open any all map filter ord chr divmod pow repr super True False None and as assert break
        class continue def del elif else except finally for from global if import in is lambda match not or pass raise
        return try while with yield math random time sys turtle json Exception ValueError TypeError IndexError KeyError
        ZeroDivisionError FileNotFoundError""",
        {
            "math": "sqrt pi floor ceil pow sin cos tan log exp factorial gcd hypot radians degrees inf isclose trunc",
            "random": "randint choice random shuffle sample uniform randrange seed choices",
            "time": "sleep time perf_counter strftime",
            "sys": "argv exit stdin stdout stderr",
            "os": "system name path listdir remove",
            "json": "load loads dump dumps",
            "turtle": _TURTLE,
        },
        {
            r"""f?["']|input\(|str\(""": """upper lower strip split join replace find count startswith endswith isdigit
                isalpha isupper islower title capitalize format index splitlines center ljust rjust lstrip rstrip""",
            r"\[|list\(|sorted\(|.*\.split\(": "append pop insert remove sort reverse index count extend copy clear",
            r"set\(|\{[^:\n]+\}": "add remove discard union intersection difference copy clear",
            r"\{|dict\(": "get keys values items pop update setdefault copy clear",
            r"open\(": "read readline readlines write close",
            r"(turtle\.)?Turtle\(": _TURTLE,
        },
    ),
    "javascript": _Vocabulary(
        """console const let function return if else for while do break continue switch case default of in new class
        this try catch finally throw typeof true false null undefined async await import export require process Math
        Number String Boolean Array Object JSON Map Set Date Error Promise parseInt parseFloat isNaN setTimeout
        setInterval clearInterval Infinity NaN""",
        {
            "console": "log error clear table",
            "Math": "floor ceil round random abs max min sqrt pow trunc sign PI sin cos hypot",
            "Number": "isInteger isNaN isFinite parseInt parseFloat",
            "Object": "keys values entries assign fromEntries hasOwn",
            "Array": "isArray from of",
            "JSON": "parse stringify",
            "process": "argv stdin stdout exit",
            "fs": "readFileSync writeFileSync appendFileSync existsSync",
            "turtle": _TURTLE,
        },
        {
            r"""["'`]|String\(""": """length toUpperCase toLowerCase trim split slice includes indexOf replace
                replaceAll startsWith endsWith repeat at charAt padStart padEnd""",
            r"\[|.*\.split\(": """length push pop shift unshift slice splice includes indexOf join map filter reduce
                forEach find findIndex some every sort reverse concat at""",
            r"\d|Number\(": "toFixed toString",
            r"new Map\(": "get set has delete size keys values entries",
            r"new Set\(": "add has delete size",
        },
    ),
}
_TYPED = re.compile(r"""(?:(?P<owner>[\w$]+|["'`\])])\.)?(?P<start>(?:[^\W\d]|\$)[\w$]*|)\Z""")


def name_being_typed(before_cursor: str) -> tuple[str | None, str]:
    """Split the end of a line into what stands before a dot, if anything does, and the start of a name."""
    found = _TYPED.search(before_cursor[-200:])
    assert found, "the pattern matches an empty end"
    return found["owner"], found["start"]


def completions_for(code: str, language: Language, before_cursor: str) -> list[str]:
    """List the names that begin as the one before the cursor does, blind to case and accents."""
    owner, start = name_being_typed(before_cursor)
    vocabulary = _VOCABULARIES[language]
    variables, members = names_in(code, language)
    if owner is None:
        names = [*variables, *vocabulary.everywhere.split()]
        for module in re.findall(r"from (\w+) import \*", code):
            names += vocabulary.of_modules.get(module, "").split()
    elif known := vocabulary.of_modules.get(owner) or _methods_of(owner, code, vocabulary):
        names = known.split()
    else:
        names = [*members, *" ".join(words for words in vocabulary.of_values.values() if words != _TURTLE).split()]
    return [name for name in dict.fromkeys(names) if name != start and fold(name).startswith(fold(start))]


def _methods_of(owner: str, code: str, vocabulary: _Vocabulary) -> str:
    """Guess a value's methods from the latest assignment to it. A quote before the dot is a text."""
    values = [owner] if owner in "\"'`" else re.findall(rf"(?<![\w.]){re.escape(owner)} *=(?!=) *(.{{1,200}})", code)
    if not values:
        return ""
    # `input().split()` is a list, though it starts as a text does.
    patterns = sorted(vocabulary.of_values, key=lambda pattern: "split" not in pattern)
    return next((vocabulary.of_values[pattern] for pattern in patterns if re.match(pattern, values[-1])), "")
