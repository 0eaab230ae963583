"""helper: nested in getMove, it finds every legal capture of one card by recursion."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from itertools import product
from random import Random
from typing import Any, NamedTuple

from rubaengine import Call, Failure, Finding, Guide, Mistake, Outcome, edges, part
from rubaengine.checking.mistakes import first_true
from rubaengine.checking.naming.nearness import overlap
from rubaengine.core.calls import Fault, InnerCall, Stop
from rubaengine.core.exercise import Passed
from rubaengine.core.judging import fault_failure, got_and_expected, shown
from rubaengine.core.results import Runner
from rubaengine.core.syntax import names_reached
from rubamazzetto.rules.game import Move, Position, matched
from rubamazzetto.rules.homework import Written, described, is_sum_move, legal_moves, moves_in
from rubamazzetto.rules.searches import HELPER, argument

from ..cards import card_exercise
from ..positions import laid_out
from . import traces
from .standins import HELPER_ONLY
from .turns import (
    CROWDED,
    LONGEST,
    LONGEST_OF_ALL,
    SECOND_TURN,
    SIX_STASHES,
    any_position,
    brute_force_steps,
    position_in,
    search_call,
    smaller_search,
    turn_picture,
    upside_down,
)

SIGNATURE = "(c, v, j, M, L)"


# ---- The cases


def searches(positions: Sequence[Position], backwards: bool = False) -> list[Call]:
    return [search_call(position, HELPER_ONLY, backwards=backwards) for position in positions]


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
        positions += [*(any_position(rng) for _ in range(4)), CROWDED]
    if "stashes" in passed:
        positions += [laid_out([v], [9, 8], {0: (1, 2), 5: (4, 1)}, 6, turn) for v, turn in ((4, 1), (1, 5), (4, 5))]
    return searches(sorted(positions, key=brute_force_steps), backwards=True)


def any_search(rng: Random) -> Call:
    return search_call(any_position(rng), HELPER_ONLY, backwards=rng.random() < 0.5)


def by_hand(rng: Random) -> list[Call]:
    """One card, which takes a stash and a table card together, or else another table card."""
    a, b = rng.sample(range(1, 5), 2)
    return searches([laid_out([a + b], table, {0: (a, 2)}) for table in (rng.sample([b, a + b], 2), [b])])


# ---- What passes


class Kind(StrEnum):
    SHAPE = "shape"
    MOVES = "moves"
    NOT_RECURSIVE = "not recursive"
    NOT_CALLED = "not called"


MOST_LISTED = 8


def in_helper(fault: Fault) -> bool:
    return HELPER in fault.within


def outermost(outcome: Outcome) -> list[InnerCall]:
    return [call for call in outcome.inner_calls if call.depth == 0]


def found_moves(outcome: Outcome) -> set[Written]:
    return {move for call in outermost(outcome) for move in moves_in(call.result) or ()}


def searched_cards(position: Position, outcome: Outcome) -> Collection[int]:
    """The cards of the hand that helper was asked about."""
    hand, cards = range(len(position.hand)), [argument(call, "c") for call in outermost(outcome)]
    return cards if all(type(c) is int and c in hand for c in cards) else hand


def _listed(position: Position, moves: Iterable[Written]) -> str:
    ordered = sorted(moves)
    more = [f"and {len(ordered) - MOST_LISTED} more"] if len(ordered) > MOST_LISTED else []
    return "\n".join([*(described(position, move) for move in ordered[:MOST_LISTED]), *more])


class SearchFaults(NamedTuple):
    missing: set[Written]
    illegal: set[Written]
    repeated: set[Written]


def _wanted(position: Position, outcome: Outcome) -> set[Written]:
    searched = searched_cards(position, outcome)
    return {move for move in legal_moves(position) if move[0] in searched}


def faults_of_search(position: Position, outcome: Outcome, wanted: set[Written]) -> SearchFaults | None:
    """None if some result is not a list of moves."""
    found: set[Written] = set()
    repeated: set[Written] = set()
    dropped: set[Written] = set()
    earlier: object = []  # the result of the call before
    kept: set[Written] = set()  # its moves
    for made in outermost(outcome):
        given = kept if (L := argument(made, "L")) == earlier else set(moves_in(L) or ())
        if (moves := moves_in(made.result)) is None:
            return None
        earlier, kept = made.result, set(moves)
        if len(kept) < len(moves):
            repeated |= {move for move, times in Counter(moves).items() if times > 1}
        found |= kept
        dropped |= given - kept
    illegal = found - wanted and found - legal_moves(position).keys()
    return SearchFaults((wanted - found) | (dropped & wanted), illegal, repeated)


def judge(call: Call, outcome: Outcome) -> Failure | None:
    position, calls = position_in(call), outermost(outcome)
    fault = outcome.fault
    # What getMove does once its searches have returned is its own exercise.
    if fault and (in_helper(fault) or not calls):
        return fault_failure("helper" if in_helper(fault) else "getMove", fault)
    if not calls:
        # Code that sees at a glance that there is nothing to capture has no need to search.
        if not legal_moves(position) and is_sum_move(outcome.result):
            return None
        return Failure(Kind.NOT_CALLED, "getMove never called helper. Step 2 calls it once for each card in H[i].")
    wanted = _wanted(position, outcome)
    if (faults := faults_of_search(position, outcome, wanted)) is None:
        shapeless = [made.result for made in calls if moves_in(made.result) is None]
        expected = "a list of moves (c, M), like [(0, [3]), (0, [1, 4])], or [] if there are none"
        summary = "helper must return the list L, in which each item is a pair (c, M) of indexes."
        return Failure(
            Kind.SHAPE, summary, got_and_expected(shown(shapeless[0]), expected), progress=0.1 * bool(shapeless[0])
        )
    if any(faults):
        lists = [(label.title(), _listed(position, moves)) for label, moves in faults._asdict().items() if moves]
        summary = "helper must find every legal capture exactly once, and nothing else."
        found = overlap([*found_moves(outcome), *faults.repeated], wanted)
        return Failure(Kind.MOVES, summary, (("Came back", shown(calls[-1].result, 600)), *lists), progress=found)
    if outcome.inner_depth < max((len(M) for _, M in wanted), default=0):
        summary = "helper found the right moves, but not by recursion. It must call itself."
        return Failure(Kind.NOT_RECURSIVE, summary, throughout=True)
    return None


# ---- The usual mistakes, and their hints
TRACED_CALLS = 300


def _wrong_moves(position: Position, found: set[Written], run: Runner) -> str | None:
    """Some found move is not legal."""
    N, i = len(position.hands), position.turn
    illegal = found - legal_moves(position).keys()
    probe = laid_out([9, 5], [2, 9, 3], {0: (4, 2), 1: (7, 2), 2: (6, 2)}, players=3)
    bare = probe._replace(stashes=((),) * 3)

    def finds(position: Position) -> set[Written]:
        return found_moves(next(run(searches([position]))))

    def too_much(c: int, M: tuple[int, ...]) -> bool:
        move = Move(c, tuple(m - N for m in M if m >= N), tuple(m for m in M if m < N))
        real = c in range(len(position.hand)) and all(0 <= t < len(position.table) for t in move.table)
        real = real and all(p >= 0 and position.stashes[p] for p in move.stashes)
        return real and sum(card[0] for card in matched(position, move)) > position.hand[c][0]

    on_table, from_the_bottom = finds(bare), legal_moves(upside_down(position)).keys()
    return first_true(
        ("offset-forgotten", on_table == {(c, tuple(m - 3 for m in M)) for c, M in legal_moves(bare)}),
        ("values-not-indexes", on_table in ({(0, (9,)), (1, (2, 3))}, {(9, (4,)), (5, (3, 5))})),
        ("card-reused", all(len(set(M)) < len(M) for _, M in illegal) and (0, (2, 2)) in finds(laid_out([4], [2, 9]))),
        ("own-stash", position.stashes[i] and all(i in M for _, M in illegal) and (0, (1, 3)) in finds(probe)),
        ("bottom-card", finds(probe) == legal_moves(upside_down(probe)).keys() and illegal <= from_the_bottom),
        ("overshoot-accepted", all(too_much(*move) for move in illegal) and on_table > legal_moves(bare).keys()),
    )


def _missing_moves(position: Position, traced: Outcome, missing: set[Written], run: Runner) -> str | None:
    """Every found move is legal, but some are not found."""
    if any(
        missing & set(moves_in(argument(call, "L")) or ()) - set(moves_in(call.result) or ())
        for call in traced.inner_calls
        if call.returned
    ):
        return "earlier-moves-lost"
    if any(missing & set(moves_in(call.result) or ()) for call in traced.inner_calls):
        return "result-dropped"

    def search(hand: int, *table: int, top: int | None = None, bottom: bool = False) -> Outcome:
        probe = laid_out([hand], table, {0: (top, 2)} if top else {})
        call = search_call(upside_down(probe) if bottom else probe, HELPER_ONLY)
        return next(run([call._replace(watch=TRACED_CALLS)]))

    def finds(*values: int, **stash: Any) -> int:
        return len(found_moves(search(*values, **stash)))

    def steals_past(between: dict[int, tuple[int, int]], turn: int) -> bool:
        probe = laid_out([3], [9] * 4, {0: (8, 1), **between, 2: (3, 1)}, players=4, turn=turn)
        return bool(found_moves(next(run(searches([probe])))))

    N, found = len(position.hands), found_moves(traced)
    last = N + len(position.table) - 1
    if (
        all(last in M for _, M in missing)
        and missing <= traces.completed(traced.inner_calls).keys()
        and not finds(3, 3)
    ):
        return "base-case-order"
    if steals_past({1: (8, 1)}, 3) and not (steals_past({}, 3) and steals_past({1: (8, 1)}, 1)):
        return "skip-ends-search"
    if not finds(3, 3, 9):
        return "stops-too-soon" if finds(3, 3, 9, 9, 9) else None
    if all(last in M for _, M in missing) and not finds(3, 3):
        reached = any(argument(call, "v") == 0 for call in search(3, 3).inner_calls)
        return None if reached else "stops-too-soon"
    if not finds(3, 1, 3, 9):
        return "out-branch-skipped"
    if finds(3, 3, 3, 9) == 1:
        return first_true(("stops-at-first", found))
    if not finds(3, 9, top=3) and all(min(M) < N for _, M in missing):
        crowded = laid_out([3], [9], {0: (3, 1), 2: (3, 2), 3: (3, 1)}, players=4)
        never = not found_moves(next(run(searches([crowded]))))
        return first_true(("bottom-card", finds(3, 9, top=3, bottom=True)), ("stashes-ignored", never))
    return None if finds(3, 3, 9, top=1) else "out-branch-skipped"


def diagnose(finding: Finding, run: Runner) -> str | None:
    call, outcome, failure = finding
    position = position_in(call)
    if failure.kind == Stop.ERROR and outcome.fault:
        unshifted = outcome.fault.name == "IndexError" and "T[j]" in outcome.fault.source and position.table
        return "offset-forgotten" if unshifted and not found_moves(outcome) and _has_no_offset(run) else None
    if failure.kind == Kind.SHAPE:
        result = next(made.result for made in outermost(outcome) if moves_in(made.result) is None)
        bare = isinstance(result, list) and all(isinstance(M, list) and all(type(m) is int for m in M) for M in result)
        pairs = isinstance(result, list) and all(
            isinstance(move, tuple) and len(move) == 2 and isinstance(move[1], list) for move in result
        )
        return first_true(("no-return", result is None), ("move-without-card", bare), ("values-not-indexes", pairs))
    if failure.kind != Kind.MOVES:
        return first_true(
            ("not-recursive", failure.kind == Kind.NOT_RECURSIVE),
            ("wrong-indent", failure.kind == Kind.NOT_CALLED and outcome.result is None),
        )
    traced = next(run([call._replace(watch=TRACED_CALLS)]))
    found, legal = found_moves(traced), legal_moves(position).keys()
    calls = traced.inner_calls
    if traces.takes_in_both_calls(calls):
        return "both-calls-take"
    if traces.shares_m(calls, found) and traces.was_never_taken(calls, found):
        return "shared-M"
    if found - legal:
        return _wrong_moves(position, found, run)
    if (faults := faults_of_search(position, traced, _wanted(position, traced))) is None:
        return None
    if faults.missing:
        return _missing_moves(position, traced, faults.missing, run)
    return first_true(("move-repeated", traces.goes_on_at_zero(calls) or traces.repeats_what_it_was_given(calls)))


def _has_no_offset(run: Runner) -> bool:
    """With cards to spare at the end of the table, does it take index m for the value of T[m]?"""
    position = laid_out([3], [9, 9, 3, 9])
    outcome = next(run([search_call(position, HELPER_ONLY)._replace(watch=TRACED_CALLS)]))
    return any(
        argument(call, "v") == 0 and argument(call, "M") == [2] and argument(call, "j") == 3
        for call in outcome.inner_calls
    )


MISTAKES = {
    "not-recursive": Mistake("helper must call itself: once with index j in, and once with it out."),
    "shared-M": Mistake(
        "All branches share one list M, so one changes what another sees.", "How can the 'in' branch get a new list?"
    ),
    "both-calls-take": Mistake(
        "Both calls take the card, so it is never left out.",
        "Have v and M already changed by the time of the 'out' call?",
    ),
    "out-branch-skipped": Mistake(
        "A card that can be taken is never left out.", "Does a return, or an else, come before the 'out' call?"
    ),
    "stops-at-first": Mistake("The search stops at its first capture.", "Should a success end the other branches?"),
    "result-dropped": Mistake(
        "A deeper call finds the move, but it is lost on the way back.", "What do you do with each call's result?"
    ),
    "earlier-moves-lost": Mistake(
        "Moves that were already in L are thrown away.", "Does every return include all of L?"
    ),
    "base-case-order": Mistake(
        "A capture that uses the last card reaches v == 0, but is not recorded.", "Which base case is tested first?"
    ),
    "stops-too-soon": Mistake(
        "The end of the table is never tried.", "What is the last index, and where does your search stop?"
    ),
    "stashes-ignored": Mistake("Stashes are never taken.", "What do you do while j is less than N?"),
    "skip-ends-search": Mistake(
        "An index that cannot be taken keeps the search from the next one.",
        "What happens at a player with no stash, and at i?",
    ),
    "card-reused": Mistake("One card is used twice in a move.", "After taking j, which index comes next?"),
    "move-repeated": Mistake(
        "A move is added more than once.", "Do you stop once v is 0, and is L added to itself anywhere?"
    ),
    "overshoot-accepted": Mistake("A move is recorded although its cards add up to too much.", "Is v < 0 a success?"),
    "values-not-indexes": Mistake("The moves hold cards or values.", "c and the items of M are indexes."),
}

GUIDES = {
    "table": Guide(
        "Write only the base cases. When is a capture complete? When has too much been taken? When is no index "
        "left to try? Each of the three returns a list of moves. The warm-up waysTo has the same three.",
        "After the base cases: if j names a table card, call helper with that card in, which means less to match "
        "and one more index taken, and keep what comes back as L. Then, whatever j is, call helper with j out, "
        "and return what that gives. Both calls move on to the next index. Add the stashes when the check called "
        "table passes.",
    ),
    "stashes": Guide(
        "The table works, so leave it as it is. While j is less than N, it names a player. Which players have a "
        "stash that may be taken, and which one card of it counts?",
        "If j is less than N, is a key of P, and is not this player's own number, call helper with that stash in: "
        "the value of its last card less to match, and j among the indexes taken. Keep what comes back as L. The "
        "call with j out still follows, whatever j is.",
        is_begun=lambda entry: "P" in names_reached(entry, HELPER),
    ),
}

EXERCISE = card_exercise(
    name="helper",
    signature=SIGNATURE,
    inside="getMove",
    returns=False,
    parts=(
        part("table", "captures from the table", table_searches),
        part("stashes", "captures with stashes", stash_searches),
        edges(odd_searches),
    ),
    draw=any_search,
    by_hand=by_hand,
    draws=14,
    smaller=smaller_search,
    scene=HELPER_ONLY,
    judge=judge,
    judges_faults=True,
    picture=turn_picture,
    widget=lambda call: (
        "# To see every call of helper: RecursionTree(getMove, i, N, H, T, P)" if call.args["i"] else ""
    ),
    diagnose=diagnose,
    mistakes=MISTAKES,
    guides=GUIDES,
)
