"""How alike two hand-ins are, from 0 to 1: the share of what is rare in them that they have in common."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from math import log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .quotes import QUOTED
from .specimens import WHOLE, Profile
from .traits import Kind, Trait

# These were set on model-written answers. docs/measurements.md says how well they do on others.
WEIGHTS = {Kind.STRUCTURE: 1, Kind.NAME: 1, Kind.COMMENT: 0.5, Kind.MESSAGE: 0.5, Kind.RESULT: 8, Kind.TEXT: 20}
COMMON = 0.5  # a trait that this share of the class has counts for nothing
UNSEEN = 10  # honest hand-ins that are imagined beside the real ones, so that a very small class has a "usual" too
DOUBT = 20  # traits that the two are taken not to share, so that a few lines cannot score high
ONE_PART = 0.85  # what a likeness in one answer alone is worth


class Pair(NamedTuple):
    score: float
    one: int  # by their places among the profiles
    other: int
    part: str  # in which they are most alike


def standing_out_from(count: int) -> float:
    """A small class shows little of what is usual, so there more is needed."""
    return max(0.45, 0.37 + 0.48 / sqrt(count or 1))


class Rarity:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.counts = Counter(trait for profile in profiles for trait in profile.parts[WHOLE])
        self._wording = Counter(what for profile in profiles for what in profile.wording)
        self._common = COMMON * (len(profiles) + UNSEEN)

    def of_count(self, count: int) -> float:
        return max(0.0, log(self._common / max(2, count))) ** 2

    def holders(self, trait: Trait) -> int:
        """How many hand-ins have it in any form, such as a comment's words in a message."""
        return self._wording[trait.what] if trait.kind in QUOTED else self.counts[trait]

    def weight(self, trait: Trait) -> float:
        return WEIGHTS[trait.kind] * self.of_count(self.counts[trait])


def _scores(parts: Sequence[Collection[Trait]], rarity: Rarity) -> Iterator[NDArray[np.float64]]:
    """For each hand-in in turn, against those after it. All at once, they would fill the memory of a large class."""
    holders = defaultdict(list)
    for n, traits in enumerate(parts):
        for trait in traits:
            holders[trait].append(n)
    # Traits that the very same hand-ins have are added at once.
    weights: dict[tuple[int, ...], float] = defaultdict(float)
    for trait, places in holders.items():
        # Words and names are soon changed, so those that nobody shares are no sign of independent work.
        if (trait.kind == Kind.STRUCTURE or rarity.counts[trait] > 1) and (weight := rarity.weight(trait)):
            weights[tuple(places)] += weight
    groups: list[list[tuple[NDArray[np.intp], float]]] = [[] for _ in parts]
    for members, weight in weights.items():
        group = np.array(members), weight
        for n in members:
            groups[n].append(group)
    own = np.sqrt([sum(weight for _, weight in each) for each in groups])
    for n, each in enumerate(groups):
        shared = np.zeros(len(parts))
        for others, weight in each:
            shared[others] += weight
        shared[: n + 1] = 0
        yield shared / (own[n] * own + DOUBT * rarity.of_count(2))


def likeliest(
    profiles: Sequence[Profile], rarity: Rarity, current: int, apart: Collection[tuple[int, int]], most: int
) -> list[Pair]:
    """The first `current` profiles are this term's. Two earlier ones, and two that are `apart`, are no pair."""
    names = list(dict.fromkeys([WHOLE, *(name for profile in profiles for name in profile.parts)]))
    worth = np.array([[1 if name == WHOLE else ONE_PART] for name in names])
    rows = zip(*(_scores([profile.parts.get(name, ()) for profile in profiles], rarity) for name in names), strict=True)
    pairs, least = list[Pair](), 0.0
    for one, row in enumerate(islice(rows, current)):
        scores = (worth * row).round(4)
        best, which = scores.max(axis=0), scores.argmax(axis=0)
        others = (other for other in np.flatnonzero(best > least).tolist() if (one, other) not in apart)
        if more := [Pair(float(best[other]), one, other, names[which[other]]) for other in others]:
            pairs = sorted(pairs + more, key=lambda pair: -pair.score)[:most]
            least = pairs[-1].score if len(pairs) == most else 0
    return pairs
