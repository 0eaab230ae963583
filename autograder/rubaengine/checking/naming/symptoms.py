"""Names a fault from how a result differs from the right one.

What is said of "this case" needs only the case that is shown. A habit must hold in several other failing cases too.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ...core.results import Finding, Mistake
from ..mistakes import first_true
from .nearness import CONTAINERS, leaves

ENOUGH = 4  # failing cases, to call something a habit

MISTAKES = {
    "wrong-container": Mistake(
        "The values are right, but a list, a tuple or a set stands where another of those is wanted.",
        "Compare the brackets: [ ] make a list, ( ) a tuple, and { } a set. Where is yours made?",
    ),
    "text-for-value": Mistake(
        "It looks right, but one is text and the other is not.", "Compare the quotes. Where does yours get its kind?"
    ),
    "nested-list": Mistake(
        "The values are right, but some sit in an inner list or tuple of their own.",
        "append adds a list as one item. What adds each of its items?",
    ),
    "taken-apart": Mistake(
        "The values are right, but what belongs together is taken apart.",
        "+= and extend add a thing's parts. What adds it whole?",
    ),
    "order-reversed": Mistake(
        "The items are right, but come in the reverse order.", "Which end, or which comparison, decides what is first?"
    ),
    "other-order": Mistake(
        "The items are right, but come in another order.",
        "Find the first one that is out of place. What put it there, and what should decide its place?",
    ),
    "last-item-lost": Mistake(
        "The last item is missing.", "Where does your loop or slice stop? Is anything left to add after it?"
    ),
    "first-item-lost": Mistake("The first item is missing.", "Where does your loop or slice start?"),
    "one-too-many": Mistake(
        "There is one item too many.", "Where does your loop or slice start, and where does it stop?"
    ),
    "nothing-kept": Mistake(
        "The result is empty.", "Does the line that adds to it ever run? Is that the very thing that you give back?"
    ),
    "items-lost": Mistake(
        "Some items are missing.", "Follow one that is missing through your code. Which line leaves it out?"
    ),
    "items-doubled": Mistake(
        "Some items are there too often.", "Follow one of them through your code. Which line adds or keeps it again?"
    ),
    "items-replaced": Mistake(
        "One item is there too often, and another is missing.", "Which line stores or picks the wrong one?"
    ),
    "items-extra": Mistake(
        "Some items are there that should not be.", "Follow one of them through your code. Which line lets it in?"
    ),
    "wrong-entries": Mistake(
        "The keys are right, but a value is not.", "Follow that key. What is stored when it first comes, and later?"
    ),
    "whole-for-part": Mistake(
        "A whole record stands where only a part of it is wanted.", "Which part, and which index picks it out?"
    ),
    "part-for-whole": Mistake(
        "A part of a record stands where the whole of it is wanted.", "Which line picks out that part?"
    ),
    "index-for-value": Mistake(
        "It gives an item's place, where the item itself is wanted.", "Which of your names holds which?"
    ),
    "value-for-index": Mistake(
        "It gives an item, where that item's place is wanted.", "Which of your names holds which?"
    ),
    "one-too-high": Mistake("The number is one too high.", "Where does the counting start, and where does it stop?"),
    "one-too-low": Mistake("The number is one too low.", "Where does the counting start, and where does it stop?"),
    "fraction-lost": Mistake("The part after the decimal point is lost.", "How do / and // differ?"),
    "spacing": Mistake(
        "The text differs only in its spaces, line breaks, commas or capitals.", "Compare it character by character."
    ),
    "too-high": Mistake(
        "The number is too high here, as in this check's other failing cases.",
        "Work the case by hand. What is counted or chosen that should not be?",
    ),
    "too-low": Mistake(
        "The number is too low here, as in this check's other failing cases.",
        "Work the case by hand. What is passed over, or lost on the way?",
    ),
    "too-easily-true": Mistake(
        "It says True where it should say False, and never the other way round in this check.",
        "Which rule does the case break? Which line should notice that, and does its finding last?",
    ),
    "too-easily-false": Mistake(
        "It says False where it should say True, and never the other way round in this check.",
        "Follow the case through your code. Which line turns it down?",
    ),
    "wrong-sign": Mistake("The number is right but for its sign.", "Where does the minus come from, or get lost?"),
    "not-whole": Mistake("It gives a fraction where a whole number is wanted.", "How do / and // differ?"),
    "number-in-text": Mistake(
        "The text is right but for a number in it.",
        "Find the first that differs. Which line works it out, and from what?",
    ),
    "too-many-items": Mistake(
        "There are more items than there should be.", "How often does the line that adds one run?"
    ),
    "too-few-items": Mistake(
        "There are fewer items than there should be.", "How often does the line that adds one run?"
    ),
    "text-missing": Mistake("A part of the text is missing.", "Which line should add the first thing that is missing?"),
    "text-extra": Mistake("The text has something in it that it should not.", "Which line adds the first such thing?"),
    "wrong-values": Mistake(
        "There are as many items as there should be, but not the right ones.",
        "Take the first that differs. Which line works it out, and from what?",
    ),
    "wrong-kind": Mistake(
        "The result is another kind of value than the one that is wanted.",
        "Compare the two. Which of your names holds the thing that the task asks for?",
    ),
}


class Pair(NamedTuple):
    got: Any
    expected: Any
    given: Sequence[Any]  # the arguments that are lists, tuples or texts


def pair_of(finding: Finding) -> Pair | None:
    given = [each for each in finding.call.args.values() if isinstance(each, list | tuple | str)]
    return Pair(*finding.failure.values, given) if finding.failure.values else None


def _as_lists(value: Any) -> Any:
    return [*map(_as_lists, value)] if isinstance(value, list | tuple) else value


def _as_text(value: Any) -> Any:
    return [*map(_as_text, value)] if isinstance(value, list | tuple) else str(value)


def _brackets(value: Any) -> int:
    return 1 + sum(map(_brackets, value)) if isinstance(value, CONTAINERS) else 0


def _is_picked(places: Any, items: Any, given: Sequence[Any]) -> bool:
    pairs = list(zip(places, items, strict=True)) if isinstance(places, list) else [(places, items)]
    return bool(pairs) and any(all(0 <= n < len(own) and own[n] == item for n, item in pairs) for own in given)


def _holds_parts(wholes: Any, parts: Any) -> bool:
    pairs = list(zip(wholes, parts, strict=True)) if type(wholes) is type(parts) is list else [(wholes, parts)]
    return bool(pairs) and all(isinstance(whole, list | tuple) and part in whole for whole, part in pairs)


def _are_numbers(pair: Pair) -> bool:
    return {type(pair.got), type(pair.expected)} <= {int, float}


def _are_rows(pair: Pair) -> bool:
    return type(pair.got) is type(pair.expected) and isinstance(pair.got, list | tuple | str)


HABITS: dict[str, Callable[[Pair], object]] = {
    "one-too-high": lambda p: _are_numbers(p) and p.got == p.expected + 1,
    "one-too-low": lambda p: _are_numbers(p) and p.got == p.expected - 1,
    "fraction-lost": lambda p: _are_numbers(p) and p.got in (int(p.expected), p.expected // 1),
    "index-for-value": lambda p: _is_picked(p.got, p.expected, p.given),
    "value-for-index": lambda p: _is_picked(p.expected, p.got, p.given),
    "whole-for-part": lambda p: _holds_parts(p.got, p.expected),
    "part-for-whole": lambda p: _holds_parts(p.expected, p.got),
    "order-reversed": lambda p: _are_rows(p) and p.got == p.expected[::-1],
    "last-item-lost": lambda p: _are_rows(p) and p.got == p.expected[:-1],
    "first-item-lost": lambda p: _are_rows(p) and p.got == p.expected[1:],
    "one-too-many": lambda p: _are_rows(p) and p.expected in (p.got[1:], p.got[:-1]),
}
LEANINGS: dict[str, Callable[[Pair], object]] = {
    "too-easily-true": lambda p: p.got is True and p.expected is False,
    "too-easily-false": lambda p: p.got is False and p.expected is True,
    "too-high": lambda p: _are_numbers(p) and p.got > p.expected,
    "too-low": lambda p: _are_numbers(p) and p.got < p.expected,
}


def _fits(test: Callable[[Pair], object], pair: Pair) -> bool:
    with suppress(TypeError, ValueError, OverflowError):
        return bool(test(pair))
    return False


def habit(
    tests: Mapping[str, Callable[[Pair], object]], shown: Pair, others: Callable[[], Sequence[Pair]]
) -> str | None:
    """The one that every wrong result shows."""
    for mistake, test in tests.items():
        if _fits(test, shown) and len(others()) >= ENOUGH and all(_fits(test, pair) for pair in others()):
            return mistake
    return None


def wrong_form(pair: Pair) -> str | None:
    """The right values, put together otherwise."""
    got, expected, _ = pair
    if isinstance(got, CONTAINERS) and isinstance(expected, CONTAINERS):
        has_a_set = {set, frozenset} & {type(got), type(expected)} and type(got) is not type(expected)
        if _as_lists(got) == _as_lists(expected) or (
            has_a_set and Counter(map(repr, got)) == Counter(map(repr, expected))
        ):
            return "wrong-container"
    if got is not None and _as_text(got) == _as_text(expected):
        return "text-for-value"
    if isinstance(got, str) and isinstance(expected, str):
        bare = ["".join(text.casefold().replace(",", "").split()) for text in (got, expected)]
        return "spacing" if bare[0] == bare[1] else None
    more = _brackets(got) - _brackets(expected)
    if got and isinstance(got, list | tuple) and more and [*leaves(got)] == [*leaves(expected)]:
        return "nested-list" if more > 0 else "taken-apart"
    return None


def _bag(value: Any) -> Counter[str]:
    return Counter(map(repr, value))


def _differences(got: Any, expected: Any, given: Sequence[Any]) -> Iterator[tuple[str, object]]:
    extra, lost = _bag(got) - _bag(expected), _bag(expected) - _bag(got)
    are_copies = extra.keys() <= _bag(expected).keys()
    # In a list of counts or sums, two equal numbers are not one item that is there twice.
    are_given = any(_bag(expected).keys() <= _bag(own).keys() for own in given)
    yield "nothing-kept", not got
    yield "wrong-entries" if isinstance(got, dict) else "other-order", not extra and not lost
    yield "items-lost", not extra
    yield "items-doubled" if are_copies else "items-extra", not lost
    yield "items-replaced", are_copies and are_given


def wrong_items(pair: Pair) -> str | None:
    got, expected, given = pair
    if type(got) is type(expected) and isinstance(got, (*CONTAINERS, dict)):
        return next((mistake for mistake, holds in _differences(got, expected, given) if holds), None)
    is_alike = type(got) is type(expected) or _are_numbers(pair) or got is None or expected is None
    return None if is_alike else "wrong-kind"


def _is_within(part: str, whole: str) -> bool:
    rest = iter(whole)
    return all(character in rest for character in part)


def vaguely(pair: Pair) -> str | None:
    """What can still be said when nothing more telling fits."""
    got, expected, _ = pair
    if isinstance(got, str) and isinstance(expected, str):
        return first_true(
            ("number-in-text", re.split(r"-?\d+", got) == re.split(r"-?\d+", expected)),
            ("text-missing", _is_within(got, expected)),
            ("text-extra", _is_within(expected, got)),
        )
    if _are_rows(pair):
        more = len(got) - len(expected)
        return "too-many-items" if more > 0 else "too-few-items" if more else "wrong-values"
    is_a_fraction = type(got) is float and type(expected) is int and got % 1
    return first_true(("wrong-sign", _are_numbers(pair) and got == -expected), ("not-whole", is_a_fraction))
