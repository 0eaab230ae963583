"""What students' code meets in place of the keyboard, the clock and the screen, and how that is put in place."""

import builtins
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from types import FunctionType, MethodType, SimpleNamespace
from typing import Any, NoReturn

from .doubles import ROLES, Role, double, doubles_for
from .guard import current_guard, trusted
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


def _rebind(namespace: dict[str, Any], swap: Callable[[Any], Any], undo: ExitStack) -> None:
    """Follow a function to where the student has kept it: under another name, as a default, or in a closure."""

    def assign(holder: object, attribute: str, old: object, new: object) -> None:
        if new != old:
            setattr(holder, attribute, new)
            undo.callback(setattr, holder, attribute, old)

    def inside(value: object) -> None:
        if type(value) is FunctionType and value.__globals__ is namespace:
            if value.__defaults__ and any(map(callable, value.__defaults__)):
                assign(value, "__defaults__", value.__defaults__, tuple(map(swap, value.__defaults__)))
            if old := value.__kwdefaults__:
                assign(value, "__kwdefaults__", old, {name: swap(default) for name, default in old.items()})
            for cell in value.__closure__ or ():
                with suppress(ValueError):  # an empty cell
                    if callable(content := cell.cell_contents):
                        assign(cell, "cell_contents", content, swap(content))
        elif isinstance(value, type) and value.__module__ == namespace.get("__name__"):
            for member in vars(value).values():
                inside(getattr(member, "__func__", member))

    aliases = {}
    for name, value in namespace.items():
        if callable(value):
            inside(value)
            if (new := swap(value)) is not value:
                aliases[name] = new
    if aliases:
        undo.enter_context(replaced(namespace, aliases))


@contextmanager
def surrounded(namespace: dict[str, Any], roles: Mapping[str, Role], keyboard: Role) -> Iterator[None]:
    """Within this, the functions of `namespace` meet doubles for `roles`, and input() is `keyboard`."""
    real_input, swaps = builtins.input, dict[int, Function]()

    def swap(value: Any) -> Any:
        kind = type(value)
        if kind is FunctionType and value.__globals__ is namespace:
            return double(value.__name__, value) if value.__name__ in roles else value
        if kind is partial and (inner := swap(value.func)) is not value.func:
            return partial(inner, *value.args, **value.keywords)
        # In a kernel, input is a method, and a new object each time.
        return typed_input if kind is MethodType and value == real_input else swaps.get(id(value), value)

    with ExitStack() as undo:
        for (module, name), replacement in REPLACEMENTS.items():
            if module in sys.modules and name in (members := vars(sys.modules[module])):
                swaps[id(members[name])] = replacement
                undo.callback(members.__setitem__, name, members[name])
                members[name] = replacement
        _rebind(namespace, swap, undo)
        undo.enter_context(replaced(namespace, {"exit": exit_call, "quit": exit_call, **doubles_for(namespace, roles)}))
        undo.enter_context(replaced(ROLES, {**roles, "input": keyboard}))
        yield
