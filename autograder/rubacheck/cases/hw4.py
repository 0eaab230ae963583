"""Cases for HW4."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from rubamazzetto.calls.records import Call
from rubamazzetto.cards import SUITS, Card, fresh_deck
from rubamazzetto.game import MOST_PLAYERS, SINGLES, Position
from rubamazzetto.homework import stash_dict, turn_arguments

from ..judges.table import single_position, table_position
from ..opponents import CAPTURE, COMPUTER, DISCARD, ENDING, STEAL
from . import Passed
from .positions import is_backwards, keyed, laid_out, random_position, smaller_positions

Piles = dict[int, tuple[int, int]]
# Players and seed. Between them they bring up every situation that tests/game_features.py tells apart.
VARIED_GAMES = ((2, 288), (3, 397), (4, 31), (5, 0), (6, 112), (6, 236), (6, 248))
MOVE_OF_PART = {"discards": DISCARD, "captures": CAPTURE, "steals": STEAL, "computer": COMPUTER}


def cards(passed: Passed) -> list[Call]:
    return [Call({"c": (value, suit)}) for value in (7, 2, 5) for suit in SUITS]


def odd_cards(passed: Passed) -> list[Call]:
    return [Call({"c": (value, suit)}) for value in (10, 1, 3, 4, 6, 8, 9) for suit in SUITS]


def any_card(rng: Random) -> Call:
    return Call({"c": rng.choice(fresh_deck())})


def table_call(position: Position, backwards: bool = False) -> Call:
    return Call(keyed({"N": len(position.hands), "T": list(position.table), "P": stash_dict(position)}, backwards))


def tables(passed: Passed) -> list[Call]:
    return [
        table_call(laid_out([1], [3, 7], {0: (6, 2), 1: (2, 3)})),
        table_call(laid_out([1], [2, 4, 5, 8], {0: (3, 4), 1: (6, 2)})),
        table_call(laid_out([1], [1, 4, 6], {0: (5, 3), 1: (2, 2), 2: (3, 5)}, players=3)),
    ]


def odd_tables(passed: Passed) -> list[Call]:
    stashes: list[Piles] = [{0: (6, 2)}, {}, {1: (2, 1)}, {0: (6, 2), 1: (10, 12)}]
    small = [laid_out([1], table, piles) for piles in stashes for table in ([3], [], [7, 3], [3, 3, 10])]
    gaps = [laid_out([1], [3], dict.fromkeys(keys, (5, 2)), players=6) for keys in ((0, 2), (5,), (1, 3, 4))]
    largest = laid_out([1], [*range(1, 11), 1, 2], {p: (3 + p // 2, 1 + p % 3) for p in range(6)}, players=6)
    rng = Random(4)
    return [*(table_call(p, backwards=True) for p in (*small, *gaps, largest)), *(any_table(rng) for _ in range(8))]


def any_table(rng: Random) -> Call:
    call = table_call(random_position(rng, most_table=12))
    stashes = list(call.args["P"].items())
    return call._replace(args=call.args | {"P": dict(rng.sample(stashes, len(stashes)))})


def deal_call(players: int, pile: Sequence[Card], table: Sequence[Card]) -> Call:
    return Call({"N": players, "D": list(pile), "T": list(table), "H": [[] for _ in range(players)]})


def random_deal(rng: Random, players: int, pile: int, table: int) -> Call:
    deck = rng.sample(fresh_deck(), pile + table)
    return deal_call(players, deck[:pile], deck[pile:])


def full_deals(passed: Passed) -> list[Call]:
    rng = Random(4)
    return [*(random_deal(rng, N, 3 * N + 6, table) for N in (2, 3) for table in (0, 2)), random_deal(rng, 2, 40, 0)]


def last_deals(passed: Passed) -> list[Call]:
    """While a full deal is wrong, the pile runs out in the first lap, before most faults of that can show."""
    rng = Random(5)
    if "full" not in passed:
        return [random_deal(rng, N, pile, 4) for N in (2, 3, 4) for pile in range(1, N + 1)]
    return [random_deal(rng, N, pile, table) for N in (2, 3, 4) for pile in range(1, 3 * N + 4) for table in (0, 2)]


def odd_deals(passed: Passed) -> list[Call]:
    rng = Random(6)
    shapes = [(N, 3 * N + 6, table) for N in (2, 4, 5, 6) for table in (4, 5, 9)]
    if "full" in passed:
        shapes += [(N, 3 * N + spare, table) for N in (2, 4, 5, 6) for spare, table in ((7, 0), (6, 1), (5, 3), (4, 0))]
    if "last" in passed:
        piles = {N: (0, 1, N - 1, 2 * N + 1, 3 * N, 3 * N + 1) if "full" in passed else (0, N) for N in (2, 5, 6)}
        shapes += [(N, pile, table) for N in piles for pile in piles[N] for table in (1, 5)]
    return [random_deal(rng, *shape) for shape in shapes]


def any_deal(rng: Random) -> Call:
    N = rng.randint(2, MOST_PLAYERS)
    return random_deal(rng, N, rng.choice((rng.randint(0, 3 * N + 5), 28)), rng.choice((0, 1, 2, 3, 4, 5, 7, 12)))


def move_call(position: Position, backwards: bool = False) -> Call:
    return Call(keyed(turn_arguments(SINGLES, position), backwards))


def moves(passed: Passed) -> list[Call]:
    stashes: list[Piles] = [{0: (5, 2)}, {0: (4, 2)}, {0: (4, 3), 1: (5, 2)}]
    layouts = product([[5, 2], [2, 3, 5]], [[1], [1, 6, 4], [1, 5]], stashes)
    return [move_call(laid_out(hand, table, piles, players=3, turn=2)) for hand, table, piles in layouts]


def odd_moves(passed: Passed) -> list[Call]:
    stashes: list[Piles] = [{0: (5, 1)}, {}, {2: (5, 3)}, {0: (4, 2), 3: (5, 2)}, {5: (5, 2)}, {4: (5, 2), 5: (4, 2)}]
    layouts = product([[5], [7, 5, 3]], [[], [1, 1], [5]], stashes)
    small = [laid_out(hand, table, piles, players=6) for hand, table, piles in layouts]
    every = {0: (7, 2), 2: (8, 2), 3: (7, 1), 4: (8, 2)}
    large = [
        laid_out([9, 9, v], [1, 1, 2, 2, 3, 3, 4, 4, 6, 6, 1, 5], every | {5: (10, 4)}, players=6) for v in (10, 5)
    ]
    # Each value in turn is the only match, and then lies just under the top.
    values = [laid_out([v], [v % 10 + 1], {0: (v, 2)}) for v in range(1, 11)]
    buried = [p._replace(stashes=(p.stashes[0][::-1], ())) for p in values[:3]]
    # A random choice may be wrong only now and then.
    chancy = [laid_out([5]), laid_out([5, 2, 3], [9]), laid_out([5, 2], [2, 9, 5], {0: (5, 2), 2: (7, 2)}, players=3)]
    calls, rng = [move_call(p, True) for p in (*small, *values, *buried, *large)], Random(4)
    return [*calls, *(move_call(p)._replace(repeat=30) for p in chancy), *(any_move(rng) for _ in range(20))]


def any_move(rng: Random) -> Call:
    return move_call(random_position(rng, most_table=rng.choice((1, 3, 12))), rng.random() < 0.5)


def game_call(players: int, seed: int, scene: str) -> Call:
    """The blank replies are for a game that waits for Enter between turns."""
    return Call({"N": players}, replies=("",) * 300, seed=seed, steps=300_000, scene=scene)


def _scene(passed: Passed, *more: str) -> str:
    return " ".join(dict.fromkeys([*(move for name, move in MOVE_OF_PART.items() if name in passed), *more]))


def games(name: str, passed: Passed) -> list[Call]:
    """Games with one new kind of move, beside those that work. They stop before the last deal."""
    opening = [] if passed & {"discards", "captures"} or name == "captures" else [DISCARD]
    scene = _scene(passed, *opening, MOVE_OF_PART[name])
    # A human who may not discard is soon stuck, so it takes more games to see as many moves.
    return [game_call(2 + seed % 2, seed, scene) for seed in range(3 if DISCARD in scene.split() else 40)]


def whole_games(passed: Passed) -> list[Call]:
    scene = _scene(passed, ENDING) if passed else f"{DISCARD} {ENDING}"
    crowded = [game_call(players, seed, scene) for players, seed in VARIED_GAMES]
    # A human who only discards ends with no stash.
    return [*crowded, *([game_call(3, 1, f"{DISCARD} {ENDING}")] if "discards" in passed else [])]


def any_game(rng: Random) -> Call:
    return game_call(rng.randint(2, MOST_PLAYERS), rng.randrange(10**6), "everything")


def smaller_table(call: Call) -> Iterator[Call]:
    return (table_call(p, is_backwards(call.args)) for p, _, _ in smaller_positions(table_position(call.args)))


def smaller_deal(call: Call) -> Iterator[Call]:
    N, pile, table = call.args["N"], call.args["D"], call.args["T"]
    yield from (deal_call(fewer, pile, table) for fewer in range(2, N))
    # A full deal stays a full one, or a fault in the basics would be shown as one of running out.
    least = 3 * N + 4 if len(pile) >= 3 * N + 4 else 1
    yield from (deal_call(N, pile[:size], table) for size in range(least, len(pile)))
    yield from (deal_call(N, pile, table[:size]) for size in range(len(table)))


def smaller_move(call: Call) -> Iterator[Call]:
    smaller = (move_call(p, is_backwards(call.args)) for p, _, _ in smaller_positions(single_position(call.args)))
    return (call._replace(args=other.args) for other in smaller if other.args != call.args)
