"""How long check() takes for a whole exercise, on every sample answer: `python benchmarks/checks.py`."""

import io
import linecache
import time
from contextlib import redirect_stdout, suppress
from typing import Any

from rubacheck.exercises import EXERCISES
from rubacheck.notebook import CheckFailed, check_in
from rubastaff.proof.corpus import samples
from rubastaff.samples import model_answers, model_notebook

GIVEN = ("bits", "deck", "showHand", "pickers", "earlier")


def seconds(stage: str, name: str, source: str) -> float:
    namespace: dict[str, Any] = {"__name__": "__main__"}
    given = (c["source"] for c in model_notebook(stage)["cells"] if c["id"] in GIVEN)
    source = "\n".join(["import random", *given, *model_answers(stage).values(), source])
    linecache.cache["cell"] = (0, None, source.splitlines(keepends=True), "cell")
    exec(compile(source, "cell", "exec"), namespace)
    start = time.perf_counter()
    with redirect_stdout(io.StringIO()), suppress(CheckFailed):
        check_in(stage, name, None, namespace)
    return time.perf_counter() - start


if __name__ == "__main__":
    print("Slowest of the samples, in seconds: passing, failing, endless loop; then the model answer")
    for exercise in EXERCISES:
        own = [sample for sample in samples() if (sample.stage, sample.exercise) == exercise[:2]]
        worst = [
            max(seconds(s.stage, s.exercise, s.source) for s in own if s.right == right) for right in (True, False)
        ]
        loop = f"def {exercise.name}{exercise.signature}:\n  while True:\n   x = 1"
        if exercise.inside:
            loop = f"def getMove(i, N, H, T, P):\n {loop}\n helper(0, 1, 0, [], [])"
        worst.append(seconds(exercise.stage, exercise.name, loop))
        worst.append(seconds(exercise.stage, exercise.name, ""))
        print(f"{exercise.stage} {exercise.name:12}", *(f"{each:5.2f}" for each in worst))
