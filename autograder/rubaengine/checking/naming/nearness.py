"""How near a wrong outcome came to the right one, from 0 to 1."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import Any

from ...core.results import Finding

MOST_ITEMS = 200
CONTAINERS = list, tuple, set, frozenset


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, (*CONTAINERS, dict)):
        for item in value.items() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def overlap(one: Iterable[object], other: Iterable[object]) -> float:
    """The share of their items that they have in common, in any order."""
    a, b = (Counter(map(str, islice(each, MOST_ITEMS))) for each in (one, other))
    return 2 * (a & b).total() / size if (size := a.total() + b.total()) else 1.0


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict | set | frozenset):
        return sorted(map(repr, value.items() if isinstance(value, dict) else value))
    return [*map(repr, value[:MOST_ITEMS])]


def nearness(got: Any, expected: Any) -> float:
    kinds = {type(got), type(expected)}
    if kinds <= {int, float}:
        return 0.1 + 0.9 / (1 + abs(got - expected)) if abs(got) < 1e99 and abs(expected) < 1e99 else 0.1
    if len(kinds) > 1:
        return 0.0 if got is None else 0.5 * overlap(leaves(got), leaves(expected))
    if not isinstance(got, (*CONTAINERS, dict, str)):
        return 1.0 if got == expected else 0.1
    a, b = _items(got), _items(expected)
    in_bulk = overlap(got.split(), expected.split()) if isinstance(got, str) else overlap(leaves(got), leaves(expected))
    return 0.1 + 0.3 * (in_bulk + overlap(a, b) + overlap(pairwise(["", *a, ""]), pairwise(["", *b, ""])))


def worth(finding: Finding | None) -> float:
    """1 for a pass. A result is better than an error, and a late error than an early one."""
    if finding is None:
        return 1.0
    _, outcome, failure = finding
    if failure.progress is not None:
        return 0.1 + 0.6 * failure.progress
    if fault := failure.fault:
        return 0.04 if fault.runaway else 0.08 * outcome.steps / (outcome.steps + 60)
    return 0.8 if failure.aside else 0.1 + 0.6 * (nearness(*failure.values) if failure.values else 0.3)
