"""`escola teacher`."""

import argparse
import atexit
import contextlib
import shutil
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.settings import load_settings
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.gradebook import Clock, Gradebook, wall_clock
from escola_tui.classroom.records.local_gradebook import LocalGradebook, courses_begun
from escola_tui.classroom.teacher.classes import all_classes, class_named
from escola_tui.cli.classroom.class_option import chosen_class
from escola_tui.cli.terminal import at_a_terminal, passphrase_of, progress_bar
from escola_tui.curriculum.loader import find_course, load_course

if TYPE_CHECKING:
    from escola_tui.ui.teacher.app import TeacherApp

USUAL_COURSE = "python"


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--class", dest="chosen", action="append", metavar="NAME", help=say("classroom.help_class"))
    which.add_argument("--demo", action="store_true", help=say("teacher.help_demo"))
    parser.add_argument("--course", metavar="ID_OR_PATH", help=say("teacher.help_course"))


def app_for(options: argparse.Namespace, say: Translator, scratch: Path, clock: Clock = wall_clock) -> "TeacherApp":
    from escola_tui.ui.teacher.app import TeacherApp

    home = paths.home()
    book: Gradebook | None = None
    name = ""
    if options.demo:
        from escola_tui.authoring.demo import simulate

        with progress_bar(say("demo.simulating")) as on_progress:
            book = simulate(scratch, options.course or USUAL_COURSE, say, lambda: clock().astimezone(), on_progress)
        name = book.name
    elif options.chosen is not None or (not options.course and len(all_classes(home)) == 1):
        known = class_named(home, chosen_class(options))
        book, name = known.open(passphrase_of(known.name, say) if known.needs_passphrase else None, clock), known.name
    elif options.course or not all_classes(home):
        begun = {course.id: course for course in courses_begun(home)}
        if wanted := options.course or next(iter(begun), None):
            book = LocalGradebook(home, begun.get(wanted) or load_course(find_course(wanted)), clock)
            name = say("teacher.this_computer")
    return TeacherApp(home, say, load_settings(home).theme, book, name, clock)


def run(options: argparse.Namespace, say: Translator) -> int:
    if not at_a_terminal():
        raise BadInput("teacher.needs_terminal")
    with (
        _leaving_on_hangup(),
        tempfile.TemporaryDirectory(prefix="escola-demo-", ignore_cleanup_errors=True) as scratch,
    ):
        # A thread of a simulation that was cut short may write there again. This runs once the threads have ended.
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        return app_for(options, say, Path(scratch)).launch()


@contextlib.contextmanager
def _leaving_on_hangup() -> Iterator[None]:
    """Turn a closed terminal into an ordinary exit, which deletes the demo's folder on its way out."""

    def leave(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # The shell sends it again, and would cut the deleting short.
        raise SystemExit(128 + number)

    numbers = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
    earlier = {number: signal.signal(number, leave) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
