"""A file as a list of cells. A .py file is one cell. What a file holds decides its type, not its name."""

import json
import re
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path
from typing import Any, NamedTuple

from ..core.plain import plain_text
from ..core.results import Status
from .ipython import uncommented, without_prompts
from .packed import without_packed
from .text import decoded, unix_lines

MOST_BYTES = 50 * 10**6
MOST_SOURCE = 10**6  # characters in all cells together; outputs do not count
MOST_LINES = 20_000
MOST_NESTING = 100
KERNELS = ("python3", "python")  # JupyterLab's, and the one on a course's site
SKIP = "skip-execution"
NOTICE = "ruba_notice"  # in the metadata of a cell that was made from the course's settings

_SIDE = r"((?:(?![<|=>]{7}).*\n)*)"
_CONFLICT = re.compile(
    rf"^<{{7}}.*\n{_SIDE}(?:\|{{7}}.*\n(?:(?!={{7}}).*\n)*)?={{7}}\n{_SIDE}>{{7}}.*\n?", re.MULTILINE
)
_IMAGE = re.compile(r'\A<img src="(data:image/svg\+xml;base64,[\w+/=]+)"', re.A)  # in an img, no script of an SVG runs

AGAIN = "Save the notebook again in JupyterLab, and hand in that .ipynb file."
FOREIGN = {
    b"%PDF": "a PDF",
    b"PK\3\4": "a zip archive or a Word document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "a rich text document",
    b"\xd0\xcf\x11\xe0": "a Word document",
    b"\x1f\x8b": "a compressed archive",
}


class Unreadable(Exception):
    """The message names the file, the cause and the remedy."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


class Cell(NamedTuple):
    kind: str  # "code", "markdown" or "raw"
    source: str
    label: str  # how messages refer to it
    grade_id: str = ""
    is_test: bool = False  # one of the course's, and not the student's own code
    pictures: tuple[str, ...] = ()  # pasted into a text cell, each as a data: address
    is_notice: bool = False  # was it made from the course's settings?
    plots: tuple[str, ...] = ()  # the pictures in its saved outputs, likewise
    is_answer: bool = False  # one of the course's, to be filled in
    is_skipped: bool = False  # has it the tag by which nbgrader does not run it?


class Document(NamedTuple):
    name: str
    cells: tuple[Cell, ...]
    is_notebook: bool
    notes: tuple[str, ...] = ()
    python: tuple[int, ...] = ()  # the version that last ran it, if the file says


def read_document(path: Path) -> Document:
    name = plain_text(path.name)
    try:
        if not path.is_file():
            raise Unreadable(
                Status.NO_FILE, f"There is no file called {plain_text(str(path))}. Check its name and folder."
            )
        if path.stat().st_size > MOST_BYTES:
            remedy = "Clear its outputs (Edit > Clear Outputs of All Cells), save it and hand it in again."
            raise Unreadable(Status.TOO_LARGE, f"{name} is larger than the limit of {MOST_BYTES // 10**6} MB. {remedy}")
        data = path.read_bytes()
    except OSError as error:
        raise Unreadable(Status.NO_FILE, f"{name} cannot be opened: {error.strerror}. Check its permissions.") from None
    return parse_document(name, data)


def _text_of(data: bytes) -> str:
    """As Python would read it, which heeds a line that names the encoding."""
    try:
        return decoded(decode_source(data).encode())
    except (SyntaxError, UnicodeError, LookupError):
        return decoded(data)


def parse_document(name: str, data: bytes) -> Document:
    kind = next((kind for start, kind in FOREIGN.items() if data.startswith(start)), "")
    text = "" if kind else _text_of(data)
    start = text.lstrip()[:200].lower()
    if start.startswith(("<!doctype", "<html", "<?xml")):
        kind = "a web page"
    if kind or "\0" in text[:2000]:
        raise Unreadable(Status.WRONG_TYPE, f"{name} is {kind or 'not text'}, not a notebook or a .py file. {AGAIN}")
    if not start:
        raise Unreadable(Status.EMPTY_FILE, f"{name} is empty. {AGAIN}")
    notes = [] if data.decode("utf-8", "replace").encode() == data else [f"{name} is not UTF-8, but could be read."]
    if re.match(r'\{\s*("|\}|<{7}|$)', start):
        has_conflict = "<<<<<<<" in text and _CONFLICT.search(text)
        document = _merged(name, text, notes) if has_conflict else _notebook(name, text, notes)
    else:
        script = without_prompts(uncommented(without_packed(text)))
        document = Document(name, (Cell("code", script, name),), False, tuple(notes))
    sources = [cell.source for cell in document.cells]
    if sum(map(len, sources)) > MOST_SOURCE or sum(s.count("\n") + 1 for s in sources) > MOST_LINES:
        limit = f"{MOST_LINES:,} lines or {MOST_SOURCE:,} characters"
        raise Unreadable(
            Status.TOO_LARGE, f"{name} holds more than the limit of {limit}. Delete what was pasted in by accident."
        )
    return document


def _nested_too_deeply(value: Any) -> bool:
    level = [value]
    for _ in range(MOST_NESTING):
        inside = (x for item in level for x in (item.values() if isinstance(item, dict) else item))
        level = [x for x in inside if isinstance(x, dict | list)]
    return bool(level)


def _mapping(value: object, key: str) -> dict[str, Any]:
    inner = value.get(key) if isinstance(value, dict) else None
    return inner if isinstance(inner, dict) else {}


def _merged(name: str, text: str, notes: list[str]) -> Document:
    """Two partners' copies mostly clash over outputs alone, and then either side will do."""
    ours, theirs = (_notebook(name, _CONFLICT.sub(side, text), notes) for side in (r"\1", r"\2"))
    if [cell.source for cell in ours.cells] != [cell.source for cell in theirs.cells]:
        cause = f"{name} holds a merge conflict (<<<<<<<) between two different versions of a cell"
        raise Unreadable(Status.DAMAGED, f"{cause}. Keep one of them, and hand the notebook in again.")
    return ours._replace(notes=(*ours.notes, f"{name} holds a merge conflict, but both sides have the same work."))


