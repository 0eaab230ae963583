"""The feedback pages on disk, each with a note of the marks that it shows."""

from contextlib import suppress
from pathlib import Path

from ..classwork.counting import Work
from ..classwork.uploads import SECRET, TIMESTAMP
from ..course.folder import Course
from ..files import write_whole

SHOWN = ".marks"


def page_of(course: Course, homework: str, student: str) -> Path:
    """Where `nbgrader release_feedback` looks for it."""
    return course.folder("feedback", homework, student) / f"{homework}.html"


def shows(page: Path, digest: str) -> bool:
    note = page.with_name(SHOWN)
    return page.is_file() and note.is_file() and note.read_text() == digest


def note_shown(page: Path, digest: str) -> None:
    write_whole(page.with_name(SHOWN), digest)


def remove_page(course: Course, homework: str, student: str) -> None:
    page = page_of(course, homework, student)
    with suppress(OSError):
        for name in (page.name, SHOWN, TIMESTAMP, SECRET):
            page.with_name(name).unlink(missing_ok=True)
        page.parent.rmdir()


def copy_exchange_files(work: Work, folder: Path, mode: int | None = None) -> None:
    """nbgrader looks for these beside a result. Never a partner's: whoever holds the secret can fetch the page."""
    for name in (TIMESTAMP, SECRET):
        if work.own and (content := work.own[0].exchange_file(name)) is not None:
            write_whole(folder / name, content, mode)
        else:
            (folder / name).unlink(missing_ok=True)
