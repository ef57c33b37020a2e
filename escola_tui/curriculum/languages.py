"""What the layers above the runner need to know about a programming language."""

from dataclasses import dataclass

from escola_tui.curriculum.task import Language


@dataclass(frozen=True)
class LanguageInfo:
    """A language's name, and how its code is written in a file."""

    title: str
    suffix: str
    comment: str
    """What starts a comment that runs to the end of the line."""
    has_braces: bool
    """Whether braces make a block. Otherwise a colon and indentation do."""


LANGUAGES: dict[Language, LanguageInfo] = {
    "python": LanguageInfo("Python", ".py", "#", has_braces=False),
    "javascript": LanguageInfo("JavaScript", ".js", "//", has_braces=True),
}
