"""`escola serve` in a real Chromium window. Keys are pressed through X, so the browser has its chance to take them.

Screenshots go to the folder that SCREENSHOTS names. The students are invented.
"""

import os
import shutil
import socket
import subprocess
import time
import zipfile
from pathlib import Path

import pyte
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.served import PATIENCE, Server, served_class

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync --window-size=1366,768 --window-position=0,0"
)
expect.set_options(timeout=PATIENCE * 1000)
# A name that is not `localhost` gives the page no more than a school's plain HTTP does.
HOST = "escola.test"
PROXY = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log {folder}/nginx.log; events {{}}
http {{
  access_log off; client_body_temp_path {folder}; proxy_temp_path {folder};
  fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
  server {{
    listen 127.0.0.1:{port};
    location /aula/ {{
      proxy_pass http://127.0.0.1:{inner}/;
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection "upgrade";
    }}
  }}
}}
"""


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield {**os.environ, "DISPLAY": f":{server.stdout.readline().strip()}", "LC_ALL": "C.UTF-8"}
        server.terminate()


class Window:
    def __init__(self, page, display):
        self.page, self._display, self.requests = page, display, []
        self._screen = pyte.Screen(200, 60)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", self._follow)

    def x(self, *arguments):
        subprocess.run(["xdotool", *arguments], env=self._display, check=True)

    def keys(self, *keys):
        for key in keys:
            self.x("key", key)
            self.page.wait_for_timeout(200)

    def line(self, text):
        self.x("type", "--delay", "30", text)
        self.keys("Return")

    def paste(self, text):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(
            ["xclip", "-selection", "clipboard"], input=text.encode(), env=self._display, check=True, **quiet
        )
        self.keys("ctrl+v")

    def sees(self, text, count=1):
        deadline = time.monotonic() + PATIENCE
        while (shown := "\n".join(self._screen.display)).count(text) < count:
            assert time.monotonic() < deadline, f"{text} never came:\n{shown}"
            self.page.wait_for_timeout(100)

    def has_on_clipboard(self, text):
        deadline, read = time.monotonic() + 15, ["xclip", "-selection", "clipboard", "-o"]
        while (found := subprocess.run(read, env=self._display, capture_output=True, text=True).stdout) != text:
            assert time.monotonic() < deadline, found
            self.page.wait_for_timeout(100)

    def shoot(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.wait_for_timeout(500)
            self.page.screenshot(path=Path(folder, f"{name}.png"))

    def _follow(self, websocket):
        self._screen.reset()
        stream = pyte.ByteStream(self._screen)
        websocket.on("framereceived", lambda data: stream.feed(data) if isinstance(data, bytes) else None)


@pytest.fixture
def window(display):
    with sync_playwright() as playwright:
        flags = [*FLAGS.split(), f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), headless=False, args=flags, env=display
        )
        window = Window(browser.new_context(no_viewport=True, locale="pt-BR").new_page(), display)
        window.x("mousemove", "680", "700")
        yield window
        browser.close()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_a_student_behind_a_proxy_studies_with_no_f_keys_and_loses_nothing(home, tmp_path, window):
    room, codes = served_class(home, tmp_path / "turma", ["João da Conceição"])
    port, inner, page = free_port(), free_port(), window.page
    url = f"http://{HOST}:{port}/aula/"
    (tmp_path / "nginx.conf").write_text(PROXY.format(folder=tmp_path, port=port, inner=inner))
    proxy = subprocess.Popen(["nginx", "-e", tmp_path / "nginx.log", "-c", tmp_path / "nginx.conf"])
    server = Server(home, "--public-url", url, port=inner)
    try:
        page.goto(url)
        window.shoot("sign-in")
        page.click("#code")
        window.line(codes["João da Conceição"].lower())
        window.sees("1/")
        window.shoot("lesson")
        window.line("/pular")
        window.sees("Exercício 1/")
        window.keys("Return")
        window.paste('print("Olá, mundo!")')
        window.sees('print("Olá, mundo!")')
        window.keys("ctrl+5")
        window.sees("Olá, mundo!", 3)
        window.shoot("run")

        page.reload()
        window.sees('print("Olá, mundo!")')
        server.stop()
        page.wait_for_selector("#dropped", state="visible")
        window.shoot("dropped")
        page.click("#portfolio")
        expect(page.locator("#problem")).to_contain_text("Não deu para baixar")
        server = Server(home, "--public-url", url, port=inner)
        page.wait_for_selector("#code")
        window.line(codes["João da Conceição"])
        page.wait_for_selector("#terminal")
        window.sees('print("Olá, mundo!")')
        window.keys("F8")
        window.sees("Exercício 2/")

        window.keys("Escape")
        window.line("/criar estrela")
        window.sees("estrela")
        window.paste("import turtle\nfor _ in range(5):\n    turtle.forward(200)\n    turtle.right(144)\n#copiado")
        window.sees("#copiado")
        window.keys("shift+Home", "ctrl+c")
        window.has_on_clipboard("#copiado")
        window.keys("End", "ctrl+v")
        window.sees("#copiado#copiado")
        window.keys("ctrl+5")
        window.sees("Ctrl+S")
        window.shoot("drawing")
        with page.expect_download() as drawing:
            window.keys("ctrl+s")
        assert drawing.value.suggested_filename == "estrela.svg" and "<svg" in drawing.value.path().read_text()
        with page.expect_download() as portfolio:
            page.click("#portfolio")
        names = {name.rpartition("/")[2] for name in zipfile.ZipFile(portfolio.value.path()).namelist()}
        assert names == {"hello-world.py", "estrela.py"}

        page.click("header button")
        expect(page.locator("#note")).to_contain_text("seu trabalho está salvo")
        page.go_back()
        assert "João" not in page.content()
    finally:
        server.stop()
        proxy.terminate()
        proxy.wait()
    assert all(address.startswith((url, "blob:")) for address in window.requests)
    room.collect()
    assert room.summaries()[0].passed == ["hello-world"]


def test_the_keys_that_a_browser_would_keep_or_lose_reach_the_app(home, tmp_path, window):
    _, codes = served_class(home, tmp_path / "turma", ["Bia"])
    page = window.page
    with Server(home) as server:
        page.goto(server.url.replace("127.0.0.1", HOST))
        page.click("#code")
        window.line(codes["Bia"])
        window.sees("1/")
        page.click("#portfolio")
        expect(page.locator("#problem")).to_contain_text("Ainda não há o que baixar")
        page.click("header strong")
        window.line("/pular")
        window.sees("Exercício 1/")
        expect(page.locator("#advice")).to_be_visible()

        window.keys("Return")
        window.paste("for n in range(40): print(n * 111) sobra")
        window.keys("ctrl+BackSpace", "ctrl+slash")
        window.sees("# for n in range(40): print(n * 111)  ")
        window.keys("ctrl+slash", "ctrl+5")
        window.sees("O programa terminou")
        window.sees("há mais texto: Alt+T")
        window.keys("alt+t")
        window.sees("↑↓ rolam")

        window.keys("ctrl+q")
        expect(page.locator("#note")).to_contain_text("seu trabalho está salvo")
