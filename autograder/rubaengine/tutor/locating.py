"""Finds a faulty line: one at which a small edit of the student's own code makes every public check pass."""

import ast
import marshal
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, takewhile
from types import CodeType
from typing import NamedTuple

from ..calls.records import Call, Outcome, Stop
from ..definitions import nested, statement_keys
from ..examine import first_finding
from ..exercise import Exercise
from ..outline import Outline
from ..results import Finding, Runner
from ..trial import Examiner
from .edits import ROUNDS, Edit, Spot, edits_at, spots_in, stopped_at
from .own_code import Own

# The search is bounded by counts and not by a clock, so the same code always gets the same line.
MOST_STEPS = 2_000_000
COST_OF_A_CALL, COST_OF_A_NODE, COST_OF_AN_EVENT = 350, 2, 300  # in steps, for the kit's own work
STEPS_TO_FINISH = 800_000  # the trial of an edit that is under way
STEPS_FOR_RIVALS = 600_000  # once one line is found, to look for others
FEW_EVENTS, FEW_REPEATS, MOST_SEEDS = 8, 250, 12
LEAST_STEPS = 1500  # that an edit may take on one case, however few the student's own code took


Patch = tuple[str, bytes]


class Place(NamedTuple):
    filename: str
    line: int
    is_gap: bool = False  # is something missing just after it?


class Sieve(NamedTuple):
    call: Call
    is_only_a_start: bool = False


class Spent(Exception):
    """The search has used all its steps."""


def _patch(own: Own, node: ast.FunctionDef) -> Patch | None:
    """None for an edit that is no Python, such as a break outside a loop."""
    try:
        module = compile(ast.Module([node], []), own.filename, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, TypeError):
        return None
    code = next(c for c in module.co_consts if isinstance(c, CodeType) and c.co_name == node.name)
    return node.name, marshal.dumps(code)


