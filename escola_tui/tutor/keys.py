"""API keys. They live in the environment or the system's keyring, and are wiped from any text that may be kept."""

import contextlib
import os
import re
from pathlib import Path

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.settings import ProviderName

# In order of precedence, which for Gemini is the SDK's own.
VARIABLES: dict[ProviderName, tuple[str, ...]] = {
    "gemini": ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    "openai": ("OPENAI_API_KEY",),
    "none": (),
}
HIDDEN = "•••"

_SERVICE = "escola"
# Local servers take any word as a key. Hiding "test" or "ollama" everywhere would mangle a student's code.
_SHORTEST_SECRET = 8
_SHAPES = re.compile(r"AIza[\w-]{30,}|\bAQ\.[\w-]{30,}|\bsk-(?=[\w-]{0,60}\d)[\w-]{20,}", re.ASCII)
_seen: set[str] = set()


def key_variable(provider: ProviderName) -> str | None:
    """The name of the environment variable that holds this provider's key, if one does."""
    return next((name for name in VARIABLES[provider] if os.environ.get(name, "").strip()), None)


def suggested_variable(provider: ProviderName) -> str:
    """The environment variable that a message tells the user to set. Empty with no provider."""
    return VARIABLES[provider][-1] if VARIABLES[provider] else ""


def is_keyring_needed(provider: ProviderName) -> bool:
    """Whether to read the keyring before any server has asked for a key.

    Reading a locked one opens a password dialog, and most `openai` servers need no key.
    """
    return provider == "gemini" or os.access(_saved_mark(provider), os.F_OK)


def find_key(provider: ProviderName, *, in_keyring: bool = True) -> str | None:
    """The provider's key, from the environment or else the keyring, which can block: call it off the UI thread."""
    if name := key_variable(provider):
        return os.environ[name].strip()
    if provider == "none" or not in_keyring:
        return None
    import keyring

    try:
        key = keyring.get_password(_SERVICE, provider)
    except Exception:  # Back ends raise errors of their own (D-Bus, Win32). A missing keyring holds no key.
        return None
    if key:
        _seen.add(key)
    return key or None


def is_well_formed(key: str) -> bool:
    """Whether the key can travel in an HTTP header. A curly quote or a space that was copied with it cannot."""
    return re.fullmatch(r"[!#-&(-~]+", key) is not None


def save_key(provider: ProviderName, key: str) -> None:
    import keyring

    key = key.strip()
    _seen.add(key)
    fault = "tutor.key_malformed"
    if is_well_formed(key):
        fault = "tutor.no_keyring"
        with contextlib.suppress(Exception):
            keyring.set_password(_SERVICE, provider, key)
            # The null back end takes any key, and keeps none.
            if keyring.get_password(_SERVICE, provider) == key:
                _mark_as_saved(provider)
                return
    del key  # A crash screen prints the variables of every frame.
    raise BadInput(fault, variable=suggested_variable(provider))


def forget_key(provider: ProviderName) -> None:
    import keyring

    with contextlib.suppress(OSError):
        _saved_mark(provider).unlink()
    try:
        if keyring.get_password(_SERVICE, provider) is None:
            return
    except Exception:
        return
    try:
        keyring.delete_password(_SERVICE, provider)
    except Exception:
        raise BadInput("tutor.key_not_forgotten") from None


def redact(text: str) -> str:
    """Hide the keys of the environment, those already read from the keyring, and anything shaped like a key."""
    found = {os.environ.get(name, "") for names in VARIABLES.values() for name in names} | _seen
    for secret in sorted((key.strip().strip("\"'“”‘’") for key in found), key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    return _SHAPES.sub(HIDDEN, text)


def _saved_mark(provider: ProviderName) -> Path:
    """An empty file that says that the keyring has a key for this provider."""
    return paths.home() / f"{provider}.in-keyring"


def _mark_as_saved(provider: ProviderName) -> None:
    if not is_keyring_needed(provider):
        with contextlib.suppress(OSError):  # Without the mark, the key is read when the server asks for one.
            paths.home().mkdir(parents=True, exist_ok=True)
            _saved_mark(provider).touch()
