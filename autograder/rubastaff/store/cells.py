"""A homework's cells and points in the gradebook, kept in step with its source notebook."""

from datetime import UTC, datetime, timedelta
from typing import Any

from nbgrader import api
from nbgrader.api import Gradebook
from rubaengine.core.refusal import Refusal
from sqlalchemy import select
from sqlalchemy.engine import Connection

from ..course.folder import Course
from ..course.source import Json, Source, full_id, nbgrader_of, points_of, read_source, split
from .tables import ASSIGNMENTS, CELLS, HAND_INS, SOURCES, SUBMISSIONS

KINDS = {"grade": api.GradeCell, "solution": api.SolutionCell, "task": api.TaskCell}


def _notebooks(homework: str) -> Any:
    return select(SOURCES.c.id).join(ASSIGNMENTS).where(ASSIGNMENTS.c.name == homework)


def is_entered(gradebook: Gradebook, homework: str) -> bool:
    return gradebook.db.scalar(_notebooks(homework)) is not None


def enter(course: Course, gradebook: Gradebook, source: Source) -> Json:
    """Returns the notebook as students get it, which is made on the way."""
    from ..authoring.stripping import released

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


def read_cells(db: Connection, homework: str) -> dict[str, float | None]:
    own = select(SOURCES.c.name, CELLS.c.name).select_from(CELLS.join(SOURCES).join(ASSIGNMENTS))
    own = own.where(ASSIGNMENTS.c.name == homework)
    cells: dict[str, float | None] = {full_id(homework, notebook, cell): None for notebook, cell in db.execute(own)}
    for kind in (api.GradeCell.__table__, api.TaskCell.__table__):
        rows = db.execute(own.add_columns(kind.c.max_score).join(kind, kind.c.id == CELLS.c.id))
        cells |= {full_id(homework, notebook, cell): most for notebook, cell, most in rows}
    return cells


def cells_in(gradebook: Gradebook, homework: str) -> dict[str, float | None]:
    """As `marked_cells` gave them, when the homework was last entered."""
    return read_cells(gradebook.db.connection(), homework)


def _forget_other_notebooks(gradebook: Gradebook, source: Source) -> None:
    """nbgrader's maximum counts every one that it has ever generated."""
    own = split(source.notebook, source.homework)
    for other in [each for each in gradebook.find_assignment(source.homework).notebooks if each.name not in own]:
        if not other.submissions:
            gradebook.remove_notebook(other.name, source.homework)


def keep_in_step(course: Course, gradebook: Gradebook, source: Source) -> bool:
    """False if the cells or points differ, and grading has begun. That is for `ruba regrade`."""
    homework = source.homework
    if is_entered(gradebook, homework):
        _forget_other_notebooks(gradebook, source)
        notebooks = gradebook.find_assignment(homework).notebooks
        has_all = split(source.notebook, homework).keys() <= {each.name for each in notebooks}
        is_same = has_all and cells_in(gradebook, homework) == marked_cells(source)
        if is_same or any(each.submissions for each in notebooks):
            return is_same
    enter(course, gradebook, source)
    return True


def reshaped_too_late(source: Source) -> Refusal:
    cause = f"{source.label} has other cells or points than when grading began"
    return Refusal(f"{cause}. Run `ruba regrade {source.homework}`, which previews the change and keeps manual marks.")


def due_dates(gradebook: Gradebook, assignment: str) -> tuple[datetime | None, dict[str, timedelta]]:
    """As set in nbgrader: the due date, and by how much it is put off for each student who has an extension."""
    named = ASSIGNMENTS.c.name == assignment
    due = gradebook.db.scalar(select(ASSIGNMENTS.c.duedate).where(named))
    delays = select(SUBMISSIONS.c.student_id, SUBMISSIONS.c.extension).select_from(HAND_INS).where(named)
    return due and due.replace(tzinfo=UTC), {student: delay for student, delay in gradebook.db.execute(delays) if delay}


def cells_leaving(gradebook: Gradebook, source: Source) -> list[Any]:
    """The gradebook's cells that the notebook no longer has."""
    wanted = {
        (own["grade_id"], kind)
        for own in map(nbgrader_of, source.notebook["cells"])
        for flag, kind in KINDS.items()
        if own.get(flag)
    }
    cells = [
        c
        for notebook in gradebook.find_assignment(source.homework).notebooks
        for c in (*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells)
        if (full_id(source.homework, notebook.name, c.name), type(c)) not in wanted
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
    db, wanted = gradebook.db, split(source.notebook, source.homework)
    for cell in cells_leaving(gradebook, source):
        for row in (*cell.grades, *cell.comments, cell):
            db.delete(row)
    for notebook in gradebook.find_assignment(source.homework).notebooks:
        if notebook.name in wanted:
            _add_cells(db, notebook, wanted[notebook.name])
        else:
            for row in (*notebook.submissions, *notebook.source_cells, notebook):
                db.delete(row)
    db.commit()


def _add_cells(db: Any, notebook: api.Notebook, source: Json) -> None:
    cells = {own["grade_id"]: (own, cell) for cell in source["cells"] if (own := nbgrader_of(cell)).get("grade_id")}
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
