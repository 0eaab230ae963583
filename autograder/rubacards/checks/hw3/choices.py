"""Notes how many outcomes each random choice of an answer has, and can make the choices come out at an extreme."""

import math
import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from enum import Enum, auto
from typing import Any

from rubaengine.running.guard import current_guard, trusted
from rubaengine.running.rebinding import rebind
from rubaengine.running.signatures import Function
from rubaengine.running.surroundings import replaced

LARGEST_FRACTION = math.nextafter(1, 0)


class Luck(Enum):
    USUAL = auto()
    LOWEST = auto()
    HIGHEST = auto()


class Spread(float):
    """A random number from 0 up to `width`. Cut down to a whole number, it is a choice among that many."""

    width: int
    note: Callable[[int], None]

    @trusted
    def __mul__(self, factor: Any) -> Any:
        product = float(self) * factor
        is_whole = type(factor) in (int, float) and factor >= 1 and factor % 1 == 0
        return _spread(product, self.width * int(factor), self.note) if is_whole else product

    @trusted
    def __int__(self) -> int:
        self.note(self.width)
        return int(float(self))

    __rmul__ = __mul__
    __floor__ = __trunc__ = __int__


def _spread(value: float, width: int, note: Callable[[int], None]) -> Spread:
    spread = Spread(value)
    spread.width, spread.note = width, note
    return spread


class Choices:
    def __init__(self, luck: Luck = Luck.USUAL, lasting: int = 0) -> None:
        """The luck holds for the first `lasting` draws."""
        self.sizes: list[int] = []
        self._luck, self._lasting = luck, lasting

    def _drawn(self, usual: Any, highest: float) -> Any:
        self._lasting -= 1
        luck = self._luck if self._lasting >= 0 else Luck.USUAL
        return {Luck.USUAL: usual, Luck.LOWEST: 0, Luck.HIGHEST: highest}[luck]

    def among(self, size: int, usual: int) -> int:
        self.sizes.append(size)
        return int(self._drawn(usual, size - 1))

    def _watching(self, real: Function, size_of: Callable[..., int]) -> Function:
        """Other threads, such as a kernel's own, meet the real one."""
        return trusted(lambda *args: self.among(size_of(*args), real(*args)) if current_guard() else real(*args))

    def _fraction(self, real: Function) -> Function:
        def fraction() -> Any:
            return _spread(self._drawn(real(), LARGEST_FRACTION), 1, self.sizes.append) if current_guard() else real()

        return trusted(fraction)

    @contextmanager
    def noted(self, namespace: dict[str, Any]) -> Iterator[None]:
        """Within this, all that the functions of `namespace` ask of `random` or `secrets` comes here."""
        stand_ins = {
            "random": self._fraction(random.random),
            "getrandbits": self._watching(random.getrandbits, lambda count: 2**count),
        }
        swaps = {id(getattr(random, name)): stand_in for name, stand_in in stand_ins.items()}
        with ExitStack() as undo:
            rebind(namespace, lambda value: swaps.get(id(value), value), undo)
            undo.enter_context(replaced(vars(random), stand_ins))
            for kind in (random.Random, random.SystemRandom):  # randint, randrange and choice all end here
                real = vars(kind)["_randbelow"]
                undo.callback(setattr, kind, "_randbelow", real)
                setattr(kind, "_randbelow", self._watching(real, lambda generator, size: size))  # noqa: B010
            yield
