"""hint(): a short ladder for one exercise, a rung for each call, fitted to the code as it stands."""

import linecache
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ..checking.checks import Checks
from ..checking.examine import Answer, first_unpassed
from ..checking.own_code import Own
from ..checking.render import advice
from ..core.calls import Call
from ..core.errors import assignments
from ..core.exercise import EDGES, Exercise, Guide
from ..core.lessons import Tiles
from ..core.results import Failure, PartResult, Runner, State
from ..running.run import Batch, memory_limit
from ..tutor.achievements import achievements
from ..tutor.locating import lead_for
from ..tutor.weighing import Lead, Why
from .live import answer_in
from .screen import shell, show, stoppable

Rung = Callable[[str], None]  # shows itself under this heading

MOST_LINES = 3
EDITS_MEMORY = 48 * 2**20  # an edit may make a list grow without end, and filling more takes seconds
BY_HAND = "Work the check's case by hand, on paper. Where does your code first do something else?"
NO_LINE = "The search found no line to point to, though the fault may still be a small one. Go by this plan:"
AT_THE_EDGES = (
    "The ordinary cases pass, so keep what you have. What is unusual in the case that the check shows: is something "
    "empty, there only once, there twice, or larger than usual? Find the line that takes the usual for granted."
)
DOES = {Why.CURE: "mends this", Why.FURTHER: "is a step towards passing"}
THERE = {Why.SLIP: "That is where it happens.", Why.ERROR: "That is where the error comes."}
WATCH = "Here is the failing case in slow motion. Before each press of Next, say what should change."

# By module and exercise: the signs of what was wrong when a hint was last asked for, and how many it has had.
_climbed: dict[tuple[str, str], tuple[set[str], int]] = {}


def _saying(*paragraphs: str) -> Rung:
    return lambda heading: show(*advice(heading, paragraphs))


def _guide(exercise: Exercise, part: str) -> Guide:
    """Never an earlier part's, since that one has passed."""
    first = exercise.first_case
    case = "; ".join([*assignments(first), *(f"{reply!r} is typed" for reply in first.replies if reply)])[:300]
    usual = Guide(
        f"Start with one case. Work out on paper what {exercise.name} should do when {case or 'it is called'}.",
        "Write down in words, as comments, each step that you took on paper. Turn one at a time into code.",
    )
    return exercise.guides.get(part) or (Guide(BY_HAND, AT_THE_EDGES) if part == EDGES else usual)


def _pointing(lead: Lead, functions: Sequence[Own]) -> tuple[str, str]:
    """The words, and the student's own lines."""
    first = lead.places[0]
    lines = [place.line for place in lead.places[:MOST_LINES] if place.filename == first.filename]
    owner = next(own.node.name for own in functions if own.filename == first.filename and own.holds(first.line))
    where = f"{' and '.join(f'line {line}' for line in lines)} of the cell that defines {owner}"
    if lines[1:]:
        told = f"Look at {where}. They work together, and a small change at one of them {DOES[lead.why]}."
    elif lead.why in THERE:
        told = f"Look at {where}. {THERE[lead.why]}"
    elif first.is_gap:
        told = f"Something seems to be missing near {where}. One more line there {DOES[lead.why]}."
    else:
        told = f"Look at {where}. A small change to it, or to where it stands, {DOES[lead.why]}."
    told += "" if lead.why == Why.CURE else " Mend that, run the cell, and check again: there may be more."
    return told, "\n".join(f"{line}  {linecache.getline(first.filename, line).strip()}" for line in lines)


def _the_line(checks: Checks, exercise: Exercise, answer: Answer, result: PartResult, plan: str, heading: str) -> None:
    lead, achieved = None, ""
    with suppress(MemoryError), memory_limit(EDITS_MEMORY), Batch():  # a global list keeps what the edits put in it
        lead = lead_for(exercise, answer, result, checks.outline)
        achieved = "" if lead else " ".join(achievements(exercise, answer.run, result))
    if not lead:
        return show(*advice(heading, [*filter(None, [achieved]), NO_LINE, plan]))
    told, code = _pointing(lead, answer.functions())
    show(*advice(heading, [told], code))


def _in_slow_motion(name: str, run: Runner, call: Call, tiles: Tiles, heading: str) -> None:
    from .slow_motion import SlowMotion  # it imports the widgets, which is slow

    show(*advice(heading, [WATCH]))
    if shell():
        SlowMotion(name, run, call, tiles)._ipython_display_()
    else:
        print(SlowMotion(name, run, call, tiles))


def _signs(part: str, failure: Failure, answer: Answer) -> set[str]:
    """Either one shows a trouble to be the same: its result, or its code, whose result may change with every call."""
    signs = {repr([part, failure.mistake or failure.kind, failure.case, failure.result, failure.summary])}
    if code := [linecache.getlines(own.filename) for own in answer.functions()]:
        signs.add(repr([part, failure.kind, code]))
    return signs


@stoppable("the hint")
def hint_in(checks: Checks, exercise: Exercise, namespace: dict[str, Any]) -> None:
    answer, name = answer_in(namespace, checks, exercise.entry), exercise.name
    with memory_limit():
        result = first_unpassed(checks.outline, exercise, answer)
        guide = _guide(exercise, result.part)
        if not (failure := result.failure):
            remarks = [*result.remarks, "That costs no points."] if result.remarks else ["Go on to the next step."]
            return show(*advice(f"{name} passes every check", remarks))
        if result.state == State.NOT_STARTED or failure.is_unfinished:
            lead = [f"{failure.summary} {failure.advice}"] if failure.fault is not None or not answer.signature else []
            rungs, signs = [_saying(*lead, guide.goal), _saying(guide.plan)], {repr([result.part, guide])}
        else:
            rungs, signs = [_saying(failure.summary, failure.advice or BY_HAND)], _signs(result.part, failure, answer)
            if case := failure.case:
                rungs.append(partial(_the_line, checks, exercise, answer, result, guide.plan))
                rungs.append(partial(_in_slow_motion, exercise.entry, answer.run, case, checks.lessons.tiles))
        # Another trouble is another ladder. After the top rung it starts again, since a cell keeps only its last hint.
        before, given = _climbed.get(key := (checks.outline.module, name), (signs, 0))
        rung = given % len(rungs) if before & signs else 0
        _climbed[key] = signs, rung + 1
        more = " (run this again for the next)" if rung + 1 < len(rungs) else ""
        rungs[rung](f"{name}: hint {rung + 1} of {len(rungs)}{more}")
