"""Where each student stands. Every export, page and list shows this, and works nothing out for itself."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from rubaengine.results import Status

from ..course.folder import Course
from ..course.plans import own_homeworks
from ..gradebook.cells import is_entered, most_points, points_by_cell
from ..gradebook.connection import Gradebook, end_reading
from ..gradebook.results import Entry, entries
from ..gradebook.review import settle
from ..gradebook.scores import totals_by_student
from ..marking.digests import checks_digest, stamp_of
from .counting import Classwork, Work, classwork

MOST_NAMED = 10


class Standing(NamedTuple):
    timestamp: datetime | None  # in UTC, without a zone, as nbgrader keeps it
    raw_score: float
    penalty: float
    unmarked: bool  # is a manual mark missing, or due for a second look?
    entry: Entry | None  # None where stock nbgrader did the grading
    marks_missing: bool = False
    waiting: bool = False  # is the upload that counts yet to be graded?
    outdated: bool = False  # was it graded with other checks?

    @property
    def status(self) -> Status:
        if self.waiting or self.entry is None:
            return Status.NOT_GRADED if self.waiting else Status.GRADED
        return Status.LATE if self.entry.review["refused"] else self.entry.status

    @property
    def score(self) -> float | None:
        if self.waiting or (self.status == Status.GRADER_FAULT and self.unmarked):
            return None
        return max(0.0, round(self.raw_score - self.penalty, 6))

    @property
    def needs_marking(self) -> bool:
        return self.unmarked and self.status not in (Status.LATE, Status.NOT_GRADED)

    @property
    def partner(self) -> str | None:
        """With whom they share one piece of work, and so its marks."""
        return self.entry.review["partner"] if self.entry else None

    @property
    def flags(self) -> list[str]:
        return self.entry.flags if self.entry and not self.waiting else []

    @property
    def notes(self) -> list[str]:
        return self.entry.notes if self.entry and not self.waiting else []


class Class(NamedTuple):
    """One assignment, as it stands now."""

    homework: str
    work: Classwork | None  # None for an assignment that is not the kit's
    standings: dict[str, Standing]  # of all who have a hand-in
    most: float


def naive_time(work: Work) -> datetime | None:
    return work.time and work.time.astimezone(UTC).replace(tzinfo=None)


def _recorded(gradebook: Gradebook, assignment: str) -> dict[str, Standing]:
    recorded, totals = entries(gradebook, assignment), totals_by_student(gradebook, assignment)
    return {student: Standing(**total._asdict(), entry=recorded.get(student)) for student, total in totals.items()}


def class_now(course: Course, gradebook: Gradebook, homework: str, may_write: bool = True) -> Class:
    """If the caller holds the course's lock, late penalties and partners' marks are first brought up to date."""
    most = most_points(gradebook, homework)
    if homework not in own_homeworks(course) or not is_entered(gradebook, homework):
        return Class(homework, None, _recorded(gradebook, homework), most)
    work = classwork(course, gradebook, homework)
    if may_write:
        settle(gradebook, homework, work)
    standings, checks = _recorded(gradebook, homework), ""
    for student, own in list(standings.items()):
        if student not in work.work and own.partner in work.work:
            del standings[student]  # graded on a partner's upload, and no longer listed with them
    if any(own.entry for own in standings.values()):
        checks = checks_digest(course, homework, points_by_cell(gradebook, homework))
    for student, upload in work.work.items():
        own = standings.get(student, Standing(None, 0.0, 0.0, False, None, waiting=True))
        if own.entry:
            stamp = stamp_of(upload, checks)
            own = own._replace(
                waiting=stamp.content != own.entry.stamp.content, outdated=checks != own.entry.stamp.checks
            )
        standings[student] = own._replace(timestamp=naive_time(upload) or (None if own.entry else own.timestamp))
    end_reading(gradebook)
    return Class(homework, work, dict(sorted(standings.items())), most)


def some(students: Collection[str]) -> str:
    more = len(students) - MOST_NAMED
    return ", ".join(list(students)[:MOST_NAMED]) + f" and {more} more" * (more > 0)


def _warnings(groups: dict[str, list[str]]) -> list[str]:
    return [f"Warning: {words} {len(students)}: {some(students)}" for words, students in groups.items() if students]


def on_stale_grades(now: Class) -> list[str]:
    everyone = now.standings.items()
    return _warnings(
        {
            f"work is new or has changed since grading, so run `nbgrader autograde {now.homework}` for": [
                student for student, own in everyone if own.waiting
            ],
            f"the checks have changed since grading, so run `ruba regrade {now.homework}` for": [
                student for student, own in everyone if own.outdated and not own.waiting
            ],
        }
    )


def on_what_is_left(now: Class) -> list[str]:
    everyone = now.standings.items()
    to_mark = {student: own.marks_missing for student, own in everyone if own.needs_marking}
    return _warnings(
        {
            "manual marks are still missing, and count as 0, for": [s for s, missing in to_mark.items() if missing],
            "manual marks were given to an earlier upload, and count until you look again, for": [
                student for student, missing in to_mark.items() if not missing
            ],
            f"`ruba report {now.homework}` gives reasons to look at": [
                student for student, own in everyone if own.flags
            ],
            "late work scores 0 for": [student for student, own in everyone if own.status == Status.LATE],
        }
    )
