"""A program as the commands print it."""

from collections.abc import Collection


def with_line_numbers(code: str, marked: Collection[int] = ()) -> str:
    """Return a program with each line after its number and, if it is among the `marked`, a sign."""
    lines = code.expandtabs(4).rstrip().split("\n")
    width = len(str(len(lines)))
    shown = (f"{'>' if at in marked else ' '} {at:>{width}} │ {line}".rstrip() for at, line in enumerate(lines, 1))
    return "\n".join(shown)
