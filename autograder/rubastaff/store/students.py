"""Who is who, and who works with whom, kept in the gradebook beside nbgrader's own students."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from nbgrader.api import Gradebook, Student
from sqlalchemy import insert, select

from ..policy.people import Participant, People, Person, is_participant_key, participant_key
from .tables import ALIASES, PAIRS, PARTICIPANTS, SECTIONS


def people_in(gradebook: Gradebook, assignment: str = "") -> People:
    """With an assignment, each is also known by their number in it."""
    participants, aliases = participants_in(gradebook, assignment), defaultdict(list)
    for student, own in participants.items():
        aliases[student].append(participant_key(own.number))
    for student, alias in gradebook.db.execute(select(ALIASES)):
        if not (participants and is_participant_key(alias)):  # earlier releases kept those here, for all assignments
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
        aliases = [alias for alias in dict.fromkeys(person.aliases) if alias and not is_participant_key(alias)]
        db.execute(ALIASES.delete().where(ALIASES.c.alias.in_(aliases)))
        if rows := [{"student_id": person.id, "alias": alias} for alias in aliases]:
            db.execute(insert(ALIASES), rows)
    db.commit()


def listed_partners(gradebook: Gradebook, homework: str) -> dict[str, str]:
    """Each student's partner by the instructor's list; empty if there is no list."""
    pairs = gradebook.db.execute(select(PAIRS.c.one, PAIRS.c.other).filter_by(assignment=homework)).all()
    return {one: other for pair in pairs for one, other in (pair, pair[::-1])}


def list_pairs(gradebook: Gradebook, homework: str, pairs: Iterable[tuple[str, str]]) -> None:
    gradebook.db.execute(PAIRS.delete().filter_by(assignment=homework))
    for one, other in pairs:
        gradebook.db.execute(insert(PAIRS), {"assignment": homework, "one": one, "other": other})
    gradebook.db.commit()


def sections_in(gradebook: Gradebook) -> dict[str, str]:
    """By student."""
    return dict(gradebook.db.execute(select(SECTIONS)).all())


def list_sections(gradebook: Gradebook, sections: Mapping[str, str]) -> None:
    for student, section in sections.items():
        gradebook.db.execute(SECTIONS.delete().filter_by(student_id=student))
        gradebook.db.execute(insert(SECTIONS), {"student_id": student, "section": section})
    gradebook.db.commit()


def participants_in(gradebook: Gradebook, assignment: str) -> dict[str, Participant]:
    rows = gradebook.db.execute(select(PARTICIPANTS).filter_by(assignment=assignment))
    return {
        row.student_id: Participant(row.number, row.team, row.local_time, row.late, bool(row.draft)) for row in rows
    }


def list_participants(gradebook: Gradebook, assignment: str, participants: Mapping[str, Participant]) -> None:
    """A worksheet may cover one group alone, so it replaces only what it speaks of."""
    rows = PARTICIPANTS.delete().filter_by(assignment=assignment)
    for student, own in participants.items():
        gradebook.db.execute(rows.where((PARTICIPANTS.c.student_id == student) | (PARTICIPANTS.c.number == own.number)))
        gradebook.db.execute(insert(PARTICIPANTS), {"assignment": assignment, "student_id": student, **own._asdict()})
    gradebook.db.commit()


def contact_details(gradebook: Gradebook) -> dict[str, dict[str, str | None]]:
    columns = ("last_name", "first_name", "email")
    return {student.id: {column: getattr(student, column) for column in columns} for student in gradebook.students}
