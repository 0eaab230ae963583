"""Diagnoses for HW5."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from rubamazzetto.calls.records import Call, HelperCall, Outcome
from rubamazzetto.calls.watch import argument
from rubamazzetto.game import Move, Position, gain, matched
from rubamazzetto.homework import Written, is_sum_move, legal_moves, moves_in, position_of

from ..cases import hw5 as cases
from ..cases.positions import laid_out
from ..judges.dialogue import Flaw, conversation, judge_pick_move
from ..judges.search import HELPER_ONLY, faults_of_search, found_moves, outermost
from ..results import Finding, Runner
from .general import Guess, first_fit, first_true

TRACED_CALLS = 300


def _upside_down(position: Position) -> Position:
    return position._replace(stashes=tuple(stash[::-1] for stash in position.stashes))


def _with_parents(calls: tuple[HelperCall, ...]) -> Iterator[tuple[HelperCall, HelperCall]]:
    open_calls: list[HelperCall] = []
    for call in calls:
        open_calls[call.depth :] = [call]
        if len(open_calls) > 1:
            yield open_calls[-2], call


def _shares_m(outcome: Outcome) -> bool:
    """M grew although v did not shrink, or M no longer holds a finished move's indexes."""
    finished = [argument(call, "M") for call in outcome.helper_calls if argument(call, "v") == 0]
    if finished and all(finished) and (found := found_moves(outcome)) and not any(M for _, M in found):
        return True
    for parent, child in _with_parents(outcome.helper_calls):
        before, after = argument(parent, "M"), argument(child, "M")
        grew = isinstance(before, list) and isinstance(after, list) and len(after) > len(before)
        if grew and argument(parent, "v") == argument(child, "v"):
            return True
    return False


def _wrong_moves(position: Position, found: set[Written], run: Runner) -> str | None:
    """Some found move is not legal."""
    N, i = len(position.hands), position.turn
    illegal = found - legal_moves(position).keys()
    probe = laid_out([9, 5], [2, 9, 3], {0: (4, 2), 1: (7, 2), 2: (6, 2)}, players=3)
    bare = probe._replace(stashes=((),) * 3)

    def finds(position: Position) -> set[Written]:
        return found_moves(next(run(cases.searches([position]))))

    def too_much(c: int, M: tuple[int, ...]) -> bool:
        move = Move(c, tuple(m - N for m in M if m >= N), tuple(m for m in M if m < N))
        real = c in range(len(position.hand)) and all(0 <= t < len(position.table) for t in move.table)
        real = real and all(p >= 0 and position.stashes[p] for p in move.stashes)
        return real and sum(card[0] for card in matched(position, move)) > position.hand[c][0]

    on_table = finds(bare)
    return first_true(
        ("offset-forgotten", on_table == {(c, tuple(m - 3 for m in M)) for c, M in legal_moves(bare)}),
        ("values-not-indexes", on_table in ({(0, (9,)), (1, (2, 3))}, {(9, (4,)), (5, (3, 5))})),
        ("card-reused", all(len(set(M)) < len(M) for _, M in illegal) and (0, (2, 2)) in finds(laid_out([4], [2, 9]))),
        ("own-stash", position.stashes[i] and all(i in M for _, M in illegal) and (0, (1, 3)) in finds(probe)),
        ("bottom-card", finds(probe) == legal_moves(_upside_down(probe)).keys()),
        ("overshoot-accepted", all(too_much(*move) for move in illegal) and on_table > legal_moves(bare).keys()),
    )


