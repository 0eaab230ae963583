"""RecursionTree: the calls of a student's own `helper`, drawn."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple

from rubaengine.checking.render import safe
from rubaengine.core.calls import Call, InnerCall, Stop
from rubaengine.notebook.shortening import both_ends
from rubaengine.notebook.widget import Widget, bundled
from rubaengine.notebook.widget.still import Json, with_trouble
from rubaengine.running.signatures import Function

from ..cards import NAMES, Card
from ..cards.pictures import CARD_FILES, card_view
from ..cards.trouble import MOST_STEPS, guarded, trouble_with
from ..rules.game import SUMS, Position
from ..rules.homework import Stashes, Written, described, legal_moves, moves_in, read_position, turn_arguments
from ..rules.pictures import position_rows
from ..rules.searches import argument, named, until_searched
from .seats import wrong_rules

MOST_CALLS = 1000
MOST_ENDLESS_CALLS = 40  # the first calls of a recursion that never ends show all there is to see
MOST_STILL_CALLS = 40
MARKS = {
    "found": "✓ found ",
    "again": "✗ added again ",
    "illegal": "✗ illegal ",
    "part": "hands back ",
    "dead": "✗ dead end",
    "unrecorded": "v is 0, but no move (c, M) is added here",
    "cut": "… never seen to return",
}
EXAMPLE: tuple[Any, ...] = (1, 2, [[], [(5, "hearts")]], [(2, "clubs"), (3, "diamonds"), (5, "spades")], {})


def _short(value: object, most: int = 60) -> str:
    if type(value) is list and len(value) > 2 * most:
        value = value[:most] + value[-most:]  # each item takes a character at least
    return both_ends(repr(value), most)


def _candidate(position: Position, index: object) -> str:
    N = len(position.hands)
    if type(index) is int and N <= index < N + len(position.table):
        return NAMES[position.table[index - N]]
    if type(index) is int and 0 <= index < N and position.stashes[index]:
        return f"stash {NAMES[position.stashes[index][-1]]}"
    return f"index {_short(index, 20)}"


def _taken(position: Position, parent: InnerCall, call: InnerCall) -> str:
    """The cards that a call has in M, and its parent has not. j is never read: it means what the student likes."""
    before, M = argument(parent, "M"), argument(call, "M")
    if not (isinstance(before, list | tuple) and isinstance(M, list | tuple)):
        return ""
    return " and ".join(_candidate(position, m) for m in M[len(before) :][:3])


def _edge(position: Position, parent: InnerCall, call: InnerCall, siblings: Sequence[InnerCall]) -> str:
    v = argument(call, "v")
    if taken := _taken(position, parent, call):
        return f"take {taken}, with v unchanged" if v == argument(parent, "v") else f"take {taken}"
    if v != argument(parent, "v"):
        return f"v becomes {_short(v, 20)}"
    others = [taken for each in siblings if (taken := _taken(position, parent, each))]
    return f"skip {others[0]}" if len(others) == 1 else "skip"


class Effect(NamedTuple):
    """What one call did to the list of moves."""

    given: Counter[Written]
    returned: Counter[Written]
    gained: Counter[Written]  # handed back, or put in the list that it was given, beyond what it started with


def _effects(calls: Sequence[InnerCall]) -> list[Effect]:
    read: dict[int, Counter[Written]] = {}  # by id, since most calls share their copy of a list with others

    def moves(value: object) -> Counter[Written]:
        if id(value) not in read:
            read[id(value)] = Counter(moves_in(value) or ())
        return read[id(value)]

    def effect(call: InnerCall) -> Effect:
        given, returned, after = moves(argument(call, "L")), moves(call.result), moves(named(call.after or {}, "L"))
        return Effect(given, returned, Counter() if given is returned is after else (returned | after) - given)

    return list(map(effect, calls))


def _mark(own: Effect, below: Sequence[Effect], legal: Collection[Written], kept: Collection[Written]) -> Json:
    """What a call itself added. `kept` holds the moves that got back to getMove."""
    from_below = sum((effect.gained for effect in below), Counter[Written]())
    added = own.gained - from_below
    again = any(count > 1 or move in from_below or move in own.given for move, count in added.items())
    wrong = [move for move in added if move not in legal]
    # A part of a move, which the callers finish on the way back, is no fault.
    mark = "illegal" if any(move in kept for move in wrong) else "part" if wrong else "again" if again else "found"
    return {"mark": mark if added else "", "found": ", ".join(f"({c}, {list(M)})" for c, M in sorted(added)[:3])}


def tree_nodes(position: Position, calls: Sequence[InnerCall], effects: Sequence[Effect], most: int) -> list[Json]:
    legal, kept, nodes = legal_moves(position), _returned(calls, effects), []
    calls = calls[:most]
    parents: list[int | None] = []
    children: list[list[int]] = [[] for _ in calls]
    path: list[int] = []
    for n, call in enumerate(calls):
        path[call.depth :] = [n]
        parents.append(path[-2] if len(path) > 1 else None)
        if len(path) > 1:
            children[path[-2]].append(n)
    for n, (parent, call) in enumerate(zip(parents, calls, strict=True)):
        c = argument(call, "c")
        if parent is None:
            edge = f"play {NAMES[position.hand[c]]}" if c in range(len(position.hand)) else "start"
        else:
            edge = _edge(position, calls[parent], call, [calls[other] for other in children[parent]])
        # Where the record stops, calls still open have children that were never seen.
        cut = not call.returned or (len(calls) == most and n in path)
        mark = (
            {"mark": "cut", "found": ""} if cut else _mark(effects[n], [effects[m] for m in children[n]], legal, kept)
        )
        if not (mark["mark"] or children[n]):
            mark["mark"] = "unrecorded" if argument(call, "v") == 0 else "dead"
        nodes.append(
            {
                "parent": parent,
                "depth": call.depth,
                "edge": edge,
                "values": "  ".join(f"{name}={_short(argument(call, name), 44)}" for name in "vjML"),
                "call": f"helper({', '.join(_short(value, 400) for value in call.args.values())})",
                "result": _short(call.result, 400) if call.returned else None,
                **mark,
            }
        )
    return nodes


def _returned(calls: Sequence[InnerCall], effects: Sequence[Effect]) -> Counter[Written]:
    """What the outermost calls gave getMove, each move as often as one list held it."""
    return reduce(or_, (e.returned for call, e in zip(calls, effects, strict=True) if not call.depth), Counter())


def _findings(position: Position, calls: Sequence[InnerCall], effects: Sequence[Effect], complete: bool) -> list[str]:
    legal = set(legal_moves(position))
    if not calls:
        return ["getMove made no call to a function named helper."]
    if not all(call.returned for call in calls if not call.depth):
        return ["The search did not finish."]
    returned, reached = _returned(calls, effects), {move for effect in effects for move in effect.gained}
    lost = {m for call, e in zip(calls, effects, strict=True) if not call.depth for m in e.given - e.returned}
    groups = {
        "Never reached" if complete else "Missing": legal - reached - returned.keys(),
        "Found, but lost on the way back": legal & (reached - returned.keys() | lost),
        "Returned more than once": {move for move, count in returned.items() if count > 1},
        "Not a legal capture": returned.keys() - legal,
    }
    odd = [call.result for call in calls if not call.depth and moves_in(call.result) is None]
    lines = [f"helper returned {_short(result)} to getMove, and not a list of moves (c, M)." for result in odd[:1]]
    lines += [f"{what}: {described(position, move)}" for what, moves in groups.items() for move in sorted(moves)[:6]]
    return lines or [f"helper found every legal capture: {len(legal)} of {len(legal)}."]


def tree_state(getMove: Function, position: Position) -> Json:
    call = Call(turn_arguments(SUMS, position), steps=MOST_STEPS)
    outcome = guarded(getMove, call, watcher=until_searched(MOST_CALLS, len(position.hand)))
    endless = bool(outcome.fault and outcome.fault.kind == Stop.RECURSION)
    most = MOST_ENDLESS_CALLS if endless else MOST_CALLS
    calls, effects = outcome.inner_calls, _effects(outcome.inner_calls)
    complete = len(calls) < most
    trouble = trouble_with(getMove, call, outcome)
    return {
        "rows": [
            [label, [[card_view(card), caption] for card, caption in cards]] for label, cards in position_rows(position)
        ],
        "nodes": tree_nodes(position, calls, effects, most),
        "findings": _findings(position, calls, effects, complete)
        + ([] if complete else [f"Only the first {most} calls are drawn."]),
        "marks": MARKS,
        "trouble": trouble and trouble._replace(paste="")._asdict(),
    }


class RecursionTree(Widget):
    """Draws every call that your `helper` makes while `getMove(i, N, H, T, P)` runs.

    Without a position it plays a 5 on a table of 2, 3 and 5.
    """

    _esm, _css = bundled(CARD_FILES, Path(__file__).with_name("recursion"))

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
        if problem := wrong_rules(getMove, SUMS):
            raise ValueError(f"RecursionTree draws HW5's getMove. {problem}")
        _, position = read_position(EXAMPLE if i is None else (i, N, H, T, P))
        if position.turn == 0:
            raise ValueError("When i is 0, getMove asks the human and never calls helper. Choose another player.")
        super().__init__(_state=tree_state(getMove, position))

    def _lines(self, most: int) -> list[str]:
        lines = [
            f"{'  ' * n['depth']}{n['edge']}: {n['values']}  {MARKS.get(n['mark'], '')}{n['found']}".rstrip()
            for n in self._state["nodes"]
        ]
        if len(lines) > most:
            lines[most:] = ["…"]
        return [*lines, *self._state["findings"]]

    def _still(self) -> tuple[str, str]:
        text = "\n".join(self._lines(MOST_STILL_CALLS))
        return with_trouble(self._state, text, f"<pre>{safe(text)}</pre>")

    def __repr__(self) -> str:
        return with_trouble(self._state, "\n".join(self._lines(200)), "")[0]
