"""Whether some markers are harsher than others."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import mean
from typing import NamedTuple

from .facts import Fate, Mark, MarkKind


class Drift(NamedTuple):
    marker: str
    marked: int
    mean: float | None  # of their points for a hand-in
    compared: int  # how many of the common sample others have marked too
    lead: float | None  # by how many points they are above those others, on average

    @property
    def in_words(self) -> str:
        if self.lead is None:
            return "nothing to compare yet"
        side = (
            "level with" if abs(self.lead) < 0.005 else f"{abs(self.lead):.2f} {'above' if self.lead > 0 else 'below'}"
        )
        return f"{side} the others, on {self.compared}"


def _mean(values: list[float]) -> float | None:
    return mean(values) if values else None


def drift_of(marks: Iterable[Mark], points: Mapping[str, float | None]) -> list[Drift]:
    scores: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)  # by marker and item, and then by cell
    counted, common = dict[tuple[str, str], str](), set[str]()  # a marker's last item for each student
    for row in marks:
        if row.kind == MarkKind.PACKET and (score := row.scaled_to(points.get(row.cell) or 0.0)) is not None:
            scores[row.marker, row.item][row.cell] = score
            if row.fate == Fate.COUNTS:
                counted[row.marker, row.student] = row.item
            elif row.fate == Fate.SAMPLE:
                common.add(row.item)
    markers = sorted({marker for marker, _ in scores})

    def lead(marker: str, item: str) -> float | None:
        own = scores.get((marker, item))
        others = [scores.get((other, item), {}) for other in markers if other != marker]
        totals = [sum(theirs.values()) for theirs in others if own and theirs.keys() == own.keys()]
        return sum(own.values()) - mean(totals) if own and totals else None

    found = []
    for marker in markers:
        totals = [sum(scores[marker, item].values()) for (who, _), item in counted.items() if who == marker]
        leads = [each for item in common if (each := lead(marker, item)) is not None]
        found.append(Drift(marker, len(totals), _mean(totals), len(leads), _mean(leads)))
    return found
