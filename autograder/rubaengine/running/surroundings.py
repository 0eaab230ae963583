"""What students' code meets in place of the keyboard, the clock and the screen, and how that is put in place."""

import builtins
import os
import random
import sys
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from types import FunctionType, MethodType, SimpleNamespace
from typing import Any, NoReturn

from .doubles import double, doubles_for, is_double
from .guard import current_guard, trusted
from .rebinding import rebind
from .signatures import Function

_ABSENT = object()


@trusted
def do_nothing(*args: object, **kwargs: object) -> None:
    return None


@trusted
def exit_call(code: object = None) -> NoReturn:
    raise SystemExit(code)


@trusted
def display(*things: object, **options: object) -> None:
    """IPython's HTML and Markdown objects keep their text in `data`."""
    print(*(vars(thing).get("data", thing) if hasattr(thing, "__dict__") else thing for thing in things), sep="\n")


def _skipped(real: Function) -> Function:
    """Other threads, such as a kernel's own, still need the real one."""
    return trusted(lambda *args, **kwargs: None if current_guard() else real(*args, **kwargs))


typed_input = double("input", input)
KEYBOARD = SimpleNamespace(readline=trusted(lambda: typed_input() + "\n"), isatty=do_nothing)
# By module and name. os.system is how beginners clear the screen.
REPLACEMENTS: dict[tuple[str, str], Function] = {
    ("builtins", "input"): typed_input,
    ("builtins", "display"): display,
    ("time", "sleep"): _skipped(time.sleep),
    ("os", "system"): _skipped(os.system),
    ("IPython.display", "display"): display,
    ("IPython.display", "clear_output"): do_nothing,
}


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
def surrounded(namespace: dict[str, Any], roles: Collection[str]) -> Iterator[None]:
    """Within this, the functions of `namespace` meet doubles for input() and for the names in `roles`."""
    swaps = dict[int, Function]()
    input_code = None if is_double(builtins.input) else getattr(builtins.input, "__code__", None)

    def swap(value: Any) -> Any:
        kind = type(value)
        if kind is FunctionType and value.__globals__ is namespace:
            return double(value.__name__, value) if value.__name__ in roles else value
        if kind is partial and (inner := swap(value.func)) is not value.func:
            return partial(inner, *value.args, **value.keywords)
        # In a kernel, input is a new method or function for each cell, with the same code.
        is_input = kind in (MethodType, FunctionType) and getattr(value, "__code__", _ABSENT) is input_code
        return typed_input if is_input else swaps.get(id(value), value)

    with ExitStack() as undo:
        for (module, name), replacement in REPLACEMENTS.items():
            if module in sys.modules and name in (members := vars(sys.modules[module])):
                swaps[id(members[name])] = replacement
                undo.callback(members.__setitem__, name, members[name])
                members[name] = replacement
        rebind(namespace, swap, undo)
        undo.enter_context(replaced(namespace, {"exit": exit_call, "quit": exit_call, **doubles_for(namespace, roles)}))
        undo.enter_context(replaced(vars(sys), {"stdout": sys.stdout, "stderr": sys.stderr, "stdin": KEYBOARD}))
        undo.callback(random.setstate, random.getstate())
        undo.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 2500))  # the guard's own limit must come first
        yield
