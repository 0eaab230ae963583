"""Who is who, and who works with whom, kept in the gradebook beside nbgrader's own students."""

from collections import defaultdict
from collections.abc import Iterable

from nbgrader.api import Gradebook, Student
from sqlalchemy import Column, MetaData, String, Table, insert, select

from ..classwork.people import People, Person

_TABLES = MetaData()
ALIASES = Table("ruba_alias", _TABLES, Column("student_id", String(128), index=True), Column("alias", String(256)))
PAIRS = Table("ruba_pair", _TABLES, *(Column(name, String(128)) for name in ("assignment", "one", "other")))


def people_in(gradebook: Gradebook) -> People:
    _TABLES.create_all(gradebook.engine)
    aliases = defaultdict(list)
    for student, alias in gradebook.db.execute(select(ALIASES)):
        aliases[student].append(alias)
    columns = (Student.id, Student.first_name, Student.last_name, Student.lms_user_id, Student.email)
    return People(
        Person(student, first or "", last or "", lms_id or "", (*aliases[student], email or ""))
        for student, first, last, lms_id, email in gradebook.db.execute(select(*columns))
    )


def enrol(gradebook: Gradebook, people: Iterable[Person]) -> None:
    db = gradebook.db
    for person in people:
        known = {"first_name": person.first_name, "last_name": person.last_name, "lms_user_id": person.lms_id}
        db.merge(Student(id=person.id, **{column: value for column, value in known.items() if value}))
        # What earlier rosters called them still holds, unless it is now somebody else's.
        db.execute(ALIASES.delete().where(ALIASES.c.alias.in_(person.aliases)))
        if rows := [{"student_id": person.id, "alias": alias} for alias in dict.fromkeys(person.aliases) if alias]:
            db.execute(insert(ALIASES), rows)
    db.commit()


def listed_partners(gradebook: Gradebook, homework: str) -> dict[str, str]:
    """Each student's partner by the instructor's list; empty if there is no list."""
    _TABLES.create_all(gradebook.engine)
    pairs = gradebook.db.execute(select(PAIRS.c.one, PAIRS.c.other).filter_by(assignment=homework)).all()
    return {one: other for pair in pairs for one, other in (pair, pair[::-1])}


def list_pairs(gradebook: Gradebook, homework: str, pairs: Iterable[tuple[str, str]]) -> None:
    gradebook.db.execute(PAIRS.delete().filter_by(assignment=homework))
    for one, other in pairs:
        gradebook.db.execute(insert(PAIRS), {"assignment": homework, "one": one, "other": other})
    gradebook.db.commit()


def contact_details(gradebook: Gradebook) -> dict[str, dict[str, str | None]]:
    columns = ("last_name", "first_name", "email")
    return {student.id: {column: getattr(student, column) for column in columns} for student in gradebook.students}
