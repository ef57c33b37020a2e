"""The editor's code between a keystroke and the log."""

from dataclasses import replace
from datetime import datetime

from escola_tui.base.errors import BadInput, EscolaError
from escola_tui.school.core.inputs import Input
from escola_tui.school.exam import clock
from escola_tui.school.rules import programs
from escola_tui.school.stored.limits import MAX_PROGRAMS, MAX_TEXT_BYTES, too_large
from escola_tui.study.session import StudySession
from escola_tui.ui.view import CodeSource, Draft


class TypedCode:
    """Keeps what was typed until it is saved, and says which code the editor should show."""

    def __init__(self, session: StudySession) -> None:
        self._session = session
        self._typing: dict[CodeSource, str] = {}
        self._typed_at: datetime | None = None
        self._draft: Draft | None = None

    @property
    def unsaved(self) -> list[CodeSource]:
        return list(self._typing)

    def take(self, draft: Draft, code: str) -> bool:
        """Take what the editor now holds. False for an exam's answer whose time is over."""
        if draft.source.kind == "answer":
            context, exam = self._session.context, self._session.state.exam
            if not (exam and clock.seconds_left(context, exam)):
                return False  # What was typed in time may still be waiting for the disk, and must stay as it was.
            self._typed_at = context.now
        self._typing[draft.source] = code
        if self._draft and self._draft.source == draft.source:
            self._draft = replace(draft, code=code)
        return True

    def over_a_limit(self, source: CodeSource) -> EscolaError | None:
        """Why the school would not keep this code. It would only say so, and the older code would then be used."""
        saved = self._session.state.programs
        if too_large(self._typing[source]):
            return BadInput("school.draft_too_large", limit=MAX_TEXT_BYTES // 1024)
        if source.kind == "program" and source.name not in saved and len(saved) >= MAX_PROGRAMS:
            return BadInput("workshop.too_many", limit=MAX_PROGRAMS)
        return None

    def edit_of(self, source: CodeSource) -> Input:
        """The input that saves this code."""
        return source.edited(self._typing[source], self._typed_at)

    def mark_saved(self, source: CodeSource) -> None:
        del self._typing[source]
        if self._draft and self._draft.source == source and source == self._open_source():
            self._draft = replace(self._draft, code=self._saved_code(source))

    def open_draft(self) -> Draft | None:
        source, known = self._open_source(), self._draft
        if source is None:
            return None
        # What is being typed wins over whatever the log has meanwhile heard from another window.
        code = self._typing.get(source, self._saved_code(source))
        if known is None or known.source != source or (code != known.code and source not in self._typing):
            self._draft = Draft(source, code, known.edition + 1 if known else 0)
        return self._draft

    def _open_source(self) -> CodeSource | None:
        if exam := self._session.state.exam:
            return CodeSource("answer", exam.open_question, exam.id)
        if program := self._session.input_state.program:
            return CodeSource("program", program)
        exercise = self._session.context.open_exercise(self._session.state)
        return CodeSource("exercise", exercise) if exercise else None

    def _saved_code(self, source: CodeSource) -> str:
        if source.kind == "answer":
            return self._session.state.sittings[source.sitting].code(source.name)
        if source.kind == "program":
            return programs.code_of(self._session.state, self._session.input_state)
        return self._session.context.draft(self._session.state, source.name)
