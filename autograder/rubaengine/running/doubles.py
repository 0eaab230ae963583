"""Doubles take the place of functions that an answer calls, and keep the student's own version at hand.

A double lasts, so it still works where it was stored as a default or under another name. What it does is up
to the role that the current call gives its name.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from .guard import call_back, current_guard, trusted
from .signatures import Function

# A role is given the student's own version, if there is one, and the call's arguments.
Role = Callable[[Function | None, tuple[Any, ...], dict[str, Any]], Any]

ROLES: dict[str, Role] = {}  # those of the call in progress


def is_double(value: object) -> bool:
    return callable(value) and "stands_for" in getattr(value, "__dict__", ())


def double(name: str, own: Function | None) -> Function:
    def act(*args: Any, **kwargs: Any) -> Any:
        # The role is taken out meanwhile, since the student's version may call an earlier one, or itself.
        role = ROLES.pop(name, None) if current_guard() else None
        if role is None:
            if own is None:
                raise NameError(f"name {name!r} is not defined")
            return call_back(own, *args, **kwargs)
        try:
            return role(own, args, kwargs)
        finally:
            ROLES[name] = role

    act.__name__ = act.__qualname__ = name
    made = trusted(act)
    vars(made)["stands_for"] = name
    return made


def doubles_for(namespace: Mapping[str, Any], names: Collection[str]) -> dict[str, Function]:
    """A double for each of these names that has none yet."""
    own = {name: namespace.get(name) for name in names}
    return {
        name: double(name, value if callable(value) else None) for name, value in own.items() if not is_double(value)
    }
