"""A whole lesson, to read again."""

from escola_tui.school.rules import pages
from escola_tui.ui.bubbles import bubble
from escola_tui.ui.screens.page import Page
from escola_tui.ui.store import View
from escola_tui.ui.text import Block


class Reader(Page):
    """Shows all the steps of one lesson."""

    def __init__(self, view: View, lesson: str) -> None:
        context, blocks = view.context, []
        for number in range(1, len(context.course.lessons[lesson].steps(context.locale)) + 1):
            blocks += [*bubble(pages.step(context, lesson, number), context.say), Block()]
        super().__init__(context.title(lesson), blocks[:-1])
