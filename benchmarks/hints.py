"""What hint() makes of answers with one fault, and how long it takes: `make benchmark-hints [ONLY=BATCH ...]`."""

import gc
import io
import re
import sys
import time
from contextlib import redirect_stdout, suppress
from statistics import median
from typing import Any

from answers import OneFault, namespace_with, one_fault_answers
from rubaengine.checking.checks import checks_from
from rubaengine.checking.examine import first_unpassed
from rubaengine.notebook.live import answer_in
from rubaengine.notebook.screen import CheckFailed
from samples import public_plans

SLOW = 1.5  # seconds


def timed(code: str, namespace: dict[str, Any]) -> tuple[float, str]:
    start = time.perf_counter()
    with redirect_stdout(io.StringIO()) as shown, suppress(CheckFailed):
        exec(code, namespace)
    return time.perf_counter() - start, shown.getvalue()


def mistake_of(sample: OneFault, namespace: dict[str, Any]) -> str:
    checks = checks_from(public_plans()[sample.homework])
    exercise = checks.exercises[sample.exercise]
    result = first_unpassed(checks.outline, exercise, answer_in(namespace, checks, exercise.entry))
    return result.failure.mistake if result.failure else ""


def batch(number: int) -> None:
    located = several = named = elsewhere = 0
    hints, checks = list[float](), list[float]()
    for sample in one_fault_answers(number):
        namespace = namespace_with(sample.homework, sample.source)
        gc.collect()  # or an earlier sample's garbage would be timed
        checks.append(timed(f"check({sample.exercise!r})", namespace)[0])
        rungs = [timed(f"hint({sample.exercise!r})", namespace) for _ in range(3)]
        hints.append(max(seconds for seconds, _ in rungs))
        if hints[-1] > SLOW:
            print(f"  {sample.name}: a rung takes {hints[-1]:.2f} s")
        lines = [int(line) for line in re.findall(r"(?m)^(\d+)  ", rungs[1][1])]
        if set(lines) & set(sample.lines):
            located, several = located + 1, several + (len(lines) > 1)
        else:  # whether a name is right is for a reader to judge
            mistake = mistake_of(sample, namespace)
            named, elsewhere = named + bool(mistake), elsewhere + bool(lines)
            print(f"  {sample.name}: line {lines or 'not found'}, named {mistake or 'nothing'}. {sample.fault}")
    print(f"batch {number}: {located} of {len(hints)} located ({several} among two or three lines)")
    print(f"  of the rest, {named} are named, and {elsewhere} are sent to another line")
    print(f"  the slowest rung: median {median(hints):.2f} s, at most {max(hints):.2f} s")
    print(f"  that is {sum(hints) / sum(checks):.1f} times check(), which takes at most {max(checks):.2f} s")


if __name__ == "__main__":
    for each in sys.argv[1:] or "123456789":
        batch(int(each))
