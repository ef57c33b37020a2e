"""One file of the class folder: a short header in clear, then its content, compressed and encrypted.

The header says whose it is and how long, so a file is known by its content under any name, and a half-copied one is
told from a foreign one.
"""

import struct
import zlib
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Literal

from escola_tui.classroom.shared.codes import Mailbox

FORMAT = 1
MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_CONTENT_BYTES = 32 * 1024 * 1024
_MAGIC = b"\x89ESC\r\n"
_HEADER = struct.Struct(">6sBB16sI")

Flaw = Literal["unfinished", "damaged", "foreign", "too_large", "newer", "unreadable"]


class Kind(IntEnum):
    WORK = 1
    UPDATE = 2
    COURSE = 3
    REGISTER = 4


class Unusable(Exception):
    def __init__(self, flaw: Flaw) -> None:
        super().__init__(flaw)
        self.flaw = flaw


@dataclass(frozen=True)
class EncryptedFile:
    kind: Kind
    address: str
    data: bytes

    def open(self, key: bytes) -> bytes:
        return unseal(self.data[_HEADER.size :], key, self.data[: _HEADER.size])


def wrap(kind: Kind, mailbox: Mailbox, content: bytes) -> bytes:
    from nacl.secret import Aead

    packed = zlib.compress(content)
    size = Aead.NONCE_SIZE + len(packed) + Aead.MACBYTES
    header = _HEADER.pack(_MAGIC, FORMAT, kind, bytes.fromhex(mailbox.address), size)
    return header + bytes(Aead(mailbox.key).encrypt(packed, header))


def read_encrypted(path: Path) -> EncryptedFile:
    try:
        if not path.is_file():  # Opening a pipe would wait for ever.
            raise Unusable("unreadable")
        with path.open("rb") as file:
            header = file.read(_HEADER.size)
            kind, address, size = _fields(header)
            body = file.read(size)
    except OSError:
        raise Unusable("unreadable") from None
    if len(body) < size:
        raise Unusable("unfinished")
    return EncryptedFile(kind, address, header + body)


def seal(content: bytes, key: bytes) -> bytes:
    """Without a header, for what stays on the teacher's computer."""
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
    if version != FORMAT or kind not in list(Kind):
        raise Unusable("damaged")
    return Kind(kind), address.hex(), size
