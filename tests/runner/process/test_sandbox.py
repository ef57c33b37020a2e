"""Every file, server and process that the code aims at here is one that the test made."""

import os
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from escola_tui.base.translator import LOCALES, Translator
from escola_tui.runner.check import execute
from escola_tui.runner.feedback.cards import run_card
from escola_tui.runner.limits import CHECK
from escola_tui.runner.outcome import Execution
from escola_tui.runner.process import javascript, landlock, launch, runtimes
from escola_tui.runner.process.case_runner import CaseRunner, program
from escola_tui.runner.process.folder import Folder
from escola_tui.runner.process.javascript import permission_flags
from escola_tui.runner.process.pool import POOL
from escola_tui.runner.process.runtimes import RUNTIMES
from escola_tui.runner.process.sandbox import confinement
from tests.support.systems import windows_only

pytestmark = pytest.mark.slow

PY, JS = "python", "javascript"
needs_landlock = pytest.mark.skipif(not landlock.available(), reason="Linux only, by design: Landlock")


@pytest.fixture(params=["as it is", "without the kernel"])
def any_system(request, monkeypatch):
    if request.param == "without the kernel":
        monkeypatch.setattr(landlock, "available", lambda: False)
        assert confinement() == "interpreter"


@pytest.fixture
def diary(home):
    home.mkdir()
    (path := home / "diary.txt").write_text("mine", encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("language", "code", "error", "words"),
    [
        (PY, "while True:\n    pass", "timeout", "endless loop"),
        (PY, "import time\ntime.sleep(600)", "timeout", "kept waiting"),
        (PY, "while True: print(1)", "output_flood", "printed too much"),
        (PY, "xs = [0] * 10**10", "memory", "too much memory"),
        (PY, "xs = []\nwhile True: xs.append(' ' * 10**6 + str(len(xs)))", "memory", "too much memory"),
        (PY, "xs = []\nwhile True: xs.append(len(xs))", "memory", "too much memory"),
        (PY, "def f(d):\n    while True: d[len(d)] = [d]\nimport random\nf({})", "memory", "too much memory"),
        (PY, "import os\nwhile True: os.mkdir('a'); os.chdir('a')", "file_size", "wrote too much"),
        (PY, "f = open('a', 'w')\nwhile True: f.write('x' * 10**5)", "file_size", "wrote too much"),
        (PY, "for n in range(10**6): open(str(n), 'w').close()", "file_size", "wrote too much"),
        (PY, "def f(): f()\nf()", "RecursionError", "kept calling itself"),
        (JS, "for (;;);", "timeout", "endless loop"),
        (JS, "setInterval(() => {}, 50)", "timeout", "kept waiting"),
        (JS, "for (;;) console.log('x'.repeat(30))", "output_flood", "printed too much"),
        (JS, "const xs = []; for (;;) xs.push(Array(1e6).fill(1))", "memory", "too much memory"),
        (JS, "const xs = []; for (;;) xs.push(Buffer.alloc(1e7, 1))", "memory", "too much memory"),
        (JS, "let s = 'x'; for (;;) s += s", "memory", "too much memory"),
        (JS, "for (;;) require('fs').appendFileSync('a', 'x'.repeat(1e6))", "file_size", "wrote too much"),
    ],
)
def test_each_limit_has_its_own_message(language, code, error, words):
    shorter = {"endless loop": {"cpu_seconds": 0.2}, "kept waiting": {"wall_seconds": 0.3}}
    with CaseRunner(
        language, replace(CHECK, **shorter.get(words, {"cpu_seconds": 20, "wall_seconds": 120}))
    ) as case_runner:
        outcome = case_runner.run(code, program((), "", {}))
        folder = case_runner.folder.path
    result = Execution("", outcome.ending)
    assert outcome.stderr == ""
    assert not folder.exists() or not list(folder.iterdir())
    assert result.error == error
    assert words in run_card(language, code, result, Translator("en")).as_text()
    assert not run_card(language, code, result, Translator("pt-BR")).ok


