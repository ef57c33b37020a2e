"""The name of the school, the five keys, and how good news is drawn. All of it in characters that any console has."""

from textual.content import Content

from escola_tui.base.translator import Translator
from escola_tui.ui.text import Block, beside, literal, with_code

GOOD_NEWS = "on $success-background"
LOGO = Content.assemble(
    ("█▀▀▀ ▄▀▀▀ ▄▀▀▀ ▄▀▀▄ █    ▄▀▀▄    \n█▀▀   ▀▀▄ █    █  █ █    █▀▀█    \n", "$primary"),
    ("▀▀▀▀ ▀▀▀   ▀▀▀  ▀▀  ▀▀▀▀ ▀  ▀ ", "$primary"),
    ("▀▀▀", "$accent"),
)
FIVE_KEYS = {"Enter": "help.enter", "F3": "help.f3", "F5": "help.f5", "F6": "help.f6", "F8": "help.f8"}
_CONFETTI = (
    "  *    ·   ▀     +   ·  ■     °    *  ▄   ·     +    ",
    "·    ■   +    °   ▄    *   ·    ▀    +     ■  ·   * ",
)
_CONFETTI_COLOURS = ("$accent", "$primary", "$secondary", "$success", "$code")
_STRIP = "bold $background on $success"


def key_table(rows: dict[str, str]) -> list[Block]:
    """Keys or commands in a column, each with what it does beside it."""
    width = max(map(len, rows), default=0) + 2
    return [
        block
        for name, meaning in rows.items()
        for block in beside([Block(with_code(meaning))], literal(name.ljust(width), "bold $accent"))
    ]


def five_keys(say: Translator) -> list[Block]:
    """Each of the five keys on its cap, with what it does."""
    return [
        block
        for key, meaning in FIVE_KEYS.items()
        for block in beside([Block(literal(say(meaning)))], literal(f" {key:<5} ", "bold $accent on $panel") + "  ")
    ]


def pass_strip(text: str) -> Block:
    """A line of solid green."""
    return Block(with_code(text), literal(" ✔ ", _STRIP), literal("   ", _STRIP), fill=_STRIP)


def celebration(title: str, width: int) -> list[Block]:
    """Confetti over a title in a green band, for the end of a unit or of the course."""
    edge = literal("  ", _STRIP)
    return [
        *(Block(_confetti(pattern, width)) for pattern in _CONFETTI if width),
        Block(fill="$success", pad="▄"),
        Block(with_code(title.center(width - 4).rstrip()), edge, edge, fill=_STRIP),
        Block(fill="$success", pad="▀"),
    ]


def _confetti(pattern: str, width: int) -> Content:
    row = (pattern * (width // len(pattern) + 1))[:width]
    return Content.assemble(*((mark, _CONFETTI_COLOURS[at % len(_CONFETTI_COLOURS)]) for at, mark in enumerate(row)))
