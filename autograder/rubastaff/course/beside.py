"""Which files stand in a homework's source folder."""

from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from .folder import Course

PRIVATE = "private"  # a folder for grading only
AUTOTESTS = "autotests.yml"
# nbgrader's own default, and what editors and operating systems leave behind.
IGNORED = ("*.pyc", "__pycache__", "feedback", ".*", "*~", "Thumbs.db", "desktop.ini")


def is_private(name: str) -> bool:
    return name == AUTOTESTS or PRIVATE in map(str.lower, PurePosixPath(name).parts[:-1])


def files_beside(course: Course, homework: str) -> list[str]:
    """Every one but those that are ignored, by its path from that folder."""
    folder, own = course.folder("source", homework), course.option("CourseDirectory", "ignore", [])
    ignored = [*IGNORED, *(own if isinstance(own, list | tuple) else own.get_value([]))]
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [
        name.as_posix() for name in names if not any(fnmatch(part, each) for part in name.parts for each in ignored)
    ]


def notebooks_of(course: Course, homework: str) -> list[Path]:
    names = (name for name in files_beside(course, homework) if name.endswith(".ipynb") and "/" not in name)
    return [course.folder("source", homework) / name for name in names]


def contents(course: Course, homework: str, names: Iterable[str]) -> dict[str, bytes]:
    return {name: (course.folder("source", homework) / name).read_bytes() for name in names}
