"""The marks that were given, and what each packet showed."""

import json
import secrets
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from nbgrader.api import Gradebook
from sqlalchemy import insert, select
from sqlalchemy.engine import Connection

from ..policy.facts import Fate, LineNote, Mark, MarkKind
from .tables import MARKS, PACKED

Item = dict[str, str]  # one piece of work in a packet: a digest of it, for each student whose it is


class Packed(NamedTuple):
    works: Item
    points: Mapping[str, float]  # what each cell was worth, in the first packet that held it


def packed_in(gradebook: Gradebook, homework: str) -> dict[str, Packed]:
    """By key."""
    rows = gradebook.db.execute(select(PACKED).filter_by(assignment=homework))
    return {row.item: Packed(**json.loads(row.record)) for row in rows}


def write_packed(db: Connection, homework: str, key: str, packed: Packed) -> None:
    db.execute(insert(PACKED), {"assignment": homework, "item": key, "record": json.dumps(packed._asdict())})


def keys_for(gradebook: Gradebook, homework: str, items: Sequence[Item], points: Mapping[str, float]) -> list[str]:
    """A key is random, so it gives no name away. The same work keeps its key, and so its marks in a browser."""
    known = {frozenset(packed.works.items()): key for key, packed in packed_in(gradebook, homework).items()}
    keys = []
    for item in items:
        if not (key := known.get(frozenset(item.items()))):
            key = secrets.token_hex(8)
            write_packed(gradebook.db.connection(), homework, key, Packed(item, points))
        keys.append(key)
    gradebook.db.commit()
    return keys


def _mark_from(record: dict[str, Any]) -> Mark:
    mark = Mark(**record)
    return mark._replace(kind=MarkKind(mark.kind), fate=Fate(mark.fate), lines=tuple(map(LineNote._make, mark.lines)))


def marks_in(gradebook: Gradebook, homework: str) -> list[Mark]:
    query = select(MARKS.c.record).filter_by(assignment=homework).order_by(MARKS.c.place)
    return [_mark_from(json.loads(record)) for record in gradebook.db.scalars(query)]


def write_marks(db: Connection, homework: str, marks: Sequence[Mark]) -> None:
    """They replace all that is recorded for the homework."""
    db.execute(MARKS.delete().filter_by(assignment=homework))
    rows = [{"assignment": homework, "place": n, "record": json.dumps(mark._asdict())} for n, mark in enumerate(marks)]
    if rows:
        db.execute(insert(MARKS), rows)
