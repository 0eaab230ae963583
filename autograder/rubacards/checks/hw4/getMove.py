"""getMove: a computer player's capture or steal, if there is any, and otherwise a discard."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import product
from random import Random
from typing import Any

from rubaengine import Call, Failure, Finding, Guide, Mistake, Outcome, edges, part
from rubaengine.checking.mistakes import first_true
from rubaengine.core.exercise import Passed
from rubaengine.core.judging import got_and_expected, shown
from rubaengine.core.results import Runner
from rubamazzetto.cards import is_card
from rubamazzetto.cards.pictures import CardRow, card_row
from rubamazzetto.rules.game import SINGLES, Position, captures
from rubamazzetto.rules.homework import read_move, turn_arguments, written_move
from rubamazzetto.rules.pictures import stash_row

from ..cards import card_exercise, left_alone
from ..positions import Piles, is_backwards, keyed, laid_out, random_position, single_position, smaller_positions

SIGNATURE = "(H, T, P)"


# ---- The cases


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


def smaller_move(call: Call) -> Iterator[Call]:
    smaller = (move_call(p, is_backwards(call.args)) for p, _, _ in smaller_positions(single_position(call.args)))
    return (call._replace(args=other.args) for other in smaller if other.args != call.args)


def picture(call: Call) -> list[CardRow]:
    T = call.args["T"]
    return [card_row("Hand", call.args["H"]), card_row("Table", T), stash_row(single_position(call.args), len(T))]


def by_hand(rng: Random) -> list[Call]:
    a, b, c, d = rng.sample(range(1, 7), 4)
    return [move_call(laid_out([a, b], [c, d], {0: (c, 2), 2: (b, 2)}, players=3))]


# ---- What passes


class Kind(StrEnum):
    ILLEGAL = "illegal"
    MISSED = "missed"


def _one_seat_on(position: Position) -> Position:
    *others, own = position.hands
    return Position((*others, (), own), position.table, (*position.stashes, ()), position.turn + 1)


def judge(call: Call, outcome: Outcome) -> Failure | None:
    position = single_position(call.args)
    own_seat = len(position.table) + position.turn
    legal = [written_move(SINGLES, position, move) for move in captures(SINGLES, position)]
    expected = " or ".join(map(str, legal)) or "(c, None), where c is an index into H"
    for result in [result for result, _ in outcome.tally] or [outcome.result]:
        facts = got_and_expected(shown(result), expected)
        move = read_move(SINGLES, position, result)
        if isinstance(move, str):
            if isinstance(result, tuple | list) and result[1:] in ((own_seat,), [own_seat]):
                # It was not told its own seat, so to it that is only one more player without a stash.
                move = str(read_move(SINGLES, _one_seat_on(position), result))
            has_the_card = isinstance(result, tuple) and any(result[:1] == right[:1] for right in legal)
            progress = 0.5 if has_the_card else 0.1
            return Failure(Kind.ILLEGAL, f"getMove's move is not legal. {move}", facts, progress=progress)
        if legal and not move.captures:
            return Failure(Kind.MISSED, "getMove discarded, although it could have captured or stolen.", facts)
    return left_alone("getMove", call, outcome)


# ---- The usual mistakes, and their hints


def diagnose(finding: Finding, run: Runner) -> str | None:
    if finding.failure.kind not in (Kind.ILLEGAL, Kind.MISSED) or finding.outcome.result is None:
        return None
    if isinstance(finding.outcome.result, tuple | list) and any(map(is_card, finding.outcome.result)):
        return "card-as-index"
    five, other, filler = (5, "hearts"), (5, "clubs"), (9, "spades")

    def answer(P: dict[int, list[Any]], H: tuple[Any, ...] = (five,)) -> Any:
        """Which index it names, with three cards of no use on the table."""
        result = next(run([Call({"H": list(H), "T": [(v, "diamonds") for v in (1, 2, 3)], "P": P})])).result
        return result[1] if isinstance(result, tuple | list) and len(result) == 2 else None

    plain = answer({0: [filler, other]})
    if plain == 3:
        elsewhere = (
            answer({0: [(8, "clubs")], 1: [filler, other]}),
            answer({0: [filler, other]}, ((7, "diamonds"), five)),
        )
        gap = answer({2: [filler, other]})
        if gap == 3:
            return "place-not-player"
        if finding.failure.kind == Kind.ILLEGAL and answer({0: [(8, "clubs"), other, filler]}) == 3:
            return "buried-card"
        return first_true(("search-incomplete", None in (*elsewhere, gap) and finding.failure.kind == Kind.MISSED))
    if plain is not None:
        return first_true(("offset-forgotten", answer({2: [filler, other]}) == plain + 2))
    # It never steals. Cards that no real game has show what it is comparing.
    return first_true(
        ("bottom-card", answer({0: [other, filler]}) is not None),
        ("compares-suit", answer({0: [filler, (8, "hearts")]}) is not None),
        ("value-vs-card", any(answer({0: [filler, top]}) is not None for top in (five, 5, (five, "clubs")))),
    )


MISTAKES = {
    "buried-card": Mistake(
        "It steals a stash for a card that is not on top.", "Which one card of a stash can be matched?"
    ),
    "place-not-player": Mistake(
        "A steal is numbered by the stash's place in P.", "It needs the player's number, which is the key."
    ),
    "compares-suit": Mistake("This matches suits.", "Which part of a card is its value?"),
    "search-incomplete": Mistake(
        "It can steal, but does not try every card against every stash.",
        "Do the loops cover them all before it gives up?",
    ),
}

GUIDES = {
    "steals": Guide(
        "Read the given loops for the table, just below the gap. Yours have the same shape. First work out the "
        "value of the top card of player p's stash.",
        "For each index into the hand, go through the players in P. If that card's value equals the value of that"
        " stash's last card, return the index together with the computer's number for that stash. If nothing "
        "matches, return nothing, so that the given code goes on.",
    ),
}

EXERCISE = card_exercise(
    name="getMove",
    signature=SIGNATURE,
    parts=(part("steals", "captures, steals and discards", moves), edges(odd_moves)),
    draw=any_move,
    by_hand=by_hand,
    draws=60,
    smaller=smaller_move,
    judge=judge,
    picture=picture,
    widget=lambda call: "# Or at the table: CardTable(getMove, position=(H, T, P))",
    diagnose=diagnose,
    mistakes=MISTAKES,
    guides=GUIDES,
)
