"""Joins fragments of code in the ways that a student might: what is nested in what is often said only in prose."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from escola_tui.curriculum.task import Language
from escola_tui.judge.parsing import syntax

_CLOSER = {"(": ")", "[": "]", "{": "}"}
_HEADER: dict[Language, re.Pattern[str]] = {
    "python": re.compile(
        r"\s*(?:(?:class|for|while|if|elif|with|except) (?:[^:]|:(?=[^:]*[\]}]))+|def .*[^:\s]|else|try)"
    ),
    "javascript": re.compile(r"\s*(?:\} ?)?(?:(?:(?:else )?if|for|while|function ?\w*) ?\(.*\)|else)"),
}
# What follows a header with an empty block may be meant to go inside it.
_EMPTY_BLOCK = re.compile(r"(?:(?<=:)\s+(?:pass|___)|(?<=\) \{)\s*(?:___)?\s*\})\Z")
_DEFINITION = re.compile(r"\s*(?:(?:async )?(?:def|function|class)\b|(?:const|let|var) \w+ ?= ?(?:function|\(.*=>))")


def layouts(fragments: Sequence[str], language: Language, limit: int, tail: str = "") -> list[str]:
    """Valid programs made of the fragments in their order, the likeliest first. The tail keeps its indentation."""
    place = _python if language == "python" else _javascript
    fragments = [each for each in (*fragments, tail) if each]
    beam: list[tuple[int, str]] = [(0, "")]
    for index, fragment in enumerate(fragments):
        is_last = index == len(fragments) - 1
        fragment = opened(fragment if is_last else _EMPTY_BLOCK.sub("", fragment), language)
        if is_last and tail and language == "python":
            grown = [(cost, f"{code}\n{tail}") for cost, code in beam]
        else:
            grown = [(cost + more, new) for cost, code in beam for more, new in place(code, fragment, is_last)]
        if is_last or re.match(r"\s*(?:else|elif)\b", fragment):
            grown = [(cost, code) for cost, code in grown if syntax.is_valid(finished(code, language), language)]
        beam = sorted(grown, key=lambda state: state[0])[: max(limit, 4)]
    return list(dict.fromkeys(finished(code, language) for _, code in beam if code))[:limit]


def opened(fragment: str, language: Language) -> str:
    """A header that was quoted without its colon or brace gets it."""
    last = syntax.masked(fragment, language).rsplit("\n", 1)[-1]
    if not _HEADER[language].fullmatch(last):
        return fragment
    if language == "python":
        return fragment if syntax.is_valid(last.strip(), language) else fragment + ":"
    is_whole = syntax.is_valid(last, language) and not last.strip().startswith(("else", "function"))
    return fragment if is_whole else fragment + " {"


def finished(code: str, language: Language) -> str:
    """With what is still open closed, and without closing brackets that belong to code that was not shown."""
    if language == "python":
        last = code.rsplit("\n", 1)[-1]
        return textwrap.dedent(f"{code}\n{' ' * _indent(last)}    pass" if last.endswith(":") else code)
    still_open, strays = _brackets(code)
    code = "".join(character for index, character in enumerate(code) if index not in strays)
    return code + "\n" * bool(still_open) + "".join(_CLOSER[bracket] for bracket in reversed(still_open))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _python(code: str, fragment: str, is_last: bool) -> Iterator[tuple[int, str]]:
    if not code or _brackets(code, "python")[0]:
        yield 0, f"{code}\n{fragment}".lstrip("\n")
        return
    lines, before = fragment.split("\n"), code.split("\n")
    levels: list[int] = []
    for line in before:
        levels = [*(level for level in levels if level < _indent(line)), _indent(line)]
    in_function = len(levels) > 1 and any(_DEFINITION.match(line) and _indent(line) == levels[0] for line in before)
    if before[-1].endswith(":"):
        levels = [levels[-1] + 4 if _indent(lines[0]) <= levels[-1] else _indent(lines[0])]
    elif _DEFINITION.match(fragment):
        is_method = len(levels) > 1 and re.match(r"\s*def \w+\(self\b", fragment)
        levels = levels[1:2] if is_method else levels[:2]
    elif is_last and re.match(r"\s*(?:return|print)\b", fragment):
        levels = [*levels[1:], levels[0]] if in_function else levels
    else:
        # Nothing follows a `return` in its own block.
        levels = levels[-2::-1] if re.match(r"\s*(?:return|break|raise)\b", before[-1]) else levels[::-1]
    for rank, level in enumerate(levels):
        shift = level - _indent(lines[0])
        if all(_indent(line) + shift >= 0 for line in lines):
            moved = "\n".join(" " * (_indent(line) + shift) + line.lstrip() for line in lines)
            yield (-1 if shift == 0 and level else rank), f"{code}\n{moved}"


def _javascript(code: str, fragment: str, is_last: bool) -> Iterator[tuple[int, str]]:
    if not code:
        yield 0, fragment
        return
    if re.match(r"\s*[\[(]", fragment) and re.search(r"[\w)\]\"']$", code):
        code += ";"
    still_open = _brackets(code)[0]
    closes = len(_brackets(fragment)[1])
    options = [0] if code.endswith(("{", "(", ",")) else list(range(max(len(still_open) - closes, 0) + 1))
    if is_last and not closes and re.match(r"\s*(?:return|console)\b", fragment) and len(options) > 1:
        outermost = options.pop(-2 if _DEFINITION.match(code) else -1)
        options.insert(0, outermost)
    for rank, count in enumerate(options):
        closing = "".join(_CLOSER[bracket] for bracket in still_open[::-1][:count])
        if count == 0 or not closing.endswith("}") or still_open[-count - 1 : -count] != ["("]:
            yield rank, f"{code}\n{closing}\n{fragment}" if closing else f"{code}\n{fragment}"


def _brackets(code: str, language: Language = "javascript") -> tuple[list[str], set[int]]:
    """The brackets left open, and where the ones stand that close nothing."""
    still_open, strays = [], set()
    for match in re.finditer(r"[()\[\]{}]", syntax.masked(code, language)):
        if match[0] in _CLOSER:
            still_open.append(match[0])
        elif still_open:
            still_open.pop()
        else:
            strays.add(match.start())
    return still_open, strays
