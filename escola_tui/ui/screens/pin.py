"""Asks for a student's PIN."""

from textual.app import ComposeResult
from textual.widgets import Static

from escola_tui.base.translator import Translator
from escola_tui.storage.profiles import Profile
from escola_tui.ui.screens.dialog import Dialog
from escola_tui.ui.text import literal
from escola_tui.ui.widgets.field import Field
from escola_tui.ui.widgets.key_bar import KeyBar


class PinDialog(Dialog[bool]):
    """Answers True once the right PIN is typed."""

    def __init__(self, profile: Profile, say: Translator) -> None:
        super().__init__(say("ui.pin"))
        self._profile = profile

    def body(self) -> ComposeResult:
        say = self.app.say
        yield Static(literal(say("ui.type_pin", name=self._profile.name)), classes="ask")
        yield Field(password=True)
        yield Static(classes="problem")
        yield KeyBar(("enter", say("ui.go_in")), ("escape", say("ui.someone_else")))

    def on_input_changed(self, event: Field.Changed) -> None:
        if event.value:
            self.query_one(".problem", Static).update("")

    def on_input_submitted(self, event: Field.Submitted) -> None:
        if self._profile.admits(event.value.strip()):
            self.answer(True)
        else:
            event.input.clear()
            self.query_one(".problem", Static).update(literal(f"✘ {self.app.say('ui.wrong_pin')}"))
