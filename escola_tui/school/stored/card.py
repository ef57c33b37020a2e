"""The result of a check or a run, in the student's words. The school makes cards; no reply can."""

from escola_tui.base.model import Model


class Row(Model):
    """A labelled value, such as the input or what was expected. `text` is literal and may have several lines."""

    label: str
    text: str
    mark: tuple[int, int] | None = None
    """The start and end, in `text`, of the first difference."""


class Card(Model):
    ok: bool
    headline: str
    rows: tuple[Row, ...] = ()
    advice: str = ""
    """What went wrong and where to look. Code in it stands between backticks."""
    line: int | None = None
    """The line of the student's code that the card is about."""

    def as_text(self) -> str:
        rows = [
            f"{row.label}:\n" + "\n".join(f"    {line}" for line in row.text.split("\n"))
            if "\n" in row.text
            else f"{row.label}: {row.text}"
            for row in self.rows
        ]
        return "\n".join(filter(None, [self.headline, *rows, self.advice]))
