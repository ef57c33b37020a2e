"""What a key sends to the terminal: little, and all that has changed."""

import copy

import pyte
import pytest
from textual._compositor import Compositor

from tests.support.screen import NARROW, WIDE, sitting

pytestmark = pytest.mark.slow


class Recorder:
    """A terminal that is sent the app's frames, and that notes the rows and columns of each."""

    def __init__(self, app):
        self.app, self.spans = app, set()
        self.terminal = self.drawn_afresh()
        display = app._display

        def record(screen, update):
            if update is not None and not app._batch_count:
                self.spans.update(getattr(update, "spans", ["all of it"]))
                pyte.Stream(self.terminal).feed(update.render_segments(app.console))
            display(screen, update)

        app._display = record

    def drawn_afresh(self):
        """The screen as Textual's own compositor draws it, with nothing kept from an earlier frame."""
        for widget in self.app.screen.walk_children(with_self=True):
            widget._styles_cache.clear()
            getattr(widget, "_line_cache", {}).clear()
        terminal, compositor = pyte.Screen(*self.app.size), copy.copy(self.app.screen._compositor)
        compositor.__class__ = Compositor
        pyte.Stream(terminal).feed(compositor.render_full_update().render_segments(self.app.console))
        return terminal

    def stale_rows(self):
        sent, true = (
            [[each.buffer[y][x] for x in range(each.columns)] for y in range(each.lines)]
            for each in (self.terminal, self.drawn_afresh())
        )
        return [self.terminal.display[y] for y, row in enumerate(sent) if row != true[y]]


async def test_a_letter_repaints_its_own_row_and_saving_it_repaints_nothing():
    async with sitting() as user:
        await user.to_exercise()
        await user.write("let a = 1;\nlet b = 2;\n// c")
        recorder, editor = Recorder(user.app), user.editor.content_region
        await user.press("d")
        assert user.app.store.flush()
        user.app.store.settings_changed()  # As after each look at the class folder.
        await user.settle()
        assert recorder.spans == {(editor.y + 2, editor.x, editor.right)}
        assert "// cd" in user.state.work_on(user.state.exercise).draft


@pytest.mark.parametrize("size", [WIDE, NARROW])
async def test_the_terminal_never_keeps_a_row_that_has_changed(size):
    async with sitting(size=size) as user:
        await user.to_exercise()
        await user.write("f(1,\n  2);\n" + "let a = '日本';\n" * 6 + "// " + "long " * 25)
        recorder = Recorder(user.app)
        steps = [
            ["enter"],  # The tenth line widens the margin.
            ["up"] * 20,
            ["home", "right"],  # A bracket, whose partner is on another row.
            ["home", "`"],  # All that follows is now a string.
            ["backspace"],
            ["shift+down", "shift+down", "shift+right"],
            ["left"],
            ["ctrl+k"],
            ["ctrl+z"],
            ["pagedown", "end", *"xy"],
            ["f8"],
            ["enter", "f8"],
            ["escape"],
            ["tab", "f7", "backspace"],  # The placeholder comes back.
            [*"co", "tab"],  # A list of names lies over the editor.
            ["escape"],
            ["enter", "enter"],
            ["backspace"],
        ]
        for keys in steps:
            await user.press(*keys)
            assert recorder.stale_rows() == [], keys


async def test_code_is_drawn_as_it_is_wrapped_when_the_editor_changes_width():
    line = "turtle.forward(100)  # a comment long enough to wrap in a narrow pane"
    async with sitting(course="python", size=(151, 30)) as user:
        await user.say("/play star")
        await user.write(f"import turtle\n{line}\n")
        recorder = Recorder(user.app)
        for key in ("f9", "f9", "f5", "escape"):
            await user.press(key)
            assert recorder.stale_rows() == []
