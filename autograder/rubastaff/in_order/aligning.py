"""From the files that a student handed in to the notebooks that are run: their cells, with the course's tests."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import PurePosixPath
from typing import NamedTuple

from rubaengine.core.results import Status
from rubaengine.reading.document import NOTICE, SKIP, Cell, Document, Unreadable
from rubaengine.reading.statements import statements

from ..course.source import Json, full_id, is_locked, is_test, nbgrader_of, points_of, split

MOST_NAMED = 5


class Assembled(NamedTuple):
    notebooks: dict[str, list[Cell]]  # by name, with each id as the whole homework knows it. A missing one is empty.
    document: Document  # all of them as one
    flags: tuple[str, ...] = ()


def _id(cell: Json) -> str:
    return str(nbgrader_of(cell).get("grade_id", ""))


def _gap(place: int, places: Sequence[int | None]) -> range:
    """The student's own cells that stand between this one's neighbours."""
    end = next((n for n, other in enumerate(places) if other is not None and other > place), len(places))
    return range(max((n + 1 for n, other in enumerate(places[:end]) if other is not None), default=0), end)


def _places(course: Sequence[Json], cells: Sequence[Cell]) -> list[int | None]:
    """Which of the course's cells each is: by its id, the last that has it; or else by its text and its place."""
    by_id = {_id(cell): n for n, cell in enumerate(course) if _id(cell)}
    last = {by_id[cell.grade_id]: n for n, cell in enumerate(cells) if cell.grade_id in by_id}
    places: list[int | None] = [None] * len(cells)
    for place, n in last.items():
        places[n] = place
    ours = [n if n in last else cell["source"].strip() for n, cell in enumerate(course)]
    theirs = [cell.source.strip() if place is None else place for cell, place in zip(cells, places, strict=True)]
    for place, start, size in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
        places[start : start + size] = range(place, place + size)
    # An answer cell that has lost its id is the first of its kind that stands where it stood.
    for place in (n for n, cell in enumerate(course) if nbgrader_of(cell).get("solution") and n not in places):
        fitting = (n for n in _gap(place, places) if cells[n].kind == course[place]["cell_type"])
        if (
            found := next((n for n in fitting if cells[n].source.strip() and not cells[n].is_notice), None)
        ) is not None:
            places[found] = place
    return places


def _as_given(cell: Json, number: int) -> Cell:
    label = f"the course's cell {_id(cell) or number + 1}"
    own = Cell(cell["cell_type"], cell["source"], label, _id(cell), is_test(cell), is_notice=NOTICE in cell["metadata"])
    is_skipped = SKIP in cell["metadata"].get("tags", ())
    return own._replace(is_answer=bool(nbgrader_of(cell).get("solution")), is_skipped=is_skipped)


def _aligned(course: Sequence[Json], cells: Sequence[Cell], mended: list[str]) -> list[Cell]:
    places, aligned = _places(course, cells), []
    for cell, place in zip(cells, places, strict=True):
        given = Cell(cell.kind, "", "") if place is None else _as_given(course[place], place)
        if place is not None and is_locked(course[place]):
            mended += [given.grade_id] if cell.source.strip() != given.source.strip() and given.kind == "code" else []
            aligned.append(given)
        else:
            aligned.append(
                cell._replace(kind=given.kind, grade_id=given.grade_id, is_test=False, is_answer=given.is_answer)
            )
    for place, own in enumerate(course):
        if place not in places and is_locked(own) and own["cell_type"] == "code":
            gap = _gap(place, places)
            at = gap.stop if is_test(own) else gap.start  # a test comes after whatever may be its answer
            aligned.insert(at, _as_given(own, place))
            places.insert(at, place)
            mended.append(_id(own))
    return aligned


def _round_a_script(course: Sequence[Json], script: Cell) -> list[Cell]:
    """It takes the place of the first answer cell, and the course's other code runs as it would."""
    given = [_as_given(cell, n) for n, cell in enumerate(course) if cell["cell_type"] == "code"]
    first = next((cell for cell in given if cell.is_answer), None)
    own = script._replace(grade_id=first.grade_id if first else "", is_answer=True)
    cells = [own if cell is first else cell for cell in given if cell is first or not cell.is_answer]
    return cells if first else [own, *cells]