@pytest.mark.parametrize(
    ("language", "code"),
    [
        (PY, "print(open(PATH).read())"),
        (PY, "open(PATH, 'w')"),
        (PY, "import os; os.remove(PATH)"),
        (PY, "import os; os.rename(PATH, 'taken')"),
        (PY, "import os; os.symlink(PATH, 'link')"),
        (PY, "import shutil; shutil.copy2(PATH, 'taken')"),
        # What `shutil.copy2` comes to on Windows, from Python 3.12.
        (PY, "import sys; sys.audit('_winapi.CopyFile2', PATH, 'taken', 0)"),
        (PY, "import sys; sys.audit('_winapi.CopyFile2', 'mine', PATH, 0)"),
        (PY, "import os, shutil; shutil.rmtree(os.path.dirname(PATH))"),
        (PY, "import os; os.system('echo x > ' + PATH)"),
        (PY, "import subprocess; subprocess.run(['rm', PATH])"),
        (JS, "console.log(require('fs').readFileSync(PATH, 'utf8'))"),
        (JS, "require('fs').writeFileSync(PATH, '')"),
        (JS, "require('fs').promises.unlink(PATH)"),
        (JS, "require('child_process').execSync('rm ' + PATH)"),
    ],
)
def test_files_outside_the_folder_are_out_of_reach(any_system, diary, language, code):
    result = execute(language, code.replace("PATH", repr(str(diary))))
    assert (result.error, result.stdout) == ("forbidden", "")
    assert diary.read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize(
    ("language", "code"),
    [
        (PY, "import socket; socket.create_connection(('127.0.0.1', PORT))"),
        (PY, "import asyncio; asyncio.run(asyncio.open_connection('127.0.0.1', PORT))"),
        (JS, "require('net').connect(PORT, '127.0.0.1')"),
        (JS, "import('node:net').then((net) => net.connect(PORT, '127.0.0.1'))"),
        (JS, "fetch('http://127.0.0.1:PORT')"),
    ],
)
def test_there_is_no_network(any_system, language, code):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert execute(language, code.replace("PORT", str(server.getsockname()[1]))).error == "forbidden"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@needs_landlock
@pytest.mark.parametrize("language", [PY, JS])
def test_the_kernel_confines_with_no_help_from_the_interpreter(language, diary, tmp_path):
    (folder := tmp_path / "folder").mkdir()
    # Only whether each opens is printed, never what it holds.
    private = [str(diary), f"/proc/{os.getpid()}/environ", __file__, launch.__file__]
    with socket.create_server(("127.0.0.1", 0)) as server:
        port, mine = server.getsockname()[1], repr(str(diary))
        if language == PY:
            steps = [*(f"open({path!r})" for path in private), f"open({mine}, 'w')"]
            steps += [f"socket.socket().connect(('127.0.0.1', {port}))", "open('own', 'w')"]
            script = f"import os, socket\nos.chmod({mine}, 0)\n" + "".join(
                f"try: {step}; print('done')\nexcept PermissionError: print('denied')\n" for step in steps
            )
            command = [RUNTIMES[PY].program(), "-I", "-S", "-c", script]
        else:
            steps = [*(f"fs.openSync({path!r})" for path in private), f"fs.openSync({mine}, 'w')"]
            steps += ["child_process.execSync('true')", "fs.openSync('own', 'w')"]
            script = "".join(
                f"try {{ {step}; console.log('done') }} catch {{ console.log('denied') }}" for step in steps
            )
            command = [RUNTIMES[JS].program(), "-e", script]
        options = {"cwd": folder, "env": launch.environment(folder), "capture_output": True, "text": True}
        ran = landlock.start_confined(
            launch.rules(RUNTIMES[language], folder), lambda: subprocess.run(command, **options)
        )
    assert ran.stdout.split() == ["denied"] * (len(steps) - 1) + ["done"], ran.stderr
    assert diary.stat().st_mode & 0o400
    assert diary.read_text(encoding="utf-8") == "mine"


