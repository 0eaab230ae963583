"""The code that one answer needs, ready to be loaded here or in a worker."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from .plan import CheckFiles


class Step(NamedTuple):
    code: bytes  # marshalled
    is_answer: bool = False
    binds: frozenset[str] = frozenset()
    node: ast.stmt | None = None  # what it was compiled from, and under which name
    filename: str = ""


class Program(NamedTuple):
    stand_ins: CheckFiles
    module: str  # from which its notebook imports `check`
    name: str
    steps: tuple[Step, ...]
    sources: dict[str, str]  # by the file name in the code, for quoting a line
    called: frozenset[str]  # names used as functions or modules, which scratch values must not replace
    own: frozenset[str] = frozenset()  # answers that nothing stands in for
    uses: frozenset[str] = frozenset()  # every name in it, those of imported modules included
    inner: frozenset[str] = frozenset()  # the names of nested exercises
    handed_out: frozenset[str] = frozenset()  # tested names to which the notebook's own code gives a value too
    beside: Sequence[str] = ()  # the course's files
    hand_in: int = 0  # the same for all programs of one hand-in, and for no others
