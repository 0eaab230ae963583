"""rubric.toml: the levels and stock comments for each cell that is marked by hand."""

import tomllib
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple, NoReturn

from rubaengine.core.outline import is_default_id
from rubaengine.core.refusal import Refusal

from .folder import Course
from .settings import RUBRIC_FILE, read_toml
from .source import Json, is_marked_by_hand, nbgrader_of, points_of, read_source
from .starter import starter
from .template import filled

LETTERS = "asdfhjklzxvbmertyuiop"  # for stock comments; packet.js has other uses for the rest
MOST_LEVELS = 10
FIELDS = ("title", "levels", "points", "comments")


class Level(NamedTuple):
    key: str
    points: float
    text: str


class Question(NamedTuple):
    cell: str
    title: str
    points: float
    is_task: bool  # is it about the whole hand-in, and not one answer?
    levels: list[Level]
    comments: dict[str, str]  # by key


class Rubric(NamedTuple):
    questions: list[Question]
    signed: bool
    remarks: list[str]

    @property
    def on_code(self) -> Question:
        """The one that takes the comments on lines."""
        return next((question for question in self.questions if question.is_task), self.questions[-1])


def title_for(cell: str) -> str:
    notebook, _, own = cell.rpartition("/")
    title = "Marked by hand" if is_default_id(cell) else own.replace("_", " ").capitalize()
    return f"{title}, in {notebook}" if notebook else title


def _refuse(what: str, wanted: str) -> NoReturn:
    raise Refusal(f"{RUBRIC_FILE}: {what} must be {wanted}. Mend it, or move the file away to use the kit's rubric.")


def _table(document: Json, name: str, known: Collection[str] | None = None) -> Json:
    """Whatever the case of its name and its keys."""
    table: Any = next((value for key, value in document.items() if key.casefold() == name.casefold()), {})
    if not isinstance(table, dict):
        _refuse(name, f"a table, starting with a line like [{name}]")
    for key in table if known else ():
        if known and key.casefold() not in known:
            _refuse(f"{key}, under [{name}],", " or ".join(get_close_matches(key, known, 1) or known))
    return {key.casefold(): value for key, value in table.items()}


def _texts(table: Json, cell: str, field: str, most: int) -> list[str]:
    texts = table.get(field, [])
    if not (isinstance(texts, list) and len(texts) <= most and all(isinstance(text, str) for text in texts)):
        _refuse(f"{cell}.{field}", f'a list of at most {most} texts, like ["Good.", "Weak."]')
    return [text.strip() for text in texts]


def _levels(table: Json, cell: str, most: float) -> list[Level]:
    plain = int(most) + 1 if most == int(most) and most < MOST_LEVELS else 5
    points: Any = table.get("points")
    texts = _texts(table, cell, "levels", MOST_LEVELS) or [""] * (len(points) if isinstance(points, list) else plain)
    if points is None:
        points = [round(most * (1 - n / max(1, len(texts) - 1)), 2) for n in range(len(texts))]
    are_numbers = isinstance(points, list) and all(type(each) in (int, float) and 0 <= each <= most for each in points)
    if not (are_numbers and 0 < len(points) == len(texts) <= MOST_LEVELS):
        _refuse(f"{cell}.points", f"a list with a number from 0 to {most:g} for each level")
    # Where it can be, a level's key is its points.
    are_digits = len(set(points)) == len(points) and set(points) <= set(range(MOST_LEVELS))
    keys = map(int, points) if are_digits else reversed(range(len(points)))
    return [Level(str(key), float(each), text) for key, each, text in zip(keys, points, texts, strict=True)]


def _question(cell: Json, table: Json, letters: Iterator[str]) -> Question:
    name, points = nbgrader_of(cell)["grade_id"], float(points_of(cell) or 0)
    texts = _texts(table, name, "comments", len(LETTERS))
    comments = {key: text for text, key in zip(texts, letters, strict=False)}
    if len(comments) < len(texts):
        _refuse("the number of stock comments", f"at most {len(LETTERS)} for one homework")
    title, is_task = str(table.get("title", title_for(name))), bool(nbgrader_of(cell).get("task"))
    return Question(name, title, points, is_task, _levels(table, name, points), comments)


def read_rubric(course: Course, homework: str) -> Rubric:
    """A course that has none gets the kit's."""
    path, source = course.root / RUBRIC_FILE, read_source(course, homework)
    document = (
        read_toml(path) if path.is_file() else tomllib.loads(filled(RUBRIC_FILE) + starter().tables_for(RUBRIC_FILE))
    )
    if not isinstance(signed := document.get("signed", True), bool):
        _refuse("signed", "true or false")
    questions, remarks, letters = [], [], iter(LETTERS)
    for cell in filter(is_marked_by_hand, source.notebook["cells"]):
        name = nbgrader_of(cell)["grade_id"].rpartition("/")[2]
        general, own = _table(document, name, FIELDS), _table(_table(document, homework), name, FIELDS)
        if "levels" in own:
            general.pop("points", None)
        questions.append(_question(cell, general | own, letters))
        if not general | own:
            remarks.append(f"{RUBRIC_FILE} has no [{name}], so that cell gets points with no words.")
    return Rubric(questions, signed, list(dict.fromkeys(remarks)))
