"""The rest of the game round HW4's play: the dealer, the computer players, and a human at the keyboard."""

import sys
from functools import cached_property
from typing import Any

from rubaengine import Call
from rubaengine.running.doubles import Role
from rubaengine.running.guard import call_back, current_guard
from rubaengine.running.signatures import Function
from rubaengine.running.standins import not_run
from rubamazzetto.cards import NAMES, Card, fresh_deck
from rubamazzetto.cards.pictures import picture_of
from rubamazzetto.rules.game import (
    HAND_SIZE,
    SINGLES,
    TABLE_SIZE,
    Move,
    Position,
    captures,
    dealt,
    discards,
    why_illegal,
)
from rubamazzetto.rules.homework import position_of, shown_indexes, written_move
from rubamazzetto.rules.pictures import position_rows

from ..given import CardStandIns, createDeck, showHand
from ..positions import single_position

CUT_SHORT = "cut short"  # the last event of a game that the check itself ended
TYPED = "typed"  # the way of calling in which play asks with input() itself
_NAMES_BY_CALL: dict[object, str] = {(card,): name for card, name in NAMES.items()}
CARDS_BY_NAME = {NAMES[card]: card for card in fresh_deck()}

# A scene lists what may happen, so that one kind of move can be checked while another is still faulty.
# The game is cut short before anything else would.
MOVES = DISCARD, CAPTURE, STEAL, COMPUTER = "discard", "capture", "steal", "computer-steal"
ENDING = "ending"


