"""When a student's work was done, given that either their clock or the teacher's may be wrong."""

from dataclasses import dataclass
from datetime import datetime, timedelta

_SLACK = timedelta(minutes=5)
_EARLIER_STUDY = timedelta(days=365)
_DISAGREEMENT = timedelta(days=1)
"""More than a wrong time zone explains."""


@dataclass(frozen=True)
class Calendar:
    """The teacher's clock, against which a student's is judged."""

    now: datetime
    opened: datetime
    """When the class was created."""
    watching: bool = False
    """The folder was collected moments ago too, so what is new has only just come."""

    def heard(self, at: datetime, before: datetime | None) -> datetime:
        """Judge the time of a student's latest work, given that of the work before it."""
        # Work that keeps coming is being done now, though its clock be in the wrong time zone.
        if self.watching and before and at - before < _SLACK:
            return self.now
        earliest = before or self.opened
        return min(max(at, earliest), self.now) if at >= earliest - _SLACK else self.now

    def done(self, at: datetime) -> datetime:
        """Judge the time of something that the student may have done before joining."""
        return at if self.is_possible(at) and at <= self.now else self.now

    def is_possible(self, at: datetime) -> bool:
        return at >= self.opened - _EARLIER_STUDY

    def claim(self, at: datetime, judged: datetime) -> datetime | None:
        """Return the student's own time if it is far from the judged one, as the wrong clock may be the teacher's."""
        claimed = at if self.is_possible(at) else self.opened
        return claimed if abs(claimed - judged) > _DISAGREEMENT else None

    def reconsidered(self, judged: datetime, claimed: datetime | None) -> datetime:
        """Return the student's own time once the teacher's clock has come to agree with it, else the judged one."""
        if claimed is None or claimed > self.now + _SLACK:
            return judged
        was_behind, was_ahead = judged < claimed, judged > self.now + _DISAGREEMENT
        return claimed if was_behind or was_ahead else judged
