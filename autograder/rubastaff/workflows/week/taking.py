"""Takes in what is new in a folder of downloads. Where two files could be meant, it takes neither."""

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


def grade_file_of(course: Course, homework: str) -> Path:
    """A copy of the last one that was taken, so that the folder of downloads can be tidied."""
    return folder_of(course, homework) / "grade-file"


def _take(course: Course, homework: str, *found: Found) -> None:
    """The rivals of a file that is taken are settled with it."""
    week, digests = read_note(course, homework, Week), {each.digest for each in found}
    lost = [digest for rivals in week.rivals if digests.intersection(rivals) for digest in rivals]
    undecided = [rivals for rivals in week.rivals if digests.isdisjoint(rivals)]
    write_note(course, homework, week._replace(taken=sorted({*week.taken, *digests, *lost}), rivals=undecided))


def _doubt(course: Course, homework: str, found: Sequence[Found], what: str) -> str:
    week, digests = read_note(course, homework, Week), sorted(each.digest for each in found)
    write_note(course, homework, week._replace(rivals=[*(each for each in week.rivals if each != digests), digests]))
    names = " and ".join(sorted(str(each.path) for each in found))
    return (
        f"{names} could each be {what} of {homework}, so {'none' if found[2:] else 'neither'} was taken. "
        f"Move the wrong one away, or name the right one: `ruba week {homework} FOLDER FILE`."
    )


def _named(found: list[Found], places: Sequence[Path]) -> list[Found]:
    """One that was asked for by name goes before any that only lies in a folder."""
    return [each for each in found if any(each.path.samefile(place) for place in places)] or found


def _new_rosters(finder: Finder, week: Week, entries: Sequence[str], places: Sequence[Path]) -> list[Found]:
    """A grade file goes before a plain list, and a fresh one before one that served an earlier homework."""
    course, homework = finder.course, finder.homework
    found = _named([each for each in finder.rosters(entries) if each.digest not in week.taken], places)
    earlier = {digest for name in course.assignments() for digest in read_note(course, name, Week).taken}
    ranks = {e.digest: (not finder.is_a_grade_file(e, week.column), e.digest in earlier) for e in found}
    if grade_file_of(course, homework).exists():
        return [each for each in found if not any(ranks[each.digest])]
    return [each for each in found if ranks[each.digest] == min(ranks.values())]


def take_hand_ins(results: Results, finder: Finder, places: Sequence[Path]) -> Iterator[str]:
    """Yields the lines of a summary, and then raises any doubt."""
    course, homework = results.course, results.now.homework
    week, doubts = read_note(course, homework, Week), list[str]()
    collected = [entry for own in results.facts.uploads.values() for each in own for entry in each.receipt.entries]
    downloads = _named(finder.downloads(week.taken), places)
    rosters = _new_rosters(finder, week, downloads[0].entries if downloads else collected, places)
    yield from finder.remarks
    doubts += [_doubt(course, homework, downloads, "the download")] if downloads[1:] else []
    doubts += [_doubt(course, homework, rosters, "the roster")] if rosters[1:] else []
    # A download is read by its roster. One that is known will do, but only Moodle's own has that download's times.
    is_moodles = any(moodle_sender(entry) for each in downloads for entry in each.entries)
    if downloads[1:] or (rosters[1:] and (is_moodles or not finder.has_roster)):
        downloads, rosters = [], []
    rosters = [] if rosters[1:] else rosters
    if chosen := [*downloads, *rosters]:
        download, roster = (own[0].path if own else None for own in (downloads, rosters))
        hide(course, *(each.path for each in chosen))
        yield f"Collecting {' with '.join(str(each.path) for each in chosen)}"
        yield from collect(course, homework, download, roster, None)
        if roster and (rosters[0].roster and rosters[0].roster.is_from_an_lms):
            write_whole(grade_file_of(course, homework), roster.read_bytes())
        _take(course, homework, *chosen)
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
