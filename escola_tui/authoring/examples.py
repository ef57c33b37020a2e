"""The runnable examples of a lesson's Markdown, found by the parser that also shows them."""

import re
import shlex
from dataclasses import dataclass

from markdown_it import MarkdownIt

from escola_tui.base.model import closest
from escola_tui.curriculum.task import Language

_FENCE_NAMES = {"python": ("python", "py", "python3"), "javascript": ("javascript", "js", "node")}
_OPTIONS = ("stdin", "argv", "raises")


@dataclass
class Example:
    """A fence of code in a lesson, with what it is given and what it must do."""

    code: str
    line: int
    """Of the opening fence."""
    stdin: str = ""
    argv: tuple[str, ...] = ()
    raises: str = ""
    output: str | None = None
    fault: tuple[str, dict[str, object]] | None = None
    """Why the fence cannot be run: a catalogue key and its values."""


def examples_in(markdown: str, language: Language) -> list[Example]:
    examples: list[Example] = []
    awaiting_output = None
    for token in MarkdownIt("commonmark", {"html": False}).disable("inline").parse(markdown):
        if token.type == "heading_open" and token.tag == "h2":
            awaiting_output = None
        if token.type != "fence" or token.map is None:
            continue
        name, options = re.split(r"\s|$", token.info.strip(), maxsplit=1)
        example = Example(token.content, token.map[0] + 1)
        if name.lower() in _FENCE_NAMES[language]:
            _read_options(options, example)
            awaiting_output = example
        elif name == "output" and awaiting_output:
            awaiting_output.output, awaiting_output = token.content, None
            continue
        elif name == "output":
            example.fault = "authoring.stray_output", {}
        elif meant := _misspelt(name, language):
            example.fault = "authoring.fence_meant", {"name": name, "meant": meant}
        else:
            continue
        examples.append(example)
    return examples


def _misspelt(name: str, language: Language) -> str | None:
    """What a fence such as `pyton` meant, lest it go unchecked. Real languages, such as `java`, are left alone."""
    meant = closest(name, (language, "output"))
    return meant if meant and name[:1].lower() == meant[0] and abs(len(name) - len(meant)) <= 1 else None


def _read_options(options: str, example: Example) -> None:
    try:
        for option in shlex.split(options):
            name, _, value = option.partition("=")
            if name == "stdin":
                example.stdin = value.replace("\\n", "\n").removesuffix("\n") + "\n"
            elif name == "argv":
                example.argv = tuple(shlex.split(value))
            elif name == "raises":
                example.raises = value
            elif meant := closest(name, _OPTIONS):
                example.fault = "authoring.fence_meant", {"name": name, "meant": meant}
    except ValueError:
        example.fault = "authoring.fence_quotes", {}
