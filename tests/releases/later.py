"""Files as a later release might write them, and a check that they were left alone."""

import json

from nacl.signing import SigningKey

from escola_tui.classroom.shared.encrypted_file import Kind, wrap

HAND = {"kind": "hand_raised", "text": "socorro"}


def line(fact, seq=1, **envelope):
    entry = {"format": 1, "writer": "later", "seq": seq, "clock": 900 + seq, "at": "2030-01-01T00:00:00Z", "fact": fact}
    return json.dumps(entry | envelope).encode() + b"\n"


def signed_update(mailbox, seed):
    key, content = SigningKey(seed), {"address": mailbox.address, "content": {"kind": "telegram"}}
    return bytes(key.verify_key) + bytes(key.sign(json.dumps(content).encode()))


def plant(folder, mailbox, name, kind: Kind, content):
    """Write a file into a mailbox, and return it as `{path: bytes}`."""
    path = folder / mailbox.address / name
    path.write_bytes(wrap(kind, mailbox, content))
    return {path: path.read_bytes()}


def untouched(files):
    return all(path.is_file() and path.read_bytes() == data for path, data in files.items())
