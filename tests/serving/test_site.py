"""A real server on loopback, with real tabs. The students are invented."""

import asyncio
import io
import re
import shutil
import ssl
import subprocess
import zipfile

import aiohttp
import psutil
import pytest

from escola_tui.cli.main import main
from escola_tui.runner.process import landlock
from escola_tui.serving import guesses
from escola_tui.serving.tab import Closing
from tests.support.command import escola
from tests.support.served import ENTER, ESCAPE, F2, F5, F8, QUIT, Server, Visitor, served_class

pytestmark = pytest.mark.slow

WRONG = "0000-0000-0000-0000"


@pytest.fixture
def school(home, tmp_path):
    return served_class(home, tmp_path / "turma", ["Ana <b>", "Caio"])


async def in_the_editor(visitor):
    await visitor.command("/skip")
    await visitor.sees("Exercise 1/")
    await visitor.press(ENTER)


async def test_a_student_signs_in_works_and_comes_back_to_the_same_draft(home, school):
    room, codes = school
    with Server(home) as server:
        assert server.url.startswith("http://127.0.0.1:") and "Warning" not in server.said
        async with Visitor(server.url) as ana:
            assert (await ana.get("portfolio.zip")).status == 401
            status, page = await ana.sign_in(codes["Ana <b>"].lower().replace("-", " "))
            assert status == 200 and "Ana &lt;b&gt;" in page and "Caio" not in page
            assert not re.search(r"""(src|href|action)=["'](/|\w+:)""", page)
            empty = await ana.get("portfolio.zip")
            assert empty.status == 409 and b"Nothing to download yet" in empty.body
            await (await ana.connect()).sees("1/")
            await in_the_editor(ana)
            await ana.paste('print("Hello, ')
            await ana.sees('print("Hello,')
            await ana.drop()

            await (await ana.connect()).sees('print("Hello,')
            await ana.press(ENTER)
            await ana.press("\x1b[6~\x1b[F")
            await ana.paste('world!")')
            await ana.press(F8)
            await ana.sees("Exercise 2/")
            archive = zipfile.ZipFile(io.BytesIO((await ana.get("portfolio.zip")).body))
            assert b'print("Hello, world!")' in archive.read("python/01-print/hello-world.py")

            await ana.press(QUIT)
            assert await ana.closed_with() == Closing.SIGNED_OUT
            assert b'name="code"' in (await ana.get()).body
    room.collect()
    assert {each.student.name: each.passed for each in room.summaries()} == {"Ana <b>": ["hello-world"], "Caio": []}
    assert not (home / "students").exists() and len(list(home.glob("served/*/students/*"))) == 1


async def test_a_tab_reaches_nothing_of_the_host_and_its_drawing_downloads_only_to_it(home, school, tmp_path):
    _, codes = school
    with Server(home) as server:
        async with Visitor(server.url) as ana, Visitor(server.url) as caio:
            await ana.open(codes["Ana <b>"])
            await caio.sign_in(codes["Caio"])
            await ana.command("/settings")
            await ana.sees("settings here are your teacher's")
            await ana.press("\x10")
            await ana.sees("Switch course")
            assert not any(text in ana.text for text in ("Settings", "Switch student", "Join a class"))
            await ana.press(ESCAPE)
            await ana.sees("F10")
            await asyncio.sleep(0.2)  # An Esc with a key right after it is another key.
            await ana.command("/play art")
            await ana.sees("art")
            await ana.paste("import turtle\nturtle.forward(50)\nprint('drawn' + '!')")
            await ana.press(F5)
            await ana.sees("drawn!")
            await ana.press(F2)
            await ana.press(F2)
            await ana.sees("Back to the lesson")
            await ana.command(f"/svg {tmp_path}/out")
            await ana.sees("is downloading")
            [key] = [key for kind, key in ana.notices if kind == "deliver_file_start"]
            assert (await caio.get(f"download/{key}")).status == 404
            drawing = await ana.get(f"download/{key}")
            assert b"<svg" in drawing.body and drawing.headers["Content-Disposition"].endswith("''out.svg")
    assert not list(tmp_path.rglob("*.svg"))


async def test_the_websocket_needs_the_cookie_and_our_own_origin(home, school):
    with Server(home) as server:
        async with Visitor(server.url) as visitor:
            with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
                await visitor.connect()
            assert refusal.value.status == 401
            data = {"code": school[1]["Caio"]}
            async with visitor.http.post(server.url, data=data, headers={"Origin": "http://other.example"}) as refused:
                assert refused.status == 403
            async with visitor.http.post(server.url, data=data, allow_redirects=False) as signed:
                assert all(word in signed.headers["Set-Cookie"] for word in ("HttpOnly", "SameSite=Strict"))
            for origin in ("http://other.example", "null", visitor.origin + "0", None):
                with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
                    await visitor.connect(origin=origin)
                assert refusal.value.status == 403
            assert not psutil.Process(server.process.pid).children()
            page = await visitor.get(headers={"Accept-Language": "fr, pt-PT;q=0.8, en;q=0.5"})
            assert "Baixar meus programas" in page.body.decode() and page.headers["Cache-Control"] == "no-store"
            assert "default-src 'self'" in page.headers["Content-Security-Policy"]


