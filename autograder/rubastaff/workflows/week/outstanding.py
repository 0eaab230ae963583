"""How far a homework has got, what is outstanding, and who has it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rubaengine.core.words import counted

from ...policy.standing import Class, Hold
from ...policy.waiting import held_back, on_what_to_look_at, remedy, some
from ...store.folders import excused
from ...store.notes import link_of
from ...store.results import Results
from ...store.returned import returned
from ..mark.packets import holders_of
from ..mark.pieces import together
from .taking import grade_file_of

BY_THE_WEEK = Hold.NOT_GRADED, Hold.GRADER_FAULT  # which running it again settles
BY_MARKERS = Hold.UNMARKED, Hold.OLD_MARK


class Counts(NamedTuple):
    expected: int
    handed_in: int
    graded: int
    marked: int
    held_back: int
    returned: int


def owed_a_grade(results: Results) -> Class:
    spared = excused(results.course, results.now.homework, results.work.people)
    return results.now.of(student for student in results.now.standings if student not in spared)


def counts_of(results: Results) -> Counts:
    now, people = owed_a_grade(results), results.work.people
    everyone = {*people.by_id, *now.standings} - excused(results.course, now.homework, people)
    graded = [own for own in now.standings.values() if own.so_far is not None]
    marked, held = sum(not own.needs_marking for own in graded), len(now.standings) - len(now.finals)
    return Counts(len(everyone), len(now.standings), len(graded), marked, held, len(returned(results.course, now)))


def unmarked(results: Results) -> list[str]:
    holds = ((student, own.holds) for student, own in owed_a_grade(results).standings.items())
    return [student for student, own in holds if any(hold in BY_MARKERS for hold in own)]


def with_markers(results: Results) -> Iterator[str]:
    """Such as "Section B: 14 unmarked". A pair's work counts once."""
    holders = holders_of(results)
    left = Counter(holders.get(group[0], "In no packet") for group in together(results.now, unmarked(results)))
    return (f"{marker}: {count} unmarked" for marker, count in sorted(left.items()))


def next_step(results: Results) -> str:
    """The first thing that moves it on."""
    course, now, counts = results.course, owed_a_grade(results), counts_of(results)
    week, holds, is_connected = f"ruba week {now.homework}", held_back(now), bool(link_of(course))
    if not now.standings:
        return week if is_connected else f"Download the hand-ins and grades, then {week} FOLDER"
    if any(hold in BY_THE_WEEK for hold in holds) or set(unmarked(results)) - holders_of(results).keys():
        return week
    if Hold.OLD_CHECKS in holds:
        return f"ruba regrade {now.homework}"
    if waiting := list(with_markers(results)):
        return f"Get the markers' files ({some(waiting)}), then {week}"
    if counts.returned < len(now.finals):
        has_a_form = grade_file_of(course, now.homework).exists()
        return (
            f"ruba push {now.homework}"
            if is_connected
            else week
            if has_a_form
            else f"Export the LMS's grades, then {week}"
        )
    return f"Settle what is held back: {week} says how" if holds else "Nothing"


def outstanding(results: Results) -> Iterator[str]:
    now, counts = owed_a_grade(results), counts_of(results)
    yield (
        f"{now.homework}: {counts.handed_in} of {counts.expected} in, {counts.graded} graded, {counts.marked} marked, "
        f"{counts.held_back} held back, {counts.returned} returned."
    )
    yield from (f"  {line}" for line in with_markers(results))
    for hold, students in held_back(now).items():
        if hold not in BY_MARKERS:
            yield f"  You: {len(students)} {hold} ({some(students)}). {remedy(hold, now.homework)}"
    if questions := {(mark.marker, mark.item) for own in now.standings.values() for mark in own.questions}:
        yield f"  You: {counted(len(questions), 'question')} from markers, in the report."
    yield from (f"  {line}" for line in on_what_to_look_at(now))
