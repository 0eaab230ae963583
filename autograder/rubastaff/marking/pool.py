"""Marker processes, one for each core, feeding a single writer."""

import os
import pickle
import queue
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from rubaengine.refusal import Refusal

from ..workers.launch import python_running
from .bench import TO_START, Bench, Crash, Job, marking
from .marker import Marked, Scheme, grader_fault

_BROKEN = (OSError, EOFError, ValueError, pickle.UnpicklingError)
Subject = TypeVar("Subject")
Result = TypeVar("Result")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Marker:
    def __init__(self) -> None:
        # Its own session keeps Ctrl-C away from it. It ends when its input does, however this process ends.
        command = python_running("rubastaff.marking.bench", "serve()")
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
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


class Markers:
    def __init__(self, count: int) -> None:
        self._markers = [Marker() for _ in range(count)]
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._closed = True
        for marker in self._markers:
            marker.close()

    def protections(self, scheme: Scheme) -> str:
        try:
            self._markers[0].brief(scheme)
        except _BROKEN:
            raise Refusal(f"The grader cannot start, so nothing was graded. {TO_START}") from None
        return self._markers[0].protections

    def mark_all(self, scheme: Scheme, folders: Sequence[Path]) -> Iterator[tuple[Path, Marked]]:
        for folder, result in self.do_all(scheme, marking, folders):
            if isinstance(result, Crash):
                remedy = f"Mend {result.file}, and run autograde again." if result.file else "Run autograde again."
                result = grader_fault(scheme, result.cause, remedy)
            yield folder, result

    def do_all(
        self, scheme: Scheme, job: Callable[[Bench, Subject], Result], subjects: Sequence[Subject]
    ) -> Iterator[tuple[Subject, Result | Crash]]:
        """Results as they come. The queue is short, so that memory does not grow with the class."""
        waiting = iter(subjects)
        done: queue.Queue[tuple[Subject, Result | Crash]] = queue.Queue(4 * len(self._markers))

        def feed(seat: int) -> None:
            for subject in waiting:
                if self._closed:
                    return
                done.put((subject, self._do(seat, scheme, job, subject)))

        for seat in range(len(self._markers)):
            threading.Thread(target=feed, args=(seat,), daemon=True).start()
        for _ in subjects:
            yield done.get()

    def _do(self, seat: int, scheme: Scheme, job: Job, subject: object) -> Any:
        try:
            result = self._markers[seat].do(scheme, job, subject)
        except (*_BROKEN, Refusal):
            result = Crash("its marker process ended.")
        if isinstance(result, Crash) and not self._closed:
            self._markers[seat].close()
            with suppress(OSError):
                self._markers[seat] = Marker()
        return result
