"""Looks for better versions of an answer, a few small edits away. The most promising is always edited next."""

import ast
import heapq
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from math import inf
from typing import NamedTuple

from ..checking.own_code import Own, lines_of_others, patch_for
from ..core.calls import Call, Fault, Patch
from ..core.errors import Cause, causes_of
from ..core.outline import Outline
from ..core.syntax import statement_keys
from .edits import ROUNDS, Edit, Editor, Spot, edits_at, spots_in
from .trying import CHEAP, MOST_STEPS, Bench, Case, Mark, Spent

MOST_EDITS = 4
COST_OF_A_NODE = 1.5  # in steps, for compiling it
COST_OF_AN_EDIT = 100  # for making it
STEPS_FOR_RIVALS = 400_000  # once a cure is found, to look for others
# A version's score is about 1 if it passes the panel. It gets this much more:
A_PART = 0.2  # for each further part that it passes
ALL_LINES = 0.4  # if all of the student's lines run, since a true cure leaves none idle
# These are weighed against the costs of the rounds of edits.
GAIN, MOST_GAIN = 6.0, 2.6  # for a score that is higher by 1; even so, the answer itself gets its likelier edits
ANOTHER_EDIT = 0.8
GIVEN_LINE, AT_THE_ERROR = 3.0, -1.2
POORER_READING = 3.0
WAIT, FATIGUE = 1.0, 5.0  # before a version is edited again; the second, by the time that this has had all the steps
LIKELY = 1.5  # an edit that costs no more is followed up even if it brings the result no nearer


class Place(NamedTuple):
    filename: str
    line: int
    is_gap: bool = False  # is something missing just after it?


class Step(NamedTuple):
    """One edit on the way to a version."""

    places: tuple[Place, ...]  # two, if lines change places
    cost: float
    is_sure: bool = False  # does it cure a slip that is never meant?


class Sweep(NamedTuple):
    """One round of edits, on some lines of one version."""

    cost: float
    editors: Sequence[Editor]
    lines: Mapping[Own, Collection[int]]


class Version(NamedTuple):
    functions: Mapping[Own, ast.FunctionDef]
    patch: Patch
    steps: tuple[Step, ...]
    cases: Sequence[Case]  # the panel, and then those that refused the versions before it
    marks: Sequence[Mark]
    parts: int = 0  # how many more it passes than the answer does
    is_cure: bool = False

    @property
    def cost(self) -> float:
        return sum(step.cost + ANOTHER_EDIT for step in self.steps)

    @property
    def probe(self) -> int:
        """The first case that it fails, or else the last."""
        return next((n for n, mark in enumerate(self.marks) if mark.failure), len(self.marks) - 1)

    @property
    def lines(self) -> frozenset[tuple[str, int]]:
        return frozenset(place[:2] for step in self.steps for place in step.places)


