"""Runs `escola` as a real process."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.forked import can_fork, run_forked

ROOT = Path(__file__).resolve().parents[2]
SAMPLE_COURSE = ROOT / "tests" / "data" / "sample-course"
ESCOLA = [sys.executable, "-m", "escola_tui"]


def escola(*arguments, stdin="", env=None, cwd=None, **options):
    if can_fork(env or {}) and not options:
        return run_forked(ROOT, arguments, stdin, env or {}, cwd)
    return subprocess.run(
        [*ESCOLA, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        cwd=cwd,
        timeout=300,
        check=False,
        **options,
    )


def plain(*lines, course=SAMPLE_COURSE, student="Ana", options=(), **run):
    """One launch of plain mode, which must end well."""
    stdin = "".join(f"{line.rstrip()}\n" for line in lines)
    done = escola("--plain", "--course", course, "--student", student, *options, stdin=stdin, **run)
    assert done.returncode == 0, done.stderr
    return done


def status(course=SAMPLE_COURSE, student="Ana", **run):
    done = escola("status", "--course", course, "--student", student, "--json", **run)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
