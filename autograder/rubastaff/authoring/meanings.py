"""Whether a homework with checks means to the grader, which finds answers by name, what it means to nbgrader."""

import ast
import builtins
from collections.abc import Collection
from pathlib import Path

from rubaengine.core.refusal import Refusal
from rubaengine.reading.document import SKIP

from ..course.folder import Course
from ..course.source import IMPORT, Json, Source, is_answer, is_test, points_of, read_notebook
from ..sandbox import EVERYTHING
from .statements import check_called, names_bound, names_used, nodes_in, own_lines


def _worth(notebook: Path) -> float:
    return sum(points_of(cell) or 0 for cell in read_notebook(notebook)["cells"])


def refuse_other_notebooks(course: Course, source: Source) -> None:
    """nbgrader counts the points of every notebook in the folder, and of the course's header and footer."""
    own = course.notebook("source", source.homework)
    if source.is_plain:
        if IMPORT.search(source.text) and EVERYTHING not in course.settings().homeworks[source.homework].allow:
            raise Refusal(f"{source.label} uses the kit's checks, so must be one notebook, {own.name}. Rename it.")
        return
    for other in sorted(own.parent.glob("[!.]*.ipynb")):
        if other != own and (points := _worth(other)):
            cause = f"{course.shown(other)} is worth {points:g} more points, but only {own.name} has checks"
            raise Refusal(f"{cause}. Move its cells into that, or move it out of {course.shown(own.parent)}.")
    for end in ("header", "footer"):
        if (name := course.option("IncludeHeaderFooter", end)) and (points := _worth(course.root / name)):
            cause = f"The course's {end}, {name}, is worth {points:g} more points, but only {own.name} has checks"
            raise Refusal(f"{cause}. Move its graded cells into that.")


def _only_asserts(node: ast.stmt, taken: Collection[str]) -> bool:
    """With what leads up to them. It changes nothing that an answer could meet."""
    match node:
        case ast.Assert() | ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Expr(ast.Call(ast.Name("print"), _, [])):
            return True
        case ast.Assign(targets):
            return all(isinstance(each, ast.Name) and each.id not in taken for each in targets)
        case ast.For(_, _, body, []):
            return all(_only_asserts(each, taken) for each in body)
    return check_called(node) is not None


def _is_simple(cell: Json, source: Source, taken: Collection[str]) -> bool:
    try:
        nodes = ast.parse(cell["source"]).body
    except (SyntaxError, ValueError):  # as a magic is
        return False
    is_special = source.autotest in cell["source"] or SKIP in cell["metadata"].get("tags", ())
    may_read_files = source.beside and own_lines(cell["source"])
    return not (is_special or may_read_files) and all(_only_asserts(node, taken) for node in nodes)


def needs_order(source: Source) -> bool:
    """The instructor's own tests are graded by name only where that is known to agree with running the notebook."""
    cells = [cell for cell in source.notebook["cells"] if cell["cell_type"] == "code"]
    answers = [node for cell in cells if is_answer(cell) for node in nodes_in(cell["source"])]
    taken = {*vars(builtins), *names_used(answers), *(name for node in answers for name in names_bound(node))}
    return not all(_is_simple(cell, source, taken) for cell in cells if is_test(cell))
