"""Correct collaborators, which replace the given code and the student's other answers during a check.

They are adapters over the game, so a fault in one answer never costs the points of another.
"""

import random
import sys
from collections.abc import Callable, Sequence
from types import CodeType, FunctionType
from typing import Any

from rubamazzetto.calls.guard import Guard, trusted
from rubamazzetto.calls.plain import plain
from rubamazzetto.calls.records import Call
from rubamazzetto.calls.run import do_nothing
from rubamazzetto.calls.watch import HELPER
from rubamazzetto.cards import SUITS, Card, card_name, fresh_deck
from rubamazzetto.game import SINGLES, SUMS, Move, Position, captures, dealt, discards, why_illegal
from rubamazzetto.homework import numbered, position_of, shown_indexes, table_lines, written_move
from rubamazzetto.riffling import interleaved

from .judges.deck import backward_pairs
from .judges.table import single_position

MOST_EVENTS = 500  # a whole game needs about 150
MOST_DRAWS = 2000
CARDS_BY_NAME = {card_name(card): card for card in fresh_deck()}

# In each scene of HW4's play: what the human may do besides discarding, and whether computers steal.
SCENES = {
    "discards": ((), False),
    "captures": (("table",), False),
    "steals": (("stashes",), False),
    "everything": (("table", "stashes"), True),
}


@trusted
def createDeck(N: int = 10, S: Sequence[str] = SUITS) -> list[Card]:
    return list(fresh_deck(N, S))


@trusted
def shuffle(D: list[Card]) -> list[Card]:
    random.shuffle(D)
    return D


