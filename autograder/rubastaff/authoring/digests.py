"""A digest of all that can change a score, by which a grade is known to be out of date."""

import hashlib
import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from rubaengine.core.plan import STAND_INS

from ..course.folder import Course
from ..course.source import Json, Source, nbgrader_of, read_source
from ..sandbox.launch import ENGINE_FOLDER, STAFF_FOLDER
from .libraries import library_modules
from .plans import blaming_own_files, check_files, outline_in
from .setups import code_in, rules_for

# The code that decides a verdict. The rest of the kit words it, shows it or stores it.
ENGINE_PARTS = ("core/*", "reading/*", "running/*", "checking/*")
STAFF_PARTS = (
    "sandbox/*",
    "in_order/*",
    "grader/choosing",
    "grader/hand_in",
    "course/source",
    *(f"authoring/{name}" for name in ("freezing", "hidden", "inputs", "meanings", "outlining", "plans")),
    *(f"authoring/{name}" for name in ("setups", "statements", "wishes")),
)
TO_LOOK_AT = (".png", ".jpg", ".gif", ".svg", ".pdf", ".md")
ONLY_WORDS = ("lessons", "own_code", "pictures", "refusal", "render", "report", "rewriting", "words")

_TEXT = r"""\"{3}(?s:.*?)\"{3}|'{3}(?s:.*?)'{3}|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'"""
_HINTS = r"^(?:MISTAKES|GUIDES) = \{$(?s:.*?)^\}|^def diagnose\((?s:.*?)(?=^\w|\Z)"
# A docstring, what names and words a mistake, and a comment. Any other text is matched only so that it is kept whole.
_INERT = re.compile(rf'(?:\A|(?<=:))\s*"{{3}}(?s:.*?)"{{3}}$|{_HINTS}| *#.*|({_TEXT})', re.M)


def _essence(source: str) -> list[str]:
    """Parsing would be surer, but takes half a second of every command."""
    return [line for line in _INERT.sub(lambda found: found[1] or "", source).split("\n") if line.strip()]


@cache
def _essence_of(path: Path) -> list[str]:
    return _essence(path.read_text(encoding="utf-8"))


@cache
def grader_digest() -> str:
    parts = [(ENGINE_FOLDER, part) for part in ENGINE_PARTS] + [(STAFF_FOLDER, part) for part in STAFF_PARTS]
    paths = (path for folder, part in parts for path in sorted(folder.glob(f"{part}.py")))
    return _digest([_essence_of(path) for path in paths if path.stem not in ONLY_WORDS])


def _digest(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


def how_it_is_run(course: Course, source: Source) -> Json:
    """A picture or a document beside the notebook counts only if code names it, or may pick it from a folder."""
    setup, code = rules_for(course, source), "\n".join(code_in(source.notebook))
    used = (name for name in setup.files if not name.endswith(TO_LOOK_AT) or name in code or "/" in name)
    files = {name: hashlib.sha256(setup.files[name]).hexdigest() for name in used}
    return setup._asdict() | {"files": files, "imports": ()}


def checks_digest(course: Course, homework: str, points: Mapping[str, float | None]) -> str:
    """Changes whenever a score might: with the grader's code, the notebook, the checks, the seed or the points."""
    source = read_source(course, homework)
    with blaming_own_files():
        files = check_files(course, source).needed_by([*outline_in(course, homework, True).entries, STAND_INS])
    # A model answer matters only where right results may come from it, and the lesson's words never do.
    gives_results = any(course.own_checks(homework).glob("*.py")) or source.autotest in source.text
    cells = [
        (cell["source"] if gives_results else source.solution.removed(cell["source"]), nbgrader_of(cell))
        for cell in source.notebook["cells"]
        if cell["cell_type"] == "code" or any(map(nbgrader_of(cell).get, ("grade", "solution", "task")))
    ]
    code = [*(_essence(text) for _, text in files.sources), *map(_essence_of, library_modules(files.trees))]
    seed = "" if source.is_plain else course.settings().seed
    return _digest([cells, code, seed, points, how_it_is_run(course, source), grader_digest()])
