"""What is stored about a homework. Everything else is worked out from these, in standing.py."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from rubaengine.core.results import Failure, Status

FORMGRADER = ""  # in place of a marker's name
NO_RESPONSE = "No response."  # nbgrader's comment on an answer cell that holds only the stub


class Stamp(NamedTuple):
    """A hand-in is graded again when either half has changed."""

    content: str  # a digest of the student's files
    checks: str  # a digest of all else that decides the score


class Entry(NamedTuple):
    """What the grader found in one student's upload."""

    stamp: Stamp
    status: Status
    earned: Mapping[str, float | None]  # by graded cell, the share of its points; None is for a human to decide
    failures: Mapping[str, Failure | None] = {}  # each exercise's first
    notes: Sequence[str] = ()
    flags: Sequence[str] = ()
    header: Mapping[str, str] = {}
    unanswered: Sequence[str] = ()  # answer cells that hold only the stub
    borrowed: bool = False  # was it their partner's upload?
    # Digests, blind to outputs and layout:
    work: str = ""  # of the answers and their score, by which partners' uploads are the same
    written: str = ""  # of all that a marker reads
    basis: Mapping[str, str] = {}  # by test cell, of the answers that it judges
    is_adopted: bool = False  # did stock nbgrader grade it, before the kit came to the course?

    def work_in(self, cell: str) -> str:
        """What a mark on this cell is about."""
        return self.basis.get(cell, self.written)


class MarkKind(StrEnum):
    PACKET = "packet"  # a score, a comment and a question, any of which may be missing
    # Each of Formgrader's three boxes:
    SCORE = "score"
    EXTRA = "extra credit"
    COMMENT = "comment"


class Fate(StrEnum):
    COUNTS = "counts"
    HELD = "held"  # it clashed, or the work had changed
    REPLACED = "replaced"  # the instructor accepted another in its place
    SAMPLE = "sample"  # a second opinion, for comparing markers


class LineNote(NamedTuple):
    place: str
    code: str
    text: str


class Mark(NamedTuple):
    """What one person said of one cell in one piece of work. In a list, a later one goes before an earlier."""

    student: str  # in whose name
    uploads: Mapping[str, str]  # for them and any partner: the content of the upload that it was given to
    work: str  # so that it also holds for the same work in another file
    cell: str
    kind: MarkKind
    points: float | None = None  # None takes away what was typed before
    out_of: float = 0.0
    text: str = ""
    fate: Fate = Fate.COUNTS
    # From a packet:
    marker: str = FORMGRADER
    browser: str = ""  # the marker's, which stays the same when they type another name
    item: str = ""  # the packet's key for the work
    time: int = 0  # in milliseconds, by the marker's clock
    lines: Sequence[LineNote] = ()
    is_signed: bool = False
    question: str = ""  # for the instructor
    is_answered: bool = False

    @property
    def is_a_score(self) -> bool:
        return self.kind == MarkKind.SCORE or (self.kind == MarkKind.PACKET and self.points is not None)

    @property
    def is_cleared(self) -> bool:
        return self.kind in (MarkKind.SCORE, MarkKind.EXTRA) and self.points is None

    def scaled_to(self, most: float) -> float | None:
        """Full marks stay full marks. A mark out of nothing says nothing, once the cell is worth more."""
        if self.points is None or self.out_of == most:
            return self.points
        return round(self.points * most / self.out_of, 6) if self.out_of else None
