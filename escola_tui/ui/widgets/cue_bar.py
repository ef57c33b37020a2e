"""Above the chat line: what the student can do now, or how the reply is coming along."""

from textual.content import Content

from escola_tui.base.text import clean
from escola_tui.school.core.commands import Verb
from escola_tui.school.core.examples import examples_of
from escola_tui.school.core.input_state import Waiting
from escola_tui.school.stored.message import Message
from escola_tui.study.updates import Arriving, Printed, Update
from escola_tui.ui.offers import command_offer, compare_offer, help_offer, level_offer, put_off_offer, step_offer
from escola_tui.ui.store import Store
from escola_tui.ui.text import literal
from escola_tui.ui.view import View
from escola_tui.ui.widgets.key_bar import KeyBar, key_hint

_SPINNER = "◐◓◑◒"


class CueBar(KeyBar):
    """Offers the keys that are useful now."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._view: View | None = None
        self._arriving = Arriving()
        self._turn = 0
        self._unread = False
        self._latest: list[Message] = []
        self._shows_example = False
        self._just_passed = False
        self._asked = ""
        """The last line printed by a program that runs with no editor open."""
        self._chat_focused = True

    def on_mount(self) -> None:
        self._spinning = self.set_interval(0.2, self._spin, pause=True)
        self._store.updates.subscribe(self, self._hear)
        self.watch(self._store, "view", self._follow)

    def mention_chat(self, unread: bool, latest: list[Message]) -> None:
        """Say whether the chat goes on below, and what it said last.

        Offers go by that, and not by what is in view: one more of them may take a line from the chat, and so change it.
        """
        self._unread = unread
        if self._view and latest is not self._latest:
            self._latest = latest
            self._shows_example = any(examples_of(message, self._view.code_language) for message in latest)
            self._just_passed = any(message.voice == "check" and message.card and message.card.ok for message in latest)
        self._draw()

    def mention_focus(self, chat_focused: bool) -> None:
        """Say whether the chat has the focus. In another pane, Enter means something else."""
        self._chat_focused = chat_focused
        self._draw()

    def _follow(self, view: View) -> None:
        self._view = view
        if view.cue == "waiting" and self.app.animation_level != "none":
            self._spinning.resume()
        else:
            self._spinning.pause()
        if view.cue != "waiting":
            self._arriving = Arriving()
        if view.cue != "running":
            self._asked = ""
        self._draw()

    def _hear(self, update: Update) -> None:
        if isinstance(update, Printed) and self._view and self._view.draft is None:
            self._asked = clean(update.text).strip().rpartition("\n")[2][-100:]
            self._draw()
        elif isinstance(update, Arriving):
            self._arriving = update
            # The spinner draws it soon enough, and a fast model would have us draw for every few letters.
            if self.app.animation_level == "none":
                self._draw()

    def _spin(self) -> None:
        self._turn += 1
        self._draw()

    def _draw(self) -> None:
        if view := self._view:
            self.show(self._hints_for(view))

    def _hints_for(self, view: View) -> list[Content]:
        say = view.context.say
        unknown = key_hint("question_mark", say("ui.dont_know"), action="screen.type('?')")
        enter = key_hint("enter", say("ui.read_on"), action="screen.type('')") if self._unread else None
        stop = key_hint("escape", say("ui.stop"))

        def on_enter(label: str) -> Content:
            # Never shorter while unread: the bar might lose a line, the chat then fit, and the two flip for ever.
            words = say("ui.read_on").ljust(len(say(label))) if self._unread else say(label)
            return key_hint("enter", words, action="screen.type('')")

        def skip(label: str) -> Content:
            return command_offer(view, Verb.SKIP, label)

        step, check = step_offer(view), key_hint("f8", say("ui.check"))
        example = key_hint("f7", say("ui.try_example")) if self._shows_example else None
        has_practised = view.cue == "ready" and view.state.phase == "practice"
        compare = compare_offer(view) if self._just_passed or has_practised else None
        hints: list[Content | None]
        match view.cue:
            case "waiting":
                return [self._progress(view), key_hint("escape", say("ui.cancel"))]
            case "running" if view.offers_talk:
                return [key_hint("f4", say("ui.talk")), stop]
            case "running" | "checking" | "diagnosing":
                return [literal(self._asked or say(f"ui.{view.cue}"), "$primary"), stop]
            case "experience":
                yes = key_hint(say("ui.yes"), say("ui.have_programmed"), action="screen.obey('placement')")
                hints = [on_enter("ui.start_from_zero"), yes]
            case "placement":
                hints = [enter, unknown, key_hint("f12", say("ui.never")), skip("ui.skip_placement")]
            case "question":
                hints = [enter, unknown, step]
            case "ready":
                hints = [on_enter("ui.go_on"), step or compare]
            case "reading":
                hints = [on_enter("ui.next_step"), step or example, compare or skip("ui.skip_explaining")]
            case "practice":
                hints = [on_enter("ui.write_code"), step or check, help_offer(view), example or level_offer(view)]
            case "puzzle":
                more_help = (put_off_offer(view) or help_offer(view)) if view.exercise else unknown
                hints = [on_enter("ui.open_puzzle"), step, more_help]
                hints.append(None if step else level_offer(view))
            case "playing":
                hints = [on_enter("ui.back_to_lesson"), key_hint("tab", say("ui.write_code")), example]
            case "review":
                hints = [on_enter("ui.write_code"), check, skip("ui.skip_review")]
            case "exam":
                turn = command_offer(view, Verb.NEXT, "sitting.next_question")
                has_more = view.exam is not None and len(view.exam.question_ids) > 1
                hand_in = command_offer(view, Verb.HAND_IN, "sitting.hand_in")
                hints = [on_enter("ui.write_code"), turn if has_more else None, hand_in]
            case "at_pace":
                hints = [on_enter("ui.practise"), command_offer(view, Verb.PLAY, "in_class.own_program")]
            case "finished":
                hints = [on_enter("ui.see_progress"), command_offer(view, Verb.PRACTICE, "ui.practise")]
            case _:
                hints = []
        if not self._chat_focused:
            hints = [key_hint("escape", say("ui.back_to_chat"))]
        if view.offers_talk:
            hints = [enter, key_hint("f4", say("ui.talk"))]
        elif view.may_retry:
            hints[:0] = [literal(say("ui.message_kept"), "$warning"), key_hint("ctrl+r", say("ui.retry"))]
        return [hint for hint in hints if hint]

    def _progress(self, view: View) -> Content:
        say, arriving = view.context.say, self._arriving
        if view.input_state.mode == Waiting(None):
            words = say("ui.searching")
        elif arriving.retry_in is not None:
            words = say("ui.retrying", seconds=arriving.retry_in)
        elif arriving.status:
            words = arriving.status
        elif arriving.judging:
            words = say("ui.judging")
        else:
            words = say("ui.writing", count=arriving.characters) if arriving.characters else say("ui.thinking")
        return literal(f"{_SPINNER[self._turn % len(_SPINNER)]} {words}", "$primary")
