"""Correct versions of the functions that several homeworks share. They are adapters over the game."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from rubaengine.standins import Cast
from rubamazzetto.cards import SUITS, Card, card_name, fresh_deck
from rubamazzetto.game import dealt
from rubamazzetto.homework import numbered, position_of, table_lines
from rubamazzetto.pictures import drawCards, drawPosition


def createDeck(N: int = 10, S: Sequence[str] = SUITS) -> list[Card]:
    return list(fresh_deck(N, S))


def displayCard(c: Card) -> str:
    return card_name(c)


def showHand(H: list[Card]) -> None:
    print("Hand:", ", ".join(numbered(H)))


def showTable(N: Any, T: Any, P: Any) -> None:
    print(*table_lines(position_of(0, N, [[]] * N, T, P)), sep="\n")


def deal(N: Any, D: Any, T: Any, H: Any) -> None:
    position = dealt(position_of(0, N, H, T, {})._replace(pile=tuple(D)))
    D[:], T[:] = position.pile, position.table
    for hand, cards in zip(H, position.hands, strict=True):
        hand.extend(cards)


class CardCast(Cast):
    at_hand: ClassVar[Mapping[str, object]] = {"drawCards": drawCards, "drawPosition": drawPosition}
    waiting = ("play", "pickCard", "pickMove")

    def unsaid(self) -> dict[str, Any]:
        return {"prompt": "", "i": 0, "N": self.call.args.get("N")}

    def shuffle(self, D: list[Card]) -> list[Card]:
        self.rng.shuffle(D)
        return D
