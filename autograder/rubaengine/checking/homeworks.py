"""The homeworks that there are in one place: a course, or a handout."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from ..core.outline import Outline
from ..core.plan import Plan
from ..core.refusal import Refusal
from .checks import Checks, checks_from


class Homeworks(NamedTuple):
    outlines: Mapping[str, Outline] = {}
    plan: Callable[[str], Plan] = dict[str, Plan]().__getitem__  # as students get it

    def beneath(self, outlines: Mapping[str, Outline], plan: Callable[[str], Plan]) -> "Homeworks":
        """Those homeworks, and these wherever none of those takes their place."""
        taken = {outline.module for outline in outlines.values()}
        left = {name: outline for name, outline in self.outlines.items() if outline.module not in taken}
        return Homeworks(
            dict(sorted({**left, **outlines}.items())), lambda n: (plan if n in outlines else self.plan)(n)
        )

    def checks(self, homework: str) -> Checks:
        return checks_from(self.plan(homework))

    def named(self, name: str) -> str:
        """A homework's name as it is written here, from one that was typed in any case."""
        alike = [each for each in self.outlines if each.lower() == name.lower()]
        found = [name] if name in self.outlines else alike
        if not found:
            raise Refusal(f"There is no homework called {name} here. There are {', '.join(self.outlines)}.")
        return found[0]

    def importing(self, module: str) -> str:
        """The homework whose notebook imports this module. A course may have a copy under another name."""
        found = [name for name, outline in self.outlines.items() if outline.module == module]
        if not found:
            raise Refusal(f"The checks of {module} are not here. Open the notebook from the folder that it came in.")
        return max(found, key=lambda name: (name == Path.cwd().name, module.endswith(f".{name}")))
