"""Follows a function to wherever a student has kept it: another name, a default, a closure, an object or a dict."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from operator import setitem
from types import FunctionType, MethodType, SimpleNamespace
from typing import Any

MOST_DEPTH = 3
MOST_ITEMS = 12  # a longer list or dictionary is data
_DATA = frozenset({int, float, str, bool, type(None)})


def rebind(namespace: dict[str, Any], swap: Callable[[Any], Any], undo: ExitStack) -> None:
    """Put `swap(function)` in each place that holds a function, until `undo` closes."""
    module = namespace.get("__name__")

    def place(put: Callable[[Any], object], old: Any, depth: int) -> None:
        if (new := swapped(old, depth)) is not old:
            put(new)
            undo.callback(put, old)

    def items(holder: Any, keys: Any, depth: int) -> None:
        for key in list(keys):
            if type(holder[key]) not in _DATA:
                place(partial(setitem, holder, key), holder[key], depth)

    def swapped(value: Any, depth: int) -> Any:
        """The replacement for a value that cannot be changed in place; otherwise the value, changed inside."""
        kind = type(value)
        if kind is staticmethod or kind is classmethod:
            inner = swapped(value.__func__, depth)
            return value if inner is value.__func__ else kind(inner)
        if kind is tuple and len(value) <= MOST_ITEMS and any(map(callable, value)):
            parts = tuple(swapped(part, depth + 1) for part in value)
            return value if all(new is old for new, old in zip(parts, value, strict=True)) else parts
        if depth < MOST_DEPTH and kind is not tuple:
            inside(value, depth + 1)
        return swap(value) if callable(value) else value

    def inside(value: Any, depth: int) -> None:
        kind = type(value)
        if kind is FunctionType and value.__globals__ is namespace:
            if value.__defaults__:
                place(partial(setattr, value, "__defaults__"), value.__defaults__, depth)
            items(value.__kwdefaults__, value.__kwdefaults__ or (), depth)
            for cell in value.__closure__ or ():
                with suppress(ValueError):  # an empty cell
                    place(partial(setattr, cell, "cell_contents"), cell.cell_contents, depth)
        elif kind in (list, dict) and len(value) <= MOST_ITEMS:
            items(value, value if kind is dict else range(len(value)), depth)
        elif kind is partial:
            items(value.keywords, value.keywords, depth)
        elif kind is MethodType:
            inside(value.__self__, depth)
        elif isinstance(value, type):
            for name, member in list(vars(value).items()) if value.__module__ == module else ():
                place(partial(setattr, value, name), member, depth)
        elif (kind.__module__ == module or kind is SimpleNamespace) and hasattr(value, "__dict__"):
            items(vars(value), vars(value), depth)

    items(namespace, (name for name in namespace if not name.startswith("__")), 0)
