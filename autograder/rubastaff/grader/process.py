"""A grading process: it reads and judges hand-ins, one job after another, and has workers run their code."""

import gc
import pickle
import sys
import traceback
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from rubaengine.core.plan import is_a_check_file
from rubaengine.core.refusal import Refusal

from ..authoring.copying import runs_handed_out
from ..in_order.kernels import Kernels
from ..sandbox.client import TO_START, Workers
from .hand_in import Graded, grade_folder
from .own_work import Reader
from .scheme import Scheme


class Bench:
    """What a job has at hand."""

    def __init__(self, scheme: Scheme, workers: Workers, stack: ExitStack) -> None:
        self.scheme, self.checks, self.workers = scheme, scheme.checks(), workers
        self._stack, self._more = stack, dict[tuple[int, float], Workers]()
        self.kernels = stack.enter_context(Kernels(scheme.setup, scheme.plan.outline.module))
        workers.files = scheme.public_files

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.scheme.template, self.scheme.outlines, self.scheme.homework)

    def impatient_workers(self, number: int, most_seconds: float) -> Workers:
        """Each number has its own, so that several hand-ins can be open at once."""
        if (number, most_seconds) not in self._more:
            self._more[number, most_seconds] = self._stack.enter_context(Workers(most_seconds))
        return self._more[number, most_seconds]


class Crash(NamedTuple):
    """The kit's own fault, or a course's."""

    cause: str
    file: str = ""  # the course's own, if that is to blame


Job = Callable[[Bench, Any], Any]  # a function that can be imported


def grading(bench: Bench, folder: Path) -> Graded:
    return grade_folder(bench.scheme, bench.checks, folder, bench.workers.open, bench.kernels)


def _crash(error: Exception) -> Crash:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if is_a_check_file(frame.filename)]
    place = (own or frames)[-1]
    return Crash(f"{error!r:.200} in {Path(place.filename).name}, line {place.lineno}.", place.filename if own else "")


def serve() -> None:
    """The body of a grading process. It is the kit's own code at both ends of these pipes, so they carry pickles."""
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # a course's own checks may print
    gc.set_threshold(50_000)  # parsing makes many objects and few cycles

    def send(reply: object) -> None:
        replies.write(pickle.dumps(reply))
        replies.flush()

    with ExitStack() as stack, suppress(EOFError, BrokenPipeError):
        try:
            workers = stack.enter_context(Workers())
            send(workers.protections())
        except (OSError, RuntimeError) as error:
            send(Refusal(f"The grader cannot start its workers, so nothing was graded: {error}. {TO_START}"))
            return
        bench = Bench(pickle.load(requests), workers, stack)
        # These are made ready while the course is still being read.
        runs_handed_out(bench.checks.files)
        if bench.checks.outline.in_order:
            bench.kernels.warm_up()
        gc.freeze()
        while True:
            job, subject = pickle.load(requests)
            try:
                result = job(bench, subject)
            except Exception as error:
                send(_crash(error))
                return  # its successor starts clean
            send(result)
