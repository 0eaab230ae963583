"""`ruba regrade`: a change of checks after grading has begun, previewed before anything is written."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from logging import Logger
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from rubacheck.render import printable
from rubamazzetto.cards import counted
from sqlalchemy import select
from sqlalchemy.engine import make_url

from .autograde import Options, grade_class, marked_cells, with_progress
from .classwork import classwork
from .course import enter_in_gradebook, notebook_of, open_gradebook, scheme_of
from .files import write_whole
from .marking.marker import GRADER_FAULT, Marked
from .marking.notebook import nbgrader_of
from .marking.pool import Markers, core_count
from .problems import Problem
from .release import read_source

KINDS = {"grade": api.GradeCell, "solution": api.SolutionCell, "task": api.TaskCell}


def _old_grades(gradebook: api.Gradebook, stage: str) -> dict[str, dict[str, Any]]:
    query = (
        select(api.SubmittedAssignment.student_id, api.BaseCell.name, api.Grade.auto_score, api.Grade.manual_score)
        .join(api.SubmittedNotebook, api.SubmittedNotebook.assignment_id == api.SubmittedAssignment.id)
        .join(api.Grade, api.Grade.notebook_id == api.SubmittedNotebook.id)
        .join(api.BaseCell, api.BaseCell.id == api.Grade.cell_id)
        .where(api.SubmittedNotebook.notebook_id == gradebook.find_notebook(stage, stage).id)
    )
    grades: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in gradebook.db.execute(query):
        grades[row.student_id][row.name] = row
    return grades


def _changes(old: dict[str, Any], marked: Marked, points: dict[str, float | None]) -> list[tuple[float, str]]:
    """By how much each cell's score would change, and why. A manual mark overrides, so it never changes."""
    changes = []
    for name in dict.fromkeys([*marked.results, *(name for name in old if name not in points)]):
        if name in old and old[name].manual_score is not None:
            continue
        before, now = (
            (old[name].auto_score or 0) if name in old else 0,
            (points.get(name) or 0) * bool(marked.earned.get(name)),
        )
        failure = next((result.failure for result in marked.results.get(name, ()) if result.failure), None)
        why = "is gone" if name not in points else f"fails: {failure.summary}" if failure else "passes"
        if now != before or (name not in old and failure):
            changes.append((now - before, f"{name}{'' if name in old else ' (new)'} {before:g} -> {now:g}, {why}"))
    return changes


def _leaving(gradebook: api.Gradebook, stage: str, source: NotebookNode) -> list[Any]:
    """The gradebook's cells that the notebook no longer has."""
    wanted = {
        (own["grade_id"], kind)
        for own in map(nbgrader_of, source.cells)
        for flag, kind in KINDS.items()
        if own.get(flag)
    }
    notebook = gradebook.find_notebook(stage, stage)
    cells = [
        c
        for c in (*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells)
        if (c.name, type(c)) not in wanted
    ]
    for cell in cells:
        if any(grade.manual_score is not None or grade.extra_credit for grade in cell.grades) or any(
            c.manual_comment for c in cell.comments
        ):
            remedy = "Put the cell back with that id, and give it 0 points if it should not count."
            raise Problem(
                f"The cell {cell.name} has manual marks or comments, but is gone from {stage}.ipynb. {remedy}"
            )
    return cells


def _reshape(gradebook: api.Gradebook, stage: str, source: NotebookNode) -> None:
    """nbgrader refuses to add or remove cells once there are hand-ins, so that is done here, in one transaction."""
    db, notebook = gradebook.db, gradebook.find_notebook(stage, stage)
    for cell in _leaving(gradebook, stage, source):
        for row in (*cell.grades, *cell.comments, cell):
            db.delete(row)
    cells = {own["grade_id"]: (own, cell) for cell in source.cells if (own := nbgrader_of(cell)).get("grade_id")}
    for row in notebook.source_cells:
        if row.name not in cells:
            db.delete(row)
    for name, (own, cell) in cells.items():
        for kind in (kind for flag, kind in KINDS.items() if own.get(flag)):
            if not db.query(kind).filter_by(name=name, notebook_id=notebook.id).count():
                graded = {} if kind is api.SolutionCell else {"max_score": own["points"], "cell_type": cell.cell_type}
                db.add(kind(name=name, notebook=notebook, **graded))
        if any(map(own.get, (*KINDS, "locked"))) and name not in {row.name for row in notebook.source_cells}:
            db.add(api.SourceCell(name=name, notebook=notebook, cell_type=cell.cell_type))
    db.commit()


def _back_up(course: CourseDirectory) -> Path:
    url = make_url(course.db_url)
    if url.get_backend_name() != "sqlite" or not url.database:
        raise Problem("Only an SQLite gradebook can be backed up, so nothing was changed.")
    backup = Path(f"{url.database}.{datetime.now():%Y-%m-%d-%H%M%S-%f}.backup")
    try:
        with closing(sqlite3.connect(url.database)) as original:
            write_whole(backup, original.serialize())
    except (OSError, sqlite3.Error) as error:
        cause = f"The backup {backup} cannot be written ({getattr(error, 'strerror', error)}), so nothing was changed"
        raise Problem(f"{cause}. Check disk space and permissions, and run this again.") from None
    return backup


def regrade(course: CourseDirectory, stage: str, agreed: Callable[[], bool], log: Logger) -> None:
    """The caller holds the course's lock."""
    source = read_source(notebook_of(course, "source", stage))
    scheme, points = scheme_of(course, stage, source), marked_cells(source)
    with open_gradebook(course, needing=stage) as gradebook:
        _leaving(gradebook, stage, source)
        work, old = classwork(course, gradebook, stage).work, _old_grades(gradebook, stage)
        most = gradebook.find_assignment(stage).max_score
    folders = list(dict.fromkeys(own.upload.folder for own in work.values()))
    with Markers(scheme, core_count()) as markers:
        ready = dict(with_progress(markers.mark_all(folders), len(folders), log))
    if faults := [marked.report.flags[0] for marked in ready.values() if marked.report.status == GRADER_FAULT]:
        raise Problem(f"Nothing was changed. {faults[0]}")
    changed = 0
    for student in sorted(work.keys() & old.keys()):
        if changes := _changes(old[student], ready[work[student].upload.folder], points):
            changed += 1
            log.info(
                "%s: %+g\n%s",
                student,
                sum(by for by, _ in changes),
                "\n".join(f"    {printable(why)}" for _, why in changes),
            )
    total = sum(filter(None, points.values()))
    log.info(
        "%s of %d would be affected. The total was %g points and would be %g.",
        counted(changed, "student"),
        len(old),
        most,
        total,
    )
    if not agreed():
        log.info("Nothing was changed. Add --yes to go ahead.")
        return
    log.info("The gradebook is backed up as %s", _back_up(course))
    with open_gradebook(course) as gradebook:
        _reshape(gradebook, stage, source)
    enter_in_gradebook(course, stage, source)
    if work:
        grade_class(course, stage, Options(force=True), log, ready)
