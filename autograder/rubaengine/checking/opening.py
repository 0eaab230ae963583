"""From a hand-in's definitions to answers that can be called."""

import ast
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from ..core.calls import Call, Fault, Outcome
from ..core.kit import KIT
from ..core.program import Program
from ..reading.answers import HandIn
from ..reading.needs import Unit, compiled, in_order, program_for, units_of
from ..reading.scratch import Scratch, possible_scratch
from ..reading.statements import Statement
from ..running.loading import load
from ..running.run import memory_limit
from ..running.signatures import Function, signature_of
from ..running.standins import StandIns, performed, stand_ins_in
from ..running.surroundings import replaced
from .checks import Checks
from .examine import Answer, examine
from .own_code import in_a_file

Opener = Callable[[Program], AbstractContextManager[Answer]]
_NUMBERS = count(1)


def local_answer(stand_ins: type[StandIns], name: str, function: Function, own: Collection[str]) -> Answer:
    def run(calls: Sequence[Call]) -> Iterator[Outcome]:
        return (performed(stand_ins, call, name, function, own) for call in calls)

    return Answer(run, signature_of(function))


def no_calls(calls: Sequence[Call]) -> Iterator[Outcome]:
    raise AssertionError("an answer that did not load cannot be called")


def _files_beside(program: Program) -> list[str]:
    """Modules of the student's own, which the grader will not have."""
    names = program.uses - sys.stdlib_module_names - set(KIT) - {Path(name).stem for name in program.beside}
    return [name for name in names for folder in {".", sys.path[0]} if Path(folder, f"{name}.py").is_file()]


@contextmanager
def open_here(program: Program) -> Iterator[Answer]:
    """Load an answer into this very process: for students checking their own work."""
    with memory_limit(), replaced(sys.modules, dict.fromkeys(_files_beside(program))):
        function = load(program)
        yield (
            Answer(no_calls, fault=function)
            if isinstance(function, Fault)
            else local_answer(stand_ins_in(program.stand_ins), program.name, function, program.own)
        )


def names_behind(hand_in: HandIn, name: str) -> set[str]:
    """By an answer and by the student's own functions and aliases that it reaches, of what neither defines itself."""
    outline, found = hand_in.outline, hand_in.answers.get(name)
    own = [unit for unit in units_of(hand_in) if unit.binds.isdisjoint(outline.functions)]
    unit = compiled(found.statement) if found else None
    reached = set(unit.uses) if isinstance(unit, Unit) else set()
    for _ in own:  # enough rounds for any chain
        reached.update(*(each.uses for each in own if each.binds & reached))
    return reached.difference(*(each.binds for each in own if isinstance(each.statement.node, ast.FunctionDef)))


def as_written(answer: Answer, hand_in: HandIn, name: str, scratch: Scratch = frozenset()) -> Answer:
    """With what its text shows."""
    found = hand_in.answers[name]
    is_blank = found.as_a_class is not None and found.is_untouched(hand_in.outline)
    uses, functions = partial(names_behind, hand_in, name), partial(in_a_file, name, hand_in, scratch)
    return answer._replace(definition=found.node, is_blank=is_blank, uses=uses, functions=functions)


class Answers:
    """Opens one hand-in's functions, each with only the code that it needs."""

    def __init__(self, hand_in: HandIn, checks: Checks, opener: Opener) -> None:
        self.hand_in, self.checks, self._opener = hand_in, checks, opener
        self.skipped: dict[str, Scratch] = {}  # by what was judged without it
        self._number = next(_NUMBERS)
        self._units = units_of(hand_in)
        self._needs: dict[tuple[str, Unit, frozenset[str], Scratch], list[Unit]] = {}

    @contextmanager
    def open(self, name: str, as_it_stands: bool = False) -> Iterator[Answer]:
        """Without any scratch work that spoils it, unless it is wanted `as_it_stands`."""
        definition = self.hand_in.answers.get(name)
        unit = compiled(definition.statement) if definition else None
        if not (definition and isinstance(unit, Unit)):
            fault = None if isinstance(unit, Unit) else unit
            yield Answer(no_calls, fault=fault, absence=self.hand_in.out_of_reach.get(name, ""))
            return
        without = frozenset() if as_it_stands else self.scratch(name)
        with self.open_with(name, unit, self.checks.own, without) as answer:
            yield as_written(answer, self.hand_in, name, without)

    def open_with(self, name: str, unit: Unit, own: frozenset[str], without: Scratch) -> AbstractContextManager[Answer]:
        return self._opener(self._program(name, unit, own, without)._replace(hand_in=self._number))

    def program(self, name: str, unit: Unit, own: frozenset[str]) -> Program:
        """Any function, among the student's `own` answers and stand-ins for the rest."""
        used = [name] if name in self.hand_in.answers else sorted(own & unit.uses)
        return self._program(name, unit, own, frozenset().union(*map(self.scratch, used)))

    def _program(self, name: str, unit: Unit, own: frozenset[str], without: Scratch) -> Program:
        ordered = self.needs(name, unit, own, without)
        return program_for(self.hand_in, ordered, name, unit, self.checks.stand_in_files)._replace(own=own)

    def needs(self, name: str, unit: Unit, own: frozenset[str], without: Scratch = frozenset()) -> list[Unit]:
        outline = self.checks.outline
        if (key := (name, unit, own, without)) not in self._needs:
            others = {each for each in own & self.hand_in.answers.keys() - {name} if not outline.is_a_cell(each)}
            chosen = (compiled(self.hand_in.answers[other].statement) for other in sorted(others))
            units = [each for each in self._units if not each.binds & others and each.statement not in without]
            units += [each for each in chosen if isinstance(each, Unit)]
            if outline.is_a_cell(name):  # its own lines run in each call, and not before
                units = [each for each in units if "*" in each.binds or not unit.statement.holds(each.statement)]
            self._needs[key] = in_order(self.hand_in, units, name, unit)
        return self._needs[key]

    def scratch(self, name: str) -> Scratch:
        """What this answer does better without. The public checks decide, so that students and the grader agree."""
        if name not in self.skipped:
            self.skipped[name] = self._best_left_out(name)
        return self.skipped[name]

    def _best_left_out(self, name: str) -> Scratch:
        outline, own, definition = self.checks.outline, self.checks.own, self.hand_in.answers.get(name)
        exercises = [exercise for exercise in self.checks.exercises.values() if exercise.entry == name]
        unit = compiled(definition.statement) if definition and exercises else None
        if not (definition and isinstance(unit, Unit)):
            return frozenset()
        ways = possible_scratch(self.needs(name, unit, own), unit)
        troubles: dict[Scratch, tuple[int, int]] = {}
        for without in [frozenset[Statement](), *ways] if ways else []:
            with self.open_with(name, unit, own, without) as answer:
                answer = as_written(answer, self.hand_in, name, without)
                tried = [examine(outline, each, answer, each.parts, explains=False) for each in exercises]
            failures = [result.failure for results in tried for result in results if result.failure]
            if not failures:
                return without
            troubles[without] = len(failures), sum(failure.fault is not None for failure in failures)
        return min(troubles, key=troubles.__getitem__, default=frozenset())
