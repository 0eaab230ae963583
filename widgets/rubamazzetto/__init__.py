"""Ruba Mazzetto: the game, and a card table to play it on."""

from importlib import import_module
from typing import TYPE_CHECKING

from .contest import tournament
from .homework import whyIllegal
from .pictures import drawCards, drawPosition
from .plots import drawPlot

if TYPE_CHECKING:
    from .recursion import RecursionTree
    from .riffle_steps import RiffleSteps
    from .step_through import StepThrough
    from .table.widget import CardTable

__all__ = [
    "CardTable",
    "RecursionTree",
    "RiffleSteps",
    "StepThrough",
    "drawCards",
    "drawPlot",
    "drawPosition",
    "tournament",
    "whyIllegal",
]

# Loaded on first use, so that the rules and the checks never import ipywidgets.
_LAZY = {
    "CardTable": ".table.widget",
    "RecursionTree": ".recursion",
    "RiffleSteps": ".riffle_steps",
    "StepThrough": ".step_through",
}


def __getattr__(name: str) -> object:
    if name in _LAZY:
        return getattr(import_module(_LAZY[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
