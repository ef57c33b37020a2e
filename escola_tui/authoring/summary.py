"""Cards and output, cut to one line for a problem's message."""

from escola_tui.base.text import clean, one_line
from escola_tui.school.stored.card import Card

_SHOWN_CHARACTERS = 200


def summary_of(card: Card) -> str:
    parts = [card.headline, *(f"{row.label}: {quoted(row.text)}" for row in card.rows), card.advice]
    return " | ".join(one_line(part) for part in parts if part)


def quoted(text: str) -> str:
    shown = clean(text).replace("\n", "\\n")
    return f"“{shown[:_SHOWN_CHARACTERS]}…”" if len(shown) > _SHOWN_CHARACTERS else f"“{shown}”"