@trusted
def riffle(D: list[Card], r: int = 5) -> list[Card]:
    for _ in range(r):
        D, _ = interleaved(D, random.choices((0, 1), k=len(D)), len(D) // 2) or (D, 0)
    return list(D)


@trusted
def entropy(D: list[Card]) -> int:
    return len(backward_pairs(D))


@trusted
def displayCard(c: Card) -> str:
    return card_name(c)


@trusted
def showHand(H: list[Card]) -> None:
    print("Hand:", ", ".join(numbered(H)))


class Cast:
    """The stand-ins that record what they are handed during one call."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.events: list[Any] = []
        self._rng: random.Random | None = None
        self._view: tuple[Any, Any, Any] | None = None  # N, T and P as last shown
        self._picked: Card | None = None
        self._slips = 0

    @property
    def rng(self) -> random.Random:
        self._rng = self._rng or random.Random(self.call.seed)
        return self._rng

    def for_stage(self, stage: str) -> dict[str, Any]:
        deck = {"createDeck": createDeck, "shuffle": shuffle}
        if stage == "hw3":
            return {**deck, "bits": self.bits, "riffle": riffle, "entropy": entropy}
        table = {**deck, "displayCard": displayCard, "showHand": showHand, "play": do_nothing}
        table |= {"showTable": self.showTable, "deal": self.deal}
        if stage == "hw4":
            return {**table, "pickCard": self.pickCard, "pickMove": self.pickMatch, "getMove": self.getMove}
        return {**table, "pickMove": self.pickSum, "getMove": do_nothing}

    def _record(self, name: str, **arguments: Any) -> list[Any]:
        """Recorded before anything is done with them, so the judge sees even arguments that cause an error."""
        if len(self.events) >= MOST_EVENTS and Guard.active:
            Guard.active.stop(sys._getframe(), "steps")
        self.events.append([name, plain(arguments), None])
        event: list[Any] = self.events[-1]
        return event

    @trusted
    def bits(self, n: int) -> list[int]:
        drawn = [random.randint(0, 1) for _ in range(min(n, 10_000))]
        if len(self.events) < MOST_DRAWS:
            self.events.append(list(drawn))
        return drawn

    @trusted
    def showTable(self, N: Any, T: Any, P: Any) -> None:
        if self.call.scene in SCENES:
            self._record("showTable", N=N, T=T, P=P)
        self._view = N, T, P
        print(*table_lines(position_of(0, N, [[]] * N, T, P)), sep="\n")

    @trusted
    def deal(self, N: Any, D: Any, T: Any, H: Any) -> None:
        self._record("deal", N=N, D=D, T=T, H=H)
        position = dealt(position_of(0, N, H, T, {})._replace(pile=tuple(D)))
        D[:], T[:] = position.pile, position.table
        for hand, cards in zip(H, position.hands, strict=True):
            hand.extend(cards)

    def _options(self, position: Position) -> list[Move]:
        kinds = SCENES.get(self.call.scene, SCENES["everything"])[0]
        moves = [move for move in captures(SINGLES, position) if any(getattr(move, kind) for kind in kinds)]
        return [move for move in moves if move.stashes] or moves

    @trusted
    def pickCard(self, prompt: Any, L: Any) -> int:
        hand: list[Any] = [CARDS_BY_NAME.get(card, card) if isinstance(card, str) else card for card in L]
        event = self._record("pickCard", L=hand)
        N, T, P = self._view or (1, [], {})
        position = position_of(0, N, [hand], T, P)
        index = event[2] = self.rng.choice(self._options(position) or discards(position)).card
        self._picked = hand[index]
        print(f"{prompt}{index}")
        return index

    @trusted
    def pickMatch(self, prompt: Any, i: Any, N: Any, T: Any, P: Any) -> int | None:
        event = self._record("pickMove", i=i, N=N, T=T, P=P)
        move = Move(0)
        if self._picked:
            position = position_of(0, N, [[self._picked], *[[]] * (N - 1)], T, P)
            move = self._slip(position) or self.rng.choice(self._options(position) or [move])
            event[2] = next(iter(shown_indexes(position, move)), None)
        self._picked = None
        print(f"{prompt}{'' if event[2] is None else event[2]}")
        reply: int | None = event[2]
        return reply

    def _slip(self, position: Position) -> Move | None:
        """Now and then the human picks a match of the wrong value, sometimes twice running."""
        kinds = SCENES.get(self.call.scene, SCENES["everything"])[0]
        tries = [Move(0, table=(t,)) for t in range(len(position.table)) if "table" in kinds]
        tries += [Move(0, stashes=(p,)) for p, s in enumerate(position.stashes) if p and s and "stashes" in kinds]
        wrong = [move for move in tries if why_illegal(SINGLES, position, move)]
        self._slips = self._slips + 1 if wrong and self._slips < 2 and self.rng.random() < 0.35 else 0
        return self.rng.choice(wrong) if self._slips else None

    @trusted
    def getMove(self, H: Any, T: Any, P: Any) -> Any:
        event = self._record("getMove", H=H, T=T, P=P)
        position = single_position({"H": H, "T": T, "P": P})
        may_steal = SCENES.get(self.call.scene, SCENES["everything"])[1]
        moves = captures(SINGLES, position)
        steals = [move for move in moves if move.stashes and may_steal]
        move = self.rng.choice(steals or [move for move in moves if move.table] or discards(position))
        event[2] = written_move(SINGLES, position, move)
        return event[2]

    @trusted
    def pickSum(self, i: Any, N: Any, H: Any, T: Any, P: Any) -> Any:
        """The human discards their last card, which no computer player would do with a capture on offer."""
        event = self._record("pickMove", i=i, N=N, H=H, T=T, P=P)
        event[2] = len(H[i]) - 1, []
        return len(H[i]) - 1, []

    @trusted
    def helper(self, *args: Any, **kwargs: Any) -> Any:
        given = dict(zip("cvjML", args, strict=False)) | kwargs
        position = position_of(**self.call.args)
        moves = [written_move(SUMS, position, m) for m in captures(SUMS, position) if m.card == given["c"]]
        self.rng.shuffle(moves)
        given["L"].extend(moves)
        return given["L"]


def with_helper_replaced(function: Callable[..., object], stand_in: str) -> Callable[..., object]:
    """A copy of getMove whose nested `helper` only passes its call on to the global named `stand_in`."""

    def forwarding(old: CodeType) -> CodeType:
        # The new code must close over the same variables as the old.
        names = ", ".join(old.co_freevars)
        source = (
            f"def outer({names}):\n def forward(*_args, **_kwargs):\n"
            f"  return {stand_in}(*_args, **_kwargs)\n  [{names}]\n return forward"
        )
        scope: dict[str, Any] = {}
        exec(source, scope)
        code: CodeType = scope["outer"](*old.co_freevars).__code__
        return code

    if not isinstance(function, FunctionType):
        return function
    parts = [
        forwarding(c) if isinstance(c, CodeType) and c.co_name == HELPER else c for c in function.__code__.co_consts
    ]
    code = function.__code__.replace(co_consts=tuple(parts))
    return FunctionType(code, function.__globals__, None, function.__defaults__, function.__closure__)
