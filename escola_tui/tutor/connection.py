"""Which model teaches: the flags, else the saved setting, else what the environment offers."""

import ipaddress
import os
from typing import get_args
from urllib.parse import urlsplit

from escola_tui.base.errors import BadInput
from escola_tui.base.settings import Connection, ProviderName
from escola_tui.base.text import one_line
from escola_tui.tutor.keys import key_variable, redact

DEFAULT_MODELS: dict[ProviderName, str] = {"gemini": "gemini-4-hydrogen", "openai": "llama3.2", "none": ""}
# Google retires models faster than labs upgrade, and keeps this name pointing at a current one.
GEMINI_FALLBACK_MODEL = "gemini-flash-latest"
OLLAMA_URL = "http://127.0.0.1:11434/v1"
GEMINI_HOST = "generativelanguage.googleapis.com"
GEMINI_URL = f"https://{GEMINI_HOST}"
MAX_TIMEOUT = 3600
OLLAMA_CONTEXT = 4096  # tokens, for prompt and reply together; Ollama's OpenAI endpoint cannot raise it
GEMINI_CONTEXT = 128_000
# A variable, since an earlier release would refuse a setting or a class policy with one more field.
CONTEXT_VARIABLE = "ESCOLA_CONTEXT_TOKENS"

_LOCAL_DOMAINS = (".local", ".localdomain", ".localhost", ".lan", ".home", ".internal", ".intranet", ".home.arpa")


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
    context_tokens(start)  # A bad value is refused now, and not at the first question.
    typed = (base_url or start.base_url).strip() or (OLLAMA_URL if start.provider == "openai" else "")
    return Connection(
        provider=start.provider,
        model=one_line(model or start.model) or DEFAULT_MODELS[start.provider],
        base_url=_checked(typed) if typed else "",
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
    return urlsplit(endpoint(connection)).netloc.rpartition("@")[2].lower()


def is_loopback(connection: Connection) -> bool:
    name = urlsplit(endpoint(connection)).hostname or ""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def is_local(connection: Connection) -> bool:
    """Whether the address is on this computer or on the school's own network, going by its form alone."""
    name = (urlsplit(endpoint(connection)).hostname or "").rstrip(".")
    try:
        return not ipaddress.ip_address(name).is_global
    except ValueError:
        return "." not in name or name.endswith(_LOCAL_DOMAINS)


def uses_ollama_cloud(connection: Connection) -> bool:
    """Whether a model's name tells Ollama to pass the requests on to its own servers."""
    names = (connection.model.lower(), connection.embedding_model.lower())
    return connection.provider == "openai" and any(name.endswith(("-cloud", ":cloud")) for name in names)


def context_tokens(connection: Connection) -> int:
    """How many tokens the model takes, for a prompt and its reply together."""
    if connection.provider != "openai":
        return GEMINI_CONTEXT
    chosen = os.environ.get(CONTEXT_VARIABLE, "").strip() or str(OLLAMA_CONTEXT)
    if not chosen.isdecimal() or len(chosen) > 9 or int(chosen) < OLLAMA_CONTEXT:
        raise BadInput(
            "tutor.bad_context", variable=CONTEXT_VARIABLE, found=one_line(chosen)[:20], least=OLLAMA_CONTEXT
        )
    return int(chosen)


def endpoint(connection: Connection) -> str:
    """The address that requests go to. An SDK that is given none takes one from the environment."""
    return connection.base_url or (OLLAMA_URL if connection.provider == "openai" else GEMINI_URL)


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
