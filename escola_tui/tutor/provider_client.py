"""Opens a provider without freezing the screen, and turns every error of its SDK into a `TutorFault`."""

import asyncio
import contextlib
import logging
import threading
import warnings
from collections.abc import AsyncGenerator, Sequence
from concurrent.futures import Future

from escola_tui.base.settings import Connection
from escola_tui.tutor.faults import Cause, TutorFault
from escola_tui.tutor.keys import find_key, is_well_formed
from escola_tui.tutor.providers.protocol import End, Prompt, Provider, StreamChunk


class ProviderClient:
    """A connection to one model, opened at its first use."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._opening: Future[Provider | TutorFault] | None = None

    @property
    def name(self) -> str:
        """Tells this embedding model's vectors from any other's."""
        return f"{self.connection.provider} {self.connection.embedding_model}"

    async def open(self) -> Provider:
        """Reads the key and imports the SDK, which takes seconds. Makes no request."""
        if self._opening is None:
            opening = self._opening = Future()
            opening.set_running_or_notify_cancel()  # A waiter that is cancelled leaves it to the next.
            # A daemon, so that a keyring that waits for its password cannot keep Escola from closing.
            threading.Thread(target=lambda: opening.set_result(_provider(self.connection)), daemon=True).start()
        provider = await asyncio.wrap_future(self._opening)
        if isinstance(provider, TutorFault):
            self._opening = None  # The student may save a key and try again.
            raise provider
        return provider

    async def stream(self, prompt: Prompt) -> AsyncGenerator[StreamChunk | End, None]:
        provider = await self.open()
        try:
            async with contextlib.aclosing(provider.stream(prompt)) as events:
                async for event in events:
                    yield event
            return
        except Exception as error:
            fault = _fault(provider, error)
        raise fault

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        provider = await self.open()
        try:
            return await provider.embed(texts)
        except Exception as error:
            fault = _fault(provider, error)
        raise fault

    async def aclose(self) -> None:
        opening, self._opening = self._opening, None
        if opening is not None and opening.done() and not isinstance(provider := opening.result(), TutorFault):
            with contextlib.suppress(Exception):
                await provider.aclose()


def _fault(provider: Provider, error: Exception) -> TutorFault:
    """The fault that an error means, free of the SDK's frames and exceptions.

    Their variables hold the key. Raise the result outside the `except`.
    """
    fault = error if isinstance(error, TutorFault) else provider.fault(error)
    fault.__cause__ = fault.__context__ = None
    return fault.with_traceback(None)


def _provider(connection: Connection) -> Provider | TutorFault:
    _silence_logs()
    try:
        key = find_key(connection.provider)
        if key and not is_well_formed(key):
            return TutorFault(Cause.KEY_MALFORMED, connection)
        if connection.provider == "openai":
            from escola_tui.tutor.providers.compatible import Compatible

            return Compatible(connection, key)
        if not key:
            return TutorFault(Cause.NO_KEY, connection)
        from escola_tui.tutor.providers.gemini import Gemini

        return Gemini(connection, key)
    except Exception as error:  # A damaged installation, or a proxy or certificate setting that cannot be used.
        return TutorFault(Cause.BROKEN_SETUP, connection, type(error).__name__)


def _silence_logs() -> None:
    """Turns off the SDKs' logs and warnings, which would be drawn over the screen and may hold the key."""
    for name in ("google_genai", "google.genai", "openai", "httpx2", "httpcore2", "keyring"):
        logger = logging.getLogger(name)
        logger.handlers = [logging.NullHandler()]
        logger.propagate = False
    warnings.filterwarnings("ignore", module=r"(google|openai|pydantic|escola_tui\.tutor\.providers)\b")
