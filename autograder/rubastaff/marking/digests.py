"""Digests of all that decides a score, by which a grade is known to be out of date."""

import hashlib
import json
from functools import cache

from ..classwork.counting import Work
from ..course.folder import Course
from ..course.plans import own_files
from ..course.source import is_answer, nbgrader_of, read_source
from ..gradebook.results import Stamp
from ..workers.launch import STAFF_FOLDER, STUDENT_FOLDERS
from .folder import content_digest


@cache
def _kit_digest() -> bytes:
    folders = (*STUDENT_FOLDERS, STAFF_FOLDER)
    paths = (path for folder in folders for path in sorted(folder.rglob("*.py")))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()


def checks_digest(course: Course, homework: str, points: dict[str, float]) -> str:
    """Changes whenever a score might: with the kit's code, the notebook, the course's checks, seed or points."""
    source, files = read_source(course, homework), own_files(course, homework)
    # A model answer matters only where right results may come from it.
    cells = [
        (
            source.solution.removed(cell["source"]) if is_answer(cell) and not files else cell["source"],
            nbgrader_of(cell),
        )
        for cell in source.notebook["cells"]
    ]
    text = json.dumps([cells, files, course.settings().seed, points], sort_keys=True)
    return hashlib.sha256(text.encode() + _kit_digest()).hexdigest()


def stamp_of(work: Work, checks: str) -> Stamp:
    return Stamp(content_digest(work.upload.folder), checks)
