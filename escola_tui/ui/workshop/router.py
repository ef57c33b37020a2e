"""Opens the workshop's dialogs and the stepper. Each is imported on first use."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual import getters
from textual.message import Message
from textual.widget import Widget

from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.effects import Present
from escola_tui.school.rules import pages
from escola_tui.study.updates import Changed, PassedCode, Traced, Update
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.store import ConsoleUpdate, InputSent, LineTried, Store

if TYPE_CHECKING:
    from escola_tui.ui.workshop.arrangement import Arrangement
    from escola_tui.ui.workshop.console import ConsoleHistory


class WorkshopRouter(Widget):
    """An unseen widget. It keeps what outlasts a dialog: the console's lines, and a puzzle half put together."""

    app = getters.app(BaseApp)

    class ExampleWanted(Message):
        """An example is to be opened, and perhaps run or stepped through once the editor is there."""

        def __init__(self, code: str, then: Verb | None) -> None:
            super().__init__()
            self.code, self.then = code, then

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.display = False
        self._store = store
        self._history: ConsoleHistory | None = None
        self._arrangement: Arrangement | None = None
        self._passed: list[PassedCode] = []

    def on_mount(self) -> None:
        self._store.updates.subscribe(self, self._hear)
        self._store.console.subscribe(self, self._hear_console)

    def open_example(self, examples: Sequence[str], then: Verb | None = None) -> None:
        """Open an example as a program, asking which if there are several, and then run it or step through it."""

        def open_chosen(code: str) -> None:
            self.post_message(self.ExampleWanted(code, then))

        if len(examples) == 1:
            open_chosen(examples[0])
        elif examples:
            from escola_tui.ui.workshop.examples import ExamplePicker

            title = self._store.say("ui.which_example")
            self.app.ask(ExamplePicker(title, examples, self._store.now.code_language), open_chosen)
        else:
            self.post_message(InputSent(Command(then or Verb.OPEN)))

    def _hear(self, update: Update) -> None:
        match update:
            case Present("programs"):
                from escola_tui.ui.workshop.programs import ProgramPicker

                self.app.ask(ProgramPicker(self._store.now), self._send_all)
            case Present("console"):
                self._open_console()
            case Present("puzzle"):
                self._open_puzzle()
            case Traced(trace, line, visit):
                from escola_tui.ui.stepper.screen import StepperScreen

                self.app.push_screen(StepperScreen(trace, self._store.say, line, visit))
            case PassedCode():
                self._passed.append(update)
            case Changed() if self._passed:
                from escola_tui.ui.workshop.passed_code import PassedCodeScreen

                passed, self._passed = self._passed, []
                self.app.push_screen(PassedCodeScreen(passed, self._store.now.code_language, self._store.say))

    def _send_all(self, commands: tuple[Command, ...]) -> None:
        for command in commands:
            self.post_message(InputSent(command))

    def _hear_console(self, update: ConsoleUpdate) -> None:
        if isinstance(update, LineTried):
            self._open_console()
        if self._history:
            self._history.take(update)

    def _open_console(self) -> None:
        from escola_tui.ui.workshop.console import ConsoleHistory, ConsoleScreen

        self._history = self._history or ConsoleHistory()
        if not any(isinstance(screen, ConsoleScreen) for screen in self.app.screen_stack):
            self.app.push_screen(ConsoleScreen(self._store, self._history))

    def _open_puzzle(self) -> None:
        from escola_tui.ui.workshop.arrangement import Arrangement
        from escola_tui.ui.workshop.puzzle import PuzzleScreen

        view = self._store.now
        if view.puzzle is None or isinstance(self.app.screen, PuzzleScreen):
            return
        if self._arrangement is None or self._arrangement.puzzle != view.puzzle:
            # A new puzzle is made of the student's own lines, so their wrong program would pass for a try at it.
            was_open = self._store.view is not None and self._store.view.puzzle == view.puzzle
            self._arrangement = Arrangement(view.puzzle, view.draft.code if view.draft and was_open else "")
        page = pages.in_view(view.context, view.state)
        self.app.push_screen(PuzzleScreen(self._store, self._arrangement, page.text if page else ""))
