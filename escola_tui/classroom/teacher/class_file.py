"""`class.json` on the teacher's computer: the class's key and its register, under a passphrase if there is one."""

import os
import unicodedata
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from escola_tui.base.errors import BadInput
from escola_tui.base.model import Model
from escola_tui.classroom.records.register import Register
from escola_tui.classroom.shared.codes import Mailbox, code_from, derive
from escola_tui.classroom.shared.encrypted_file import Unusable, seal, unseal
from escola_tui.classroom.shared.folder import ClassFolder
from escola_tui.classroom.shared.teacher_update import Hex
from escola_tui.storage.records import Damaged, Tables, database, require_known_format

FORMAT = 1
NAME = "class.json"
COURSE_TABLES = ("course", "course_2")
"""In a backup: the edition that every release is given, and the newer one if there is one."""
_WHOLE_REGISTER = "register_2"
"""A table that the first release passes over, so that it can still restore a backup."""
_ARGON_PASSES, _ARGON_BYTES = 3, 64 * 1024 * 1024


class WrongPassphrase(BadInput):
    """The passphrase doesn't open this class."""

    def __init__(self) -> None:
        super().__init__("classroom.wrong_passphrase")


@dataclass(frozen=True)
class TeacherKey:
    """One secret, from which all of a class's keys come."""

    secret: bytes = field(default_factory=lambda: os.urandom(32), repr=False)

    @property
    def signing(self) -> bytes:
        return derive(self.secret, "signing")

    @property
    def local(self) -> bytes:
        """For what is kept on the teacher's computer."""
        return derive(self.secret, "local")

    @property
    def library(self) -> bytes:
        """The secret of the mailbox of the teacher's own course. Students are told it."""
        return derive(self.secret, "library")

    def enrolment(self, person: str) -> tuple[str, str]:
        """Return a new student's key and code, which are the same on each of the teacher's computers."""
        secret = derive(derive(self.secret, "enrolment"), person)
        return derive(secret, "student").hex()[:16], code_from(derive(secret, "code"))

    @property
    def register_mailbox(self) -> Mailbox:
        """The mailbox of the register's copy, which only the teacher opens."""
        return Mailbox.of(derive(self.secret, "office"))


class ClassHeader(Model):
    """What can be read without the passphrase."""

    format: Literal[1] = 1
    name: str
    folder: str
    key: str
    salt: Hex | None = None
    """With one, `key` is encrypted with the passphrase, and the register with the key."""

    def unlock(self, passphrase: str | None) -> TeacherKey:
        if self.salt is None:
            return TeacherKey(b64decode(self.key))
        if not passphrase:
            raise BadInput("classroom.needs_passphrase", name=self.name)
        try:
            return TeacherKey(unseal(b64decode(self.key), _stretched(passphrase, self.salt)))
        except Unusable:
            raise WrongPassphrase from None


def header_for(name: str, folder: ClassFolder, key: TeacherKey, passphrase: str | None) -> ClassHeader:
    salt = os.urandom(16).hex() if passphrase else None
    kept = seal(key.secret, _stretched(passphrase, salt)) if passphrase and salt else key.secret
    return ClassHeader(name=name, folder=str(folder), key=b64encode(kept).decode(), salt=salt)


@dataclass(frozen=True)
class ClassFile:
    """The file as it was read. A backup is one too, with a further table."""

    path: Path
    header: ClassHeader
    tables: Tables

    @classmethod
    def read(cls, path: Path) -> "ClassFile":
        try:
            tables = database(path).storage.read() or {}
            row = tables["class"]["1"]
            require_known_format(path, row, FORMAT)
            header = ClassHeader.model_validate(row)
            key = b64decode(header.key)
            if len(header.salt or key) != 32:
                raise Damaged
        except (Damaged, KeyError, ValueError):
            raise BadInput("classroom.safe_damaged", path=path) from None
        return cls(path, header, tables)

    def register(self, key: TeacherKey) -> Register:
        try:
            if _WHOLE_REGISTER in self.tables:
                return Register.model_validate_json(self.sealed(_WHOLE_REGISTER, key)).replace(format=1)
            if self.header.salt:
                return Register.model_validate_json(self.sealed("register", key))
            students = list(self.tables["roster"].values())
            return Register.model_validate(self.tables["register"]["1"] | {"students": students})
        except (KeyError, ValueError):
            raise BadInput("classroom.safe_damaged", path=self.path) from None

    def sealed(self, table: str, key: TeacherKey) -> bytes:
        try:
            return unseal(b64decode(self.tables[table]["1"]["sealed"]), key.local)
        except (KeyError, TypeError, ValueError, Unusable):
            raise BadInput("classroom.safe_damaged", path=self.path) from None


def write_class_file(path: Path, header: ClassHeader, key: TeacherKey, register: Register, **sealed: bytes) -> None:
    tables: Tables = {"class": {"1": header.model_dump(mode="json")}}
    copies = register.copies()
    if 2 in copies:
        sealed[_WHOLE_REGISTER] = copies[2].model_dump_json().encode()
    if header.salt:
        sealed["register"] = copies[1].model_dump_json().encode()
    else:
        row = copies[1].model_dump(mode="json")
        tables["roster"] = {str(number): student for number, student in enumerate(row.pop("students"), 1)}
        tables["register"] = {"1": row}
    for name, content in sealed.items():
        tables[name] = {"1": {"sealed": b64encode(seal(content, key.local)).decode()}}
    database(path, private=True).storage.write(tables)


def _stretched(passphrase: str, salt: str) -> bytes:
    from nacl.pwhash import argon2id

    typed = unicodedata.normalize("NFC", passphrase).encode(errors="replace")
    return argon2id.kdf(32, typed, bytes.fromhex(salt), opslimit=_ARGON_PASSES, memlimit=_ARGON_BYTES)
