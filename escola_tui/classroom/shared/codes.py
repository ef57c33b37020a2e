"""Join codes, and the mailboxes of the class folder that they open."""

import hashlib
import os
import unicodedata
from dataclasses import dataclass, field

from escola_tui.base.errors import BadInput

LENGTH = 16
"""80 bits: too many to try, even with a copy of the folder, so deriving a key from a code need not be slow."""
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOK_ALIKES = str.maketrans("OILU", "011V")


@dataclass(frozen=True)
class Mailbox:
    """A subfolder of the class folder: its name, which tells nothing, and the key to what is in it."""

    address: str
    key: bytes = field(repr=False)

    @classmethod
    def of(cls, secret: bytes) -> "Mailbox":
        return cls(derive(secret, "address")[:16].hex(), derive(secret, "key"))


def derive(secret: bytes, purpose: str) -> bytes:
    return hashlib.blake2b(purpose.encode(), key=secret, digest_size=32, person=b"escola-class-1").digest()


def new_code() -> str:
    return code_from(os.urandom(LENGTH))


def code_from(secret: bytes) -> str:
    return _grouped("".join(_ALPHABET[byte % len(_ALPHABET)] for byte in secret[:LENGTH]))


def read_code(typed: str) -> str:
    """Return a typed code as it is printed, whatever its case, dashes and spaces, with O for 0 and I or L for 1."""
    code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper().translate(_LOOK_ALIKES)
    if len(code) != LENGTH:
        raise BadInput("classroom.code_length", expected=LENGTH, found=len(code))
    return _grouped(code)


def secret_of(code: str) -> bytes:
    return hashlib.blake2b(code.encode(), digest_size=32, person=b"escola-code-1").digest()


def mailbox_of(code: str) -> Mailbox:
    return Mailbox.of(secret_of(code))


def _grouped(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, LENGTH, 4))
