"""A key that is on its way up to the app when a dialog opens must not reach that dialog's missing widgets."""

import pytest
from textual import events

from escola_tui.ui.screens.paste import PastePanel
from escola_tui.ui.screens.picker import Pick, Picker
from escola_tui.ui.screens.settings import SettingsScreen
from tests.support.screen import NARROW, sitting

pytestmark = pytest.mark.slow


async def test_a_key_that_arrives_before_a_dialogs_widgets_do_is_dropped():
    async with sitting(size=NARROW) as user:
        app = user.app
        for dialog, name in (
            (Picker("", [Pick("one", 1)]), "down"),
            (PastePanel(app.store, "", ""), "ctrl+s"),
            (SettingsScreen(app.store), "ctrl+s"),
        ):
            # As Textual marks a key that has been to the focused widget and is bubbling up.
            key = events.Key(name, None)
            key._set_forwarded()
            app.post_message(key)
            app.push_screen(dialog)
            await user.settle()
            assert app.screen is dialog
            await user.press("escape")
            assert app.screen is not dialog
