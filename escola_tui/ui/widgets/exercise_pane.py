"""The open exercise or own program: the prompt, the editor, the arguments and the results."""

import asyncio
import re
import shlex
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, Vertical
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from escola_tui.base.text import clean
from escola_tui.base.threads import in_daemon_thread
from escola_tui.curriculum.task import Task
from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.effects import Tell
from escola_tui.school.stored import message as chat
from escola_tui.study.updates import Drawn, Update
from escola_tui.ui.editing.comment_bar import CommentBar
from escola_tui.ui.editing.editor import Editor
from escola_tui.ui.markdown import markdown
from escola_tui.ui.store import InputSent, Store
from escola_tui.ui.text import literal, set_title
from escola_tui.ui.view import Draft, View
from escola_tui.ui.widgets.field import Field
from escola_tui.ui.widgets.results import Results, more_hint
from escola_tui.ui.widgets.text_page import TextPage

if TYPE_CHECKING:
    from escola_tui.drawing.picture import Picture
    from escola_tui.ui.workshop.drawing import DrawingFrame


def _quoted(argument: str) -> str:
    """Quote an argument only where `/run` needs it: `shlex` would also quote every word with an accent."""
    return argument if re.fullmatch(r"[^\s\"']+", argument) else shlex.quote(argument)


async def _load_stepper() -> None:
    """Import, in the background, what the first F6 would otherwise wait for."""
    await asyncio.sleep(1)
    for module in ("escola_tui.runner.tracing.recording", "escola_tui.ui.stepper.screen"):
        await in_daemon_thread(partial(import_module, module))


