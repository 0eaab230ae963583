"""Takes in what is new in a folder of downloads. Where two files could be meant, it takes neither."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from rubaengine.core.refusal import Refusal

from ...course.files import write_whole
from ...course.folder import Course
from ...course.privacy import hide
from ...lms.finding import Finder, Found
from ...lms.names import moodle_sender
from ...store.journal import folder_of
from ...store.notes import Week, read_note, write_note
from ...store.results import Results
from ..collect import collect
from ..mark.importing import import_marks, troubles_with

NEEDS_A_ROSTER = (
    "has the hand-ins, but no export of the LMS's grades lists those students. Put one beside it, or name a class list:"
)


def grade_file_of(course: Course, homework: str) -> Path:
    """A copy of the last one that was taken, so that the folder of downloads can be tidied."""
    return folder_of(course, homework) / "grade-file"


def _take(course: Course, homework: str, *found: Found) -> None:
    """The rivals of a file that is taken are settled with it."""
    week, digests = read_note(course, homework, Week), {each.digest for each in found}
    lost = [digest for rivals in week.rivals if digests.intersection(rivals) for digest in rivals]
    write_note(course, homework, week._replace(taken=sorted({*week.taken, *digests, *lost})))


def _doubt(homework: str, found: Sequence[Found], what: str) -> str:
    *older, newest = sorted((each.path for each in found), key=lambda path: path.stat().st_mtime_ns)
    return (
        f"{', '.join(path.name for path in older)} and {newest.name} could each be {what} of {homework}, so "
        f"{'none' if older[1:] else 'neither'} was taken, and no grade goes out. Name the right one. "
        f"For the newest: ruba week {homework} {shlex.quote(str(newest))}"
    )


def _named(found: list[Found], places: Sequence[Path]) -> list[Found]:
    """Those that were asked for by name. They go before any that only lies in a folder."""
    return [each for each in found if any(each.path.samefile(place) for place in places)]


def _new_rosters(finder: Finder, week: Week, entries: Sequence[str], places: Sequence[Path]) -> list[Found]:
    """One with this homework's column goes first, and a fresh one before one that served an earlier homework."""
    course, homework = finder.course, finder.homework
    found = [each for each in finder.rosters(entries) if each.digest not in week.taken]
    if named := _named(found, places):
        return named
    # Any other table of students may be an attendance sheet.
    found = [each for each in found if entries and each.roster and each.roster.is_from_an_lms]
    earlier = {digest for name in course.assignments() for digest in read_note(course, name, Week).taken}
    ranks = {e.digest: (not finder.is_a_grade_file(e, week.column), e.digest in earlier) for e in found}
    if grade_file_of(course, homework).exists():
        return [each for each in found if not any(ranks[each.digest])]
    return [each for each in found if ranks[each.digest] == min(ranks.values())]


def _collect(course: Course, homework: str, download: Found | None, table: Found | None) -> Iterator[str]:
    if chosen := [*filter(None, (download, table))]:
        hide(course, *(each.path for each in chosen))
        yield f"Collecting {' with '.join(str(each.path) for each in chosen)}"
        yield from collect(course, homework, download.path if download else None, table.path if table else None, None)
        if table and table.roster and table.roster.is_from_an_lms:
            write_whole(grade_file_of(course, homework), table.path.read_bytes())
        _take(course, homework, *chosen)


def take_hand_ins(results: Results, finder: Finder, places: Sequence[Path]) -> Iterator[str]:
    """Yields the lines of a summary, and then raises any doubt."""
    course, homework = results.course, results.now.homework
    week = read_note(course, homework, Week)
    collected = [entry for own in results.facts.uploads.values() for each in own for entry in each.receipt.entries]
    downloads = _named(found := finder.downloads(week.taken), places) or found
    rosters = _new_rosters(finder, week, downloads[0].entries if downloads else collected, places)
    yield from finder.remarks
    rivals = {what: own for what, own in (("the download", downloads), ("the export", rosters)) if own[1:]}
    doubts = [_doubt(homework, own, what) for what, own in rivals.items()]
    download, roster = (own[0] if len(own) == 1 else None for own in (downloads, rosters))
    # A download is read by its roster. One that is known will do, but only Moodle's own has that download's times.
    needs_one = not finder.has_roster or (rosters[1:] and download and any(map(moodle_sender, download.entries)))
    if download and not rosters and needs_one:
        doubts.append(f"{download.path.name} {NEEDS_A_ROSTER} `ruba week {homework} FILE`.")
    if not downloads[1:] and (roster or not needs_one):
        yield from _collect(course, homework, download, roster)
    undecided = [sorted(each.digest for each in own) for own in rivals.values()]
    write_note(course, homework, read_note(course, homework, Week)._replace(rivals=undecided))
    marks, used = finder.marks(), [*downloads, *rosters]
    for place in (each for each in places if each.is_file() and not _named([*used, *marks], [each])):
        yield f"Nothing was taken from {place}: it was taken before, or is not for {homework}."
    if doubts:
        raise Refusal("\n".join(doubts))


def take_marks(results: Results, found: Sequence[Found]) -> Iterator[str]:
    """One file that is damaged holds up no other."""
    troubles = troubles_with(results, [each.path for each in found])
    if sound := [each for each in found if each.path not in troubles]:
        yield f"Importing {', '.join(each.path.name for each in sound)}"
        yield from import_marks(results, [each.path for each in sound], ())
        _take(results.course, results.now.homework, *sound)
    if troubles:
        raise Refusal("\n".join(troubles.values()))
