"""Runs a Call: copies the arguments, scripts input(), catches prints, and puts everything back."""

from __future__ import annotations  # or those of a nested function are worked out in every call

import inspect
import io
import random
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from typing import Any, ClassVar, Self

from ..core.arrays import revived
from ..core.calls import BY_PLACE, SPOIL, STEPS, Call, Fault, Outcome, Stop
from ..core.plain import copies, plain, plain_text
from .doubles import ROLES, Role
from .folders import folder_with
from .guard import Guard, kept_tracing
from .signatures import signature
from .stepping import drive
from .surroundings import surrounded
from .watch import Watcher

STEPS_OF_A_REPEAT = 40
MOST_MEMORY = 512 * 2**20  # bytes, beyond what the process already has
_USUAL_CHANCE = random.Random(0).getstate()  # for seed 0, since seeding is slow
_NO_GLOBALS: dict[str, Any] = {}  # always this one, so that a batch need not put its surroundings in place again


@contextmanager
def memory_limit(extra: int = MOST_MEMORY) -> Iterator[None]:
    """On Linux, turn a list that eats all memory into a MemoryError rather than a dead kernel."""
    with ExitStack() as undo:
        if sys.platform == "linux":
            import resource

            with suppress(OSError, ValueError), open("/proc/self/statm", "rb") as sizes:
                limits = resource.getrlimit(resource.RLIMIT_AS)
                size = int(sizes.read().split()[0]) * resource.getpagesize()
                resource.setrlimit(resource.RLIMIT_AS, (size + extra, limits[1]))
                undo.callback(resource.setrlimit, resource.RLIMIT_AS, limits)
        yield


@lru_cache(maxsize=8)
def _takes_keywords(function: Callable[..., object], names: tuple[str, ...]) -> bool:
    """Parameters with the homework's names get their own values, whatever their order or kind."""
    parameters = known.parameters if (known := signature(function)) else {}
    by_keyword = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return all(name in parameters and parameters[name].kind in by_keyword for name in names)


def globals_of(function: Callable[..., object]) -> dict[str, Any]:
    inner = inspect.unwrap(function) if hasattr(function, "__wrapped__") else function
    inner = getattr(inner, "func", inner)  # behind functools.partial
    if isinstance(inner, type):
        inner = next((each for each in vars(inner).values() if inspect.isfunction(each)), inner)
    return getattr(inner, "__globals__", None) or _NO_GLOBALS


class Batch:
    """Within this, calls of one function share their surroundings, which are slow to put in place.

    It is for a process in which nothing else runs meanwhile.
    """

    current: ClassVar[Batch | None] = None

    def __init__(self, guard_for: Callable[[Call, io.StringIO, Watcher | None], Guard] = Guard) -> None:
        self.guard_for = guard_for
        self.spare: dict[int, dict[str, Any]] = {}  # ready-made copies of arguments, by the original's id
        self._undo = ExitStack()
        self._ready: tuple[int, Collection[str]] | None = None

    def __enter__(self) -> Self:
        Batch.current = self
        return self

    def __exit__(self, *error: object) -> None:
        Batch.current = None
        self._undo.close()

    def fresh_arguments(self, call: Call) -> Iterable[Any]:
        """A copy for each repeat."""
        spare = self.spare.pop(id(call.args), None)
        return (spare,) if spare and call.repeat == 1 else copies(call.args, call.repeat)

    def surround(self, namespace: dict[str, Any], names: Collection[str]) -> None:
        if self._ready != (id(namespace), names):
            self._undo.close()
            self._undo.enter_context(surrounded(namespace, names))
            self._ready = id(namespace), names


