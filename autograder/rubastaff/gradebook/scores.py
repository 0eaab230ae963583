"""Reading scores and marks, each in one query, since nbgrader's own properties cost several for each student."""

from collections import defaultdict
from datetime import datetime
from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import case, func, select

from .connection import Gradebook
from .results import GRADES, NOTEBOOKS, SUBMISSIONS


class Total(NamedTuple):
    timestamp: datetime | None
    raw_score: float
    penalty: float
    unmarked: bool
    marks_missing: bool


class Marks(NamedTuple):
    points: dict[str, str]  # "2 of 3", by cell
    comments: dict[str, str]


def totals_by_student(gradebook: Gradebook, assignment: str) -> dict[str, Total]:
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
    return {
        student: Total(timestamp, score or 0.0, penalty or 0.0, bool(unmarked), bool(missing))
        for student, timestamp, score, penalty, unmarked, missing in gradebook.db.execute(query)
    }


def marks_by_student(gradebook: Gradebook, homework: str) -> dict[str, Marks]:
    notebook = gradebook.find_notebook(homework, homework)
    cells = {cell.id: cell for cell in (*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells)}
    owners = select(NOTEBOOKS.c.id, SUBMISSIONS.c.student_id).join(
        SUBMISSIONS, SUBMISSIONS.c.id == NOTEBOOKS.c.assignment_id
    )
    students = dict(gradebook.db.execute(owners).all())
    marks: dict[str, Marks] = defaultdict(lambda: Marks({}, {}))
    grades = select(
        api.Grade.notebook_id, api.Grade.cell_id, api.Grade.score, api.Grade.auto_score, api.Grade.manual_score
    )
    for owner, cell, score, *given in gradebook.db.execute(grades.where(api.Grade.cell_id.in_(cells))):
        text = f"{score:g} of {cells[cell].max_score:g}" if given != [None, None] else "not marked yet"
        marks[students[owner]].points[cells[cell].name] = text
    comments = select(api.Comment.notebook_id, api.Comment.cell_id, api.Comment.comment)
    for owner, cell, comment in gradebook.db.execute(comments.where(api.Comment.cell_id.in_(cells))):
        if comment:
            marks[students[owner]].comments[cells[cell].name] = comment
    return marks


def grades_by_student(gradebook: Gradebook, homework: str) -> dict[str, dict[str, Any]]:
    """Each row has a score, and what that is made of."""
    parts = api.Grade.auto_score, api.Grade.manual_score, api.Grade.extra_credit, api.Grade.needs_manual_grade
    query = (
        select(api.SubmittedAssignment.student_id, api.BaseCell.name, api.Grade.score.label("score"), *parts)
        .join(api.SubmittedNotebook, api.SubmittedNotebook.assignment_id == api.SubmittedAssignment.id)
        .join(api.Grade, api.Grade.notebook_id == api.SubmittedNotebook.id)
        .join(api.BaseCell, api.BaseCell.id == api.Grade.cell_id)
        .where(api.SubmittedNotebook.notebook_id == gradebook.find_notebook(homework, homework).id)
    )
    grades: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in gradebook.db.execute(query):
        grades[row.student_id][row.name] = row
    return grades
