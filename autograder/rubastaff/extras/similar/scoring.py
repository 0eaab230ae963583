"""How alike two hand-ins are, from 0 to 1: the share of what is rare in them that they have in common."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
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


def _scores(parts: Sequence[Collection[Trait]], rarity: Rarity) -> NDArray[np.float32]:
    holders = defaultdict(list)
    for n, traits in enumerate(parts):
        for trait in traits:
            holders[trait].append(n)
    # Traits that the very same hand-ins have are added at once.
    weights: dict[tuple[int, ...], float] = defaultdict(float)
    for trait, places in holders.items():
        # Words and names are soon changed, so those that nobody shares are no sign of independent work.
        if trait.kind == Kind.STRUCTURE or rarity.counts[trait] > 1:
            weights[tuple(places)] += rarity.weight(trait)
    shared = np.zeros((len(parts), len(parts)), np.float32)
    for group, weight in weights.items():
        if weight:
            shared[np.ix_(group, group)] += weight
    own = np.sqrt(shared.diagonal())
    scores: NDArray[np.float32] = shared / (np.outer(own, own) + DOUBT * rarity.of_count(2))
    return scores


def likeliest(
    profiles: Sequence[Profile], rarity: Rarity, current: int, apart: Collection[tuple[int, int]], most: int
) -> list[Pair]:
    """The first `current` profiles are this term's. Two earlier ones, and two that are `apart`, are no pair."""
    names = list(dict.fromkeys([WHOLE, *(name for profile in profiles for name in profile.parts)]))
    best, which = np.zeros((current, len(profiles)), np.float32), np.zeros((current, len(profiles)), np.int16)
    for n, name in enumerate(names):
        scores = _scores([profile.parts.get(name, ()) for profile in profiles], rarity)[:current]
        scores *= 1 if name == WHOLE else ONE_PART
        which[scores > best], best = n, np.maximum(best, scores)
    best = np.triu(best, 1)
    for one, other in apart:
        best[one, other] = 0
    places = zip(
        *np.unravel_index(np.argsort(-best.round(4), axis=None, kind="stable")[:most], best.shape), strict=True
    )
    return [Pair(float(best[a, b]), int(a), int(b), names[which[a, b]]) for a, b in places if best[a, b] > 0]
