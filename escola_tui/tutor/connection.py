"""Which model teaches: the flags, else the saved setting, else what the environment offers."""

import ipaddress
from typing import get_args
from urllib.parse import urlsplit

from escola_tui.base.errors import BadInput
from escola_tui.base.settings import Connection, ProviderName
from escola_tui.base.text import one_line
from escola_tui.tutor.keys import key_variable, redact

DEFAULT_MODELS: dict[ProviderName, str] = {"gemini": "gemini-4-hydrogen", "openai": "llama3.2", "none": ""}
OLLAMA_URL = "http://127.0.0.1:11434/v1"
GEMINI_HOST = "generativelanguage.googleapis.com"
MAX_TIMEOUT = 3600


def resolve(
    saved: Connection | None,
    *,
    provider: str | None = None,
    model: str | None = None,
    base_url: str | None = None,
    timeout: float | None = None,
) -> Connection:
    start = saved or Connection(provider="gemini" if key_variable("gemini") else "none")
    if provider is not None and provider != start.provider:
        if provider not in get_args(ProviderName):
            raise BadInput("tutor.unknown_provider", name=provider)
        # One provider's address must never receive the other's key, so nothing but the timeout carries over.
        start = Connection.model_validate({"provider": provider, "timeout": start.timeout})
    if timeout is not None and not 0 < timeout <= MAX_TIMEOUT:
        raise BadInput("tutor.bad_timeout", found=f"{timeout:g}", most=MAX_TIMEOUT)
    if start.provider == "none":
        return Connection(timeout=timeout or start.timeout)
    address = (base_url or start.base_url).strip() or (OLLAMA_URL if start.provider == "openai" else "")
    return Connection(
        provider=start.provider,
        model=one_line(model or start.model) or DEFAULT_MODELS[start.provider],
        base_url=_checked(address) if address else "",
        embedding_model=one_line(start.embedding_model),
        timeout=timeout or start.timeout,
    )


def label(connection: Connection) -> str:
    """The service and the model, for the status line. Empty with no model."""
    return "" if connection.provider == "none" else f"{service(connection)} · {connection.model}"


def service(connection: Connection) -> str:
    """What a sentence calls the other end."""
    return "Gemini" if connection.provider == "gemini" else host(connection)


def host(connection: Connection) -> str:
    """The host that requests go to, with its port if the address names one."""
    return urlsplit(_address(connection)).netloc.rpartition("@")[2].lower()


def is_loopback(connection: Connection) -> bool:
    name = urlsplit(_address(connection)).hostname or ""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def _address(connection: Connection) -> str:
    return connection.base_url or (OLLAMA_URL if connection.provider == "openai" else f"https://{GEMINI_HOST}")


def _checked(address: str) -> str:
    try:
        parts = urlsplit(address)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    # The address is saved in the settings and shown on screen, so it may carry no secret.
    if "@" in address or "?" in address:
        raise BadInput("tutor.secret_in_url")
    if not sound or "#" in address or not address.isprintable() or " " in address:
        raise BadInput("tutor.bad_url", found=redact(one_line(address))[:200], example=OLLAMA_URL)
    return address.rstrip("/")
