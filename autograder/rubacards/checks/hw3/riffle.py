"""riffle: r rounds of cutting a deck and letting bits choose which half drops a card. D stays as it is."""

import ast
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from random import Random

from rubaengine import Call, Failure, Finding, Guide, Mistake, Outcome, edges, first_fit, part
from rubaengine.checking.mistakes import Guess
from rubaengine.core.calls import Stop
from rubaengine.core.exercise import Passed
from rubaengine.core.judging import got_and_expected, shown
from rubaengine.core.results import Runner, Wrong
from rubaengine.core.words import counted
from rubamazzetto.cards import Card, are_cards, fresh_deck
from rubamazzetto.riffles.rounds import interleaved, ways_to_riffle

from ..cards import card_exercise, left_alone, same_cards, shown_cards
from .decks import LARGEST_DECK, SEEDS, deck_picture, first_cards
from .standins import ROUND_BY_ROUND

SIGNATURE = "(D, r=5)"


# ---- The cases


def riffle_call(deck: Sequence[Card], r: int, seed: int, scene: str = "") -> Call:
    """The budget allows a search through the deck for each card of each round."""
    return Call(
        {"D": list(deck), "r": r}, seed=seed, steps=20_000 + (300 + 10 * len(deck)) * len(deck) * r, scene=scene
    )


def _riffles(shapes: Sequence[tuple[int, int]], passed: Passed, seeds: int = 1) -> list[Call]:
    """If one round is wrong, several are held against as many calls of the student's own one round."""
    scene = "" if "once" in passed else ROUND_BY_ROUND
    return [riffle_call(first_cards(size), r, size + seed, scene) for size, r in shapes for seed in range(seeds)]


def single_riffles(passed: Passed) -> list[Call]:
    return [riffle_call(first_cards(size), 1, seed) for size in (4, 5, 6, 7, 8, 10, 40) for seed in range(4)]


def repeated_riffles(passed: Passed) -> list[Call]:
    small = [(4, 2), (6, 2), (6, 3)] if "once" in passed else []
    return _riffles([*small, (16, 2), (16, 3), (40, 5)], passed, seeds=2)


def odd_riffles(passed: Passed) -> list[Call]:
    rounds = (1, 0, 2) if "rounds" in passed else (1,)
    calls = [riffle_call(first_cards(size), r, 0) for r in rounds for size in (1, 0)]
    calls += [riffle_call(first_cards(size), 0, 0) for size in (2, 5, 40) if "rounds" in passed]
    if "once" in passed:
        calls += [riffle_call(first_cards(size), 1, seed) for size in (1, 2, 3) for seed in range(6)]
        calls += [riffle_call(first_cards(size)[::-1], 1, size) for size in (9, 11, 39, 41, 52, LARGEST_DECK)]
    if "rounds" in passed or "once" not in passed:
        small = [(2, 2), (2, 5), (3, 3), (5, 2), (7, 4), (9, 6), (8, 25)] if "once" in passed else []
        calls += _riffles([*small, (39, 7), (40, 12), (LARGEST_DECK, 3)], passed)
    return calls


def any_riffle(rng: Random) -> Call:
    size = rng.choice((rng.randint(0, 12), rng.randint(0, LARGEST_DECK)))
    return riffle_call(
        rng.sample(first_cards(LARGEST_DECK if size > 40 else 40), size), rng.randint(0, 7), rng.randrange(SEEDS)
    )


def smaller_riffle(call: Call) -> Iterator[Call]:
    deck, r = call.args["D"], call.args["r"]
    yield from (riffle_call(deck, fewer, call.seed, call.scene) for fewer in range(1, r))
    yield from (riffle_call(deck[:size], r, call.seed, call.scene) for size in range(6 if call.scene else 2, len(deck)))


# ---- What passes


class Kind(StrEnum):
    SAME_LIST = "same list"


MOST_ALIKE = 30  # bits


