"""What every call of a student's function can count on."""

import random

import pytest
from rubaengine.core.calls import Call, Stop
from rubaengine.running import run


def function_of(body):
    namespace = {"__name__": "__main__", "random": random}
    exec(f"def f():\n    {body}", namespace)
    return namespace["f"]


@pytest.mark.parametrize("seed", [0, 1])
def test_chance_starts_from_the_cases_seed_each_time(seed):
    function = function_of("return random.gauss(0, 1)")  # it keeps a second number for its next call
    assert [run.run_call(function, Call({}, seed=seed)).result for _ in range(2)] == [random.Random(seed).gauss()] * 2


def test_a_result_that_there_is_no_room_to_copy_is_the_answers_fault(monkeypatch):
    monkeypatch.setattr(run, "plain", lambda value: bytes(2**60))
    assert run.run_call(function_of("return []"), Call({})).fault.kind == Stop.MEMORY