class ExercisePane(Vertical):
    """Stacks the prompt, the editor and the results, and shares the height between them."""

    class Rearranged(Message):
        """`fills_screen` may have changed."""

    def __init__(self, store: Store, draft: Draft) -> None:
        super().__init__()
        self._store = store
        self._shown: Task | str | None = None
        """The exercise's task, or the program's name."""
        self._drawing: DrawingFrame | None = None
        self._drew = False
        """Whether the job under way has drawn anything."""
        self.prompt = TextPage(id="prompt")
        self.editor = Editor(store.now.code_language, draft, self._typed, store.note_paste)
        self.comment_bar = CommentBar(store.say)
        self.arguments = Field(placeholder=store.say("ui.no_arguments"))
        self.results = Results(store)
        self._argument_row = HorizontalGroup(id="arguments")

    def compose(self) -> ComposeResult:
        yield self.prompt
        yield self.editor
        yield self.comment_bar
        with self._argument_row:
            yield Static(literal(self._store.say("ui.arguments")))
            yield self.arguments
        yield self.results
        yield self.editor.name_list

    def on_mount(self) -> None:
        self.editor.placeholder = literal(self._store.say("ui.write_here"))
        self.run_worker(_load_stepper(), name="warm_up")
        self._store.updates.subscribe(self, self._hear)
        self.watch(self._store, "view", self._follow)

    @property
    def stops(self) -> list[Widget]:
        """Where the focus has something to do, in order."""
        wanted: dict[Widget, bool] = {
            self.editor: self.editor.display,
            self.arguments: self._argument_row.display,
            self.results.input: self.results.has_class("-running"),
            self.results.page: self.results.page.overflows or self.results.page.has_focus or not self.editor.display,
            self.prompt: self.prompt.display and (self.prompt.overflows or self.prompt.has_focus),
        }
        return [widget for widget, useful in wanted.items() if useful]

    @property
    def fills_screen(self) -> bool:
        """Whether the editor, a game or a drawing wants the room of the other panes."""
        return bool({"-editor-fills", "-output-fills", "-drawing"} & self.classes)

    @property
    def shows_drawing(self) -> bool:
        return self.has_class("-drawing")

    def fill_with_editor(self, fills: bool) -> None:
        self._set_layout("-editor-fills", fills)

    def close_drawing(self) -> None:
        self._set_layout("-drawing", False)

    def ask_arguments(self) -> None:
        self._argument_row.display = True
        self.screen.set_focus(self.arguments)

    def on_input_submitted(self) -> None:
        self.post_message(InputSent(Command(Verb.RUN, self.arguments.value)))

    def _typed(self, draft: Draft, code: str) -> None:
        self._store.type_code(draft, code)
        if self.editor.comments and self._store.view:
            self._place_comments(self._store.view)
        self._share_height()

    def _place_comments(self, view: View) -> None:
        self.editor.show_comments(view.comments_on(self.editor.text))
        self._show_nearest_comment()

    def on_text_area_selection_changed(self, event: Editor.SelectionChanged) -> None:
        event.stop()
        self._show_nearest_comment()

    def _show_nearest_comment(self) -> None:
        self.comment_bar.show_nearest(self.editor.comments, self.editor.cursor_location[0] + 1)

    def on_editor_syntax_checked(self) -> None:
        self._title_editor()

    def on_option_list_option_selected(self) -> None:
        self.editor.take_name()

    def on_results_screen_taken(self) -> None:
        self._set_layout("-output-fills", self.results.takes_screen)

    def on_results_resized(self) -> None:
        self._share_height()

    def on_results_shown(self, event: Results.Shown) -> None:
        if not self._drew:
            self.close_drawing()
        self._drew = False
        self.editor.mark_lines([event.card.line] if event.card.line else [], "✘", "error")

    def on_text_page_moved(self) -> None:
        self._share_height()
        self._title_editor()

    def _title_editor(self) -> None:
        say = self._store.say
        if self.editor.unreadable_row is not None:
            note = literal(f" ! {say('ui.syntax_error', line=self.editor.unreadable_row + 1)} ", "$warning")
        elif self.has_class("-editor-fills"):
            note = literal(f" {say('ui.editor_fills')} ", "$accent")
        else:
            note = more_hint(self.prompt, self._store, "ui.more_of_task")
        set_title(self.editor, literal(f" {say('ui.your_code')} ") + note)

    def on_resize(self) -> None:
        self._share_height()

    def on_descendant_focus(self) -> None:
        self.prompt.post_message(TextPage.Moved())
        self.results.page.post_message(TextPage.Moved())

    def on_descendant_blur(self) -> None:
        self.on_descendant_focus()

    def _share_height(self) -> None:
        """The editor keeps a few lines. The prompt and the results share the rest, and the one in focus comes first."""
        titles = 2
        console = 2 if self.results.has_class("-running") else self.results.offers.outer_size.height
        arguments = 1 if self._argument_row.display else 0
        gap = 1 if self.size.height > 30 else 0
        self.prompt.styles.margin = (0, 0, gap, 0)
        room = self.size.height - titles - console - arguments - gap - (3 if self.editor.comments else 0)
        if self.has_class("-output-fills"):
            self.results.page.styles.max_height = None
            return
        left = max(2, room - max(4, room // 5, min(self.editor.document.line_count + 1, room // 3)))
        prompt, results = len(self.prompt.lines), len(self.results.page.lines)
        if not self.editor.display:
            # A drawing has taken its place.
            prompt, left = 0, min(left, max(3, room // 4))
        elif not self.prompt.display:
            prompt, left = 0, left if self.results.page.has_focus else min(left, room // 2)
        elif self.prompt.has_focus:
            prompt = min(prompt, left - 1)
        else:
            prompt = min(prompt, max(left - results, 1 if self.results.page.has_focus else left // 3, 1))
        self.prompt.limit_height(max(1, prompt))
        self.results.page.limit_height(left - prompt)

    def _hear(self, update: Update) -> None:
        match update:
            case Drawn(picture, is_goal=False) if self._store.view and self._store.view.tool != "stepper":
                self.show_drawing(picture)
            case Tell(chat.Message(voice="hint", text=text)):
                # Only now: a diagnosis made in the background gives nothing away until the student asks.
                diagnosis = self._store.now.state.diagnosis
                if diagnosis and (diagnosis.text, diagnosis.code) == (text, self.editor.text):
                    self.editor.mark_lines(diagnosis.lines, "▶", "accent")

    def show_drawing(self, picture: "Picture", *, is_goal: bool = False) -> None:
        """Show what the program drew, or what the exercise asks for."""
        if self._drawing is None:
            from escola_tui.ui.workshop.drawing import DrawingFrame

            self._drawing = DrawingFrame(self._store.say)
            self.mount(self._drawing, before=0)
        self._drawing.show(picture, is_goal=is_goal)
        self._drew = not is_goal
        self._set_layout("-drawing", True)

    def _set_layout(self, name: str, is_on: bool) -> None:
        if is_on != self.has_class(name):
            self.set_class(is_on, name)
            self.post_message(self.Rearranged())
            self.results.offer_to_close_drawing(self.shows_drawing)
            self._title_editor()
            self._share_height()

    def _follow(self, view: View) -> None:
        if view.draft is None:
            return
        self.editor.follow(view.draft)
        self._place_comments(view)
        if isinstance(self.parent, Widget):
            set_title(self.parent, literal(view.editor_title))
        task = view.task
        if (task or view.program) != self._shown:
            self._shown = task or view.program
            # A new task must be seen.
            self.fill_with_editor(False)
            self.close_drawing()
            self.set_class(task is None, "-no-task")
            self.prompt.show(markdown(task.prompt, view.context.say) if task else [])
            if task and self.editor.text == task.starter:
                self.editor.go_to_first_comment()
            argv = next((case.argv for case in task.cases if case.argv), ()) if task else ()
            self.arguments.put(clean(" ".join(map(_quoted, argv))))
            self._argument_row.display = bool(argv)
