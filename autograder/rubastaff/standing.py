"""Where each student stands. Every export, page and list shows this, and works nothing out for itself."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from rubacheck.exercises import STAGES
from rubacheck.grading import GRADED
from sqlalchemy import case, func, select

from .classwork import Classwork, Work, classwork
from .course import notebook_of, scheme_of
from .ledger import GRADES, NOTEBOOKS, SUBMISSIONS, Entry, entries, points_of
from .marking.marker import GRADER_FAULT
from .release import read_source
from .settle import settle
from .stamps import checks_digest, stamp_of

LATE, NOT_GRADED, NO_HAND_IN = "late", "not graded", "no hand-in"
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
    def status(self) -> str:
        if self.waiting or self.entry is None:
            return NOT_GRADED if self.waiting else GRADED
        return LATE if self.entry.review["refused"] else self.entry.status

    @property
    def score(self) -> float | None:
        if self.waiting or (self.status == GRADER_FAULT and self.unmarked):
            return None
        return max(0.0, round(self.raw_score - self.penalty, 6))

    @property
    def needs_marking(self) -> bool:
        return self.unmarked and self.status not in (LATE, NOT_GRADED)

    @property
    def flags(self) -> list[str]:
        return self.entry.flags if self.entry and not self.waiting else []

    @property
    def notes(self) -> list[str]:
        return self.entry.notes if self.entry and not self.waiting else []


class Class(NamedTuple):
    """One assignment, as it stands now."""

    stage: str
    work: Classwork | None  # None for an assignment that is not the kit's
    standings: dict[str, Standing]  # of all who have a hand-in
    most: float


def naive_time(work: Work) -> datetime | None:
    return work.time and work.time.astimezone(UTC).replace(tzinfo=None)


def is_the_kits(gradebook: api.Gradebook, assignment: str) -> bool:
    return assignment in STAGES and any(each.name == assignment and each.notebooks for each in gradebook.assignments)


def _recorded(gradebook: api.Gradebook, assignment: str) -> dict[str, Standing]:
    """In one query, since nbgrader's own properties cost several for each student."""
    needs = GRADES.c.needs_manual_grade
    sums = (
        select(
            GRADES.c.notebook_id,
            func.sum(api.Grade.score).label("score"),
            func.sum(case((needs, 1), else_=0)).label("unmarked"),
            func.sum(case((needs & GRADES.c.manual_score.is_(None), 1), else_=0)).label("missing"),
        )
        .group_by(GRADES.c.notebook_id)
        .subquery()
    )
    totals = (sums.c.score, NOTEBOOKS.c.late_submission_penalty, sums.c.unmarked, sums.c.missing)
    query = (
        select(SUBMISSIONS.c.student_id, SUBMISSIONS.c.timestamp, *map(func.sum, totals))
        .join(NOTEBOOKS, NOTEBOOKS.c.assignment_id == SUBMISSIONS.c.id)
        .outerjoin(sums, sums.c.notebook_id == NOTEBOOKS.c.id)
        .where(SUBMISSIONS.c.assignment_id == gradebook.find_assignment(assignment).id)
        .group_by(SUBMISSIONS.c.id)
    )
    recorded = entries(gradebook, assignment)
    return {
        student: Standing(timestamp, score or 0.0, penalty or 0.0, bool(unmarked), recorded.get(student), bool(missing))
        for student, timestamp, score, penalty, unmarked, missing in gradebook.db.execute(query)
    }


def class_now(course: CourseDirectory, gradebook: api.Gradebook, stage: str, may_write: bool = True) -> Class:
    """If the caller holds the course's lock, late penalties and partners' marks are first brought up to date."""
    most = gradebook.find_assignment(stage).max_score
    if not is_the_kits(gradebook, stage):
        return Class(stage, None, _recorded(gradebook, stage), most)
    work = classwork(course, gradebook, stage)
    if may_write:
        settle(gradebook, stage, work)
    standings, checks = _recorded(gradebook, stage), ""
    for student, own in list(standings.items()):
        if student not in work.work and own.entry and own.entry.review["partner"] in work.work:
            del standings[student]  # graded on a partner's upload, and no longer listed with them
    if any(own.entry for own in standings.values()):
        scheme = scheme_of(course, stage, read_source(notebook_of(course, "source", stage)))
        checks = checks_digest(scheme, points_of(gradebook, stage))
    for student, upload in work.work.items():
        own = standings.get(student, Standing(None, 0.0, 0.0, False, None, waiting=True))
        if own.entry:
            stamp = stamp_of(upload, checks)
            own = own._replace(
                waiting=stamp.content != own.entry.stamp.content, outdated=checks != own.entry.stamp.checks
            )
        standings[student] = own._replace(timestamp=naive_time(upload) or (None if own.entry else own.timestamp))
    gradebook.db.rollback()
    return Class(stage, work, dict(sorted(standings.items())), most)


def some(students: Collection[str]) -> str:
    more = len(students) - MOST_NAMED
    return ", ".join(list(students)[:MOST_NAMED]) + f" and {more} more" * (more > 0)


def _warnings(groups: dict[str, list[str]]) -> list[str]:
    return [f"Warning: {words} {len(students)}: {some(students)}" for words, students in groups.items() if students]


def on_stale_grades(now: Class) -> list[str]:
    everyone = now.standings.items()
    return _warnings(
        {
            f"work is new or has changed since grading, so run `nbgrader autograde {now.stage}` for": [
                student for student, own in everyone if own.waiting
            ],
            f"the checks have changed since grading, so run `ruba regrade {now.stage}` for": [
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
            f"`ruba report {now.stage}` gives reasons to look at": [student for student, own in everyone if own.flags],
            "late work scores 0 for": [student for student, own in everyone if own.status == LATE],
        }
    )
