"""Language, theme, PIN, and who teaches."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import cast

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalScroll
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Static

from escola_tui.base.errors import EscolaError
from escola_tui.base.paths import STYLES
from escola_tui.base.settings import Connection, ProviderName
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.typed_numbers import daily_cap
from escola_tui.school.core.commands import Command, Verb
from escola_tui.tutor import keys
from escola_tui.tutor.connection import DEFAULT_MODELS, OLLAMA_URL, label, resolve
from escola_tui.ui.screens.dialog import Dialog, button
from escola_tui.ui.store import Store
from escola_tui.ui.text import literal, with_code
from escola_tui.ui.themes import THEMES
from escola_tui.ui.widgets.field import Choice, Field

LANGUAGES = {"pt-BR": "Português", "en": "English"}
_OF_A_CONNECTION = ("model", "base_url", "embedding_model")


class _Done(Message, bubble=False):
    """What a worker leaves for the screen to do."""

    def __init__(self, outcome: Callable[[], None]) -> None:
        super().__init__()
        self.outcome = outcome


class SettingsScreen(Dialog[bool]):
    """The settings form. It answers whether the language changed, or None if nothing was saved."""

    CSS_PATH = STYLES / "settings.tcss"
    VERTICAL_BREAKPOINTS = [(0, "-short"), (29, "-tall")]
    AUTO_FOCUS = "#language"
    BINDINGS = [Binding("ctrl+s", "save"), Binding("ctrl+t", "test")]

    def __init__(self, store: Store) -> None:
        super().__init__(store.say("ui.settings"))
        self._store, self._say = store, store.say
        view = store.now
        self._connection, self._in_class = view.connection, view.has_class
        self._theme_before = ""

    def body(self) -> ComposeResult:
        say, view = self._say, self._store.now
        self._theme_before, has_pin = self.app.theme, view.profile.data.pin is not None
        providers = {"none": say("ui.provider_none"), "gemini": "Gemini", "openai": say("ui.provider_openai")}
        usage, cap = view.state.usage, view.context.daily_cap
        with VerticalScroll(can_focus=False):
            yield self._row("ui.language", Choice(LANGUAGES, say.locale, id="language"))
            themes = {name: say(f"ui.theme_{name}") for name in THEMES}
            yield self._row("ui.theme", Choice(themes, self.app.theme, id="theme"))
            pin = Field(placeholder=say("ui.pin_change" if has_pin else "ui.pin_set"), password=True, id="pin")
            remove_pin = [button(say("ui.remove"), "remove_pin")] if has_pin else []
            yield self._row("ui.pin", pin, *remove_pin)
            remarks = {"on": say("ui.remarks_on"), "off": say("ui.remarks_off")}
            yield self._row("ui.remarks", Choice(remarks, "off" if view.state.quiet else "on", id="remarks"))
            tokens = say("ui.tokens_used", today=usage.on(view.context.today), total=usage.total)
            yield Static(literal(f"{say('ui.who_teaches')}  ", "bold") + literal(tokens, "$muted"), classes="heading")
            if self._in_class:
                yield self._row("ui.provider", Static(literal(label(self._connection) or providers["none"])))
                yield self._row("ui.daily_cap", Static(literal(say("ui.no_cap") if cap is None else str(cap))))
                yield self._row("", Static(literal(say("ui.teacher_chooses"), "$muted")))
            else:
                yield self._row("ui.provider", Choice(providers, self._connection.provider, id="provider"))
                for name in _OF_A_CONNECTION:
                    yield self._row(f"ui.{name}", Field(id=name), needs_model=True)
                field = Field("" if cap is None else str(cap), say("ui.no_cap"), id="cap")
                yield self._row("ui.daily_cap", field, needs_model=True)
            key = Field(password=True, id="key")
            yield self._row("ui.key", key, button(say("ui.forget"), "forget_key"), needs_model=True)
        yield Static(id="outcome")
        with HorizontalGroup(classes="buttons"):
            yield button(f"Ctrl+S {say('ui.save')}", "save")
            yield button(f"Ctrl+T {say('ui.test')}", "test")
            yield button(f"Esc {say('ui.cancel')}", "close")

    def on_mount(self) -> None:
        self._show_provider()

    @on(Choice.Changed, "#provider")
    def _show_provider(self) -> None:
        say, provider = self._say, self._provider
        self.query(".needs-model, #test").set(display=provider != "none")
        variable = keys.key_variable(provider)
        self._field("key").placeholder = say("ui.key_in_use", name=variable) if variable else say("ui.key_to_keyring")
        address = OLLAMA_URL if provider == "openai" else say("ui.usual_address")
        for name, default in zip(
            _OF_A_CONNECTION, (DEFAULT_MODELS[provider], address, say("ui.optional")), strict=True
        ):
            if not self._in_class:
                # One provider's address must never be left standing for the other's key.
                self._field(name).put(getattr(self._connection, name) if provider == self._connection.provider else "")
                self._field(name).placeholder = default

    @on(Choice.Changed, "#theme")
    def _try_theme(self) -> None:
        self.app.theme = self._chosen("theme")

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        await self.run_action(str(event.button.id))

    @on(Choice.Changed, "#provider")
    @on(Field.Changed, "#model, #base_url, #embedding_model")
    def _clear_outcome(self) -> None:
        """What a test said of one connection is not true of the next."""
        self.query_one("#outcome", Static).update("")

    def on_input_submitted(self) -> None:
        self.action_save()

    def action_close(self) -> None:
        self.app.theme = self._theme_before
        self.answer(None)

    def action_remove_pin(self) -> None:
        try:
            self._store.set_pin(None)
        except EscolaError as error:
            self._report(error)
            return
        self._field("pin").placeholder = self._say("ui.pin_set")
        self.set_focus(self._field("pin"))
        self.query_one("#remove_pin").display = False
        self._report(self._say("ui.pin_removed"))

    def action_forget_key(self) -> None:
        self._attempt(_in_thread(keys.forget_key, self._provider), then=self._tell("ui.key_forgotten"))

    def action_test(self) -> None:
        if self._provider != "none":
            self._report(self._say("ui.testing"), "…")
            self._prepare(lambda connection: self._attempt(partial(self._test, connection), lambda: None))

    def action_save(self) -> None:
        self._prepare(self._save)

    def on__done(self, message: _Done) -> None:
        try:
            message.outcome()
        except EscolaError as error:
            self._report(error)

    async def _test(self, connection: Connection) -> None:
        from escola_tui.tutor.tutor import Progress, try_connection

        def show_wait(progress: Progress) -> None:
            if status := progress.status(self._say):
                self.post_message(_Done(partial(self._report, status, "…")))

        report = await try_connection(connection, show_wait)
        text = f"{self._say('ui.test_passed')} {report.sentence(self._say)}"
        self.post_message(_Done(partial(self._report, text, "!" if report.is_slow else "✔")))

    def _prepare(self, then: Callable[[Connection], None]) -> None:
        """Read the form, and put a newly typed key in the keyring, which may be slow to answer."""
        key, provider = self._field("key").value.strip(), self._provider

        def go_on() -> None:
            self._field("key").clear()
            then(self._typed_connection())

        if key and provider != "none":
            self._attempt(_in_thread(keys.save_key, provider, key), go_on)
        else:
            self.post_message(_Done(go_on))

    def _attempt(self, work: Callable[[], Awaitable[None]], then: Callable[[], None]) -> None:
        async def attempt() -> None:
            try:
                await work()
            except EscolaError as error:
                self.post_message(_Done(partial(self._report, error)))
            else:
                self.post_message(_Done(then))

        self.run_worker(attempt(), description="settings", exclusive=True)

    def _save(self, connection: Connection) -> None:
        language = self._chosen("language")
        changes: dict[str, object] = {"theme": self._chosen("theme")}
        if language != self._say.locale:
            changes["language"] = language
        if not self._in_class:
            changes["daily_cap"] = daily_cap(self._field("cap").value.strip() or "none")
            # A connection that came from the options or the environment is saved only if it was changed here.
            changes |= {"connection": connection} if connection != self._connection else {}
        self._store.save_settings(**changes)
        if pin := self._field("pin").value.strip():
            self._store.set_pin(pin)
        if (self._chosen("remarks") == "off") != self._store.now.state.quiet:
            self._store.dispatch(Command(Verb.QUIET))
        self.answer("language" in changes)

    def _typed_connection(self) -> Connection:
        if self._in_class:
            return self._connection
        typed = {name: self._field(name).value for name in _OF_A_CONNECTION}
        return resolve(Connection(provider=self._provider, timeout=self._connection.timeout, **typed))

    @property
    def _provider(self) -> ProviderName:
        return self._connection.provider if self._in_class else cast(ProviderName, self._chosen("provider"))

    def _chosen(self, name: str) -> str:
        return str(self.query_one(f"#{name}", Choice).value)

    def _field(self, name: str) -> Field:
        return self.query_one(f"#{name}", Field)

    def _row(self, key: str, *widgets: Widget, needs_model: bool = False) -> Widget:
        name = Static(literal(self._say(key) if key else ""), classes="name")
        return HorizontalGroup(name, *widgets, classes="row needs-model" if needs_model else "row")

    def _tell(self, key: str) -> Callable[[], None]:
        return partial(self._report, self._say(key))

    def _report(self, outcome: str | EscolaError, mark: str = "✔") -> None:
        if isinstance(outcome, EscolaError):
            text = with_code(f"✘ {keys.redact(outcome.sentence(self._say))}", "$error")
        else:
            text = literal(f"{mark} {outcome}", {"✔": "$success", "!": "$warning"}.get(mark, "$muted"))
        self.query_one("#outcome", Static).update(text)


def _in_thread(work: Callable[..., None], *arguments: str) -> Callable[[], Awaitable[None]]:
    return lambda: in_daemon_thread(lambda: work(*arguments))
