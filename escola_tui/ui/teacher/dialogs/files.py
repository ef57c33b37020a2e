"""Naming a file or a folder: by walking to it, by typing its path, or by dropping it on the terminal."""

import asyncio
import contextlib
import os
from collections.abc import Awaitable, Callable, Collection
from pathlib import Path
from typing import TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList, Static

from escola_tui.base.text import fold
from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.teacher.typed_values import typed_path
from escola_tui.ui.teacher import own_files
from escola_tui.ui.teacher.dialogs.called_off import CalledOff
from escola_tui.ui.teacher.dialogs.forms import Form
from escola_tui.ui.text import literal, with_code
from escola_tui.ui.widgets.field import Field
from escola_tui.ui.widgets.key_bar import KeyBar

T = TypeVar("T")
_MOST_LISTED = 200
_NAME_WIDTH, _PLACE_WIDTH = 36, 31
_Entry = tuple[Path, bool]
"""A path, and whether it is a folder."""


class FileDialog(Form[T]):
    """Lists what fits the path that is being typed, and with nothing typed the usual places. It reads in a thread."""

    BINDINGS = [Binding("up", "move(-1)"), Binding("down", "move(1)")]

    def __init__(
        self,
        title: str,
        question: str,
        endings: Collection[str],
        accept: Callable[[Path], Awaitable[T]],
        text: str = "",
    ) -> None:
        """With a `text`, it proposes a file to write: walking to another folder keeps that file's name."""
        super().__init__(title)
        self._question, self._endings, self._accept, self._text = question, endings, accept, text
        self._name_to_write = Path(text).name
        self._entries: list[_Entry] = []
        self._listing = asyncio.Lock()
        self.field, self.options = Field(text), OptionList(compact=True)
        self.options.can_focus = False

    def body(self) -> ComposeResult:
        say = self.app.say
        yield Static(with_code(self._question), classes="ask")
        self.field.placeholder = say("teacher.path_here")
        yield self.field
        yield self.options
        yield Static(classes="problem")
        yield KeyBar(
            ("enter", say("teacher.key_confirm")), ("down", say("teacher.key_browse")), ("escape", say("ui.cancel"))
        )

    def on_mount(self) -> None:
        self.field.put(self._text)
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.options.highlighted = None
        self.run_worker(self._list(self.field.value.strip()))

    def on_input_submitted(self) -> None:
        if self.options.highlighted is not None:
            self.options.action_select()
        elif typed := self.field.value.strip():
            self.attempt(lambda: self._take(typed_path(typed)))
        else:
            self.action_move(1)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        path, is_folder = self._entries[event.option_index]
        self.options.highlighted = None
        if is_folder:
            self._go_into(path)
        else:
            self.field.put(str(path))
            self.attempt(lambda: self._accept(path))

    def action_move(self, by: int) -> None:
        if by < 0 and not self.options.highlighted:
            self.options.highlighted = None
        else:
            (self.options.action_cursor_down if by > 0 else self.options.action_cursor_up)()

    async def _take(self, path: Path) -> T:
        """Where a file is wanted, Enter on a folder goes into it, and from there to its first row."""
        is_folder = await in_daemon_thread(lambda: os.path.isdir(path))  # noqa: PTH112 (pathlib may raise)
        if not (is_folder and self._endings):
            return await self._accept(path)
        if self.field.value.strip().endswith(("/", os.sep)):
            self.action_move(1)
        else:
            self._go_into(path)
        raise CalledOff

    def _go_into(self, folder: Path) -> None:
        self.field.put(f"{str(folder).rstrip(os.sep)}{os.sep}{self._name_to_write}")

    async def _list(self, typed: str) -> None:
        async with self._listing:  # One at a time, and none for a text that has been typed over meanwhile.
            if typed == self.field.value.strip():
                self._entries = await in_daemon_thread(lambda: self._entries_for(typed))
                if self.options.is_attached:
                    above = _folder_and_start(typed)[0].parent
                    rows = (_row(path, is_folder, is_above=path == above) for path, is_folder in self._entries)
                    self.options.set_options(rows)

    def _entries_for(self, typed: str) -> list[_Entry]:
        with contextlib.suppress(OSError, ValueError):
            folder, begun = _folder_and_start(typed)
            if folder == Path():
                paths = own_files.usual_places(self._endings)
            else:
                paths = [*own_files.listing(folder, self._endings), folder.parent]
            if self._name_to_write:
                paths, begun = list(dict.fromkeys((*paths, *own_files.usual_places(())))), ""
            return [(one, one.is_dir()) for one in paths if fold(begun) in fold(one.name)][:_MOST_LISTED]
        return []


def _folder_and_start(typed: str) -> tuple[Path, str]:
    """The folder that a path being typed is in, and what has been typed of a name there."""
    path = typed_path(typed)
    folder, begun = (path, "") if typed.endswith(("/", os.sep)) else (path.parent, path.name)
    if path.drive and not path.root:  # `E:` alone would mean that drive's current folder.
        folder = Path(f"{path.drive}{os.sep}") / folder.relative_to(path.drive)
    return folder, begun


def _row(path: Path, is_folder: bool, *, is_above: bool) -> Content:
    """Of a place that is too long, the end is shown: that is the part that differs."""
    label = f"{path.name or path.drive}{os.sep}" if is_folder else path.name
    name = literal(f"↑ {label}" if is_above else label, "$primary" if is_folder else "")
    place = str(path.parent) if path.name else ""
    if len(place) > _PLACE_WIDTH:
        place = f"…{place[1 - _PLACE_WIDTH :]}"
    return name.truncate(_NAME_WIDTH, ellipsis=True, pad=True) + " " + literal(place, "$muted").truncate(_PLACE_WIDTH)