def _missing_moves(position: Position, traced: Outcome, missing: set[Written], run: Runner) -> str | None:
    """Every found move is legal, but some are not found."""
    if any(
        missing & set(moves_in(argument(call, "L")) or ()) - set(moves_in(call.result) or ())
        for call in traced.helper_calls
        if call.returned
    ):
        return "earlier-moves-lost"
    if any(missing & set(moves_in(call.result) or ()) for call in traced.helper_calls):
        return "result-dropped"

    def search(hand: int, *table: int, top: int | None = None, bottom: bool = False) -> Outcome:
        probe = laid_out([hand], table, {0: (top, 2)} if top else {})
        call = cases.search_call(_upside_down(probe) if bottom else probe, HELPER_ONLY)
        return next(run([call._replace(watch=TRACED_CALLS)]))

    def finds(*values: int, **stash: Any) -> int:
        return len(found_moves(search(*values, **stash)))

    if not finds(3, 3, 9):
        return "stops-too-soon" if finds(3, 3, 9, 9, 9) else None
    last = len(position.hands) + len(position.table) - 1
    if all(last in M for _, M in missing) and not finds(3, 3):
        reached = any(argument(call, "v") == 0 for call in search(3, 3).helper_calls)
        return "base-case-order" if reached else "stops-too-soon"
    if not finds(3, 1, 3, 9):
        return "out-branch-skipped"
    if finds(3, 3, 3, 9) == 1:
        return "stops-at-first"
    if not finds(3, 9, top=3):
        crowded = laid_out([3], [9], {0: (3, 1), 2: (3, 2), 3: (3, 1)}, players=4)
        never = not found_moves(next(run(cases.searches([crowded]))))
        return first_true(("bottom-card", finds(3, 9, top=3, bottom=True)), ("stashes-ignored", never))
    return None if finds(3, 3, 9, top=1) else "out-branch-skipped"


def helper(finding: Finding, run: Runner) -> str | None:
    call, outcome, failure = finding
    position = position_of(**call.args)
    if failure.kind == "error" and outcome.fault:
        unshifted = outcome.fault.name == "IndexError" and "T[j]" in outcome.fault.source and position.table
        return "offset-forgotten" if unshifted and not found_moves(outcome) and _has_no_offset(run) else None
    if failure.kind == "shape":
        result = next(made.result for made in outermost(outcome) if moves_in(made.result) is None)
        bare = isinstance(result, list) and all(isinstance(M, list) and all(type(m) is int for m in M) for M in result)
        pairs = isinstance(result, list) and all(
            isinstance(move, tuple) and len(move) == 2 and isinstance(move[1], list) for move in result
        )
        return first_true(("no-return", result is None), ("move-without-card", bare), ("values-not-indexes", pairs))
    if failure.kind != "moves":
        return first_true(
            ("not-recursive", failure.kind == "not recursive"),
            ("wrong-indent", failure.kind == "not called" and outcome.result is None),
        )
    traced = next(run([call._replace(watch=TRACED_CALLS)]))
    found, legal = found_moves(traced), legal_moves(position).keys()
    if _shares_m(traced):
        return "shared-M"
    if found - legal:
        return _wrong_moves(position, found, run)
    faults = faults_of_search(position, traced)
    return _missing_moves(position, traced, faults.missing, run) if faults.missing else "move-repeated"


def _has_no_offset(run: Runner) -> bool:
    """With cards to spare at the end of the table, does it take index m for the value of T[m]?"""
    position = laid_out([3], [9, 9, 3, 9])
    outcome = next(run([cases.search_call(position, HELPER_ONLY)._replace(watch=TRACED_CALLS)]))
    return any(
        argument(call, "v") == 0 and argument(call, "M") == [2] and argument(call, "j") == 3
        for call in outcome.helper_calls
    )


def get_move(finding: Finding, run: Runner) -> str | None:
    call, outcome, failure = finding
    result, position = outcome.result, position_of(**call.args)
    if result is None and not outcome.fault and not outcome.helper_calls and call.args["i"] == 0:
        return "wrong-indent" if not outcome.events else None
    if failure.kind in ("not random", "illegal") and not legal_moves(position):
        if not all(map(is_sum_move, [result for result, _ in outcome.tally] or [result])):
            return "discard-form" if result is not None else None
        crowd = next(run([cases.discard_call(laid_out([5], players=6), 0)]))
        return first_true(
            ("wrong-hand", any(is_sum_move(move) and move[0] > 1 for move, _ in crowd.tally)),
            ("discard-not-random", failure.kind == "not random"),
            ("index-past-end", any(c >= len(position.hand) for c, _ in [r for r, _ in outcome.tally] or [result])),
        )
    if failure.kind == "illegal":
        return first_true(("move-without-card", any(result == list(M) for _, M in legal_moves(position))))
    if failure.kind != "not best":
        return None

    def picks(size: Callable[[Position, Move], int]) -> Callable[[Call, Outcome], bool]:
        def predicts(call: Call, outcome: Outcome) -> bool:
            position = position_of(**call.args)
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
    return first_fit(guesses, cases.odd_choices(frozenset({"captures"})), run)


