"""What two hand-ins share, in words, and which lines show it."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import fuzz, process, utils
from rubaengine.core.syntax import comments_in
from rubaengine.core.words import counted

from ...grader.own_work import OwnWork, Reader
from ...pages.code import Line, highlighted
from .quotes import QUOTED, says_something
from .scoring import Rarity
from .specimens import WHOLE, Profile, Specimen
from .traits import Kind, Spot, Trait, Traits, notebook_traits, result_traits, traits_of

TELLING = 0.5  # of the rarity of the rarest trait that a pair shares
REWORDED = 70  # of 100: how like each other two comments must be
MOST_QUOTED = 4


class Shown(NamedTuple):
    lines: list[Line]
    marked: set[int]  # by number


class Comparison(NamedTuple):
    findings: list[str]
    rows: list[tuple[Shown | None, Shown | None]]  # each function beside the one that is most like it


def telling(one: Profile, other: Profile, rarity: Rarity) -> dict[Kind, list[Trait]]:
    """The rare traits that they share, the rarest first."""

    def is_evidence(trait: Trait) -> bool:
        return trait.kind not in QUOTED or (trait.what in one.wording and says_something(trait))

    common = filter(is_evidence, set(one.parts[WHOLE]).intersection(other.parts[WHOLE]))
    shared = sorted(common, key=lambda trait: (rarity.holders(trait), trait))
    least = TELLING * rarity.of_count(rarity.holders(shared[0])) if shared else 0

    def tells(trait: Trait) -> bool:
        rareness = rarity.of_count(rarity.holders(trait))
        return rareness > 0 and (trait.kind in (Kind.RESULT, Kind.TEXT) or rareness >= least)

    return {kind: own for kind in Kind if (own := [trait for trait in shared if trait.kind == kind and tells(trait)])}


def _who_else(trait: Trait, rarity: Rarity) -> str:
    others = rarity.holders(trait) - 2
    return f"in {counted(others, 'other hand-in') if others else 'no other hand-in'}"


def _on_structure(traits: Sequence[Trait], rarity: Rarity) -> str:
    """The rarest come first."""
    lead = f"{counted(len(traits), 'detail')} of structure, whatever the names"
    rarest = [trait for trait in traits if rarity.holders(trait) == rarity.holders(traits[0])]
    if len(rarest) == len(traits):
        return f"{lead}, {_who_else(traits[0], rarity)}."
    return f"{lead}: {len(rarest)} {_who_else(traits[0], rarity)}, and the rest in more."


def in_words(shared: dict[Kind, list[Trait]], specimen: Specimen, rarity: Rarity) -> Iterator[str]:
    for trait in shared.get(Kind.TEXT, ()):
        yield f"The same code, letter for letter, found {_who_else(trait, rarity)}."
    for name, trait in result_traits(specimen.failures).items():
        if trait in shared.get(Kind.RESULT, ()) and (failure := specimen.failures[name]):
            told = failure.title or failure.summary
            yield f"The same wrong result in {name}, on the same case, found {_who_else(trait, rarity)}: {told}"
    if traits := shared.get(Kind.STRUCTURE):
        yield _on_structure(traits, rarity)
    for kind, words in QUOTED.items():
        if traits := shared.get(kind):
            examples = traits[:: math.ceil(len(traits) / MOST_QUOTED)]
            for who, alike in groupby(examples, lambda trait: _who_else(trait, rarity)):
                quotes = ", ".join(f"“{trait.what}”" for trait in alike)
                yield f"The same {words}, {who}: {quotes}."


def _comments(work: OwnWork) -> list[str]:
    own = ((p, n, text) for p in work.passages for n, text in comments_in("\n".join(p.lines)))
    return [text.lstrip("# ")[:200] for passage, n, text in own if not passage.given[n - 1] and len(text.split()) > 3]


def _like_comments(one: OwnWork, other: OwnWork) -> Iterator[str]:
    theirs, found = _comments(other)[:200], []
    for comment in _comments(one)[:200]:
        near = process.extractOne(comment, theirs, scorer=fuzz.token_sort_ratio, processor=utils.default_process)
        if near and near[1] >= REWORDED:
            found.append((near[1] == 100, -len(comment), comment, near[0]))
    for is_same, _, comment, like in sorted(found)[:2]:
        yield (
            f"Both have the comment “{comment}”" if is_same else f"One has the comment “{comment}”, the other “{like}”"
        )


def _like_lines(works: Sequence[OwnWork], traits: Sequence[Traits], shared: Sequence[Trait]) -> Iterator[str]:
    """The two lines that have the most of that structure."""
    votes = Counter(
        (min(traits[0][trait]), min(traits[1][trait]))
        for trait in shared
        if all(len(own.get(trait, ())) == 1 for own in traits)
    )
    for spots, _ in votes.most_common(2):
        passages = (work.passages[place] for work, (place, _) in zip(works, spots, strict=True))
        one, other = (own.lines[line - own.first].strip()[:160] for own, (_, line) in zip(passages, spots, strict=True))
        yield f"Both have the line “{one}”" if one == other else f"One has the line “{one}”, the other “{other}”"


def _beside(mine: Traits, theirs: Traits, rarity: Rarity) -> dict[int, int]:
    """Which passage of the other hand-in goes with each of this one's."""
    votes = Counter[tuple[int, int]]()
    for trait in sorted(mine.keys() & theirs.keys()):
        for places in {(one, other) for one, _ in mine[trait] for other, _ in theirs[trait]}:
            votes[places] += 1 + round(10 * rarity.weight(trait))
    matched: dict[int, int] = {}
    for (one, other), _ in votes.most_common():
        if one not in matched and other not in matched.values():
            matched[one] = other
    return matched


def compared(
    reader: Reader, specimens: Sequence[Specimen], shared: dict[Kind, list[Trait]], rarity: Rarity
) -> Comparison:
    one, other = works = [reader.read(specimen.path) for specimen in specimens]
    traits = [traits_of(work.passages, reader.outlines[reader.homework], notebook_traits(reader)) for work in works]

    def shown(side: int, place: int | None) -> Shown | None:
        if place is None:
            return None
        spots: set[Spot] = set().union(*(traits[side].get(trait, ()) for own in shared.values() for trait in own))
        lines = [line for line in highlighted(works[side].passages[place]) if not line.is_blank]
        return Shown(lines, {line for passage, line in spots if passage == place})

    matched = _beside(traits[0], traits[1], rarity)
    mine, theirs = ([n for n, passage in enumerate(work.passages) if not all(passage.given)] for work in works)
    rows = [(shown(0, n), shown(1, matched.get(n))) for n in mine]
    rows += [(None, shown(1, n)) for n in theirs if n not in matched.values()]
    rows.sort(key=lambda row: -sum(len(side.marked) for side in row if side))
    lines = _like_lines(works, traits, shared.get(Kind.STRUCTURE, ()))
    return Comparison([*in_words(shared, specimens[0], rarity), *lines, *_like_comments(one, other)], rows)
