"""A lesson's Markdown, cut into steps."""

import re
from collections.abc import Iterator

from escola_tui.curriculum.course import Step

# A fence may stand in a list or a quote. Backticks after the opening ones make it inline code instead.
_MARK = re.compile(
    r"(?m)^(?:[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?P<info>.*)"
    r"| {0,3}##[ \t\xa0]+(?P<title>.*))"
)


def split_steps(markdown: str, untitled: str = "") -> tuple[Step, ...]:
    """One step for each `##` outside a fence. Text before the first heading opens the first step."""
    headings = [mark for mark in _marks(markdown) if mark["title"] is not None]
    if not headings:
        return (Step(untitled, _trim(markdown)),) if markdown.strip() else ()
    steps = []
    opening = _trim(markdown[: headings[0].start()])
    for heading, end in zip(headings, [*(each.start() for each in headings[1:]), len(markdown)], strict=True):
        title = re.sub(r"\s#+$", "", heading["title"].strip()).strip()
        body = "\n\n".join(filter(None, (opening, _trim(markdown[heading.end() : end]))))
        steps.append(Step(title, body, markdown.count("\n", 0, heading.start()) + 1))
        opening = ""
    return tuple(steps)


def unclosed_fence(markdown: str) -> int | None:
    """The line of a fence that swallows the rest of the file."""
    return next((markdown.count("\n", 0, mark.start()) + 1 for mark in _marks(markdown) if mark["fence"]), None)


def _marks(markdown: str) -> Iterator[re.Match[str]]:
    """The headings outside fences, and last of all a fence that was left open."""
    opened = None
    for mark in _MARK.finditer(markdown):
        if opened is None and not mark["fence"]:
            yield mark
        elif opened is None:
            opened = mark
        elif mark["fence"] and mark["fence"].startswith(opened["fence"]) and not mark["info"].strip():
            opened = None
    if opened:
        yield opened


def _trim(text: str) -> str:
    # The first line keeps its indentation, which may make it code.
    return text.rstrip().lstrip("\n")
