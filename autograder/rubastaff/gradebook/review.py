"""What depends on more than one file: late penalties, pairs, the marks that partners share, and markers' questions.

It is worked out afresh by every command that reads grades, so an extension or a new mark needs no regrade.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from nbgrader import api
from sqlalchemy import select, update

from ..classwork.counting import Classwork, Work
from ..classwork.pairs import pair_up
from .marks import given_marks
from .results import NOTEBOOKS, RESULTS, SUBMISSIONS, entries
from .sharing import drop_old_copies, share


def _review(work: Work, partner: str | None, pair_flag: str | None, questions: Iterable[str]) -> dict[str, Any]:
    late = work.late
    flags = [*work.flags, late.note if late.needs_look else "", pair_flag, *dict.fromkeys(questions)]
    notes = [*work.notes, "" if late.needs_look else late.note]
    return {
        "flags": [*filter(None, flags)],
        "notes": [*filter(None, notes)],
        "refused": late.refused,
        "partner": partner,
    }


def settle(gradebook: api.Gradebook, homework: str, work: Classwork) -> None:
    recorded = {student: entry for student, entry in entries(gradebook, homework).items() if student in work.work}
    partners, pair_flags = pair_up(work, recorded)
    questions: dict[str, list[str]] = defaultdict(list)
    for given in given_marks(gradebook, homework):
        questions[given.student] += [f"{given.marker} asks: {given.question}"] * bool(given.question)
    source = gradebook.find_notebook(homework, homework)
    cells = [*source.task_cells, *source.solution_cells, *source.grade_cells]
    by_hand_names = {cell.name for cell in (*source.task_cells, *source.solution_cells)}
    every, by_hand = [cell.id for cell in cells], {cell.id for cell in cells if cell.name in by_hand_names}
    query = select(SUBMISSIONS.c.student_id, NOTEBOOKS).join(NOTEBOOKS, NOTEBOOKS.c.assignment_id == SUBMISSIONS.c.id)
    query = query.where(NOTEBOOKS.c.notebook_id == source.id)
    gradebook.db.rollback()
    with gradebook.engine.begin() as db:
        notebooks = {row.student_id: row for row in db.execute(query)}
        for student, entry in recorded.items():
            if student in partners and entry.review["partner"] and "copies" not in entry.details:
                drop_old_copies(db, notebooks[student].id, by_hand)
        copies = share(db, every, {student: row.id for student, row in notebooks.items()}, recorded, partners)
        scores: dict[str, float] = defaultdict(float)
        for notebook, score in db.execute(
            select(api.Grade.notebook_id, api.Grade.score).where(api.Grade.cell_id.in_(every))
        ):
            scores[notebook] += score
        for student, entry in recorded.items():
            own, row = work.work[student], notebooks[student]
            review = _review(own, partners.get(student), pair_flags.get(student), questions[student])
            details = {key: value for key, value in entry.details.items() if key != "copies"} | {"review": review}
            settled = entry._replace(details=details | ({"copies": copies[student]} if student in copies else {}))
            changes: dict[str, Any] = {}
            if settled != entry:
                text = json.dumps(settled.details)
                db.execute(update(RESULTS).filter_by(submission_id=row.assignment_id), {"details": text})
            if settled.flags != entry.flags:
                changes["flagged"] = bool(settled.flags)
            if (penalty := round(own.late.share * scores[row.id], 8)) != (row.late_submission_penalty or 0):
                changes["late_submission_penalty"] = penalty
            if changes:
                db.execute(update(NOTEBOOKS).filter_by(id=row.id), changes)
