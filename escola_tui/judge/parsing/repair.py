"""Mends code that is one typo or one trivial blank from working, which is as good as working."""

import itertools
import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, lru_cache

from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.curriculum.task import Language
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.languages.registry import SYNTAXES
from escola_tui.judge.parsing.layout import finished, layouts
from escola_tui.judge.parsing.outline import outline

BLANK = "___"
LONGEST_REPAIRED = 3000
_BLANKS = re.compile(
    r"(?<!\w)_{2,}\d?_*(?!\w)|\?{3,}|(?<![\w<])<[^\W\d][\w ?'-]{2,40}(?<! )>(?!\w)|\b(?:TODO|FIXME|XXX|BLANK)\b|[□▢❓]+"
    r"|(?<![\w)\]\s?]) *\?\??(?= *(?:[;:,)\]]|$))|(?<=return )\?\??|(?<![.\w])\.\.\.(?![\w\[({.])",
    re.MULTILINE,
)
_COMMENT_AS_VALUE = re.compile(r"(?m)(\breturn|[-+*/%<>=(\[]) *(?:/\*.*?\*/(?= *(?:[;,)\]]|$))|(?<= )#.*$)")
_METHODS = (
    "append count filter floor forEach includes indexOf isdigit items join keys length log lower map push reduce "
    "replace reverse round slice sort split startswith strip toLowerCase toUpperCase trim upper values"
)
_OPERATORS = ("+", "-", "*", "/", "%", "<", ">", "<=", ">=", "==", "!=", "+=")
_SLIPS = {
    **{"<": ("<=", ">"), ">": (">=", "<"), "<=": ("<", ">="), ">=": (">", "<="), "==": ("!=",), "!=": ("==",)},
    **{"===": ("!==",), "!==": ("===",), "+": ("-",), "-": ("+",), "-=": ("+=",), "=+": ("+=",), "=": ("+=",)},
}
_TEXT = r""""[^"\n]*"|'[^'\n]*'"""
# Each finds its constant in group 1, after alternatives that pass over what is not one.
_NUMBER = re.compile(rf"{_TEXT}|\[[\d., -]{{4,}}\]|(?<![\w.])(\d+(?:\.\d+)?)")
_MESSAGE = re.compile(rf"(?:input|Error)\((?:{_TEXT})|\bf(?:{_TEXT})|({_TEXT})")
_STARTS = ("0", "1", "[]", "{}", '""')
_MAX_PAIRS = 40
_MAX_DOUBTFUL = 30
_WORD = r"[^\W\d]\w*"


@lru_cache(maxsize=256)
def with_blanks_marked(code: str, language: Language) -> str:
    """The code without comments, and with every way of writing a gap turned into `BLANK`."""
    code = syntax.uncommented(_COMMENT_AS_VALUE.sub(_as_value, code), language)
    gaps = list(_BLANKS.finditer(syntax.masked(code, language)))
    for gap in reversed(gaps):
        space = " " if gap[0].startswith(" ") else ""
        code = code[: gap.start()] + space + BLANK + code[gap.end() :]
    return re.sub(r"""(["'])_{3,}\1""", BLANK, code)


def _as_value(match: re.Match[str]) -> str:
    # A comment after an opening bracket is only a comment.
    return match[0] if match[1] in "([" and "#" in match[0] else f"{match[1]} {BLANK}"


def repairs(code: str, language: Language, reference: str) -> Iterator[str]:
    """Valid versions of code that has a blank, a misspelt word or a slip of syntax."""
    versions = [*_respelt(code, language, reference), *_filled(code, reference)]
    if not syntax.is_valid(code, language) and BLANK not in code:
        versions += _mended(code, language)
    return (each for each in dict.fromkeys(versions) if each != code and syntax.is_valid(each, language))


def slips(code: str, language: Language) -> Iterator[str]:
    """The code with one operator changed to the one that was probably meant."""
    for match in re.finditer(r"[-+<>=!]+", syntax.masked(code, language)):
        before = code[: match.start()].rsplit("\n", 1)[-1]
        if match[0] != "=" or SYNTAXES[language].nested_target.fullmatch(before):
            for meant in _SLIPS.get(match[0], ()):
                yield code[: match.start()] + meant + code[match.end() :]


def with_constants_of(reference: str, code: str) -> Iterator[str]:
    """The code with the reference's numbers and messages where it has others: the same program in another story."""
    # With other arithmetic it is another program, even if weak cases let it pass.
    if not _arithmetic(code) <= _arithmetic(reference):
        return
    swaps: dict[str, str] = {}
    for pattern in (_NUMBER, _MESSAGE):
        mine, theirs = ([*dict.fromkeys(filter(None, pattern.findall(each)))] for each in (code, reference))
        foreign, lacking = [each for each in mine if each not in theirs], [each for each in theirs if each not in mine]
        if len(lacking) > len(foreign):  # Another algorithm may have no use for a counter's 0 and 1.
            lacking = [each for each in lacking if each not in ("0", "1")]
        swaps |= zip(foreign, lacking, strict=False)  # Any more are sample values, which come last.
    if swaps:
        for pattern in (_NUMBER, _MESSAGE):
            code = pattern.sub(lambda found: swaps.get(found[1], found[0]), code)
        yield code


def _arithmetic(code: str) -> set[str]:
    return set(re.findall(r"[-*/%]", re.sub(_TEXT, "", code)))


