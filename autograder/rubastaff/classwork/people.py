"""The students of a course, and the many ways in which files name them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class Person(NamedTuple):
    id: str  # in nbgrader, and the name of their folder
    first_name: str = ""
    last_name: str = ""
    lms_id: str = ""
    aliases: tuple[str, ...] = ()  # login, student number, email

    @property
    def name(self) -> tuple[str, ...]:
        """As a key. A student who came from a download without a roster may have it only as their id."""
        from_id = name_key(self.id) if re.fullmatch(r"[^\W\d_]+(_[^\W\d_]+)+", self.id) else ()
        return name_key(f"{self.first_name} {self.last_name}") or from_id

    @property
    def label(self) -> str:
        name = f"{self.first_name} {self.last_name}".strip()
        return f"{self.id} ({name})" if name else self.id


def id_key(text: str) -> str:
    """Spreadsheets drop a number's leading zeros, or give it decimals."""
    text = unicodedata.normalize("NFC", text).strip().lstrip("'").casefold()
    number = re.fullmatch(r"0*(\d+)([.,]0+)?", text)
    return number[1] if number else text


def name_key(text: str) -> tuple[str, ...]:
    """The same for "Müller, Jürgen" and "Jurgen Muller"."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return tuple(sorted(re.findall(r"[^\W_]+", re.sub(r"['’.]", "", letters))))


def participant_key(number: str) -> str:
    """Moodle's number for a student in one assignment, as one of their aliases."""
    return f"moodle:{number}"


def folder_name(text: str) -> str:
    """An id that is safe as a folder's name everywhere."""
    return re.sub(r"[^\w@.+-]+", "_", unicodedata.normalize("NFC", text)).strip("._")[:100] or "_"


class People:
    def __init__(self, people: Iterable[Person]) -> None:
        self.by_id = {person.id: person for person in people}
        self.by_lms_id = {id_key(person.lms_id): person for person in self.by_id.values() if person.lms_id}
        self._known_as: dict[object, set[str]] = defaultdict(set)
        for person in self.by_id.values():
            keys = [*map(id_key, (person.id, person.lms_id, *person.aliases))]
            for key in filter(None, (*keys, person.name)):
                self._known_as[key].add(person.id)

    def matches(self, text: str) -> list[Person]:
        """Everyone whom an id, a login or a full name could mean."""
        ids = self._known_as.get(id_key(text)) or self._known_as.get(name_key(text)) or ()
        return [self.by_id[student] for student in sorted(ids)]

    def named(self, name: tuple[str, ...]) -> list[Person]:
        return [self.by_id[student] for student in sorted(self._known_as.get(name, ()))]

    def find(self, text: str) -> Person | None:
        found = self.matches(text)
        return found[0] if len(found) == 1 else None

    def owner_of(self, folder: str) -> str:
        """Whose a folder of this name is. An unknown name is a student of its own."""
        person = self.by_id.get(folder) or self.find(folder)
        return person.id if person else folder

    def label(self, student: str) -> str:
        return self.by_id[student].label if student in self.by_id else student
