"""What an assignment can mean to nbgrader that the kit's grader does not do. Grading it would give wrong scores."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rubaengine.checking.opening import Answers
from rubaengine.checking.own_tests import own_failure
from rubaengine.core.outline import TestCell
from rubaengine.core.refusal import Refusal

from ..course.folder import Course
from ..course.source import Json, Source, is_test, nbgrader_of, points_of, read_notebook
from .statements import names_bound, statements_in

USE_ASSERT = "Write it as `assert` lines"
# The other magics and shell lines may hold the test itself, and the grader runs none of them.
_MAGIC = re.compile(r"\s*(?:[\w, ]+=\s*)?(?:!(?!=)|%(?!%time\b|matplotlib\b|load_ext\b|autoreload\b|config\b))")
_TO_STDERR = re.compile(
    r"(\w+\.)?stderr\.write(lines)?|(warnings\.)?warn|(traceback\.)?print_exc(eption)?|unittest\.main"
    r"|(logging|log|logger)\.(warning|error|critical|exception)"
)
_NO_NUMBER = """
lastValue = ({})
assert not hasattr(lastValue, "__float__") or hasattr(lastValue, "__len__")
"""


def _worth(notebook: Path) -> float:
    return sum(points_of(cell) or 0 for cell in read_notebook(notebook)["cells"])


def refuse_other_notebooks(course: Course, homework: str) -> None:
    """nbgrader counts the points of every notebook in the folder, and of the course's header and footer."""
    own = course.notebook("source", homework)
    for other in sorted(own.parent.glob("[!.]*.ipynb")):
        if other != own and (points := _worth(other)):
            cause = f"{course.shown(other)} is worth {points:g} more points, but the kit grades only {own.name}"
            raise Refusal(f"{cause}. Move its cells into that, or move it out of {course.shown(own.parent)}.")
    for end in ("header", "footer"):
        if (name := course.option("IncludeHeaderFooter", end)) and (points := _worth(course.root / name)):
            cause = f"The course's {end}, {name}, is worth {points:g} more points, but the kit grades only {own.name}"
            raise Refusal(f"{cause}. Move its graded cells into that.")


def _is_python(source: str) -> bool:
    try:
        compile(source, "", "exec", ast.PyCF_ONLY_AST)
    except SyntaxError:
        return False
    return True


def _writes_to_stderr(call: ast.Call) -> bool:
    name, keywords = ast.unparse(call.func), {each.arg: ast.unparse(each.value) for each in call.keywords}
    runs_tests = name.endswith("TextTestRunner") and not (call.args or "stream" in keywords)
    return bool(_TO_STDERR.fullmatch(name)) or keywords.get("file", "").endswith("stderr") or runs_tests


def _unmet(cell: Json, test: TestCell) -> Iterator[str]:
    if "skip-execution" in cell["metadata"].get("tags", ()):
        yield "has the tag skip-execution, for which nbgrader gives its points to everyone. Remove the tag"
    for line in filter(_MAGIC.match, () if _is_python(cell["source"]) else cell["source"].split("\n")):
        yield f"has the line `{line.strip():.80}`, and the kit's grader runs no magics or shell lines. {USE_ASSERT}"
    for call in (node for node in ast.walk(ast.parse(test.own)) if isinstance(node, ast.Call)):
        if _writes_to_stderr(call):
            cause = f"writes to stderr, in `{ast.unparse(call):.80}`"
            yield f"{cause}. nbgrader takes that for a failure, and the kit's grader does not. {USE_ASSERT}"


def _graded_cells(source: Source, tests: Sequence[TestCell]) -> Iterator[tuple[Json, TestCell]]:
    cells = {nbgrader_of(cell)["grade_id"]: cell for cell in source.notebook["cells"] if is_test(cell)}
    return ((cells[test.id], test) for test in tests if test.points)


def refuse_unmet_meanings(course: Course, source: Source, tests: Sequence[TestCell]) -> None:
    """Those that show without running anything. `tests` hold their hidden lines."""
    marker = course.option("InstantiateTests", "autotest_delimiter", "AUTOTEST")
    for cell in filter(is_test, source.notebook["cells"]):
        for line in (line.strip() for line in cell["source"].split("\n")):
            if line.startswith("#") and marker in line:
                lead = f"The test cell {nbgrader_of(cell)['grade_id']} in {source.label} has the line `{line:.80}`"
                raise Refusal(f"{lead}. nbgrader makes tests from that, and the kit's grader does not. {USE_ASSERT}.")
    for cell, test in _graded_cells(source, tests):
        for trouble in _unmet(cell, test):
            raise Refusal(f"The test cell {test.id} in {source.label} {trouble}.")


def _last_value(cell: Json, test: TestCell) -> ast.expr | None:
    """What Jupyter would show under the cell, if that comes from the instructor's own lines."""
    last, own = statements_in(cell["source"])[-1:], ast.parse(test.own).body
    if not (last and own and isinstance(node := last[0].node, ast.Expr) and ast.dump(node) == ast.dump(own[-1])):
        return None
    return None if re.search(r";\s*(#[^\n'\"]*)?$", last[0].text) else node.value


def _values_of(name: str, code: ast.AST) -> Iterator[ast.expr]:
    """All that the test's own code assigns to this variable, or returns from this function."""
    for node in ast.walk(code):
        if isinstance(node, ast.Assign | ast.AugAssign) and name in names_bound(node):
            yield node.value
        elif isinstance(node, ast.FunctionDef) and node.name == name:
            yield from (each.value for each in ast.walk(node) if isinstance(each, ast.Return) and each.value)


def _may_be_a_number(value: ast.expr, code: ast.AST, followed: frozenset[str] = frozenset()) -> bool:
    """For a wrong answer, whatever it is for the model's."""
    match value:
        case ast.Constant(constant):
            return isinstance(constant, int | float)
        case ast.IfExp(_, first, second):
            return any(_may_be_a_number(each, code, followed) for each in (first, second))
        case ast.BoolOp(_, values):
            return any(_may_be_a_number(each, code, followed) for each in values)
        case ast.Name(name) | ast.Call(ast.Name(name)) if name not in followed:
            return any(_may_be_a_number(each, code, followed | {name}) for each in _values_of(name, code))
    return False


def refuse_partial_credit(source: Source, model: Answers) -> None:
    """The model answer has passed every test, so a test that now fails does so by its last value."""
    for cell, test in _graded_cells(source, model.checks.outline.tests):
        if (value := _last_value(cell, test)) is None:
            continue
        code, line = ast.parse(test.own), ast.unparse(value)
        probe = test._replace(own="\n".join(map(ast.unparse, code.body[:-1])) + _NO_NUMBER.format(line))
        if _may_be_a_number(value, code) or own_failure(probe, model):
            raise Refusal(
                f"The test cell {test.id} in {source.label} ends with `{line:.80}`, which gives a number, True or "
                "False. nbgrader takes a number there for partial credit, but the kit's grader looks only for an "
                f"error, so a wrong answer would earn every point. {USE_ASSERT}, with a cell for each share of the "
                "points. If the value means nothing, end its line with a semicolon."
            )
