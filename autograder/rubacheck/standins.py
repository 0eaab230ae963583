"""Correct collaborators, which take the place of the given code and the student's other answers during a check.

They are adapters over the game, so a fault in one answer never costs the points of another. Where the student
has changed a given function and relies on the change, their own version runs instead.
"""

import sys
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from random import Random
from types import CodeType, FunctionType, MethodType
from typing import Any

from rubamazzetto.calls.doubles import Role
from rubamazzetto.calls.guard import call_back, current_guard
from rubamazzetto.calls.plain import plain
from rubamazzetto.calls.records import COUNT_CHOICES, Call
from rubamazzetto.calls.signatures import Function, bound, signature
from rubamazzetto.calls.watch import HELPER
from rubamazzetto.cards import SUITS, Card, card_name, fresh_deck
from rubamazzetto.game import SUMS, captures, dealt
from rubamazzetto.homework import numbered, position_of, table_lines, written_move
from rubamazzetto.riffling import interleaved, noted_bits

from .judges.deck import backward_pairs

OWN = "own"  # the way of calling in which the student's versions of the given functions run
MOST_EVENTS = 500  # a whole game needs about 150


def createDeck(N: int = 10, S: Sequence[str] = SUITS) -> list[Card]:
    return list(fresh_deck(N, S))


def entropy(D: list[Card]) -> int:
    return len(backward_pairs(D))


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


def not_run(own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    """For a left-over game."""


def _as_given(stand_in: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any] | None:
    if not isinstance(stand_in, MethodType):
        return bound(stand_in, args, kwargs)
    values = bound(stand_in.__func__, (None, *args), kwargs)
    return values and {name: value for name, value in values.items() if name != "self"}


def _parameters(stand_in: Function) -> list[str]:
    known = signature(stand_in)
    return list(known.parameters) if known else []


def _misfit(stand_in: Function) -> TypeError:
    return TypeError(f"{stand_in.__name__}() takes the arguments ({', '.join(_parameters(stand_in))})")


class Cast:
    """The stand-ins of one call, and what they were handed."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.events: list[Any] = []
        self.met_own = False

    @cached_property
    def rng(self) -> Random:
        return Random(self.call.seed)

    def roles(self) -> dict[str, Role]:
        raise NotImplementedError

    def typist(self) -> str | None:
        """What to type now, if not the call's next reply."""
        return None

    def supplied(self, *stand_ins: Function, given: bool = True) -> dict[str, Role]:
        """The student's own version runs if only it can take the call or, for a given one, if the call's way is so."""

        def role(stand_in: Function, own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            self.met_own |= given and own is not None
            fits = _as_given(stand_in, args, kwargs) is not None
            if own and (not fits or (given and self.call.way)):
                return call_back(own, *args, **kwargs)
            if not fits:
                raise _misfit(stand_in)
            return stand_in(*args, **kwargs)

        return {stand_in.__name__: partial(role, stand_in) for stand_in in stand_ins}

    def watched(self, *stand_ins: Function) -> dict[str, Role]:
        """The stand-in always runs, since the answer is judged by what it is handed."""

        def role(stand_in: Function, own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            return stand_in(**self.arguments(stand_in, own, args, kwargs))

        return {stand_in.__name__: partial(role, stand_in) for stand_in in stand_ins}

    def arguments(
        self, stand_in: Function, own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> dict[str, Any]:
        """By the homework's names, although the student's version may have more, fewer or other parameters."""
        self.met_own |= own is not None
        usual = _as_given(stand_in, args, kwargs)
        theirs = bound(own, args, kwargs) if own and (usual is None or self.call.way) else None
        if theirs is None:
            if usual is None:
                raise _misfit(stand_in)
            return usual
        names = _parameters(stand_in)
        renamed = [value for name, value in theirs.items() if name not in names]
        if usual is not None and len(renamed) == len(names):
            return usual
        spare, unsaid = iter(renamed), {"prompt": "", "i": 0, "N": self.call.args.get("N")}
        if len(theirs) < len(names):
            theirs = unsaid | theirs
        return {name: theirs[name] if name in theirs else next(spare, unsaid.get(name)) for name in names}

    def record(self, name: str, **arguments: Any) -> list[Any]:
        """Recorded before anything is done with them, so the judge sees even arguments that cause an error."""
        if len(self.events) >= MOST_EVENTS and (guard := current_guard()):
            guard.stop(sys._getframe(), "steps")
        event = [name, plain(arguments), None]
        self.events.append(event)
        return event

    def shuffle(self, D: list[Card]) -> list[Card]:
        self.rng.shuffle(D)
        return D


class DeckCast(Cast):
    """HW3. Its events are the lists of bits that were drawn."""

    def roles(self) -> dict[str, Role]:
        draw = self.supplied(self.bits)["bits"]
        others = self.supplied(createDeck, self.shuffle, self.riffle, entropy, given=False)
        return others | {"bits": lambda *call: noted_bits(draw(*call), self.events)}

    def bits(self, n: int) -> list[int]:
        if self.call.scene == COUNT_CHOICES:
            return [call_back(self.rng.randint, 0, 1) for _ in range(min(n, 10_000))]
        return [self.rng.getrandbits(1) for _ in range(min(n, 10_000))]

    def riffle(self, D: list[Card], r: int = 5) -> list[Card]:
        for _ in range(r):
            D, _ = interleaved(D, self.bits(len(D)), len(D) // 2) or (D, 0)
        return list(D)


class SumCast(Cast):
    """HW5."""

    def roles(self) -> dict[str, Role]:
        given = self.supplied(createDeck, self.shuffle, displayCard, showHand, showTable, deal)
        return given | self.watched(self.pickMove) | {"play": not_run, "getMove": not_run}

    def pickMove(self, i: Any, N: Any, H: Any, T: Any, P: Any) -> Any:
        """The human discards their last card, which no computer player would do with a capture on offer."""
        event = self.record("pickMove", i=i, N=N, H=H, T=T, P=P)
        event[2] = len(H[i]) - 1, []
        return len(H[i]) - 1, []

    def helper(self, own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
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
