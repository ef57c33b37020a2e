"""Opens a provider without freezing the screen, and turns every error of its SDK into a `TutorFault`."""

import asyncio
import contextlib
import logging
import threading
import warnings
from collections.abc import AsyncGenerator, Sequence
from concurrent.futures import Future

from escola_tui.base.settings import Connection
from escola_tui.tutor.connection import DEFAULT_MODELS, GEMINI_FALLBACK_MODEL
from escola_tui.tutor.faults import Cause, TutorFault
from escola_tui.tutor.keys import find_key, is_keyring_needed, is_well_formed, key_variable
from escola_tui.tutor.providers.protocol import Prompt, Provider, StreamChunk, StreamEnd


class ProviderClient:
    """A connection to one model, opened at its first use."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._opening: Future[Provider | TutorFault] | None = None
        self.waits_for_keyring = False
        self._server_wants_key = False
        self._key_hash: int | None = None  # of the key in use, to tell whether the keyring has another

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
            threading.Thread(target=lambda: opening.set_result(self._make_provider()), daemon=True).start()
        provider = await asyncio.wrap_future(self._opening)
        if isinstance(provider, TutorFault):
            self._opening = None  # The student may save a key and try again.
            raise provider
        return provider

    async def stream(self, prompt: Prompt) -> AsyncGenerator[StreamChunk | StreamEnd, None]:
        while True:
            provider, has_begun = await self.open(), False
            try:
                async with contextlib.aclosing(provider.stream(prompt)) as events:
                    async for event in events:
                        has_begun = has_begun or event != StreamChunk()
                        yield event
                return
            except Exception as error:
                fault = self._fault(provider, error)
            if has_begun or not (await self._found_another_key(fault) or await self._replaced_retired_model(fault)):
                raise fault

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        while True:
            provider = await self.open()
            try:
                return await provider.embed(texts)
            except Exception as error:
                fault = self._fault(provider, error)
            if not await self._found_another_key(fault):
                raise fault

    async def aclose(self) -> None:
        opening, self._opening = self._opening, None
        if opening is not None and opening.done() and not isinstance(provider := opening.result(), TutorFault):
            with contextlib.suppress(Exception):
                await provider.aclose()

    def _make_provider(self) -> Provider | TutorFault:
        _silence_logs()
        try:
            return _provider(self.connection, self._read_key())
        except Exception as error:  # A damaged installation, or a proxy or certificate setting that cannot be used.
            return TutorFault(Cause.BROKEN_SETUP, self.connection, type(error).__name__)

    def _read_key(self) -> str | None:
        provider = self.connection.provider
        in_keyring = not key_variable(provider) and (self._server_wants_key or is_keyring_needed(provider))
        self.waits_for_keyring = in_keyring
        key = find_key(provider, in_keyring=in_keyring)
        self.waits_for_keyring = False
        self._key_hash = hash(key) if key else None
        return key

    async def _found_another_key(self, fault: TutorFault) -> bool:
        """Reads the keyring if the server refused the key, and tells whether there is a new one to try."""
        if fault.cause not in (Cause.KEY_REFUSED, Cause.FORBIDDEN) or key_variable(self.connection.provider):
            return False
        refused, self._server_wants_key = self._key_hash, True
        await self.aclose()
        try:
            async with asyncio.timeout(self.connection.timeout):
                await self.open()
        except TimeoutError:
            raise (TutorFault(Cause.KEYRING_LOCKED, self.connection) if self.waits_for_keyring else fault) from None
        return self._key_hash not in (None, refused)

    async def _replaced_retired_model(self, fault: TutorFault) -> bool:
        """Moves on to Google's current model if Escola's default is gone. A model of the user's choice stays."""
        is_default = self.connection.provider == "gemini" and self.connection.model == DEFAULT_MODELS["gemini"]
        if fault.cause is not Cause.UNKNOWN_MODEL or not is_default:
            return False
        self.connection = self.connection.replace(model=GEMINI_FALLBACK_MODEL)
        await self.aclose()
        return True

    def _fault(self, provider: Provider, error: Exception) -> TutorFault:
        """The fault that an error means, free of the SDK's frames and exceptions.

        Their variables hold the key. Raise the result outside the `except`.
        """
        try:
            fault = error if isinstance(error, TutorFault) else provider.fault(error)
        except RecursionError:  # The server's error is nested too deeply to be read.
            fault = TutorFault(Cause.GARBLED, self.connection)
        fault.__cause__ = fault.__context__ = None
        return fault.with_traceback(None)


def _provider(connection: Connection, key: str | None) -> Provider | TutorFault:
    if key and not is_well_formed(key):
        return TutorFault(Cause.KEY_MALFORMED, connection)
    if connection.provider == "openai":
        from escola_tui.tutor.providers.compatible import OpenAICompatible

        return OpenAICompatible(connection, key)
    if not key:
        return TutorFault(Cause.NO_KEY, connection)
    from escola_tui.tutor.providers.gemini import Gemini

    return Gemini(connection, key)


def _silence_logs() -> None:
    """Turns off the SDKs' logs and warnings, which would be drawn over the screen and may hold the key."""
    for name in ("google_genai", "google.genai", "openai", "httpx2", "httpcore2", "keyring"):
        logger = logging.getLogger(name)
        logger.handlers = [logging.NullHandler()]
        logger.propagate = False
    warnings.filterwarnings("ignore", module=r"(google|openai|pydantic|escola_tui\.tutor\.providers)\b")
