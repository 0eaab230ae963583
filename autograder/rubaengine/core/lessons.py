"""A notebook's ungraded parts, as a homework's lessons.py gives them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from .exercise import Guide
from .pictures import Tile


class Prediction(NamedTuple):
    right: Any
    why: str
    wrong: Sequence[tuple[Any, str]]  # each likely answer, and what may have led to it
    otherwise: str  # for any other answer
    form: str = "a number"


class WarmUp(NamedTuple):
    signature: str
    cases: Sequence[tuple[Any, ...]]  # the arguments, and then the result
    guide: Guide
    question: str  # for a failure whose mistake has no name
    changes: bool = False  # are its cases' results what the arguments must be afterwards?
    any_order: bool = False
    recursive: bool = False


class Hunt(NamedTuple):
    form: str  # of one input, with an example
    is_input: Callable[[Any], bool]
    right: Callable[[Any], str]
    boxes: Sequence[tuple[Callable[[Any], str], str, str]]  # what each gives, a nudge, and its fault
    named: Callable[[Any], str] = repr


class Tiles(NamedTuple):
    """Which values slow motion draws as small pictures, and not as text."""

    noun: str = "item"
    of: Callable[[Any], Tile | None] = lambda value: None  # its caption is what a screen reader says


class Lessons(NamedTuple):
    predictions: Mapping[str, Prediction] = {}
    warm_ups: Mapping[str, WarmUp] = {}
    hunt: Hunt | None = None
    tiles: Tiles = Tiles()