def riffles(
    deck: Sequence[Card], rounds: int, draws: Sequence[Sequence[int]], cut: int | None = None
) -> Iterator[list[Card]]:
    """Each result that is right for these bits."""
    for made in ways_to_riffle(deck, rounds, draws, len(deck) // 2 if cut is None else cut):
        yield made[-1].deck if made else list(deck)


def judge(call: Call, outcome: Outcome) -> Failure | None:
    failure = _unlike_own_rounds(call, outcome) if call.scene == ROUND_BY_ROUND else _wrong_riffle(call, outcome)
    # Whoever riffles D itself has changed it, and that is the thing to say.
    if changed := left_alone("riffle", call, outcome):
        return failure or changed
    if outcome.same_as and not failure:
        return Failure(Kind.SAME_LIST, "riffle returned D itself. It must always return a new list.", aside=True)
    return failure


def _is_chance(draws: Sequence[Sequence[int]]) -> bool:
    """A student's own `bits` may be anything, and one that gives only zeros would let doing nothing pass."""
    bits = [bit for draw in draws for bit in draw]
    return len(bits) < MOST_ALIKE or len(set(bits)) > 1


def _unlike_own_rounds(call: Call, outcome: Outcome) -> Failure | None:
    result, rounds = outcome.result, call.args["r"]
    riffled = outcome.events and _is_chance(outcome.events) and are_cards(result) and len(result) > 2
    if not riffled or result == call.args["D"]:
        return _wrong_riffle(call, outcome)
    if result == outcome.noted:
        return None
    facts = ("Came back", shown_cards(result)), ("Round by round", shown_cards(outcome.noted))
    summary = f"With the same bits, riffle(D, {rounds}) must give what {rounds} of your own single rounds give."
    return Failure("rounds", summary, facts)


def _wrong_riffle(call: Call, outcome: Outcome) -> Failure | None:
    deck, rounds = call.args["D"], call.args["r"]
    draws = outcome.events if _is_chance(outcome.events) else ()
    if any(outcome.result == result for result in riffles(deck, rounds, draws)):
        return None
    drawn = ("Bits drawn", shown(list(draws), 600) if draws else "none")
    expected = next(riffles(deck, rounds, draws), None)
    facts = (drawn, *got_and_expected(shown_cards(outcome.result), shown_cards(expected or deck)))
    if not same_cards(outcome.result, deck):
        facts = facts if expected else (*facts[:2], ("Expected", f"{shown_cards(deck)}, in some order"))
        summary = "riffle must return a list of the same cards, each of them once."
        return Failure("cards", summary, facts, values=(outcome.result, expected or deck))
    if expected is None:
        summary = f"riffle drew too few bits for {counted(rounds, 'round')}. Every round needs fresh ones from bits()."
        return Failure("few bits", summary, facts[:2], progress=0.6)
    summary = "The cards did not come out in the order that the bits call for."
    return Failure("order", summary, facts, values=(outcome.result, expected))


# ---- The usual mistakes, and their hints
ONE_ROUND = [riffle_call(fresh_deck()[:size], 1, size + 100) for size in (13, 14, 15, 16)]


def _riffled(cut: int = 0, flip: int = 0, backs: bool = False) -> Callable[[Call, Outcome], bool]:
    """One round that is wrong in just one way."""

    def predicts(call: Call, outcome: Outcome) -> bool:
        deck, draws = call.args["D"], [[bit ^ flip for bit in draw] for draw in outcome.events]
        half = len(deck) // 2
        if backs:
            turned = interleaved(deck[:half][::-1] + deck[half:][::-1], [b for draw in draws for b in draw], half)
            return bool(
                turned and same_cards(outcome.result, deck) and outcome.result[: turned[1]] == turned[0][: turned[1]]
            )
        return outcome.result in riffles(deck, 1, draws, (len(deck) + cut) // 2)

    return predicts


def _one_round(finding: Finding, run: Runner) -> str | None:
    def is_a_start(call: Call, outcome: Outcome) -> bool:
        result = outcome.result
        return isinstance(result, list) and any(
            r[: len(result)] == result for r in riffles(call.args["D"], 1, outcome.events)
        )

    def long_start(call: Call, outcome: Outcome) -> bool:
        return is_a_start(call, outcome) and len(outcome.result) >= len(call.args["D"]) // 2

    guesses: list[Guess] = [
        ("wrong-cut", _riffled(cut=1)),
        ("wrong-cut", _riffled(cut=2)),
        ("wrong-cut", lambda c, o: o.result in riffles(c.args["D"], 1, o.events, round(len(c.args["D"]) / 2))),
        ("bits-swapped", _riffled(flip=1)),
        ("takes-from-back", _riffled(backs=True)),
        ("leftovers-dropped", long_start),
        ("returns-too-early", lambda call, outcome: is_a_start(call, outcome) and len(outcome.result) == 1),
        ("wrong-round-count", lambda call, outcome: outcome.result == call.args["D"] and not outcome.events),
        ("wrong-round-count", lambda call, outcome: outcome.result in riffles(call.args["D"], 2, outcome.events)),
        ("bits-unused", lambda call, outcome: not outcome.events and outcome.result not in (None, call.args["D"])),
    ]
    return first_fit(guesses, ONE_ROUND, run, finding)


def diagnose(finding: Finding, run: Runner) -> str | None:
    if finding.failure.kind in (Kind.SAME_LIST, Wrong.CHANGED, Stop.ERROR):
        return "returns-argument" if finding.failure.kind == Kind.SAME_LIST else None
    if any(outcome.fault or judge(call, outcome) for call, outcome in zip(ONE_ROUND, run(ONE_ROUND), strict=True)):
        return _one_round(finding, run) if finding.call.args["r"] == 1 else None

    def rounds(more: int | None) -> Guess:
        def predicts(call: Call, outcome: Outcome) -> bool:
            count = 1 if more is None else call.args["r"] + more
            drew_once = sum(map(len, outcome.events)) < 2 * len(call.args["D"])
            return (more is not None or drew_once) and outcome.result in riffles(call.args["D"], count, outcome.events)

        return "wrong-round-count", predicts

    def restarts(call: Call, outcome: Outcome) -> bool:
        tails = (outcome.events[start:] for start in range(1, len(outcome.events)))
        return any(outcome.result in riffles(call.args["D"], 1, tail) for tail in tails)

    guesses: list[Guess] = [
        *map(rounds, (None, -1, 1)),
        ("riffle-restarts", restarts),
        ("riffle-keeps-bits", lambda c, o: o.result in riffles(c.args["D"], c.args["r"], o.events[:1] * c.args["r"])),
        ("riffle-keeps-pile", lambda c, o: isinstance(o.result, list) and len(o.result) > len(c.args["D"])),
    ]
    return first_fit(guesses, [riffle_call(fresh_deck()[:size], 3, 0) for size in (15, 16)], run, finding)


MISTAKES = {
    "returns-argument": Mistake(
        "D itself comes back.", "Is there a way through the function that never makes a new list?"
    ),
    "leftovers-dropped": Mistake(
        "Cards are missing from the end.", "When one half is empty, what happens to the rest of the other?"
    ),
    "riffle-keeps-pile": Mistake("The deck grows with each round.", "Does every round begin with an empty new pile?"),
    "riffle-keeps-bits": Mistake("The same bits are used in every round.", "Is bits() called inside the loop?"),
    "riffle-restarts": Mistake(
        "Every round starts from the original deck.",
        "What should the second round cut, and is each round's result kept?",
    ),
    "wrong-round-count": Mistake("The number of rounds is not r.", "How often does your loop run?"),
    "wrong-cut": Mistake("The deck is cut in the wrong place.", "Which half gets the odd card?"),
    "bits-swapped": Mistake("0 and 1 are the wrong way round.", "Which half does a 0 take from?"),
    "takes-from-back": Mistake(
        "Cards come off the back of each half.", "Which end does pop() take, and which does pop(0)?"
    ),
    "bits-unused": Mistake("The riffle does not get its chance from bits()."),
}

GUIDES = {
    "once": Guide(
        "Forget r for now. Cut the cards into two halves, and return the second half followed by the first. That "
        "is wrong, but it gives you the two lists that you need.",
        "Get one bit for each card, and start an empty pile. While both halves still have cards, take the next "
        "bit, and move the front card of the half that it names to the pile. After the loop, add what is left of "
        "both halves. Last, put all of that in a loop that runs r times, each time on the pile from the time "
        "before.",
    ),
    "rounds": Guide(
        "One round works, so leave its lines as they are. What has to be done r times, and on which cards?",
        "Start from a copy of D. Put the whole of one round in a loop that runs r times: the cut, fresh bits, an "
        "empty pile, and the leftovers. At the end of each round, the pile becomes the cards for the next. After "
        "the loop, return those cards.",
        is_begun=lambda entry: any(isinstance(node, ast.Name) and node.id == "r" for node in ast.walk(entry)),
    ),
}

EXERCISE = card_exercise(
    name="riffle",
    signature=SIGNATURE,
    parts=(
        part("once", "one round", single_riffles),
        part("rounds", "several rounds", repeated_riffles),
        edges(odd_riffles),
    ),
    draw=any_riffle,
    draws=24,
    smaller=smaller_riffle,
    judge=judge,
    picture=deck_picture,
    diagnose=diagnose,
    mistakes=MISTAKES,
    guides=GUIDES,
)
