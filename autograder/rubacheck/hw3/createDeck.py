"""createDeck: a new list each call, suit by suit in the order of S, with the values 1 to N."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import Any

from rubaengine.calls.records import SPOIL, Call, Outcome
from rubaengine.exercise import Guide, Passed, edges, part
from rubaengine.judging import got_and_expected, shown
from rubaengine.mistakes import Guess, first_fit
from rubaengine.results import Failure, Finding, Runner
from rubamazzetto.cards import SUITS, fresh_deck

from rubacheck.cards import card_exercise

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


def judge(call: Call, outcome: Outcome) -> Failure | None:
    expected = list(fresh_deck(call.args["N"], call.args["S"]))
    first, *later = [result for result, _ in outcome.tally] or [outcome.result]
    second = later[-1] if later else first
    if outcome.same_as == "earlier" or (later and first == expected):
        summary = "createDeck used a list again that it had already returned. Each call needs a new one."
        before = ("First call", shown(first)), ("Then", "The caller takes the last card off that list.")
        is_right_but_for_that = first == expected and second in (first, first[:-1])
        return Failure("shared", summary, (*before, ("Second call", shown(second))), aside=is_right_but_for_that)
    for result in (first, *later):
        if repr(result) != repr(expected):
            facts = got_and_expected(shown(result), shown(expected))
            return Failure("wrong", "createDeck did not return the right list of cards.", facts)
    return None


# ---- The usual mistakes, and their hints


def diagnose(finding: Finding, run: Runner) -> str | None:
    def gives(make: Callable[[int, Sequence[str]], Iterable[Any]]) -> Callable[[Call, Outcome], bool]:
        return lambda call, outcome: outcome.result == list(make(call.args["N"], call.args["S"]))

    def shifted(low: int, high: int) -> Guess:
        return "values-off-by-one", gives(lambda N, S: [(v + low - 1, s) for v, s in fresh_deck(N + high - low + 1, S)])

    guesses: list[Guess] = [
        *(shifted(low, high) for low, high in ((0, -1), (0, 0), (1, -1), (1, 1))),
        ("loops-swapped", gives(lambda N, S: sorted(fresh_deck(N, S), key=lambda card: card[0]))),
        ("card-shape", gives(lambda N, S: [card[::-1] for card in fresh_deck(N, S)])),
        ("card-shape", gives(lambda N, S: map(list, fresh_deck(N, S)))),
        ("card-shape", gives(lambda N, S: [(str(v), s) for v, s in fresh_deck(N, S)])),
        ("card-taken-apart", gives(lambda N, S: [part for card in fresh_deck(N, S) for part in card])),
        ("append-not-extend", gives(lambda N, S: [list(fresh_deck(N, [suit])) for suit in S])),
        ("parameter-ignored", gives(lambda N, S: fresh_deck(10, S))),
        ("parameter-ignored", gives(lambda N, S: fresh_deck(N))),
        ("parameter-ignored", gives(lambda N, S: fresh_deck())),
        ("returns-too-early", gives(lambda N, S: fresh_deck(N, S[:1]))),
        ("returns-too-early", gives(lambda N, S: fresh_deck(1, S[:1]))),
        ("reset-in-loop", gives(lambda N, S: fresh_deck(N, S[-1:]))),
    ]
    if finding.failure.kind == "shared":
        return "shared-list"
    return first_fit(guesses, [deck_call(3, SUITS[::-1]), deck_call(4, SUITS[:2])], run, finding)


MISTAKES = {
    "card-taken-apart": "Each card goes in as two items. += and extend add a tuple's parts. What adds it whole?",
    "values-off-by-one": "The values are out by one. Where does range start, and where does it stop?",
    "loops-swapped": "The cards come value by value, not suit by suit. Which loop should be the outer one?",
    "card-shape": "The cards have the wrong form. Each is a tuple, with its value first and then its suit.",
    "parameter-ignored": "The result does not depend on one of the parameters. "
    "Is something fixed where N or S should be?",
    "reset-in-loop": "Only the last suit's cards are there. Is the list started afresh inside the loop, "
    "or are the cards added only after it?",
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
