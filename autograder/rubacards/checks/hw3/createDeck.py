"""createDeck: a new list each call, suit by suit in the order of S, with the values 1 to N."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from random import Random
from typing import Any

from rubaengine import Call, Failure, Finding, Guide, Mistake, Outcome, edges, first_fit, part
from rubaengine.checking.mistakes import Guess
from rubaengine.core.calls import SPOIL
from rubaengine.core.exercise import Passed
from rubaengine.core.judging import got_and_expected, shown
from rubaengine.core.results import Runner, Wrong
from rubamazzetto.cards import MOST_VALUES, SUITS, fresh_deck

from ..cards import card_exercise

SIGNATURE = "(N=10, S=('spades', 'hearts', 'clubs', 'diamonds'))"


# ---- The cases


def deck_call(N: int, S: Sequence[str]) -> Call:
    return Call({"N": N, "S": tuple(S)}, repeat=2, steps=50_000, scene=SPOIL)


def decks(passed: Passed) -> list[Call]:
    return [deck_call(2, ("hearts", "clubs")), deck_call(3, SUITS[:2]), deck_call(5, SUITS), deck_call(10, SUITS)]


def odd_decks(passed: Passed) -> list[Call]:
    suits = [SUITS[:1], ("diamonds", "hearts", "spades"), SUITS[::-1]]
    usual = [deck_call(N, S) for S in suits for N in (1, 2, 4, 11)]
    italian = deck_call(3, ("coins", "cups", "swords", "clubs", "stars"))
    return [*usual, *(deck_call(N, SUITS) for N in (0, 1, 9, 13, 20, 40)), deck_call(2, ()), italian]


def any_deck(rng: Random) -> Call:
    return deck_call(rng.randint(0, 20), rng.sample(SUITS, rng.randint(0, 4)))


def smaller_deck(call: Call) -> Iterator[Call]:
    N, S = call.args["N"], call.args["S"]
    yield from (deck_call(N, S[:n] + S[n + 1 :]) for n in range(len(S)) if len(S) > 1)
    yield from (deck_call(fewer, S) for fewer in range(1, N))


def by_hand(rng: Random) -> list[Call]:
    return [deck_call(N, rng.sample(SUITS, 2)) for N in (rng.randint(2, 3), 1)]


# ---- What passes


class Kind(StrEnum):
    SHARED = "shared"


def is_fresh(cards: Any, N: int, S: Sequence[str]) -> bool:
    """Tests a deck without making one, since students get this file."""
    if type(cards) is not list or len(cards) != max(N, 0) * len(S):
        return False
    if not all(type(card) is tuple and list(map(type, card)) == [int, str] and card[1] in S for card in cards):
        return False
    return all(0 < value <= N and S.index(suit) * N + value == count for count, (value, suit) in enumerate(cards, 1))


def _wrong_deck(got: object, N: int, S: Sequence[str]) -> Failure:
    """Only a part of the ordinary pack is set out in full. No function here returns it, as students get this file."""
    summary = "createDeck did not return the right list of cards."
    if N > MOST_VALUES or not set(S) <= set(SUITS):
        expected = f"{N * len(S)} cards, from {(1, S[0])} to {(N, S[-1])}" if S else "[]"
        return Failure(Wrong.RESULT, summary, got_and_expected(shown(got), expected))
    deck = sorted((card for card in fresh_deck(N) if card[1] in S), key=lambda card: S.index(card[1]))
    return Failure(Wrong.RESULT, summary, got_and_expected(shown(got), shown(deck)), values=(got, deck))


def judge(call: Call, outcome: Outcome) -> Failure | None:
    first, *later = [result for result, _ in outcome.tally] or [outcome.result]
    second, starts_right = later[-1] if later else first, is_fresh(first, **call.args)
    if outcome.same_as == "earlier" or (later and starts_right):
        summary = "createDeck used a list again that it had already returned. Each call needs a new one."
        before = ("First call", shown(first)), ("Then", "The caller takes the last card off that list.")
        is_right_but_for_that = starts_right and second in (first, first[:-1])
        return Failure(Kind.SHARED, summary, (*before, ("Second call", shown(second))), aside=is_right_but_for_that)
    return None if starts_right else _wrong_deck(first, **call.args)


# ---- The usual mistakes, and their hints


def diagnose(finding: Finding, run: Runner) -> str | None:
    def right_if(mended: Callable[[Any, int, Sequence[str]], object]) -> Callable[[Call, Outcome], bool]:
        """`mended` says whether the result is a fresh deck, once one mistake is allowed for."""

        def predicts(call: Call, outcome: Outcome) -> bool:
            with suppress(TypeError, ValueError, LookupError):
                return bool(type(outcome.result) is list and mended(outcome.result, call.args["N"], call.args["S"]))
            return False

        return predicts

    def shifted(low: int, high: int) -> Guess:
        fits = right_if(lambda got, N, S: is_fresh([(v - low + 1, s) for v, s in got], N + high - low + 1, S))
        return "values-off-by-one", fits

    def by_value(got: Any, N: int, S: Sequence[str]) -> bool:
        ordered = sorted(got, key=lambda card: S.index(card[1]))
        return is_fresh(ordered, N, S) and got == sorted(ordered, key=lambda card: card[0])

    def as_lists(got: Any, N: int, S: Sequence[str]) -> bool:
        return all(type(card) is list for card in got) and is_fresh(list(map(tuple, got)), N, S)

    def as_texts(got: Any, N: int, S: Sequence[str]) -> bool:
        return all(type(v) is str for v, _ in got) and is_fresh([(int(v), s) for v, s in got], N, S)

    def in_suits(got: Any, N: int, S: Sequence[str]) -> bool:
        return all(is_fresh(cards, N, [suit]) for cards, suit in zip(got, S, strict=True))

    guesses: list[Guess] = [
        *(shifted(low, high) for low, high in ((0, -1), (0, 0), (1, -1), (1, 1))),
        ("loops-swapped", right_if(by_value)),
        ("card-shape", right_if(lambda got, N, S: is_fresh([card[::-1] for card in got], N, S))),
        ("card-shape", right_if(as_lists)),
        ("card-shape", right_if(as_texts)),
        ("card-taken-apart", right_if(lambda got, N, S: is_fresh([*zip(got[::2], got[1::2], strict=True)], N, S))),
        ("append-not-extend", right_if(in_suits)),
        ("parameter-ignored", right_if(lambda got, N, S: is_fresh(got, 10, S))),
        ("parameter-ignored", right_if(lambda got, N, S: is_fresh(got, N, SUITS))),
        ("parameter-ignored", right_if(lambda got, N, S: is_fresh(got, 10, SUITS))),
        ("returns-too-early", right_if(lambda got, N, S: is_fresh(got, N, S[:1]))),
        ("returns-too-early", right_if(lambda got, N, S: is_fresh(got, 1, S[:1]))),
        ("reset-in-loop", right_if(lambda got, N, S: is_fresh(got, N, S[-1:]))),
    ]
    if finding.failure.kind == Kind.SHARED:
        return "shared-list"
    return first_fit(guesses, [deck_call(3, SUITS[::-1]), deck_call(4, SUITS[:2])], run, finding)


MISTAKES = {
    "card-taken-apart": Mistake(
        "Each card goes in as two items.", "+= and extend add a tuple's parts. What adds it whole?"
    ),
    "values-off-by-one": Mistake("The values are out by one.", "Where does range start, and where does it stop?"),
    "loops-swapped": Mistake("The cards come value by value, not suit by suit.", "Which loop should be the outer one?"),
    "card-shape": Mistake("The cards have the wrong form.", "Each is a tuple, with its value first and then its suit."),
    "parameter-ignored": Mistake(
        "The result does not depend on one of the parameters.", "Is something fixed where N or S should be?"
    ),
    "reset-in-loop": Mistake(
        "Only the last suit's cards are there.",
        "Is the list started afresh inside the loop, or are the cards added only after it?",
    ),
}

GUIDES = {
    "cards": Guide(
        "First make just one suit: a list that holds (1, 'spades') up to (N, 'spades'). Return it, and look at it"
        " with drawCards(createDeck()).",
        "Start with an empty list. For each suit in S, go through the values from 1 to N, and add one card to the"
        " list for each. When both loops are over, return the list. The seats example has the same shape.",
    ),
}

EXERCISE = card_exercise(
    name="createDeck",
    signature=SIGNATURE,
    parts=(part("cards", "the right cards, in a new list", decks), edges(odd_decks)),
    draw=any_deck,
    by_hand=by_hand,
    draws=12,
    smaller=smaller_deck,
    scene=SPOIL,
    judge=judge,
    diagnose=diagnose,
    mistakes=MISTAKES,
    guides=GUIDES,
)
