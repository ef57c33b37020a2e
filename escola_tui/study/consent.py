"""The notice of what is sent to a provider. Each student of a shared computer answers it for themselves."""

from collections.abc import Callable

from escola_tui.base.errors import EscolaError
from escola_tui.base.settings import Connection
from escola_tui.school.core.effects import Tell
from escola_tui.school.stored.message import Message
from escola_tui.storage.profiles import Profile
from escola_tui.study.app_context import AppContext
from escola_tui.study.updates import NoticeDue, NotSaved, Update
from escola_tui.tutor.notice import notice_id, notice_text


class Consent:
    """Shows the notice, and keeps one student's answer to it."""

    def __init__(
        self,
        app_context: AppContext,
        profile: Profile,
        connection: Callable[[], Connection],
        report: Callable[[Update], None],
    ) -> None:
        self._app_context = app_context
        self._profile = profile
        self._connection = connection
        self._report = report
        self._shown: str | None = None

    @property
    def given(self) -> bool:
        """Whether the notice was accepted, or is not needed because nothing leaves the computer."""
        return self._needed in (None, *self._profile.data.accepted_notices)

    def offer(self) -> None:
        """Show the notice, unless it was answered or is already on show."""
        if self._app_context.accept_notice and not self.given:
            self._store(accepted_notices=(*self._profile.data.accepted_notices, self._needed))
        elif not self.given and self._needed not in (self._shown, *self._profile.data.declined_notices):
            self._show()

    def accept(self) -> None:
        """Accept the notice that is on show. After a refusal this shows it again first: nobody accepts it unseen."""
        if self.given:
            self._tell("study.no_notice")
        elif self._shown != self._needed:
            self._show()
        else:
            self._store(accepted_notices=(*self._profile.data.accepted_notices, self._needed))
            self._tell("study.notice_accepted")

    def decline(self) -> None:
        self._shown = None
        if self._needed not in (None, *self._profile.data.declined_notices):
            self._store(declined_notices=(*self._profile.data.declined_notices, self._needed))

    @property
    def _needed(self) -> str | None:
        return notice_id(self._connection())

    def _show(self) -> None:
        self._shown = self._needed
        self._report(NoticeDue(notice_text(self._connection(), self._app_context.say)))

    def _tell(self, key: str) -> None:
        self._report(Tell(Message(voice="school", text=self._app_context.say(key))))

    def _store(self, **changes: object) -> None:
        try:
            self._profile = self._profile.save(**changes)
        except EscolaError as error:
            self._report(NotSaved(error))
