"""Judges for HW5's helper and getMove."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from rubamazzetto.calls.records import Call, HelperCall, Outcome
from rubamazzetto.calls.watch import argument
from rubamazzetto.cards import counted
from rubamazzetto.game import SUMS, Move, Position, gain
from rubamazzetto.homework import Written, described, is_sum_move, legal_moves, moves_in, position_of, read_move

from ..results import Failure
from .common import changed_arguments, fault_failure, got_and_expected, shown

Size = Callable[[Position, Move], int]
MOST_LISTED = 8
COSTS_BOTH = "getMove cannot be checked until helper returns, so this costs both."
HELPER_ONLY, CORRECT_HELPER = "helper only", "correct helper"  # scenes


def outermost(outcome: Outcome) -> list[HelperCall]:
    return [call for call in outcome.helper_calls if call.depth == 0]


def found_moves(outcome: Outcome) -> set[Written]:
    return {move for call in outermost(outcome) for move in moves_in(call.result) or ()}


def _searched(position: Position, outcome: Outcome) -> Collection[int]:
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
    searched = _searched(position, outcome)
    return {move for move in legal_moves(position) if move[0] in searched}


def faults_of_search(position: Position, outcome: Outcome) -> SearchFaults:
    repeated: set[Written] = set()
    dropped: set[Written] = set()
    for made in outermost(outcome):
        moves = moves_in(made.result) or []
        repeated |= {move for move, times in Counter(moves).items() if times > 1}
        dropped |= set(moves_in(argument(made, "L")) or ()) - set(moves)
    wanted, found = _wanted(position, outcome), found_moves(outcome)
    return SearchFaults((wanted - found) | (dropped & wanted), found - legal_moves(position).keys(), repeated)


def judge_helper(call: Call, outcome: Outcome) -> Failure | None:
    position, calls = position_of(**call.args), outermost(outcome)
    fault = outcome.fault
    # What getMove does once its searches have returned is its own exercise.
    if fault and (fault.in_helper or not calls):
        return fault_failure("helper" if fault.in_helper else "getMove", fault)
    if not calls:
        # Code that sees at a glance that there is nothing to capture has no need to search.
        if not legal_moves(position) and is_sum_move(outcome.result):
            return None
        return Failure("not called", "getMove never called helper. Step 2 calls it once for each card in H[i].")
    if shapeless := [made.result for made in calls if moves_in(made.result) is None]:
        expected = "a list of moves (c, M), like [(0, [3]), (0, [1, 4])], or [] if there are none"
        summary = "helper must return the list L, in which each item is a pair (c, M) of indexes."
        return Failure("shape", summary, got_and_expected(shown(shapeless[0]), expected))
    faults = faults_of_search(position, outcome)
    if any(faults):
        lists = [(label.title(), _listed(position, moves)) for label, moves in faults._asdict().items() if moves]
        summary = "helper must find every legal capture exactly once, and nothing else."
        return Failure("moves", summary, (("Came back", shown(calls[-1].result, 600)), *lists))
    if outcome.helper_depth < max((len(M) for _, M in _wanted(position, outcome)), default=0):
        summary = "helper found the right moves, but not by recursion. It must call itself."
        return Failure("not recursive", summary, throughout=True)
    return None


def indexes_named(position: Position, move: Move) -> int:
    """The other reading of "most cards": len(M)."""
    return len(move.table) + len(move.stashes)


def _best(position: Position, moves: dict[Written, Move], size: Size) -> list[Written]:
    most = max((size(position, move) for move in moves.values()), default=0)
    return [written for written, move in moves.items() if size(position, move) == most]


def _judge_human(call: Call, outcome: Outcome) -> Failure | None:
    for _, arguments, reply in outcome.events:
        if arguments == call.args and reply == outcome.result:
            return None
    summary = "When i is 0, getMove must return whatever pickMove(i, N, H, T, P) returns."
    return Failure("human", summary, (("Came back", shown(outcome.result)),))


def _judge_move(call: Call, outcome: Outcome, result: Any, size: Size) -> Failure | None:
    position = position_of(**call.args)
    legal = legal_moves(position)
    best = _best(position, legal, size)
    # A capture that this student's helper missed is helper's fault, and costs its points only.
    found, searched = found_moves(outcome), _searched(position, outcome)
    own_best = _best(position, {w: move for w, move in legal.items() if w in found or w[0] not in searched}, size)
    move = read_move(SUMS, position, result)
    if isinstance(move, Move) and ((moves_in([result]) or [])[0] in best + own_best or not legal):
        return None
    expected = " or ".join(f"({c}, {list(M)})" for c, M in best[:MOST_LISTED]) or "a discard, (c, [])"
    facts = got_and_expected(shown(result), expected)
    if isinstance(move, str):
        return Failure("illegal", f"getMove's move is not legal. {move}", facts)
    if not move.captures:
        return Failure("missed", "getMove discarded, although it could have captured.", facts)
    sizes = counted(gain(position, move), "card"), gain(position, legal[best[0]])
    return Failure("not best", f"getMove's move captures {sizes[0]}, but another captures {sizes[1]}.", facts)


def judge_choice(call: Call, outcome: Outcome, size: Size) -> Failure | None:
    fault = outcome.fault
    if fault:
        failure = fault_failure("helper" if fault.in_helper else "getMove", fault)
        if fault.in_helper and fault.runaway:
            return failure._replace(summary=f"{failure.summary} {COSTS_BOTH}", shared=True)
        return failure
    if call.args["i"] == 0:
        return _judge_human(call, outcome) or changed_arguments("getMove", call, outcome)
    results: Sequence[Any] = [result for result, _ in outcome.tally] or [outcome.result]
    for result in results:
        if wrong := _judge_move(call, outcome, result, size):
            return wrong
    hand = call.args["H"][call.args["i"]]
    never = sorted(set(range(len(hand))) - {c for c, _ in results})
    if outcome.tally and never:
        summary = f"The discard must be a random card, but in {call.repeat} tries it was never H[i][{never[0]}]."
        return Failure("not random", summary, (("Came back", "\n".join(f"{r} {n} times" for r, n in outcome.tally)),))
    return changed_arguments("getMove", call, outcome)


def with_correct_helper(call: Call, outcome: Outcome) -> Call | None:
    """Where `helper` itself was at fault, getMove gets a second try with a correct one standing in."""
    if not outcome.helper_calls or (outcome.fault and outcome.fault.runaway and outcome.fault.in_helper):
        return None
    return call._replace(scene=CORRECT_HELPER) if judge_helper(call, outcome) else None
