"""What the checks find, as plain data that is rendered elsewhere."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rubamazzetto.calls.records import Call, Outcome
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

    @property
    def score(self) -> float:
        return self.points if self.state == PASSED else 0


def worth_showing(results: Sequence[PartResult]) -> list[PartResult]:
    """One failure at a time, for each exercise; but a wrong def line does not hide a wrong result."""
    firsts: dict[tuple[str, bool], PartResult] = {}
    for result in results:
        if result.failure:
            firsts.setdefault((result.exercise, result.failure.kind == "signature"), result)
    return list(firsts.values())
