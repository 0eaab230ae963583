"""Cases for HW5."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from rubamazzetto.calls.records import Call
from rubamazzetto.game import SUMS, Move, Position, after, captures, gain
from rubamazzetto.homework import position_of, shown_indexes, turn_arguments

from ..judges.dialogue import conversation
from .positions import laid_out, random_position, smaller_positions

WORKED_EXAMPLE = Position(
    hands=(((10, "clubs"), (10, "spades")), ((6, "diamonds"), (9, "hearts")), ((1, "diamonds"), (8, "clubs"))),
    table=((10, "diamonds"), (3, "diamonds")),
    stashes=((), ((2, "clubs"), (5, "hearts"), (7, "spades")), ((6, "clubs"), (6, "hearts"))),
)
SECOND_TURN = after(SUMS, WORKED_EXAMPLE, Move(0, table=(1,), stashes=(1,)))
# Ten table cards is the most seen in 6,000 two-player games.
CROWDED = laid_out([10, 13], [9, 3, 8, 1, 7, 6, 2, 9, 5, 4], {0: (4, 3), 1: (1, 2)})


def search_call(position: Position, scene: str = "", repeat: int = 1) -> Call:
    """The budget allows 100 lines a call to a helper that tries every subset of every index."""
    calls = len(position.hand) * 2 ** (len(position.hands) + len(position.table) + 1)
    steps = 20_000 + 100 * calls * repeat
    return Call(turn_arguments(SUMS, position), steps=steps, watch=0, scene=scene, repeat=repeat)


def searches(positions: Sequence[Position]) -> list[Call]:
    return [search_call(position, "helper only") for position in positions]


def random_positions(rng: Random, count: int, stashes: bool = True) -> list[Position]:
    positions = [random_position(rng, stashes=stashes, values=13 if n % 4 == 3 else 10) for n in range(count)]
    return sorted(positions, key=lambda position: len(position.table) + len(position.hands))


def table_searches() -> list[Call]:
    tables = [table for size in (1, 0, 2, 3) for table in product((1, 2), repeat=size)]
    small = [laid_out([1, 2, 3], table) for table in tables]
    more = [laid_out([4, 4], [1, 1, 1, 1], players=3, turn=2), laid_out([10, 3], [9, 4, 3, 2, 1], players=4)]
    return searches([*small, *more, *random_positions(Random(5), 5, stashes=False)])


def stash_searches() -> list[Call]:
    layouts = [{p: (2, 2) for p in range(3) if owned[p]} for owned in product((1, 0), repeat=3)][:-1]
    small = [laid_out([2, 4, 3], table, piles, 3, turn) for piles in layouts for turn, table in ((1, [1]), (2, []))]
    every = laid_out([6, 10], [4], {0: (1, 2), 1: (2, 3), 2: (3, 2), 3: (3, 2)}, players=4, turn=2)
    return searches([SECOND_TURN, *small, every, *random_positions(Random(6), 5), CROWDED])


def discard_call(position: Position, seed: int) -> Call:
    """A fair choice among three cards misses one of them in 50 tries less than once in 10**8."""
    return search_call(position, repeat=50)._replace(seed=seed)


def discards() -> list[Call]:
    stuck = [laid_out([5]), laid_out([5, 1], [2]), laid_out([5], [7, 2], {0: (4, 2), 2: (5, 2)}, 3, 2)]
    return [*map(search_call, [WORKED_EXAMPLE, *stuck]), discard_call(laid_out([4, 5, 6]), 0)]


def close_calls(rng: Random, count: int) -> list[Position]:
    """Positions whose best capture only just beats the next, where a slightly wrong count shows."""
    found: list[Position] = []
    while len(found) < count:
        position = random_position(rng, most_table=4)
        gains = sorted(gain(position, move) for move in captures(SUMS, position))
        if len(gains) > 1 and gains[-1] == gains[-2] + 1:
            found.append(position)
    return found


def choices() -> list[Call]:
    small = [
        *(laid_out(hand, [3]) for hand in ([3], [5, 3])),
        *(laid_out([3], table) for table in ([3, 1, 2], [1, 2, 3], [3, 3])),
        *(laid_out(hand, [9, 1, 2]) for hand in ([9, 3], [3, 9], [9, 3, 2])),
        *(laid_out([6], [1, 2, 3], {0: (6, size)}) for size in (2, 4)),
        laid_out([5], [2, 3], {0: (5, 3)}),
        laid_out([5, 4], [1, 3], {0: (2, 2), 2: (5, 2)}, players=3),
        laid_out([6, 5], [], {0: (2, 2), 1: (4, 2), 2: (5, 3)}, players=4, turn=3),
        laid_out([5], [], {0: (5, 2), 1: (5, 6), 2: (5, 3)}, players=3),
    ]
    busy = laid_out([13, 8, 6], [7, 3, 5, 1, 6], {0: (4, 3), 1: (1, 2), 2: (2, 4), 3: (9, 2)}, players=4)
    return [search_call(position) for position in (SECOND_TURN, *small, *close_calls(Random(7), 8), busy)]


def dialogue_call(position: Position, *replies: str) -> Call:
    return Call(turn_arguments(SUMS, position), replies=replies)


def _words(indexes: Sequence[int]) -> str:
    return " ".join(map(str, indexes))


# Index 0 is the human's own 5, 1 is a stash topped by 2, and player 2 has none. The table is 3, 5, 4, 1.
TRAPS = laid_out([5, 8, 6], [3, 5, 4, 1], {0: (5, 2), 1: (2, 3)}, players=3, turn=0)
OTHER_SEAT = laid_out([4, 7], [3], {0: (4, 2), 1: (7, 2)})


def legal_dialogues() -> list[Call]:
    scripts = [("0", "4"), ("2", ""), ("1", "4 3"), ("1", "3 5 6"), ("2", "1 5"), (" 0 ", "  1   3 "), ("1", "  ")]
    return [
        dialogue_call(WORKED_EXAMPLE, "0", "1 4"),
        *(dialogue_call(TRAPS, *script) for script in scripts),
        dialogue_call(laid_out([4], turn=0), "0", ""),
        dialogue_call(OTHER_SEAT, "1", "0 2"),
        dialogue_call(laid_out([6], [], {1: (2, 2), 3: (4, 2)}, players=4, turn=0), "0", "3 1"),
        dialogue_call(CROWDED._replace(turn=0, hands=CROWDED.hands[::-1]), "0", "11 7"),
    ]


def bad_dialogues() -> list[Call]:
    bad_cards = ["x", "", "3", "-1", "1.0", "0 1", "99"]
    # Each is for the 5, and would add up to 5 in code that lacks one particular test.
    bad_matches = ["x", "4 x", "4.0", "3", "3 4", "7", "4 7", "0", "2", "4 2", "-3", "-1 5", "4 -1", "1 1 6", "3 6 6"]
    bad_matches += ["x 4", "7 4", "2 4", "-1 4", "0 4", "4 0", "4 4"]  # the bad index first as well as last
    return [
        *(dialogue_call(TRAPS, reply, "0", "1 3") for reply in bad_cards),
        *(dialogue_call(TRAPS, "0", reply, "1 3") for reply in bad_matches),
        dialogue_call(TRAPS, "1", "5 5", "0 3", "3 0", ""),
        dialogue_call(TRAPS, "0", "3", "1", "5 6"),
        dialogue_call(TRAPS, "no", "7", "-2", "2", "a", "9", "3", "4", "0", "2", "6 4"),
        dialogue_call(laid_out([4], [4], turn=0), "1", "2", "0", "3", "2"),
        dialogue_call(OTHER_SEAT, "1", "1", "2 0"),
        dialogue_call(laid_out([4, 7, 9], [3, 9], turn=0), "2", "2", "3"),
    ]


def random_dialogue(rng: Random) -> Call:
    """A few bad replies to each question, and then a legal move."""
    position = random_position(rng)
    position = position._replace(turn=rng.choice((0, 0, position.turn)))
    move = rng.choice([*captures(SUMS, position), Move(0)])
    good, end = shown_indexes(position, move), len(position.hands) + len(position.table)
    cards = ["", "two", "-1", str(len(position.hand)), "0.5"]
    matches = [rng.sample([*good, n], len(good) + 1) for n in (position.turn, -1, end, *good)] + [
        [rng.randrange(end)],
        [n - end for n in good],
    ]
    wrong = [text for text in ("?", *map(_words, matches)) if not conversation(position, (str(move.card), text))[1]]
    rng.shuffle(good)
    return dialogue_call(position, *rng.sample(cards, 2), str(move.card), *rng.sample(wrong, 3), _words(good))


def smaller_search(call: Call) -> Iterator[Call]:
    for position, _, _ in smaller_positions(position_of(**call.args)):
        yield search_call(position, call.scene, call.repeat)._replace(seed=call.seed)


def _renumbered(reply: str, gone: int | None) -> str:
    return re.sub(r"(?<![-.\d])\d+", lambda m: str(int(m[0]) - (gone is not None and int(m[0]) > gone)), reply)


def smaller_dialogue(call: Call) -> Iterator[Call]:
    position = position_of(**call.args)
    exchanges, _ = conversation(position, call.replies)
    tries = [(position, call.replies[:n] + call.replies[n + 1 :]) for n in range(len(call.replies))]
    tries.append((position, (*call.replies[:-1], "")))
    for smaller, index, card in smaller_positions(position):
        tries.append((smaller, tuple(_renumbered(e.reply, card if e.about_card else index) for e in exchanges)))
    for smaller, replies in tries:
        used, move = conversation(smaller, replies)
        if move and (smaller, replies) != (position, call.replies):
            yield dialogue_call(smaller, *replies[: len(used)])
