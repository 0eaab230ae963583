"""Runs one hand-in's notebooks, each in a new confined worker, and all in one new folder."""

import pickle
import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from rubaengine.core.calls import Fault, Stop
from rubaengine.core.plain import plain_text
from rubaengine.running.wire import LONGEST_LINE, as_fault, decode

from ..sandbox import NOTEBOOK
from ..sandbox.launch import Launcher, Process, launcher
from ..sandbox.outputs import Order, Ran, Seen
from .setup import Setup

GRACE = 3  # seconds, for a cell to end once it has been interrupted
TO_LOAD = 120  # seconds, in which a worker's libraries are imported
Orders = Mapping[str, Sequence[Order]]  # by notebook


class _Gone(Exception):
    """The worker died, outlasted its time or sent nonsense."""

    def __init__(self, is_out_of_time: bool) -> None:
        self.is_out_of_time = is_out_of_time


def _reply(process: Process, seconds: float, request: object, shape: Callable[[Any], Any]) -> Any:
    timer, start = threading.Timer(seconds, process.interrupt), time.monotonic()
    timer.start()
    try:
        process.requests.write(pickle.dumps(request))
        process.requests.flush()
        return shape(decode(process.replies.readline(LONGEST_LINE)))
    except (OSError, ValueError, TypeError, LookupError, RecursionError):
        raise _Gone(time.monotonic() - start >= seconds) from None
    finally:
        timer.cancel()


def _as_ran(sent: Any) -> Ran:
    outputs, fault, line, needs, is_out_of_time = sent
    shown = [(Seen(kind), plain_text(text, LONGEST_LINE)) for kind, text in outputs]
    sound = [(kind, text) for kind, text in shown if kind != Seen.PICTURE or re.fullmatch(r"[\w+/=]+", text, re.A)]
    return Ran(sound, as_fault(fault), int(line), str(needs), bool(is_out_of_time))


class Kernels:
    def __init__(self, setup: Setup, module: str) -> None:
        """`module` is the one from which the notebook may import `check`."""
        self.setup, self._module = setup, module

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if "_launcher" in vars(self):
            self._launcher.close()

    @cached_property
    def _launcher(self) -> Launcher:
        return launcher("cells", (NOTEBOOK, *self.setup.allowed))

    def warm_up(self) -> None:
        if self.setup.is_confined:
            self._launcher.prepare(tuple(self.setup.imports))

    def run(self, orders: Orders, files: Mapping[str, bytes]) -> dict[str, Ran]:
        """By label. When a cell ends its worker, all is run again without it, so that it costs only what needs it."""
        self.warm_up()
        fatal = dict[str, Ran]()
        while True:
            self._launcher.fill(files)
            ran = dict(fatal)
            if all(self._run_notebook(own, ran, fatal) for own in orders.values()):
                return ran

    def _run_notebook(self, orders: Sequence[Order], ran: dict[str, Ran], fatal: dict[str, Ran]) -> bool:
        process, order = self._launcher.start(), None
        try:
            _reply(process, TO_LOAD, self._module, tuple)
            for order in (order for order in orders if order.label not in fatal):
                ran[order.label] = _reply(process, order.seconds + GRACE, order, _as_ran)
        except _Gone as gone:
            if order is None:  # no student's code has run yet
                raise RuntimeError("a worker for notebooks could not start") from None
            fault, told = Fault(Stop.TIME if gone.is_out_of_time else Stop.DIED), "Python had to be started again."
            fatal[order.label] = Ran([(Seen.ERROR, told)], fault, is_out_of_time=gone.is_out_of_time)
            return False
        finally:
            process.end()
        return True
