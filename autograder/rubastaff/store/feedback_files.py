"""The feedback pages on disk."""

from contextlib import suppress
from pathlib import Path

from ..course.files import write_whole
from ..course.folder import Course
from ..policy.deadlines import Work
from ..policy.uploads import SECRET, TIMESTAMP
from .uploads import exchange_file

NOTE, AUTOMATIC_ONLY = ".marks", "automatic points only"  # beside each page: which marks it shows


def page_of(course: Course, homework: str, student: str) -> Path:
    """Where `nbgrader release_feedback` looks for it."""
    return course.folder("feedback", homework, student) / f"{homework}.html"


def is_automatic_only(page: Path) -> bool:
    note = page.with_name(NOTE)
    return note.is_file() and note.read_text() == AUTOMATIC_ONLY


def note_marks(page: Path, automatic_only: bool) -> None:
    write_whole(page.with_name(NOTE), AUTOMATIC_ONLY if automatic_only else "all")


def remove_page(course: Course, homework: str, student: str) -> None:
    page = page_of(course, homework, student)
    with suppress(OSError):
        for name in (page.name, NOTE, TIMESTAMP, SECRET):
            page.with_name(name).unlink(missing_ok=True)
        page.parent.rmdir()


def copy_exchange_files(work: Work, folder: Path, mode: int | None = None) -> None:
    """nbgrader looks for these beside a result. Never a partner's: whoever holds the secret can fetch the page."""
    for name in (TIMESTAMP, SECRET):
        if work.own and (content := exchange_file(work.own[0].folder, name)) is not None:
            write_whole(folder / name, content, mode)
        else:
            (folder / name).unlink(missing_ok=True)