class GameStandIns(CardStandIns):
    def __init__(self, call: Call) -> None:
        super().__init__(call)
        self._hand: Any = []  # the human's, and the next three, as the student's own lists
        self._view: tuple[Any, Any, Any] = 1, [], {}  # N, T and P
        self._picked: Card | None = None
        self._slips = 0
        self._to_type: list[str] = []

    @cached_property
    def allowed(self) -> set[str]:
        return set(self.call.scene.split())

    def roles(self) -> dict[str, Role]:
        roles = self.supplied(createDeck, self.shuffle, showHand) | {"play": not_run}
        roles |= self.looked_up("displayCard", _NAMES_BY_CALL.__getitem__)
        if not self.call.scene:
            return roles | self.supplied(self.showTable, self.deal, self.getMove, given=False)
        roles |= self.watched(self.showTable, self.deal, self.getMove, self.pickCard, self.pickMove)
        return roles | ({"pickCard": self._own_pick_card, "pickMove": self._own_pick_move} if self.call.way else {})

    def _cut_short(self) -> None:
        if self.call.scene and (guard := current_guard()):
            self.record(CUT_SHORT)
            guard.stop(sys._getframe(), None)

    def showTable(self, N: Any, T: Any, P: Any) -> None:
        self.record("showTable", N=N, T=T, P=P)
        self._view = N, T, P
        # Not the lines that the exercise asks for, which would give its answer away.
        print(picture_of(position_rows(position_of(0, N, [[]] * N, T, P))[:2])[0])

    def deal(self, N: Any, D: Any, T: Any, H: Any) -> None:
        self.record("deal", N=N, D=D, T=T, H=H)
        if ENDING not in self.allowed and len(D) <= HAND_SIZE * N + TABLE_SIZE:
            self._cut_short()
        now = dealt(position_of(0, N, H, T, {})._replace(pile=tuple(D)))
        for theirs, cards in zip((D, T, *H), (now.pile, now.table, *now.hands), strict=True):
            theirs[:] = cards
        self._hand, self._view = H[0], (N, T, self._view[2])

    def getMove(self, H: Any, T: Any, P: Any) -> Any:
        event = self.record("getMove", H=H, T=T, P=P)
        position = single_position({"H": H, "T": T, "P": P})
        moves = captures(SINGLES, position)
        steals = [move for move in moves if move.stashes and (COMPUTER in self.allowed or not self.call.scene)]
        move = self.rng.choice(steals or [move for move in moves if move.table] or discards(position))
        event[2] = written_move(SINGLES, position, move)
        return event[2]

    def _options(self, position: Position) -> list[Move]:
        """Steals are the rarest, so they come first."""
        moves = captures(SINGLES, position)
        kinds = {
            STEAL: [move for move in moves if move.stashes],
            CAPTURE: [move for move in moves if move.table],
            DISCARD: discards(position),
        }
        return next((moves for kind, moves in kinds.items() if moves and kind in self.allowed), [])

    def _card(self, L: Any) -> int:
        hand: list[Any] = [CARDS_BY_NAME.get(card, card) if isinstance(card, str) else card for card in L]
        event = self.record("pickCard", L=hand)
        N, T, P = self._view
        options = self._options(position_of(0, N, [hand], T, P))
        if hand and not options:
            self._cut_short()
        index = event[2] = self.rng.choice(options).card
        self._picked = hand[index]
        return index

    def _matches(self, i: Any, N: Any, T: Any, P: Any) -> tuple[list[Any], list[int | None]]:
        """The event, and the index to give; after a slip, also the one to give if asked again."""
        event = self.record("pickMove", i=i, N=N, T=T, P=P)
        if not self._picked and len(self._hand) == 1:
            self._picked = self._hand[0]  # with one card left, play need not ask which
        position = position_of(0, N, [[self._picked] if self._picked else [], *[[]] * (N - 1)], T, P)
        options = self._options(position) if self._picked else [Move(0)]
        if not options:
            self.events.pop()
            self._cut_short()
        moves = [*(self._slip(position) if self._picked else ()), self.rng.choice(options)]
        replies = [next(iter(shown_indexes(position, move)), None) for move in moves]
        self._picked, event[2] = None, replies[0]
        return event, replies

    def _slip(self, position: Position) -> list[Move]:
        """Now and then the human picks a match of the wrong value, sometimes twice running."""
        tries = [Move(0, table=(t,)) for t in range(len(position.table)) if CAPTURE in self.allowed]
        tries += [Move(0, stashes=(p,)) for p, s in enumerate(position.stashes) if p and s and STEAL in self.allowed]
        wrong = [move for move in tries if why_illegal(SINGLES, position, move)]
        self._slips = self._slips + 1 if wrong and self._slips < 2 and self.rng.random() < 0.35 else 0
        return [self.rng.choice(wrong)] if self._slips else []

    def pickCard(self, prompt: Any, L: Any) -> int:
        index = self._card(L)
        print(f"{prompt}{index}")
        return index

    def pickMove(self, prompt: Any, i: Any, N: Any, T: Any, P: Any) -> int | None:
        reply = self._matches(i, N, T, P)[1][0]
        print(f"{prompt}{_typed(reply)}")
        return reply

    def _own_pick_card(self, own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        arguments = self.arguments(self.pickCard, own, args, kwargs)
        if own is None:
            return self.pickCard(**arguments)
        self._to_type = [str(self._card(arguments["L"]))]
        return call_back(own, *args, **kwargs)

    def _own_pick_move(self, own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        arguments = self.arguments(self.pickMove, own, args, kwargs)
        if own is None:
            return self.pickMove(**arguments)
        event, replies = self._matches(*(arguments[name] for name in "iNTP"))
        self._to_type = list(map(_typed, replies))
        result = call_back(own, *args, **kwargs)
        # A version that compares the values itself has refused the slip, and taken the next reply.
        event[2], self._to_type = replies[max(0, len(replies) - len(self._to_type) - 1)], []
        return result

    def typist(self) -> str | None:
        if self._to_type:
            return self._to_type.pop(0)
        if self.call.way != TYPED:
            return None
        return _typed(self._matches(0, *self._view)[1][0]) if self._picked else str(self._card(self._hand))


def _typed(index: int | None) -> str:
    return "" if index is None else str(index)


STAND_INS = GameStandIns
