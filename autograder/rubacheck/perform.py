"""Runs one call of one answer among its stand-ins: in the kernel for students, in a worker for grades."""

import inspect
from collections.abc import Collection

from rubamazzetto.calls.plain import plain
from rubamazzetto.calls.records import Call, Fault, Outcome
from rubamazzetto.calls.run import globals_of, run_call
from rubamazzetto.calls.signatures import Function, signature, undecorated
from rubamazzetto.calls.watch import Watcher

from .judges.deck import ROUND_BY_ROUND
from .judges.search import CORRECT_HELPER, HELPER_ONLY
from .opponents import GameCast
from .standins import Cast, DeckCast, SumCast, with_helper_replaced

CASTS: dict[str, type[Cast]] = {"hw3": DeckCast, "hw4": GameCast, "hw5": SumCast}
NOT_LOADED = "__not_loaded__"  # in a hand-in's namespace: why each name that should be there is not


def perform(stage: str, name: str, function: Function, call: Call, own: Collection[str] = ()) -> Outcome:
    """`own` names other answers that are to be used as they are, with nothing standing in."""
    cast = CASTS[stage](call)
    roles = {key: role for key, role in cast.roles().items() if key != name and key not in own}
    watcher = None
    if call.scene == CORRECT_HELPER and isinstance(cast, SumCast):
        roles["_correct_helper"] = cast.helper
        function = with_helper_replaced(undecorated(function, name), "_correct_helper")
    elif call.scene == HELPER_ONLY:
        watcher = Watcher(call.watch or 0, cards=len(call.args["H"][call.args["i"]]))
    outcome = run_call(function, call, roles, watcher, cast.typist)
    fault = outcome.fault and _first_cause(outcome.fault, globals_of(function).get(NOT_LOADED, {}))
    outcome = outcome._replace(events=tuple(cast.events), met_own=cast.met_own, fault=fault)
    if call.scene == ROUND_BY_ROUND and not fault:
        return outcome._replace(stepwise=_round_by_round(name, function, call))
    return outcome


def _first_cause(fault: Fault, not_loaded: dict[str, Fault]) -> Fault:
    """A name is unknown because the line that should have made it failed, such as an import."""
    if fault.name != "NameError":
        return fault
    cause = not_loaded.get(fault.missing) or not_loaded.get("*")
    return cause._replace(in_helper=fault.in_helper) if cause else fault


def _round_by_round(name: str, function: Function, call: Call) -> object:
    """What r calls for one round each give, from the same bits."""
    roles = {key: role for key, role in DeckCast(call).roles().items() if key != name}
    deck = call.args["D"]
    for _ in range(call.args["r"]):
        deck = run_call(function, call._replace(args={"D": deck, "r": 1}), roles).result
    return deck


def signature_of(function: Function) -> str:
    """Parameters with their kinds and defaults, and without annotations."""
    known = signature(function)
    if known is None:
        return "(?)"
    bare = [
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else plain(p.default))
        for p in known.parameters.values()
    ]
    return str(inspect.Signature(bare))
