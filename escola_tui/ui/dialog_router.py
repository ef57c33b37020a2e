"""Opens what goes over the study screen, when the store says so. Each of those screens is imported on first use."""

import io
from typing import TYPE_CHECKING, Literal

from textual import getters
from textual.message import Message
from textual.widget import Widget

from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.effects import Leave, Present
from escola_tui.school.core.input_state import Drafting
from escola_tui.school.exam import paper_pages
from escola_tui.school.planning import assignments, pace, requirements
from escola_tui.school.rules import extra_practice, queue
from escola_tui.school.stored.limits import MAX_TEXT_BYTES, too_large
from escola_tui.study.updates import Download, NoticeDue, Update
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.store import InputSent, Store
from escola_tui.ui.view import View
from escola_tui.ui.widgets.chat_line import ChatLine
from escola_tui.ui.workshop.router import WorkshopRouter

if TYPE_CHECKING:
    from escola_tui.ui.screens.paste import PastePanel

Destination = Literal["student", "course", "class", "anew"]


class SwitchRequested(Message):
    """The student wants another student, another course, a class, or this screen anew in another language."""

    def __init__(self, to: Destination) -> None:
        super().__init__()
        self.to = to


class DialogRouter(Widget):
    """An unseen widget that opens a dialog for each update or request that needs one."""

    app = getters.app(BaseApp)

    def __init__(self, store: Store, line: ChatLine, workshop: WorkshopRouter) -> None:
        super().__init__()
        self.display = False
        self._store = store
        self._line = line
        self._workshop = workshop
        self._pasted = ""
        self._panel: PastePanel | None = None

    def on_mount(self) -> None:
        self._store.updates.subscribe(self, self._hear)
        self.watch(self._store, "view", self._follow)

    def open_paste(self, text: str) -> None:
        if too_large(text):
            self.app.notify(self._store.say("ui.paste_too_large", limit=MAX_TEXT_BYTES // 1024), severity="error")
        else:
            self._pasted += text if text.endswith("\n") else f"{text}\n"
            self._store.dispatch(Command(Verb.MULTILINE))

    def enter_lesson(self, entry: queue.RoadmapEntry) -> None:
        """Open a lesson of the roadmap. It asks before changing the plan, which a stray Enter or click must not do."""
        from escola_tui.ui.screens.dialog import Confirm

        view, say = self._store.now, self._store.say
        title = view.context.titles((entry.lesson,))
        left = (
            extra_practice.unfinished(view.context.course, view.state, entry.lesson) if entry.status == "done" else []
        )
        readable = bool(left) or entry.status == "placed"

        def answered(study_it: bool | None) -> None:
            if study_it or (readable and study_it is False):
                self.post_message(InputSent(Command(Verb.GOTO if study_it else Verb.READ, entry.lesson)))

        if entry.status in ("done", "current") and not left:
            self.post_message(InputSent(Command(Verb.READ, entry.lesson)))
            return
        if pace.holds_back(view.context, view.state, entry.lesson):
            self.post_message(InputSent(Command(Verb.READ if readable else Verb.GOTO, entry.lesson)))
            return
        text = say("ui.goto_placed" if readable else "ui.goto", title=title)
        if left:
            text = say("ui.goto_unfinished", title=title, count=len(left))
        elif needs := requirements.missing(view.context.course, view.state, entry.lesson):
            few = len(needs) <= 3
            text += " " + say(
                "ui.goto_few" if few else "ui.goto_many", first=view.context.titles(needs), count=len(needs)
            )
        other = say("ui.only_read" if readable else "ui.cancel")
        self.app.push_screen(Confirm(say("ui.roadmap"), text, say("ui.study_it"), other), answered)

    def _follow(self, view: View) -> None:
        if isinstance(mode := view.input_state.mode, Drafting) and self._panel is None:
            from escola_tui.ui.screens.paste import PastePanel

            question = "" if self._line.value.startswith("/") else self._line.value
            self._panel, self._pasted = PastePanel(self._store, mode.text + self._pasted, question), ""
            self.app.push_screen(self._panel, self._panel_closed)

    def _panel_closed(self, sent: bool | None) -> None:
        self._panel = None
        if sent:
            self._line.clear()

    def _hear(self, update: Update) -> None:
        match update:
            case Leave():
                self.app.call_later(self.app.action_quit)
            case NoticeDue(text):
                self._ask_consent(text)
            case Present("help_lines"):
                self._close_dialogs()
            case Present("exam"):
                self._close_dialogs()
                self._line.clear()
                self._line.history = []
                self.app.copy_to_clipboard("")
            case Present("exam_over"):
                self._close_dialogs()
            case Present("other_course"):
                self.post_message(SwitchRequested("anew"))
            case Present("hand_in"):
                self._ask_hand_in()
            case Present("assignments"):
                self._list_assignments()
            case Present("starter"):
                self._ask_starter()
            case Download(name, content):
                self.app.deliver_binary(io.BytesIO(content), save_filename=name)
                self.app.notify(self._store.say("serve.downloaded", name=name))
            case Present("settings") if self._store.is_served:
                self.app.notify(self._store.say("serve.no_settings"))
            case Present("settings"):
                from escola_tui.ui.screens.settings import SettingsScreen

                self.app.push_screen(SettingsScreen(self._store), self._settings_closed)
            case Present("help"):
                from escola_tui.ui.screens.help import HelpScreen

                store = self._store
                self.app.push_screen(HelpScreen(store.now, own_editor=not store.is_served, pane_key=store.pane_key))
            case Present("progress"):
                from escola_tui.ui.screens.progress import ProgressScreen

                self.app.push_screen(ProgressScreen(self._store.now), self._progress_closed)
            case Present("lesson", str(lesson)):
                from escola_tui.ui.screens.reader import Reader

                self.app.push_screen(Reader(self._store.now, lesson, self._workshop.open_example))

    def _close_dialogs(self) -> None:
        self.app.clear_notifications()
        for screen in reversed(self.app.screen_stack[self.app.screen_stack.index(self.screen) + 1 :]):
            screen.dismiss(None)

    def _ask_hand_in(self) -> None:
        from escola_tui.ui.screens.dialog import Confirm

        view, say = self._store.now, self._store.say
        if view.exam:
            text = f"{paper_pages.overview(view.context, view.exam)}\n\n{say('sitting.hand_in_question')}"
            yes = say("sitting.hand_in")
            question = Confirm(yes, text, yes, say("sitting.keep_working"), careful=True)
            self.app.ask(question, lambda _: self._store.dispatch(Command(Verb.HAND_IN, "yes")))

    def _list_assignments(self) -> None:
        from escola_tui.ui.screens.picker import Pick, Picker

        context = self._store.now.context
        picks = [
            Pick(work.title, Command(Verb.ASSIGNMENTS, str(number)), assignments.summary(context, work))
            for number, work in enumerate(assignments.assigned_work(context, self._store.now.state), 1)
        ]
        picker = Picker(context.say("in_class.assignments"), picks)
        self.app.ask(picker, lambda command: self.post_message(InputSent(command)))

    def _progress_closed(self, chosen: queue.RoadmapEntry | Command | None) -> None:
        if isinstance(chosen, Command):
            self.post_message(InputSent(chosen))
        elif chosen:
            self.enter_lesson(chosen)

    def _settings_closed(self, language_changed: bool | None) -> None:
        if language_changed:
            self.post_message(SwitchRequested("anew"))
        elif language_changed is not None:
            self._store.settings_changed()

    def _ask_consent(self, text: str) -> None:
        from escola_tui.ui.screens.dialog import Confirm

        say = self._store.say
        notice = Confirm(say("ui.notice"), text, say("ui.accept"), say("ui.decline"), careful=True)
        notice.add_class("-long")
        # On a small screen the greeting would lie over the words that the student is asked to agree to.
        self.app.clear_notifications()
        self.app.push_screen(notice, self._store.answer_notice)

    def _ask_starter(self) -> None:
        from escola_tui.ui.screens.dialog import Confirm

        view, say = self._store.now, self._store.say
        if view.draft is None or view.task is None:
            return
        starter = view.draft.source.edited(view.task.starter)
        question = Confirm(
            say("ui.starter"), say("ui.starter_text"), say("ui.starter_yes"), say("ui.cancel"), careful=True
        )
        self.app.ask(question, lambda _: self._store.dispatch(starter))