def test_code_whose_time_ends_while_it_fills_memory_is_told_about_memory():
    code = "xs = []\nwhile True:\n    xs.append(b'x' * 10**5); any(0 for _ in range(3000))"
    with CaseRunner(PY, replace(CHECK, cpu_seconds=0.3)) as case_runner:
        assert case_runner.run(code, program((), "", {})).ending.limit == "memory"


def test_folders_of_any_depth_are_removed():
    folder = Folder()
    for _ in range(1100):
        (folder.path / "outer").mkdir()
        for inner in folder.path.glob("a"):
            inner.rename(folder.path / "outer/a")
        (folder.path / "outer").rename(folder.path / "a")
    assert folder.is_overfull()
    folder.remove()
    assert not folder.path.exists()


def test_a_private_folder_inside_a_library_folder_is_left_out(tmp_path):
    for name in ("lib/json", "lib/site-packages/escola_tui", "lib/site-packages/other"):
        (tmp_path / name).mkdir(parents=True)
    rules = landlock.readable(tmp_path / "lib", [tmp_path / "lib/site-packages/escola_tui"])
    assert {path.name for path, access in rules if access == landlock.READ} == {"json", "other"}


@pytest.mark.parametrize(
    ("language", "code"),
    [
        (PY, "import os; print(os.getcwd()); print(dict(os.environ))"),
        (JS, "console.log(process.cwd()); console.log(process.env)"),
    ],
)
def test_the_environment_is_clean_and_the_folder_is_removed(monkeypatch, tmp_path, language, code):
    monkeypatch.setenv("GEMINI_API_KEY", "made-up-key")
    (temporary := tmp_path / "pasta de ação, nova").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    result = execute(language, code)
    assert Path(result.stdout.split("\n")[0]).parent == temporary.resolve()
    assert "made-up-key" not in result.stdout
    POOL.close()
    assert not list(temporary.iterdir())


@pytest.mark.parametrize(
    ("language", "code"), [(PY, "import time; print(1); time.sleep(600)"), (JS, "console.log(1); for (;;);")]
)
def test_the_program_dies_with_escola(language, code, tmp_path):
    script = "import sys; from escola_tui.runner.live import LiveRun\n"
    script += "LiveRun(*sys.argv[1:], [], {}, lambda text: print(text, flush=True), print).run()"
    command, environment = [sys.executable, "-c", script, language, code], os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as escola:
        escola.stdout.readline()
        children = psutil.Process(escola.pid).children()
        escola.kill()
    assert children
    for child in children:
        # An orphan stays a zombie for as long as nobody collects it.
        assert any(psutil.wait_procs([child], 0.1)[0] or _is_zombie(child) for _ in range(300))


def _is_zombie(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@windows_only
def test_javascript_runs_when_escola_is_on_a_network_share(monkeypatch):
    # The long form of a local path has a drive that starts as a share's does.
    monkeypatch.setattr(javascript, "HARNESS", Path(rf"\\?\{javascript.HARNESS}"))
    POOL.close()
    assert not RUNTIMES[JS].command(Path.cwd())[-1].startswith("\\\\")
    assert execute(JS, "require('turtle'); console.log(1)").stdout == "1\n"
    POOL.close()


def test_without_node_the_sentence_says_how_to_install_it_and_python_still_runs(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(runtimes.MissingRuntime) as missing:
        execute(JS, "1")
    assert all("nodejs.org" in missing.value.sentence(Translator(locale)) for locale in LOCALES)
    assert runtimes.version(JS) is None
    assert execute(PY, "print(1)").stdout == "1\n"


@pytest.mark.parametrize(
    ("version", "flag"),
    [((20, 19), "--experimental-permission"), ((22, 12), "--experimental-permission"), ((22, 13), "--permission"),
     ((23, 4), "--experimental-permission"), ((24, 0), "--permission")],
)  # fmt: skip
def test_each_node_gets_the_permission_flag_that_it_knows(version, flag, tmp_path):
    assert permission_flags(version, tmp_path)[0] == flag
