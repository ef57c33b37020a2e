"""Runs `escola` as a real process."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLE_COURSE = ROOT / "tests" / "data" / "sample-course"
ESCOLA = [sys.executable, "-m", "escola_tui"]


def escola(*arguments, stdin="", env=None, **options):
    return subprocess.run(
        [*ESCOLA, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        timeout=300,
        check=False,
        **options,
    )
