"""Keys with what they do, in the reader's language. A click presses the key."""

from collections.abc import Iterable
from functools import lru_cache

from textual.content import Content
from textual.style import Style
from textual.widgets import Static

_NAMES = {
    "escape": "Esc",
    "pagedown": "PgDn",
    "pageup": "PgUp",
    "up": "↑",
    "down": "↓",
    "question_mark": "?",
    "delete": "Del",
}


def key_name(key: str) -> str:
    return _NAMES.get(key) or (key if "/" in key or len(key) == 1 else key.title())


@lru_cache(maxsize=256)  # The bars ask for theirs again at every change of the study.
def key_hint(key: str, label: str, *, enabled: bool = True, action: str = "") -> Content:
    hint = Content.assemble(
        (key_name(key), "bold $accent" if enabled else "$muted"), (f" {label}", "" if enabled else "$muted")
    )
    return hint.stylize(Style.from_meta({"@click": action or f"app.simulate_key({key!r})"}))


class KeyBar(Static):
    """A row of key hints. Those that don't fit go on to a second line, so none is ever cut off."""

    ALLOW_SELECT = False

    def __init__(self, *keys: tuple[str, str], id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._hints = [key_hint(key, label) for key, label in keys]

    def show(self, hints: Iterable[Content]) -> None:
        hints = list(hints)
        if len(hints) != len(self._hints) or not all(map(Content.is_same, hints, self._hints)):
            self._hints = hints
            self.refresh(layout=True)

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(self._rows(width))

    def render(self) -> Content:
        return Content("\n").join(self._rows(self.size.width))

    def _rows(self, width: int) -> list[Content]:
        rows: list[Content] = []
        for hint in self._hints:
            if rows and rows[-1].cell_length + 2 + hint.cell_length <= width:
                rows[-1] = Content.assemble(rows[-1], "  ", hint)
            else:
                rows += hint.wrap(width) if 0 < width < hint.cell_length else [hint]
        return rows
