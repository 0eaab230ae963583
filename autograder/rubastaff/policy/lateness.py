"""What the late policy makes of one upload."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from math import ceil
from typing import NamedTuple

from rubaengine.core.words import counted

from .settings import Late


class Lateness(NamedTuple):
    share: float = 0.0  # of the points earned, that is lost
    note: str = ""
    refused: bool = False
    is_unknown: bool = False  # then the note says why, to the instructor


REFUSED = Lateness(1.0, "Late, and late work is not accepted.", refused=True)
EARLIER_COUNTS = "A later upload was late, so this one counts."


def unknown(why: str) -> Lateness:
    return Lateness(note=why, is_unknown=True)


def which_counts(uploads: Sequence[Lateness]) -> int:
    """Among a student's uploads, oldest first: the last that is accepted or, if none is, the last."""
    return max((n for n, late in enumerate(uploads) if not late.refused), default=len(uploads) - 1)


def lateness(
    policy: Late, due: datetime | None, extension: datetime | None, when: datetime | None, marked_late: bool
) -> Lateness:
    """`when` is the time of the upload if that is known, and `marked_late` is the LMS's own verdict."""
    deadline = extension or due
    if not (when and deadline):
        if marked_late and (policy.per_day or policy.grace_minutes or extension):
            return unknown("The LMS marks it late, but does not say by how much.")
        return REFUSED if marked_late else Lateness()
    # In UTC, because Python subtracts two times of one zone as if the clocks never changed.
    overdue = when.astimezone(UTC) - deadline.astimezone(UTC)
    if overdue <= timedelta(minutes=policy.grace_minutes):
        return Lateness()
    if not policy.per_day:
        return REFUSED
    days = ceil(overdue / timedelta(days=1))
    percent = min(100, days * policy.percent_per_day)
    return Lateness(percent / 100, f"{counted(days, 'day')} late: {percent:g}% is taken off.")


NEVER = datetime.max.replace(tzinfo=UTC)


def last_paid_moment(policy: Late, deadline: datetime) -> datetime:
    """After it, an upload earns nothing."""
    if policy.per_day and not policy.percent_per_day:
        return NEVER
    days = ceil(100 / policy.percent_per_day) - 1 if policy.per_day else 0
    return deadline.astimezone(UTC) + max(timedelta(days=days), timedelta(minutes=policy.grace_minutes))
