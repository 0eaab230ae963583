"""A function's parameters, read without evaluating its annotations."""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import FunctionType
from typing import Any

from ..core.plain import plain

Function = Callable[..., Any]
_STARRED = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS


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


def _simple_names(function: Function) -> tuple[str, ...] | None:
    """The parameters of an undecorated function that has only the ordinary kind."""
    if type(function) is not FunctionType or vars(function):
        return None
    code = function.__code__
    return None if code.co_kwonlyargcount or code.co_flags & _STARRED else code.co_varnames[: code.co_argcount]


def bound(function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any] | None:
    """A call's arguments by parameter name, defaults included; None if the function does not take them."""
    if not kwargs and (names := _simple_names(function)) is not None and len(args) == len(names):
        return dict(zip(names, args, strict=True))  # the usual call, for which binding is slow
    known = _remembered(function) if isinstance(function, FunctionType) else signature(function)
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
