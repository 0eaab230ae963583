"""A homework's cells and points in the gradebook, kept in step with its source notebook."""

from datetime import UTC, datetime, timedelta
from typing import Any

from nbgrader import api
from rubaengine.refusal import Refusal

from ..course.folder import Course
from ..course.source import Json, Source, nbgrader_of, points_of, read_source
from .connection import Gradebook

KINDS = {"grade": api.GradeCell, "solution": api.SolutionCell, "task": api.TaskCell}


def is_entered(gradebook: Gradebook, homework: str) -> bool:
    return any(each.name == homework and each.notebooks for each in gradebook.assignments)


def enter(course: Course, gradebook: Gradebook, source: Source) -> Json:
    """Returns the notebook as students get it, which is made on the way."""
    from ..nbgrader_hooks.release import released  # slow to import, and seldom needed

    gradebook.update_or_create_assignment(source.homework)
    notebook = released(course, source, enter=True)
    gradebook.db.rollback()  # so that what was read before is read again
    return notebook


def require(course: Course, gradebook: Gradebook, homework: str) -> None:
    if not is_entered(gradebook, homework):
        enter(course, gradebook, read_source(course, homework))


def marked_cells(source: Source) -> dict[str, float | None]:
    """The cells that have a row in the gradebook, with their points."""
    cells = (cell for cell in source.notebook["cells"] if any(map(nbgrader_of(cell).get, KINDS)))
    return {nbgrader_of(cell)["grade_id"]: points_of(cell) for cell in cells}


def points_by_cell(gradebook: Gradebook, homework: str) -> dict[str, float]:
    notebook = gradebook.find_notebook(homework, homework)
    return {cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)}


def most_points(gradebook: Gradebook, assignment: str) -> float:
    return float(gradebook.find_assignment(assignment).max_score)


def keep_in_step(course: Course, gradebook: Gradebook, source: Source) -> bool:
    """False if the cells or points differ, and grading has begun. That is for `ruba regrade`."""
    homework = source.homework
    if is_entered(gradebook, homework):
        notebook = gradebook.find_notebook(homework, homework)
        known = dict.fromkeys(cell.name for cell in notebook.solution_cells) | points_by_cell(gradebook, homework)
        if known == marked_cells(source) or notebook.submissions:
            return known == marked_cells(source)
    enter(course, gradebook, source)
    return True


def due_dates(gradebook: Gradebook, assignment: str) -> tuple[datetime | None, dict[str, timedelta]]:
    """As set in nbgrader: the due date, and by how much it is put off for each student who has an extension."""
    found = gradebook.find_assignment(assignment)
    extensions = {
        submission.student_id: submission.extension for submission in found.submissions if submission.extension
    }
    return found.duedate and found.duedate.replace(tzinfo=UTC), extensions


def cells_leaving(gradebook: Gradebook, source: Source) -> list[Any]:
    """The gradebook's cells that the notebook no longer has."""
    wanted = {
        (own["grade_id"], kind)
        for own in map(nbgrader_of, source.notebook["cells"])
        for flag, kind in KINDS.items()
        if own.get(flag)
    }
    notebook = gradebook.find_notebook(source.homework, source.homework)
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
            raise Refusal(
                f"The cell {cell.name} has manual marks or comments, but is gone from {source.label}. {remedy}"
            )
    return cells


def reshape(gradebook: Gradebook, source: Source) -> None:
    """nbgrader refuses to add or remove cells once there are hand-ins, so that is done here, in one transaction."""
    db, notebook = gradebook.db, gradebook.find_notebook(source.homework, source.homework)
    for cell in cells_leaving(gradebook, source):
        for row in (*cell.grades, *cell.comments, cell):
            db.delete(row)
    cells = {
        own["grade_id"]: (own, cell) for cell in source.notebook["cells"] if (own := nbgrader_of(cell)).get("grade_id")
    }
    for row in notebook.source_cells:
        if row.name not in cells:
            db.delete(row)
    for name, (own, cell) in cells.items():
        for kind in (kind for flag, kind in KINDS.items() if own.get(flag)):
            if not db.query(kind).filter_by(name=name, notebook_id=notebook.id).count():
                graded = (
                    {} if kind is api.SolutionCell else {"max_score": own["points"], "cell_type": cell["cell_type"]}
                )
                db.add(kind(name=name, notebook=notebook, **graded))
        if any(map(own.get, (*KINDS, "locked"))) and name not in {row.name for row in notebook.source_cells}:
            db.add(api.SourceCell(name=name, notebook=notebook, cell_type=cell["cell_type"]))
    db.commit()
