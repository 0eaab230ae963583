"""What is looked for in a notebook before it is handed out: anything that would leak, mislead or surprise."""

import json
import re
from collections.abc import Iterator

from rubaengine.checking.checks import checks_from
from rubaengine.checking.frozen import frozen_from
from rubaengine.checking.grading import grade_hand_in
from rubaengine.core.outline import Target
from rubaengine.core.plan import Plan
from rubaengine.core.refusal import Refusal
from rubaengine.core.results import State
from rubaengine.core.words import counted

from ..course.folder import unconfigured
from ..course.source import Json, Source, nbgrader_of
from ..course.starter import starter
from .example import EXAMPLES
from .freezing import model_hand_in
from .plans import outline_in, starters_checks

_RESULTS = {Target.VARIABLE: "set the same value", Target.CLASS: "do the same at each step"}
_LIKE_A_MARKER = re.compile(r"(?i)^\s*#+\s*(begin|start|end)[ _-]*(hid+en|sol)")


def _named(cell: Json) -> str:
    """Jupyter shows no numbers for cells, so by its first words."""
    return f"{' '.join(cell['source'].split())[:40]!r}"


def refuse_leaks(source: Source, plan: Plan, released: Json) -> None:
    markers = (*source.solution, *source.hidden)
    for cell in source.notebook["cells"]:
        for line in cell["source"].split("\n") if cell["cell_type"] == "code" or nbgrader_of(cell) else ():
            if _LIKE_A_MARKER.match(line) and not any(marker in line for marker in markers):
                cause = f"the cell that starts {_named(cell)} has the line {line.strip()!r}, which is no marker"
                raise Refusal(f"{source.label}: {cause}, so nothing was handed out. They are: {', '.join(markers)}.")
    if source.is_plain:
        return
    with_examples = plan.outline._replace(handed_out={})  # they earn nothing, but can be copied
    blank = model_hand_in(source._replace(text=json.dumps(released)), with_examples)
    for name, results in grade_hand_in(blank, checks_from(plan)).by_exercise().items():
        found = blank.answers.get(plan.outline.entries.get(name, ""))
        if found and all(result.state == State.PASSED for result in results):
            cause = (
                f"students would get a working {name}, in the cell that starts {_named(found.statement.cell._asdict())}"
            )
            remedy = (
                f"Delete that copy, or make it an answer cell, with the answer between {' and '.join(source.solution)}."
            )
            raise Refusal(f"{source.label}: {cause}, so nothing was handed out. {remedy}")


def demands(plan: Plan) -> Iterator[str]:
    """What each simple exercise holds students to. An accident in a model answer shows here."""
    for frozen in map(frozen_from, plan.frozen.values()):
        job, cases = frozen.job, frozen.public
        wanted = [_RESULTS.get(job.target, "return the same result")] if job.returns else []
        wanted += ["print the same lines"] if job.prints and job.target != Target.CLASS else []
        wanted += ["write the same files"] if any(case.written for case in cases) else []
        wanted += [f"not use {name}" for name in frozen.forbidden]
        wanted += sorted(
            {f"change {name}" for case in cases for name in case.changed or () if name not in job.may_change}
        )
        wanted += sorted({f"raise {case.raises}" for case in cases if case.raises})
        slack = f" Numbers may be {job.tolerance:g} out, and written in any way." if job.tolerance else ""
        yield f"{frozen.name}: on {counted(len(cases), 'public case')}, an answer must {', and '.join(wanted)}.{slack}"


def warnings(source: Source, plan: Plan, released: Json) -> Iterator[str]:
    outline, cells = plan.outline, released["cells"]
    for name in (name for name in outline.homes if name not in outline.stubs):
        markers = " and ".join(source.solution)
        yield f"students get no def line for {name}. To give them one, put the function's body between {markers}."
    written = [cell["source"] for cell in source.notebook["cells"]]
    for name in outline.entries:
        example = EXAMPLES[outline.target(name)]
        lines = example.answer.format(name=name, begin="", end="").split("\n")
        is_kept = all(any(line in text for text in written) for line in lines)
        if example.task.format(name=name) in written and not is_kept:
            yield f"{name} has your answer, but still the example's task. Rewrite the cell above it."
    starters = starters_checks(source)
    had = outline_in(unconfigured(starters, starter().solutions), starters.name).entries if starters else {}
    for name in (name for name in had if name not in outline.entries | outline.functions):
        speaking = [_named(cell) for cell in cells if re.search(rf"\b{name}\(|`{name}`", cell["source"])]
        if speaking and not any(f"def {name}(" in cell["source"] for cell in cells):
            yield f"{name} is gone from {source.label}, but is still in the cells that start {', '.join(speaking)}."