def _notebook(name: str, text: str, notes: list[str]) -> Document:
    try:
        notebook = json.loads(text, strict=False)
        too_deep = _nested_too_deeply(notebook)
    except RecursionError:
        too_deep = True
    except ValueError as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise Unreadable(Status.DAMAGED, f"{name} is cut off or damaged: its JSON breaks{place}. {AGAIN}") from None
    if too_deep:
        raise Unreadable(Status.TOO_LARGE, f"{name} is nested deeper than the limit of {MOST_NESTING} levels. {AGAIN}")
    entries = notebook.get("cells")
    sheets = notebook.get("worksheets")
    if entries is None and isinstance(sheets, list) and sheets and isinstance(sheets[0], dict):
        entries = sheets[0].get("cells")  # notebook format 3
    if not isinstance(entries, list):
        raise Unreadable(Status.DAMAGED, f"{name} is JSON, but not a notebook: it has no cells. {AGAIN}")
    cells = tuple(_cell(entry, number) for number, entry in enumerate(entries, 1) if isinstance(entry, dict))
    version = re.match(r"(\d)\.(\d\d?)", str(_mapping(_mapping(notebook, "metadata"), "language_info").get("version")))
    python = tuple(map(int, version.groups())) if version else ()
    return Document(name, cells, True, (*notes, *_metadata_notes(notebook, entries)), python)


def _joined(data: object) -> str:
    return "".join(map(str, data)) if isinstance(data, list) else str(data)


def _pictures_in(bundle: dict[str, Any]) -> Iterator[str]:
    """Only kinds of picture that can hold no script."""
    for kind in ("image/png", "image/jpeg", "image/gif", "image/webp"):
        if re.fullmatch(r"[\w+/=]+", text := _joined(bundle.get(kind, "")).replace("\n", ""), re.A):
            yield f"data:{kind};base64,{text}"


def _pictures(entry: dict[str, Any]) -> Iterator[str]:
    attachments = _mapping(entry, "attachments")
    return (picture for name in attachments for picture in _pictures_in(_mapping(attachments, name)))


def _plots(entry: dict[str, Any]) -> Iterator[str]:
    outputs = entry.get("outputs")
    for bundle in (_mapping(output, "data") for output in (outputs if isinstance(outputs, list) else ())):
        yield from _pictures_in(bundle)
        yield from _IMAGE.findall(_joined(bundle.get("text/html", "")))


def _cell(entry: dict[str, Any], number: int) -> Cell:
    source = entry.get("source", entry.get("input"))
    lines = [line for line in (source if isinstance(source, list) else [source]) if isinstance(line, str)]
    # Some tools write a cell's lines without their line ends.
    text = ("" if any("\n" in line or "\r" in line for line in lines) else "\n").join(lines)
    nbgrader = _mapping(_mapping(entry, "metadata"), "nbgrader")
    grade_id = nbgrader.get("grade_id")
    kind = entry["cell_type"] if entry.get("cell_type") in ("markdown", "raw") else "code"
    text = plain_text(unix_lines(without_packed(text)), MOST_SOURCE + 1)
    return Cell(
        kind,
        without_prompts(text) if kind == "code" else text,
        f"cell {number}",
        grade_id if isinstance(grade_id, str) else "",
        bool(nbgrader.get("grade") and not nbgrader.get("solution")),
        tuple(_pictures(entry)),
        kind == "markdown" and NOTICE in _mapping(entry, "metadata"),
        tuple(_plots(entry)),
        bool(nbgrader.get("solution")),
        SKIP in str(_mapping(entry, "metadata").get("tags")),
    )


def _metadata_notes(notebook: dict[str, Any], entries: list[Any]) -> list[str]:
    metadata = [_mapping(entry, "metadata") for entry in entries]
    own = _mapping(notebook, "metadata")
    findings = {
        "Some cells have old nbgrader metadata, which was ignored.": any(
            _mapping(m, "nbgrader") and _mapping(m, "nbgrader").get("schema_version") != 3 for m in metadata
        ),
        "Some cells are tagged to be skipped. Every check was run all the same.": any(
            isinstance(m.get("tags"), list) and SKIP in m["tags"] for m in metadata
        ),
        "The notebook was saved by another editor or for another kernel. The course's Python was used.": (
            _mapping(own, "kernelspec").get("name", "python3") not in KERNELS or "colab" in own or "vscode" in own
        ),
    }
    return [note for note, found in findings.items() if found]
