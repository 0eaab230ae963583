"""What depends on more than one file: late penalties, pairs, and the manual marks that partners share.

It is worked out afresh by every command that reads grades, so an extension or a new mark needs no regrade.
"""

import json
from collections import defaultdict
from typing import Any

from nbgrader import api
from sqlalchemy import Connection, Table, select, update

from .classwork import Classwork
from .ledger import COMMENTS, GRADES, NOTEBOOKS, RESULTS, SUBMISSIONS, entries
from .pairs import pair_up


def _share(
    db: Connection, table: Table, column: str, notebooks: dict[str, str], partners: dict[str, str], cells: set[str]
) -> None:
    """A partner's manual value shows through as the automatic one, so a student's own mark still overrides it."""
    rows: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in db.execute(select(table).where(table.c.cell_id.in_(cells))).mappings():
        rows[row["notebook_id"]][row["cell_id"]] = row
    for student, partner in partners.items():
        for cell, own in rows[notebooks[student]].items():
            given = rows[notebooks[partner]].get(cell, {}).get(f"manual_{column}")
            if given is not None and own[f"manual_{column}"] is None and own[f"auto_{column}"] != given:
                done = {"needs_manual_grade": False} if table is GRADES else {}
                db.execute(update(table).filter_by(id=own["id"]), {f"auto_{column}": given, **done})


def settle(gradebook: api.Gradebook, stage: str, work: Classwork) -> None:
    recorded = {student: entry for student, entry in entries(gradebook, stage).items() if student in work.work}
    partners, pair_flags = pair_up(work, recorded)
    source = gradebook.find_notebook(stage, stage)
    answers = {cell.name for cell in source.solution_cells}
    by_hand = {
        cell.id
        for cell in (*source.task_cells, *source.solution_cells, *(c for c in source.grade_cells if c.name in answers))
    }
    query = select(SUBMISSIONS.c.student_id, NOTEBOOKS).join(NOTEBOOKS, NOTEBOOKS.c.assignment_id == SUBMISSIONS.c.id)
    query = query.where(NOTEBOOKS.c.notebook_id == source.id)
    gradebook.db.rollback()
    with gradebook.engine.begin() as db:
        notebooks = {row.student_id: row for row in db.execute(query)}
        if partners:
            ids = {student: row.id for student, row in notebooks.items()}
            _share(db, GRADES, "score", ids, partners, by_hand)
            _share(db, COMMENTS, "comment", ids, partners, by_hand)
        scores: dict[str, float] = defaultdict(float)
        for notebook, score in db.execute(select(api.Grade.notebook_id, api.Grade.score)):
            scores[notebook] += score
        for student, entry in recorded.items():
            own, row = work.work[student], notebooks[student]
            flags = [flag for flag in (own.late.note if own.late.needs_look else "", pair_flags.get(student)) if flag]
            notes = [note for note in (*own.notes, "" if own.late.needs_look else own.late.note) if note]
            review = {"flags": flags, "notes": notes, "refused": own.late.refused, "partner": partners.get(student)}
            changes: dict[str, Any] = {}
            if review != entry.review:
                details = json.dumps(entry.details | {"review": review})
                db.execute(update(RESULTS).filter_by(submission_id=row.assignment_id), {"details": details})
                if flags != entry.review["flags"]:
                    changes["flagged"] = bool(flags or entry.details["flags"])
            if (penalty := round(own.late.share * scores[row.id], 4)) != (row.late_submission_penalty or 0):
                changes["late_submission_penalty"] = penalty
            if changes:
                db.execute(update(NOTEBOOKS).filter_by(id=row.id), changes)
