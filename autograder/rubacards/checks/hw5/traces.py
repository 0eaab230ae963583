"""What the calls of a helper, as they were made on a failing case, show about the cause."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rubaengine.core.calls import InnerCall
from rubamazzetto.rules.homework import Written, moves_in
from rubamazzetto.rules.searches import argument

Calls = Sequence[InnerCall]


class Link(NamedTuple):
    parent: int  # by its place among the calls
    child: int


def _links(calls: Calls) -> Iterator[Link]:
    open_calls: list[int] = []
    for place, call in enumerate(calls):
        open_calls[call.depth :] = [place]
        if len(open_calls) > 1:
            yield Link(open_calls[-2], place)


def _taken(call: InnerCall) -> tuple[int, ...]:
    M = argument(call, "M")
    return tuple(m for m in M if type(m) is int) if isinstance(M, list | tuple) else ()


def shares_m(calls: Calls, found: set[Written]) -> bool:
    """M grew although v did not shrink, or M no longer holds a finished move's indexes."""
    finished = [_taken(call) for call in calls if argument(call, "v") == 0]
    if finished and all(finished) and found and not any(M for _, M in found):
        return True
    pairs = ((calls[link.parent], calls[link.child]) for link in _links(calls))
    return any(len(_taken(child)) > len(_taken(parent)) and _keeps_v(parent, child) for parent, child in pairs)


def _keeps_v(parent: InnerCall, child: InnerCall) -> bool:
    return bool(argument(parent, "v") == argument(child, "v"))


def was_never_taken(calls: Calls, found: set[Written]) -> bool:
    """Does a move hold other indexes than any one branch paid for? Only then has a shared M spoilt the result."""
    paid: dict[int, tuple[int, ...]] = defaultdict(tuple)
    for parent, child in _links(calls):
        paid[child] = paid[parent] + (() if _keeps_v(calls[parent], calls[child]) else _taken(calls[child])[-1:])
    branches = {tuple(sorted(paid[n])) for n, call in enumerate(calls) if _has_ended(call)}
    return any(M not in branches for _, M in found)


def _has_ended(call: InnerCall) -> bool:
    return isinstance(v := argument(call, "v"), int) and v <= 0


def takes_in_both_calls(calls: Calls) -> bool:
    """Does some call make two that are alike, both with less to match?"""
    made = Counter(
        repr([parent, argument(calls[child], "v"), argument(calls[child], "j")])
        for parent, child in _links(calls)
        if not _keeps_v(calls[parent], calls[child])
    )
    return any(times > 1 for times in made.values())


def goes_on_at_zero(calls: Calls) -> bool:
    return any(argument(calls[link.parent], "v") == 0 for link in _links(calls))


def completed(calls: Calls) -> Counter[Written]:
    """How often the search came to each move, with nothing left to match."""
    return Counter((argument(call, "c"), tuple(sorted(_taken(call)))) for call in calls if argument(call, "v") == 0)


def repeats_what_it_was_given(calls: Calls) -> bool:
    """Does a move stand in a result more often than the calls so far have come to it?"""
    reached = completed(calls)
    results = (Counter(moves_in(call.result) or ()) for call in calls)
    return any(times > reached[move] > 0 for result in results for move, times in result.items())
