"""Whether this release can read a file of the class folder whole, which is asked before deleting one."""

from escola_tui.classroom.shared import edition as editions
from escola_tui.classroom.shared.codes import Mailbox
from escola_tui.classroom.shared.encrypted_file import Flaw, Kind, Unusable, read_encrypted
from escola_tui.classroom.shared.segment import entries_in
from escola_tui.classroom.shared.teacher_update import verify
from escola_tui.classroom.shared.transport import Transport


def why_unreadable(transport: Transport, name: str, mailbox: Mailbox) -> Flaw | None:
    """Return what keeps a segment, an update or a course from being read whole, if anything does."""
    try:
        encrypted = read_encrypted(transport, name)
        content = encrypted.open(mailbox.key)
        if encrypted.kind is Kind.WORK:
            entries_in(content)
        elif encrypted.kind is Kind.UPDATE:
            verify(content, mailbox.address, None)
        elif encrypted.kind is Kind.COURSE and editions.course_format(content) is None:
            return "newer"
    except Unusable as unusable:
        return unusable.flaw
    return None
