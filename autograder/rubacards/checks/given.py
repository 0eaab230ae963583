"""What stands in for the functions that HW4 and HW5 both give to students."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from rubaengine import StandIns
from rubamazzetto.cards import SUITS, Card
from rubamazzetto.cards.pictures import drawCards
from rubamazzetto.rules.homework import numbered
from rubamazzetto.rules.pictures import drawPosition


def createDeck(N: int = 10, S: Sequence[str] = SUITS) -> list[Card]:
    return [(value, suit) for suit in S for value in range(1, N + 1)]


def showHand(H: list[Card]) -> None:
    print("Hand:", ", ".join(numbered(H)))


class CardStandIns(StandIns):
    at_hand: ClassVar[Mapping[str, object]] = {"drawCards": drawCards, "drawPosition": drawPosition}
    waiting = ("play", "pickCard", "pickMove")

    def unsaid(self) -> dict[str, Any]:
        return {"prompt": "", "i": 0, "N": self.call.args.get("N")}

    def shuffle(self, D: list[Card]) -> list[Card]:
        self.rng.shuffle(D)
        return D
