"""What an exercise is. Its file makes one Exercise, and its points stand in the notebook's test cells."""

import ast
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from random import Random
from typing import NamedTuple

from .arrays import as_python
from .calls import CELL, Call, Outcome
from .errors import assignments
from .results import Failure, Finding, Judge, Mistake, Runner

# Names of parts.
SIGNATURE, EDGES, HIDDEN, OWN_TEST = "signature", "edges", "hidden", "own"

Passed = frozenset[str]  # the names of the earlier parts that an answer has passed
Cases = Callable[[Passed], Sequence[Call]]


class Part(NamedTuple):
    """What one test cell checks.

    Its cases depend on which earlier parts passed, so that they can steer clear of a fault that is paid for.
    """

    name: str
    title: str
    cases: Cases
    exact: bool = False  # are its cases to be run and shown just as they are?


SIGNATURE_PART = Part(SIGNATURE, "the def line", lambda passed: ())


def part(name: str, title: str, cases: Cases) -> Part:
    return Part(name, title, cache(cases))


def edges(cases: Cases) -> Part:
    """Limits and rare shapes, which the ordinary parts leave out."""
    return part(EDGES, "unusual cases", cases)


def hidden_part(cases: Cases) -> Part:
    return part(HIDDEN, "hidden cases", cases)


class Reading(NamedTuple):
    """One way to understand an exercise. An answer must pass under the same one throughout."""

    judge: Judge
    remark: str = ""


class Guide(NamedTuple):
    """How to begin, in words. It is what `hint` says while there is no code to find fault with."""

    goal: str  # the first small one
    plan: str
    # For a step that students are told to leave until later: does the answer show any sign of it?
    is_begun: Callable[[ast.FunctionDef], bool] = lambda entry: True


@dataclass(frozen=True, kw_only=True, eq=False)
class Exercise:
    name: str
    signature: str  # empty for what has no def line
    any_names: bool = False  # may its parameters be called otherwise?
    inside: str = ""  # the function that it is nested in
    prints: bool = False  # is printing part of its job?
    returns: bool = True  # is giving a result part of its job?

    # Its cases.
    parts: tuple[Part, ...]
    draw: Callable[[Random], Call] | None = None  # any case of its whole domain, for the hidden ones
    draws: int = 30
    # If given, every course has the same draws, and this makes them look different.
    disguise: Callable[[Call, Random], Call] | None = None
    smaller: Callable[[Call], Iterable[Call]] = lambda call: ()
    scene: str = ""  # that of its usual case
    by_hand: Callable[[Random], Sequence[Call]] | None = None  # for a quiz: small enough to trace, the largest first

    # What passes.
    judge: Judge
    other_readings: tuple[Reading, ...] = ()
    judges_faults: bool = False  # does the judge also read calls that gave no result?
    forbidden: Callable[[ast.FunctionDef], Failure | None] = lambda definition: None
    forbidden_names: Collection[str] = ()  # that neither the answer nor its helpers may use
    # Recording the calls of a nested function is slow. With this, that waits until a case seems to fail.
    watches_failures: bool = False
    second_try: Callable[[Call, Outcome], Call | None] = lambda call, outcome: None
    more_ways: Callable[[Outcome], Sequence[str]] = lambda outcome: ()  # of calling it, after this failed outcome

    # What a failure says.
    diagnose: Callable[[Finding, Runner], str | None] = lambda finding, run: None
    mistakes: Mapping[str, Mistake] = field(default_factory=dict)  # by each id that `diagnose` gives
    illustrated: Callable[[Call, Failure], Failure] = lambda call, failure: failure
    written_out: Callable[[Call], list[str]] = assignments  # the lines that make a case's arguments
    widget: Callable[[Call], str] = lambda call: ""  # a comment that offers another way to look at a case
    guides: Mapping[str, Guide] = field(default_factory=dict)  # by part

    @property
    def entry(self) -> str:
        """The top-level function to call."""
        return self.inside or self.name

    @cached_property
    def readings(self) -> tuple[Reading, ...]:
        return Reading(self.judge), *self.other_readings

    @property
    def public_parts(self) -> tuple[Part, ...]:
        return (SIGNATURE_PART, *self.parts) if self.signature else self.parts

    @property
    def first_case(self) -> Call:
        return self.parts[0].cases(frozenset())[0]

    def paste(self, module: str, call: Call, ran_out: bool = False) -> str:
        """Python that repeats a call in a new cell, just as the check made it."""
        options = {
            "typed": list(call.replies) if any(call.replies) or (call.replies and call.scene == CELL) else None,
            "files": {name: text for name, text in (call.files or {}).items() if text is not None} or None,
            "seed": call.seed or None,
            "times": call.repeat if call.repeat > 1 else None,
            "scene": call.scene if call.scene != self.scene else None,
            "given": call.way or None,
            "steps": call.steps if ran_out else None,
        }
        # To set a cell's given variables would change them for the rest of the notebook.
        values, setting = (
            ([*map(as_python, call.args.values())], assignments(call)[: -len(call.args)])
            if call.scene == CELL
            else (call.args, self.written_out(call))
        )
        arguments = [f'"{self.name}"', *values, *(f"{k}={v!r}" for k, v in options.items() if v is not None)]
        lines = [f"from {module} import StepThrough, retry", *setting, f"retry({', '.join(arguments)})"]
        slowly = f"# In slow motion: StepThrough({', '.join(arguments)})"
        return "\n".join([*lines, slowly, *filter(None, [self.widget(call)])])
