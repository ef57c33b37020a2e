"""The real engine without a screen: real files, real subprocesses and, given a URL, the real SDK."""

from escola_tui.base.settings import Connection
from escola_tui.base.translator import Translator
from escola_tui.school.core.effects import Tell
from escola_tui.storage.profiles import profile_named
from escola_tui.study.app_context import AppContext
from tests.support.headless_session import HeadlessSession


class SampleSession(HeadlessSession):
    def __init__(self, home, course, *, name="Invented Student", gemini=None, locale="en", **app_context):
        if gemini:
            connection = Connection(provider="gemini", model="m", base_url=gemini)
            app_context = {"accept_notice": True, "connection": connection} | app_context
        super().__init__(AppContext(home, Translator(locale), **app_context), profile_named(home, name), course)

    @property
    def messages(self):
        return [update.message for update in self.updates if isinstance(update, Tell)]

    def facts(self, kind=object):
        return [entry.fact for entry in self.session.progress_store.log.read()[0] if isinstance(entry.fact, kind)]
