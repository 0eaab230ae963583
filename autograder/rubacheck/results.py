"""What the checks find, as plain data that is rendered elsewhere."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rubamazzetto.calls.records import Call, Fault, Outcome
from rubamazzetto.pictures import Row

PASSED, FAILED, NOT_STARTED = "passed", "failed", "not started"

Fact = tuple[str, str]  # a label and its text
Runner = Callable[[Sequence[Call]], Iterator[Outcome]]  # runs calls of one answer, in order


class Failure(NamedTuple):
    kind: str  # which property failed
    summary: str
    facts: tuple[Fact, ...] = ()
    cards: tuple[Row, ...] = ()
    paste: str = ""  # Python that repeats the failing call
    hint: str = ""
    mistake: str = ""  # a stable id, when the behaviour shows which mistake was made
    fault: Fault | None = None  # if the call gave no result
    aside: bool = False  # is the result right, and only a rule on the side broken? Then one part pays for it.
    throughout: bool = False  # is the method itself not the one asked for? Then no part can pass.
    shared: bool = False  # does it, by the rules, cost another exercise too?

    @property
    def cause(self) -> object:
        """Equal for two failures that need only one explanation."""
        if self.fault and self.fault.line:
            return self.fault.kind, self.fault.name, self.fault.file, self.fault.line
        return self.mistake or (self.summary, self.paste)


Judge = Callable[[Call, Outcome], Failure | None]


class Finding(NamedTuple):
    call: Call
    outcome: Outcome
    failure: Failure


class PartResult(NamedTuple):
    exercise: str
    part: str
    title: str
    points: float
    state: str
    failure: Failure | None = None
    remarks: tuple[str, ...] = ()  # advice, which costs nothing

    @property
    def score(self) -> float:
        return self.points if self.state == PASSED else 0


def told_once(results: Sequence[PartResult]) -> list[PartResult]:
    """The same results, with each exercise's causes and remarks only where they first come up."""
    told: set[object] = set()
    brief = []
    for result in results:
        cause = result.exercise, result.failure and result.failure.cause
        remarks = tuple(remark for remark in result.remarks if (result.exercise, remark) not in told)
        brief.append(result._replace(failure=None if cause in told else result.failure, remarks=remarks))
        told |= {cause, *((result.exercise, remark) for remark in remarks)}
    return brief
