"""How long check() takes for a whole exercise, on every sample answer: `make benchmark-checks`."""

import io
import time
from contextlib import redirect_stdout, suppress

from answers import namespace_with
from rubaengine.checking.checks import checks_from
from rubaengine.notebook.check import check_in
from rubaengine.notebook.screen import CheckFailed
from samples import public_plans, samples

CHECKS = {homework: checks_from(plan) for homework, plan in public_plans().items()}


def seconds(homework: str, name: str, source: str) -> float:
    namespace, start = namespace_with(homework, source), time.perf_counter()
    with redirect_stdout(io.StringIO()), suppress(CheckFailed):
        check_in(CHECKS[homework], name, None, namespace)
    return time.perf_counter() - start


if __name__ == "__main__":
    print("Slowest of the samples, in seconds: passing, failing, endless loop; then the model answer")
    for homework, exercise in ((name, each) for name in CHECKS for each in CHECKS[name].exercises.values()):
        own = [sample for sample in samples() if (sample.homework, sample.exercise) == (homework, exercise.name)]
        worst = [
            max(seconds(s.homework, s.exercise, s.source) for s in own if s.right == right) for right in (True, False)
        ]
        loop = f"def {exercise.name}{exercise.signature}:\n  while True:\n   x = 1"
        if exercise.inside:
            loop = f"def getMove(i, N, H, T, P):\n {loop}\n helper(0, 1, 0, [], [])"
        worst.append(seconds(homework, exercise.name, loop))
        worst.append(seconds(homework, exercise.name, ""))
        print(f"{homework} {exercise.name:12}", *(f"{each:5.2f}" for each in worst))
