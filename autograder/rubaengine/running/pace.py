"""Tells code whose single lines are slow, which no budget of lines would end in time, from a slow or busy machine."""

import time

YARDSTICK = 500_000  # turns of an empty loop, which take some twenty times as long as 1,000 ordinary lines
STRETCHES = 3  # in a row, since a pause of the whole machine can fall into any one


def seconds_for(steps: int) -> float:
    """The CPU time that backs a step budget: far more than the steps need, unless single lines are slow."""
    return 2 + steps * 10e-6


def _yardstick() -> float:
    start = time.process_time()
    for _ in range(YARDSTICK):
        pass
    return time.process_time() - start


class Pace:
    """In a browser this clock is the wall's, so running out of time proves nothing. It only starts a measurement."""

    def __init__(self, steps: int) -> None:
        self._seconds = seconds_for(steps)
        self._deadline: float | None = None
        self._last = 0.0
        self._slow = 0

    def is_crawling(self) -> bool:
        """To be asked after each stretch of about 1,000 lines."""
        now = time.process_time()
        if self._deadline is None:
            self._deadline = now + self._seconds
        elif now > self._deadline:
            self._slow = self._slow + 1 if now - self._last > 2 * _yardstick() > 0 else 0
            now = time.process_time()
            if not self._slow:
                self._deadline = now + self._seconds
        self._last = now
        return self._slow >= STRETCHES