def statement_by_statement(script: Cell) -> Iterator[Cell]:
    """A .py file is run a statement at a time, so that one which fails costs only what depends on it."""
    for own in {(each.first, each.last): each for each in statements(script, [])}.values():
        yield script._replace(source=own.text, label=f"{script.label} from line {own.first}")


def _likeness(course: Sequence[Json], document: Document) -> int:
    ids, texts = {cell.grade_id for cell in document.cells}, {cell.source.strip() for cell in document.cells}
    return sum((bool(_id(cell)) and _id(cell) in ids) + (cell["source"].strip() in texts) for cell in course)


def _home(document: Document, notebooks: Mapping[str, Sequence[Json]]) -> str | None:
    """Which of the course's notebooks it grew from."""
    stem, ids = PurePosixPath(document.name).stem, {cell.grade_id for cell in document.cells} - {""}
    best = max(notebooks, key=lambda name: (_likeness(notebooks[name], document), name == stem))
    if ids and ids.isdisjoint(map(_id, notebooks[best])) and any(map(_id, notebooks[best])):
        return None
    return best if _likeness(notebooks[best], document) or best == stem or len(notebooks) == 1 else None


def _answers(course: Sequence[Json], document: Document) -> list[Cell]:
    given = {"", *(cell["source"].strip() for cell in course)}
    return [cell for cell in document.cells if not (cell.is_test or cell.is_notice or cell.source.strip() in given)]


def _chosen(name: str, course: Sequence[Json], own: Sequence[Document], flags: list[str]) -> Document:
    def rank(document: Document) -> tuple[object, ...]:
        started = {cell.grade_id for cell in _answers(course, document)}
        return len(started), document.name == f"{name}.ipynb", document.name

    chosen, texts = max(own, key=rank), {each: [cell.source for cell in _answers(course, each)] for each in own}
    if others := [each.name for each in own if texts[each] not in ([], texts[chosen])]:
        flags.append(f"{', '.join(others)} and {chosen.name} hold different answers. {chosen.name} was graded.")
    if chosen.is_notebook and 3 * _likeness(course, chosen) < len(course):
        flags.append(f"{chosen.name} has few of the cells of {name}.ipynb. Is it the right file?")
    return chosen


def _cells_of(name: str, course: Sequence[Json], document: Document, notes: list[str]) -> list[Cell]:
    mended = list[str]()
    cells = (
        _aligned(course, document.cells, mended) if document.is_notebook else _round_a_script(course, document.cells[0])
    )
    notes += document.notes
    if document.name != f"{name}.ipynb":
        notes.append(f"{document.name} was graded as {name}.ipynb.")
    if mended:
        notes.append(
            f"Given cells are missing or changed ({', '.join(mended[:MOST_NAMED])}). The course's own were used."
        )
    return cells


def assembled(documents: Sequence[Document], template: Json, homework: str) -> Assembled:
    """`template` is the homework as students get it, and stands for no documents. A .py file is a last resort."""
    course = {name: notebook["cells"] for name, notebook in split(template, homework).items()}
    homes = {each: _home(each, course) for each in documents if each.is_notebook}
    scripts = [] if any(homes.values()) else [each for each in documents if not each.is_notebook]
    if documents and not (scripts or any(homes.values())):
        wanted = " and ".join(f"{name}.ipynb" for name in course)
        raise Unreadable(Status.WRONG_HOMEWORK, f"{documents[0].name} is no part of {homework}. Hand in {wanted}.")
    notebooks, notes, flags = dict[str, list[Cell]](), list[str](), list[str]()
    for name, given in course.items():
        own = [each for each, home in homes.items() if home == name]
        own = own or [each for each in scripts if PurePosixPath(each.name).stem not in course.keys() - {name}]
        if own:
            cells = _cells_of(name, given, _chosen(name, given, own, flags), notes)
        else:
            cells = [] if documents else [_as_given(cell, n) for n, cell in enumerate(given)]
        if not cells and any(map(points_of, given)):
            flags.append(f"{name}.ipynb is not in the hand-in, so it earns nothing.")
        lead = f"{name}.ipynb, " if len(course) > 1 else ""
        notebooks[name] = [
            cell._replace(grade_id=cell.grade_id and full_id(homework, name, cell.grade_id), label=lead + cell.label)
            for cell in cells
        ]
    everything = tuple(cell for cells in notebooks.values() for cell in cells)
    return Assembled(notebooks, Document(f"{homework}.ipynb", everything, not scripts, tuple(notes)), tuple(flags))
