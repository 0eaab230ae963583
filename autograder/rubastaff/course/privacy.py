"""Keeps a course's secrets and its students' work from the machine's other users, and out of git."""

import glob
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path

from ..policy.settings import SETTINGS_FILE
from .folder import COLLECTS, CONFIG_FILE, Course
from .output_kinds import HANDOUT, RECORD_FILE, Record, is_of_kind, private_kind_of, read_record, write_record

TOKEN_VARIABLE = "RUBA_CANVAS_TOKEN"  # no process that runs students' code may inherit it
IGNORE_FILE = ".gitignore"
HEADING = "# Added by ruba: students' work, their grades and the course's seed stay out of git."
# At the top of a course folder. Each is a pattern both for git and for Python.
SECRETS = (
    f"{SETTINGS_FILE}*",
    "gradebook.db*",
    RECORD_FILE,
    "checkpoints",
    COLLECTS,
    "marks-*.json",
    "*.csv",
    "*.xls",
    "*.xlsx",
)
ANSWERS = ("checks", "updates")  # the course's own work, which git may have but students may not
NOT_FOR_GIT = (".ruba.lock", "*.zip", "report-*.html", "similar-*", "packets", "quiz-*")


def _read_umask() -> int:
    """It can be read only by setting it."""
    os.umask(mask := os.umask(0o077))
    return mask


PUBLIC_MODE = 0o666 & ~_read_umask()  # of a file for students, even if it is written among private ones


def _others(course: Course) -> int:
    """The permissions that nothing private may have. nbgrader's `groupshared` lets the staff's group in."""
    return stat.S_IRWXO if course.options["groupshared"] else stat.S_IRWXO | stat.S_IRWXG


@contextmanager
def making_private(course: Course) -> Iterator[None]:
    """Whatever is made meanwhile is private from its first byte."""
    before = os.umask(_others(course))
    try:
        yield
    finally:
        os.umask(before)


def _make_private(course: Course, paths: Iterable[Path]) -> None:
    for path in paths:
        # One that a colleague owns is mended by their next command.
        with suppress(OSError):
            if (mode := stat.S_IMODE(path.stat().st_mode)) & _others(course):
                path.chmod(mode & ~_others(course))


def _folders(course: Course, *steps: str) -> list[Path]:
    return [course.root / course.options[f"{step}_directory"] for step in steps]


def _ignore(top: Path, patterns: Iterable[str]) -> None:
    path = top / IGNORE_FILE
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
    known = text.splitlines()
    if missing := [line for line in dict.fromkeys(patterns) if line not in known]:
        lead = [] if HEADING in known else [HEADING]
        gap = "" if text.endswith("\n") or not text else "\n"
        with path.open("a", encoding="utf-8", errors="surrogateescape") as file:
            file.write(gap + "\n".join([*lead, *missing]) + "\n")


def _pattern(top: Path, path: Path) -> str:
    parts = path.relative_to(top).parts
    return "".join("/" + re.sub(r"[\\*?\[]| $", r"\\\g<0>", part) for part in parts)


def keep_from_git(course: Course, path: Path, inside: Iterable[str] = ()) -> None:
    """A file or a folder, or only what fits these patterns `inside` it. The course may get its repository later."""
    path, root = path.resolve(), course.root.resolve()
    tops = (folder for folder in (path, *path.parents) if folder == root or os.path.exists(folder / ".git"))
    if (top := next(tops, None)) is None:
        return
    first = "".join(path.relative_to(top).parts[:1])
    if top == root and (usual := [each for each in (*SECRETS, *NOT_FOR_GIT) if fnmatchcase(first, each)]):
        _ignore(top, [f"/{usual[0]}"])
    elif patterns := [f"{_pattern(top, path)}/{each}" for each in inside]:
        _ignore(top, patterns)
    elif path != top:
        _ignore(top, [_pattern(top, path)])


def hide(course: Course, *paths: Path) -> None:
    """For students' data that came from elsewhere, such as a download. Outside the course it is left as it is."""
    for path in paths:
        if path.exists() and course.root.resolve() in path.resolve().parents:
            _make_private(course, [path])
            keep_from_git(course, path)


def _is_about_students(course: Course, path: Path, record: Record) -> bool:
    """A download, a roster and a file of answers bear no mark of the kit's, so these go by their names."""
    match path.suffix.lower():
        case ".zip":
            return not is_of_kind(path, HANDOUT, record)
        case ".csv" | ".xls" | ".xlsx":
            return True
        case ".py":
            return (_folders(course, "submitted")[0] / path.stem).is_dir()
    return bool(private_kind_of(path, record))


def _hide_what_an_earlier_release_left(course: Course) -> None:
    """It kept no record of its outputs, which may have any name."""
    record, own = read_record(course), _folders(course, "source", "release", "submitted", "autograded", "feedback")
    for path in (path for pattern in ("[!.]*", "[!.]*/*", "[!.]*/sheets/*") for path in course.root.glob(pattern)):
        folder = path.parent
        is_another_course = folder != course.root and os.path.exists(folder / CONFIG_FILE)
        if folder in own or is_another_course or not (os.path.isfile(path) and os.access(path, os.R_OK)):
            continue
        if not _is_about_students(course, path, record):
            continue
        _make_private(course, [path])
        if folder == course.root:
            keep_from_git(course, path)
        else:  # by a pattern, since its name may be a student's, and .gitignore is committed
            keep_from_git(course, folder, [f"*{path.suffix}"])
    write_record(course, record)


def keep_private(course: Course) -> None:
    """Mends what nbgrader, an editor or an earlier release has left open. What is for students stays as it is."""
    students_work = _folders(course, "submitted", "autograded", "feedback")
    _ignore(course.root, [f"/{pattern}" for pattern in (*SECRETS, *NOT_FOR_GIT)])
    for folder in students_work:
        keep_from_git(course, folder)
    if not (course.root / RECORD_FILE).exists():
        _hide_what_an_earlier_release_left(course)
    named = [path for pattern in (*SECRETS, *ANSWERS) for path in course.root.glob(pattern)]
    _make_private(course, [*named, *students_work, *_folders(course, "source")])
    if (database := course.db_url.removeprefix("sqlite:///")) != course.db_url:
        for path in Path(database).parent.glob(f"{glob.escape(Path(database).name)}*"):  # with its backups
            hide(course, path)
