"""A busy machine changes no verdict, and code whose single lines are slow is still stopped."""

import time
from itertools import count

from rubaengine.core.calls import Call, Stop
from rubaengine.running.run import run_call


def fault_of(body):
    namespace = {"__name__": "__main__"}
    exec(f"def f():\n    {body}", namespace)
    return run_call(namespace["f"], Call({}, steps=50_000)).fault


def test_a_clock_that_races_as_a_busy_browsers_does_stops_nothing(monkeypatch):
    monkeypatch.setattr(time, "process_time", count(step=1.5).__next__)
    assert fault_of("for n in range(40_000): pass") is None
    assert fault_of("for n in range(60_000): pass").kind == Stop.STEPS


def test_long_pauses_stop_nothing(monkeypatch):
    monkeypatch.setattr(time, "process_time", (n / 1000 + 60 * (n // 7) for n in count()).__next__)
    assert fault_of("for n in range(40_000): pass") is None


def test_lines_that_are_slow_beside_the_machines_own_pace_are_stopped(monkeypatch):
    namespace, ticks = {"__name__": "__main__", "spent": [0]}, count(step=0.01)
    exec("def f():\n    while True:\n        spent[0] += 0.01", namespace)
    monkeypatch.setattr(time, "process_time", lambda: namespace["spent"][0] + next(ticks))
    assert run_call(namespace["f"], Call({}, steps=50_000)).fault.kind == Stop.TIME
