"""Which of a new roster's students the course already knows, perhaps by another name."""

from collections import Counter
from collections.abc import Sequence

from .people import People, Person, folder_name, id_key, is_participant_key, name_key


def _kinds(person: Person) -> dict[str, set[str]]:
    """A person's identifiers by kind, since only two of one kind can contradict each other."""
    kinds = {"lms": {id_key(person.lms_id)} - {""}}
    for key in (id_key(alias) for alias in person.aliases if alias and not is_participant_key(alias)):
        kinds.setdefault("email" if "@" in key else "number" if key.isdigit() else "login", set()).add(key)
    return kinds


def _earlier(person: Person, known: People) -> Person | None:
    """The student whom an earlier roster, or a folder, knew by another login, address or spelling."""
    if found := known.by_lms_id.get(id_key(person.lms_id)):
        return found
    mine = _kinds(person)

    def differs(other: Person, *kinds: str) -> bool:
        theirs = _kinds(other)
        return any(mine.get(kind) and theirs.get(kind) and not mine[kind] & theirs[kind] for kind in kinds)

    keys = [key for key in (*person.aliases, person.lms_id) if key]
    sharing = [other for key in keys for other in known.matches(key) if not differs(other, "lms")]
    named = known.named(person.name) or known.named(name_key(folder_name(person.full_name)))
    namesakes = [other for other in named if not differs(other, "lms", "email", "number", "login")]
    return next(iter(sharing), namesakes[0] if len(namesakes) == 1 else None)


def _still_hidden(person: Person, other: Person | None, known: People) -> Person | None:
    """Work that was collected blind stays under its number, even if its author turns out to be known already."""
    numbers = [alias for alias in person.aliases if is_participant_key(alias)]
    return next((each for key in numbers for each in known.matches(key) if each != other and each.is_hidden), None)


def as_known(people: Sequence[Person | None], known: People) -> list[Person | None]:
    """A student keeps the id that their work is filed under. One that two rows could claim goes to neither."""
    earlier = [person and _earlier(person, known) for person in people]
    claims = Counter(other.id for other in earlier if other)
    taken = {person.id for person in people if person}

    def filed(person: Person, other: Person | None) -> Person:
        if other and not person.full_name:  # Brightspace's grade file need not have names
            person = person._replace(first_name=other.first_name, last_name=other.last_name)
        is_free = other and claims[other.id] == 1 and other.id not in taken
        return _still_hidden(person, other, known) or (person._replace(id=other.id) if other and is_free else person)

    return [person and filed(person, other) for person, other in zip(people, earlier, strict=True)]
