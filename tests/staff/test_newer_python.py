"""A course has the same cases whichever Python its instructor runs."""

import os
import subprocess
import sys

from kernels import newer_python
from support import ROOT

DRAW = """
from importlib import import_module
from pathlib import Path
from random import Random
from rubacards import checks
from rubaengine.checking.comparing import Case
from rubastaff.authoring.inputs import public_inputs

def inputs(random):
    random.shuffle(order := [1, 2, 3])
    numbers = random.randint(-1000, 1000), random.randrange(1000), random.uniform(0, 9)
    return Case({"x": [*numbers, random.choice("abc"), random.sample(range(9), 2), random.choices("ab", k=2), order]})

print(*public_inputs(inputs), sep="\\n")
for path in sorted(Path(checks.__file__).parent.glob("hw?/*.py")):
    if exercise := getattr(import_module(f"rubacards.checks.{path.parent.name}.{path.stem}"), "EXERCISE", None):
        passed = frozenset(part.name for part in exercise.parts)
        print(exercise.name, *(part.cases(passed) for part in exercise.parts))
        print(exercise.draw and exercise.draw(Random(1)))
"""


def test_the_same_cases_are_drawn():
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(str(ROOT / name) for name in ("autograder", "widgets"))}
    here, newer = (
        subprocess.run([python, "-c", DRAW], env=environment, capture_output=True, check=True).stdout.splitlines()
        for python in (sys.executable, newer_python())
    )
    assert here == newer
    assert all(any(part in line for line in here) for part in (b"[-1000, ", b"[0, 0, ", b"getMove [Call("))
