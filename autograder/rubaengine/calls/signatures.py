"""A function's parameters, read without evaluating its annotations."""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import FunctionType
from typing import Any

from .plain import plain

Function = Callable[..., Any]


def signature(function: Function) -> inspect.Signature | None:
    try:
        if sys.version_info >= (3, 14):
            from annotationlib import Format

            # From 3.14 a def may name a type that was never imported, and fails only when that is looked at.
            return inspect.signature(function, annotation_format=Format.STRING)
        return inspect.signature(function)
    except (TypeError, ValueError):
        return None


_remembered = lru_cache(maxsize=64)(signature)


def _positional(function: Function) -> int:
    return function.__code__.co_argcount if isinstance(function, FunctionType) else -1


def bound(function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any] | None:
    """A call's arguments by parameter name, defaults included; None if the function does not take them."""
    known = _remembered(function) if isinstance(function, FunctionType) else signature(function)
    if known and not kwargs and len(args) == len(known.parameters) == _positional(function):
        return dict(zip(known.parameters, args, strict=True))  # the usual call, for which binding is slow
    try:
        arguments = known.bind(*args, **kwargs) if known else None
    except TypeError:
        return None
    if arguments is None:
        return None
    arguments.apply_defaults()
    return dict(arguments.arguments)


def undecorated(function: Function, name: str) -> Function:
    """The function behind any decorators, even those that do not use functools.wraps."""
    function = inspect.unwrap(function)
    if isinstance(function, FunctionType) and function.__code__.co_name != name:
        for cell in function.__closure__ or ():
            try:
                inner = inspect.unwrap(cell.cell_contents)
            except ValueError:
                continue  # an empty cell
            if isinstance(inner, FunctionType) and inner.__code__.co_name == name:
                return inner
    return function


def signature_of(function: Function) -> str:
    """Parameters with their kinds and defaults, and without annotations."""
    known = signature(function)
    if known is None:
        return "(?)"
    bare = [
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else plain(p.default))
        for p in known.parameters.values()
    ]
    return str(inspect.Signature(bare))
