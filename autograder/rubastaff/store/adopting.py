"""Takes over what stock nbgrader has graded, so that those grades and their marks stand as they are."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rubaengine.core.outline import Outline
from rubaengine.core.refusal import Refusal
from rubaengine.core.results import Failure, Status
from sqlalchemy import insert, select
from sqlalchemy.engine import Connection

from ..authoring.digests import checks_digest
from ..authoring.plans import outline_in, written_homeworks
from ..course.folder import Course
from ..course.source import has_checks
from ..grader.choosing import content_digest
from ..policy.facts import NO_RESPONSE, Entry, Stamp
from .autograded import notebooks_for
from .cells import read_cells
from .columns import cell_rows
from .entries import result_rows, row_of
from .tables import ASSIGNMENTS, COMMENTS, GRADES, HAND_INS, RESULTS, SUBMISSIONS
from .uploads import upload_in


def _is_what_was_graded(folder: Path, graded: datetime | None) -> bool:
    """By its timestamp, as nbgrader tells."""
    time = upload_in(folder).time((UTC,))
    return time is None or graded is None or abs(time - graded.replace(tzinfo=UTC)).total_seconds() < 1


def _entry(
    stamp: Stamp, outline: Outline, points: Mapping[str, Any], scores: Mapping[str, Any], blank: list[str]
) -> Entry:
    earned = {cell: None if score is None else score / (points[cell] or 1) for cell, score in scores.items()}
    failures: dict[str, Failure | None] = dict.fromkeys(test.subject for test in outline.tests)
    for test in (test for test in outline.tests if points.get(test.id) and earned.get(test.id) != 1):
        failures[test.subject] = Failure("failed", "The test did not pass.")
        earned[test.id] = earned.get(test.id) or 0  # it has no score if the student deleted it
    basis = dict.fromkeys((test.id for test in outline.tests), stamp.content)
    entry = Entry(stamp, Status.GRADED, earned, failures, unanswered=blank, basis=basis, is_adopted=True)
    return entry._replace(work=stamp.content, written=stamp.content)


def _adopt(course: Course, db: Connection, homework: str) -> None:
    known = {row.student_id for row in result_rows(db, homework)}
    scores, blank = defaultdict[str, dict[str, Any]](dict), defaultdict[str, list[str]](list)
    for (student, cell), grade in cell_rows(db, homework, GRADES).items():
        scores[student][cell] = grade.auto_score
    for (student, cell), comment in cell_rows(db, homework, COMMENTS).items():
        blank[student] += [cell] if comment.auto_comment == NO_RESPONSE else []
    query = select(SUBMISSIONS).select_from(HAND_INS).where(ASSIGNMENTS.c.name == homework)
    # nbgrader makes the rows before it runs a hand-in, so they are there even if that failed.
    rows = [row for row in db.execute(query) if row.student_id not in known and scores[row.student_id]]
    if not (rows := [row for row in rows if notebooks_for(course, homework, row.student_id)]):
        return
    points, outline, checks = read_cells(db, homework), outline_in(course, homework), ""
    with suppress(Refusal):  # then they are held back, until it can be read and is regraded
        checks = checks_digest(course, homework, points)
    for row in rows:
        folder = course.folder("submitted", homework, student := row.student_id)
        content = content_digest(folder) if folder.is_dir() and _is_what_was_graded(folder, row.timestamp) else ""
        entry = _entry(Stamp(content, checks), outline, points, scores[student], blank[student])
        db.execute(insert(RESULTS), {"submission_id": row.id, **row_of(entry)})


def adopt(course: Course, db: Connection) -> None:
    """Their marks are then read as if they had just been typed in Formgrader."""
    for homework in written_homeworks(course):
        if not has_checks(course, homework):
            _adopt(course, db, homework)
