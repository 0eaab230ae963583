"""Runs one call of one answer among its stand-ins: in the kernel for students, in a worker for grades.

Stand-ins are correct collaborators, which take the place of the given code and of the student's other answers, so
that a fault in one answer never costs the points of another. Where the student has changed a given function and
relies on the change, their own version runs instead.
"""

import marshal
import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from random import Random
from types import CodeType, MethodType
from typing import Any, ClassVar

from ..core.calls import Call, Fault, Outcome, Stop
from ..core.plain import plain
from ..core.plan import STAND_INS, CheckFiles
from .check_files import imported
from .doubles import Role
from .guard import call_back, current_guard
from .run import globals_of, run_call
from .signatures import Function, bound, signature, undecorated
from .watch import Watcher

NOT_LOADED = "__not_loaded__"  # in a hand-in's namespace: why each name that should be there is not
OWN = "own"  # the way of calling in which the student's versions of the given functions run


def not_run(own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    """For a left-over call of a function that would wait for the keyboard."""


def _as_given(stand_in: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any] | None:
    if not isinstance(stand_in, MethodType):
        return bound(stand_in, args, kwargs)
    values = bound(stand_in.__func__, (None, *args), kwargs)
    return values and {name: value for name, value in values.items() if name != "self"}


@lru_cache(maxsize=256)  # binding is slow
def _takes(function: Function, count: int, *keywords: str) -> bool:
    return bound(function, [None] * count, dict.fromkeys(keywords)) is not None


def _parameters(stand_in: Function) -> list[str]:
    known = signature(stand_in)
    return list(known.parameters) if known else []


def _misfit(stand_in: Function) -> TypeError:
    return TypeError(f"{stand_in.__name__}() takes the arguments ({', '.join(_parameters(stand_in))})")


class StandIns:
    """The stand-ins of one call, and what they were handed. A homework's own subclass gives the roles."""

    at_hand: ClassVar[Mapping[str, object]] = {}  # what the notebook's set-up cell imports
    waiting: ClassVar[Collection[str]] = ()  # the notebook's functions that wait for the keyboard

    def __init__(self, call: Call) -> None:
        self.call = call
        self.events: list[Any] = []
        self.met_own = False

    @cached_property
    def rng(self) -> Random:
        return Random(self.call.seed)

    def roles(self) -> dict[str, Role]:
        return {}

    def perform(self, name: str, function: Function, own: Collection[str] = ()) -> Outcome:
        """`own` names other answers that are to be used as they are, with nothing standing in."""
        roles = dict(self.roles())
        for key in (name, *own):
            roles.pop(key, None)
        outcome = self.run(function, roles)
        if not (outcome.fault or self.events or self.met_own):
            return outcome
        fault = outcome.fault and _first_cause(outcome.fault, globals_of(function).get(NOT_LOADED, {}))
        return outcome._replace(events=tuple(self.events), met_own=self.met_own, fault=fault)

    def run(self, function: Function, roles: dict[str, Role], watcher: Watcher | None = None) -> Outcome:
        return run_call(function, self.call, roles, watcher, self.typist)

    def unsaid(self) -> dict[str, Any]:
        """Values for the parameters that a student's version of a function may have dropped."""
        return {}

    def typist(self) -> str | None:
        """What to type now, if not the call's next reply."""
        return None

    def supplied(self, *stand_ins: Function, given: bool = True) -> dict[str, Role]:
        """The student's own version runs if only it can take the call or, for a given one, if the call's way is so."""
        role = self._supply
        return {stand_in.__name__: partial(role, given, stand_in) for stand_in in stand_ins}

    def _supply(
        self, given: bool, stand_in: Function, own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        self.met_own |= given and own is not None
        function = getattr(stand_in, "__func__", stand_in)
        fits = _takes(function, len(args) + (function is not stand_in), *kwargs)
        if own and (not fits or (given and self.call.way)):
            return call_back(own, *args, **kwargs)
        if not fits:
            raise _misfit(stand_in)
        return stand_in(*args, **kwargs)

    def looked_up(self, name: str, result_for: Callable[[tuple[Any, ...]], Any]) -> dict[str, Role]:
        """Stands in with frozen results, which give no answer away. Where there is none, the student's version runs."""

        def role(own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            given = bound(own, args, kwargs) if own and kwargs else None
            with suppress(LookupError, TypeError):
                return result_for(tuple(given.values()) if given else (*args, *kwargs.values()))
            if own is None:
                raise TypeError(f"{name}() was given arguments that it does not take")
            return call_back(own, *args, **kwargs)

        return {name: role}

    def watched(self, *stand_ins: Function) -> dict[str, Role]:
        """The stand-in always runs, since the answer is judged by what it is handed."""
        return {stand_in.__name__: partial(self._watch, stand_in) for stand_in in stand_ins}

    def _watch(self, stand_in: Function, own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return stand_in(**self.arguments(stand_in, own, args, kwargs))

    def arguments(
        self, stand_in: Function, own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> dict[str, Any]:
        """By the homework's names, although the student's version may have more, fewer or other parameters."""
        self.met_own |= own is not None
        usual = _as_given(stand_in, args, kwargs)
        theirs = bound(own, args, kwargs) if own and (usual is None or self.call.way) else None
        if theirs is None:
            if usual is None:
                raise _misfit(stand_in)
            return usual
        names = _parameters(stand_in)
        renamed = [value for name, value in theirs.items() if name not in names]
        if usual is not None and len(renamed) == len(names):
            return usual
        spare, unsaid = iter(renamed), self.unsaid()
        if len(theirs) < len(names):
            theirs = unsaid | theirs
        return {name: theirs[name] if name in theirs else next(spare, unsaid.get(name)) for name in names}

    def record(self, name: str, **arguments: Any) -> list[Any]:
        """Recorded before anything is done with them, so the judge sees even arguments that cause an error."""
        if len(self.events) >= self.call.events and (guard := current_guard()):
            guard.stop(sys._getframe(), Stop.STEPS)
        event = [name, plain(arguments), None]
        self.events.append(event)
        return event


@lru_cache(maxsize=32)
def stand_ins_in(files: CheckFiles) -> type[StandIns]:
    return getattr(imported(files, STAND_INS), "STAND_INS", StandIns)


def _patched(function: Function, name: str, path: str) -> Function:
    owner, _, edited = path.rpartition(".")
    if owner:  # a method, which may be a property or a static one
        found = vars(function)[edited]
        found = getattr(found, "fget", None) or getattr(found, "__func__", found)
    else:
        found = function if edited == name else globals_of(function)[edited]
    return undecorated(found, edited)


def performed(stand_ins: type[StandIns], call: Call, name: str, function: Function, own: Collection[str]) -> Outcome:
    before: list[tuple[Function, CodeType]] = []
    try:
        for path, code in call.patch:
            target = _patched(function, name, path)
            before.append((target, target.__code__))
            target.__code__ = marshal.loads(code)
        return stand_ins(call).perform(name, function, own)
    finally:
        for target, its_own in before:
            target.__code__ = its_own


def _first_cause(fault: Fault, not_loaded: dict[str, Fault]) -> Fault:
    """A name is unknown because the line that should have made it failed, such as an import."""
    if fault.name != "NameError":
        return fault
    cause = not_loaded.get(fault.missing) or not_loaded.get("*")
    return cause._replace(within=fault.within) if cause else fault
