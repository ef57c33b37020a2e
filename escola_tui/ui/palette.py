"""The menu of all that can be done from the study screen, and copying from the chat."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from escola_tui.base.errors import EscolaError
from escola_tui.school.core.commands import Verb
from escola_tui.school.stored.message import Message
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.dialog_router import Destination, SwitchRequested
from escola_tui.ui.markdown import code_in
from escola_tui.ui.screens.picker import Pick, Picker
from escola_tui.ui.store import Store
from escola_tui.ui.themes import THEMES
from escola_tui.ui.widgets.panes import Panes

MenuAction = Callable[[], object]
_KEYS = {Verb.HELP: "F1", Verb.HINT: "F3", Verb.MULTILINE: "F4", Verb.CHECK: "F8", Verb.RETRY: "Ctrl+R"}
_FIRST = (Verb.PROGRESS, Verb.SETTINGS, Verb.HELP)
_LABELS = {Verb.PROGRESS: "ui.menu_progress", Verb.SETTINGS: "ui.menu_settings", Verb.HELP: "ui.menu_help"}
_LEFT_OUT = (Verb.END, Verb.CANCEL, Verb.RUN, Verb.EXIT)
_NEED_WORDS = (Verb.SEARCH, Verb.GOTO, Verb.TEACHER, Verb.PERSONA)
_ELSEWHERE: tuple[Destination, ...] = ("course", "student", "class")
MOST_TO_COPY = 60


class PaletteHost(Protocol):
    """What the palette needs of the screen that it opens over."""

    panes: Panes

    @property
    def app(self) -> BaseApp: ...

    def action_obey(self, verb: str) -> None: ...

    def action_run(self) -> None: ...

    def action_own_editor(self) -> None: ...

    def post_message(self, message: SwitchRequested) -> bool: ...

    def call_later(self, callback: MenuAction) -> bool: ...


class Palette:
    """Builds the menu and the list of things to copy, and carries out what is picked."""

    def __init__(self, store: Store, host: PaletteHost) -> None:
        self._store = store
        self._host = host
        self._app = host.app
        self._say = store.say

    def open(self) -> None:
        say, host = self._say, self._host
        picks = [self._command(verb) for verb in _FIRST]
        for to in _ELSEWHERE:
            if to != "student" or self._store.may_list_students:
                picks.append(Pick(say(f"ui.switch_{to}"), partial(host.post_message, SwitchRequested(to))))
        picks.append(Pick(say("ui.copy_from_chat"), self.copy_from_chat, "Ctrl+C"))
        if exercise := host.panes.open_exercise:
            picks += [
                Pick(Verb.RUN.description(say), host.action_run, f"F5  {Verb.RUN.spelt(say)}"),
                Pick(say("ui.run_with_arguments"), partial(self._ask_arguments, exercise.ask_arguments)),
            ]
            if self._store.may_open_editor:
                picks.append(Pick(say("ui.own_editor"), host.action_own_editor, "Ctrl+O"))
        view = self._store.now
        useful = {
            Verb.NEVER: view.state.phase == "placement",
            Verb.RETRY: view.input_state.retry is not None,
            Verb.TEACHER: view.context.in_class,
            Verb.ACCEPT: not view.consent_given,
            **dict.fromkeys((Verb.HINT, Verb.CODE, Verb.CHECK, Verb.STARTER), exercise is not None),
            **dict.fromkeys((*_FIRST, *_LEFT_OUT), False),
        }
        picks += [self._command(verb) for verb in Verb if useful.get(verb, True)]
        picks += [
            Pick(say("ui.use_theme", name=say(f"ui.theme_{name}")), partial(self._use_theme, name)) for name in THEMES
        ]
        picks.append(Pick(Verb.EXIT.description(say), partial(host.action_obey, Verb.EXIT), "Ctrl+Q"))
        self._app.ask(Picker(say("ui.menu"), picks), host.call_later)

    def copy_from_chat(self) -> None:
        messages = self._host.panes.tutor.chat.messages[-MOST_TO_COPY:]
        picks = [pick for message in reversed(messages) for pick in self._copies(message)]
        title = f"{self._say('ui.copy_from_chat')} · {self._say('ui.how_to_quit')}"
        self._app.ask(Picker(title, picks), self.copy)

    def copy(self, text: str) -> None:
        self._app.copy_to_clipboard(text)
        self._app.notify(self._say("ui.copied"), timeout=3)

    def _copies(self, message: Message) -> list[Pick[str]]:
        whole = message.card.as_text() if message.card else message.text
        picks = [Pick(code, code, self._say("ui.code")) for code in code_in(message.text) if code.strip()]
        return [*picks, Pick(whole, whole, self._say("ui.message"))] if whole else picks

    def _command(self, verb: Verb) -> Pick[MenuAction]:
        action = partial(self._begin_line, verb) if verb in _NEED_WORDS else partial(self._host.action_obey, verb)
        label = self._say(_LABELS[verb]) if verb in _LABELS else verb.description(self._say)
        return Pick(label, action, f"{_KEYS.get(verb, '')}  {verb.spelt(self._say)}".strip())

    def _begin_line(self, verb: Verb) -> None:
        self._host.panes.go("tutor")
        self._host.panes.tutor.line.put(f"{verb.spelt(self._say)} ")

    def _ask_arguments(self, ask: MenuAction) -> None:
        self._host.panes.go("exercise")
        ask()

    def _use_theme(self, theme: str) -> None:
        self._app.theme = theme
        try:
            self._store.save_settings(theme=theme)
        except EscolaError as error:
            self._app.notify(error.sentence(self._say), severity="error")
