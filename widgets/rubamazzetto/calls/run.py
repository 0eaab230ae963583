"""Runs a Call: copies the arguments, scripts input(), catches prints, and puts everything back."""

import builtins
import inspect
import io
import random
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, NoReturn

from .guard import Guard, trusted
from .plain import fresh, plain, plain_text
from .records import Call, Outcome
from .watch import Watcher

MOST_MEMORY = 512 * 2**20  # bytes, beyond what the process already has
_ABSENT = object()


@trusted
def do_nothing(*args: object, **kwargs: object) -> None:
    return None


@trusted
def exit_call(code: object = None) -> NoReturn:
    raise SystemExit(code)


@contextmanager
def replaced(namespace: dict[str, Any], values: Mapping[str, object]) -> Iterator[None]:
    before = {name: namespace.get(name, _ABSENT) for name in values}
    namespace.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is _ABSENT:
                namespace.pop(name, None)
            else:
                namespace[name] = value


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
    try:
        parameters = inspect.signature(function).parameters
    except (TypeError, ValueError):
        return False
    by_keyword = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return all(name in parameters and parameters[name].kind in by_keyword for name in names)


def run_call(
    function: Callable[..., object],
    call: Call,
    stand_ins: Mapping[str, object] | None = None,
    watcher: Watcher | None = None,
) -> Outcome:
    """Call a student's function with `stand_ins` in place of the globals of those names."""
    if watcher is None and call.watch is not None:
        watcher = Watcher(call.watch)
    output = io.StringIO()
    guard = Guard(call.steps, output, watcher)
    prompts: list[str] = []

    @trusted
    def scripted_input(prompt: object = "") -> str:
        prompts.append(plain_text(prompt if isinstance(prompt, str) else repr(plain(prompt)), 500))
        output.write(prompts[-1])
        if len(prompts) > len(call.replies):
            guard.stop(sys._getframe(), "input")
        output.write(f"{call.replies[len(prompts) - 1]}\n")
        return call.replies[len(prompts) - 1]

    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    harmless = {name: do_nothing for name in ("sleep", "drawCards", "drawPosition") if name in namespace}
    keyboard = SimpleNamespace(readline=trusted(lambda: scripted_input() + "\n"))
    chance, most_depth = random.getstate(), sys.getrecursionlimit()
    with (
        replaced(namespace, {"exit": exit_call, "quit": exit_call, **harmless, **(stand_ins or {})}),
        replaced(vars(builtins), {"input": scripted_input}),
        replaced(vars(sys), {"stdout": output, "stderr": io.StringIO(), "stdin": keyboard}),
        replaced(vars(time), {"sleep": do_nothing}),
    ):
        random.seed(call.seed)
        sys.setrecursionlimit(max(most_depth, 2500))  # the guard's own limit must come first
        try:
            outcome = _repeat(guard, function, call)
        finally:
            random.setstate(chance)
            sys.setrecursionlimit(most_depth)
    return outcome._replace(
        printed="" if output.closed else plain_text(output.getvalue()),
        prompts=tuple(prompts[:1000]),
        fault=guard.fault,
        library=tuple(sorted(guard.library)),
        helper_calls=tuple(watcher.calls) if watcher else (),
        helper_depth=watcher.deepest if watcher else 0,
    )


def _afterwards(args: dict[str, Any], call: Call) -> Any:
    """Unchanged arguments, the usual case, are the call's own, which spares copying and sending them."""
    with suppress(Exception):
        if args == call.args:
            return call.args
    return plain(args)


def _repeat(guard: Guard, function: Callable[..., object], call: Call) -> Outcome:
    by_keyword = _takes_keywords(function, tuple(call.args))
    tally: dict[str, list[Any]] = {}
    result: object = None
    for _ in range(call.repeat):
        args, earlier = fresh(call.args), result
        result = guard.run(function, (), args) if by_keyword else guard.run(function, [*args.values()], {})
        if guard.stopped:
            break
        if call.repeat > 1:
            copy = plain(result)
            tally.setdefault(repr(copy), [copy, 0])[1] += 1
    same_as = ""
    if isinstance(result, list | dict):
        same_as = next((name for name, value in [*args.items(), ("earlier", earlier)] if value is result), "")
    return Outcome(plain(result), _afterwards(args, call), same_as=same_as, tally=tuple(map(tuple, tally.values())))
