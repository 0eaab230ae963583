"""Reads a homework's outline from its source notebook: the exercises, their stubs, and the test cells."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rubacheck.plan import cast_of
from rubaengine.calls.guard import CHECKS, KIT
from rubaengine.calls.records import Fault
from rubaengine.definitions import fingerprint, functions_in, outside_names, parameter_names
from rubaengine.exercise import HIDDEN
from rubaengine.loading import stood_in_for
from rubaengine.outline import Outline, TestCell
from rubaengine.own_tests import as_function
from rubaengine.reader.document import Cell
from rubaengine.reader.statements import Statement, statements
from rubaengine.refusal import Refusal

from .source import Json, Source, is_answer, is_test, nbgrader_of

IMPORT = re.compile(rf"\b(?:from|import) +({CHECKS}\.\w+)")


def module_of(homework: str) -> str:
    return f"{CHECKS}.{re.sub(r'[^A-Za-z0-9_]|^(?=[0-9])', '_', homework)}"


def _statements(source: str) -> list[Statement]:
    return statements(Cell("code", source, ""), [])


def _tree(source: str) -> ast.Module:
    """Without what cannot be read."""
    return ast.Module([statement.node for statement in _statements(source) if statement.node], [])


def _bound(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    return [name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)]


def _check_called(node: ast.stmt | None) -> tuple[str, str] | None:
    """The exercise and the part."""
    match node:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)) | ast.Name(name), *rest], keywords)):
            parts = [*rest, *(keyword.value for keyword in keywords)]
            if all(isinstance(part, ast.Constant) for part in parts):
                return name, next((str(part.value) for part in parts if isinstance(part, ast.Constant)), "")
        case ast.Expr(ast.Call(ast.Name("check_hidden"), [_, ast.Constant(str(name))])):
            return name, HIDDEN
    return None


def _imports_the_kit(node: ast.stmt | None) -> bool:
    match node:
        case ast.ImportFrom(str(module)) | ast.Import([ast.alias(module)]):
            return module.partition(".")[0] in KIT
    return False


def _own_lines(found: Sequence[Statement]) -> str:
    def is_plumbing(node: ast.stmt | None) -> bool:
        imported = isinstance(node, ast.ImportFrom) and node.names[0].name in ("check", "check_hidden", "checkFile")
        return imported or _check_called(node) is not None

    own = "\n".join(ast.unparse(s.node) for s in found if s.node and not is_plumbing(s.node))
    return "" if own == "pass" else own


def _test_cell(source: Source, cell: Json, defined: Sequence[str], with_hidden: bool) -> TestCell:
    """`defined` holds the names that the answer cells define, the nearest first."""
    name, public = nbgrader_of(cell)["grade_id"], source.hidden.removed(cell["source"])
    found, lead = _statements(cell["source"]), f"The test cell {name} in {source.label}"
    if broken := next((statement for statement in found if statement.node is None), None):
        raise Refusal(f"{lead} has a line that Python cannot read: line {broken.first}. Mend it.")
    test = as_function(_own_lines(found))
    if isinstance(test, Fault):
        raise Refusal(f"{lead} cannot be compiled: {test.message}. Mend it.")
    used = [each for each in defined if each in test.uses]
    about = next((each for each in used if f"{name}_".startswith(f"{each}_")), next(iter(used), ""))
    parts = [part for statement in found if (part := _check_called(statement.node))]
    shown = found if with_hidden else _statements(public)
    seen = [part for statement in shown if (part := _check_called(statement.node))]
    hidden = public != cell["source"] or any(part == HIDDEN for _, part in parts)
    kept = tuple(part for part in parts if part in seen or part[1] == HIDDEN)
    return TestCell(name, nbgrader_of(cell)["points"], kept, public.strip(), _own_lines(shown), about, hidden)


def _test_cells(source: Source, cells: Sequence[Json], with_hidden: bool) -> Iterator[TestCell]:
    defined = {
        n: [b for node in _tree(c["source"]).body for b in _bound(node)] for n, c in enumerate(cells) if is_answer(c)
    }
    for place, cell in enumerate(cells):
        if is_test(cell):
            nearest = sorted(defined, key=lambda n: (n > place, abs(n - place)))
            yield _test_cell(source, cell, [name for n in nearest for name in defined[n]], with_hidden)


def _example_variables(examples: Sequence[Json], models: Sequence[ast.FunctionDef]) -> tuple[str, ...]:
    def is_for_use(node: ast.stmt) -> bool:
        """An answer may fairly use an example's functions, and what it makes with no input, such as a new deck."""
        made = isinstance(node, ast.Assign) and isinstance(node.value, ast.Call) and not node.value.args
        return made or isinstance(node, ast.FunctionDef | ast.ClassDef)

    nodes = (node for cell in examples for node in _tree(cell["source"]).body if not is_for_use(node))
    names = {name for node in nodes for name in _bound(node)}.difference(*map(outside_names, models))
    return tuple(sorted(name for name in names if len(name) < 2 or not name.isupper()))