class Search:
    def __init__(self, exercise: Exercise, run: Runner, as_it_is: Patch) -> None:
        self.exercise, self._run, self.as_it_is, self.left = exercise, run, as_it_is, MOST_STEPS
        self._at_a_glance = replace(exercise, watches_failures=False, second_try=lambda call, outcome: None)
        self.sieves: list[Sieve] = []  # cases that earlier edits failed, the most telling first
        self._tallies: dict[str, object] = {}

    def runner(self, patch: Patch) -> Runner:
        def run(calls: Sequence[Call]) -> Iterator[Outcome]:
            for outcome in self._run([call._replace(patch=patch) for call in calls]):
                self.left -= COST_OF_A_CALL + outcome.steps + COST_OF_AN_EVENT * len(outcome.events)
                if outcome.fault and outcome.fault.kind in (Stop.MEMORY, Stop.TIME, Stop.BLOCKED, Stop.DIED):
                    self.left -= MOST_STEPS // 3
                if self.left < -STEPS_TO_FINISH:
                    raise Spent
                yield outcome

        return run

    def _finding(self, patch: Patch, call: Call) -> tuple[Outcome, Finding | None]:
        examiner = Examiner(self._at_a_glance, self.runner(patch))
        outcome = next(examiner.run([call]))
        return outcome, examiner.wrong_for_all(self.exercise.readings, call, outcome)

    def add_sieve(self, call: Call) -> None:
        """Many edits loop for ever, so none gets far more steps than the student's own code took."""
        if call.repeat > 2:  # the dearest kind, so it goes last, and after a shorter run of it
            repeats = dict.fromkeys((1, min(call.repeat, FEW_REPEATS), call.repeat))
            return self.sieves.extend(Sieve(call._replace(repeat=repeat)) for repeat in repeats)
        own, _ = self._finding(self.as_it_is, call._replace(steps=min(call.steps, MOST_STEPS // 8)))
        enough = call.steps // 8 if own.fault else 4 * own.steps  # a call that was stopped says little
        self.sieves.insert(0, Sieve(call._replace(steps=min(call.steps, max(LEAST_STEPS, enough)))))
        if len(own.events) > FEW_EVENTS and (start := self._early_failure(self.sieves[0].call, len(own.events))):
            self.sieves.insert(0, Sieve(start, is_only_a_start=True))

    def _early_failure(self, call: Call, events: int) -> Call | None:
        """A long case may go wrong near its start, with this seed or another. That will do to refuse most edits."""
        for most in takewhile(lambda most: most < events + FEW_EVENTS, (FEW_EVENTS * 2**n for n in count())):
            for start in (call._replace(seed=call.seed + n, events=most) for n in range(MOST_SEEDS)):
                if (finding := self._finding(self.as_it_is, start)[1]) and finding.failure.kind != Stop.STEPS:
                    return start._replace(events=most + 2)
        return None

    def _tally(self, call: Call) -> object:
        if (key := repr(call)) not in self._tallies:
            self._tallies[key] = self._finding(self.as_it_is, call)[0].tally
        return self._tallies[key]

    def mends(self, patch: Patch) -> bool:
        if self.left < 0:
            raise Spent
        for n, (call, is_only_a_start) in enumerate(self.sieves):
            outcome, finding = self._finding(patch, call)
            if call.repeat == FEW_REPEATS and outcome.tally == self._tally(call):
                return False  # it does just what it did before, so the long run would fail too
            if finding and not (is_only_a_start and finding.failure.kind == Stop.STEPS):
                if call.repeat <= 2 and not self.sieves[0].is_only_a_start:
                    self.sieves.insert(0, self.sieves.pop(n))
                return False
        finding = first_finding(self._at_a_glance, self.runner(patch))
        if finding and not finding.failure.is_unfinished:  # a later gap may not be filled yet
            self.add_sieve(finding.call)
            return False
        return True

    def as_taught(self, patch: Patch) -> bool:
        """Does it pass under the exercise's first reading? An edit that only makes it fit another is a poorer guide."""
        plain = replace(self._at_a_glance, other_readings=())
        return not self.exercise.other_readings or not first_finding(plain, self.runner(patch))


def _suspects(search: Search, own: Own, spots: Sequence[Spot], outline: Outline) -> set[ast.stmt]:
    """The student's own statements. Of many, only those that the failing case comes to."""
    given, apart = outline.stub_lines.split(), _of_other_exercises(own, search.exercise, outline)
    written = [node for node, key in statement_keys(own.node) if key not in given and node not in apart]
    if len(written) <= 8 or search.sieves[0].call.repeat > 2:
        return set(written)

    def outcome(node: ast.FunctionDef) -> Outcome | None:
        patch = _patch(own, node)
        return patch and next(search.runner(patch)([search.sieves[0].call]))._replace(steps=0)

    usual = outcome(own.node)
    return {node for node in written if outcome(stopped_at(spots, node)) != usual}


def _of_other_exercises(own: Own, exercise: Exercise, outline: Outline) -> set[ast.stmt]:
    """The statements that belong to an exercise nested in this one, or round it."""
    inner = {name: nested(own.node, name) for name in outline.inner}
    inside = {name: {each for each, _ in statement_keys(node)} for name, node in inner.items() if node}
    if exercise.name in inside:
        return {each for each, _ in statement_keys(own.node)} - inside[exercise.name]
    return set().union(*inside.values())


def _rounds(search: Search, functions: Sequence[Own], outline: Outline) -> Iterator[list[tuple[Own, Edit]]]:
    words = re.findall(r"'(\w+)'", repr(search.sieves[0].call.args))
    spots = {own: spots_in(own.node, list(dict.fromkeys(words))[:8]) for own in functions}
    likely = {own: _suspects(search, own, spots[own], outline) for own in functions}
    # A given line may have been changed, and one that never runs may be the very one that should.
    unlikely = {own: {node for node, _ in statement_keys(own.node)} - likely[own] for own in functions}
    for editors, wanted in (*((each, likely) for each in ROUNDS), (ROUNDS[0], unlikely)):
        edits = [(o, edit) for each in editors for o in functions for edit in edits_at(spots[o], each, wanted[o])]
        # Where several lines would do, the fault is most often in the last: the others can only make up for it.
        yield sorted(edits, key=lambda pair: -pair[1].line)


def _places(search: Search, case: Call, functions: Sequence[Own], outline: Outline) -> list[Place]:
    sizes = {own: sum(1 for _ in ast.walk(own.node)) for own in functions}
    places, poorer = list[Place](), list[Place]()
    with suppress(Spent):
        search.add_sieve(case)
        for edits in _rounds(search, functions, outline):
            for own, edit in edits:
                place = Place(own.filename, edit.line, edit.is_addition)
                if place[:2] in [known[:2] for known in places] or not (patch := _patch(own, edit.make())):
                    continue
                before = search.left = search.left - COST_OF_A_NODE * sizes[own]
                if search.mends(patch):
                    (places if search.as_taught(patch) else poorer).append(place)
                    search.left = min(search.left, STEPS_FOR_RIVALS - (before - search.left)) if places else search.left
            if places:
                break
    return places or list(dict.fromkeys(poorer))


def faulty_places(
    exercise: Exercise, run: Runner, case: Call, functions: Sequence[Own], outline: Outline
) -> list[Place]:
    """Where the smallest edits that mend it are; usually one place.

    `case` is one that fails, and `functions` starts with the answer itself.
    """
    with warnings.catch_warnings(action="ignore"):
        if not (functions and (as_it_is := _patch(functions[0], functions[0].node))):
            return []
        search = Search(exercise, run, as_it_is)
        return _places(search, case, functions, outline)
