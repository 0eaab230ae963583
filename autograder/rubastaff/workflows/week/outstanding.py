"""How far a homework has got, what is outstanding, and who has it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rubaengine.core.words import counted

from ...policy.standing import Class, Hold
from ...policy.waiting import held_back, on_what_to_look_at, remedy, some
from ...store.folders import excused
from ...store.notes import Week, link_of, read_note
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


def _absent(results: Results) -> list[str]:
    now, people = results.now, results.work.people
    return sorted(people.by_id.keys() - now.standings.keys() - excused(results.course, now.homework, people))


def counts_of(results: Results) -> Counts:
    now = owed_a_grade(results)
    handed_in, graded = len(now.standings), [own for own in now.standings.values() if own.so_far is not None]
    marked, held = sum(not own.needs_marking for own in graded), handed_in - len(now.finals)
    expected = handed_in + len(_absent(results))
    return Counts(expected, handed_in, len(graded), marked, held, len(returned(results.course, now)))


def unmarked(results: Results) -> list[str]:
    holds = ((student, own.holds) for student, own in owed_a_grade(results).standings.items())
    return [student for student, own in holds if any(hold in BY_MARKERS for hold in own)]


def with_markers(results: Results) -> Iterator[str]:
    """Such as "Section B: 14 unmarked". A pair's work is marked once."""
    holders, left = holders_of(results), defaultdict[str, list[int]](list)
    for group in together(results.now, unmarked(results)):
        left[holders.get(group[0], "In no packet")].append(len(group))
    for marker, sizes in sorted(left.items()):
        yield f"{marker}: {len(sizes)} unmarked" + (f", of {sum(sizes)} students" if max(sizes) > 1 else "")


def next_step(results: Results) -> str:
    """The first thing that moves it on."""
    course, now, counts = results.course, owed_a_grade(results), counts_of(results)
    week, holds, is_connected = f"ruba week {now.homework}", held_back(now), bool(link_of(course))
    if read_note(course, now.homework, Week).rivals:
        return f"Choose between two files: {week} says how"
    if not now.standings:
        return week if is_connected else f"Download the hand-ins and grades, then {week} FOLDER"
    if any(hold in BY_THE_WEEK for hold in holds) or set(unmarked(results)) - holders_of(results).keys():
        return week
    if Hold.OLD_CHECKS in holds:
        return f"ruba regrade {now.homework}"
    if waiting := list(with_markers(results)):
        return f"Get the markers' files ({some(waiting)}), then {week}"
    has_a_form = grade_file_of(course, now.homework).exists()
    if counts.returned < len(now.finals):
        by_file = week if has_a_form else f"Export the LMS's grades, then {week}"
        return f"ruba push {now.homework}" if is_connected else by_file
    if holds:
        return f"Settle what is held back: {week} says how"
    return f"Nothing, once upload-{now.homework}.csv is in the LMS" if has_a_form and not is_connected else "Nothing"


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
    if now.standings and (absent := _absent(results)):
        yield f"  No hand-in, and so no grade, for {len(absent)}: {some(absent)}"
    yield from (f"  {line}" for line in on_what_to_look_at(now))
