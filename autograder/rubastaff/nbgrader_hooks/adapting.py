"""From nbgrader's terms to the kit's, and from the kit's refusals to nbgrader's errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fnmatch import fnmatchcase
from logging import Logger
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from rubaengine.core.refusal import Refusal

from ..course.folder import OPTIONS, Course
from ..course.lock import only_writer
from ..store.connection import DatabaseError

# nbgrader's API hands back only the text of a traceback, so the message is also kept here.
last_refusal: ContextVar[str] = ContextVar("last_refusal", default="")


def course_of(directory: CourseDirectory) -> Course:
    return Course(Path(directory.root), {name: getattr(directory, name) for name in OPTIONS}, directory.config)


def matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)


def is_selected(directory: CourseDirectory, student: str) -> bool:
    """By nbgrader's --student, and its list of excluded students."""
    return matches(student, directory.student_id or "*") and student not in directory.student_id_exclude.split(",")


@contextmanager
def in_words(course: Course, log: Logger, error: type[Exception]) -> Iterator[None]:
    """Hold the course's lock, and end with a message and nbgrader's own `error` if anything goes wrong."""
    try:
        with only_writer(course, log):
            yield
        return
    except Refusal as problem:
        message = str(problem)
    except (OSError, DatabaseError) as fault:
        cause = f"{course.db_url}: {fault.orig}" if isinstance(fault, DatabaseError) else fault
        message = (
            f"This had to stop: {cause}. What was done is kept. Check disk space and permissions, and run it again."
        )
    except KeyboardInterrupt:
        message = "Interrupted. What was done is kept. Run this again to finish."
    log.error("%s", message)
    last_refusal.set(message)
    raise error(message)
