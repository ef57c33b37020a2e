"""The open exercise: its prompt, the editor, the arguments and the results."""

import shlex

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, Vertical
from textual.widget import Widget
from textual.widgets import Static

from escola_tui.school import pages
from escola_tui.school.commands import Command, Verb
from escola_tui.ui.markdown import markdown
from escola_tui.ui.store import Asked, Draft, Store, View
from escola_tui.ui.text import literal
from escola_tui.ui.widgets.editor import Editor
from escola_tui.ui.widgets.field import Field
from escola_tui.ui.widgets.results import Results
from escola_tui.ui.widgets.sheet import Sheet


class ExercisePane(Vertical):
    def __init__(self, store: Store, draft: Draft) -> None:
        super().__init__()
        self._store = store
        self._exercise: str | None = None
        self.prompt = Sheet(id="prompt")
        self.editor = Editor(store.study.course.file.language, draft)
        self.arguments = Field(placeholder=store.say("ui.no_arguments"))
        self.results = Results(store)
        self._argument_row = HorizontalGroup(id="arguments")

    def compose(self) -> ComposeResult:
        yield self.prompt
        yield self.editor
        with self._argument_row:
            yield Static(literal(self._store.say("ui.arguments")))
            yield self.arguments
        yield self.results

    def on_mount(self) -> None:
        self.editor.border_title = literal(self._store.say("ui.your_code"))
        self.editor.placeholder = literal(self._store.say("ui.write_here"))
        self.watch(self._store, "view", self._follow)

    @property
    def stops(self) -> list[Widget]:
        """Where the focus has something to do, in order."""
        wanted: dict[Widget, bool] = {
            self.editor: True,
            self.arguments: self._argument_row.display,
            self.results.input: self.results.has_class("-running"),
            self.results.sheet: self.results.sheet.overflows or self.results.sheet.has_focus,
            self.prompt: self.prompt.overflows or self.prompt.has_focus,
        }
        return [widget for widget, useful in wanted.items() if useful]

    def ask_arguments(self) -> None:
        self._argument_row.display = True
        self.screen.set_focus(self.arguments)

    def on_input_submitted(self) -> None:
        self.post_message(Asked(Command(Verb.RUN, self.arguments.value)))

    def on_editor_typed(self, event: Editor.Typed) -> None:
        self.editor.on_their_way -= 1
        self._store.type_code(event.edited)

    def on_results_shown(self, event: Results.Shown) -> None:
        self.editor.flag(event.card.line)

    def on_sheet_moved(self) -> None:
        say = self._store.say
        for sheet, framed in ((self.prompt, self.editor), (self.results.sheet, self.parent)):
            hint = say("ui.more_below" if sheet.has_focus else "ui.more_with_key") if sheet.more_below else ""
            if framed is self.editor:
                self.editor.border_title = literal(hint or say("ui.your_code"))
                self.editor.set_class(bool(hint), "-more-above")
            elif isinstance(framed, Widget):
                framed.border_subtitle = literal(hint)

    def _follow(self, view: View) -> None:
        if view.draft is None:
            return
        self.editor.follow(view.draft)
        if isinstance(self.parent, Widget):
            self.parent.border_title = literal(pages.exercise_title(view.setting, view.state))
        if view.draft.exercise != self._exercise:
            self._exercise = view.draft.exercise
            task = view.setting.task(view.state, self._exercise)
            self.prompt.show(markdown(task.prompt, view.setting.say))
            argv = next((case.argv for case in task.cases if case.argv), ())
            self.arguments.put(literal(shlex.join(argv)).plain)
            self._argument_row.display = bool(argv)
