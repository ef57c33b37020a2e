"""Accidents, with real processes and files. Damaged files are in storage/test_progress_store.py."""

import ctypes
import os
import random
import subprocess
import sys
import unicodedata

import pytest

from escola_tui.curriculum.loader import find_course, load_course
from tests.support import accidents
from tests.support.command import ESCOLA, SAMPLE_COURSE, escola, plain, status
from tests.support.kill import kill_and_compare
from tests.support.systems import linux_by_design, needs_full_disk, needs_terminal, wine_cannot, with_room
from tests.support.terminal import Terminal

pytestmark = pytest.mark.slow

OPTIONS = ["--course", str(SAMPLE_COURSE), "--student", "Ana"]
DRAFT = ["/skip", "/skip", "/code", "kept", "/end"]
fills_up_later = linux_by_design("a limit set on a running process, which stands in for a disk that fills up")


def one_sentence(done):
    return done.returncode == 2 and len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("seed", range(3))
def test_kill_9_keeps_all_that_was_shown(home, seed):
    assert kill_and_compare(load_course(find_course("python")), home, random.Random(seed)) == []


@pytest.mark.parametrize("script", accidents.SCRIPTS)
@pytest.mark.parametrize("accident", [accidents.kill, pytest.param(accidents.full_disk, marks=fills_up_later)])
def test_an_accident_beyond_the_lessons_keeps_all_that_was_shown(tmp_path, accident, script):
    assert accidents.lost_in(accident, script, tmp_path, random.Random(0)) == []


@needs_terminal
def test_closing_the_terminal_of_plain_mode_keeps_the_draft():
    with Terminal([*ESCOLA, "--plain", *OPTIONS]) as terminal:
        terminal.type("\n".join(DRAFT) + "\n")
        terminal.wait_for("Code saved")
        terminal.hang_up()
    assert status()["draft"] == "kept\n"


@needs_full_disk
def test_a_full_disk_is_one_sentence_and_shows_nothing_that_it_could_not_save(home):
    plain(*DRAFT)
    room = next(home.rglob("tape.jsonl")).stat().st_size + 100
    done = escola("--plain", *OPTIONS, stdin="/hint\n", **with_room(room))
    assert one_sentence(done) and "no space" in done.stderr and "Hint 1" not in done.stdout
    assert "Hint 1" in plain("/hint").stdout and status()["draft"] == "kept\n"


@needs_full_disk
def test_help_lines_are_shown_even_on_a_full_disk(home):
    plain(*DRAFT)
    room = next(home.rglob("tape.jsonl")).stat().st_size + 10
    done = escola("--plain", *OPTIONS, stdin="quero me matar\n", **with_room(room))
    assert "no space" in done.stderr and "findahelpline.com" in done.stdout


def obey_permissions():
    """Root ignores permissions, until it gives up CAP_DAC_OVERRIDE."""
    if sys.platform == "linux" and os.geteuid() == 0:
        ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)


@wine_cannot("keep root from writing to a read-only file")
def test_a_read_only_folder_is_one_sentence_and_status_still_reads_it(home):
    plain(*DRAFT)
    paths = [home, *home.rglob("*")]
    options = {} if sys.platform == "win32" else {"preexec_fn": obey_permissions}
    for path in paths:
        path.chmod(0o555)
    try:
        done = escola("--plain", *OPTIONS, stdin="/hint\n", **options)
        assert one_sentence(done) and "permission" in done.stderr
        assert status(**options)["draft"] == "kept\n"
    finally:
        for path in paths:
            path.chmod(0o755)


def test_a_home_that_is_a_file_is_one_sentence(home):
    home.touch()
    assert one_sentence(escola("--plain", *OPTIONS))


def test_the_same_student_in_two_windows_loses_nothing_from_either(home):
    plain("/skip", "/skip")
    windows = [
        subprocess.Popen([*ESCOLA, "--plain", *OPTIONS], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)
        for _ in range(2)
    ]
    for name, window in zip("ab", windows, strict=True):
        window.stdin.write("".join(f"/code\n{name}{n}\n/end\n" for n in range(40)) + "/hint\n")
        window.stdin.close()
    assert [window.wait() for window in windows] == [0, 0]
    log = next(home.rglob("tape.jsonl")).read_text(encoding="utf-8")
    assert (log.count('"draft_saved"'), log.count('"hint_given"')) == (80, 2)
    assert status()["draft"] in ("a39\n", "b39\n")


def test_data_from_a_newer_version_is_one_sentence_and_is_left_untouched(home):
    plain(*DRAFT)
    document = next(home.rglob("fila-ensino.json"))
    document.write_bytes(document.read_bytes().replace(b'"format": 1', b'"format": 99'))
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    done = escola("--plain", *OPTIONS, stdin="/hint\n")
    assert one_sentence(done) and "newer" in done.stderr
    assert before == {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def test_an_accented_name_and_home_work_under_lang_c(tmp_path):
    env = {"ESCOLA_HOME": str(tmp_path / "Área de Trabalho"), "LANG": "C", "LC_ALL": "C"}
    lines = ["/pular", "/pular", "/código", "print('ação')", "/fim", "/rodar"]
    assert "ação\n" in plain(*lines, course="python", student="João", env=env).stdout
    assert status("python", unicodedata.normalize("NFD", "JOÃO"), env=env)["draft"] == "print('ação')\n"


def test_an_unexpected_error_is_one_sentence_and_a_log_without_the_key(home):
    plain(*DRAFT)
    broken = (
        "import os, sys, escola_tui.school.rules.ladder as ladder, escola_tui.cli.main as cli\n"
        "ladder.hint = lambda *_: int(os.environ['GEMINI_API_KEY'])\n"
        "sys.exit(cli.main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", broken, "--plain", *OPTIONS, "--provider", "none"],
        input="/hint\n",
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"GEMINI_API_KEY": "very-secret-key"},
        check=False,
    )
    log = next(home.glob("logs/*.log")).read_text(encoding="utf-8")
    assert (done.returncode, len(done.stderr.splitlines())) == (70, 1)
    assert "ValueError" in log and "very-secret-key" not in log + done.stderr
    assert status()["draft"] == "kept\n"
