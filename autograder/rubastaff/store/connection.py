"""Opening a course's gradebook."""

import sqlite3
import stat
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from nbgrader import api, dbutil
from nbgrader.api import Gradebook
from rubaengine.core.refusal import Refusal
from sqlalchemy import func, insert, inspect, select
from sqlalchemy.engine import make_url
from sqlalchemy.exc import DBAPIError as DatabaseError
from sqlalchemy.exc import IntegrityError

from ..course.files import write_whole
from ..course.folder import Course
from .adopting import adopt
from .migrations import migrate
from .tables import FORMAT, FORMATS, OURS, RESULTS, SUBMISSIONS

__all__ = ["DatabaseError", "Gradebook", "back_up", "end_reading", "open_gradebook"]


def _newest_schema() -> str:
    """nbgrader's own way is to run `alembic`, which is slow, and not on PATH unless the environment is activated."""
    from alembic.script import ScriptDirectory

    return str(ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head())


def open_gradebook(course: Course) -> Gradebook:
    api.get_alembic_version = _newest_schema
    gradebook = Gradebook(course.db_url, course.options["course_id"])
    try:
        _bring_up_to_date(course, gradebook)
    except BaseException:
        gradebook.close()
        raise
    return gradebook


def _refuse_a_lost_one(course: Course, gradebook: Gradebook) -> None:
    """SQLite makes an empty one in its place, and going on with that would drop every mark."""
    graded = course.root / course.options["autograded_directory"]
    is_empty = not gradebook.assignments
    end_reading(gradebook)
    if is_empty and any(graded.rglob("*.ipynb")):
        raise Refusal(
            f"{course.db_url} is missing or empty, though work has been graded here. It holds the marks, so nothing "
            f"was done. Restore it from a backup. To start again with no marks, move {course.shown(graded)} away."
        )


def _bring_up_to_date(course: Course, gradebook: Gradebook) -> None:
    with gradebook.engine.connect() as db:
        tables = inspect(db).get_table_names()
        found = db.scalar(select(func.max(FORMATS.c.number))) if FORMATS.name in tables else None
    if found == FORMAT:
        return
    if found:
        raise Refusal(f"{course.db_url} was written by a newer release of the kit. Install that one.")
    _refuse_a_lost_one(course, gradebook)
    has_grades = bool(gradebook.db.scalar(select(func.count()).select_from(SUBMISSIONS)))
    end_reading(gradebook)
    if (RESULTS.name in tables or has_grades) and gradebook.engine.name == "sqlite":
        back_up(course)
    OURS.create_all(gradebook.engine)
    # Of two runs that get here at once, the second cannot insert the number, and so changes nothing.
    with suppress(IntegrityError), gradebook.engine.begin() as db:
        db.execute(insert(FORMATS), {"number": FORMAT})
        migrate(db)
        adopt(course, db)


def back_up(course: Course) -> Path:
    url = make_url(course.db_url)
    if url.get_backend_name() != "sqlite" or not url.database:
        raise Refusal("Only an SQLite gradebook can be backed up, so nothing was changed.")
    backup = Path(f"{url.database}.{datetime.now():%Y-%m-%d-%H%M%S-%f}.backup")
    try:
        with closing(sqlite3.connect(url.database)) as original:
            write_whole(backup, original.serialize(), stat.S_IMODE(Path(url.database).stat().st_mode))
    except (OSError, sqlite3.Error) as error:
        cause = f"The backup {backup} cannot be written ({getattr(error, 'strerror', error)}), so nothing was changed"
        raise Refusal(f"{cause}. Check disk space and permissions, and run this again.") from None
    return backup


def end_reading(gradebook: Gradebook) -> None:
    """Or a read would stay open beside the writes that follow."""
    gradebook.db.rollback()


def adopt_grades(course: Course, gradebook: Gradebook) -> None:
    """Those that stock nbgrader has given since the kit first opened this gradebook."""
    with gradebook.engine.begin() as db:
        adopt(course, db)
