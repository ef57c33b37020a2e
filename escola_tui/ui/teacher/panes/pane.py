"""What every tab has: a table, the details of its row, the keys that are useful there, and a way to load slowly."""

from collections.abc import Awaitable, Callable
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.css.query import NoMatches
from textual.message import Message

from escola_tui.base.errors import EscolaError
from escola_tui.base.translator import Translator
from escola_tui.ui.teacher.in_view import NOTHING, InView
from escola_tui.ui.teacher.panes.details import RowDetails
from escola_tui.ui.teacher.store import Board, TeacherStore
from escola_tui.ui.teacher.table import Table
from escola_tui.ui.widgets.key_bar import KeyBar


class Pane(Vertical):
    """One tab. It is shown each new `Board` only while it is the one in view."""

    RELATED: tuple[str, ...] = ()
    """The actions that head the menu here."""
    TOPIC = ""
    """Names its entry in the help."""
    table: Table[Any]

    class Loaded(Message):
        """Slow work has ended, and other keys may now be useful."""

    def __init__(self, store: TeacherStore, say: Translator) -> None:
        super().__init__()
        self.store, self.say = store, say
        self.details = RowDetails()
        self.lead = KeyBar(id="lead")
        """The line above the table."""
        self._stamp: object = None
        self._next_load: Callable[[], Awaitable[None]] | None = None
        self._is_loading = False

    def compose(self) -> ComposeResult:
        yield self.lead
        yield Container(self.table, self.details)

    def on_table_moved(self) -> None:
        self.details.display = self.table.current is not None
        if self.table.current is not None:
            self.describe(self.table.current)

    def describe(self, row: Any) -> None:
        """Fill in the details of the row under the cursor."""
        raise NotImplementedError

    def marks(self) -> list[tuple[Content, str]]:
        """The marks that the rows may have, each with its meaning."""
        return []

    def show(self, board: Board) -> None:
        raise NotImplementedError

    def in_view(self) -> InView:
        return NOTHING

    def offers(self) -> dict[str, str]:
        """The actions for the key bar, by key."""
        return {}

    def failed(self, error: EscolaError) -> None:
        self.app.notify(error.sentence(self.say), severity="error")

    def load(self, stamp: object, work: Callable[[], Awaitable[None]]) -> None:
        """Do `work` unless it was done for this `stamp`. One load runs at a time, and then only the latest asked."""
        if stamp != self._stamp:
            self._stamp, self._next_load = stamp, work
            if not self._is_loading:
                self._is_loading = True
                self.run_worker(self._keep_loading())

    async def _keep_loading(self) -> None:
        while work := self._next_load:
            self._next_load = None
            try:
                await work()
            except EscolaError as error:
                self.failed(error)
            except NoMatches:  # Its screen was closed meanwhile.
                return
            self.post_message(self.Loaded())
        self._is_loading = False
