"""What a packet shows of one piece of work."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from mimetypes import guess_type
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from rubaengine.checking.checks import Checks
from rubaengine.core.results import State, Status
from rubaengine.reading.document import Cell
from rubaengine.tutor.clarity import clarity_notes

from ...course.rubric import Rubric, title_for
from ...grader.choosing import files_in
from ...grader.notebook import figures_in
from ...grader.own_work import OwnWork, Passage
from ...pages.code import Line, highlighted
from ...policy.people import Person
from ...store.autograded import read_autograded
from ...store.results import Results
from .pieces import Piece

MOST_PLOTS, LARGEST_PICTURE, LONGEST_TEXT = 2, 5 * 10**6, 10_000
MOST_FIGURES = 12
FOLD_FROM = 3  # given lines in a row
_CITED = re.compile(r"""!\[[^\]\n]*\]\(<?([^)>\n]+?)>?(?: +"[^"\n]*")?\)|<img\b[^>]*?src=["']?([^"'\s>]+)[^>]*>""")
_INLINE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[\w+/=]+", re.A)
LABELS = {
    Status.LATE: "Refused: late, so it scores 0. A mark counts only if it is accepted later.",
    Status.NOT_STARTED: "Not started. There is nothing to mark.",
    Status.GRADER_FAULT: "The grader failed on this one, so it has no automatic result yet.",
}


class Run(NamedTuple):
    lines: list[Line]
    is_folded: bool


class Code(NamedTuple):
    name: str
    runs: list[Run]
    notes: dict[int, list[str]]  # on clarity, by line


class Written(NamedTuple):
    title: str
    text: str
    pictures: list[str]


class Earned(NamedTuple):
    exercise: str
    score: float
    most: float
    why: str  # empty for a pass


class Exhibit(NamedTuple):
    who: str
    label: str
    verdicts: list[Earned]
    written: list[Written]
    code: list[Code]


def name_hider(people: Iterable[Person]) -> Callable[[str], str]:
    """A name counts only with its capital, since a student may be called Max or Card."""
    names = {word for p in people for word in re.findall(r"[^\W\d_]{2,}", p.full_name)}
    ids = {text for p in people for text in (p.id, *p.aliases, p.full_name) if len(text) > 2}
    either = [*(f"(?i:{re.escape(text)})" for text in sorted(ids, key=len, reverse=True)), *map(re.escape, names)]
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(either) or '(?!)'})(?![^\W_])")
    return lambda text: pattern.sub("[name]", text)


def _runs(passage: Passage, lines: Sequence[Line]) -> Iterator[Run]:
    """The def line always shows."""
    head = 1 + getattr(passage.statement.node, "lineno", passage.statement.first) - passage.first
    yield Run(list(lines[:head]), False)
    for is_given, group in groupby(lines[head:], lambda line: line.is_given or line.is_blank):
        run = list(group)
        yield Run(run, is_given and sum(not line.is_blank for line in run) >= FOLD_FROM)


def _code(work: OwnWork, checks: Checks, reworded: Callable[[str], str]) -> Iterator[Code]:
    notes = []
    with suppress(ValueError, RecursionError):  # a huge number or expression, which a marker can see unaided
        notes = clarity_notes(work.hand_in, checks) if work.hand_in else []

    def shown(passage: Passage) -> Code:
        own = [note for note in notes if note.function == passage.name]
        by_line = {note.line: [each.text for each in own if each.line == note.line] for note in own}
        return Code(passage.name, list(_runs(passage, highlighted(passage, reworded))), by_line)

    return (shown(passage) for passage in work.cells or work.passages if passage.name or not all(passage.given))


def _cited(address: str, folder: Path) -> str | None:
    """A picture that stands in the text itself, or in a file that was handed in with it."""
    if _INLINE.fullmatch(address):
        return address
    name = PurePosixPath(unquote(address[:500]).replace("\\", "/")).name.casefold()
    path = next((path for path in files_in(folder) if path.name.casefold() == name), None)
    kind = guess_type(name)[0] or ""
    if path and kind.startswith("image/") and path.stat().st_size <= LARGEST_PICTURE:
        return f"data:{kind};base64,{b64encode(path.read_bytes()).decode()}"
    return None


def _plots_near(answer: Cell, cells: Sequence[Cell]) -> list[str]:
    place = next((n for n, cell in enumerate(cells) if cell.label == answer.label), 0)
    nearest = sorted(range(len(cells)), key=lambda n: abs(n - place))
    return [plot for n in nearest for plot in reversed(cells[n].plots)][:MOST_PLOTS]


def _written(answer: Cell, work: OwnWork, folder: Path) -> tuple[str, list[str]]:
    pictures = list(answer.pictures)

    def replaced(match: re.Match[str]) -> str:
        address = match[1] or match[2]
        found = None if address.startswith("attachment:") else _cited(address, folder)
        pictures.extend(filter(None, [found]))
        is_there = found or (answer.pictures and address.startswith("attachment:"))
        return "[picture]" if is_there else f"[a picture that was not handed in: {address[:80]}]"

    text = _CITED.sub(replaced, answer.source) if answer.kind != "code" else answer.source
    by_name = work.hand_in if work.hand_in and not work.hand_in.outline.in_order else None  # or _figures has them
    plots = _plots_near(answer, by_name.document.cells) if by_name else []
    return text[:LONGEST_TEXT] + ("…" if len(text) > LONGEST_TEXT else ""), [*dict.fromkeys((*pictures, *plots))]


def _verdicts(results: Results, piece: Piece, checks: Checks) -> Iterator[Earned]:
    grades, entry = results.grades[piece.student], piece.standing.entry
    for name, failure in entry.failures.items() if entry and entry.status.was_read else ():
        cells = [cell for cell in checks.cells if cell.id in grades and cell.exercise == name]
        why = (
            ""
            if not failure
            else failure.kind
            if failure.kind == State.NOT_STARTED
            else failure.title or failure.summary
        )
        yield Earned(name, sum(grades[cell.id].score for cell in cells), sum(cell.points for cell in cells), why)


def _figures(results: Results, piece: Piece, checks: Checks) -> list[Written]:
    entry = piece.standing.entry if checks.outline.in_order else None
    notebook = read_autograded(results.course, checks.outline.name, piece.student, entry) if entry else None
    figures = [each for cell in (notebook["cells"] if notebook else ()) for each in figures_in(cell)]
    return [Written("Figures", "As the hand-in drew them in grading.", figures[:MOST_FIGURES])] if figures else []


def exhibit(results: Results, piece: Piece, work: OwnWork, checks: Checks, rubric: Rubric, hidden: bool) -> Exhibit:
    people, status = results.work.people, piece.standing.status
    owners = [people.by_id.get(student, Person(student)) for student in piece.item]
    reworded = name_hider([*owners, *results.named_in_header(piece.student)]) if hidden else str
    label = "" if piece.counts else LABELS.get(status, f"Not graded: {status}. There is nothing to mark.")
    titles, folder = {q.cell: q.title for q in rubric.questions}, results.work.work[piece.student].upload.folder
    answers = {cell.grade_id: _written(cell, work, folder) for cell in work.written}
    blank = {q.cell: ("", list[str]()) for q in rubric.questions if q.cell in checks.outline.written and piece.counts}
    return Exhibit(
        "" if hidden else " and ".join(person.label for person in owners),
        label,
        [each._replace(why=reworded(each.why)) for each in _verdicts(results, piece, checks)],
        [Written(titles.get(n, title_for(n)), reworded(text), shown) for n, (text, shown) in (blank | answers).items()]
        + _figures(results, piece, checks),
        list(_code(work, checks, reworded)),
    )
