"""A worker that loads one answer after another, and calls it."""

import builtins
import marshal
import pickle
import signal
import sys
import time
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from importlib import import_module
from typing import IO, Any

from rubaengine.core.calls import Call, Fault
from rubaengine.core.plan import CheckFiles
from rubaengine.core.program import Program, Step
from rubaengine.running.loading import SET_UP_STEPS, load, supply_display_module
from rubaengine.running.pace import seconds_for
from rubaengine.running.run import MOST_MEMORY, Batch, run_call
from rubaengine.running.signatures import Function, signature_of
from rubaengine.running.standins import performed, stand_ins_in
from rubaengine.running.watch import Watcher
from rubaengine.running.wire import line_of, tagged_outcome

from .meter import IDLE, guard_for
from .metering import CALLED, ENTER, LEAVE
from .serve import Limits, send, supply_commands
from .tracing import guard_or_tracer

MOST_CPU_SECONDS = 60  # for one worker
LARGEST_FILE = 10 * 2**20
GROUP_SECONDS = 0.05

vars(builtins).update(IDLE)
supply_display_module()


def _allow_cpu(steps: int) -> None:
    """Only the signal's default action, death, ends a loop inside C. The guard gets the first chance."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds_for(steps) + 0.5)


def _batch(program: Program, is_metered: bool) -> Batch:
    return Batch(partial(guard_for, program) if is_metered else guard_or_tracer)


def _answers(request: bytes, program: Program, function: Function, batch: Batch) -> Iterator[list[Any]]:
    """In groups. System calls cost more than most cases do, so quick calls share one timer and one line."""
    group: list[Any] = []
    renew, allowed, stand_ins = time.monotonic() + GROUP_SECONDS, -1, stand_ins_in(program.stand_ins)
    for fields, spare in marshal.loads(request):
        if (now := time.monotonic()) > renew and group:
            yield group
            group, renew, allowed = [], now + GROUP_SECONDS, -1
        if (call := Call._make(fields)).steps > allowed:
            _allow_cpu(allowed := call.steps)
        batch.spare = {id(call.args): spare}
        outcome = performed(stand_ins, call, program.name, function, program.own)
        group.append(tagged_outcome(outcome, call))
        if outcome.fault:
            break  # the grader asks for the rest if it wants them
    yield group


def warm_up() -> None:
    """What Python does on first use is then done once, and not in every worker."""
    source = f"""def answer(i):
    {CALLED}(1)
    def helper(c):
        {ENTER}(1)
        return {LEAVE}(helper(c - 1) + [(c, [random.random()])] if c else [])
    print(helper(i), input("?"))"""
    step = Step(marshal.dumps(compile(source, "warm-up", "exec")), True)
    program = Program(CheckFiles(), "", "answer", (step,), {}, frozenset(), inner=frozenset({"helper"}))
    for is_metered in (False, True) * 5:
        function = load(program)
        assert callable(function) and signature_of(function)
        with _batch(program, is_metered):
            for call in [Call({"i": 3}, ("",), watch=0)] * 10:
                line_of(tagged_outcome(run_call(function, call, watcher=Watcher("helper", 0)), call))


def limits(allowed: Collection[str]) -> Limits:
    return Limits(MOST_CPU_SECONDS, LARGEST_FILE, MOST_MEMORY)


def prepare(needs: tuple[CheckFiles, Sequence[str]]) -> None:
    """A homework's stand-ins, and large libraries. Each takes longer to import than a hand-in takes to grade."""
    stand_ins_in(needs[0])
    for module in needs[1]:
        import_module(module)


def work(requests: IO[bytes], replies: IO[bytes], allowed: Collection[str]) -> None:
    """A request is a program to load, or calls of the last one."""
    request = pickle.load(requests)
    while True:
        program, is_metered = request
        _allow_cpu(2 * SET_UP_STEPS)
        supply_commands(program.module)
        function = load(program)
        if isinstance(function, Fault):
            return send(replies, ("", function))
        send(replies, (signature_of(function), None))
        with _batch(program, is_metered) as batch:
            while isinstance(request := pickle.load(requests), bytes):
                for group in _answers(request, program, function, batch):
                    replies.write(line_of(group))
                    replies.flush()
