"""A program to put together from given lines."""

from escola_tui.base.model import Model


class Puzzle(Model):
    """Lines that stay where they are, and loose ones to order and indent among them. It is marked by running."""

    kept: tuple[str, ...] = ()
    """In their order, with their indentation."""
    loose: tuple[str, ...]
    """Shuffled and not indented. Some may be distractors."""
    missing: int
    """How many of the loose lines belong in the program."""
    indent: str = "    "
