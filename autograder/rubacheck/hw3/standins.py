"""What stands in for HW3's given code and other answers."""

import math
from collections.abc import Collection, Sequence
from itertools import pairwise

from rubaengine.calls.doubles import Role
from rubaengine.calls.plain import MOST_BITS
from rubaengine.calls.records import Outcome
from rubaengine.calls.run import globals_of, run_call
from rubaengine.calls.signatures import Function
from rubamazzetto.cards import SUITS, Card, fresh_deck
from rubamazzetto.riffling import interleaved, noted_bits

from rubacheck.hw3.choices import Choices, Luck
from rubacheck.standins import CardCast, createDeck

ROUND_BY_ROUND = "round by round"  # the scene in which riffle is held against its own single round
COUNT_CHOICES = "count choices"  # the one in which the random choices of shuffle are noted


def backward_pairs(deck: Sequence[Card]) -> list[tuple[Card, Card]]:
    rank = {card: place for place, card in enumerate(fresh_deck(len(deck) // len(SUITS)))}
    return [pair for pair in pairwise(deck) if sorted(pair, key=rank.__getitem__) != list(pair)]


def entropy(D: list[Card]) -> int:
    return len(backward_pairs(D))


class DeckCast(CardCast):
    """Its events are the lists of bits that were drawn."""

    choices: Choices | None = None

    def roles(self) -> dict[str, Role]:
        draw = self.supplied(self.bits)["bits"]
        others = self.supplied(createDeck, self.shuffle, self.riffle, entropy, given=False)
        if self.call.repeat > 1 or self.choices:  # only the results matter, and there may be 100,000 draws
            return others | {"bits": draw}
        return others | {"bits": lambda *call: noted_bits(draw(*call), self.events)}

    def perform(self, name: str, function: Function, own: Collection[str] = ()) -> Outcome:
        if self.call.scene == COUNT_CHOICES:
            return self._with_choices(name, function, own)
        outcome = super().perform(name, function, own)
        if self.call.scene != ROUND_BY_ROUND or outcome.fault:
            return outcome
        # What r calls for one round each give, from the same bits.
        roles = {key: role for key, role in DeckCast(self.call).roles().items() if key != name}
        deck = self.call.args["D"]
        for _ in range(self.call.args["r"]):
            deck = run_call(function, self.call._replace(args={"D": deck, "r": 1}), roles).result
        return outcome._replace(stepwise=deck)

    def _noting(self, choices: Choices, name: str, function: Function, own: Collection[str]) -> Outcome:
        self.choices = choices
        with choices.noted(globals_of(function)):
            return super().perform(name, function, own)._replace(choices=tuple(choices.sizes))

    def _with_choices(self, name: str, function: Function, own: Collection[str]) -> Outcome:
        """They are kept only if they are the same whatever comes up. A fair way may draw again, however seldom."""
        usual = self._noting(Choices(), name, function, own)
        others = (self._noting(Choices(luck, len(usual.choices)), name, function, own) for luck in Luck)
        is_steady = not usual.fault and all(other.choices == usual.choices and not other.fault for other in others)
        return usual if is_steady and math.prod(usual.choices).bit_length() < MOST_BITS else usual._replace(choices=())

    def bits(self, n: int) -> list[int]:
        tosses = [self.rng.getrandbits(1) for _ in range(min(n, 10_000))]
        return [self.choices.among(2, toss) for toss in tosses] if self.choices else tosses

    def riffle(self, D: list[Card], r: int = 5) -> list[Card]:
        for _ in range(r):
            D, _ = interleaved(D, self.bits(len(D)), len(D) // 2) or (D, 0)
        return list(D)


CAST = DeckCast