def _filled(code: str, reference: str) -> Iterator[str]:
    gaps = code.count(BLANK)
    if not 0 < gaps <= 2 or re.search(rf"(?m)^\s*{BLANK};?$", code):
        return  # A missing statement, or many blanks, leave something to think about.
    names = [name for name in dict.fromkeys(re.findall(rf"(?<![.\w]){_WORD}(?![\w(])", code)) if name != BLANK]
    names = [name for name in names if not any(name in each.keywords for each in SYNTAXES.values())]
    literals = re.findall(r"""-?\b\d+(?:\.\d+)?|"[^"\n]{0,40}"|'[^'\n]{0,40}'|\[\]|\{\}""", reference)
    constants = re.findall(r"\b(?:True|False|None|true|false|null)\b", reference)
    values = list(dict.fromkeys([*names, *literals, *constants, "0", "1"]))
    if gaps == 1:
        members = (
            re.findall(rf"\.({_WORD})|\b({_WORD})\(", reference) if re.search(rf"\.{BLANK}|{BLANK}\(", code) else []
        )
        fillers = [*map("".join, members), *values, *_OPERATORS, *re.findall(r"//|&&|\|\||\band\b|\bor\b", reference)]
        yield from (code.replace(BLANK, filler) for filler in dict.fromkeys(fillers))
        return
    assigned = [name for name in names if re.search(rf"\b{name} ?=(?!=)", code)]
    options = [
        _STARTS if re.search(r"[^-+*=!<>]= ?$", before) else assigned if before.endswith("return ") else values
        for before in code.split(BLANK)[:2]
    ]
    for first, second in itertools.islice(itertools.product(*options), _MAX_PAIRS):
        yield code.replace(BLANK, first, 1).replace(BLANK, second, 1)


def _respelt(code: str, language: Language, reference: str) -> Iterator[str]:
    """The code with each doubtful word corrected, and then with all of them."""
    whole = code
    bare = syntax.masked(code, language)
    words = re.findall(_WORD, bare)
    members = set(re.findall(rf"\.({_WORD})", bare))
    known = _known_words(language).union(re.findall(rf"\.({_WORD})", reference))
    if syntax.is_valid(code, language):
        suspects = {*outline(code, language).free, *members}
    else:
        suspects = {word for word in words if words.count(word) == 1 or re.search(rf"(?m)^\s*{word} \w", bare)}
    doubtful = sorted(suspects - known - {BLANK})
    # Code with this many unknown names is more than a typo from working.
    for word in (each for each in doubtful if len(each) > 2) if len(doubtful) <= _MAX_DOUBTFUL else ():
        letters = set(word.lower())
        others = known.union(members if word in members else words) - {word}
        similar = [each for each in others if abs(len(each) - len(word)) < 2 and len(letters ^ set(each.lower())) < 3]
        near = sorted(each for each in similar if _is_slip(word, each))
        if meant := get_close_matches(word, near, n=2, cutoff=0):
            yield from (re.sub(rf"\b{word}\b", each, code) for each in reversed(meant))
            whole = re.sub(rf"\b{word}\b", meant[0], whole)
    yield whole


@cache
def _known_words(language: Language) -> frozenset[str]:
    return SYNTAXES[language].keywords.union(SYNTAXES[language].built_in, _METHODS.split())


def _is_slip(word: str, other: str) -> bool:
    """Whether the words differ by one letter, by the order of their letters or by case."""
    if len(other) < 3:
        return False
    if word.lower() == other.lower() or sorted(word) == sorted(other):
        return True
    first = next((i for i, (a, b) in enumerate(zip(word, other, strict=False)) if a != b), min(len(word), len(other)))
    tails = (
        (word[first + 1 :], other[first + 1 :]),
        (word[first + 1 :], other[first:]),
        (word[first:], other[first + 1 :]),
    )
    return max(len(word), len(other)) > 3 and any(a == b for a, b in tails)


def _mended(code: str, language: Language) -> Iterator[str]:
    lines = code.split("\n")
    yield finished(code, language)
    yield "\n".join(lines[:-1])
    yield re.sub(r"=([<>])(?= )", r"\1=", code)
    yield from SYNTAXES[language].mended(code)
    is_flat = len(lines) <= 16 and not any(line.startswith(" ") for line in lines)
    if is_flat and not LANGUAGES[language].has_braces:
        yield from layouts(lines, language, 12)
    for at, line in enumerate(lines[:40]):
        yield from ("\n".join([*lines[:at], new, *lines[at + 1 :]]) for new in _balanced(line, language))


def _balanced(line: str, language: Language) -> Iterator[str]:
    """A line with a quote or a bracket too few or too many, with that put right at each place where it may be."""
    bare = syntax.masked(line, language)
    ends = [match.start() for match in re.finditer(r"[)\];:,]| [-+*/<>={]|$", line)][-6:]
    if re.match(r"\s*[})\]]", line):
        yield from (line[:end] + closer + line[end:] for end in ends for closer in ")]")
    for opener, closer in ("()", "[]", '""', "''"):
        excess = bare.count(opener) % 2 if opener == closer else bare.count(opener) - bare.count(closer)
        if excess == 1:
            yield from (line[:end] + closer + line[end:] for end in reversed(ends))
        elif excess == -1:
            yield "".join(line.rsplit(closer, 1))
