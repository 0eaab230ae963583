"""Reads a homework's outline from its source notebook: the exercises, their stubs, and the test cells."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rubaengine.checking.own_tests import as_function
from rubaengine.core.calls import Fault
from rubaengine.core.exercise import HIDDEN
from rubaengine.core.kit import CHECKS
from rubaengine.core.outline import Outline, Target, TestCell, is_default_id
from rubaengine.core.refusal import Refusal
from rubaengine.core.syntax import (
    comment_keys,
    fingerprint,
    functions_in,
    outside_names,
    parameter_names,
    statement_keys,
)
from rubaengine.reading.document import Cell
from rubaengine.reading.handed_out import keys_of
from rubaengine.reading.header import FIELDS
from rubaengine.reading.whole_cells import Heading, as_a_function, heading_in

from ..course.source import IMPORT, KINDS, Json, Source, is_answer, is_test, nbgrader_of, points_of
from .meanings import needs_order
from .statements import (
    check_called,
    imports_the_kit,
    making,
    names_bound,
    names_used,
    nodes_in,
    own_lines,
    statements_in,
)

PRACTICE = re.compile(r"""\bpractice\(["']?(\w+)""")


def module_of(homework: str) -> str:
    return f"{CHECKS}.{re.sub(r'[^A-Za-z0-9_]|^(?=[0-9])', '_', homework)}"


def _setup_cell(source: Source) -> Json | None:
    return next((c for c in source.notebook["cells"] if c["cell_type"] == "code" and IMPORT.search(c["source"])), None)


@lru_cache(maxsize=32)
def module_in(source: Source) -> str:
    """From which the notebook imports `check`. A copy of another homework may still name that one's."""
    return str(IMPORT.findall(setup["source"])[0]) if (setup := _setup_cell(source)) else module_of(source.homework)


def _test_cell(
    source: Source, cell: Json, own: list[ast.stmt], defined: Sequence[str], with_hidden: bool, in_order: bool
) -> TestCell:
    """`defined` holds the names that the answer cells define, the nearest first."""
    name, text, public = nbgrader_of(cell)["grade_id"], cell["source"], source.hidden.removed(cell["source"])
    lead, lines = f"The test cell {name} in {source.label}", ast.unparse(ast.Module(own, []))
    if in_order:  # its lines are run as they stand, so only that it has some matters here
        is_only_checks = all(check_called(each.node) or (each.node and not own) for each in statements_in(text))
        lines = "" if is_only_checks and source.autotest not in text else "pass"
    if isinstance(test := as_function(lines), Fault):
        raise Refusal(f"{lead} cannot be compiled: {test.message}. Mend it.")
    used = [each for each in defined if each in test.uses or each in names_used(own_lines(text))]
    about = next((each for each in used if f"{name}_".startswith(f"{each}_")), next(iter(used), ""))
    parts, seen = ([part for node in nodes_in(each) if (part := check_called(node))] for each in (text, public))
    hidden = public != text or any(part == HIDDEN for _, part in parts)
    kept = tuple(part for part in parts if with_hidden or part in seen or part[1] == HIDDEN)
    return TestCell(name, nbgrader_of(cell)["points"], kept, public.strip(), lines, about, hidden)


def _test_cells(
    source: Source, cells: Sequence[Json], shared: set[str], with_hidden: bool, in_order: bool
) -> Iterator[TestCell]:
    """A test brings along what it needs from earlier cells, since a hand-in may have lost or changed those.

    That is all but the `shared` names, in which it must see the same as the answers do.
    """
    defined = {
        n: [b for node in nodes_in(c["source"]) for b in names_bound(node)] for n, c in enumerate(cells) if is_answer(c)
    }
    shared, earlier = shared.union(*defined.values()), list[ast.stmt]()
    for place, cell in enumerate(cells):
        own = (
            []
            if is_answer(cell)
            else own_lines(cell["source"] if with_hidden else source.hidden.removed(cell["source"]))
        )
        if is_test(cell):
            nearest = [name for n in sorted(defined, key=lambda n: (n > place, abs(n - place))) for name in defined[n]]
            yield _test_cell(
                source, cell, making(names_used(own), earlier, shared) + own, nearest, with_hidden, in_order
            )
        earlier += own


def _refuse_repeated_ids(source: Source, cells: Sequence[Json]) -> None:
    ids = Counter(own["grade_id"] for own in map(nbgrader_of, cells) if any(map(own.get, KINDS)))
    for name in (name for name, times in ids.items() if times > 1):
        remedy = "Give each its own, in nbgrader's Create Assignment panel."
        raise Refusal(f"{source.label} has {ids[name]} cells with the id {name}. {remedy}")


def _example_variables(examples: Sequence[Json], models: Sequence[ast.FunctionDef]) -> tuple[str, ...]:
    def is_for_use(node: ast.stmt) -> bool:
        """An answer may fairly use an example's functions, and what it makes with no input."""
        made = isinstance(node, ast.Assign) and isinstance(node.value, ast.Call) and not node.value.args
        return made or isinstance(node, ast.FunctionDef | ast.ClassDef)

    nodes = (node for cell in examples for node in nodes_in(cell["source"]) if not is_for_use(node))
    names = {name for node in nodes for name in names_bound(node)}.difference(*map(outside_names, models))
    return tuple(sorted(name for name in names if len(name) < 2 or not name.isupper()))


def stub_of(source: Source, cell: Json) -> str:
    """nbgrader empties an answer cell that has no marked region."""
    return source.solution.removed(cell["source"], "pass") if source.solution.begin in cell["source"] else ""


def with_stubs(source: Source) -> Json:
    """Much as students get it, and made far sooner than nbgrader makes that."""
    return {"cells": [c | {"source": stub_of(source, c)} if is_answer(c) else c for c in source.notebook["cells"]]}


def _as_handed_out(source: Source, cell: Json) -> Cell:
    text = stub_of(source, cell) if is_answer(cell) else source.hidden.removed(cell["source"])
    return Cell("code", text, "", is_answer=is_answer(cell))


def _plain_outline(source: Source) -> Outline:
    """Nothing in it is found by name."""
    tests, above = list[TestCell](), ""
    for cell in source.notebook["cells"]:
        if is_answer(cell):
            above = next((node.name for node in nodes_in(cell["source"]) if isinstance(node, ast.FunctionDef)), "")
        elif is_test(cell):
            name, public = nbgrader_of(cell)["grade_id"], source.hidden.removed(cell["source"])
            about = name if not is_default_id(name) else above or f"Test {len(tests) + 1}"
            tests.append(TestCell(name, points_of(cell) or 0, (), public.strip(), "", about, public != cell["source"]))
    answers = (cell for cell in source.notebook["cells"] if nbgrader_of(cell).get("solution") and not is_answer(cell))
    written = tuple(nbgrader_of(cell)["grade_id"] for cell in answers)
    empty = Outline(source.homework, module_of(source.homework), "", False, {}, {}, (), written, {}, {}, (), "")
    return empty._replace(tests=tuple(tests), beside=source.for_students, in_order=True, is_plain=True)


class _Other(NamedTuple):
    """A script, a variable or a class that is checked."""

    heading: Heading
    home: str  # the id of its cell
    stub: ast.FunctionDef | ast.ClassDef | None


def _other_targets(source: Source, cells: Sequence[Json]) -> Iterator[_Other]:
    checked = {part[0] for cell in cells for part in map(check_called, nodes_in(cell["source"])) if part}
    for cell in filter(is_answer, cells):
        home, stub = nbgrader_of(cell)["grade_id"], nodes_in(stub_of(source, cell))
        if heading := heading_in(cell["source"]):
            yield _Other(heading, home, as_a_function(heading, stub))
        for node in nodes_in(cell["source"]):
            if isinstance(node, ast.ClassDef) and node.name in checked:
                own = (each for each in stub if isinstance(each, ast.ClassDef) and each.name == node.name)
                yield _Other(Heading(Target.CLASS, node.name), home, next(own, None))


@lru_cache(maxsize=32)
def outline_of(source: Source, stood_in: frozenset[str] = frozenset(), with_hidden: bool = False) -> Outline:
    """`stood_in` names the functions that have a stand-in."""
    everything = source.notebook["cells"]
    _refuse_repeated_ids(source, everything)
    if source.is_plain:
        return _plain_outline(source)
    cells = [cell for cell in everything if cell["cell_type"] == "code"]
    answers = [cell for cell in cells if is_answer(cell)]
    given = [cell for cell in cells if nbgrader_of(cell).get("locked") and not is_test(cell) and not is_answer(cell)]
    header = next((c for c in cells if re.search(r"^student_id\s*=", c["source"], re.MULTILINE)), None)
    examples = [cell for cell in cells if cell not in (*answers, *given, header) and not is_test(cell)]
    setup, module = _setup_cell(source), module_in(source)

    homes = {nbgrader_of(cell)["grade_id"]: nodes_in(cell["source"]) for cell in answers}
    others = {each.heading.name: each for each in _other_targets(source, cells)}
    whole = {each.home for each in others.values() if each.heading.target != Target.CLASS}
    bodies = [body for home, body in homes.items() if home not in whole]
    models = {node.name: node for body in bodies for node in body if isinstance(node, ast.FunctionDef)}
    entry_of = {inner.name: name for name, node in models.items() for inner in functions_in(node)}
    entry_of |= {name: name for name in models}
    stubs = {
        node.name: node
        for cell in answers
        for node in functions_in(ast.Module(nodes_in(stub_of(source, cell)), []))
        if node.name in entry_of
    }

    supplied = {*stood_in, *FIELDS}
    parsed = [(cell in given, nodes_in(cell["source"])) for cell in cells if cell in given or cell in examples]
    lessons = [node for _, nodes in parsed for node in nodes]
    answered = {name for body in homes.values() for node in body for name in names_bound(node)}
    relied_on = making(names_used(node for body in homes.values() for node in body), lessons, supplied | answered)
    locked = [node for is_given, nodes in parsed for node in nodes if is_given and not imports_the_kit(node)]
    needed = [
        node for node in lessons if node in relied_on or (node in locked and supplied.isdisjoint(names_bound(node)))
    ]
    in_order = needs_order(source)
    tests = tuple(_test_cells(source, cells, supplied.union(*map(names_bound, relied_on)), with_hidden, in_order))

    names = [name for test in tests for name in (*(n for n, _ in test.parts), *models.keys() & {test.about})]
    names += [part[0] for cell in examples for node in nodes_in(cell["source"]) if (part := check_called(node))]
    names += [name for name in models if name in stubs and fingerprint(models[name]) != fingerprint(stubs[name])]
    entries = {name: entry_of.get(name, name) for name in (*names, *others)}
    entries |= {entry: entry for entry in entries.values()}
    inner = frozenset(entries.keys() - entries.values())

    functions = [node for node in locked if isinstance(node, ast.FunctionDef)]
    functions += [*stubs.values(), *(node for name, node in models.items() if name in entries)]
    keys = [key for name in models if name in stubs for _, key in statement_keys(stubs[name])]
    keys += [key for cell in answers for key in comment_keys(stub_of(source, cell))]
    return Outline(
        name=source.homework,
        module=module,
        setup=nbgrader_of(setup).get("grade_id", "") if setup else "",
        header=header is not None,
        entries=entries,
        homes={name: home for home, body in homes.items() for name in entries if models.get(name) in body}
        | {name: each.home for name, each in others.items()},
        tests=tests,
        written=tuple(
            nbgrader_of(c)["grade_id"] for c in everything if nbgrader_of(c).get("solution") and c not in answers
        ),
        stubs={name: fingerprint(node, inner) for name, node in stubs.items()}
        | {name: fingerprint(each.stub, inner) for name, each in others.items() if each.stub},
        functions={node.name: parameter_names(node) for node in functions}
        | {name: " ".join(each.heading.given) for name, each in others.items()},
        examples=_example_variables(examples, list(models.values())),
        given="\n".join(map(ast.unparse, needed)),
        stub_lines=" ".join(dict.fromkeys(keys)),
        handed_out=keys_of((_as_handed_out(source, cell) for cell in cells), answered, entries),
        warm_ups=" ".join(name for cell in examples for name in PRACTICE.findall(cell["source"])),
        targets={name: each.heading.target.value for name, each in others.items()},
        beside=source.for_students,
        in_order=in_order,
    )
