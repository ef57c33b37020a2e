"""Finds valid code in a block that doesn't parse: a solution may stand beside prose, output or a broken try."""

import re
import textwrap
from collections.abc import Iterator

from escola_tui.curriculum.task import Language
from escola_tui.judge.parsing import syntax

_MAX_PARTS = 80
_MAX_BROKEN = 3
_CARRIES_ON = re.compile(r"\s|$|[})\]{.]|(?:else|elif|except|finally|catch)\b")
_DEFINES = re.compile(r"\w+ \w+ ?\(|.*=>")


def salvaged(code: str, language: Language) -> Iterator[str]:
    """The top-level parts that parse; then those with each broken definition, which may be a typo from working."""
    if "\n" not in code or syntax.is_valid(code, language):
        return
    parts = [span for part in _parts(code)[:_MAX_PARTS] for span in _valid_inside(textwrap.dedent(part), language)]
    whole = [syntax.is_valid(part, language) for part in parts]
    broken = [at for at, part in enumerate(parts) if not whole[at] and "\n" in part and _DEFINES.match(part)]
    for kept in (None, *broken[:_MAX_BROKEN]):
        if rest := "\n".join(part for at, part in enumerate(parts) if whole[at] or at == kept):
            yield rest


def _parts(code: str) -> list[str]:
    parts: list[list[str]] = []
    for line in code.split("\n"):
        if parts and (_CARRIES_ON.match(line) or parts[-1][-1].startswith("@")):
            parts[-1].append(line)
        else:
            parts.append([line])
    return ["\n".join(lines).rstrip() for lines in parts]


def _valid_inside(part: str, language: Language) -> list[str]:
    """The code in a part. It may be indented under prose, and a definition may run on into lines that are not code."""
    if syntax.is_valid(part, language):
        return [part]
    if not _DEFINES.match(part):
        under = textwrap.dedent(part.partition("\n")[2])
        return _parts(under) if _DEFINES.match(under.lstrip("\n")) else [part]
    lines = part.split("\n")[:_MAX_PARTS]
    ends = [at + 1 for at, line in enumerate(lines[:-1]) if re.match(r"\s+return\b|\}", line)]
    heads = ("\n".join(lines[:end]) for end in reversed(ends))
    return [*[head for head in heads if syntax.is_valid(head, language)][:1], part]
