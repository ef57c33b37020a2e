"""The real engine without a screen: real files, real subprocesses and, given a URL, the real SDK."""

from escola_tui.base.settings import Connection
from escola_tui.base.translator import Words
from escola_tui.school.core.effects import Tell
from escola_tui.storage.profiles import profile_named
from escola_tui.study import headless_session
from escola_tui.study.app_context import Campus


class Seat(headless_session.Seat):
    def __init__(self, home, course, *, name="Invented Student", gemini=None, locale="en", **campus):
        if gemini:
            connection = Connection(provider="gemini", model="m", base_url=gemini)
            campus = {"accept_notice": True, "connection": connection} | campus
        super().__init__(Campus(home, Words(locale), **campus), profile_named(home, name), course)

    @property
    def messages(self):
        return [update.message for update in self.updates if isinstance(update, Tell)]

    def facts(self, kind=object):
        return [entry.fact for entry in self.study.notebook.tape.read()[0] if isinstance(entry.fact, kind)]
