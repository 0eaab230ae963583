"""What an instructor's file of inputs may say."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from random import Random
from typing import NamedTuple

from rubaengine.core.plan import CheckFiles
from rubaengine.core.refusal import Refusal
from rubaengine.running.check_files import imported


class Wishes(NamedTuple):
    """What an instructor's file may hold, by these very names."""

    inputs: Callable[[Random], object] | None = None
    EXAMPLES: Sequence[object] = ()
    ANY_ORDER: bool = False
    STEPS: int = 1_000_000  # for one call: room for an answer that is right but slow
    TOLERANCE: float = 0.0
    MAY_CHANGE: Sequence[str] = ()  # parameters
    FORBIDDEN: Sequence[str] = ()  # names
    ANY_NAMES: bool = False  # of parameters


_FORMS: dict[str, tuple[tuple[type, ...], str]] = {
    "STEPS": ((int,), "a whole number"),
    "TOLERANCE": ((int, float), "a number like 0.01"),
    **dict.fromkeys(("ANY_ORDER", "ANY_NAMES"), ((bool,), "True or False")),
    **dict.fromkeys(("MAY_CHANGE", "FORBIDDEN"), ((list, tuple, set), 'a list of names, like ["sorted"]')),
}


def wishes_in(files: CheckFiles, name: str) -> Wishes:
    known = {field.lower().replace("_", ""): field for field in Wishes._fields}
    file, label, code = imported(files, name), files.label(name), dict(files.sources)[name]
    # A name that the file itself uses is its own.
    for odd in (n for n in vars(file) if n not in Wishes._fields and len(re.findall(rf"\b{n}\b", code)) == 1):
        for meant in get_close_matches(odd.lower().replace("_", ""), known, 1, 0.75):
            raise Refusal(f"{label}: there is no setting called {odd}. Did you mean {known[meant]}?")
    wishes = Wishes(**{name: value for name, value in vars(file).items() if name in Wishes._fields})
    if not isinstance(wishes.EXAMPLES, list | tuple) or not (callable(wishes.inputs) or wishes.EXAMPLES):
        raise Refusal(f"{label} needs a function inputs(random), or a list EXAMPLES. docs/exercises.md shows both.")
    for field, (kinds, wanted) in _FORMS.items():
        value = getattr(wishes, field)
        names = value if isinstance(value, list | tuple | set) else ()
        are_names = all(type(each) is str and each.isidentifier() for each in names)
        if type(value) not in kinds or not are_names or (isinstance(value, int | float) and not value >= 0):
            raise Refusal(f"{label}: {field} must be {wanted}. Mend it.")
    return wishes._replace(MAY_CHANGE=sorted(wishes.MAY_CHANGE), FORBIDDEN=sorted(wishes.FORBIDDEN))
