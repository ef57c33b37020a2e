"""A whole lesson, to read again."""

from escola_tui.school.rules import pages
from escola_tui.ui.bubbles import bubble
from escola_tui.ui.screens.page import Page
from escola_tui.ui.store import View
from escola_tui.ui.text import Block


class Reader(Page):
    def __init__(self, view: View, lesson: str) -> None:
        setting, blocks = view.setting, []
        for number in range(1, len(setting.course.lessons[lesson].steps(setting.locale)) + 1):
            blocks += [*bubble(pages.step(setting, lesson, number), setting.say), Block()]
        super().__init__(setting.title(lesson), blocks[:-1])
