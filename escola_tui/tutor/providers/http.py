"""The HTTP client that both SDKs are given."""

from collections.abc import AsyncIterator

import httpx2

from escola_tui.base.settings import Connection
from escola_tui.tutor.connection import is_loopback
from escola_tui.tutor.faults import Cause, TutorFault

MAX_RESPONSE_BYTES = 4 * 1024 * 1024


def http_client(connection: Connection) -> httpx2.AsyncClient:
    async def inspect(response: httpx2.Response) -> None:
        is_page = response.is_success and "html" in response.headers.get("content-type", "")
        if is_page or 300 <= response.status_code < 400:
            # On this computer it is some other program's page; elsewhere, most likely a Wi-Fi login.
            is_local = is_loopback(connection) and connection.provider == "openai"
            raise TutorFault(Cause.WRONG_ADDRESS if is_local else Cause.LOGIN_PAGE, connection)
        if isinstance(response.stream, httpx2.AsyncByteStream):
            response.stream = _Bounded(response.stream, connection)

    return httpx2.AsyncClient(
        # A school's proxy must not be handed what is promised to stay on this computer.
        trust_env=not is_loopback(connection),
        follow_redirects=False,
        timeout=None,
        event_hooks={"response": [inspect]},
    )


class _Bounded(httpx2.AsyncByteStream):
    """A response's body with a size limit. The SDKs would buffer a line or an error page of any length."""

    def __init__(self, stream: httpx2.AsyncByteStream, connection: Connection) -> None:
        self._stream = stream
        self._connection = connection

    async def __aiter__(self) -> AsyncIterator[bytes]:
        received = 0
        async for chunk in self._stream:
            received += len(chunk)
            if received > MAX_RESPONSE_BYTES:
                raise TutorFault(Cause.ENDLESS, self._connection)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
