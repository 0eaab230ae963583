"""Ruba Mazzetto: the game, and a card table to play it on. A handout has only the folders that its homework uses."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from .cards.pictures import StepThrough, drawCards
from .cards.plots import drawPlot

__all__ = ["StepThrough", "drawCards", "drawPlot"]
_HERE = Path(__file__).parent

if TYPE_CHECKING:
    from .riffles.widget import RiffleSteps as RiffleSteps
    from .table.recursion import RecursionTree as RecursionTree
    from .table.widget import CardTable as CardTable
if (_HERE / "table").is_dir():
    from .rules.homework import whyIllegal
    from .rules.pictures import drawPosition
    from .table.contest import tournament

    __all__ += ["drawPosition", "tournament", "whyIllegal"]

# Loaded on first use, so that the rules and the checks never import ipywidgets.
_WIDGETS = {"CardTable": "table.widget", "RecursionTree": "table.recursion", "RiffleSteps": "riffles.widget"}
_AT_HAND = {name: module for name, module in _WIDGETS.items() if (_HERE / module.partition(".")[0]).is_dir()}
__all__ += list(_AT_HAND)


def __getattr__(name: str) -> object:
    if name in _AT_HAND:
        return getattr(import_module(f".{_AT_HAND[name]}", __name__), name)
    raise AttributeError(f"{__name__} has no {name}. If that is spelt rightly, it comes with another homework.")
