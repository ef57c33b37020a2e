"""How much a student's code may use."""

from dataclasses import dataclass
from typing import Literal

MEGABYTE = 1024 * 1024
MEMORY = 256 * MEGABYTE
FILE_SIZE = 8 * MEGABYTE
FOLDER_SIZE = 32 * MEGABYTE
FOLDER_ENTRIES = 1000

# What ended a run before the code did. "too_slow" is the clock on the wall; "timeout" is time spent computing.
Limit = Literal["timeout", "too_slow", "output_flood", "memory", "file_size", "forbidden", "crash", "stopped"]


@dataclass(frozen=True)
class Limits:
    """For one case or one run. Processor time is what counts, so a busy computer fails no right code."""

    cpu_seconds: float
    wall_seconds: float
    characters: int
    lines: int


CHECK = Limits(cpu_seconds=2, wall_seconds=15, characters=1_000_000, lines=50_000)
LIVE = Limits(cpu_seconds=5, wall_seconds=120, characters=200_000, lines=10_000)
# For code that is tried in bulk, much of which is broken on purpose.
QUICK = Limits(cpu_seconds=0.3, wall_seconds=4, characters=200_000, lines=10_000)
