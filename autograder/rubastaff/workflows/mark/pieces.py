"""The pieces of work that there are to mark, and how they are shared out."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rubaengine.core.results import Status

from ...grader.own_work import OwnWork, Reader
from ...policy.people import NO_SECTION
from ...policy.standing import Class, Standing
from ...store.marks import Item

ONE_MARKER = "staff"
USUAL_SAMPLE = 3


class Piece(NamedTuple):
    """One student's work, or a pair's."""

    item: Item
    standing: Standing
    code: str  # a digest
    key: str = ""

    @property
    def student(self) -> str:
        """The one in whose name it is marked. A partner's marks follow."""
        return next(iter(self.item))

    @property
    def counts(self) -> bool:
        return self.standing.status == Status.GRADED


class Share(NamedTuple):
    marker: str
    pieces: list[Piece]
    sample: Sequence[Piece] = ()  # other markers' pieces, for comparison


def together(now: Class, students: Iterable[str]) -> list[list[str]]:
    """Partners who share one piece of work, and everyone else alone. One whose work is not refused comes first."""
    students, groups = list(students), dict[str, list[str]]()
    refused = {student for student, own in now.of(students).standings.items() if own.status == Status.LATE}
    for student in sorted(students, key=lambda each: (each in refused, each)):
        partner = now.standings[student].partner if student in now.standings else None
        groups.setdefault(partner if partner and partner in groups else student, []).append(student)
    return list(groups.values())


def pieces_of(now: Class, reader: Reader) -> Iterator[tuple[Piece, OwnWork]]:
    """One at a time, since a large class's work would fill the memory."""
    graded = (student for student, own in now.standings.items() if student in now.work.work and not own.waiting)
    for group in together(now, graded):
        works = [reader.read(now.work.work[student].upload.folder) for student in group]
        item = {student: work.digest for student, work in zip(group, works, strict=True)}
        yield Piece(item, now.standings[group[0]], works[0].code_digest), works[0]


def _alike(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """Those with the same code. Work that needs no mark stands alone, and last."""
    groups = defaultdict(list)
    for piece in sorted(pieces, key=lambda piece: not piece.counts):
        groups[piece.code if piece.counts else piece.key].append(piece)
    return list(groups.values())


def by_section(pieces: Sequence[Piece], sections: Mapping[str, str]) -> list[Share]:
    groups = defaultdict(list)
    for piece in pieces:
        groups[next(filter(None, map(sections.get, piece.item)), NO_SECTION)].append(piece)
    return [Share(name, [piece for group in _alike(own) for piece in group]) for name, own in sorted(groups.items())]


def among(pieces: Sequence[Piece], markers: Sequence[str]) -> list[Share]:
    """Evenly. The same code goes to one marker, unless there is more of it than a fair share."""
    fair = -(-sum(piece.counts for piece in pieces) // len(markers)) or 1
    lots = [group[start : start + fair] for group in _alike(pieces) for start in range(0, len(group), fair)]
    owners: dict[str, list[Piece]] = {marker: [] for marker in markers}
    for lot in sorted(lots, key=lambda lot: (not lot[0].counts, -len(lot))):
        min(owners.values(), key=len).extend(lot)
    return [Share(marker, [piece for group in _alike(own) for piece in group]) for marker, own in owners.items()]


def with_sample(shares: Sequence[Share], size: int | None) -> list[Share]:
    """A few pieces that every marker gets. They differ in code, and are the same whenever the class is."""
    everyone = [piece for share in shares for piece in share.pieces if piece.counts]
    size = min(USUAL_SAMPLE, len(everyone) // 4) if size is None else size
    drawn = sorted(everyone, key=lambda piece: hashlib.sha256(piece.student.encode()).digest())
    sample = [group[0] for group in _alike(drawn)][:size]
    return [
        share._replace(sample=[piece for piece in sample if piece.key not in {own.key for own in share.pieces}])
        for share in shares
    ]
