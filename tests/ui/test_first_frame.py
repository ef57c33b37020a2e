"""What the student's app does before its first frame, on a real terminal."""

import sys

import pytest

from tests.support.systems import needs_terminal
from tests.support.terminal import Terminal

pytestmark = [pytest.mark.slow, needs_terminal]

WATCHED = """
import os, sys
from pathlib import Path
from escola_tui.__main__ import start
from escola_tui.ui.base_app import BaseApp

frame_drawn, report = BaseApp.frame_drawn, Path(os.environ["REPORT"])

def watched(app):
    if not report.exists():
        lessons = app.store.base_course.lessons.values()
        parsed = sum("file" in vars(lesson) for lesson in lessons)
        report.write_text(" ".join([str(app.screen.panes.roadmap.lessons.option_count), str(parsed), *sys.modules]))
    frame_drawn(app)

BaseApp.frame_drawn = watched
start()
"""
OPTIONS = ["--course", "python", "--student", "Ana", "--lang", "en", "--provider", "none"]
OUR_LATE_PARTS = ("classroom", "runner", "judge", "diagnosis", "intents", "school.machine", "study.jobs", "tutor.tutor")
NOT_YET = (
    *(f"escola_tui.{name}" for name in OUR_LATE_PARTS),
    *("google", "openai", "markdown_it", "tree_sitter", "nacl", "sqlite3", "psutil", "fsrs", "filelock", "chardet"),
    *("textual.widgets._text_area", "importlib.metadata"),
)


def test_the_first_frame_has_the_roadmap_waits_for_nothing_else_and_loses_no_key(tmp_path):
    report = tmp_path / "report"
    with Terminal([sys.executable, "-c", WATCHED, *OPTIONS], {"REPORT": str(report)}) as terminal:
        terminal.wait_for_raw_mode()
        terminal.type("typed at once")
        terminal.wait_for("typed at once")
        # That may have been the first frame, whose report is written after it. A later one shows that it is whole.
        terminal.type(" and later")
        terminal.wait_for("and later")
    rows, parsed, *modules = report.read_text().split()
    assert int(rows) > 5
    assert int(parsed) == 0
    assert not set(NOT_YET).intersection(modules)
