"""Draws a simple exercise's inputs from the instructor's own function.

Small and extreme inputs come from steering its random choices, and never from cutting an input down. So every
case is one that the instructor's function could give.
"""

import ast
import random
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from typing import Any

from rubaengine.checking.comparing import Case
from rubaengine.checking.frozen import size
from rubaengine.core.judging import shown
from rubaengine.core.outline import Target
from rubaengine.core.plain import is_plain, plain
from rubaengine.core.refusal import Refusal
from rubaengine.core.syntax import parameter_names
from rubaengine.running.stepping import code_for

Arguments = dict[str, Any]

POOL, SMALLEST, OTHERS, HIDDEN, TWICE = 2000, 60, 90, 100, 20  # numbers of cases
MOST_TEXT = 150_000  # characters in the public inputs, and again in the hidden; large inputs make fewer cases
LEANINGS = (0, 0.3, 0.6, 0.9)


class Leaning(random.Random):
    """With the chance `leaning`, a number is at an end of its range or near 0, and a choice is among the first two."""

    leaning = 0.0

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        usual = super().randrange(start, stop, step)
        values = range(start) if stop is None else range(start, stop, step)
        near_zero = [n for n in (0, 0, 1, 1, -1, 2, -2, 3) if n in values]
        plain_ones = [*(near_zero or [*values[:3], *values[:2]]), values[0], values[-1]]
        return super().choice(plain_ones) if self.random() < self.leaning else usual

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)  # from Python 3.14, its own does not go through randrange

    def choice(self, seq: Any) -> Any:
        return super().choice([seq[n] for n in range(min(2, len(seq)))] if self.random() < self.leaning else seq)


def as_arguments(value: object, model: ast.FunctionDef, origin: str) -> Arguments:
    """By name, in the def line's order, with its defaults filled in."""
    known = model.args
    positional = [parameter.arg for parameter in (*known.posonlyargs, *known.args)]
    names = [*positional, *(parameter.arg for parameter in known.kwonlyargs)]
    defaults = {}
    for name, default in zip(reversed(names), [*known.kw_defaults[::-1], *known.defaults[::-1]], strict=False):
        with suppress(ValueError):
            defaults[name] = ast.literal_eval(default or ast.Name("required"))
    given = dict(zip(names, value, strict=True)) if type(value) is tuple and len(value) == len(names) else value
    if not isinstance(given, dict) or (defaults | given).keys() != set(names):
        wanted = "{" + ", ".join(f'"{name}": ...' for name in names) + "}"
        raise Refusal(f"{origin} gives {shown(value, 100)}, but {model.name} needs {wanted}. Mend one of them.")
    arguments: Arguments = plain({name: (defaults | given)[name] for name in names})
    if not is_plain(arguments):
        remedy = "Use fewer than 30,000 numbers, texts, lists, tuples, sets, dictionaries, arrays and frames."
        raise Refusal(f"{origin} gives {shown(arguments, 100)}, which is too large or not plain data. {remedy}")
    return arguments


def _steps_in(value: object, origin: str) -> Arguments:
    steps = value.strip().splitlines() if isinstance(value, str) else value
    with suppress(SyntaxError, ValueError, AttributeError):
        if isinstance(steps, list | tuple) and steps and all(code_for(step.strip()) for step in steps):
            return {"steps": [step.strip() for step in steps]}
    raise Refusal(f'{origin} gives {shown(value, 100)}, but a class needs lines of Python, like ["a = Account(5)"].')


def _is_inside(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch(r"(\w[\w .-]*/)*\w[\w .-]*", name))


def as_case(value: object, target: Target, model: ast.FunctionDef | None, origin: str) -> Case:
    """Besides what the target needs, a dictionary may have "typed" and "files", unless a parameter has that name."""
    if not isinstance(value, dict) and target in (Target.SCRIPT, Target.CLASS):
        value = {"typed" if target == Target.SCRIPT else "steps": value}
    extras = {"typed", "files"}.difference(parameter_names(model).split() if model else ())
    more = {key: each for key, each in value.items() if key in extras} if isinstance(value, dict) else {}
    rest: Any = {key: each for key, each in value.items() if key not in extras} if isinstance(value, dict) else value
    typed, files = more.get("typed", []), more.get("files", {})
    if not isinstance(typed, list | tuple) or not all(isinstance(each, str | int | float) for each in typed):
        raise Refusal(f'{origin} gives {shown(typed, 100)}, but what is typed must be a list, like ["Ada", 36].')
    if not isinstance(files, dict) or not all(
        isinstance(text, str) and _is_inside(name) for name, text in files.items()
    ):
        raise Refusal(f'{origin} gives {shown(files, 100)}, but files must be names and texts, like {{"a.txt": "Hi"}}.')
    arguments = as_arguments(rest, model, origin) if model else _steps_in(rest.get("steps"), origin)
    return Case(arguments, typed=[*map(str, typed)], files=files or None)


def _size(case: Case) -> tuple[int, int]:
    return size([case.args, case.typed, case.files or {}])


def _text(case: Case) -> str:
    return repr([case.args, *filter(None, (case.typed, case.files))])[1:-1]


def _drawn(make: Callable[[random.Random], Case], seed: str, most_text: int) -> Iterator[Case]:
    """Different ones, until they are too many or too long."""
    rng, seen, before = Leaning(seed), set[str](), random.getstate()
    for number, rng.leaning in enumerate(islice(cycle(LEANINGS), POOL)):
        random.seed(f"{seed} {number}")  # for a function that uses the module instead
        try:
            text = _text(case := make(rng))
        finally:
            random.setstate(before)
        if text not in seen:
            seen.add(text)
            yield case
            if (most_text := most_text - len(text)) < 0:
                return


def _few_enough(inputs: Sequence[Case]) -> list[Case]:
    """Evenly thinned out until their text is short enough, and from the smallest up."""
    return sorted(inputs, key=_size)[:: 1 + sum(len(_text(each)) for each in inputs) // MOST_TEXT]


def public_inputs(make: Callable[[random.Random], Case]) -> list[Case]:
    pool = list(_drawn(make, "public", 10 * MOST_TEXT))
    smallest = sorted(pool, key=_size)[:SMALLEST]
    taken = set(map(id, smallest))
    return _few_enough([*smallest, *islice((each for each in pool if id(each) not in taken), OTHERS)])


def hidden_inputs(make: Callable[[random.Random], Case], seed: str, public: Sequence[Case]) -> list[Case]:
    known = set(map(_text, public))
    others = (each for each in _drawn(make, f"hidden {seed}", 2 * MOST_TEXT) if _text(each) not in known)
    return _few_enough(list(islice(others, HIDDEN)))


def twice_over(inputs: Sequence[Case]) -> list[Case]:
    """A few of a class's cases, each gone through twice. That shows what objects share and should not."""
    chosen = inputs[:: 1 + len(inputs) // TWICE]
    return [case._replace(args={"steps": 2 * case.args["steps"]}, typed=2 * [*case.typed]) for case in chosen]
