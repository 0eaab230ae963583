"""Turns a Program into a function. This runs students' code, so for grades it happens in a worker."""

import builtins
import marshal
import random
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType, SimpleNamespace
from typing import Any

from ..core.calls import Call, Fault, Stop
from ..core.program import Program
from .blame import keep_source
from .doubles import double, is_double
from .guard import trusted
from .run import Batch, run_call
from .signatures import Function
from .standins import NOT_LOADED, StandIns, stand_ins_in
from .surroundings import display, do_nothing, exit_call

SET_UP_STEPS = 100_000
_SHELL = SimpleNamespace(system=do_nothing, run_line_magic=do_nothing, run_cell_magic=do_nothing)
# What a notebook has without asking.
AT_HAND = {"random": random, "display": display, "exit": exit_call, "quit": exit_call}
AT_HAND |= {"get_ipython": trusted(lambda: _SHELL)}


def stood_in_for(stand_ins: type[StandIns]) -> frozenset[str]:
    """The given functions, and the answers that other answers call."""
    return frozenset(stand_ins(Call({}, scene="any")).roles())


def supply_display_module() -> None:
    """For a worker, which has no screen and may have no IPython, what beginners import from IPython.display."""

    @trusted
    def any_other(name: str) -> Function:
        """Such as HTML or Markdown, which hold a text to be shown."""
        if name.startswith("_"):
            raise AttributeError(name)
        return trusted(lambda data="", *args, **options: SimpleNamespace(data=data))

    package, module = ModuleType("IPython"), ModuleType("IPython.display")
    vars(module).update(display=display, clear_output=do_nothing, __getattr__=any_other)
    vars(module).update({name: any_other(name) for name in ("HTML", "Markdown")})  # for import *
    vars(package).update(display=module, core=package, get_ipython=do_nothing, __path__=[], version_info=(0, 0))
    sys.modules.update({"IPython": package, "IPython.core": package})
    sys.modules.update({"IPython.display": module, "IPython.core.display": module})


def _is_tool(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def load(program: Program) -> Callable[..., object] | Fault:
    """Run the program's statements. One that fails or hangs is skipped, unless it is the answer itself."""
    for filename, source in program.sources.items():
        keep_source(filename, source)
    with Batch():
        return _loaded(program)


def _loaded(program: Program) -> Callable[..., object] | Fault:
    stand_ins = stand_ins_in(program.stand_ins)
    doubled = stood_in_for(stand_ins) - program.own - {program.name}
    roles = {name: role for name, role in stand_ins(Call({})).roles().items() if name not in program.own}
    doubles = {name: double(name, None) for name in doubled}
    not_loaded: dict[str, Fault] = {}
    namespace: dict[str, Any] = {"__name__": "__main__", NOT_LOADED: not_loaded, **AT_HAND}
    namespace |= {**stand_ins.at_hand, **doubles}

    def run(code: bytes) -> Fault | None:
        return run_call(partial(exec, marshal.loads(code), namespace), Call({}, steps=SET_UP_STEPS), roles).fault

    answer = Fault(Stop.ERROR, "NameError", f"{program.name} is not a function")
    result: Callable[..., object] | Fault = answer
    postponed = []
    for step in program.steps:
        tools = {name: namespace.get(name, getattr(builtins, name, None)) for name in program.called}
        answers = {name: namespace[name] for name in program.own if "*" in step.binds and name in namespace}
        fault = run(step.code)
        namespace |= answers  # a library's function of the same name is not the student's
        if step.is_answer:
            result = fault or namespace.get(program.name, answer)
            postponed = [step.code] if fault else []
        elif fault:
            not_loaded |= dict.fromkeys(step.binds, fault)
            for name in step.binds & program.handed_out:  # or an example's value would pass for the student's
                namespace.pop(name, None)
        # A scratch variable such as `sum = 0` must not break a function that calls sum().
        namespace |= {n: tool for n, tool in tools.items() if _is_tool(tool) and not _is_tool(namespace.get(n, tool))}
        for name in doubled.intersection(step.binds):
            if callable(own := namespace.get(name)) and not is_double(own):
                doubles[name] = double(name, own)
        namespace |= doubles
    for code in postponed:  # its defaults may name something defined further down
        result = run(code) or namespace[program.name]
    if isinstance(result, Fault):
        return not_loaded.get(result.missing, result)
    namespace[program.name] = result
    return result if callable(result) else answer
