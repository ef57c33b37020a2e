"""A whole lesson, to read again."""

from collections.abc import Callable, Sequence

from textual.binding import Binding

from escola_tui.school.core.examples import examples_of
from escola_tui.school.rules import pages
from escola_tui.ui.bubbles import bubble
from escola_tui.ui.screens.page import Page
from escola_tui.ui.text import Block
from escola_tui.ui.view import View


class Reader(Page):
    """Shows all the steps of one lesson. F7 closes it and offers the lesson's examples."""

    BINDINGS = [Binding("f7", "example")]

    def __init__(self, view: View, lesson: str, open_example: Callable[[Sequence[str]], None]) -> None:
        context, blocks = view.context, []
        self._examples: list[str] = []
        self._open_example = open_example
        for number in range(1, len(context.course.lessons[lesson].steps(context.locale)) + 1):
            step = pages.step(context, lesson, number)
            blocks += [*bubble(step, context.say), Block()]
            self._examples += examples_of(step, view.code_language)
        keys = [("f7", context.say("ui.try_an_example"))] if self._examples else []
        super().__init__(context.title(lesson), blocks[:-1], keys)

    def action_example(self) -> None:
        if self._examples:
            self.answer(None)
            self.app.call_later(self._open_example, self._examples)
