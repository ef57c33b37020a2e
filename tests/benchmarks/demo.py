"""How long `escola teacher --demo` takes to show its class, against the start of a new student's app."""

import argparse
import compileall
import sys
import tempfile

from escola_tui.authoring.demo.invented import STUDENTS
from escola_tui.curriculum.loader import find_course, load_course
from tests.benchmarks.figures import Figures
from tests.benchmarks.speed import APP, first_frames
from tests.support.command import ESCOLA, ROOT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds, course = parser.parse_args().rounds, load_course(find_course("python"))
    compileall.compile_dir(ROOT / "escola_tui", quiet=1)  # As pip does for every installed package.
    with tempfile.TemporaryDirectory() as scratch:

        def home():
            return tempfile.mkdtemp(dir=scratch)

        programs = {
            "app": (APP, home, course.lessons[course.order[0]].title("en")),
            "demo": ([*ESCOLA, "teacher", "--demo", "--lang", "en"], home, STUDENTS[0].name),
        }
        (app, _), (demo, _) = first_frames(programs, rounds).values()
    figures = Figures("The demo")
    figures.at_most(
        "Start to its list of students, against the app's start",
        demo / app,
        5,
        "×",
        f"{demo:.2f} s against {app:.2f} s",
    )
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