def run_call(
    function: Callable[..., object],
    call: Call,
    roles: Mapping[str, Role] | None = None,
    watcher: Watcher | None = None,
    typist: Callable[[], str | None] | None = None,
) -> Outcome:
    """Call a student's function, with doubles for the names in `roles`.

    input() gets the call's replies in turn, unless `typist` has one to give.
    """
    if not (batch := Batch.current):
        with Batch():
            return run_call(function, call, roles, watcher, typist)
    if call.files is not None:
        with folder_with(call.files) as written:
            outcome = run_call(function, call._replace(files=None), roles, watcher, typist)
        return outcome._replace(files=written)
    output = io.StringIO()
    guard = batch.guard_for(call, output, watcher)
    prompts: list[str] = []
    asked_at: list[int] = []

    def keyboard(_own: object, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        if len(args) + len(kwargs) > 1:
            raise TypeError(f"input expected at most 1 argument, got {len(args) + len(kwargs)}")
        prompt = args[0] if args else next(iter(kwargs.values()), "")
        prompts.append(plain_text(prompt if isinstance(prompt, str) else repr(plain(prompt)), 500))
        asked_at.append(output.tell())
        output.write(prompts[-1])
        if len(prompts) > len(call.replies):
            guard.stop(sys._getframe(), Stop.INPUT)
        typed = typist() if typist else None
        reply = call.replies[len(prompts) - 1] if typed is None else typed
        output.write(f"{reply}\n")
        return reply

    batch.surround(globals_of(function), tuple(roles or ()))
    ROLES.update(roles or {}, input=keyboard)
    sys.stdout, sys.stderr = output, io.StringIO()
    if call.seed:
        random.seed(call.seed)
    else:
        random.setstate(_USUAL_CHANCE)
    try:
        if call.repeat > 2 and guard.traces:
            with kept_tracing():
                result, args, same_as, tally = _repeat(guard, function, call, batch)
        else:
            result, args, same_as, tally = _repeat(guard, function, call, batch)
    except MemoryError:  # what the code built has left no room to copy its results
        return Outcome(args=call.args, fault=Fault(Stop.MEMORY))
    finally:
        ROLES.clear()
        guard.close()
    steps = call.steps - guard.steps if guard.path is None else len(guard.path)
    return Outcome(
        result,
        args,
        "" if output.closed else plain_text(output.getvalue()),
        tuple(prompts[:1000]),
        guard.fault,
        same_as,
        tally,
        tuple(watcher.calls) if watcher else (),
        watcher.deepest if watcher else 0,
        library=tuple(sorted(guard.library)),
        steps=steps + STEPS_OF_A_REPEAT * call.repeat if call.counted or call.patch else 0,
        trace=guard.trace(),
        asked_at=tuple(asked_at[:1000]),
        lines=tuple(dict.fromkeys(guard.path)) if guard.path else (),
    )


def _afterwards(args: dict[str, Any], call: Call) -> Any:
    """Unchanged arguments, the usual case, are the call's own, which spares copying and sending them."""
    try:
        is_unchanged = not call.has_arrays and args == call.args
    except Exception:
        is_unchanged = False
    # One by one, or a huge one would crowd out the rest.
    return call.args if is_unchanged else dict(zip(args, map(plain, args.values()), strict=True))


@lru_cache(maxsize=4)
def _first_results(function: Callable[..., object]) -> dict[str, list[Any]]:
    """By their arguments. A function may give its own list away only once, and must fail a second check too."""
    return {}


def _repeat(guard: Guard, function: Callable[..., object], call: Call, batch: Batch) -> tuple[Any, Any, str, Any]:
    """The last result, the arguments afterwards, what the result is the same as, and the tally."""
    by_keyword = bool(call.args) and call.scene not in (BY_PLACE, STEPS) and _takes_keywords(function, tuple(call.args))
    tally: dict[str, list[Any]] = {}
    result: object = None
    taken: list[tuple[list[Any], int, Any]] = []
    for args in batch.fresh_arguments(call):
        earlier, args = result, revived(args) if call.has_arrays else args
        if call.scene == SPOIL and type(earlier) is list:
            first = _first_results(function).setdefault(repr(call.args), earlier)
            held = [earlier] if first is earlier else [earlier, first]
            taken += [(kept, len(kept) - 1, kept.pop()) for kept in held if kept]
        if call.scene == STEPS:
            result = guard.run(drive, [function, *args.values()], {})
        else:
            result = guard.run(function, (), args) if by_keyword else guard.run(function, [*args.values()], {})
        if guard.stopped:
            break
        if call.repeat > 1:
            copy = plain(result)
            tally.setdefault(repr(copy), [copy, 0])[1] += 1
    same_as = ""
    if isinstance(result, (list, dict, set)):
        same_as = next((name for name, value in [*args.items(), ("earlier", earlier)] if value is result), "")
    last = plain(result)
    for kept, place, item in reversed(taken):  # the student's code may still hold that list
        kept.insert(place, item)
    return last, _afterwards(args, call), same_as, tuple(map(tuple, tally.values()))
