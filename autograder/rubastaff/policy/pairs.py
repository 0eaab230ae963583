"""Which students handed in the same work as a pair. What is doubtful is flagged, and never guessed at."""

from collections.abc import Mapping

from .deadlines import Classwork
from .facts import Entry
from .people import People, Person


def _named(header: Mapping[str, str], people: People) -> set[str | None]:
    """The two whom a header names; None stands for someone unknown. Empty if it names no partner."""
    if not (header.get("partner_id") or header.get("partner_name")):
        return set()
    fields = (("student_id", "name"), ("partner_id", "partner_name"))
    found = [people.find(header[number] or header[name]) for number, name in fields]
    return {person and person.id for person in found}


def claimed_partners(
    work: Classwork, headers: Mapping[str, Mapping[str, str]]
) -> tuple[dict[str, str], dict[str, str]]:
    """Each student's partner, by the list or else by the headers; and a flag for each claim that is one-sided."""
    if work.partners is None or work.partners:
        return dict(work.partners or {}), {}
    people = People({**{student: Person(student) for student in headers}, **work.people.by_id}.values())
    claims = {student: _named(header, people) for student, header in headers.items()}
    partners, flags = {}, {}
    for student, two in claims.items():
        other = next(iter(two - {student}), None)
        if len(two) == 2 and student in two and other and claims.get(other) == two:
            partners[student] = other
        elif two:
            claimed = " and ".join(
                headers[student][f"{who}name"] or headers[student][key] or "nobody"
                for who, key in (("", "student_id"), ("partner_", "partner_id"))
            )
            flags[student] = f"The header names {claimed}, but no second upload names the same two."
    return partners, flags


def pair_up(work: Classwork, entries: Mapping[str, Entry]) -> tuple[dict[str, str], dict[str, str]]:
    """Each student's partner, where the two share one piece of work; and a flag for each doubtful student."""
    partners, flags = claimed_partners(work, {s: entry.header for s, entry in entries.items()})
    same = {}
    for student, other in partners.items():
        if student in entries and other in entries:
            if entries[student].work == entries[other].work:
                same[student] = other
                if work.work[student].late.share > work.work[other].late.share:
                    flags[student] = (
                        f"This upload is penalised as late, but partner {other}'s identical one came sooner."
                    )
            else:
                flags[student] = f"This upload differs from that of partner {other}. Each was graded on its own."
    return same, flags
