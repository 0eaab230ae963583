"""tournament: many seeded games between computer players."""

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from rubaengine.notebook.screen import shell, stoppable

from ..cards.trouble import Seat, Trouble
from ..rules.game import Move, Position, Rules, after, dealt, shuffled_game, winners
from .players import PLAYERS
from .seats import ask, check_seats, distinct_names, rules_for
from .standings import Forfeit, Game, Standings

MOST_RUNAWAYS = 2  # each takes a second or more, so after these a function forfeits its other games unplayed


class Ending(NamedTuple):
    moves: tuple[Move, ...]
    winners: list[int]
    forfeit: tuple[int, Trouble] | None = None


def opening(rules: Rules, players: int, deal: int) -> Position:
    return dealt(shuffled_game(rules, players, Random(deal)))


def play_out(rules: Rules, position: Position, choose: Callable[[Position, int], Move | Trouble]) -> Ending:
    """`choose` is also told how many moves have been made."""
    moves, seats = list[Move](), range(len(position.hands))
    while not position.over:
        if isinstance(move := choose(position, len(moves)), Trouble):
            return Ending(tuple(moves), [seat for seat in seats if seat != position.turn], (position.turn, move))
        moves.append(move)
        position = after(rules, position, move)
    return Ending(tuple(moves), winners(position))


def play_game(
    rules: Rules, seats: Sequence[Seat], deal: int, rng: Random, benched: Mapping[int, Trouble] | None = None
) -> Ending:
    """A seat in `benched` forfeits at its first turn, without being run."""

    def choose(position: Position, made: int) -> Move | Trouble:
        if isinstance(seat := seats[position.turn], str):
            return PLAYERS[seat](rules, position, rng)
        if benched and position.turn in benched:
            return benched[position.turn]
        return ask(seat, rules, position, deal * 1000 + made, hide=True)[0]

    return play_out(rules, opening(rules, len(seats), deal), choose)


def _benching(name: str, games: Sequence[int]) -> Trouble:
    return Trouble(
        f"{name} ran until it was stopped in games {' and '.join(map(str, games))}, so it was not run again, "
        f"and forfeits every later game. Start with .replay({games[0]})."
    )


def _progress_line() -> Callable[[str], None]:
    """Rewrites one line, in a notebook or a terminal. Elsewhere it stays quiet."""
    if shell():
        from IPython.display import display

        handle = display({"text/plain": ""}, raw=True, display_id=True)
        return lambda text: handle.update({"text/plain": text}, raw=True)
    return lambda text: print(f"\r{text:40}\r", end="", file=sys.stderr) if sys.stderr.isatty() else None


@stoppable("the tournament")
def tournament(
    players: Sequence[Seat], games: int = 1000, seed: int = 1, *, rules: str | None = None, K: int = 10
) -> Standings:
    """Play `games` games between your own functions and "random", "greedy" or "expert".

    Each deal is played once for each rotation of the seats. A function sees the other hands as empty lists,
    and forfeits a game in which it fails or makes an illegal move. After two endless loops it forfeits the rest.
    """
    if isinstance(players, str) or callable(players):
        raise ValueError('Give a list of players, like tournament([getMove, "greedy"]).')
    check_seats(players)
    if type(games) is not int or games < 1:
        raise ValueError("games must be a whole number, 1 or more.")
    played_by, names, rng = rules_for(rules, players, K), distinct_names(players), Random(seed)
    deals = [rng.randrange(10**6) for _ in range(0, games, len(players))]
    show, shown = _progress_line(), 0.0
    records, forfeits, runaways = [], [], {name: list[int]() for name in names}
    benched: dict[str, Trouble] = {}
    for number in range(games):
        order = [(seat + number) % len(players) for seat in range(len(players))]
        seats, seated = tuple(players[n] for n in order), tuple(names[n] for n in order)
        deal, out = deals[number // len(players)], {seated.index(name): why for name, why in benched.items()}
        ending = play_game(played_by, seats, deal, rng, out)
        script: tuple[Move | Trouble, ...] = ending.moves
        if ending.forfeit:
            seat, trouble = ending.forfeit
            name = seated[seat]
            forfeits.append(Forfeit(number, name, trouble.summary + (f" ({trouble.place})" if trouble.place else "")))
            if seat in out:
                script = (*script, trouble)
            elif trouble.is_slow:
                runaways[name].append(number)
                if len(runaways[name]) == MOST_RUNAWAYS:
                    benched[name] = _benching(name, runaways[name])
        records.append(Game(seats, seated, deal, script, tuple(seated[seat] for seat in ending.winners)))
        if time.monotonic() > shown + 0.25:
            show(f"Playing game {number + 1} of {games}...")
            shown = time.monotonic()
    show("")
    return Standings(names, played_by, records, forfeits, [why.summary for why in benched.values()])
