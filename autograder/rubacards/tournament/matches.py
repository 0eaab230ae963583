"""One match: a few deals, each played from both seats. The referee is here, and each entry in a worker of its own."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from enum import StrEnum
from functools import partial
from random import Random
from typing import NamedTuple

from rubaengine.checking.examine import Answer
from rubaengine.core.calls import Call, Fault, Outcome, Stop
from rubamazzetto.cards.trouble import Trouble
from rubamazzetto.rules.game import Move, Position, Rules
from rubamazzetto.table.contest import opening, play_out
from rubamazzetto.table.players import PLAYERS
from rubamazzetto.table.seats import ask_through
from rubastaff.grader.process import Bench

from .entries import Entry

STEPS_OF_A_GAME = 5_000_000
SECONDS_OF_A_GAME = 3  # for what steps do not count, such as one huge sum
MOST_RUNAWAYS = 2  # in one match; its other games are then forfeited unplayed


class Foul(StrEnum):
    """In words that can be shown to the class."""

    ERROR = "an error"
    ILLEGAL = "an illegal move"
    SLOW = "too slow"
    BARRED = "it reached outside its own code"


class Forfeit(NamedTuple):
    seat: int
    foul: Foul
    detail: str  # for staff, since it may quote code


class Game(NamedTuple):
    seats: tuple[int, int]  # the players, by number
    deal: int
    moves: tuple[Move, ...]
    winners: list[int]  # seats
    forfeit: Forfeit | None

    def score(self, player: int) -> float:
        return (self.seats.index(player) in self.winners) / len(self.winners)


class Match(NamedTuple):
    rules: Rules
    players: tuple[int, int]
    sides: tuple[Entry | str, Entry | str]  # a text names a built-in player
    deals: int
    seed: str


class Played(NamedTuple):
    games: list[Game]
    seconds: tuple[float, float]  # that each side took


def _foul(fault: Fault | None) -> Foul:
    if fault and (fault.kind == Stop.KIT or fault.denied):
        return Foul.BARRED
    is_slow = fault and fault.runaway and fault.kind != Stop.RECURSION
    return Foul.SLOW if is_slow else Foul.ERROR if fault else Foul.ILLEGAL


class _Side:
    def __init__(self, side: Entry | str, rules: Rules) -> None:
        self.side, self.rules = side, rules
        self.answer: Answer | None = None
        self.fault: Fault | None = None  # of its last call
        self.runaways, self.seconds = 0, 0.0
        self.new_game()

    def new_game(self) -> None:
        self._steps, self._until = STEPS_OF_A_GAME, self.seconds + SECONDS_OF_A_GAME

    def _run(self, call: Call) -> Outcome:
        assert self.answer
        outcome = Outcome(fault=self.answer.fault or Fault(Stop.TIME))
        if self.runaways < MOST_RUNAWAYS and self.seconds < self._until and not self.answer.fault:
            start = time.monotonic()
            outcome = next(self.answer.run([call._replace(steps=max(0, min(call.steps, self._steps)), counted=True)]))
            self.seconds += time.monotonic() - start
            self._steps -= max(0, int(outcome.steps))
        self.fault = outcome.fault
        self.runaways += _foul(self.fault) == Foul.SLOW
        return outcome

    def choose(self, position: Position, rng: Random) -> Move | Trouble:
        if isinstance(self.side, str):
            return PLAYERS[self.side](self.rules, position, rng)
        try:
            return ask_through(self._run, self.side.function, self.rules, position, rng.getrandbits(32), hide=True)[0]
        except (TypeError, ValueError, AttributeError, LookupError, OverflowError):
            self.fault = Fault(Stop.KIT)
            return Trouble(f"{self.side.function} tampered with its worker's replies.")


def _turn(sides: Sequence[_Side], rng: Random, position: Position, made: int) -> Move | Trouble:
    return sides[position.turn].choose(position, rng)


def _half(bench: Bench, match: Match, sides: Sequence[_Side], order: tuple[int, int]) -> Iterator[Game]:
    """In new workers, or an entry could remember from the first half what its opponent holds in the second."""
    seated, deals = [sides[n] for n in order], Random(f"deals {match.seed}")
    # Entries are seeded from another stream than the deals, so their own chance tells them nothing.
    choose = partial(_turn, seated, Random(f"moves {order} {match.seed}"))
    with ExitStack() as stack:
        for number, own in enumerate(sides):
            if isinstance(own.side, Entry) and own.side.program:
                workers = bench.impatient_workers(number, SECONDS_OF_A_GAME)
                own.answer = stack.enter_context(workers.open_ready(own.side.program))
        for deal in (deals.getrandbits(64) for _ in range(match.deals)):
            for own in sides:
                own.new_game()
            moves, winners, stop = play_out(match.rules, opening(match.rules, 2, deal), choose)
            forfeit = stop and Forfeit(
                stop[0], _foul(seated[stop[0]].fault), f"{stop[1].summary} {stop[1].place}".strip()
            )
            yield Game((match.players[order[0]], match.players[order[1]]), deal, moves, winners, forfeit)


def playing(bench: Bench, match: Match) -> Played:
    one, other = sides = [_Side(side, match.rules) for side in match.sides]
    games = [game for order in ((0, 1), (1, 0)) for game in _half(bench, match, sides, order)]
    return Played(games, (one.seconds, other.seconds))
