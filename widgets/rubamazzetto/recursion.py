"""RecursionTree: the calls of a student's own `helper`, drawn."""

from collections.abc import Sequence
from typing import Any

import anywidget
import traitlets

from .calls.records import Call, HelperCall, Outcome
from .calls.watch import argument
from .cards import Card, card_name
from .frontend import joined
from .game import SUMS, Position
from .homework import Stashes, described, legal_moves, moves_in, read_position, turn_arguments
from .pictures import position_rows
from .seats import MOST_STEPS, Function, guarded, trouble_with
from .table.view import Json, card_view

MOST_CALLS = 1000
MOST_ENDLESS_CALLS = 40  # the first calls of a recursion that never ends show all there is to see
EXAMPLE: tuple[Any, ...] = (1, 2, [[], [(5, "hearts")]], [(2, "clubs"), (3, "diamonds"), (5, "spades")], {})


def _short(value: object, most: int = 60) -> str:
    text = repr(value)
    return text if len(text) <= most else text[:most] + "…"


def _candidate(position: Position, index: object) -> str:
    N = len(position.hands)
    if type(index) is int and N <= index < N + len(position.table):
        return card_name(position.table[index - N])
    if type(index) is int and 0 <= index < N and position.stashes[index]:
        return f"stash {card_name(position.stashes[index][-1])}"
    return f"index {_short(index, 20)}"


def _taken(position: Position, parent: HelperCall, call: HelperCall) -> str:
    """What a call took that its parent had not. It is read from M and v, since j means what the student likes."""
    before, after = argument(parent, "M"), argument(call, "M")
    if argument(parent, "v") == argument(call, "v"):
        return ""
    added = [m for m in after if m not in before] if isinstance(before, list) and isinstance(after, list) else []
    return _candidate(position, added[-1]) if added else "a card"


def tree_nodes(position: Position, calls: Sequence[HelperCall], complete: bool) -> list[Json]:
    parents: list[int | None] = []
    children: list[list[int]] = [[] for _ in calls]
    path: list[int] = []
    for n, call in enumerate(calls):
        path[call.depth :] = [n]
        parents.append(path[-2] if len(path) > 1 else None)
        if len(path) > 1:
            children[path[-2]].append(n)
    taken = [
        "" if parent is None else _taken(position, calls[parent], call)
        for parent, call in zip(parents, calls, strict=True)
    ]
    legal = set(legal_moves(position))
    nodes = []
    for n, (parent, call) in enumerate(zip(parents, calls, strict=True)):
        c = argument(call, "c")
        if parent is None:
            edge = f"play {card_name(position.hand[c])}" if c in range(len(position.hand)) else "start"
        else:
            skipped = [taken[other] for other in children[parent] if taken[other]]
            edge = f"take {taken[n]}" if taken[n] else f"skip {skipped[0]}" if len(skipped) == 1 else "skip"
        given = set(moves_in(argument(call, "L")) or ())
        below = {move for child in children[n] for move in moves_in(calls[child].result) or ()}
        # Where the record stops, calls still open have children that were never seen.
        cut = not complete and n in path
        found = set() if cut else set(moves_in(call.result) or ()) - given - below
        mark = (
            "cut"
            if cut or not call.returned
            else "illegal"
            if found - legal
            else "found"
            if found
            else ""
            if children[n]
            else "dead"
        )
        nodes.append(
            {
                "parent": parent,
                "depth": call.depth,
                "edge": edge,
                "values": "  ".join(f"{name}={_short(argument(call, name), 44)}" for name in "vjML"),
                "call": f"helper({', '.join(_short(value, 400) for value in call.args.values())})",
                "result": _short(call.result, 400) if call.returned else None,
                "mark": mark,
                "found": ", ".join(f"({c}, {list(M)})" for c, M in sorted(found)[:3]),
            }
        )
    return nodes


def _findings(position: Position, outcome: Outcome) -> list[str]:
    legal, calls = set(legal_moves(position)), outcome.helper_calls
    returned = {move for call in calls if call.depth == 0 for move in moves_in(call.result) or ()}
    reached = {move for call in calls for move in moves_in(call.result) or ()}
    if not calls:
        return ["getMove made no call to a function named helper."]
    lines = [f"Never reached: {described(position, move)}" for move in sorted(legal - reached)]
    lines += [
        f"Found, but lost on the way back: {described(position, move)}" for move in sorted(legal & reached - returned)
    ]
    lines += [f"Not a legal capture: {described(position, move)}" for move in sorted(returned - legal)]
    return lines[:12] or [f"helper found every legal capture: {len(legal)} of {len(legal)}."]


def tree_state(getMove: Function, position: Position) -> Json:
    call = Call(turn_arguments(SUMS, position), steps=MOST_STEPS // 3, watch=MOST_CALLS)
    outcome = guarded(getMove, call, searches=len(position.hand))
    endless = bool(outcome.fault and outcome.fault.kind == "recursion")
    calls = outcome.helper_calls[: MOST_ENDLESS_CALLS if endless else MOST_CALLS]
    complete = len(calls) < MOST_CALLS and not endless
    trouble = trouble_with(getMove, call, outcome)
    return {
        "rows": [
            [label, [[card_view(card), caption] for card, caption in cards]] for label, cards in position_rows(position)
        ],
        "nodes": tree_nodes(position, calls, complete),
        "findings": _findings(position, outcome)
        + ([] if complete else [f"Only the first {len(calls)} calls are drawn."]),
        "trouble": trouble and trouble._replace(paste="")._asdict(),
    }


class RecursionTree(anywidget.AnyWidget):
    """Draws every call that your `helper` makes while `getMove(i, N, H, T, P)` runs.

    Without a position it plays a 5 on a table of 2, 3 and 5.
    """

    _esm = joined("common.js", "recursion.js")
    _css = joined("common.css", "steps.css")
    _state = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        getMove: Function,
        i: int | None = None,
        N: int | None = None,
        H: Sequence[Sequence[Card]] | None = None,
        T: Sequence[Card] | None = None,
        P: Stashes | None = None,
    ) -> None:
        if not callable(getMove):
            raise ValueError("Give the function itself, without brackets: RecursionTree(getMove, i, N, H, T, P).")
        _, position = read_position(EXAMPLE if i is None else (i, N, H, T, P))
        if position.turn == 0:
            raise ValueError("When i is 0, getMove asks the human and never calls helper. Choose another player.")
        super().__init__(_state=tree_state(getMove, position))

    def __repr__(self) -> str:
        marks = {"found": "  found ", "illegal": "  illegal ", "dead": "  dead end"}
        lines = [
            f"{'  ' * n['depth']}{n['edge']}: {n['values']}{marks.get(n['mark'], '')}{n['found']}"
            for n in self._state["nodes"]
        ]
        trouble = self._state["trouble"]
        return "\n".join([*lines[:200], *self._state["findings"], *([trouble["summary"]] if trouble else [])])
