"""Where a request would go. Nothing here is sent beyond this computer."""

import os

import httpx2
import pytest

from escola_tui.tutor.connection import GEMINI_HOST, resolve
from escola_tui.tutor.faults import Cause, TutorFault, fault_in_exception
from escola_tui.tutor.providers.http import http_client, proxy_for
from escola_tui.tutor.tutor import try_connection

PROXY = "http://127.0.0.1:3128"


@pytest.fixture(autouse=True)
def no_proxy_settings(home, monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


def at(host):
    return resolve(None, provider="openai", base_url=f"http://{host}/v1")


def pool_for(connection):
    transport = http_client(connection)._transport_for_url(httpx2.URL(connection.base_url))
    return type(transport._pool).__name__


@pytest.mark.parametrize(
    "host", ["192.168.0.10:11434", "10.1.2.3", "172.16.0.1", "100.64.0.7", "[fd00::1]", "servidor", "lab.local"]
)
def test_a_lab_server_has_no_proxy_and_its_own_advice(host, monkeypatch):
    monkeypatch.setenv("http_proxy", PROXY)
    assert pool_for(at(host)) == "AsyncConnectionPool"
    assert fault_in_exception(at(host), httpx2.ConnectError("refused")).cause is Cause.LAB_UNREACHABLE


def test_any_other_server_has_the_proxy_unless_the_computer_makes_an_exception(monkeypatch):
    monkeypatch.setenv("http_proxy", PROXY.removeprefix("http://"))
    monkeypatch.setenv("no_proxy", ".school.example")
    assert (proxy_for(at("models.example")), pool_for(at("models.example"))) == (PROXY, "AsyncHTTPProxy")
    assert proxy_for(at("models.school.example:8080")) is None


def test_a_socks_proxy_is_used_as_a_desktop_writes_it(monkeypatch):
    monkeypatch.setenv("all_proxy", "socks://127.0.0.1:1080/")
    assert pool_for(at("models.example")) == "AsyncSOCKSProxy"


@pytest.mark.slow
async def test_a_proxy_that_cannot_be_used_does_not_stop_a_local_server(rig, monkeypatch):
    monkeypatch.setenv("all_proxy", "unknown://127.0.0.1:1080")
    assert (await rig.ask("Direct.")).text == "Direct."


@pytest.mark.slow
async def test_no_variable_moves_gemini_from_the_host_that_the_notice_names(gemini, monkeypatch):
    hosts = []

    def record(request):
        hosts.append(request.url.host)
        return httpx2.Response(400, json={"error": {"message": "Recorded."}})

    monkeypatch.setattr(httpx2, "AsyncHTTPTransport", lambda **_: httpx2.MockTransport(record))
    for name in ("GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "GEMINI_NEXT_GEN_API_BASE_URL"):
        monkeypatch.setenv(name, gemini.server.url)
    with pytest.raises(TutorFault):
        await try_connection(resolve(None, provider="gemini"))
    assert (hosts, gemini.server.requests) == ([GEMINI_HOST], [])
