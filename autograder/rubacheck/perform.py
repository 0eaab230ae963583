"""Runs one call of one answer among its stand-ins: in the kernel for students, in a worker for grades."""

import inspect
from collections.abc import Callable, Collection

from rubamazzetto.calls.plain import plain
from rubamazzetto.calls.records import Call, Outcome
from rubamazzetto.calls.run import run_call
from rubamazzetto.calls.watch import Watcher

from .standins import Cast, with_helper_replaced


def perform(stage: str, name: str, function: Callable[..., object], call: Call, own: Collection[str] = ()) -> Outcome:
    """`own` names other answers that are to be used as they are, with nothing standing in."""
    cast = Cast(call)
    stand_ins = {key: value for key, value in cast.for_stage(stage).items() if key not in own} | {name: function}
    watcher = None
    if call.scene == "correct helper":
        stand_ins["_correct_helper"] = cast.helper
        function = with_helper_replaced(function, "_correct_helper")
    elif call.scene == "helper only":
        watcher = Watcher(call.watch or 0, cards=len(call.args["H"][call.args["i"]]))
    return run_call(function, call, stand_ins, watcher)._replace(events=tuple(cast.events))


def signature_of(function: Callable[..., object]) -> str:
    """Parameters with their kinds and defaults, and without annotations."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return "(?)"
    bare = [
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else plain(p.default)) for p in parameters
    ]
    return str(inspect.Signature(bare))
