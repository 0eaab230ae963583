"""What stands in for HW3's bits and createDeck. It holds no answer, since students get it."""

import math
from collections.abc import Collection, Mapping
from typing import Any, ClassVar

from rubaengine import Outcome, StandIns
from rubaengine.core.plain import MOST_BITS
from rubaengine.running.doubles import Role
from rubaengine.running.run import globals_of, run_call
from rubaengine.running.signatures import Function
from rubamazzetto.cards import MOST_VALUES, SUITS, Card, fresh_deck
from rubamazzetto.cards.pictures import drawCards
from rubamazzetto.riffles.rounds import noted_bits

from .choices import Choices, Luck

ROUND_BY_ROUND = "round by round"  # the scene in which riffle is held against its own single round
COUNT_CHOICES = "count choices"  # the one in which the random choices of shuffle are noted


def _frozen_deck(arguments: tuple[Any, ...]) -> list[Card]:
    """For the calls of createDeck that other answers make."""
    values, *suits = arguments or (10,)
    if values not in range(MOST_VALUES + 1) or [*map(tuple, suits)] not in ([], [SUITS]):
        raise LookupError
    return list(fresh_deck(values))


class DeckStandIns(StandIns):
    """Its events are the lists of bits that were drawn."""

    at_hand: ClassVar[Mapping[str, object]] = {"drawCards": drawCards}
    choices: Choices | None = None

    def roles(self) -> dict[str, Role]:
        draw = self.supplied(self.bits)["bits"]
        others = self.looked_up("createDeck", _frozen_deck)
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
        roles = {key: role for key, role in DeckStandIns(self.call).roles().items() if key != name}
        deck = self.call.args["D"]
        for _ in range(self.call.args["r"]):
            deck = run_call(function, self.call._replace(args={"D": deck, "r": 1}), roles).result
        return outcome._replace(noted=deck)

    def _noting(self, choices: Choices, name: str, function: Function, own: Collection[str]) -> Outcome:
        self.choices = choices
        with choices.noted(globals_of(function)):
            return super().perform(name, function, own)._replace(noted=tuple(choices.sizes))

    def _with_choices(self, name: str, function: Function, own: Collection[str]) -> Outcome:
        """They are kept only if they are the same whatever comes up. A fair way may draw again, however seldom."""
        usual = self._noting(Choices(), name, function, own)
        others = (self._noting(Choices(luck, len(usual.noted)), name, function, own) for luck in Luck)
        is_steady = not usual.fault and all(other.noted == usual.noted and not other.fault for other in others)
        return usual if is_steady and math.prod(usual.noted).bit_length() < MOST_BITS else usual._replace(noted=())

    def bits(self, n: int) -> list[int]:
        tosses = [self.rng.getrandbits(1) for _ in range(min(n, 10_000))]
        return [self.choices.among(2, toss) for toss in tosses] if self.choices else tosses


STAND_INS = DeckStandIns
