"""A reply's code, unwrapped and tidied: the units that the Judge runs, joins and compares."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from escola_tui.curriculum.task import Language
from escola_tui.judge.extraction.code_spans import CodeSpan, code_spans_of
from escola_tui.judge.extraction.wrappers import readings
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.languages.registry import SYNTAXES
from escola_tui.judge.parsing.layout import finished, opened
from escola_tui.judge.parsing.repair import with_blanks_marked

_STATEMENT = re.compile(
    r"\s*(?:(?:def|function|class|for|while|if|elif|return|const|let|var|import|from|with|raise|throw|del|case)\b"
    r" *[^\s;]"
    r"|else ?(?:[:{]|if|return)|(?:break|continue|try:|except)\b|[}\])]|\w[\w.\[\]\"', +-]*(?:[-+*/%]|//)?=[^=>]"
    r"|[\w.\[\]]+(?:\+\+|--)|(?:print|console\.log)\([^)]|[\w.\[\]]+\.(?:append|push|add|set|sort|reverse|forEach"
    r"|extend|insert|unshift|write|pop|remove|update|on)\(|.*(?:[{(\[;]|\S,)$|(?:await|yield|assert|global|super)\b.+"
    r"|(?:default|finally|try):|\.\w+\()"
)
_CONDITION = re.compile(r"[^=]*[\w)\]\"'] ?(?:[<>]=?|[=!]==?| in | not in ) ?[\w\"'(\[-][^=]*(?:[<>=!]=[^=]*)*")
_NOT_NAMES = frozenset(
    "and break const continue def elif else false for function if in let not null of or return true var while "  # noqa: SIM905
    "False None True console Math print len range undefined".split()
)


@dataclass(frozen=True)
class Fragment:
    """Some code from a reply, without its wrapping and its comments."""

    code: str
    language: Language | None
    is_inline: bool
    step: str
    """The fragment as a statement of a longer program: itself, the `if` of a condition, or empty for a mere mention."""
    names: frozenset[str]


@lru_cache(maxsize=64)
def fragments_of(reply: str, exercise_language: Language) -> tuple[Fragment, ...]:
    return tuple(fragment for span in code_spans_of(reply) for fragment in _fragments(span, exercise_language))


def _fragments(span: CodeSpan, exercise_language: Language) -> Iterator[Fragment]:
    is_inline = span.place in ("span", "sentence")
    for reading in readings(span.text):
        language = syntax.language_of(reading, span.tag)
        code = with_blanks_marked(reading, language or exercise_language)
        if span.place == "sentence" or (span.place == "lines" and "\n" not in code):
            code = _without_prose(code, language or exercise_language)
        if not code.strip():
            continue
        bare = syntax.masked(code, language or exercise_language)
        names = frozenset(re.findall(r"(?<![.\w])[^\W\d]\w*", bare)) - _NOT_NAMES
        step = ""
        if any(_STATEMENT.match(line) for line in bare.split("\n")) or _is_part(bare):
            step = code
        elif is_inline and _CONDITION.fullmatch(bare):
            step = SYNTAXES[language or exercise_language].if_header.format(code)
        elif bare.strip() in ("print()", "console.log()"):
            step = f"{code};"  # An empty line of output, or only the function's name: chains are made both ways.
        elif is_inline and bare == "else":
            step = opened(code, language or exercise_language)
        yield Fragment(code, language, is_inline, step, names)


def _is_part(code: str) -> bool:
    """Whether the code is a piece of a statement that runs over several lines."""
    return len(code) > 8 and len(re.findall(r"[(\[{]", code)) != len(re.findall(r"[)\]}]", code))


def _without_prose(code: str, language: Language) -> str:
    """The longest start of the text that is code, or all of it if none is: it may hold a typo."""
    ends = [match.end() for match in re.finditer(r"[\w)\]}\"'`;:{](?=[ ,.!?]|$)", code)][:60]
    for end in reversed(ends):
        start = code[:end]
        if not _STATEMENT.match(start):
            break
        if syntax.is_valid(finished(opened(textwrap.dedent(start), language), language), language):
            return start
    return code
