"""How each message of the chat, and each card, is drawn."""

from itertools import zip_longest

from textual.content import Content

from escola_tui.base.translator import Translator
from escola_tui.school.stored.card import Card, Row
from escola_tui.school.stored.message import Message
from escola_tui.ui.markdown import code_block, markdown
from escola_tui.ui.text import Block, beside, literal, with_code
from escola_tui.ui.widgets.banners import GOOD_NEWS, celebration

MOST_LINES = 60
MOST_CHARACTERS = 4000


def bubble(message: Message, say: Translator, *, brief: bool = False, width: int = 0) -> list[Block]:
    """Draw one message. `brief` is for a card or an exercise whose body is on show in another pane."""
    text, title = message.text, message.title
    match message.voice:
        case "student" | "answer" | "hand":
            name = say("ui.you_to_teacher" if message.voice == "hand" else "ui.you")
            if "\n" in text:
                return [Block(literal(f"{name} ›", "bold $accent")), code_block(_shortened(text, say))]
            return beside([Block(literal(_shortened(text, say)))], literal(f"{name} › ", "bold $accent"))
        case "teacher":
            return _barred(say("ui.teacher"), "", [Block(literal(text))], "$secondary")
        case "output":
            return _barred(title or say("ui.output"), "", [code_block(_shortened(text, say))], "$muted")
        case "school":
            return beside([Block(with_code(text, "$muted"))], literal("· ", "$muted"))
        case "fault":
            return beside([Block(with_code(text))], literal("! ", "bold $error"))
        case "tutor" | "guide":
            return _barred(say("ui.tutor"), title, markdown(text, say, keep_breaks=True), "$primary")
        case "lesson":
            return [heading(title), *markdown(text, say)]
        case "ending":
            return [*celebration(title, width), *markdown(text, say)]
        case "step":
            return [Block(with_code(title, "bold $primary")), *markdown(text, say)]
        case "right" if title:
            strip = Block(
                with_code(title, "bold $success"),
                literal("✔ ", f"bold $success {GOOD_NEWS}"),
                Content("  "),
                fill=GOOD_NEWS,
            )
            return [strip, *beside(markdown(text, say), Content("  "))]
        case "right":
            return beside(markdown(text, say), literal("✔ ", "bold $success"))
        case "wrong":
            return beside(markdown(text, say), literal("→ ", "bold $warning"))
        case "exercise" if brief:
            return _barred(title, "", [Block(literal(say("ui.exercise_beside"), "$muted"))], "$accent")
        case "question" | "exercise" | "hint":
            return _barred(title, "", markdown(text, say), "$secondary" if message.voice == "hint" else "$accent")
        case "notes":
            return _barred(say("ui.notes"), title, markdown(text, say), "$primary")
        case "code":
            return _barred(title, "", markdown(text, say), "$muted")
        case "check" | "run":
            assert message.card
            label = say("ui.card_check" if message.voice == "check" else "ui.card_run")
            return _framed(label, message.card, brief, width)


def heading(title: str, colour: str = "$primary") -> Block:
    return Block(
        with_code(f"{title} ", "bold $foreground"), literal("━━ ", colour), Content("   "), fill=colour, pad="━"
    )


def card_blocks(card: Card, width: int = 0) -> list[Block]:
    """Draw a card. Given the `width`, two outputs that fit in it stand side by side."""
    blocks, rows = _headline(card), list(card.rows)
    # A long label would leave its value no room, so it gets a line of its own.
    labels = max((len(row.label) for row in rows if len(row.label) <= 14), default=0) + 2
    while rows:
        row = rows.pop(0)
        if columns := rows and _side_by_side(row, rows[0], rows[1:], width):
            blocks += columns
            del rows[0]
        elif len(row.label) + 2 > labels:
            blocks += [Block(literal(row.label, "$muted")), *beside([Block(_value(row))], Content(" " * labels))]
        else:
            blocks += beside([Block(_value(row))], literal(row.label.ljust(labels), "$muted"))
    return [*blocks, Block(with_code(card.advice))] if card.advice else blocks


def _side_by_side(left: Row, right: Row, later: list[Row], width: int) -> list[Block]:
    """Draw two rows as columns, if they hold the difference, both have several lines, and they fit."""
    differ = (left.mark or (right.mark and not later)) and not any(row.mark for row in later)
    if not (differ and "\n" in left.text and "\n" in right.text):
        return []
    columns = [[literal(row.label, "$muted"), *_value(row).expand_tabs(4).split("\n")] for row in (left, right)]
    first, second = (max(line.cell_length for line in column) for column in columns)
    if first + 3 + second > width:
        return []
    return [
        Block(Content.assemble(one, " " * (first - one.cell_length), (" ┊ ", "$muted"), other))
        for one, other in zip_longest(*columns, fillvalue=Content(""))
    ]


def _headline(card: Card, label: str = "") -> list[Block]:
    mark, style = ("✔ ", "bold $success") if card.ok else ("✘ ", "bold $error")
    return beside([Block(literal(label, "bold") + with_code(card.headline, style))], literal(mark, style))


def _value(row: Row) -> Content:
    value = literal(row.text, "$code")
    if row.mark:
        start, end = row.mark
        # What is missing at the end of a line is marked by a blank cell there.
        if not value.plain[start:end].strip("\n"):
            value, end = Content.assemble(value[:start], " ", value[start:]), start + 1
        value = value.stylize("bold underline reverse $error", start, end)
    return value


def _barred(name: str, detail: str, body: list[Block], colour: str) -> list[Block]:
    """Draw a titled message behind a bar, so that no reply can draw what passes for the school's own."""
    bar = literal("│ ", colour)
    title = with_code(name, f"bold {colour}") + with_code(f" · {detail}" if detail else "", "$muted")
    return beside([Block(title), *body], bar, bar)


def _framed(label: str, card: Card, brief: bool, width: int) -> list[Block]:
    colour = "$success" if card.ok else "$error"
    side = literal("║ ", colour)
    if brief or (card.ok and not (card.rows or card.advice)):
        return beside(_headline(card, f"{label}: "), side, side)
    return [
        Block(literal(f"{label} ", "bold"), literal("╔═ ", colour), Content("║  "), fill=colour, pad="═"),
        *beside(card_blocks(card, width - 2), side, side),
        Block(first=literal("╚", colour), fill=colour, pad="═"),
    ]


def _shortened(text: str, say: Translator) -> str:
    shown = "\n".join(text[:MOST_CHARACTERS].split("\n")[:MOST_LINES])
    return literal(text if shown == text else f"{shown}\n{say('ui.more_hidden', count=len(text) - len(shown))}").plain
