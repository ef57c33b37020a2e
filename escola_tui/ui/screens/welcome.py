"""The first screen: who is studying."""

import json

from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widgets import OptionList, Static

from escola_tui.base.errors import EscolaError
from escola_tui.base.paths import STYLES
from escola_tui.base.text import fold
from escola_tui.base.translator import Translator
from escola_tui.storage.profiles import Profile, profile_named
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.text import literal, with_code
from escola_tui.ui.widgets.banners import LOGO
from escola_tui.ui.widgets.field import Field
from escola_tui.ui.widgets.key_bar import KeyBar

_MOST_OF_A_NAME = 30


def first_program(name: str, say: Translator) -> Content:
    """A line of code that greets whoever is typing, and what it prints."""
    greeting = say("welcome.hello", name=" ".join(name.split())[:_MOST_OF_A_NAME] or say("welcome.world"))
    code = literal("print", "$primary") + "(" + literal(json.dumps(greeting, ensure_ascii=False), "$success") + ")"
    return code + literal(f"\n{say('ui.prints')} ▸ ", "$muted") + literal(greeting, "bold")


class Welcome(Screen[None]):
    """Asks for the student's name, and lists those known on this computer."""

    CSS_PATH = STYLES / "welcome.tcss"
    AUTO_FOCUS = "Field"
    BINDINGS = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("f2", "app.join_class"),
        Binding("f3", "app.switch_language"),
        Binding("f4", "app.teach"),
    ]
    app = getters.app(BaseApp)
    students = getters.query_one(OptionList)

    class Named(Message):
        """A student was picked or typed."""

        def __init__(self, profile: Profile) -> None:
            super().__init__()
            self.profile = profile

    def __init__(self, profiles: list[Profile], typed: str = "", *, offers_teaching: bool = False) -> None:
        super().__init__()
        self._offers_teaching = offers_teaching
        self._profiles = self._shown = profiles
        self.field = Field(typed)
        self._program = Static(id="first-program")

    def compose(self) -> ComposeResult:
        say = self.app.say
        self.field.placeholder = say("ui.name_here")
        with VerticalGroup(classes="entry-form"):
            yield Static(LOGO, classes="logo")
            yield Static(literal(say("ui.tagline")), classes="tagline")
            with VerticalGroup(classes="card") as card:
                card.border_title = literal(say("ui.who_are_you" if self._profiles else "ui.your_name"))
                yield self.field
                students = OptionList(compact=True)
                students.can_focus = False
                yield students
                if not self._profiles:
                    yield self._program
            yield Static(classes="problem")
            teaching = [("f4", say("welcome.i_teach"))] if self._offers_teaching else []
            yield KeyBar(("f2", say("ui.have_code")), ("f3", say("ui.other_language")), *teaching)
        keys = [("enter", say("ui.go_in"))]
        if self._profiles:
            keys.append(("down", say("ui.choose")))
        yield KeyBar(*keys, ("ctrl+q", say("ui.quit")), id="footer")

    def on_mount(self) -> None:
        self.on_input_changed()

    def complain(self, error: EscolaError) -> None:
        self.query_one(".problem", Static).update(with_code(f"✘ {error.sentence(self.app.say)}"))

    def on_input_changed(self) -> None:
        typed = fold(self.field.value.strip())
        self._shown = [profile for profile in self._profiles if typed in fold(profile.name)]
        self.students.display = bool(self._profiles)
        self._program.update(first_program(self.field.value, self.app.say), layout=False)
        self.students.set_options(
            literal(profile.name) + literal("  PIN" if profile.data.pin else "", "$muted") for profile in self._shown
        )
        self.query_one(".problem", Static).update("")

    def on_input_submitted(self) -> None:
        if self.students.highlighted is not None:
            self.students.action_select()
        elif self._shown and not self.field.value.strip():
            self.action_move(1)
        else:
            try:
                self.post_message(self.Named(profile_named(self.app.home, self.field.value)))
            except EscolaError as error:
                self.complain(error)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.post_message(self.Named(self._shown[event.option_index]))

    def action_move(self, by: int) -> None:
        (self.students.action_cursor_down if by > 0 else self.students.action_cursor_up)()
