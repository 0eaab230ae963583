"""The kinds of file that commands write for the user, and how an earlier one is told from any other file."""

import hashlib
import io
import json
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rubaengine.reading.packed import BEGIN

from .files import write_whole
from .folder import Course

RECORD_FILE = ".ruba-outputs.json"
MOST_BYTES = 500 * 10**6  # no output is larger, so a larger file is not read
Record = dict[str, list[str]]  # by path: the id of the kind that was last written there, and its digest
Look = Callable[[bytes], bool]
_NO_ZIP = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError)


class OutputKind(NamedTuple):
    id: str  # stored in the record, so it never changes
    name: str  # as messages call it
    looks_like: Look = lambda content: False  # for one that is not on record
    private: bool = True
    files: tuple[str, ...] = ()  # if it is a folder: patterns for all that is written into it


def page_titled(title: str) -> Look:
    """One of the kit's pages: these are self-contained, and their own style follows the title."""
    head = re.compile(rf"(?is)<!DOCTYPE html>.{{0,600}}<title>(?:{title})</title>\s*<style>".encode())
    return lambda content: bool(head.match(content))


def table_headed(heading: str) -> Look:
    return lambda content: content.startswith(heading.encode())


def _zip_with(pattern: str) -> Look:
    def looks_like(content: bytes) -> bool:
        try:
            return any(re.fullmatch(pattern, name) for name in zipfile.ZipFile(io.BytesIO(content)).namelist())
        except _NO_ZIP:
            return False

    return looks_like


def _is_handout(content: bytes) -> bool:
    """A folder that a student has zipped again is none, since its notebook holds their work."""
    if not _zip_with(r"[^/]+/rubacheck/finding\.py")(content):
        return False
    entries = zipfile.ZipFile(io.BytesIO(content)).infolist()
    return entries[0].filename.endswith(".ipynb") and all(entry.external_attr == 0o100644 << 16 for entry in entries)


def _is_unused_notebook(content: bytes) -> bool:
    """Once a cell has been run, it is somebody's work."""
    return BEGIN.encode() in content and not re.search(rb'"execution_count": *\d', content)


def _is_feedback(content: bytes) -> bool:
    """A zip for Canvas has the very names of the download, so each entry has to be looked into."""
    if not content.startswith(b"PK"):
        return bool(re.search(rb"(?:\A# |<title>|pre-wrap\\\">)[^\n<]+ feedback: ", content[:1000]))
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        return bool(archive.filelist) and all(_is_feedback(archive.read(entry)) for entry in archive.filelist)
    except _NO_ZIP:
        return False


def _is_quiz(content: bytes) -> bool:
    return page_titled(r"[^<]+(: your own code| quiz: the key)")(content) or content.startswith(
        b"student,number,case,typed,"
    )


HANDOUT = OutputKind("handout", "a handout's zip", _is_handout, private=False)
SINGLE = OutputKind("single", "an unused single notebook", _is_unused_notebook, private=False)
GRADESCOPE = OutputKind("gradescope", "an autograder for Gradescope", _zip_with(r"rubastaff/lms/gradescope\.py"))
# It must stay exactly as the LMS takes it, and the LMS's own export looks the same. Only the record tells them apart.
GRADE_FILE = OutputKind("grade file", "a filled grade file")
GRADES = OutputKind("grades", "an export of nbgrader's", table_headed("assignment,duedate,timestamp,student_id,"))
FEEDBACK_ZIP = OutputKind("feedback", "a zip of feedback", _is_feedback)
ANSWERS = OutputKind("answers", "a file of answers", files=("*.py",))
PACKETS = OutputKind("packets", "a marker's packet", page_titled(r"Marking [^<]+"), files=("*.html",))
REPORT = OutputKind("report", "a report", page_titled(r"[^<]+ class report|The term"))
TERM_TABLE = OutputKind("term table", "the term's table", table_headed("student,name,section,behind,why,"))
QUIZ = OutputKind(
    "quiz", "a part of a quiz", _is_quiz, files=("all-sheets.html", "key.html", "key.csv", "sheets/*.html")
)
SIMILAR = OutputKind("similar", "a page of similar hand-ins", page_titled(r"Similar hand-ins in [^<]+"))
SIMILAR_TABLE = OutputKind(
    "similar table", "a table of similar hand-ins", table_headed("rank,student,other,other's term,")
)
PRIVATE = [kind for kind in list(vars().values()) if isinstance(kind, OutputKind) and kind.private]


def _entry(kind: OutputKind, content: bytes) -> list[str]:
    return [kind.id, hashlib.sha256(content).hexdigest()]


def is_of_kind(path: Path, kind: OutputKind, record: Record) -> bool:
    """By its content, so that a course can be moved and an output renamed."""
    if path.stat().st_size > MOST_BYTES:
        return False
    content = path.read_bytes()
    return _entry(kind, content) in record.values() or kind.looks_like(content)


def private_kind_of(path: Path, record: Record) -> OutputKind | None:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)) or path.stat().st_size > MOST_BYTES:
        return None
    content = path.read_bytes()
    digest = hashlib.sha256(content).hexdigest()
    return next((kind for kind in PRIVATE if [kind.id, digest] in record.values() or kind.looks_like(content)), None)


def _exported_before_the_record(course: Course) -> Iterator[tuple[Path, OutputKind]]:
    """Earlier releases kept none. Where one of them has exported, what bears the manual's names is its output."""
    if not (course.root / course.options["feedback_directory"]).is_dir():
        return
    upload = course.root / "upload.csv"
    if upload.is_file() and re.fullmatch(rb"(?s)[\w\"].*\r\n", upload.read_bytes()):
        yield upload, GRADE_FILE
    yield from ((path, ANSWERS) for path in course.root.glob("answers/*.py") if path.is_file())


def _entries(course: Course, files: Iterable[tuple[Path, OutputKind]]) -> Record:
    return {course.shown(Path(os.path.realpath(path))): _entry(kind, path.read_bytes()) for path, kind in files}


def read_record(course: Course) -> Record:
    try:
        return dict(json.loads((course.root / RECORD_FILE).read_bytes()))
    except FileNotFoundError:
        return _entries(course, _exported_before_the_record(course))
    except (ValueError, TypeError):
        return {}


def write_record(course: Course, record: Record, written: Iterable[tuple[Path, OutputKind]] = ()) -> None:
    write_whole(course.root / RECORD_FILE, json.dumps(record | _entries(course, written), indent=1))
