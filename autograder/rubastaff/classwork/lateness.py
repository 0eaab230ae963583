"""What the late policy makes of one upload."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from math import ceil
from typing import NamedTuple

from rubaengine.words import counted

from ..course.settings import Settings


class Lateness(NamedTuple):
    share: float = 0.0  # of the points earned, that is lost
    note: str = ""
    refused: bool = False
    needs_look: bool = False


REFUSED = Lateness(1.0, "Late, and late work is not accepted.", refused=True)
EARLIER_COUNTS = "A later upload was late, so this one counts."


def which_counts(uploads: Sequence[Lateness]) -> int:
    """Among a student's uploads, oldest first: the last that is accepted or, if none is, the last."""
    return max((n for n, late in enumerate(uploads) if not late.refused), default=len(uploads) - 1)


def lateness(
    settings: Settings, due: datetime | None, extension: datetime | None, when: datetime | None, marked_late: bool
) -> Lateness:
    """`when` is the time of the upload if that is known, and `marked_late` is the LMS's own verdict."""
    deadline = extension or due
    if when and deadline:
        # In UTC, because Python subtracts two times of one zone as if the clocks never changed.
        overdue = when.astimezone(UTC) - deadline.astimezone(UTC)
        if overdue <= timedelta(minutes=settings.grace_minutes):
            return Lateness()
        days = ceil(overdue / timedelta(days=1))
    elif not marked_late:
        return Lateness()
    elif extension:
        return Lateness(note="Marked LATE, but there is an extension.")
    else:
        days = None
    if not settings.per_day:
        return REFUSED
    if days is None:
        note = "Marked LATE, by an unknown time, so nothing is taken off yet. Give due and handed_in in ruba.toml."
        return Lateness(note=note, needs_look=True)
    percent = min(100, days * settings.percent_per_day)
    return Lateness(percent / 100, f"{counted(days, 'day')} late: {percent:g}% is taken off.")