NOT_REFUSED = {
    Flaw.NOT_A_NUMBER: "non-number-accepted",
    Flaw.NEGATIVE: "negative-accepted",
    Flaw.TOO_LARGE: "too-large-accepted",
    Flaw.REPEAT: "repeat-accepted",
    Flaw.OWN_STASH: "own-stash",
    Flaw.NO_STASH: "missing-stash",
    Flaw.WRONG_SUM: "sum-unchecked",
}


def pick_move(finding: Finding, run: Runner) -> str | None:
    call, outcome, failure = finding
    position = position_of(**call.args)
    exchanges, _ = conversation(position, call.replies)

    def talk(position: Position, *replies: Any) -> Outcome:
        return next(run([cases.dialogue_call(position, *replies)]))

    def takes(position: Position, *replies: str) -> bool:
        """Are these all the replies it needs?"""
        result = talk(position, *replies)
        return not result.fault and len(result.prompts) == len(replies)

    if failure.kind == "hand":
        return "hand-not-shown"
    if failure.kind == "wrong":
        if re.search(r"'\d+'", repr(outcome.result)):
            return "text-as-number"
        shifted = talk(cases.TRAPS, "0", "4").result == (0, [1])
        return first_true(
            ("offset-forgotten", shifted), ("discard-form", outcome.result and not call.replies[-1].strip())
        )
    legal = (("0", "4"), ("2", "1 5"), ("1", ""))
    on_table, with_stash, discard = (takes(cases.TRAPS, *replies) for replies in legal)
    if not (on_table and with_stash and discard):
        # A number object instead of text shows whether the reply was compared without int().
        asked = [talk(cases.TRAPS, reply).prompts for reply in ("0", 0)]
        wide = laid_out([5], [9, 9, 9, 5, 9], turn=0)
        return first_true(
            (
                "text-as-number",
                all(len(prompts) == 2 for prompts in asked) and asked[0][0] == asked[0][1] != asked[1][1],
            ),
            ("discard-refused", on_table and with_stash),
            ("bottom-card", on_table and discard and takes(_upside_down(cases.TRAPS), "2", "1 5")),
            ("offset-forgotten", discard and not on_table and takes(wide, "0", "3") and not takes(wide, "0", "4")),
        )
    bad = [exchange for exchange in exchanges[: len(outcome.prompts)] if exchange.refusal]
    if position.turn and takes(cases.OTHER_SEAT, "1", "1") and not takes(cases.OTHER_SEAT, "1", "0 2"):
        return "own-stash"
    if not bad:
        tidy = cases.dialogue_call(position, *(" ".join(reply.split()) for reply in call.replies))
        return first_true(("spaces-refused", tidy != call and not judge_pick_move(tidy, next(run([tidy])))))
    if failure.kind == "asked again" or (failure.kind == "error" and not exchanges[len(outcome.prompts) - 1].refusal):
        again = talk(cases.TRAPS, "0", "3").prompts
        if len(again) == 3 and again[2] == again[0] != again[1]:
            return "restarts-dialogue"
        if len(again) == 3 and again[2] == again[1] and not takes(cases.TRAPS, "0", "3", "4"):
            return "state-kept"
        if not bad[-1].about_card:
            return None
    if len(bad) > 1 and bad[-1].about_card == bad[-2].about_card:
        return "if-not-while" if failure.kind in ("accepted", "error") else None
    # A bad card that was let through shows in the next prompt, which is already the second question.
    moved_on = not bad[-1].about_card or failure.kind != "asked again" or outcome.prompts[1] != outcome.prompts[0]
    return NOT_REFUSED[bad[-1].flaw(position)] if moved_on else None
