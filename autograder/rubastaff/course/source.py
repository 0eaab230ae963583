"""A homework's source as plain data, and the regions of its cells that students do not get.

Several notebooks are joined into one, in which each cell's id starts with its own notebook's name.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rubaengine.core.kit import CHECKS
from rubaengine.core.refusal import Refusal
from rubaengine.reading.text import decoded, unix_lines

from .beside import files_beside, is_private, notebooks_of
from .folder import Course

Json = dict[str, Any]
IMPORT = re.compile(rf"(?:\b|(?<=\\n))(?:from|import) +({CHECKS}\.\w+)")  # in a cell, or in a notebook's JSON
PARTS, PART_OF = "ruba_notebooks", "ruba_notebook"  # in the metadata of a joined notebook, and of its cells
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
    beside: tuple[str, ...] = ()  # the paths of the other files in its folder, the private ones too
    is_plain: bool = False  # is it any nbgrader assignment, with none of the kit's checks?
    autotest: str = "AUTOTEST"

    @property
    def for_students(self) -> tuple[str, ...]:
        return tuple(name for name in self.beside if not is_private(name))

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


def is_locked(cell: Json) -> bool:
    """Does the course's version take the place of the student's?"""
    own = nbgrader_of(cell)
    return not own.get("solution") and any(map(own.get, ("grade", "locked", "task")))


def full_id(homework: str, notebook: str, cell: str) -> str:
    return cell if notebook == homework else f"{notebook}/{cell}"


def notebook_holding(homework: str, full: str) -> str:
    return full.rpartition("/")[0] or homework


def _with_id(cell: Json, name: Callable[[str], str], **more: str) -> Json:
    own, metadata = nbgrader_of(cell), {key: value for key, value in cell["metadata"].items() if key != PART_OF}
    renamed = {"nbgrader": own | {"grade_id": name(own["grade_id"])}} if own.get("grade_id") else {}
    return cell | {"metadata": metadata | renamed | more}


def joined(notebooks: Mapping[str, Json], homework: str) -> Json:
    if list(notebooks) == [homework]:
        return notebooks[homework]
    cells = [
        _with_id(cell, partial(full_id, homework, name), **{PART_OF: name})
        for name, notebook in notebooks.items()
        for cell in notebook["cells"]
    ]
    parts: Json = {name: notebook | {"cells": []} for name, notebook in notebooks.items()}
    return {"cells": cells, "metadata": {PARTS: parts}, "nbformat": 4, "nbformat_minor": 5}


def split(notebook: Json, homework: str) -> dict[str, Json]:
    """By name. A cell that was added since they were joined goes with the one above it."""
    if PARTS not in notebook.get("metadata", {}):
        return {homework: notebook}
    parts: dict[str, Json] = {name: own | {"cells": []} for name, own in notebook["metadata"][PARTS].items()}
    name = next(iter(parts))
    for cell in notebook["cells"]:
        name = cell["metadata"].get(PART_OF, name)
        own = _with_id(cell, lambda full: full.rpartition("/")[2])
        has_ids = parts[name].get("nbformat_minor", 0) >= 5
        parts[name]["cells"].append({key: value for key, value in own.items() if key != "id" or has_ids})
    return parts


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
        notebook: Json = {"metadata": {}} | json.loads(decoded(path.read_bytes()))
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
        autotest=course.option("InstantiateTests", "autotest_delimiter", source.autotest),
    )


def has_checks(course: Course, homework: str) -> bool:
    path = course.notebook("source", homework)
    return path.is_file() and (course.own_checks(homework).is_dir() or bool(IMPORT.search(decoded(path.read_bytes()))))


def _with_header_and_footer(course: Course, notebook: Json) -> Json:
    names = (course.option("IncludeHeaderFooter", end) for end in ("header", "footer"))
    header, footer = (list(read_notebook(course.root / name)["cells"] if name else ()) for name in names)
    for number, cell in enumerate((*header, *footer)):
        cell.pop("id", None)
        cell.update({"id": f"included-{number}"} if notebook.get("nbformat_minor", 0) >= 5 else {})
    return notebook | {"cells": [*header, *notebook["cells"], *footer]}


def read_source(course: Course, homework: str) -> Source:
    paths, files = notebooks_of(course, homework), files_beside(course, homework)
    if is_plain := bool(paths) and not has_checks(course, homework):
        notebooks = {path.stem: _with_header_and_footer(course, read_notebook(path)) for path in paths}
    else:
        notebooks = {homework: read_notebook(course.notebook("source", homework))}
    source = source_of(course, homework, joined(notebooks, homework))
    label = course.shown(paths[0] if len(paths) == 1 else paths[0].parent) if is_plain else source.label
    beside = tuple(name for name in files if name not in (f"{each}.ipynb" for each in notebooks))
    return source._replace(label=label, beside=beside, is_plain=is_plain)


def notebook_text(notebook: Json) -> str:
    """As Jupyter saves it."""
    cells = [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in notebook["cells"]]
    return json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
