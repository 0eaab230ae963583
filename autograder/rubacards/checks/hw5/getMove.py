"""getMove: the human's own move, or else the capture of the most cards, or else a random discard."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import lru_cache, partial
from random import Random
from typing import Any

from rubaengine import Call, Failure, Finding, Guide, Mistake, Outcome, edges, first_fit, part
from rubaengine.checking.mistakes import Guess, first_true
from rubaengine.core.exercise import Passed, Reading
from rubaengine.core.judging import fault_failure, got_and_expected, shown
from rubaengine.core.results import Runner
from rubaengine.core.words import counted
from rubamazzetto.rules.game import SUMS, Move, Position, captures, gain
from rubamazzetto.rules.homework import Written, is_sum_move, legal_moves, moves_in, read_move

from ..cards import card_exercise, left_alone
from ..positions import laid_out, random_position
from .helper import MOST_LISTED, found_moves, in_helper, outermost, searched_cards
from .helper import judge as judge_helper
from .standins import CORRECT_HELPER
from .turns import (
    LONGEST,
    SECOND_TURN,
    SIX_STASHES,
    WORKED_EXAMPLE,
    any_position,
    position_in,
    search_call,
    smaller_search,
    turn_picture,
)

SIGNATURE = "(i, N, H, T, P)"


# ---- The cases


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
            laid_out([9], [3, 3, 3], {0: (5, 1), 2: (4, 1)}, players=3),  # every stash counted as the same few cards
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
    position = _close_call(rng, 6) if rng.random() < 0.5 else any_position(rng)
    position = position._replace(turn=0) if rng.random() < 0.05 else position
    return search_call(position, backwards=rng.random() < 0.5)._replace(seed=rng.randrange(10**6))


def by_hand(rng: Random) -> list[Call]:
    """Each card has a capture, and the stash is the bigger."""
    a, b = rng.sample(range(2, 7), 2)
    return [search_call(laid_out(rng.sample([a, b], 2), [a], {0: (b, rng.randint(2, 3))}))]


# ---- What passes


class Kind(StrEnum):
    ILLEGAL = "illegal"
    NOT_RANDOM = "not random"
    NOT_BEST = "not best"


Size = Callable[[Position, Move], int]
COSTS_BOTH = "getMove cannot be checked until helper returns, so this costs both."
ONE_CARD_A_STASH = (
    "getMove counts a stash as one card. That passes, but the notebook asks for more: "
    "a stash counts for all the cards in it."
)


def indexes_named(position: Position, move: Move) -> int:
    """The other reading of "most cards": len(M)."""
    return len(move.table) + len(move.stashes)


def _best(position: Position, moves: dict[Written, Move], size: Size) -> list[Written]:
    most = max((size(position, move) for move in moves.values()), default=0)
    return [written for written, move in moves.items() if size(position, move) == most]


@lru_cache(maxsize=1024)  # worked out once for a whole class
def _best_of_all(position: Position, size: Size) -> list[Written]:
    return _best(position, legal_moves(position), size)


def _judge_human(call: Call, outcome: Outcome) -> Failure | None:
    for _, arguments, reply in outcome.events:
        if arguments == call.args and reply == outcome.result:
            return None
    summary = "When i is 0, getMove must return whatever pickMove(i, N, H, T, P) returns."
    return Failure("human", summary, (("Came back", shown(outcome.result)),))


def _judge_move(call: Call, outcome: Outcome, result: Any, size: Size) -> Failure | None:
    position = position_in(call)
    legal = legal_moves(position)
    best = _best_of_all(position, size)
    if is_sum_move(result):
        c, M = result
        if (c, tuple(sorted(M))) in best or (not (legal or M) and c in range(len(position.hand))):
            return None
    # A capture that this student's helper missed is helper's fault, and costs its points only.
    found, searched = found_moves(outcome), searched_cards(position, outcome)
    own_best = _best(position, {w: move for w, move in legal.items() if w in found or w[0] not in searched}, size)
    move = read_move(SUMS, position, result)
    if isinstance(move, Move) and (moves_in([result]) or [])[0] in own_best:
        return None
    expected = " or ".join(f"({c}, {list(M)})" for c, M in best[:MOST_LISTED]) or "a discard, (c, [])"
    facts = got_and_expected(shown(result), expected)
    if isinstance(move, str):
        return Failure(Kind.ILLEGAL, f"getMove's move is not legal. {move}", facts)
    if not move.captures:
        return Failure("missed", "getMove discarded, although it could have captured.", facts)
    sizes = counted(gain(position, move), "card"), gain(position, legal[best[0]])
    return Failure(Kind.NOT_BEST, f"getMove's move captures {sizes[0]}, but another captures {sizes[1]}.", facts)


def judge(call: Call, outcome: Outcome, size: Size = gain) -> Failure | None:
    fault = outcome.fault
    if fault:
        failure = fault_failure("helper" if in_helper(fault) else "getMove", fault)
        if in_helper(fault) and fault.runaway:
            return failure._replace(summary=f"{failure.summary} {COSTS_BOTH}", shared=True)
        return failure
    if call.args["i"] == 0:
        return _judge_human(call, outcome) or left_alone("getMove", call, outcome)
    results: Sequence[Any] = [result for result, _ in outcome.tally] or [outcome.result]
    for result in results:
        if wrong := _judge_move(call, outcome, result, size):
            return wrong
    hand = call.args["H"][call.args["i"]]
    if never := outcome.tally and sorted(set(range(len(hand))) - {c for c, _ in results}):
        summary = f"The discard must be a random card, but in {call.repeat} tries it was never H[i][{never[0]}]."
        return Failure(
            Kind.NOT_RANDOM, summary, (("Came back", "\n".join(f"{r} {n} times" for r, n in outcome.tally)),)
        )
    return left_alone("getMove", call, outcome)


def with_correct_helper(call: Call, outcome: Outcome) -> Call | None:
    """Where `helper` itself was at fault, getMove gets a second try with a correct one standing in."""
    if not outcome.inner_calls or (outcome.fault and outcome.fault.runaway and in_helper(outcome.fault)):
        return None
    return call._replace(scene=CORRECT_HELPER) if judge_helper(call, outcome) else None


# ---- The usual mistakes, and their hints


def diagnose(finding: Finding, run: Runner) -> str | None:
    call, outcome, failure = finding
    result, position = outcome.result, position_in(call)
    if result is None and not outcome.fault and not outcome.inner_calls and call.args["i"] == 0:
        return "wrong-indent" if not outcome.events else None
    if failure.kind in (Kind.NOT_RANDOM, Kind.ILLEGAL) and not legal_moves(position):
        if not all(map(is_sum_move, [result for result, _ in outcome.tally] or [result])):
            return "discard-form" if result is not None else None
        crowd = next(run([discard_call(laid_out([5], players=6), 0)]))
        return first_true(
            ("wrong-hand", any(is_sum_move(move) and move[0] > 1 for move, _ in crowd.tally)),
            ("discard-not-random", failure.kind == Kind.NOT_RANDOM),
            ("index-past-end", any(c >= len(position.hand) for c, _ in [r for r, _ in outcome.tally] or [result])),
        )
    if failure.kind == Kind.ILLEGAL:
        return first_true(("move-without-card", any(result == list(M) for _, M in legal_moves(position))))
    if failure.kind != Kind.NOT_BEST:
        return None

    def picks(size: Callable[[Position, Move], int]) -> Callable[[Call, Outcome], bool]:
        def predicts(call: Call, outcome: Outcome) -> bool:
            position = position_in(call)
            sizes = {written: size(position, move) for written, move in legal_moves(position).items()}
            return sizes.get((moves_in([outcome.result]) or [(0, ())])[0]) == max(sizes.values())

        return predicts

    def picks_found(place: int) -> Callable[[Call, Outcome], bool]:
        def predicts(call: Call, outcome: Outcome) -> bool:
            moves = [move for made in outermost(outcome)[-1:] for move in moves_in(made.result) or ()]
            return bool(moves) and moves_in([outcome.result]) == [moves[place]]

        return predicts

    def points(position: Position, move: Move) -> int:
        return sum(
            card[0]
            for card in (
                *(position.table[t] for t in move.table),
                *(c for p in move.stashes for c in position.stashes[p]),
            )
        )

    guesses: list[Guess] = [
        ("first-move-wins", picks_found(0)),
        ("last-move-wins", picks_found(-1)),
        ("fewest-cards", picks(lambda position, move: -gain(position, move))),
        ("fewest-cards", picks(lambda position, move: -len(move.table) - len(move.stashes))),
        ("points-not-cards", picks(points)),
        ("points-not-cards", picks(lambda position, move: position.hand[move.card][0])),
        ("stashes-count-nothing", picks(lambda position, move: len(move.table))),
        ("stashes-count-nothing", picks(lambda position, move: gain(position, move._replace(table=())))),
    ]
    probes = [probe._replace(watch=0) for probe in odd_choices(frozenset({"captures"}))]
    return first_fit(guesses, probes, run, finding)


MISTAKES = {
    "discard-not-random": Mistake(
        "Some card in the hand is never discarded.", "Does your random choice cover every index of H[i]?"
    ),
    "wrong-hand": Mistake("This uses the wrong list.", "H holds every hand: which one is this player's?"),
    "first-move-wins": Mistake(
        "The first capture found is always played.",
        "Do you look at all of L before you return? Do the counts differ? A move is a pair, so len(move) is always 2.",
    ),
    "last-move-wins": Mistake(
        "The last capture found is always played.",
        "Is each move's count started from 0? When you find a better move, do you also remember its count?",
    ),
    "fewest-cards": Mistake("The smallest capture is played.", "Which way should the comparison point?"),
    "points-not-cards": Mistake("Moves are compared by the cards' values.", "The rule counts cards."),
    "stashes-count-nothing": Mistake(
        "Table cards and the cards in a stash do not count alike here.", "What is a stash worth, and what a table card?"
    ),
}

GUIDES = {
    "discards": Guide(
        "Step 3 first. L holds every capture. What is L like when there is none? In that case return a move whose"
        " list of indexes is empty. Then delete step 3's raise line.",
        "If L is empty, choose a random index into this player's own hand, H[i], and return it in a pair with an "
        "empty list.",
    ),
    "captures": Guide(
        "Step 4. First count the cards of one move. Go through its list of indexes: which of them are stashes, "
        "and how many cards does each bring?",
        "This is the warm-up longest, with another measure. Keep the best move so far, and its count. For each "
        "move in L, count its cards from 0, and keep it if that beats the best count. After the loop, return the "
        "best move.",
    ),
}

EXERCISE = card_exercise(
    name="getMove",
    signature=SIGNATURE,
    parts=(
        part("discards", "the human's turn, and discards", discards),
        part("captures", "the biggest capture", choices),
        edges(odd_choices),
    ),
    draw=any_choice,
    by_hand=by_hand,
    draws=14,
    smaller=smaller_search,
    judge=judge,
    other_readings=(Reading(partial(judge, size=indexes_named), ONE_CARD_A_STASH),),
    judges_faults=True,
    watches_failures=True,
    second_try=with_correct_helper,
    picture=turn_picture,
    widget=lambda call: "# Or at the table: CardTable(getMove, position=(i, N, H, T, P))" if call.args["i"] else "",
    diagnose=diagnose,
    mistakes=MISTAKES,
    guides=GUIDES,
)
