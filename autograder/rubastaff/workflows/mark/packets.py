"""`ruba mark`: one page for each marker, which needs no server."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.outline import title_of
from rubaengine.core.refusal import Refusal
from rubaengine.core.words import counted

from ...authoring.plans import full_checks
from ...course.files import on_disk, write_whole
from ...course.rubric import Rubric, read_rubric
from ...pages.comments import MARKUP
from ...pages.rendering import rendered
from ...policy.people import folder_name
from ...policy.standing import Class
from ...store.connection import open_gradebook
from ...store.marks import keys_for
from ...store.notes import Packets, read_note, write_note
from ...store.results import Results
from .exhibits import Exhibit, exhibit
from .marks_file import FORMAT
from .pieces import Piece, Share, among, by_section, pieces_of, with_sample

STATIC = ("code.css", "packet.css", "packet_marks.js", "packet_preview.js", "packet.js")


class Options(NamedTuple):
    markers: Sequence[str]  # none means a packet for each section
    hide_names: bool = False
    sample: int | None = None
    only_unmarked: bool = False
    students: Collection[str] | None = None  # if not everyone


class Screen(NamedTuple):
    key: str
    shown: Exhibit
    is_sample: bool
    is_needed: bool
    is_like_last: bool
    remarks: list[str]


def rubric_to_mark(results: Results) -> Rubric:
    rubric = read_rubric(results.course, results.now.homework)
    if not rubric.questions:
        remedy = "Add a manually graded task or answer to its notebook, if you want one."
        raise Refusal(f"{results.now.homework} has no cell that is marked by hand. {remedy}")
    return rubric


def _marks_so_far(results: Results, piece: Piece, rubric: Rubric) -> list[str]:
    grades = ((question, results.grades[piece.student].get(question.cell)) for question in rubric.questions)
    return [
        f"{question.title} already has {grade.manual:g} of {grade.most:g}"
        + (", given to an earlier upload." if grade.is_earlier else ".")
        for question, grade in grades
        if grade and grade.manual is not None
    ]


def _screens(
    results: Results, share: Share, rubric: Rubric, exhibits: Mapping[str, Exhibit], unnamed: Mapping[str, Exhibit]
) -> list[Screen]:
    """The exhibits are by student, and the `unnamed` ones are of the common sample."""
    screens = [Screen(piece.key, unnamed[piece.student], True, True, False, []) for piece in share.sample]
    copies, last = Counter(piece.code for piece in share.pieces if piece.counts), ""
    for piece in share.pieces:
        code = piece.code if piece.counts else ""
        remarks = [f"{copies[code]} hand-ins in a row have this same code."] if copies[code] > 1 else []
        remarks += _marks_so_far(results, piece, rubric)
        shown = exhibits[piece.student]
        screens.append(Screen(piece.key, shown, False, piece.counts, piece.counts and code == last, remarks))
        last = code
    return screens


def _file_names(shares: Sequence[Share]) -> list[str]:
    names = [folder_name(share.marker) for share in shares]
    earlier = [[other.casefold() for other in names[:n]].count(name.casefold()) for n, name in enumerate(names)]
    return [f"{name}~{n + 1}.html" if n else f"{name}.html" for name, n in zip(names, earlier, strict=True)]


def write_packets(results: Results, out: Path, options: Options) -> list[str]:
    """Returns the lines of a summary."""
    course, homework, rubric = results.course, results.now.homework, rubric_to_mark(results)
    if not (options.markers or results.sections):
        remedy = f"Give a roster that has a Section column: `ruba collect {homework} --roster FILE`. Or use --among."
        raise Refusal(f"No student's section is known. {remedy}")
    checks, reader = full_checks(course, homework), results.reader()
    pieces, exhibits = list[Piece](), dict[str, Exhibit]()
    for piece, work in pieces_of(results.now if options.students is None else results.now.of(options.students), reader):
        if piece.standing.needs_marking or not options.only_unmarked:
            pieces.append(piece)
            exhibits[piece.student] = exhibit(results, piece, work, checks, rubric, options.hide_names)
    if options.only_unmarked and not pieces:
        return ["Everything is marked, so no packet was written."]
    with open_gradebook(course) as gradebook:
        points = {question.cell: question.points for question in rubric.questions}
        keys = keys_for(gradebook, homework, [piece.item for piece in pieces], points)
    pieces = [piece._replace(key=key) for piece, key in zip(pieces, keys, strict=True)]
    if options.hide_names:
        pieces.sort(key=lambda piece: piece.key)  # the roster's order would give them away
    shares = among(pieces, options.markers) if options.markers else by_section(pieces, results.sections)
    lines = [f"Nothing is left for {share.marker}." for share in shares if not share.pieces]
    shares = with_sample([share for share in shares if share.pieces], options.sample)
    sampled = pieces_of(results.now.of({s for share in shares for piece in share.sample for s in piece.item}), reader)
    unnamed = {piece.student: exhibit(results, piece, work, checks, rubric, True) for piece, work in sampled}
    for share, name in zip(shares, _file_names(shares), strict=True):
        screens = _screens(results, share, rubric, exhibits, unnamed)
        about = {"format": FORMAT, "homework": homework, "marker": share.marker, "markup": MARKUP.pattern}
        page = rendered("packet.html", f"Marking {title_of(homework)}", STATIC, screens=screens, rubric=rubric, **about)
        write_whole(out / on_disk(name), page)
        sample = f", and {len(share.sample)} of the common sample" if share.sample else ""
        lines.append(f"Wrote {out / name}: {counted(len(share.pieces), 'hand-in')}{sample}")
    _note_holders(results, shares)
    return [*lines, *rubric.remarks]


def _note_holders(results: Results, shares: Sequence[Share]) -> None:
    course, now = results.course, results.now
    students = ((student, share.marker) for share in shares for piece in share.pieces for student in piece.item)
    new = {student: (marker, _written(now, student)) for student, marker in students}
    write_note(course, now.homework, Packets({**read_note(course, now.homework, Packets).holders, **new}))


def _written(now: Class, student: str) -> str:
    entry = now.standings[student].entry
    return entry.written if entry else ""


def holders_of(results: Results) -> dict[str, str]:
    """By student, the marker whose packet has their work as it is now."""
    now, holders = results.now, read_note(results.course, results.now.homework, Packets).holders
    return {s: marker for s, (marker, work) in holders.items() if s in now.standings and work == _written(now, s)}
