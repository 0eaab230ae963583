"""Turns a Program into a function. This runs students' code, so for grades it happens in a worker."""

import builtins
import linecache
import marshal
import random
from collections.abc import Callable
from functools import partial
from types import ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any

from rubamazzetto.calls.guard import trusted
from rubamazzetto.calls.records import Call, Fault
from rubamazzetto.calls.run import do_nothing, exit_call, run_call

from .standins import Cast

if TYPE_CHECKING:
    from .reader.program import Program

SET_UP_STEPS = 100_000
_SHELL = SimpleNamespace(system=do_nothing, run_line_magic=do_nothing, run_cell_magic=do_nothing)


def given_functions(stage: str) -> dict[str, Any]:
    return Cast(Call({})).for_stage(stage) | {"drawCards": do_nothing, "drawPosition": do_nothing}


def _is_tool(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def load(program: "Program") -> Callable[..., object] | Fault:
    """Run the program's statements. One that fails or hangs is skipped, unless it is the answer itself."""
    for filename, source in program.sources.items():
        linecache.cache[filename] = (len(source), None, [line + "\n" for line in source.split("\n")], filename)
    given = {name: value for name, value in given_functions(program.stage).items() if name not in program.own}
    # What a notebook has without asking, and what its set-up cell imports.
    namespace: dict[str, Any] = {"__name__": "__main__", "random": random, "exit": exit_call, "quit": exit_call}
    namespace |= {"display": do_nothing, "get_ipython": trusted(lambda: _SHELL)}
    answer = Fault("error", "NameError", f"{program.name} is not a function")
    result: Callable[..., object] | Fault = answer
    postponed = []
    for step in program.steps:
        namespace.update(given)
        tools = {name: namespace.get(name, getattr(builtins, name, None)) for name in program.called}
        statement = partial(exec, marshal.loads(step.code), namespace)
        fault = run_call(statement, Call({}, steps=SET_UP_STEPS)).fault
        if step.is_answer:
            result = fault or namespace.get(program.name, answer)
            postponed = [statement] if fault else []
        # A scratch variable such as `sum = 0` must not break a function that calls sum().
        namespace |= {n: tool for n, tool in tools.items() if _is_tool(tool) and not _is_tool(namespace.get(n, tool))}
    for statement in postponed:  # its defaults may name something defined further down
        result = run_call(statement, Call({}, steps=SET_UP_STEPS)).fault or namespace[program.name]
    namespace.update(given)
    return result if isinstance(result, Fault) or callable(result) else answer
