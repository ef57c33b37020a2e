"""What a join code opens in a class folder: the membership that it gives, and the class's course."""

from escola_tui.base.errors import BadInput
from escola_tui.classroom.shared import edition as editions
from escola_tui.classroom.shared.codes import Mailbox, read_code, secret_of
from escola_tui.classroom.shared.encrypted_file import Kind, Unusable, read_encrypted
from escola_tui.classroom.shared.folder import (
    ClassFolder,
    transport_for,
)
from escola_tui.classroom.shared.layout import holds_a_class
from escola_tui.classroom.shared.teacher_update import CodeRevoked, Supplement, verify
from escola_tui.classroom.shared.transport import mailbox_files
from escola_tui.classroom.student.membership import (
    Membership,
)


def membership_for(folder: ClassFolder, code: str) -> Membership:
    """Return the membership that a code gives, from the newest update that it opens."""
    secret, transport = secret_of(read_code(code)), transport_for(folder)
    if not transport.is_present():
        raise BadInput("classroom.no_folder", folder=folder)
    mailbox, memberships, flaws = Mailbox.of(secret), [], set()
    supplements: list[tuple[Supplement, str]] = []
    files = dict(mailbox_files(transport, mailbox.address))
    for name in files:
        try:
            encrypted = read_encrypted(transport, name)
            if encrypted.kind is not Kind.UPDATE:
                continue
            content, teacher = verify(encrypted.open(mailbox.key), mailbox.address, None)
        except Unusable as unusable:
            flaws.add(unusable.flaw)
            continue
        if isinstance(content, CodeRevoked):
            raise BadInput(f"classroom.code_{content.why}")
        if isinstance(content, Supplement):
            supplements.append((content, teacher))
            continue
        memberships.append(
            Membership(
                folder=str(folder), secret=secret.hex(), teacher=teacher, letter=content, edition=content.edition
            )
        )
    if memberships:
        newest = max(memberships, key=lambda membership: membership.letter.revision)
        for supplement, teacher in supplements:
            if teacher == newest.teacher:
                newest = newest.with_supplement(supplement)
        return newest
    if files:
        raise BadInput("classroom.folder_newer" if "newer" in flaws else "classroom.still_copying", folder=folder)
    raise BadInput("classroom.wrong_code" if holds_a_class(transport) else "classroom.not_a_class", folder=folder)


def packed_course_of(membership: Membership) -> bytes:
    library = Mailbox.of(bytes.fromhex(membership.letter.library))
    packed = editions.fetch(membership.published, membership.transport, library)
    if packed is None:
        raise BadInput("classroom.still_copying", folder=membership.folder)
    return packed
