"""What a plan does achieve: the simplest kind of case that it always gets right, found from the public cases."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise, permutations
from typing import Any, NamedTuple

from ...core.calls import Call, Outcome
from ...core.judging import shown
from ...core.results import Finding, Mistake, Wrong

LEAST_RIGHT = 6  # cases of the easy kind
LEAST_WRONG = 0.4  # the share of the others that fail


class Tried(NamedTuple):
    call: Call
    outcome: Outcome
    finding: Finding | None


class Trait(NamedTuple):
    """A way in which a case can be harder."""

    id: str
    words: str


def _are_numbers(items: Any) -> bool:
    return all(type(item) in (int, float) for item in items)


def _has_repeats(items: Any) -> bool:
    return len(set(map(repr, items))) < len(items)


def _of_one(name: str, value: Any, least: int | None) -> Iterator[tuple[str, str, object]]:
    if type(value) is int:
        yield "zero", f"{name} is 0", value == 0
        yield "negative", f"{name} is below 0", value < 0
        yield f"from-{least}", f"{name} is {least} or more", least is not None and value >= least
    if not isinstance(value, list | tuple | str | dict):
        return
    noun = "character" if isinstance(value, str) else "item"
    yield "empty", f"{name} is empty", not value
    yield from ((f"above-{n}", f"{name} has more than {n} {noun}s", len(value) > n) for n in (3, 2))
    yield "above-1", f"{name} has more than one {noun}", len(value) > 1
    yield "short", f"{name} has fewer than two {noun}s", len(value) < 2
    yield "repeats", f"{name} has the same {noun} more than once", _has_repeats(value)
    yield "odd", f"{name} has an odd number of {noun}s", len(value) % 2
    yield "even", f"{name} has an even number of {noun}s", not len(value) % 2
    if isinstance(value, str):
        yield "capitals", f"{name} has a capital letter", value != value.lower()
        yield "spaces", f"{name} has a space", " " in value
    elif not isinstance(value, dict) and _are_numbers(value):
        yield "all-negative", f"every number in {name} is below 0", value and max(value) < 0
        yield "negatives", f"{name} has a number below 0", any(item < 0 for item in value)
        yield "zeros", f"{name} has a 0 in it", 0 in value
        yield "unsorted", f"{name} is not already in rising order", any(a > b for a, b in pairwise(value))
        yield "not-falling", f"{name} is not already in falling order", any(a < b for a, b in pairwise(value))


def _of_two(name: str, value: Any, whole: str, items: Any) -> Iterator[tuple[str, str, object]]:
    if not isinstance(items, list | tuple | str | dict):
        return
    if isinstance(value, list | tuple):
        yield "longer", f"{name} is longer than {whole}", len(value) > len(items)
        yield "uneven", f"{name} and {whole} differ in length", len(value) != len(items)
        return
    with suppress(TypeError):
        yield "present", f"{name} is in {whole}", value in items
        yield "absent", f"{name} is not in {whole}", value not in items
        yield "above-all", f"nothing in {whole} is as large as {name}", all(item < value for item in items)
        yield "below-all", f"nothing in {whole} is smaller than {name}", all(item >= value for item in items)
    if type(value) is int:
        yield "too-many", f"{name} is more than the length of {whole}", value > len(items)


def _traits(call: Call, least: Mapping[str, int]) -> list[Trait]:
    """`least` has the smallest value with which each whole number fails."""
    found = [(name, each) for name, value in call.args.items() for each in _of_one(name, value, least.get(name))]
    found += [(a[0], each) for a, b in permutations(call.args.items(), 2) for each in _of_two(*a, *b)]
    return [Trait(f"{kind}-{name}", words) for name, (kind, words, holds) in found if holds]


def limit(shown_case: Call, cases: Sequence[Tried]) -> tuple[str, Mistake] | None:
    """Of the traits that every failing case has, the one that leaves the fewest cases unexplained."""
    failing = [shown_case, *(call for call, _, finding in cases if finding)]
    numbers = [name for name in shown_case.args if all(type(call.args[name]) is int for call in failing)]
    least = {name: min(call.args[name] for call in failing) for name in numbers}
    shared = _traits(shown_case, least)
    for own in (_traits(call, least) for call in failing if shared):
        shared = [trait for trait in shared if trait in own]
    passing = [_traits(call, least) for call, _, finding in cases if not finding] if shared else []
    if not (spared := {trait: sum(trait in own for own in passing) for trait in shared}):
        return None
    trait, wrong = min(spared, key=spared.__getitem__), len(cases) - len(passing)
    right = len(passing) - spared[trait]
    if right < LEAST_RIGHT or wrong < LEAST_WRONG * (wrong + spared[trait]):
        return None
    question = "It gets all the others right. What must happen in such a case, and which of your lines sees to it?"
    return f"only-{trait.id}", Mistake(f"Of this check's cases, it fails only ones where {trait.words}.", question)


def sameness(cases: Sequence[Tried]) -> tuple[str, Mistake] | None:
    """What comes back does not depend on the case, or is only the argument."""
    wrong = [finding for _, _, finding in cases if finding]
    if len(wrong) < LEAST_RIGHT or any(finding.failure.kind != Wrong.RESULT for finding in wrong):
        return None
    results = [outcome.result for _, outcome, _ in cases]
    if results[0] is not None and len(set(map(repr, results))) == 1:
        question = "Which line should make it give something else? Does that line ever run, and is its work kept?"
        return "always-the-same", Mistake(f"It gives {shown(results[0], 40)}, whatever the case.", question)
    for name in cases[0].call.args:
        if all(outcome.result == call.args[name] for call, outcome, _ in cases):
            question = "Is the work done on something else, or never done? Which name holds it at the end?"
            return "gives-its-argument", Mistake(f"It gives {name} back, just as it came.", question)
    if all(type(result) is bool for result in results) and len(wrong) == len(cases):
        return "opposite", Mistake("It gives True for False, and False for True.", "Which condition decides that?")
    return None
