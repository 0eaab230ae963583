"""Which function of a hand-in plays for its student."""

import ast
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rubaengine.checking.opening import Answers
from rubaengine.core.syntax import fingerprint, is_empty
from rubaengine.reading.answers import HandIn
from rubaengine.reading.document import Unreadable
from rubaengine.reading.header import header_of
from rubaengine.reading.needs import Unit, compiled
from rubaengine.reading.statements import Statement
from rubastaff.authoring.statements import nodes_in
from rubastaff.grader.choosing import pick_hand_in
from rubastaff.grader.own_work import name_of
from rubastaff.grader.process import Bench
from rubastaff.sandbox.client import Ready, ready

OWN_PLAYER, USUAL_PLAYER = "myMove", "getMove"


class Entry(NamedTuple):
    function: str = ""
    program: Ready | None = None
    why_not: str = ""
    header: dict[str, str] = {}  # noqa: RUF012 - never changed
    code: str = ""  # a digest, by which partners are known to have the same


@cache
def _examples(source: str) -> set[str]:
    nodes = nodes_in(source) if f"def {OWN_PLAYER}" in source else []
    return {fingerprint(node) for node in nodes if isinstance(node, ast.FunctionDef)}


def _own_player(hand_in: HandIn, sources: list[str]) -> Statement | None:
    """The last one that is not the notebook's example."""
    examples = set[str]().union(*map(_examples, sources))
    for statement in reversed(hand_in.statements):
        if name_of(statement) == OWN_PLAYER and statement.cell.kind == "code":
            node = statement.node
            if node is None or (
                isinstance(node, ast.FunctionDef) and not is_empty(node) and fingerprint(node) not in examples
            ):
                return statement
    return None


def entering(bench: Bench, folder: Path) -> Entry:
    try:
        hand_in = pick_hand_in(folder, bench.scheme.template, bench.scheme.outlines, bench.scheme.homework).hand_in
    except Unreadable as problem:
        return Entry(why_not=str(problem))
    header, usual = header_of(hand_in), hand_in.answers.get(USUAL_PLAYER)
    if own := _own_player(hand_in, bench.reader.sources):
        name, statement = OWN_PLAYER, own
    elif usual and not (usual.node and hand_in.outline.is_untouched(usual.node)):
        name, statement = USUAL_PLAYER, usual.statement
    else:
        return Entry(why_not=f"{USUAL_PLAYER} is not started.", header=header)
    if not isinstance(unit := compiled(statement), Unit):
        return Entry(name, why_not=f"Python cannot read {name}: {unit.message}.", header=header)
    program = Answers(hand_in, bench.checks, bench.workers.open).program(name, unit, frozenset({USUAL_PLAYER}))
    return Entry(name, ready(program), "", header, bench.reader.own_work(hand_in).code_digest)
