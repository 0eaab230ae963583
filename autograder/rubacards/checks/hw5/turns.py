"""The positions that HW5's exercises share."""

from collections.abc import Iterator
from random import Random

from rubaengine import Call
from rubamazzetto.cards.pictures import CardRow
from rubamazzetto.rules.game import SUMS, Move, Position, after
from rubamazzetto.rules.homework import position_of, turn_arguments
from rubamazzetto.rules.pictures import position_rows

from ..positions import is_backwards, keyed, laid_out, random_position, smaller_positions

WORKED_EXAMPLE = Position(
    hands=(((10, "clubs"), (10, "spades")), ((6, "diamonds"), (9, "hearts")), ((1, "diamonds"), (8, "clubs"))),
    table=((10, "diamonds"), (3, "diamonds")),
    stashes=((), ((2, "clubs"), (5, "hearts"), (7, "spades")), ((6, "clubs"), (6, "hearts"))),
)
SECOND_TURN = after(SUMS, WORKED_EXAMPLE, Move(0, table=(1,), stashes=(1,)))
# Ten table cards is the most seen in 6,000 two-player games.
CROWDED = laid_out([10], [9, 3, 8, 1, 7, 6, 2, 9, 5, 4], {0: (4, 3), 1: (1, 2)})
# The longest captures that there are, with 10 and with 20 values in a suit.
LONGEST = laid_out([10], [1, 2, 1, 2, 1, 2, 1])
LONGEST_OF_ALL = laid_out([18], [1, 2, 1, 2, 1, 2, 1, 2, 3, 3])
SIX_STASHES = {0: (1, 2), 1: (2, 3), 2: (1, 1), 3: (3, 2), 4: (2, 4), 5: (4, 2)}


def brute_force_steps(position: Position) -> int:
    """100 lines a call, for code that tries every subset of every index for every card of the hand."""
    return (100 * len(position.hand)) << (len(position.hands) + len(position.table) + 1)


def search_call(position: Position, scene: str = "", repeat: int = 1, backwards: bool = False) -> Call:
    arguments = keyed(turn_arguments(SUMS, position), backwards)
    return Call(arguments, steps=20_000 + brute_force_steps(position) * repeat, scene=scene, repeat=repeat)


def any_position(rng: Random) -> Position:
    """Up to ten indexes, since a search that never prunes doubles with each."""
    while True:
        position = random_position(rng, most_table=8, values=rng.choice((10, 10, 10, 10, 7, 13, 20)))
        if len(position.hands) + len(position.table) <= 10:
            return position


def smaller_search(call: Call) -> Iterator[Call]:
    for position, _, _ in smaller_positions(position_in(call)):
        yield search_call(position, call.scene, call.repeat, is_backwards(call.args))._replace(seed=call.seed)


def upside_down(position: Position) -> Position:
    return position._replace(stashes=tuple(stash[::-1] for stash in position.stashes))


def turn_picture(call: Call) -> list[CardRow]:
    return position_rows(position_in(call))


_positions: dict[int, tuple[object, Position]] = {}  # by the id of a call's arguments, which it keeps alive


def position_in(call: Call) -> Position:
    """Worked out once for a whole class, since every hand-in meets the very same cases."""
    if (known := _positions.get(id(call.args))) is None:
        if len(_positions) > 2000:
            _positions.clear()
        known = _positions[id(call.args)] = call.args, position_of(**call.args)
    return known[1]
