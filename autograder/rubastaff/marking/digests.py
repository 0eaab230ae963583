"""Digests of all that decides a score, by which a grade is known to be out of date."""

import hashlib
import json
from collections.abc import Mapping
from functools import cache

from ..course.folder import Course
from ..course.plans import own_files
from ..course.source import is_answer, nbgrader_of, read_source
from ..workers.launch import STAFF_FOLDER, STUDENT_FOLDERS

GRADING_PARTS = ("course", "marking", "workers")  # of rubastaff; the rest cannot change a verdict


@cache
def _kit_digest() -> bytes:
    folders = (*STUDENT_FOLDERS, *(STAFF_FOLDER / part for part in GRADING_PARTS))
    paths = (path for folder in folders for path in sorted(folder.rglob("*.py")))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()


def checks_digest(course: Course, homework: str, points: Mapping[str, float | None]) -> str:
    """Changes whenever a score might: with the grader's code, the notebook, the course's checks, seed or points."""
    source, files = read_source(course, homework), own_files(course, homework)
    # A model answer matters only where right results may come from it, and the lesson's words never do.
    cells = [
        (
            source.solution.removed(cell["source"]) if is_answer(cell) and not files else cell["source"],
            nbgrader_of(cell),
        )
        for cell in source.notebook["cells"]
        if cell["cell_type"] == "code" or any(map(nbgrader_of(cell).get, ("grade", "solution", "task")))
    ]
    text = json.dumps([cells, files, course.settings().seed, points], sort_keys=True)
    return hashlib.sha256(text.encode() + _kit_digest()).hexdigest()
