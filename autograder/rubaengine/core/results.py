"""What the checks find, as plain data that is rendered elsewhere."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from .calls import Call, Fault, Outcome
from .pictures import Row
from .words import sentences

Fact = tuple[str, str]  # a label and its text
Runner = Callable[[Sequence[Call]], Iterator[Outcome]]  # runs calls of one answer, in order


class State(StrEnum):
    """Of one check."""

    PASSED = "passed"
    FAILED = "failed"
    NOT_STARTED = "not started"


class Status(StrEnum):
    """Of a hand-in. docs/reference.md says what each means."""

    GRADED = "graded"
    NOT_STARTED = "not started"
    NO_FILE = "no file"
    EMPTY_FILE = "empty file"
    DAMAGED = "damaged"
    WRONG_TYPE = "wrong type"
    TOO_LARGE = "too large"
    WRONG_HOMEWORK = "wrong homework"
    UNKNOWN_HOMEWORK = "unknown homework"
    GRADER_FAULT = "grader fault"
    LATE = "late"
    NOT_GRADED = "not graded"
    NO_HAND_IN = "no hand-in"

    @property
    def was_read(self) -> bool:
        return self in (Status.GRADED, Status.NOT_STARTED)


class Mistake(NamedTuple):
    """A usual one, in a student's words."""

    title: str  # what is wrong; reports group the class under it
    question: str = ""  # what to look at next


class Wrong(StrEnum):
    """The kinds of failure that the engine tells apart. A judge may use any other word too."""

    RESULT = "wrong"
    PRINTED = "printed"
    IN_PLACE = "in place"  # an argument that is to change has not changed rightly
    FILE = "file"
    CHANGED = "changed"  # one that is to stay has changed


class Failure(NamedTuple):
    kind: str  # which property failed
    summary: str
    facts: tuple[Fact, ...] = ()
    picture: tuple[Row, ...] = ()
    printed: Fact | None = None  # what the call printed, where that is not what is judged
    paste: str = ""  # Python that repeats the failing call
    case: Call | None = None  # that call
    hint: str = ""
    mistake: str = ""  # a stable id, when the behaviour shows which mistake was made
    title: str = ""  # of that mistake
    fault: Fault | None = None  # if the call gave no result
    result: str = ""  # what it returned, as it is shown
    aside: bool = False  # is the result right, and only a rule on the side broken? Then one part pays for it.
    throughout: bool = False  # is the method itself not the one asked for? Then no part can pass.
    shared: bool = False  # does it, by the rules, cost another exercise too?
    share: float = 0.0  # of its test cell's points, which it earns all the same
    # The rest is for naming the mistake and finding its line, and is never stored.
    values: tuple[Any, Any] | None = None  # what came, and the one thing that was wanted
    progress: float | None = None  # or else how near it came, from 0 to 1
    slip: tuple[str, int] | None = None  # the file and the line of the mistake, if it was read from the code

    @property
    def is_unfinished(self) -> bool:
        return self.fault is not None and self.fault.name == "NotImplementedError"

    @property
    def advice(self) -> str:
        return sentences(self.title, self.hint)

    @property
    def cause(self) -> object:
        """Equal for two failures that need only one explanation."""
        if self.fault and self.fault.line:
            return self.fault.kind, self.fault.name, self.fault.file, self.fault.line
        return self.mistake or (self.kind, self.fault, repr(self.case))


Judge = Callable[[Call, Outcome], Failure | None]


class Finding(NamedTuple):
    call: Call
    outcome: Outcome
    failure: Failure


class PartResult(NamedTuple):
    exercise: str
    part: str
    title: str
    state: State
    failure: Failure | None = None
    remarks: tuple[str, ...] = ()  # advice, which costs nothing
    cell: str = ""  # the id of its test cell
    points: float = 0  # a cell's points stand on its first result, and need all of its results to pass
    score: float = 0


def share_of(results: Sequence[PartResult]) -> float:
    """Of a test cell's points, which its results earn."""
    return min((result.failure.share for result in results if result.failure), default=1)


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
