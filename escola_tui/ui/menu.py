"""The menu of all that can be done from the study screen, and copying from the chat."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Protocol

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

if TYPE_CHECKING:
    from escola_tui.ui.widgets.exercise_pane import ExercisePane

MenuAction = Callable[[], object]
_KEYS = {Verb.HELP: "F1", Verb.STUCK: "F3", Verb.MULTILINE: "F4", Verb.CHECK: "F8", Verb.RETRY: "Ctrl+R"}
_LABELS = {
    Verb.PROGRESS: "ui.menu_progress",
    Verb.PROGRAMS: "ui.menu_programs",
    Verb.TRY: "ui.menu_console",
    Verb.SETTINGS: "ui.menu_settings",
    Verb.HELP: "ui.menu_help",
}
_AT_THE_TOP = (Verb.BACK, Verb.HAND_IN, Verb.ASSIGNMENTS, *_LABELS)
_LEFT_OUT = (Verb.END, Verb.CANCEL, Verb.RUN, Verb.TRACE, Verb.OPEN, Verb.ORDER, Verb.DELETE, Verb.EXIT)
_NEED_WORDS = (Verb.SEARCH, Verb.GOTO, Verb.TEACHER, Verb.PERSONA, Verb.RENAME, Verb.LIKES, Verb.REPLY)
MOST_TO_COPY = 60


class MenuHost(Protocol):
    """What the menu needs of the screen that it opens over."""

    panes: Panes

    @property
    def app(self) -> BaseApp: ...

    def action_obey(self, verb: str) -> None: ...

    def action_run(self) -> None: ...

    def action_step(self) -> None: ...

    def action_any_example(self) -> None: ...

    def action_own_editor(self) -> None: ...

    def post_message(self, message: SwitchRequested) -> bool: ...

    def call_later(self, callback: MenuAction) -> bool: ...


class StudyMenu:
    """Builds the menu and the list of things to copy, and carries out what is picked."""

    def __init__(self, store: Store, host: MenuHost) -> None:
        self._store = store
        self._host = host
        self._app = host.app
        self._say = store.say

    def open(self) -> None:
        say, host = self._say, self._host
        view = self._store.now
        labelled = (verb for verb in _LABELS if verb != Verb.SETTINGS or not self._store.is_served)
        picks = [self._command(verb) for verb in (Verb.HAND_IN, Verb.ASSIGNMENTS, *labelled) if verb in view.commands]
        if view.program:
            picks.insert(0, self._command(Verb.BACK))
        first = [verb for verb in view.commands.first if verb not in _AT_THE_TOP]
        picks += map(self._command, first)
        picks += self._ways_out(("course",) if self._store.is_served else ("course", "student"))
        picks.append(Pick(say("ui.copy_from_chat"), self.copy_from_chat, "Ctrl+C"))
        if view.may.course and host.panes.tutor.chat.every_example:
            picks.append(Pick(say("ui.menu_examples"), host.action_any_example, f"F7  {Verb.OPEN.spelt(say)}"))
        if exercise := host.panes.open_exercise:
            picks += self._for_the_editor(exercise)
        listed = (*_AT_THE_TOP, *_LEFT_OUT, *first)
        rest = (verb for verb in Verb if verb not in listed and not (verb is Verb.GOTO and view.exam))
        picks += [self._command(verb) for verb in rest if verb in view.commands]
        picks += self._ways_out(() if self._store.is_served else ("class",))
        if view.may.course and not self._store.is_served:
            picks.append(Pick(say("welcome.i_teach_menu"), partial(self._app.run_action, "teach")))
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

    def _ways_out(self, destinations: tuple[Destination, ...]) -> list[Pick[MenuAction]]:
        return [
            Pick(self._say(f"ui.switch_{to}"), partial(self._host.post_message, SwitchRequested(to)))
            for to in destinations
            if to == "student" or self._store.now.may.course
        ]

    def _for_the_editor(self, exercise: "ExercisePane") -> list[Pick[MenuAction]]:
        say, host, editor, may = self._say, self._host, exercise.editor, self._store.now.may
        step: Pick[MenuAction] = Pick(Verb.TRACE.description(say), host.action_step, f"F6  {Verb.TRACE.spelt(say)}")
        picks: list[Pick[MenuAction]] = [
            Pick(Verb.RUN.description(say), host.action_run, f"F5  {Verb.RUN.spelt(say)}"),
            Pick(say("ui.run_with_arguments"), partial(self._in_editor, exercise.ask_arguments)),
            *([step] if may.step else []),
            Pick(say("ui.key_fill"), host.panes.toggle_filled, "F9"),
            Pick(say("ui.key_complete"), partial(self._in_editor, editor.action_complete), say("ui.ctrl_space")),
            Pick(say("ui.key_comment"), partial(self._in_editor, editor.action_comment), "Ctrl+/"),
        ]
        if not self._store.is_served and may.history:
            picks.append(Pick(say("ui.own_editor"), host.action_own_editor, "Ctrl+O"))
        return picks

    def _copies(self, message: Message) -> list[Pick[str]]:
        whole = message.card.as_text() if message.card else message.text
        picks = [Pick(code, code, self._say("ui.code")) for code in code_in(message.text) if code.strip()]
        return [*picks, Pick(whole, whole, self._say("ui.message"))] if whole else picks

    def _command(self, verb: Verb) -> Pick[MenuAction]:
        action = partial(self._begin_line, verb) if verb in _NEED_WORDS else partial(self._host.action_obey, verb)
        label = self._say(_LABELS[verb]) if verb in _LABELS else self._store.now.commands.description(verb)
        return Pick(label, action, f"{_KEYS.get(verb, '')}  {verb.spelt(self._say)}".strip())

    def _begin_line(self, verb: Verb) -> None:
        self._host.panes.go("tutor")
        self._host.panes.tutor.line.put(f"{verb.spelt(self._say)} ")

    def _in_editor(self, action: MenuAction) -> None:
        self._host.panes.go("exercise")
        action()

    def _use_theme(self, theme: str) -> None:
        self._app.theme = theme
        try:
            self._store.save_settings(theme=theme)
        except EscolaError as error:
            self._app.notify(error.sentence(self._say), severity="error")
