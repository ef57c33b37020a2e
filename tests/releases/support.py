"""Computers that run the first release or the current code, driven through their real command lines."""

import compileall
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.command import ESCOLA, ROOT, SAMPLE_COURSE
from tests.support.forked import can_fork, run_forked

RELEASED_COMMIT = "0399646434672d22a7420b59d637b872d2417710"
COURSE_ID = "mini-node"


@dataclass(frozen=True)
class Release:
    """A folder that holds `escola_tui`. Every release uses the libraries that are installed for the tests."""

    source: Path

    def escola(self, arguments, stdin, **env):
        if can_fork(env):
            return run_forked(self.source, arguments, stdin, env, self.source)
        return self.run([*ESCOLA, *arguments], stdin, **env)

    def run(self, command, stdin="", **env):
        return subprocess.run(
            list(map(str, command)),
            input=stdin,
            cwd=self.source,
            env={**os.environ, "PYTHONPATH": str(self.source), **env},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
        )

    def verified(self):
        """Return it, once sure that its own code is what a process imports."""
        found = self.run([sys.executable, "-c", "import escola_tui.cli.main as main; print(main.__file__)"])
        assert Path(found.stdout.strip()).resolve() == (self.source / "escola_tui/cli/main.py").resolve(), found.stderr
        return self


def unpack_release(folder, commit=RELEASED_COMMIT):
    zipfile.ZipFile(io.BytesIO(_archive_of(commit))).extractall(folder)
    compileall.compile_dir(folder / "escola_tui", quiet=1)
    return Release(folder).verified()


def _archive_of(commit):
    # There is no Git under Wine, so `.ci/windows` makes the archive beforehand.
    if (made := Path(os.environ.get("RELEASE_ARCHIVES", ROOT), f"{commit}.zip")).is_file():
        return made.read_bytes()
    if not shutil.which("git"):
        pytest.skip(f"needs Git, and a clone that has commit {commit[:7]}")
    git = ["git", "-C", str(ROOT)]
    if subprocess.run([*git, "cat-file", "-e", f"{commit}^{{commit}}"], capture_output=True, check=False).returncode:
        pytest.skip(f"this clone lacks commit {commit[:7]}; run `git fetch --unshallow`")
    return subprocess.run([*git, "archive", "--format=zip", commit], capture_output=True, check=True).stdout


@dataclass
class Machine:
    """One computer. Assign to `release` to update it."""

    release: Release
    home: Path

    def escola(self, *arguments, stdin="", status=0):
        done = self.release.escola(arguments, stdin, ESCOLA_HOME=str(self.home))
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return done

    def start_class(self, folder, *names, course=SAMPLE_COURSE):
        """Create a class of invented students, and return their join codes by name."""
        self.escola("class", "init", folder, "--name", "1º A", "--course", course)
        roster = self.home / "roster.csv"
        roster.write_text("\n".join(["name", *names]) + "\n", encoding="utf-8")
        self.escola("class", "import", roster, "--yes")
        return {name: row["code"] for name, row in self.students().items()}

    def students(self):
        return {row["name"]: row for row in json.loads(self.escola("class", "list", "--json").stdout)}

    def join(self, folder, code):
        return self.escola("join", folder, code)

    def study(self, student, *lines):
        """Launch plain mode once, and return what it printed."""
        stdin = "".join(f"{line.rstrip()}\n" for line in lines)
        return self.escola("--plain", "--course", COURSE_ID, "--student", student, stdin=stdin).stdout

    def python(self, code):
        """Run some code with this computer's release, and return what it printed."""
        done = self.release.run([sys.executable, "-c", code], ESCOLA_HOME=str(self.home))
        assert done.returncode == 0, done.stderr
        return done.stdout

    def status(self, student):
        return json.loads(self.escola("status", "--course", COURSE_ID, "--student", student, "--json").stdout)


def solving(course, exercise):
    """The lines that pass the open exercise."""
    return ["/code", course.exercises[exercise].solution, "/end", "/check"]
