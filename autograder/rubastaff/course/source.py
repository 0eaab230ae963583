"""A source notebook as plain data, and the regions of its cells that students do not get."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from rubaengine.core.refusal import Refusal
from rubaengine.reading.text import decoded, unix_lines

from .folder import Course

Json = dict[str, Any]
KINDS = "grade", "solution", "task", "locked"  # of cell, in nbgrader's metadata


class Region(NamedTuple):
    begin: str
    end: str

    def marked(self, source: str) -> Iterator[tuple[str, bool]]:
        """Each line, and whether it is in a region, markers included."""
        inside = False
        for line in source.split("\n"):
            inside = inside or self.begin in line
            yield line, inside
            inside = inside and self.end not in line

    def removed(self, source: str, filler: str = "") -> str:
        """With `filler`, indented, where each region was."""
        lines = []
        for line, inside in self.marked(source):
            if not inside:
                lines.append(line)
            elif filler and self.begin in line:
                lines.append(line[: len(line) - len(line.lstrip())] + filler)
        return "\n".join(lines)


class Source(NamedTuple):
    homework: str
    label: str  # how messages refer to the file
    text: str  # JSON, in which each cell's source is one string
    solution: Region = Region("BEGIN SOLUTION", "END SOLUTION")
    hidden: Region = Region("BEGIN HIDDEN TESTS", "END HIDDEN TESTS")

    @property
    def notebook(self) -> Json:
        """A copy, which may be changed."""
        notebook: Json = json.loads(self.text)
        return notebook


def nbgrader_of(cell: Json) -> Json:
    metadata: Json = cell["metadata"].get("nbgrader", {})
    return metadata


def is_answer(cell: Json) -> bool:
    return cell["cell_type"] == "code" and bool(nbgrader_of(cell).get("solution"))


def is_test(cell: Json) -> bool:
    return cell["cell_type"] == "code" and bool(nbgrader_of(cell).get("grade")) and not is_answer(cell)


def points_of(cell: Json) -> float | None:
    own = nbgrader_of(cell)
    return own["points"] if own.get("grade") or own.get("task") else None


def is_marked_by_hand(cell: Json) -> bool:
    return points_of(cell) is not None and not is_test(cell)


def _tidied(cell: Json) -> Json:
    cell = cell | {"source": unix_lines("".join(cell["source"])), "metadata": dict(cell.get("metadata", {}))}
    own, kind = nbgrader_of(cell), cell["cell_type"]
    if any(map(own.get, KINDS)) and not isinstance(own.get("grade_id"), str):
        raise ValueError(f"a {kind} cell for nbgrader has no id")
    if own.get("grade") or own.get("task"):
        if not re.fullmatch(r"\d+(\.\d+)?", str(own.get("points")).strip()):
            raise ValueError(f"the cell {own['grade_id']} needs 0 or more points")
        own["points"] = float(own["points"]) if isinstance(own["points"], str) else own["points"]
    return cell


def read_notebook(path: Path) -> Json:
    try:
        notebook: Json = json.loads(decoded(path.read_bytes()))
        return notebook | {"cells": [_tidied(cell) for cell in notebook["cells"]]}
    except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        cause = str(error) if isinstance(error, OSError | ValueError) else "its cells are not as Jupyter saves them"
        remedy = "Mend or restore it; for one of the kit's, move it away and run `ruba init .`."
        raise Refusal(f"{path} cannot be read as a notebook ({cause:.100}). {remedy}") from None


def source_of(course: Course, homework: str, notebook: Json) -> Source:
    def region(section: str, kind: str, usual: Region) -> Region:
        return Region(
            *(course.option(section, f"{end}_{kind}_delimeter", text) for end, text in usual._asdict().items())
        )

    source = Source(homework, course.shown(course.notebook("source", homework)), json.dumps(notebook))
    return source._replace(
        solution=region("ClearSolutions", "solution", source.solution),
        hidden=region("ClearHiddenTests", "test", source.hidden),
    )


def read_source(course: Course, homework: str) -> Source:
    return source_of(course, homework, read_notebook(course.notebook("source", homework)))


def notebook_text(notebook: Json) -> str:
    """As Jupyter saves it."""
    cells = [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in notebook["cells"]]
    return json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
