"""`kill -9` or a full disk at a random moment, many times: is every result that was shown still there?"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from escola_tui.curriculum.loader import find_course, load_course
from tests.benchmarks.figures import Figures
from tests.support import accidents
from tests.support.kill import kill_and_compare


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    trials = parser.parse_args().trials
    course, figures, losses = load_course(find_course("python")), Figures("Nothing lost"), []
    for seed in range(trials):
        with tempfile.TemporaryDirectory() as home:
            if lost := kill_and_compare(course, Path(home), random.Random(seed)):
                losses.append(f"seed {seed}: {lost}")
    figures.at_most(f"kill -9: trials of {trials} that lost something", len(losses), 0, detail="; ".join(losses[:3]))
    for accident in (accidents.kill, accidents.full_disk) if sys.platform == "linux" else (accidents.kill,):
        losses = []
        for seed in range(trials // 5):
            script = accidents.SCRIPTS[seed % len(accidents.SCRIPTS)]
            with tempfile.TemporaryDirectory() as root:
                if lost := accidents.lost_in(accident, script, Path(root), random.Random(seed)):
                    losses.append(f"seed {seed}: {lost}")
        what = f"{accident.__name__.replace('_', ' ')} in own programs, puzzles, comments and exams"
        figures.at_most(
            f"{what}: trials of {trials // 5} that lost something", len(losses), 0, detail="; ".join(losses[:3])
        )
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
