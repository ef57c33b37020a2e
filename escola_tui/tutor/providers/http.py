"""The HTTP client that both SDKs are given."""

import urllib.request
from collections.abc import AsyncIterator
from urllib.parse import urlsplit

import httpx2

from escola_tui.base.settings import Connection
from escola_tui.tutor.connection import endpoint, host, is_local, is_loopback
from escola_tui.tutor.faults import Cause, TutorFault

MAX_RESPONSE_BYTES = 4 * 1024 * 1024
# A server may take minutes to answer, but one that is switched off must not be waited for as long.
TIMEOUT = httpx2.Timeout(None, connect=10)


def proxy_for(connection: Connection) -> str | None:
    """The proxy that this address is reached through, by the computer's settings. A local address has none.

    httpx2 would take the proxy from the settings of Windows and macOS, but not their exceptions.
    """
    if is_local(connection):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(urlsplit(endpoint(connection)).scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(host(connection)):
        return None
    if "://" not in proxy:
        return f"http://{proxy}"
    return proxy.replace("socks://", "socks5://", 1)  # GNOME writes the scheme with no version.


def http_client(connection: Connection) -> httpx2.AsyncClient:
    async def inspect(response: httpx2.Response) -> None:
        is_page = response.is_success and "html" in response.headers.get("content-type", "")
        if is_page or 300 <= response.status_code < 400:
            # At a local address it is some other program's page; elsewhere, most likely a Wi-Fi login.
            is_other_program = is_local(connection) and connection.provider == "openai"
            raise TutorFault(Cause.WRONG_ADDRESS if is_other_program else Cause.LOGIN_PAGE, connection)
        if response.is_success and is_json(response) and response.url.path.endswith("/interactions"):
            raise TutorFault(Cause.WRONG_ADDRESS, connection)  # A stream was asked for.
        if isinstance(response.stream, httpx2.AsyncByteStream):
            response.stream = _Bounded(response.stream, connection)

    return httpx2.AsyncClient(
        # Given a transport, the client looks for no proxy. The transport's `trust_env` is for certificates.
        transport=httpx2.AsyncHTTPTransport(proxy=proxy_for(connection), trust_env=not is_loopback(connection)),
        follow_redirects=False,
        timeout=TIMEOUT,
        event_hooks={"response": [inspect]},
    )


def is_json(response: httpx2.Response) -> bool:
    return "json" in response.headers.get("content-type", "").lower()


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
