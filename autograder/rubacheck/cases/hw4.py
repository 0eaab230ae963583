"""Cases for HW4."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from rubamazzetto.calls.records import Call
from rubamazzetto.cards import SUITS, Card, fresh_deck
from rubamazzetto.game import SINGLES, Position
from rubamazzetto.homework import stash_dict, turn_arguments

from ..judges.table import single_position, table_position
from .positions import laid_out, random_position, smaller_positions


def cards() -> list[Call]:
    return [Call({"c": (value, suit)}) for value in (1, 7, 10) for suit in SUITS]


def table_call(position: Position) -> Call:
    """P's keys go in backwards, since in a real game they stand in the order of capture."""
    P = dict(reversed(stash_dict(position).items()))
    return Call({"N": len(position.hands), "T": list(position.table), "P": P})


def random_tables(rng: Random, count: int) -> list[Call]:
    return [table_call(random_position(rng, most_table=10)) for _ in range(count)]


def tables() -> list[Call]:
    stashes: list[dict[int, tuple[int, int]]] = [{0: (6, 2)}, {}, {1: (2, 3)}, {0: (6, 2), 1: (10, 12)}]
    small = [laid_out([1], table, piles) for piles in stashes for table in ([3], [], [3, 7], [3, 3, 10])]
    largest = laid_out([1], range(1, 11), dict.fromkeys(range(4), (5, 2)), players=4)
    return [*map(table_call, [*small, largest]), *random_tables(Random(4), 12)]


def deal_call(players: int, pile: Sequence[Card], table: Sequence[Card]) -> Call:
    return Call({"N": players, "D": list(pile), "T": list(table), "H": [[] for _ in range(players)]})


def random_deal(rng: Random, players: int, pile: int, table: int) -> Call:
    deck = rng.sample(fresh_deck(), pile + table)
    return deal_call(players, deck[:pile], deck[pile:])


def full_deals() -> list[Call]:
    rng = Random(4)
    small = [random_deal(rng, N, 3 * N + 6, table) for N in (2, 3, 4) for table in (0, 1, 3, 4, 6)]
    return [*small, random_deal(rng, 2, 40, 0), random_deal(rng, 4, 30, 10)]


def last_deals() -> list[Call]:
    rng = Random(5)
    return [random_deal(rng, N, pile, table) for N in (2, 3, 4) for pile in range(3 * N + 4) for table in (0, 3)]


def move_call(position: Position) -> Call:
    return Call(turn_arguments(SINGLES, position))


def random_moves(rng: Random, count: int) -> list[Call]:
    return [move_call(random_position(rng, most_table=(2, 3, 10)[n % 3])) for n in range(count)]


def moves() -> list[Call]:
    stashes: list[dict[int, tuple[int, int]]] = [{0: (5, 2)}, {}, {2: (5, 3)}, {0: (4, 2), 3: (5, 2)}, {2: (4, 2)}]
    hands, tables = [[5], [2, 5], [7, 3, 5]], [[], [1], [1, 6], [1, 5], [5]]
    small = [laid_out(hand, table, piles, players=4) for hand, table, piles in product(hands, tables, stashes)]
    largest = laid_out([9, 10, 5], [1, 1, 2, 2, 3, 3, 4, 4, 6, 6], {0: (7, 2), 2: (8, 2), 3: (5, 4)}, players=4)
    return [*map(move_call, [*small, largest]), *random_moves(Random(4), 20)]


def game_call(players: int, seed: int, scene: str) -> Call:
    """The blank replies are for a game that waits for Enter between turns."""
    return Call({"N": players}, replies=("",) * 300, seed=seed, steps=60_000, scene=scene)


def games(scene: str, count: int = 3) -> list[Call]:
    return [game_call(2 + seed % 3, seed, scene) for seed in range(count)]


def smaller_table(call: Call) -> Iterator[Call]:
    return (table_call(position) for position, _, _ in smaller_positions(table_position(call.args)))


def smaller_deal(call: Call) -> Iterator[Call]:
    N, pile, table = call.args["N"], call.args["D"], call.args["T"]
    yield from (deal_call(fewer, pile, table) for fewer in range(2, N))
    # A full deal stays a full one, or a fault in the basics would be shown as one of running out.
    least = 3 * N + 4 if len(pile) >= 3 * N + 4 else 1
    yield from (deal_call(N, pile[:size], table) for size in range(least, len(pile)))
    yield from (deal_call(N, pile, table[:size]) for size in range(len(table)))


def smaller_move(call: Call) -> Iterator[Call]:
    smaller = (move_call(position) for position, _, _ in smaller_positions(single_position(call.args)))
    return (other for other in smaller if other != call)
