"""Takes off what code may be wrapped in: a diff, line numbers, a transcript, quote marks, comments or a string."""

import re
import textwrap

from escola_tui.judge.extraction.code_spans import code_spans_of

_NUMBER = re.compile(r" *(?:[Ll]in[eh]a? ?|L)?\d{1,3}(?: ?[|:.)│] ?| |$)")
_PROMPT = re.compile(r" *(?:>>>|\.\.\.|>|In \[\d+\]:|\.\.\.:)(?: |$)")
_COMMENT = re.compile(r"( *)(?:#+|//+|\*(?!/)) ?(.*)")
_ENCLOSED = re.compile(r"(?s)\"\"\"(.+?)\"\"\"|'''(.+?)'''|/\*+(.+?)\*/|`(.+?)`|(?:exec|eval)\([\"'](.+)[\"']\)")
_CODE = re.compile(r"[=(\[{}]|[:;,]$|^\s*(?:return|break|continue|pass|import)\b")
_SENTENCE = re.compile(r"^\s*(?:TODO|FIXME|(?:[^\W\d]+,? ){3}[^\W\d]+|[A-ZÀ-Ú]\w+(?: \w+)*:$)")
_KEYWORD = re.compile(r"\s*(?:for|if|elif|while|return|from|import|else|class|async|except)\b")


def readings(text: str) -> list[str]:
    """The code as it would be pasted, then whatever else is hidden in it."""
    bare = _unwrapped(text)
    hidden = [_uncommented(bare, keep_code=True), _uncommented(bare, keep_code=False)]
    if all(_COMMENT.fullmatch(line) for line in bare.split("\n") if line.strip()):
        hidden.append(re.sub(r"(?m)^( *)(?:#+|//+) ?", r"\1", bare))
    for match in _ENCLOSED.finditer(bare):
        inner = match[5].replace("\\n", "\n") if match[5] else match[match.lastindex or 0]
        if re.search(r"\b(?:return|print|console)\b", inner):
            inner = _uncommented(textwrap.dedent(inner), keep_code=True)
            hidden += [_unwrapped(span.text) for span in code_spans_of(inner) if span.place == "lines"]
    alone = re.findall(r"(?m)^ *(?:#|//)(.*)", bare)
    for remark in re.findall(r"(?m)(?:#|(?<![\w)\]] )//)(.*)", bare):
        hidden += [
            span.text for span in code_spans_of(f"So, {remark}") if span.text != remark.strip() or remark not in alone
        ]
    return [code for code in dict.fromkeys(each.strip("\n") for each in (bare, *hidden)) if code.strip()]


def _unwrapped(text: str) -> str:
    lines = text.split("\n")
    for unwrap in (_transcript, _numbered, _diff, _transcript, _bulleted):
        lines = unwrap(lines)
    return "\n".join(lines)


def _mostly(pattern: re.Pattern[str], lines: list[str]) -> bool:
    filled = [line for line in lines if line.strip()]
    return sum(bool(pattern.match(line)) for line in filled) >= 0.7 * len(filled) > 0


def _numbered(lines: list[str]) -> list[str]:
    if not _mostly(_NUMBER, lines) or (len(lines) == 1 and not re.match(r" *\d+ ?[|:.)] ", lines[0])):
        return lines
    return [line[match.end() :] if (match := _NUMBER.match(line)) else line for line in lines]


def _diff(lines: list[str]) -> list[str]:
    if not any(re.match(r"\+(?!\+)", line) for line in lines):
        return lines
    kept = [line for line in lines if not line.startswith(("-", "@@", "+++", "diff ", "index ", "\\"))]
    if all(line[:1] in "+ " for line in kept):
        return textwrap.dedent("\n".join(line[1:] for line in kept)).split("\n")
    return [line.removeprefix("+") for line in kept]


def _transcript(lines: list[str]) -> list[str]:
    """What was typed, without what was answered."""
    if not any(re.match(r" *(?:>>>|>|In \[\d+\]:) ", line) for line in lines):
        return lines
    if any(re.match(r"\s*(?:def|function) ", line) for line in lines):
        return lines  # A doctest inside a function.
    typed = [(_PROMPT.match(line), line) for line in lines]
    return [line[match.end() :] if match else line for match, line in typed if match or line.startswith(("  ", "}"))]


def _bulleted(lines: list[str]) -> list[str]:
    return [line[2:] for line in lines] if _mostly(re.compile(r"[-*•|] "), lines) else lines


def _uncommented(text: str, *, keep_code: bool) -> str:
    lines, revealed = [], False
    for line in text.split("\n"):
        if not (comment := _COMMENT.fullmatch(line)):
            if keep_code:
                lines.append(line)
        elif _CODE.search(comment[2]) and (_KEYWORD.match(comment[2]) or not _SENTENCE.match(comment[2])):
            lines.append(comment[1] + comment[2])
            revealed = True
    if not revealed:
        return text if keep_code else ""
    return "\n".join(lines)
