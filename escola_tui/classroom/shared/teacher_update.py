"""All that the teacher has to say to one student's computer, signed, in the mailbox that their code opens.

Only the teacher and that student can write an update that the code opens, so the first one pins the teacher's public
key, and each later one must bear its signature.
"""

from typing import Annotated, Literal

from pydantic import Field, ValidationError

from escola_tui.base.model import Model
from escola_tui.classroom.shared.encrypted_file import Unusable
from escola_tui.classroom.shared.policy import Policy
from escola_tui.curriculum.files import Id
from escola_tui.school.stored.directives import Directive

Hex = Annotated[str, Field(pattern=r"^([0-9a-f]{2}){8,32}$")]
Ending = Literal["replaced", "removed"]
_KEY_BYTES, _SIGNATURE_BYTES = 32, 64


class Edition(Model):
    """Which course the class takes: a built-in one, or the teacher's own as it was last published."""

    id: Id
    built_in: Id | None = None
    digest: Hex | None = None


class NewerEdition(Model):
    """The teacher's own course in a format that the first release cannot load, beside the edition that it keeps."""

    revision: int
    edition: Edition | None
    """None once the class is back on a course that every release loads."""
    instead_of: Edition

    def over(self, for_all: Edition) -> Edition:
        """Choose the course to take. If all are given another than `instead_of`, that one was published later."""
        return self.edition if self.edition and self.instead_of == for_all else for_all


class TeacherUpdate(Model):
    """The class, its course, its policy and all of one student's directives."""

    kind: Literal["letter"] = "letter"
    revision: int
    """An older update never replaces a newer one."""
    student: Hex
    """The same for a student under any code."""
    name: str
    has_namesake: bool
    class_name: str
    edition: Edition
    library: Hex
    """The secret of the mailbox that holds the teacher's own course."""
    policy: Policy
    directives: tuple[Directive, ...]


class Supplement(Model):
    """What the teacher has to say that format 1 lacks. It has a file of its own, which the first release ignores."""

    kind: Literal["supplement"] = "supplement"
    format: Literal[2] = 2
    revision: int
    newer_course: NewerEdition | None = None
    directives: tuple[Directive, ...] = ()
    """Those of the kinds that format 1 lacks."""


class CodeRevoked(Model):
    """This code no longer works."""

    kind: Literal["farewell"] = "farewell"
    why: Ending


FromTeacher = TeacherUpdate | Supplement | CodeRevoked


class Signed(Model):
    """What the teacher's signature covers: the content, and the mailbox that it is for."""

    address: str
    content: Annotated[FromTeacher, Field(discriminator="kind")]


def sign(content: FromTeacher, address: str, seed: bytes) -> bytes:
    from nacl.signing import SigningKey

    key = SigningKey(seed)
    return bytes(key.verify_key) + bytes(key.sign(Signed(address=address, content=content).model_dump_json().encode()))


def verify(data: bytes, address: str, pinned: str | None) -> tuple[FromTeacher, str]:
    """Check the signature, and return the content and the public key that signed it."""
    from nacl.exceptions import CryptoError
    from nacl.signing import VerifyKey

    signer = data[:_KEY_BYTES]
    if len(data) < _KEY_BYTES + _SIGNATURE_BYTES or pinned not in (None, signer.hex()):
        raise Unusable("damaged")
    try:
        signed = Signed.model_validate_json(VerifyKey(signer).verify(data[_KEY_BYTES:]))
    except CryptoError:
        raise Unusable("damaged") from None
    except ValidationError:  # The signature holds, so this is what the teacher's release wrote.
        raise Unusable("newer") from None
    if signed.address != address:
        raise Unusable("damaged")
    return signed.content, signer.hex()
