"""Slips with quotes, brackets and signs that are the same in both languages."""

import re

from escola_tui.runner.feedback.causes.evidence import FILLER, CodeEvidence, NamedCause

NAME = r"[^\W\d]\w*"
TEXT = rf"[\"'`]{FILLER}*[\"'`]"
_PARTNER = {"(": ")", "[": "]", "{": "}"}


def broken_quotes(seen: CodeEvidence) -> NamedCause | None:
    if found := re.search(rf"(\w*)'{FILLER}+'(\w+)", seen.bare):
        before = re.search(r"\w+$", seen.source[: found.start(2) - 1])
        if before and "'" in seen.bare[found.end() :] and seen.source.count("'") % 2:
            return NamedCause("causes.apostrophe", name=f"{before[0]}'{found[2]}")
    rest = re.sub(rf"([\"'`])[{FILLER}]*\1", lambda it: FILLER * len(it[0]), seen.bare)
    loose = list(re.finditer(r"[\"'`]", rest))
    if not loose or (loose[0][0] == "`" and len(loose) == 2 and loose[1][0] == "`"):
        return None
    if re.search(r"\\[\"']\W*$", seen.source):
        return NamedCause("causes.backslash_at_end")
    if len(loose) > 1 and loose[0][0] != loose[-1][0] and not re.match(r"\w", rest[loose[-1].end() :]):
        return NamedCause("causes.mixed_quotes", name=loose[0][0], right=loose[-1][0])
    if seen.bare.endswith(FILLER) or seen.bare.startswith(FILLER):
        return None
    if (
        re.match(r"[)\];]*$", rest[loose[0].end() :])
        and FILLER not in rest
        and rest[: loose[0].start()][-1:] not in "( ="
    ):
        return NamedCause("causes.no_opening_quote")
    below = seen.masked_lines[seen.line : seen.line + 1]
    if below and re.fullmatch(rf"[^\"'(=]*{loose[0][0]}\)?;?\s*", below[0]):
        return NamedCause("causes.text_over_lines")
    return NamedCause("errors.open_string")


def quotes_inside_quotes(seen: CodeEvidence) -> NamedCause | None:
    found = re.search(rf"([\"']){FILLER}*\1(\w[\w !?,.']*)\1{FILLER}*\1", seen.bare)
    return NamedCause("causes.quotes_inside", name=found[2]) if found else None


def unpaired_bracket(seen: CodeEvidence) -> NamedCause | None:
    opened: list[tuple[str, int]] = []
    early = None
    for found in re.finditer(r"[()\[\]{}]", seen.masked):
        mark, line = found[0], seen.line_at(found.start())
        if mark in _PARTNER:
            opened.append((mark, line))
            continue
        if not opened:
            return NamedCause("causes.extra_bracket", line, name=mark, line=line, right=_opener(mark))
        last, since = opened.pop()
        if _PARTNER[last] != mark:
            is_short = seen.masked.count(last) > seen.masked.count(_PARTNER[last])
            is_extra = seen.masked.count(mark) > seen.masked.count(_opener(mark))
            if is_short and is_extra:
                return NamedCause("causes.wrong_bracket", line, name=last, right=_PARTNER[last], other=mark, line=since)
            if is_extra:
                return NamedCause("causes.extra_bracket", line, name=mark, line=line, right=_opener(mark))
            return NamedCause("causes.open_bracket", since, name=last, right=_PARTNER[last], line=since)
        # A `}` that lines up with an outer block was meant for that one.
        if mark == "}" and seen.indent(line) < seen.indent(since):
            early = early or (last, since)
    if not opened:
        return None
    mark, line = early or opened[-1]
    return NamedCause("causes.open_bracket", line, name=mark, right=_PARTNER[mark], line=line)


def _opener(mark: str) -> str:
    return next(opener for opener, closer in _PARTNER.items() if closer == mark)


def sentence_without_quotes(seen: CodeEvidence) -> NamedCause | None:
    found = re.search(rf"(?:(?:print|input|log)\(|[^=!<>]= *|return )({NAME}[\w ,:!?.]*?)\)?;?$", seen.bare)
    if not found or not re.search(r"\w +\w|[!?.:]$", found[1]):
        return None
    words = re.findall(NAME, found[1])
    made = [it for it in words if re.search(rf"\b{it}\s*=(?!=)|\({it}\b.*[:{{]$|, {it}\b.*[:{{]$", seen.masked, re.M)]
    if words[0] in made or (made and len(words) < 3) or re.search(r"\d +[xX] +\d", found[1]):
        return None
    return NamedCause("causes.sentence_without_quotes", name=found[1])


def nothing_between(seen: CodeEvidence) -> NamedCause | None:
    keyword = (
        r"(?:let|const|var|function|def|class|while|elif|async|await|extends|lambda"
        r"|if|else|in|is|not|and|or|for|of|return|case|typeof|from|import|as|instanceof|throw|new)\b"
    )
    value = rf"(?<![\w.])(?!{keyword})[\w.]+"
    pattern = rf"({TEXT}) *(?!{keyword})(\w+)|({value}|[)\]]) +({TEXT})|({value}|{TEXT}) +(?!{keyword})([\w.]+|{TEXT})"
    found = re.search(pattern, seen.bare)
    if not found:
        return None
    first, second = (seen.source[slice(*found.span(it))] for it in range(1, 7) if found[it])
    before = seen.bare[: found.start()]
    if before.count("[") + before.count("{") > before.count("]") + before.count("}") or before.startswith(
        ("def", "func")
    ):
        return NamedCause("causes.missing_comma", name=first, other=second)
    if FILLER in found[0] or "(" in before or "=" in before:
        return NamedCause("causes.nothing_between", name=first, other=second)
    return None


def comma_missing_between_lines(seen: CodeEvidence) -> NamedCause | None:
    for line in (seen.line_above(seen.line), seen.line):
        upto = "\n".join(seen.masked_lines[:line]).rstrip()
        rest = "\n".join(seen.masked_lines[line:]).lstrip()
        in_list = upto.count("[") > upto.count("]") and re.match(r"[\w\"'{\[(]", rest)
        in_pairs = upto.count("{") > upto.count("}") and re.match(rf"({NAME}|{TEXT}) *:", rest)
        if line and (in_list or in_pairs) and re.search(r"[\w\"'\])}]$", upto):
            return NamedCause("causes.comma_at_line_end", line, line=line)
    return None
