"""Finds the code in a reply, wherever it stands: in fences, in spans, on bare lines or in the middle of a sentence."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@dataclass(frozen=True)
class CodeSpan:
    """Code as it was found in a reply, and where it stood."""

    text: str
    place: Literal["fence", "lines", "span", "sentence"]
    """In a sentence, only the start of the code is known: prose may follow it."""
    tag: str = ""


_PLAIN = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "−": "-", "≥": ">=", "≤": "<=", "≠": "!=", "…": "...", "\t": "    "}
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
)
_HTML_CODE = re.compile(r"(?s)<(pre|code)\b[^<>]{0,80}>(?:<code\b[^<>]{0,80}>)?(.*?)(?:</code>)?</\1>")
_MARGIN = re.compile(r"(?: {0,3}>(?!>>) ?)*(?: {0,3}(?:[-*•]|\d{1,3}[.)]) )?")
_GUTTER = r"(?:(?:>>>|\.\.\.|[+-]|//|\#|(?:[Ll]in[eh]a?\ )?\d{1,3}\ ?[|:]?)\ *)?"
_NAME = r"[^\W\d][\w$]*"
_TARGET = rf"{_NAME}(?:\.{_NAME}|\[[^\n]{{1,60}}?\])*"
_CODE_LINE = re.compile(
    rf"""\s*{_GUTTER}(?:
        (?:async\ )?(?:def|function\*?|class)\ {_NAME}\ ?(?:[(:{{]|extends) | \w{{2,9}}\ {_NAME}\([\w, ]*\)\ ?[:{{]$
      | (?:const|let|var)\ (?:[\[{{]|{_NAME}\ ?[=;,]) | (?:import|from)\ [\w.]+(?:$|,|\ import|\ as\ |\ from\ )
      | (?:if|for|while|switch)\ ?\( | (?:if|elif|for|while|with|except)\ .*: (?:$|\ (?:return|print)\b)
      | for\ [\w, ]+\ in\ \S+$ | (?:else|try|except|finally|do)\ ?[:{{] | else\ if | [}}\])]+(?:[;,]?$|\ else|\ catch)
      | return\b(?:\ \S+$|$|.*[-+*/%(\[;=<>].*(?<![.?])$) | (?:break|continue|pass);?$
      | {_TARGET}(?:,\ ?{_TARGET})*\ ?(?:[-+*/%]|//)?=(?!=).*(?<![.?])$ | {_TARGET}(?:\+\+|--);?$
      | {_TARGET}\(.*(?:[(){{;,]|\ (?:\#|//).*)$
    )""",
    re.VERBOSE,
)
_IN_SENTENCE = re.compile(
    rf"\b(?:(?:def|function) {_NAME} ?\(|(?:const|let|var) {_NAME} ?=|(?:print|console\.log)\([^)]"
    rf"|return (?:[\[(]|f?[\"']|[\w.]+(?:[(\[;]| ?[-+*/%<>=]=* ))|(?:for|while|if) \([^()]*[=<>]"
    rf"|for {_NAME} in \S+:|(?:if|while) \S+ [<>=!]=? \S+:|{_TARGET} [-+*]?= \S|{_NAME}\.(?:append|push)\()"
)
_BOLD = re.compile(r"(?<!\S)\*\*([^\s`*][^`*]{0,300})\*\*")
_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)")


def without_typography(text: str) -> str:
    """The text without the typography and the HTML that code picks up in prose."""
    text = _HTML_CODE.sub(lambda m: f"\n```\n{m[2]}\n```\n" if "\n" in m[2] else f"`{m[2]}`", text[:60_000])
    if re.search(r"&(?:lt|gt|quot|amp|nbsp|#\d+);", text):
        text = html.unescape(text)
    return text.translate(_PLAIN)


@lru_cache(maxsize=64)
def code_spans_of(reply: str) -> tuple[CodeSpan, ...]:
    """The code in a reply, in reading order."""
    text = without_typography(reply)
    lines = text.split("\n")
    found: list[CodeSpan] = []
    start = 0
    for first, end, fence in _fences(text):
        found += [*_outside(lines[start:first]), fence]
        start = end
    return (*found, *_outside(lines[start:]))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # With indented code off, a fence counts at any indentation; `_outside` finds the indented code.
    return MarkdownIt("commonmark", {"html": False}).disable(["code", "inline"])


def _fences(text: str) -> Iterator[tuple[int, int, CodeSpan]]:
    if "```" not in text and "~~~" not in text:
        return
    for token in _markdown().parse(text):
        if token.type == "fence" and token.map:
            tag, _, rest = token.info.strip().partition(" ")
            # Code may begin on the fence's own line.
            head = next((part for part in (token.info.strip(), rest) if _begins_code(part)), None)
            code = token.content if head is None else f"{head}\n{token.content}"
            if re.search(r"(?m)^ *(?:```|~~~)", code):
                for inner in code_spans_of(code):
                    yield token.map[0], token.map[1], inner
            yield token.map[0], token.map[1], CodeSpan(code.rstrip().lstrip("\n"), "fence", tag.lower())


def _begins_code(info: str) -> bool:
    return not re.match(r"\w+=", info) and bool(_CODE_LINE.match(info))


def _outside(lines: list[str]) -> Iterator[CodeSpan]:
    run: list[str] = []
    for raw in lines:
        margin = _MARGIN.match(raw)
        line = raw[margin.end() if margin else 0 :].rstrip()
        is_code = bool(_CODE_LINE.match(line[:400]))
        if is_code or (run and _continues(run, line)):
            # A diff's minus must stay with its line; a list's dash must not.
            run.append(raw if raw.startswith("- ") and any(row.startswith("+") for row in lines) else line)
            if is_code and len(run) == 1 and not line.startswith(" ") and not line.endswith((":", "{", ";")):
                yield from (span for span in _in_prose(line) if span.place == "span")
            continue
        if run:
            yield CodeSpan("\n".join(run).rstrip(), "lines")
            run = []
        inside = list(_in_prose(line))
        if inside and inside[-1].place == "sentence" and line.endswith(inside[-1].text) and line[-1] in ":{":
            run = [inside.pop().text]
        yield from inside
    if run:
        yield CodeSpan("\n".join(run).rstrip(), "lines")


def _continues(run: list[str], line: str) -> bool:
    if not line or re.match(r" {2}|\.\.\.|[+@#]|//|\d{1,3} ?[|:]? {2}", line):
        return True
    code = "\n".join(run[-60:])
    return code.count('"""') % 2 == 1 or (run[-1].endswith((",", "(", "[", "{", "\\")) and "`" not in line)


def _in_prose(line: str) -> Iterator[CodeSpan]:
    line = _BOLD.sub(lambda bold: f"`{bold[1]}`" if _CODE_LINE.match(bold[1]) else bold[0], line)
    position = 0
    for span in _SPAN.finditer(line):
        yield from _in_sentence(line[position : span.start()])
        yield CodeSpan(span[2].rstrip(), "span")
        position = span.end()
    yield from _in_sentence(line[position:])


def _in_sentence(text: str) -> Iterator[CodeSpan]:
    text = re.sub(r"(?<![\w)] )\*\*(?=\w)|(?<=\S)\*\*(?![\w(])", "", text)
    position = 0
    while start := _IN_SENTENCE.search(text, position):
        end = re.compile(r"[.?!](?: [A-ZÀ-Ú]|$)|,? (?:then|depois|e depois|and then) ").search(text, start.end())
        position = end.start() if end else len(text)
        yield CodeSpan(text[start.start() : position], "sentence")
