"""What hint() makes of first drafts with several faults: `make benchmark-tutor [ONLY=BATCH ...]`.

For each draft it prints the first thing that is said, since whether a name is true is for a reader to judge.
"""

import io
import re
import sys
import time
from collections.abc import Collection
from contextlib import redirect_stdout
from heapq import nlargest
from multiprocessing import Pool
from operator import itemgetter
from statistics import median
from typing import NamedTuple

from answers import FOLDER
from drafts import Draft, drafts_in
from rubaengine.checking.examine import first_unpassed
from rubaengine.notebook import hints
from rubaengine.notebook.live import answer_in


class Told(NamedTuple):
    mistake: str
    line: int  # 0 for none
    faults: list[str]  # those that the line is part of
    seconds: float  # for the slowest rung


def told(draft: Draft, mended: Collection[str]) -> Told:
    checks, namespace, seconds = draft.checks, draft.namespace(mended), 0.0
    exercise = checks.exercises[draft.exercise]
    failure = first_unpassed(checks.outline, exercise, answer_in(namespace, checks, exercise.entry)).failure
    hints._climbed.clear()
    for _ in range(2):
        start = time.perf_counter()
        with redirect_stdout(io.StringIO()) as shown:
            hints.hint_in(checks, exercise, namespace)
        seconds = max(seconds, time.perf_counter() - start)
    line = int(found[1]) if (found := re.search(r"(?m)^(\d+)  ", shown.getvalue())) else 0
    return Told(failure.mistake if failure else "", line, draft.faults_at(line, mended) if line else [], seconds)


def followed(draft: Draft) -> list[Told]:
    """Each hint in turn, as long as its line shows which fault to mend."""
    steps = [told(draft, ())]
    while steps[-1].faults and len(steps) < len(draft.faults):
        steps.append(told(draft, [step.faults[0] for step in steps]))
    return steps


def batch(name: str) -> None:
    drafts = [draft for path in sorted(FOLDER.glob(f"drafts-{name}*.txt")) for draft in drafts_in(path)]
    assert all(draft.plan for draft in drafts)  # made once, before the processes part
    with Pool(2) as pool:
        walks = pool.map(followed, drafts, chunksize=1)
    for draft, steps in zip(drafts, walks, strict=True):
        said = (f"{s.mistake or '-'} {s.line or '-'}{'!' if s.line and not s.faults else ''}" for s in steps)
        print(f"  {draft.name}: {', then '.join(said)}")
    firsts, every = [steps[0] for steps in walks], [step for steps in walks for step in steps]
    counts = {
        "a faulty line": sum(bool(first.faults) for first in firsts),
        "a faulty line or a name": sum(bool(first.faults or first.mistake) for first in firsts),
        "an innocent line (!)": sum(bool(first.line and not first.faults) for first in firsts),
        "green, by lines alone": sum(bool(steps[-1].faults) for steps in walks),
    }
    print(f"batch {name}, {len(drafts)} drafts")
    print(*(f"  {what}: {count} ({count / len(drafts):.0%})" for what, count in counts.items()), sep="\n")
    print(f"  of all {len(every)} hints, {sum(bool(s.line and not s.faults) for s in every)} give an innocent line")
    states = [
        (step.seconds, draft, [each.faults[0] for each in steps[:n]])
        for draft, steps in zip(drafts, walks, strict=True)
        for n, step in enumerate(steps)
    ]
    # The slowest again, with no other process beside them.
    slowest = max(told(draft, mended).seconds for _, draft, mended in nlargest(8, states, key=itemgetter(0)))
    print(f"  a hint takes {median(step.seconds for step in every):.2f} s, and at most {slowest:.2f} s")


if __name__ == "__main__":
    for each in sys.argv[1:] or "5":
        batch(each)
