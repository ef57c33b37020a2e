"""The list of the student's own programs, where one is opened, made, renamed or deleted."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.rules import programs
from escola_tui.school.stored.limits import MAX_PROGRAM_NAME
from escola_tui.ui.screens.dialog import Confirm, Dialog
from escola_tui.ui.screens.picker import Pick, Picker
from escola_tui.ui.text import with_code
from escola_tui.ui.view import View
from escola_tui.ui.widgets.field import Field
from escola_tui.ui.widgets.key_bar import KeyBar

_NEW = ()


class ProgramNameDialog(Dialog[str]):
    """Asks for a name that no program has, and says what is wrong with one before it closes."""

    def __init__(self, view: View, title: str, name: str = "") -> None:
        super().__init__(title)
        self._view, self._first_name = view, name

    def body(self) -> ComposeResult:
        say = self.app.say
        field = Field(self._first_name, say("ui.program_name_here"))
        field.select_on_focus = True
        yield field
        yield Static(classes="problem")
        yield KeyBar(("enter", say("ui.save")), ("escape", say("ui.cancel")))

    def on_input_submitted(self, event: Field.Submitted) -> None:
        say, view = self.app.say, self._view
        name = programs.tidied(view.context, view.state, event.value)
        if not programs.is_name(name):
            problem = say("workshop.bad_name", name=event.value[:60], limit=MAX_PROGRAM_NAME)
        elif name in view.state.programs and name != self._first_name:
            problem = say("workshop.name_taken", name=name)
        else:
            self.answer(name)
            return
        self.query_one(".problem", Static).update(with_code(f"✘ {problem}"))


class ProgramPicker(Picker[tuple[Command, ...]]):
    """Answers with the commands that do what the student chose. The program changed last comes first."""

    BINDINGS = [Binding("f2", "rename"), Binding("delete", "delete", priority=True)]

    def __init__(self, view: View) -> None:
        say = view.context.say
        picks: list[Pick[tuple[Command, ...]]] = [
            Pick(name, (Command(Verb.PLAY, name),), say("ui.line_count", count=len(code.splitlines())))
            for name, code in reversed(view.state.programs.items())
        ]
        super().__init__(say("ui.my_programs"), [Pick(f"+ {say('ui.new_program')}", _NEW), *picks])
        self._view = view

    def keys(self) -> list[tuple[str, str]]:
        say, (choose, close) = self.app.say, super().keys()
        if not self._view.state.programs:
            return [choose, close]
        return [choose, ("f2", say("ui.rename")), ("delete", say("ui.delete")), close]

    def matching(self, typed: str) -> list[Pick[tuple[Command, ...]]]:
        """A name that no program has is offered as a new one."""
        found, view = super().matching(typed), self._view
        name = programs.tidied(view.context, view.state, typed)
        if programs.is_name(name) and name not in view.state.programs:
            found.append(Pick(f"+ {self.app.say('ui.new_program')}: {name}", (Command(Verb.PLAY, name),)))
        return found

    def choose(self, value: tuple[Command, ...]) -> None:
        if value == _NEW:
            dialog = ProgramNameDialog(self._view, self.app.say("ui.new_program"))
            self.app.ask(dialog, lambda name: self.answer((Command(Verb.PLAY, name),)))
        else:
            self.answer(value)

    def action_rename(self) -> None:
        if old := self._program_chosen:
            dialog = ProgramNameDialog(self._view, self.app.say("ui.rename"), old)
            self.app.ask(dialog, lambda new: self.answer((Command(Verb.PLAY, old), Command(Verb.RENAME, new))))

    def action_delete(self) -> None:
        say = self.app.say
        if name := self._program_chosen:
            text = say("ui.delete_program", name=name)
            question = Confirm(say("ui.my_programs"), text, say("ui.delete"), say("ui.cancel"), careful=True)
            self.app.ask(question, lambda _: self.answer((Command(Verb.DELETE, name), Command(Verb.PROGRAMS))))

    @property
    def _program_chosen(self) -> str | None:
        pick = self.highlighted
        return pick.label if pick and pick.label in self._view.state.programs else None
