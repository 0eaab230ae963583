"""Cases for HW5."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from rubamazzetto.calls.records import Call
from rubamazzetto.game import SUMS, Move, Position, after, captures, gain
from rubamazzetto.homework import position_of, shown_indexes, turn_arguments

from ..judges.dialogue import conversation
from ..judges.search import HELPER_ONLY
from . import Passed
from .positions import is_backwards, keyed, laid_out, random_position, smaller_positions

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


def _brute_force_steps(position: Position) -> int:
    """100 lines a call, for code that tries every subset of every index for every card of the hand."""
    return (100 * len(position.hand)) << (len(position.hands) + len(position.table) + 1)


def search_call(position: Position, scene: str = "", repeat: int = 1, backwards: bool = False) -> Call:
    arguments = keyed(turn_arguments(SUMS, position), backwards)
    return Call(arguments, steps=20_000 + _brute_force_steps(position) * repeat, watch=0, scene=scene, repeat=repeat)


def searches(positions: Sequence[Position], backwards: bool = False) -> list[Call]:
    return [search_call(position, HELPER_ONLY, backwards=backwards) for position in positions]


def _any_position(rng: Random) -> Position:
    """Up to ten indexes, since a search that never prunes doubles with each."""
    while True:
        position = random_position(rng, most_table=8, values=rng.choice((10, 10, 10, 10, 7, 13, 20)))
        if len(position.hands) + len(position.table) <= 10:
            return position


def _out_of_reach(hand: Sequence[int], table: Sequence[int], players: int = 2) -> Position:
    """Everyone has a stash, but none that a card up to 6 could take, so that a fault with stashes cannot show."""
    return laid_out(hand, table, dict.fromkeys(range(players), (10, 2)), players)


def table_searches(passed: Passed) -> list[Call]:
    small = [_out_of_reach([5], table) for table in ([2, 3, 5], [5, 3, 2], [3, 9, 2, 4], [1, 5, 2, 3], [7, 8])]
    return searches([*small, _out_of_reach([6, 3, 5], [4, 1, 2, 5]), _out_of_reach([6, 4], [3, 1, 6, 4], players=3)])


def stash_searches(passed: Passed) -> list[Call]:
    """While the table is faulty, it holds only cards that are too high to take."""
    layouts = [{p: (2 + p, 2) for p in range(3) if owned[p]} for owned in product((1, 0), repeat=3)][:-1]
    apart = [laid_out([2 + other], [9, 8], piles, 3, 3 - other) for piles in layouts for other in (2, 1)]
    apart += [laid_out([v], [9, 8], {0: (2, 2), 1: (3, 3), 2: (4, 2)}, 3, turn) for v in (2, 3, 4) for turn in (1, 2)]
    if "table" not in passed:
        return searches(apart)
    mixed = [laid_out([6, 5, 3], [1, 4], piles, 3, turn) for piles in layouts[::2] for turn in (1, 2)]
    return searches([SECOND_TURN, *apart, *mixed])


def odd_searches(passed: Passed) -> list[Call]:
    positions = []
    if "table" in passed or "stashes" not in passed:
        tables = [table for size in (0, 1, 2, 3) for table in product((1, 2), repeat=size)]
        positions += [*(_out_of_reach([1, 2, 3], table) for table in tables), _out_of_reach([6, 6], [1, 1, 2, 1, 1])]
    if {"table", "stashes"} <= passed:
        positions += [*(laid_out([1, 2], table) for table in ([], [1], [2, 1])), laid_out([4], [1, 1, 1, 1])]
        positions += [laid_out([4, 4], [1, 1, 1, 1], players=3, turn=2), laid_out([10, 3], [9, 4, 3, 2, 1], players=4)]
        positions += [laid_out([5, 5, 5], [5, 2, 3], players=6, turn=5), laid_out([10, 1], [10, 10, 1], players=5)]
        positions += [laid_out([8], [1, 1, 1, 1, 2, 2]), LONGEST, CROWDED._replace(stashes=((), ()))]
        positions += [laid_out([10], [9, 9, 8, 8, 7, 7, 6, 6, 9, 8, 4, 3]), laid_out([13], [12, 1, 13]), LONGEST_OF_ALL]
        rng = Random(6)
        positions += [laid_out([2, 4], [], dict.fromkeys(keys, (2, 2)), 3, 1) for keys in ((0,), (1,), (0, 1, 2))]
        positions += [
            laid_out([10, 5], table, SIX_STASHES, 6, turn) for table, turn in (([], 3), ([1], 5), ([3, 2], 1))
        ]
        positions += [*(_any_position(rng) for _ in range(4)), CROWDED]
    if "stashes" in passed:
        positions += [laid_out([v], [9, 8], {0: (1, 2), 5: (4, 1)}, 6, turn) for v, turn in ((4, 1), (1, 5), (4, 5))]
    return searches(sorted(positions, key=_brute_force_steps), backwards=True)


def any_search(rng: Random) -> Call:
    return search_call(_any_position(rng), HELPER_ONLY, backwards=rng.random() < 0.5)


def discard_call(position: Position, seed: int) -> Call:
    """A fair choice among three cards misses one of them in 50 tries less than once in 10**8."""
    return search_call(position, repeat=50)._replace(seed=seed)


def discards(passed: Passed) -> list[Call]:
    stuck = [laid_out([5, 1, 3], [2, 9]), laid_out([5, 1, 3], [7, 2], {0: (4, 2), 2: (8, 2)}, 3, 2)]
    return [*map(search_call, [WORKED_EXAMPLE, *stuck]), discard_call(laid_out([4, 5, 6], [9]), 0)]


def _close_call(rng: Random, most_players: int) -> Position:
    """A position whose best capture only just beats the next, where a slightly wrong count shows."""
    while True:
        position = random_position(rng, most_table=4, most_players=most_players)
        gains = sorted(gain(position, move) for move in captures(SUMS, position))
        if len(gains) > 1 and gains[-1] == gains[-2] + 1:
            return position


def choices(passed: Passed) -> list[Call]:
    small = [
        laid_out([5, 3], [3, 9]),
        *(laid_out([3], table) for table in ([3, 1, 2], [1, 2, 3])),
        *(laid_out(hand, [9, 1, 2]) for hand in ([9, 3], [3, 9], [9, 3, 2])),
        laid_out([5], [2, 3], {0: (5, 4)}),
        laid_out([5, 4], [1, 3], {0: (2, 2), 2: (5, 2)}, players=3),
    ]
    return [search_call(position) for position in (SECOND_TURN, *small)]


def odd_choices(passed: Passed) -> list[Call]:
    calls = []
    if "discards" in passed:
        stuck = [laid_out([5]), laid_out([5], [7], {1: (5, 2)}), laid_out([5, 1], [9], {5: (4, 1)}, 6, 4)]
        human = [laid_out([5], turn=0), laid_out([5, 2], [5], SIX_STASHES, 6, 0)]
        calls += [
            *map(search_call, [*stuck, *human]),
            *(discard_call(laid_out(hand, players=4, turn=3), 1) for hand in ([4, 5], [9, 4, 4])),
        ]
    # With one capture on offer, a wrong choice among captures cannot show.
    positions = [laid_out([3], [3]), laid_out([1, 9, 4], [], {5: (4, 1)}, players=6), LONGEST]
    if "captures" in passed:
        rng = Random(7)
        calls += choices(passed)  # again, since "most cards" must be read in one way throughout
        positions += [
            laid_out([3, 3], [3, 3]),
            *(laid_out([6], [1, 2, 3], {0: (6, size)}) for size in (1, 2, 3, 4)),
            laid_out([5], [2, 3], {0: (5, 3)}),
            laid_out([6, 5], [], {0: (2, 2), 1: (4, 2), 2: (5, 3)}, players=4, turn=3),
            laid_out([5], [], {0: (5, 2), 1: (5, 6), 2: (5, 3)}, players=3),
            *(laid_out([5], [], {0: (5, a), 2: (5, b)}, players=3) for a, b in ((9, 10), (12, 11), (13, 14))),
            *(laid_out([5, 3], [1, 2], {p: (5, 3), 0: (9, 5)}, players=6) for p in (3, 4, 5)),
            *(laid_out(hand, [1, 1, 1, 1, 2, 2, 2]) for hand in ([8, 10], [10, 7, 8])),
            laid_out([8, 6], [1, 1, 1, 1, 2, 2], {0: (6, 5)}),
            laid_out([7, 10, 4], [3, 4], SIX_STASHES, players=6, turn=4),
            laid_out([13, 8, 6], [7, 3, 5, 1, 6], {0: (4, 3), 1: (1, 2), 2: (2, 4), 3: (9, 2)}, players=4),
            *(_close_call(rng, 3 + n % 4) for n in range(8)),
        ]
    return [*calls, *(search_call(position, backwards=True) for position in positions)]


def any_choice(rng: Random) -> Call:
    position = _close_call(rng, 6) if rng.random() < 0.5 else _any_position(rng)
    position = position._replace(turn=0) if rng.random() < 0.05 else position
    return search_call(position, backwards=rng.random() < 0.5)._replace(seed=rng.randrange(10**6))


def dialogue_call(position: Position, *replies: str, backwards: bool = False) -> Call:
    """The budget allows for listing every legal move afresh at each reply."""
    steps = 20_000 + _brute_force_steps(position) * len(replies) // 4
    return Call(keyed(turn_arguments(SUMS, position), backwards), replies=replies, steps=steps)


def _words(indexes: Sequence[int]) -> str:
    return " ".join(map(str, indexes))


def _as_human(position: Position) -> Position:
    return position._replace(turn=0, hands=position.hands[::-1])


# Index 0 is the human's own 5, 1 is a stash topped by 2, and player 2 has none. The table is 3, 5, 4, 1.
TRAPS = laid_out([5, 8, 6], [3, 5, 4, 1], {0: (5, 2), 1: (2, 3)}, players=3, turn=0)
OTHER_SEAT = laid_out([4, 7], [3], {0: (4, 2), 1: (7, 2)})
FULL_HOUSE = laid_out([9, 10], [3, 6, 9, 7, 8, 5], SIX_STASHES, players=6, turn=0)


def legal_dialogues(passed: Passed) -> list[Call]:
    scripts = [("0", "4"), ("2", ""), ("1", "3 4"), ("2", "1 5")]
    return [dialogue_call(WORKED_EXAMPLE, "0", "1 4"), *(dialogue_call(TRAPS, *script) for script in scripts)]


def bad_dialogues(passed: Passed) -> list[Call]:
    """One plain example of each thing to refuse. Each match would add up to 5 in code that lacks one test."""
    bad_matches = ["x", "3", "3 4", "4 3", "7", "0", "2", "4 2", "-3", "-1 5", "1 1 6"]
    return [
        *(dialogue_call(TRAPS, reply, "0", "4") for reply in ("x", "3", "-1")),
        *(dialogue_call(TRAPS, "0", reply, "4") for reply in bad_matches),
    ]


def _odd_legal_dialogues() -> list[Call]:
    scripts = [("1", "4 3"), ("1", "6 3 5"), (" 0 ", "4"), ("0", "  1   3 "), ("1", "  "), ("0", "")]
    return [
        *(dialogue_call(TRAPS, *script) for script in scripts),
        dialogue_call(laid_out([4], turn=0), "0", ""),
        dialogue_call(OTHER_SEAT, "1", "0 2"),
        dialogue_call(laid_out([4, 7], [3], {0: (4, 2)}), "0", "0"),
        dialogue_call(laid_out([4, 4], [2, 2, 4], turn=0), "1", "2 3"),
        dialogue_call(laid_out([6], [], {1: (2, 2), 3: (4, 1)}, players=4, turn=0), "0", "3 1", backwards=True),
        *(dialogue_call(FULL_HOUSE, *script) for script in (("1", "10 1"), ("0", "11 5"), ("0", "1 11 4"))),
        dialogue_call(FULL_HOUSE, "1", "5 4 3 2", backwards=True),
        dialogue_call(_as_human(LONGEST), "0", "2 3 4 5 6 7 8"),
        dialogue_call(laid_out([13], [12, 1], turn=0), "0", "2 3"),
    ]


def _odd_bad_dialogues() -> list[Call]:
    bad_cards = ["", "1.0", "0 1", "99", "-", "10"]
    bad_matches = ["4 x", "x 4", "4.0", "-", "4 7", "7 4", "2 4", "4 -1", "-1 4", "0 4", "4 0", "4 4", "99"]
    bad_matches += ["3 6 6", "6 3 6", "1 6 1", "1 01 6", "6 6 6 6 6", "1 3 3", "1 3 1"]  # a repeat, anywhere
    return [
        *(dialogue_call(TRAPS, reply, "0", "1 3") for reply in bad_cards),
        *(dialogue_call(TRAPS, "0", reply, "1 3") for reply in bad_matches),
        dialogue_call(TRAPS, "1", "5 5", "0 3", "3 0", ""),
        dialogue_call(TRAPS, "0", "3", "1", "5 6"),
        dialogue_call(TRAPS, "no", "7", "-2", "x", "3", "", "2", "a", "9", "3", "4", "0", "2", "3", "1", "6 4"),
        dialogue_call(laid_out([4], [4], turn=0), "1", "2", "0", "3", "2"),
        dialogue_call(laid_out([4], turn=0), "0", "1", "2", "x", ""),
        dialogue_call(OTHER_SEAT, "1", "1", "2 0"),
        dialogue_call(laid_out([4, 7, 9], [3, 9], turn=0), "2", "2", "3"),
        dialogue_call(laid_out([4], [1, 3], {4: (4, 2), 5: (4, 2)}, 6, 5), "0", "5", "3", "8", "-2", "4"),
        dialogue_call(FULL_HOUSE, "1", "11 11", "12", "0 8", "8 2"),
        dialogue_call(_as_human(LONGEST), "0", "2 3 4 5 6 7 2", "2 3 4 5 6 7", "8 7 6 5 4 3 2"),
    ]


def odd_dialogues(passed: Passed) -> list[Call]:
    if "legal" not in passed:
        # Only what needs no more than one card taken from the table.
        return [dialogue_call(TRAPS, " 0 ", "4"), dialogue_call(laid_out([9, 4], [3, 4], players=6, turn=0), "1", "7")]
    return _odd_legal_dialogues() + (_odd_bad_dialogues() if "refusals" in passed else [])


def any_dialogue(rng: Random) -> Call:
    """A few bad replies to each question, and then a legal move."""
    position = _any_position(rng)
    position = position._replace(turn=rng.choice((0, 0, position.turn)))
    move = rng.choice([*captures(SUMS, position), Move(0)])
    good, end = shown_indexes(position, move), len(position.hands) + len(position.table)
    cards = ["", "two", "-1", str(len(position.hand)), "0.5"]
    matches = [rng.sample([*good, n], len(good) + 1) for n in (position.turn, -1, end, *good)]
    matches += [[rng.randrange(end)], [n - end for n in good], rng.choices(range(end), k=3)]
    wrong = [text for text in ("?", *map(_words, matches)) if not conversation(position, (str(move.card), text))[1]]
    rng.shuffle(good)
    replies = *rng.sample(cards, 2), str(move.card), *rng.sample(wrong, 3), _words(good)
    return dialogue_call(position, *replies, backwards=rng.random() < 0.5)


def smaller_search(call: Call) -> Iterator[Call]:
    for position, _, _ in smaller_positions(position_of(**call.args)):
        yield search_call(position, call.scene, call.repeat, is_backwards(call.args))._replace(seed=call.seed)


def _renumbered(reply: str, gone: int | None) -> str:
    return re.sub(r"(?<![-.\d])\d+", lambda m: str(int(m[0]) - (gone is not None and int(m[0]) > gone)), reply)


def smaller_dialogue(call: Call) -> Iterator[Call]:
    position = position_of(**call.args)
    exchanges, _ = conversation(position, call.replies)
    tries = [(position, call.replies[:n] + call.replies[n + 1 :]) for n in range(len(call.replies))]
    tries.append((position, (*call.replies[:-1], "")))
    for smaller, index, card in smaller_positions(position):
        tries.append((smaller, tuple(_renumbered(e.reply, card if e.about_card else index) for e in exchanges)))
    flaws = {exchange.flaw(position) for exchange in exchanges if exchange.refusal}
    for smaller, replies in tries:
        used, move = conversation(smaller, replies)
        # A reply that is now bad for another reason would point at the wrong test.
        same = all(exchange.flaw(smaller) in flaws for exchange in used if exchange.refusal)
        if move and same and (smaller, replies) != (position, call.replies):
            yield dialogue_call(smaller, *replies[: len(used)], backwards=is_backwards(call.args))