class Search:
    def __init__(self, bench: Bench, functions: Sequence[Own], outline: Outline, shown: Call, part: int) -> None:
        self.bench, self._part, cases = bench, part, bench.panel(shown, part)
        marks = [bench.mark(bench.as_it_is, case) for case in cases]
        self.root = Version({own: own.node for own in functions}, bench.as_it_is, (), cases, marks)
        self.versions: list[Version] = []
        self._arguments = shown.args
        self._sizes = {own: sum(1 for _ in ast.walk(own.node)) for own in functions}
        self._written, self._given = dict[Own, set[int]](), dict[Own, set[int]]()
        for own in functions:
            keys, apart = list(statement_keys(own.node)), lines_of_others(own, bench.exercise.name, outline)
            given = outline.stub_lines.split()  # a stub's `pass` is there to be replaced
            self._written[own] = {s.lineno for s, key in keys if key not in given or isinstance(s, ast.Pass)} - apart
            self._given[own] = {node.lineno for node, _ in keys} - self._written[own] - apart
        self.own_lines = set[int]().union(*self._written.values())
        self._spots: dict[ast.FunctionDef, list[Spot]] = {}
        self._tried, self._behaviours, self._cured = set[Patch](), set[str](), set[frozenset[tuple[str, int]]]()
        # What is left to do, for the answer itself and for its versions, with the most promising first.
        self._queues: tuple[list[tuple[float, int, Version, Sweep]], ...] = [], []
        self._order, self._spent_on_versions, self._cheapest_cure = count(), 0, inf

    def score(self, version: Version) -> float:
        panel, marks = len(self.root.cases), version.marks
        results = sum(mark.worth for mark in marks[:panel]) / panel + sum(mark.worth for mark in marks[panel:]) / 20
        ran = self.own_lines.intersection(line for mark in marks[:panel] for line in mark.outcome.lines)
        return results + A_PART * version.parts + ALL_LINES * len(ran) / (len(self.own_lines) or 1)

    def place_of(self, fault: Fault) -> Place | None:
        """If it is in a line that the student wrote for this exercise."""
        for own, lines in self._written.items():
            if own.node.name in fault.within and own.holds(fault.line) and fault.line in lines:
                return Place(own.filename, fault.line)
        return None

    def _sweeps(self, version: Version) -> Iterator[Sweep]:
        failure = version.marks[version.probe].failure
        at = {failure.fault.line} if failure and failure.fault and is_on_the_spot(failure.fault) else set()
        for cost, editors in ROUNDS:
            if at:
                yield Sweep(
                    max(0, cost + AT_THE_ERROR), editors, {own: at & own_ for own, own_ in self._written.items()}
                )
            yield Sweep(cost, editors, {own: lines - at for own, lines in self._written.items()})
            if cost <= 2 and not version.steps:  # a given line may have been changed
                yield Sweep(cost + GIVEN_LINE, editors, self._given)

    def _queue(self, version: Version) -> None:
        gain = min(MOST_GAIN, GAIN * (self.score(version) - self.score(self.root)))
        if version.steps and all(step.is_sure for step in version.steps):  # it is as good a start as the answer
            gain = max(gain, 0) + version.cost + WAIT
        for sweep in self._sweeps(version):
            work = version.cost + sweep.cost - gain, next(self._order), version, sweep
            heapq.heappush(self._queues[bool(version.steps)], work)

    def _next(self) -> tuple[Version, Sweep] | None:
        handicaps = 0, WAIT + FATIGUE * self._spent_on_versions / MOST_STEPS
        waiting = [(queue[0][0] + handicaps[n], n) for n, queue in enumerate(self._queues) if queue]
        return heapq.heappop(self._queues[min(waiting)[1]])[2:] if waiting else None

    def _edits(self, version: Version, sweep: Sweep) -> list[tuple[Own, Edit]]:
        ran, found = set(version.marks[version.probe].outcome.lines), list[tuple[Own, Edit]]()
        for own, node in version.functions.items():
            if node not in self._spots:
                self._spots[node] = spots_in(node, self._arguments)
                self.bench.left -= 25 * self._sizes[own]
            for editor in sweep.editors if sweep.lines[own] else ():
                found += [(own, edit) for edit in edits_at(self._spots[node], editor, ran, sweep.lines[own])]
                self.bench.left -= 3 * self._sizes[own]
        # Where several lines would do, the fault is most often in the last: the others can only make up for it.
        return sorted(found, key=lambda pair: -pair[1].line)

    def _marks(self, parent: Version, patch: Patch, step: Step) -> list[Mark] | None:
        """None if the edit does no good."""
        probe, marks = parent.probe, list(parent.marks)
        before = marks[probe]
        # A dear case waits until a cheap one that passed still does.
        gates = [n for n, mark in enumerate(marks) if not mark.failure and 4 * mark.cost < before.cost][-1:]
        if any(self.bench.mark(patch, parent.cases[n]).failure for n in gates):
            return None
        after = marks[probe] = self.bench.mark(patch, parent.cases[probe])
        is_likely, losses = step.cost + len(parent.steps) <= LIKELY, 0.0
        # Two faults may hide each other in one case, and not in the next.
        is_hidden = is_likely and after.failure == before.failure and not before.outcome.fault and before.cost < CHEAP
        if not (step.is_sure or is_hidden or _is_of_use(before, after, step, is_likely)):
            return None
        for n, case in enumerate(parent.cases):
            if n != probe and n not in gates and (marks[n].cost < 3 * CHEAP or not after.failure):
                marks[n] = self.bench.mark(patch, case)
                losses += parent.marks[n].worth - marks[n].worth
                if losses > 0.7 and not (is_likely or step.is_sure):
                    return None
        return None if is_hidden and losses >= 0 and not step.is_sure else marks

    def _verified(self, version: Version) -> Version:
        """One that passes its own cases goes on to all the public ones."""
        if refusal := self.bench.refusal(version.patch):
            more = self.bench.cheaply(version.patch, refusal[0])
            marks = [*version.marks, *(self.bench.mark(version.patch, case) for case in more)]
            return version._replace(cases=[*version.cases, *more], marks=marks, parts=max(0, refusal[1] - self._part))
        version = version._replace(parts=len(self.bench.exercise.parts) - self._part, is_cure=True)
        if self.bench.as_taught(version.patch):
            self.bench.left = min(self.bench.left, STEPS_FOR_RIVALS * len(version.steps))
            return version
        *earlier, last = version.steps
        poorer = last._replace(cost=last.cost + POORER_READING * (1 if self.bench.may_mean_another_reading else 9))
        return version._replace(steps=(*earlier, poorer))

    def _children(self, parent: Version, sweep: Sweep) -> Iterator[Version]:
        for own, edit in self._edits(parent, sweep):
            if self.bench.left < 0:
                raise Spent
            places = Place(own.filename, edit.line, edit.is_addition), Place(own.filename, edit.partner)
            step = Step(places[: 1 + bool(edit.partner)], sweep.cost, sweep.editors is ROUNDS[0].editors)
            if (child := parent._replace(steps=(*parent.steps, step))).lines in self._cured or [
                each.places for each in parent.steps
            ].count(step.places) > 1:
                continue
            self.bench.left -= COST_OF_AN_EDIT + int(COST_OF_A_NODE * self._sizes[own])
            own_patch = patch_for(own, node := edit.make())
            if own_patch and (patch := tuple(dict(parent.patch + own_patch).items())) not in self._tried:
                self._tried.add(patch)
                if marks := self._marks(parent, patch, step):
                    child = child._replace(functions={**parent.functions, own: node}, patch=patch, marks=marks)
                    yield child if any(mark.failure for mark in marks) else self._verified(child)

    def _keep(self, version: Version) -> None:
        """Of versions that behave alike, only the first is edited again."""
        self.versions.append(version)
        behaviour = repr([mark.failure and (mark.failure[:3], mark.failure.fault) for mark in version.marks])
        if version.is_cure:
            self._cured.add(version.lines)
            self._cheapest_cure = min(self._cheapest_cure, version.cost)
        elif (version.steps[-1].is_sure or behaviour not in self._behaviours) and len(version.steps) < MOST_EDITS:
            self._behaviours.add(behaviour)
            self._queue(version)

    def run(self) -> None:
        """Fills `versions`, and raises Spent if the steps run out."""
        self._queue(self.root)
        while work := self._next():
            (parent, sweep), before = work, self.bench.left
            if parent.cost + ANOTHER_EDIT + sweep.cost < self._cheapest_cure + 0.01:
                for child in self._children(parent, sweep):
                    self._keep(child)
                self._spent_on_versions += (before - self.bench.left) * bool(parent.steps)


def is_on_the_spot(fault: Fault) -> bool:
    """Is it an error whose cause is usually in the very line that raises it? A bad index comes from further away."""
    causes = causes_of(fault)
    return bool(causes & {Cause.UNKNOWN_NAME, Cause.NO_NUMBER}) or (
        fault.name == "TypeError" and Cause.NONE_AS_A_VALUE not in causes
    )


def _is_of_use(before: Mark, after: Mark, step: Step, is_likely: bool) -> bool:
    """Of two faults, the cure of one may change a result without bringing it nearer."""
    if not before.failure:  # a short run of a case that fails only in the long run
        return not after.failure and after.outcome.tally != before.outcome.tally
    if not after.failure:
        return True
    was, now = before.failure.fault, after.failure.fault
    if was and is_on_the_spot(was) and was.line not in (*after.outcome.lines, step.places[0].line):
        return False  # it only steers round the error
    if was and now:
        return was[:5] != now[:5] and (was.runaway != now.runaway or after.outcome.steps >= before.outcome.steps)
    if now:
        return after.worth > before.worth or (not now.runaway and now.line not in before.outcome.lines)
    return after.worth > before.worth or (
        after.failure != before.failure and (is_likely or (after.worth == before.worth and step.cost <= 2))
    )
