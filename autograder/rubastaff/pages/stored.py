"""The feedback pages on disk, each with a note of the marks that it shows."""

from contextlib import suppress
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from ..course import folder_of
from ..files import write_whole
from ..uploads import SECRET, TIMESTAMP

SHOWN = ".marks"


def page_of(course: CourseDirectory, stage: str, student: str) -> Path:
    """Where `nbgrader release_feedback` looks for it."""
    return folder_of(course, "feedback", stage, student) / f"{stage}.html"


def shows(page: Path, digest: str) -> bool:
    note = page.with_name(SHOWN)
    return page.is_file() and note.is_file() and note.read_text() == digest


def note_shown(page: Path, digest: str) -> None:
    write_whole(page.with_name(SHOWN), digest)


def remove_page(course: CourseDirectory, stage: str, student: str) -> None:
    page = page_of(course, stage, student)
    with suppress(OSError):
        for name in (page.name, SHOWN, TIMESTAMP, SECRET):
            page.with_name(name).unlink(missing_ok=True)
        page.parent.rmdir()