def stub_of(source: Source, cell: Json) -> str:
    """nbgrader empties an answer cell that has no marked region."""
    return source.solution.removed(cell["source"], "pass") if source.solution.begin in cell["source"] else ""


@lru_cache(maxsize=32)
def outline_of(source: Source, with_hidden: bool = False) -> Outline:
    everything = source.notebook["cells"]
    cells = [cell for cell in everything if cell["cell_type"] == "code"]
    answers = [cell for cell in cells if is_answer(cell)]
    given = [cell for cell in cells if nbgrader_of(cell).get("locked") and not is_test(cell) and not is_answer(cell)]
    header = next((c for c in cells if re.search(r"^student_id\s*=", c["source"], re.MULTILINE)), None)
    examples = [cell for cell in cells if cell not in (*answers, *given, header) and not is_test(cell)]
    setup = next((cell for cell in cells if IMPORT.search(cell["source"])), None)

    homes = {nbgrader_of(cell)["grade_id"]: _tree(cell["source"]).body for cell in answers}
    models = {node.name: node for body in homes.values() for node in body if isinstance(node, ast.FunctionDef)}
    entry_of = {inner.name: name for name, node in models.items() for inner in functions_in(node)}
    entry_of |= {name: name for name in models}
    stubs = {node.name: node for cell in answers for node in functions_in(_tree(stub_of(source, cell)))}
    tests = tuple(_test_cells(source, cells, with_hidden))

    names = [name for test in tests for name in (*(n for n, _ in test.parts), *models.keys() & {test.about})]
    names += [part[0] for cell in examples for node in _tree(cell["source"]).body if (part := _check_called(node))]
    names += [name for name in models if name in stubs and fingerprint(models[name]) != fingerprint(stubs[name])]
    entries = {name: entry_of.get(name, name) for name in names}
    entries |= {entry: entry for entry in entries.values()}
    inner = frozenset(entries.keys() - entries.values())

    code = [s for cell in given for s in _statements(source.hidden.removed(cell["source"]))]
    functions = [s.node for s in code if isinstance(s.node, ast.FunctionDef)]
    functions += [*stubs.values(), *(node for name, node in models.items() if name in entries)]
    module = IMPORT.findall(setup["source"])[0] if setup else module_of(source.homework)
    supplied = stood_in_for(cast_of(module))  # these answer an earlier homework, whose handout has this outline too
    needed = [s.text for s in code if s.node and not _imports_the_kit(s.node) and supplied.isdisjoint(_bound(s.node))]
    return Outline(
        name=source.homework,
        module=module,
        setup=nbgrader_of(setup).get("grade_id", "") if setup else "",
        header=header is not None,
        entries=entries,
        homes={name: home for home, body in homes.items() for name in entries if models.get(name) in body},
        tests=tests,
        written=tuple(
            nbgrader_of(c)["grade_id"] for c in everything if nbgrader_of(c).get("solution") and c not in answers
        ),
        stubs={name: fingerprint(node, inner) for name, node in stubs.items()},
        functions={node.name: parameter_names(node) for node in functions},
        examples=_example_variables(examples, list(models.values())),
        given="\n".join(dict.fromkeys(needed)),
    )


def bare_outline(homework: str) -> Outline:
    """For a homework whose notebook cannot be read, so that it does not hold up the others."""
    return Outline(homework, module_of(homework), "", False, {}, {}, (), (), {}, {}, (), "")
