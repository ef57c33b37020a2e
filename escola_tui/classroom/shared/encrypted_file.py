"""One file of the class folder: a short header in clear, then its content, compressed and encrypted.

The header says whose it is and how long, so a file is known by its content under any name, and a half-copied one is
told from a foreign one.
"""

import struct
import zlib
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from escola_tui.classroom.shared.codes import Mailbox
from escola_tui.classroom.shared.transport import Transport

FORMAT = 2
MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_CONTENT_BYTES = 32 * 1024 * 1024
_FIRST_READ_BYTES = 64 * 1024
_MAGIC = b"\x89ESC\r\n"
_HEADER = struct.Struct(">6sBB16sI")

Flaw = Literal["unfinished", "damaged", "foreign", "too_large", "newer", "unreadable"]


class Kind(IntEnum):
    """What a file of the class folder holds."""

    WORK = 1
    UPDATE = 2
    COURSE = 3
    REGISTER = 4


class Unusable(Exception):
    """A file of the class folder cannot be read, and `flaw` says why."""

    def __init__(self, flaw: Flaw) -> None:
        super().__init__(flaw)
        self.flaw = flaw


@dataclass(frozen=True)
class EncryptedFile:
    """A file as it was read, still encrypted."""

    kind: Kind
    address: str
    data: bytes

    def open(self, key: bytes) -> bytes:
        return unseal(self.data[_HEADER.size :], key, self.data[: _HEADER.size])


def wrap(kind: Kind, mailbox: Mailbox, content: bytes, format_: int = 1) -> bytes:
    """Make a file. With a `format_` of 2 in its header, the first release asks to be updated when it meets it."""
    from nacl.secret import Aead

    packed = zlib.compress(content)
    size = Aead.NONCE_SIZE + len(packed) + Aead.MACBYTES
    header = _HEADER.pack(_MAGIC, format_, kind, bytes.fromhex(mailbox.address), size)
    return header + bytes(Aead(mailbox.key).encrypt(packed, header))


def read_encrypted(transport: Transport, name: str) -> EncryptedFile:
    """Read a file without decrypting it, or raise `Unusable`. A large one is read only as far as its header says."""
    data = _read(transport, name, _FIRST_READ_BYTES)
    kind, address, size = _fields(data[: _HEADER.size])
    length = _HEADER.size + size
    if length > len(data) == _FIRST_READ_BYTES:
        data = _read(transport, name, length)
    if len(data) < length:
        raise Unusable("unfinished")
    return EncryptedFile(kind, address, data[:length])


def seal(content: bytes, key: bytes) -> bytes:
    """Compress and encrypt with no header, for what stays on the teacher's computer."""
    from nacl.secret import Aead

    return bytes(Aead(key).encrypt(zlib.compress(content, 1)))


def unseal(sealed: bytes, key: bytes, header: bytes = b"") -> bytes:
    from nacl.exceptions import CryptoError
    from nacl.secret import Aead

    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(Aead(key).decrypt(sealed, header), MAX_CONTENT_BYTES)
    except (CryptoError, zlib.error):
        raise Unusable("damaged") from None
    if not inflater.eof:
        raise Unusable("too_large" if len(content) == MAX_CONTENT_BYTES else "damaged")
    return content


def _read(transport: Transport, name: str, limit: int) -> bytes:
    data = transport.read(name, limit)
    if data is None:
        raise Unusable("unreadable")
    return data


def _fields(header: bytes) -> tuple[Kind, str, int]:
    # Some tools give a file its full length in zeros before they fill it.
    if not _MAGIC.startswith(header.rstrip(b"\0")[: len(_MAGIC)]):
        raise Unusable("foreign")
    if len(header) < _HEADER.size or not header.startswith(_MAGIC):
        raise Unusable("unfinished")
    _, version, kind, address, size = _HEADER.unpack(header)
    if version > FORMAT or kind > max(Kind):
        raise Unusable("newer")
    if size > MAX_FILE_BYTES:
        raise Unusable("too_large")
    if version < 1 or kind not in list(Kind):
        raise Unusable("damaged")
    return Kind(kind), address.hex(), size
