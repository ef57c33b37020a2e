"""The conversation. Only a window of it is laid out, and the window slides as the student scrolls."""

from collections.abc import Callable

from textual.content import Content

from escola_tui.curriculum.task import Language
from escola_tui.school.core.effects import Present, Tell
from escola_tui.school.core.examples import examples_of
from escola_tui.school.stored.message import Message
from escola_tui.study.updates import Changed, Update
from escola_tui.ui.bubbles import bubble
from escola_tui.ui.store import Store
from escola_tui.ui.text import Block, TextLine, lay_out, literal
from escola_tui.ui.widgets.banners import five_keys
from escola_tui.ui.widgets.text_page import TextPage

PAGE = 20
WINDOW = 3 * PAGE
_GAP = TextLine(Content(""))
_OWN_VOICES = ("student", "answer", "hand")


class ChatLog(TextPage):
    """Shows the messages of the chat, and loads older ones as the student scrolls up."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.messages: list[Message] = []
        self.latest: list[Message] = []
        """The messages that came last, together."""
        self.window = range(0)
        """Which of `messages` are laid out."""
        self.is_brief: Callable[[Message], bool] = lambda message: False
        self._store = store
        self._language: Language = store.now.code_language
        self._earlier = 0
        self._arrived: list[Message] = []
        self._drawn: dict[tuple[int, int, bool], list[TextLine]] = {}
        self._tops: dict[int, int] = {}
        # While the student keeps up: the first message that they haven't read yet.
        self._unread: int | None = 0
        self._left_at = 0
        self._expecting = False
        self._put_away: tuple[list[Message], int] | None = None
        """During an exam: the messages of before it, and where the earlier ones end on the log."""

    @property
    def more_below(self) -> bool:
        return super().more_below or self.window.stop < len(self.messages)

    @property
    def examples(self) -> tuple[str, ...]:
        """The examples of the last message in view that has any."""
        top, bottom = self.scroll_offset.y, self.scroll_offset.y + self.size.height
        for index in reversed(self._tops):
            starts, ends = self._tops[index], self._tops.get(index + 1, len(self.lines))
            if starts < bottom and ends > top and (found := examples_of(self.messages[index], self._language)):
                return found
        return ()

    @property
    def every_example(self) -> list[str]:
        """The examples of all the messages that are loaded, the latest message's first."""
        found = (code for message in reversed(self.messages) for code in examples_of(message, self._language))
        return list(dict.fromkeys(found))

    def on_mount(self) -> None:
        self._store.updates.subscribe(self, self._hear)

    def load_history(self) -> None:
        self.messages, self._earlier = self._store.messages_before(self._store.history_end, PAGE)
        if not self._store.now.may.history:
            self._begin_exam()
        self.latest = self.messages[-1:]
        self._unread = max(0, len(self.messages) - 1)
        self._show_latest()

    def expect_answer(self) -> None:
        """Scroll to the next message when it comes: the student has just acted, and wants to see it."""
        self._expecting = True

    def turn_page(self, direction: int) -> None:
        self.jump_to(self.scroll_offset.y + direction * max(1, self.size.height - 2))

    def action_scroll_end(self) -> None:
        self._unread = len(self.messages)
        self._show_latest()

    def lines_at(self, width: int) -> list[TextLine]:
        lines: list[TextLine] = []
        drawn, self._drawn, self._tops = self._drawn, {}, {}
        for index in self.window:
            message = self.messages[index]
            brief = self.is_brief(message)
            key = (id(message), width, brief)
            self._drawn[key] = drawn.get(key) or lay_out(
                bubble(message, self._store.say, brief=brief, width=width), width
            )
            lines += [_GAP] if lines else []
            self._tops[index] = len(lines)
            lines += self._drawn[key]
        if lines and self._store.view and self._store.view.cue == "experience" and len(self.messages) == 1:
            say = self._store.say
            opening = Block(literal(say("help.five_are_enough"), "$muted"))
            lines += lay_out([Block(), opening, Block(), *five_keys(say)], width)
        return lines

    def reflow(self) -> None:
        """Lay the messages out again. The text under the reader's eyes stays where it is."""
        y = self.scroll_offset.y
        anchor = max((index for index, top in self._tops.items() if top <= y), default=None)
        into = 0 if anchor is None else y - self._tops[anchor]
        super().reflow()
        if self._unread is not None:
            self._place(self._tops.get(self._unread, len(self.lines)))
        elif anchor in self._tops:
            self._place(self._tops[anchor] + into)

    def on_resize(self) -> None:
        self.reflow()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.call_later(self._scrolled)

    def _place(self, line: int) -> None:
        self.jump_to(line)
        self._left_at = self.scroll_offset.y

    def _scrolled(self) -> None:
        y, height = self.scroll_offset.y, self.size.height
        if not height or y == self._left_at:
            return
        self._left_at, self._expecting = y, False
        self._unread = None if self.more_below else len(self.messages)
        if y < height and (self.window.start or self._earlier):
            self._slide_up()
        elif y + 2 * height > len(self.lines) and self.window.stop < len(self.messages):
            stop = min(len(self.messages), self.window.stop + PAGE)
            self._slide(range(max(self.window.start, stop - self._most), stop))

    @property
    def _most(self) -> int:
        return max(WINDOW, 2 * self.size.height)

    def _slide_up(self) -> None:
        if self.window.start == 0:
            older, self._earlier = self._store.messages_before(self._earlier, PAGE)
            self.messages[:0] = older
            self.window = range(len(older), self.window.stop + len(older))
            self._tops = {index + len(older): top for index, top in self._tops.items()}
            self._unread = None if self._unread is None else self._unread + len(older)
        start = max(0, self.window.start - PAGE)
        self._slide(range(start, min(self.window.stop, start + self._most)))

    def _slide(self, window: range) -> None:
        self.window = window
        self.reflow()

    def _show_latest(self) -> None:
        self._slide(range(max(0, len(self.messages) - self._most), len(self.messages)))
        # With no scrollbar, there would be no way to ask for more.
        while self._earlier and 0 < len(self.lines) <= self.size.height:
            self._slide_up()

    def _begin_exam(self) -> None:
        if self._put_away is None:
            self._put_away, self._arrived = (self.messages + self._arrived, self._earlier), []
            self._replace([], 0)

    def _end_exam(self) -> None:
        if put_away := self._put_away:
            self._put_away, self._arrived = None, []
            self._replace(*put_away)

    def _replace(self, messages: list[Message], earlier: int) -> None:
        self.messages, self._earlier, self.latest = messages, earlier, []
        self._drawn, self._tops, self._expecting = {}, {}, True
        self.action_scroll_end()

    def _hear(self, update: Update) -> None:
        if update == Present("help_lines"):
            self.expect_answer()
        elif update == Present("exam"):
            self._begin_exam()
        elif update == Present("exam_over"):
            self._end_exam()
        elif isinstance(update, Tell):
            self._arrived.append(update.message)
        elif isinstance(update, Changed) and self._arrived:
            arrived, self._arrived = self._arrived, []
            if self._expecting or (self._unread is not None and self.size.height and not self.more_below):
                self._expecting = False
                own = next((n for n, message in enumerate(arrived) if message.voice not in _OWN_VOICES), len(arrived))
                self._unread = len(self.messages) + own
            self.messages += arrived
            self.latest = arrived
            if self._unread is not None:
                self._show_latest()
            else:
                self.post_message(self.Moved())
                self._slide(range(self.window.start, min(len(self.messages), self.window.start + self._most)))
