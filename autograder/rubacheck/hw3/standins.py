"""What stands in for HW3's given code and other answers."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from rubaengine.calls.doubles import Role
from rubaengine.calls.guard import call_back
from rubaengine.calls.records import COUNT_CHOICES, Outcome
from rubaengine.calls.run import run_call
from rubaengine.calls.signatures import Function
from rubamazzetto.cards import SUITS, Card, fresh_deck
from rubamazzetto.riffling import interleaved, noted_bits

from rubacheck.standins import CardCast, createDeck

ROUND_BY_ROUND = "round by round"  # the scene in which riffle is held against its own single round


def backward_pairs(deck: Sequence[Card]) -> list[tuple[Card, Card]]:
    rank = {card: place for place, card in enumerate(fresh_deck(len(deck) // len(SUITS)))}
    return [pair for pair in pairwise(deck) if sorted(pair, key=rank.__getitem__) != list(pair)]


def entropy(D: list[Card]) -> int:
    return len(backward_pairs(D))


class DeckCast(CardCast):
    """Its events are the lists of bits that were drawn."""

    def roles(self) -> dict[str, Role]:
        draw = self.supplied(self.bits)["bits"]
        others = self.supplied(createDeck, self.shuffle, self.riffle, entropy, given=False)
        if self.call.repeat > 1:  # only the results are tallied, and there may be 100,000 draws
            return others | {"bits": draw}
        return others | {"bits": lambda *call: noted_bits(draw(*call), self.events)}

    def perform(self, name: str, function: Function, own: Collection[str] = ()) -> Outcome:
        outcome = super().perform(name, function, own)
        if self.call.scene != ROUND_BY_ROUND or outcome.fault:
            return outcome
        # What r calls for one round each give, from the same bits.
        roles = {key: role for key, role in DeckCast(self.call).roles().items() if key != name}
        deck = self.call.args["D"]
        for _ in range(self.call.args["r"]):
            deck = run_call(function, self.call._replace(args={"D": deck, "r": 1}), roles).result
        return outcome._replace(stepwise=deck)

    def bits(self, n: int) -> list[int]:
        if self.call.scene == COUNT_CHOICES:
            return [call_back(self.rng.randint, 0, 1) for _ in range(min(n, 10_000))]
        return [self.rng.getrandbits(1) for _ in range(min(n, 10_000))]

    def riffle(self, D: list[Card], r: int = 5) -> list[Card]:
        for _ in range(r):
            D, _ = interleaved(D, self.bits(len(D)), len(D) // 2) or (D, 0)
        return list(D)


CAST = DeckCast
