"""How much a student's code may use."""

from dataclasses import dataclass, replace
from typing import Literal

MEGABYTE = 1024 * 1024
MEMORY = 256 * MEGABYTE
FILE_SIZE = 8 * MEGABYTE
FOLDER_SIZE = 32 * MEGABYTE
FOLDER_ENTRIES = 1000
FOLDER_DEPTH = 40
# Of the records that one trial sends, once it draws or is traced.
DATA_SIZE = 24 * MEGABYTE

# What ended a run before the code did. "too_slow" is the clock on the wall; "timeout" is time spent computing.
Limit = Literal["timeout", "too_slow", "output_flood", "memory", "file_size", "forbidden", "crash", "stopped"]


@dataclass(frozen=True)
class Limits:
    """For one case or one run. Processor time is what counts, so a busy computer fails no right code."""

    cpu_seconds: float
    wall_seconds: float
    characters: int
    lines: int
    is_detailed: bool = True
    """Whether errors get their `details`, and what was printed survives a kill. Both cost time."""


CHECK = Limits(cpu_seconds=2, wall_seconds=15, characters=1_000_000, lines=50_000)
# These count from the last line typed. Sleep earns back time and output, and printing restarts the clock on the wall.
LIVE = Limits(cpu_seconds=5, wall_seconds=120, characters=200_000, lines=10_000)
# For code that is tried in bulk, much of which is broken on purpose.
QUICK = Limits(cpu_seconds=0.3, wall_seconds=4, characters=200_000, lines=10_000, is_detailed=False)


def tight(cpu_seconds: float) -> Limits:
    """Limits for a search in which many trials never end. Each of those costs `cpu_seconds`, which may be 0.002.

    Now and then a right program is halted too, as when garbage is collected in its time.
    """
    return replace(QUICK, cpu_seconds=cpu_seconds, wall_seconds=max(1, 10 * cpu_seconds))
