"""What an answer does achieve, for when its plan is wrong or unfinished and no one line is to blame."""

from collections.abc import Iterator
from itertools import takewhile
from operator import eq

from ..checking.naming.choosing import tried_cheaply
from ..checking.naming.limits import limit
from ..checking.trial import Examiner
from ..core.errors import assignments
from ..core.exercise import Exercise
from ..core.judging import shown
from ..core.results import PartResult, Runner
from ..core.words import counted

LONGEST_CASE = 90  # characters


def achievements(exercise: Exercise, run: Runner, result: PartResult) -> Iterator[str]:
    """Sentences, each of which was seen to be true."""
    case = result.failure and result.failure.case
    assert case
    place, examiner = [part.name for part in exercise.parts].index(result.part), Examiner(exercise, run)
    if earlier := exercise.parts[:place]:
        yield f"Keep what passes already: {'; '.join(part.title for part in earlier)}."
    cases = tried_cheaply(examiner, exercise.parts[place].cases(frozenset(part.name for part in earlier)))
    if right := [each.call for each in cases if not each.finding]:
        short = [
            text for call in right if not call.replies and len(text := ", ".join(assignments(call))) < LONGEST_CASE
        ]
        example = f", such as {max(short, key=len)}" if short and case.args else ""
        yield f"It gets {len(right)} of this check's {counted(len(cases), 'case')} right{example}."
    if found := limit(case, cases):
        yield f"{found[1].title} That is where your plan stops being enough."
        return
    for _, _, finding in tried_cheaply(examiner, [case]):
        got, expected = (finding and finding.failure.values) or (None, None)
        if isinstance(got, list | str) and isinstance(expected, type(got)):
            alike = sum(1 for _ in takewhile(bool, map(eq, got, expected)))
            start = shown(got[:alike], LONGEST_CASE)
            yield from [f"In the case that the check shows, it is right as far as {start}."] if alike else ()
