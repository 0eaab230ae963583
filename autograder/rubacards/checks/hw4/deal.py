"""deal: three cards each, one at a time, and then the table is topped up to four. It changes D, T and H."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import chain
from random import Random
from typing import Any

from rubaengine import Call, Failure, Finding, Guide, Mistake, Outcome, edges, part
from rubaengine.checking.mistakes import first_true
from rubaengine.checking.naming.nearness import nearness, overlap
from rubaengine.core.calls import Stop
from rubaengine.core.exercise import Passed
from rubaengine.core.results import Runner
from rubaengine.core.words import counted
from rubamazzetto.cards import Card, are_cards, card_names, fresh_deck
from rubamazzetto.cards.pictures import CardRow, card_row
from rubamazzetto.rules.game import HAND_SIZE, MOST_PLAYERS, Position, dealt
from rubamazzetto.rules.homework import position_of

from ..cards import card_exercise, same_cards, shown_cards

SIGNATURE = "(N, D, T, H)"


# ---- The cases


def deal_call(players: int, pile: Sequence[Card], table: Sequence[Card]) -> Call:
    return Call({"N": players, "D": list(pile), "T": list(table), "H": [[] for _ in range(players)]})


def random_deal(rng: Random, players: int, pile: int, table: int) -> Call:
    deck = rng.sample(fresh_deck(), pile + table)
    return deal_call(players, deck[:pile], deck[pile:])


def full_deals(passed: Passed) -> list[Call]:
    rng = Random(4)
    return [*(random_deal(rng, N, 3 * N + 6, table) for N in (2, 3) for table in (0, 2)), random_deal(rng, 2, 40, 0)]


def last_deals(passed: Passed) -> list[Call]:
    """While a full deal is wrong, the pile runs out in the first lap, before most faults of that can show."""
    rng = Random(5)
    if "full" not in passed:
        return [random_deal(rng, N, pile, 4) for N in (2, 3, 4) for pile in range(1, N + 1)]
    return [random_deal(rng, N, pile, table) for N in (2, 3, 4) for pile in range(1, 3 * N + 4) for table in (0, 2)]


def odd_deals(passed: Passed) -> list[Call]:
    rng = Random(6)
    shapes = [(N, 3 * N + 6, table) for N in (2, 4, 5, 6) for table in (4, 5, 9)]
    if "full" in passed:
        shapes += [(N, 3 * N + spare, table) for N in (2, 4, 5, 6) for spare, table in ((7, 0), (6, 1), (5, 3), (4, 0))]
    if "last" in passed:
        piles = {N: (0, 1, N - 1, 2 * N + 1, 3 * N, 3 * N + 1) if "full" in passed else (0, N) for N in (2, 5, 6)}
        shapes += [(N, pile, table) for N in piles for pile in piles[N] for table in (1, 5)]
    return [random_deal(rng, *shape) for shape in shapes]


def any_deal(rng: Random) -> Call:
    N = rng.randint(2, MOST_PLAYERS)
    return random_deal(rng, N, rng.choice((rng.randint(0, 3 * N + 5), 28)), rng.choice((0, 1, 2, 3, 4, 5, 7, 12)))


def smaller_deal(call: Call) -> Iterator[Call]:
    N, pile, table = call.args["N"], call.args["D"], call.args["T"]
    yield from (deal_call(fewer, pile, table) for fewer in range(2, N))
    # A full deal stays a full one, or a fault in the basics would be shown as one of running out.
    least = 3 * N + 4 if len(pile) >= 3 * N + 4 else 1
    yield from (deal_call(N, pile[:size], table) for size in range(least, len(pile)))
    yield from (deal_call(N, pile, table[:size]) for size in range(len(table)))


def picture(call: Call) -> list[CardRow]:
    return [card_row("D before", call.args["D"]), card_row("T before", call.args["T"])]


def by_hand(rng: Random) -> list[Call]:
    return [random_deal(rng, 2, rng.randint(7, 8), 3), random_deal(rng, 2, 3, 1)]


# ---- What passes


class Kind(StrEnum):
    HANDS = "hands"
    NOTHING = "nothing"
    CARDS = "cards"
    ORDER = "order"


def _dealt_from_ends(pile: list[Card], takers: list[list[Card]], left: list[Card]) -> bool:
    """Can each of `takers` in turn have got one of its cards from an end of the pile, leaving `left`?"""
    if not takers:
        return pile == left
    return any(
        card in takers[0] and _dealt_from_ends(rest, takers[1:], left)
        for card, rest in ((pile[-1], pile[:-1]), (pile[0], pile[1:]))[: len(pile)]
    )


def _model(call: Call) -> Position:
    args = call.args
    return dealt(position_of(0, args["N"], args["H"], args["T"], {})._replace(pile=tuple(args["D"])))


def _progress(call: Call, outcome: Outcome) -> float:
    """Are the cards all there, and how many are in each place?"""
    model, (D, T, H) = _model(call), (outcome.args[name] for name in "DTH")
    if not (isinstance(H, list) and all(isinstance(x, list) and are_cards(x) for x in (D, T, *H))):
        return 0
    hands = [nearness(len(own), len(right)) for own, right in zip(H, model.hands, strict=False)]
    kept = overlap(chain(D, T, *H), call.args["D"] + call.args["T"])
    return (2 * sum(hands) / len(model.hands) + nearness(len(T), len(model.table)) + kept**4) / 4


def judge(call: Call, outcome: Outcome) -> Failure | None:
    failure = _wrong_deal(call, outcome)
    if failure and failure.kind in (Kind.NOTHING, Kind.HANDS):
        hint = "The try also hides any IndexError of your own. Add a print under except to see."
        failure = failure._replace(hint=hint)
    return failure and failure._replace(progress=_progress(call, outcome))


def _wrong_deal(call: Call, outcome: Outcome) -> Failure | None:
    N, pile, table = call.args["N"], call.args["D"], call.args["T"]
    D, T, H = (outcome.args[name] for name in "DTH")
    model = _model(call)
    hands = "\n".join(f"H[{p}]: {shown_cards(hand)}" for p, hand in enumerate(H[:8])) if isinstance(H, list) else ""
    facts = (("Afterwards", f"{hands}\nT: {shown_cards(T)}\nD: {shown_cards(D)}"),)
    if outcome.args == call.args and model.pile != tuple(pile):
        return Failure(Kind.NOTHING, "deal left D, T and H as they were. It must change those very lists.", facts)
    if not (isinstance(H, list) and len(H) == N and all(isinstance(x, list) and are_cards(x) for x in (D, T, *H))):
        return Failure("shape", f"After deal, D, T and each of the {N} hands in H must be a list of cards.", facts)
    if sorted(D + T + [card for hand in H for card in hand]) != sorted(pile + table):
        return Failure(
            Kind.CARDS, "deal lost or copied a card. Each card dealt must leave D and land in one place.", facts
        )
    if list(map(len, H)) != list(map(len, model.hands)):
        sizes = ("Expected hand sizes", ", ".join(str(len(hand)) for hand in model.hands))
        return Failure(Kind.HANDS, "The players did not get the right numbers of cards.", (*facts, sizes))
    if len(T) != len(model.table) or not set(table) <= set(T):
        wanted = f"{counted(len(model.table), 'card')}" + (f", with {card_names(table)} still there" if table else "")
        return Failure("table", "The table was not topped up rightly.", (*facts, ("Expected on the table", wanted)))
    takers = ((H * HAND_SIZE) + [T] * (len(T) - len(table)))[: len(pile) - len(D)]
    if not _dealt_from_ends(pile, takers, D):
        summary = "Cards must come off an end of D one at a time, round the players, and only then go to the table."
        return Failure(Kind.ORDER, summary, facts)
    return None


# ---- The usual mistakes, and their hints


def _has_lost_a_card(finding: Finding) -> bool:
    before, after = finding.call.args, finding.outcome.args
    return set(chain(after["D"], after["T"], *after["H"])) < {*before["D"], *before["T"]}


def diagnose(finding: Finding, run: Runner) -> str | None:
    if finding.failure.kind == Stop.ERROR:
        return None
    rng = Random(0)
    probes = [random_deal(rng, 3, 24, table) for table in (0, 2, 5)]
    outcomes = list(run(probes))
    if not all(
        isinstance(o.args.get("H"), list) and all(map(are_cards, (o.args["D"], o.args["T"], *o.args["H"])))
        for o in outcomes
    ):
        return None
    if not any(map(judge, probes, outcomes)):
        before, after = finding.call.args, finding.outcome.args
        short = len(before["D"]) < 3 * before["N"] + 4 - min(4, len(before["T"]))
        return first_true(
            ("card-vanishes", _has_lost_a_card(finding)),
            ("last-deal-skipped", short and after["D"] and finding.failure.kind != Kind.CARDS),
        )
    pile, (D, T, H) = probes[0].args["D"], (outcomes[0].args[name] for name in "DTH")
    sizes, tables = {len(hand) for hand in H}, [len(outcome.args["T"]) for outcome in outcomes]
    whole = same_cards(D + T + [card for hand in H for card in hand], pile)

    def at_an_end(cards: Any) -> bool:
        return bool(cards) and (same_cards(pile[: len(cards)], cards) or same_cards(pile[-len(cards) :], cards))

    if not whole or outcomes[0].args == probes[0].args:
        return first_true(
            ("rebinds-list", not any(H) or (len(D) == 11 and not T)),
            ("cards-not-removed", any(card in D for hand in H for card in hand)),
            ("card-vanishes", _has_lost_a_card(finding)),
        )
    if sizes != {3}:
        return first_true(("wrong-hand-size", len(sizes) == 1 and len(H) == 3 and tables == [4, 4, 5]))
    if finding.failure.kind == Kind.ORDER and at_an_end(H[0]):
        return "deals-in-blocks"
    return first_true(
        ("table-always-four", tables == [4, 6, 9]),
        ("if-not-while", tables == [1, 3, 5]),
        ("table-overfull", tables[:2] == [4, 4] and tables[2] > 5),
        ("table-off-by-one", tables in ([5, 5, 5], [3, 3, 5])),
        ("table-first", tables == [4, 4, 5] and at_an_end(T)),
        ("deals-in-blocks", tables == [4, 4, 5] and at_an_end(H[0])),
    )


MISTAKES = {
    "rebinds-list": Mistake(
        "The caller's list does not change.",
        "Does `name = ...` make a new list in its place? Or does the try hide an IndexError from an index of your own?",
    ),
    "cards-not-removed": Mistake(
        "Dealt cards are still in D.", "What takes a card out of the very list you were given?"
    ),
    "deals-in-blocks": Mistake(
        "A player gets three cards in a row.",
        "Which loop should be the outer one, and which loop's variable says whose hand it is?",
    ),
    "table-first": Mistake("The table is filled before the hands have all their cards.", "Which comes first?"),
    "table-always-four": Mistake("Four cards are added whatever the table holds.", "How many does it still need?"),
    "table-off-by-one": Mistake("The table ends up one card out.", "Look at the comparison that stops the topping up."),
    "table-overfull": Mistake(
        "A table that already has more than four cards gets still more.",
        "How many does your code add when T holds five?",
    ),
    "wrong-hand-size": Mistake("Everyone gets the wrong number of cards.", "How many times should you go round?"),
    "last-deal-skipped": Mistake(
        "With a short pile, cards are left undealt.", "The deal should go on until D is empty."
    ),
}

GUIDES = {
    "full": Guide(
        "Give just one card to each player: for each player's number, pop a card from D and append it to that "
        "player's hand.",
        "Put that loop inside another, which goes round three times. After both, keep moving one card from D to T"
        " for as long as T has fewer than four.",
    ),
    "last": Guide(
        "A full deal works. What happens at the very pop that finds D empty?",
        "Keep all of the dealing inside the try, and move one card at a time, straight from D to its place. Then "
        "every card that was dealt stays dealt when D runs out, and the except ends the deal quietly.",
    ),
}

EXERCISE = card_exercise(
    name="deal",
    signature=SIGNATURE,
    returns=False,
    parts=(
        part("full", "a full deal", full_deals),
        part("last", "when the pile runs out", last_deals),
        edges(odd_deals),
    ),
    draw=any_deal,
    by_hand=by_hand,
    draws=40,
    smaller=smaller_deal,
    judge=judge,
    picture=picture,
    diagnose=diagnose,
    mistakes=MISTAKES,
    guides=GUIDES,
)
