"""Grading processes, one for each core, feeding a single writer.

multiprocessing's pools would import the main program again in each, which is all of nbgrader.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from logging import Logger
from pathlib import Path
from typing import Any, Self, TypeVar

from rubaengine.core.refusal import Refusal

from ..course.privacy import TOKEN_VARIABLE
from ..sandbox.client import TO_START
from ..sandbox.launch import python_running
from .hand_in import Graded, grader_fault
from .process import Bench, Crash, Job, grading
from .scheme import Scheme

_BROKEN = (OSError, EOFError, ValueError, pickle.UnpicklingError)
Subject = TypeVar("Subject")
Result = TypeVar("Result")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class GradingProcess:
    def __init__(self) -> None:
        # Its own session keeps Ctrl-C away from it. It ends when its input does, however this process ends.
        command = python_running("rubastaff.grader.process", "serve()")
        environment = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, start_new_session=True)
        self.protections = ""

    def brief(self, scheme: Scheme) -> None:
        if not self.protections:
            if isinstance(reply := self._receive(), Refusal):
                raise reply
            self.protections = reply
            self._send(scheme)

    def do(self, scheme: Scheme, job: Job, subject: object) -> Any:
        self.brief(scheme)
        self._send((job, subject))
        return self._receive()

    def _send(self, request: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(pickle.dumps(request))
        self._process.stdin.flush()

    def _receive(self) -> Any:
        assert self._process.stdout
        return pickle.load(self._process.stdout)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for stream in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                assert stream
                stream.close()


class Graders:
    def __init__(self, count: int) -> None:
        self._processes = [GradingProcess() for _ in range(count)]
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._closed = True
        for process in self._processes:
            process.close()

    def protections(self, scheme: Scheme) -> str:
        """Asking early lets every process get ready for this homework meanwhile."""
        try:
            for process in self._processes:
                process.brief(scheme)
        except _BROKEN:
            raise Refusal(f"The grader cannot start, so nothing was graded. {TO_START}") from None
        return self._processes[0].protections

    def grade_all(self, scheme: Scheme, folders: Sequence[Path]) -> Iterator[tuple[Path, Graded]]:
        for folder, result in self.do_all(scheme, grading, folders):
            if isinstance(result, Crash):
                remedy = f"Mend {result.file}, and run autograde again." if result.file else "Run autograde again."
                result = grader_fault(scheme, result.cause, remedy)
            yield folder, result

    def do_all(
        self, scheme: Scheme, job: Callable[[Bench, Subject], Result], subjects: Sequence[Subject]
    ) -> Iterator[tuple[Subject, Result | Crash]]:
        """Results as they come. The queue is short, so that memory does not grow with the class."""
        waiting = iter(subjects)
        done: queue.Queue[tuple[Subject, Result | Crash]] = queue.Queue(4 * len(self._processes))

        def feed(seat: int) -> None:
            for subject in waiting:
                if self._closed:
                    return
                done.put((subject, self._do(seat, scheme, job, subject)))

        for seat in range(len(self._processes)):
            threading.Thread(target=feed, args=(seat,), daemon=True).start()
        for _ in subjects:
            yield done.get()

    def _do(self, seat: int, scheme: Scheme, job: Job, subject: object) -> Any:
        try:
            result = self._processes[seat].do(scheme, job, subject)
        except (*_BROKEN, Refusal):
            result = Crash("its grading process ended.")
        if isinstance(result, Crash) and not self._closed:
            self._processes[seat].close()
            with suppress(OSError):
                self._processes[seat] = GradingProcess()
        return result


def with_progress(items: Iterable[Result], total: int, log: Logger, done_to: str = "Graded") -> Iterator[Result]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(items, done_to, total, console=Console(stderr=True), transient=True)
        return
    for done, item in enumerate(items, 1):
        yield item
        if done * 10 // total > (done - 1) * 10 // total:
            log.info("%s %d of %d", done_to, done, total)
