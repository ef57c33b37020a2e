"""The dialogs in which a teacher types. Each keeps what was typed until it is accepted."""

from collections.abc import Callable
from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.widget import Widget
from textual.widgets import Static

from escola_tui.base.errors import EscolaError
from escola_tui.base.settings import Connection, ProviderName
from escola_tui.base.typed_numbers import daily_cap
from escola_tui.classroom.shared.policy import Policy
from escola_tui.tutor.connection import resolve
from escola_tui.ui.screens.dialog import Dialog, button
from escola_tui.ui.text import literal, with_code
from escola_tui.ui.widgets.field import Choice, Field
from escola_tui.ui.widgets.key_bar import KeyBar

T = TypeVar("T")


class Form(Dialog[tuple[T]]):
    """A dialog that checks what was typed. Its answer is in a tuple, since None may be an answer as well as Esc."""

    def read(self) -> T:
        """Return the answer, or raise an `EscolaError` that says what to mend."""
        raise NotImplementedError

    def on_input_submitted(self) -> None:
        self.submit()

    def on_button_pressed(self) -> None:
        self.submit()

    def submit(self) -> None:
        try:
            self.answer((self.read(),))
        except EscolaError as error:
            self.query_one(".problem", Static).update(with_code(f"✘ {error.sentence(self.app.say)}"))


class Ask(Form[T]):
    """A form with one question."""

    def __init__(self, title: str, question: str, parse: Callable[[str], T], value: str = "") -> None:
        super().__init__(title)
        self._question, self._parse, self._value = question, parse, value

    def body(self) -> ComposeResult:
        yield Static(literal(self._question), classes="ask")
        yield Field(self._value)
        yield Static(classes="problem")
        yield KeyBar(("enter", self.app.say("teacher.key_confirm")), ("escape", self.app.say("ui.cancel")))

    def on_mount(self) -> None:
        self.query_one(Field).put(self._value)

    def read(self) -> T:
        return self._parse(self.query_one(Field).value.strip())


class PolicyForm(Form[Policy]):
    """The form for the class's policy."""

    VERTICAL_BREAKPOINTS = [(0, "-short"), (29, "-tall")]

    def __init__(self, title: str, policy: Policy) -> None:
        super().__init__(title)
        self._policy = policy

    def body(self) -> ComposeResult:
        say, connection, cap = self.app.say, self._policy.connection, self._policy.daily_cap
        providers: dict[ProviderName, str] = {"none": say("ui.provider_none"), "gemini": "Gemini"}
        self._provider = Choice(providers | {"openai": say("ui.provider_openai")}, connection.provider)
        self._placement = Choice({True: say("teacher.on"), False: say("teacher.off")}, self._policy.placement)
        rows: dict[str, Widget] = {
            "ui.provider": self._provider,
            "ui.model": Field(connection.model, id="model"),
            "ui.base_url": Field(connection.base_url, say("ui.usual_address"), id="base_url"),
            "ui.embedding_model": Field(connection.embedding_model, say("ui.optional"), id="embedding_model"),
            "ui.daily_cap": Field("" if cap is None else str(cap), say("ui.no_cap"), id="cap"),
            "teacher.placement": self._placement,
        }
        yield Static(literal(say("teacher.policy_text")), classes="ask")
        for key, widget in rows.items():
            yield HorizontalGroup(Static(literal(say(key)), classes="name"), widget, classes="row")
        yield Static(classes="problem")
        yield HorizontalGroup(button(say("ui.save"), "save"), classes="buttons")

    def on_choice_changed(self, event: Choice.Changed) -> None:
        """Reset the fields when the provider changes: one provider's address must never receive another's key."""
        if event.choice is self._provider:
            old = self._policy.connection
            shown = old if self._provider.value == old.provider else resolve(Connection(provider=self._provider.value))
            for name in ("model", "base_url", "embedding_model"):
                self.query_one(f"#{name}", Field).put(getattr(shown, name))

    def read(self) -> Policy:
        typed = {field.id or "": field.value.strip() for field in self.query(Field)}
        cap = daily_cap(typed.pop("cap") or "none")
        connection = self._policy.connection.replace(**typed, provider=self._provider.value)
        return Policy(connection=resolve(connection), daily_cap=cap, placement=self._placement.value)