async def test_wrong_codes_say_why_and_lock_nobody_out(home, school, tmp_path):
    room, codes = school
    with Server(home) as server:
        async with Visitor(server.url) as visitor:
            assert "16" in (await visitor.sign_in("ABC"))[1]
            for _ in range(guesses.FREE_MISTAKES + 1):
                status, page = await visitor.sign_in(WRONG)
                assert status == 403 and "not one of this school" in page
            assert (await visitor.sign_in(codes["Caio"]))[0] == 200

            new = room.people.replace_code(room.student_called("Caio").key).code
            status, page = await visitor.sign_in(codes["Caio"])
            assert status == 403 and "replaced" in page
            assert (await visitor.sign_in(new))[0] == 200

            (tmp_path / "turma").rename(tmp_path / "away")
            assert (await visitor.sign_in(new))[0] == 200
            status, page = await visitor.sign_in(codes["Ana <b>"])
            assert status == 403 and "cannot be read right now" in page and str(tmp_path) not in page
    assert len(list(home.glob("served/*"))) == 1


async def test_guesses_from_one_address_take_turns_and_pause(monkeypatch):
    pauses, limiter, sleep = [], guesses.GuessLimiter(), asyncio.sleep

    async def note_pause(seconds):
        pauses.append(seconds)
        await sleep(0)

    async def guess(address):
        async with limiter.turn(address):
            raise guesses.BadInput("serve.wrong_code")

    monkeypatch.setattr(guesses.asyncio, "sleep", note_pause)
    results = await asyncio.gather(*(guess("one") for _ in range(100)), return_exceptions=True)
    assert sum(isinstance(each, guesses.TooManyGuesses) for each in results) == 100 - guesses.MOST_WAITING
    assert pauses[:6] == [0] * 5 + [0.25] and pauses[-1] == guesses.LONGEST_PAUSE
    await asyncio.gather(guess("other"), return_exceptions=True)
    assert pauses[-1] == 0


async def test_a_second_tab_replaces_the_first_and_a_full_server_says_so(home, school):
    _, codes = school
    with Server(home, "--max-tabs", 1) as server:
        async with Visitor(server.url) as ana, Visitor(server.url) as caio, Visitor(server.url) as elsewhere:
            await ana.open(codes["Ana <b>"])
            status, page = await caio.sign_in(codes["Caio"])
            assert status == 503 and "Escola is full" in page
            assert await (await caio.connect()).closed_with() == Closing.FULL
            await elsewhere.open(codes["Ana <b>"])
            assert await ana.closed_with() in (Closing.REPLACED, Closing.SIGNED_OUT)
            assert b'name="code"' in (await ana.get()).body
            await elsewhere.http.post(f"{server.url}sign-out")
            assert await elsewhere.closed_with() == Closing.SIGNED_OUT
            while (await caio.get()).status == 503:
                await asyncio.sleep(0.05)


async def test_an_idle_student_is_signed_out(home, school):
    with Server(home, "--idle-minutes", 0.03) as server:
        async with Visitor(server.url) as caio:
            await caio.sign_in(school[1]["Caio"])
            assert await (await caio.connect()).closed_with() == Closing.SIGNED_OUT
            assert b'name="code"' in (await caio.get()).body


async def test_a_killed_server_leaves_no_tab_and_loses_no_draft(home, school):
    server = Server(home)
    async with Visitor(server.url) as caio:
        await caio.open(school[1]["Caio"])
        await in_the_editor(caio)
        await caio.paste("kept = 1")
        await caio.sees("kept = 1")
        tabs = psutil.Process(server.process.pid).children(recursive=True)
        server.process.kill()
        server.process.communicate()
        while any(tab.is_running() and tab.status() != psutil.STATUS_ZOMBIE for tab in tabs):
            await asyncio.sleep(0.05)
    [log] = home.glob("served/*/students/*/course-python/tape.jsonl")
    assert b"kept = 1" in log.read_bytes()


@pytest.mark.skipif(not shutil.which("openssl"), reason="a certificate is made with openssl")
async def test_it_takes_a_certificate_and_then_sets_a_secure_cookie(home, school, tmp_path):
    certificate, key = tmp_path / "site.pem", tmp_path / "site.key"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=escola"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request.split(), *names, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    assert "cannot be used" in escola("serve", "--certificate", certificate).stderr
    with Server(home, "--certificate", certificate, "--key", key) as server:
        connector = aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=certificate))
        async with Visitor(server.url, connector=connector) as caio:
            signed = await caio.http.post(server.url, data={"code": school[1]["Caio"]}, allow_redirects=False)
            assert server.url.startswith("https:") and "Secure" in signed.headers["Set-Cookie"]


def test_a_public_address_in_clear_is_warned_of(home):
    with Server(home, "--public-url", "http://escola.example/aula/") as server:
        assert "in clear" in server.said and "no class yet" in server.said


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--max-tabs", "0"], "--max-tabs cannot be 0"),
        (["--port", "70000"], "--port cannot be"),
        (["--key", "x"], "needs --certificate"),
        (["--public-url", "escola"], "not an address"),
    ],
)
def test_a_bad_option_names_its_cause(options, cause, capsys):
    assert main(["serve", *options]) == 2 and cause in capsys.readouterr().err


def test_it_starts_only_where_the_kernel_confines(monkeypatch, capsys):
    monkeypatch.setattr(landlock, "_abi", lambda: 5)
    assert main(["serve"]) == 2 and "Linux 6.12" in capsys.readouterr().err
