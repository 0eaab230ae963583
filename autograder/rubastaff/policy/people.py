"""The students of a course, and the many ways in which files name them."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from rubaengine.core.refusal import Refusal

NO_SECTION = "no section"
_GROUP_WORDS = {"team", "group", "pair", "gruppo", "gruppe", "groupe", "grupo", "equipe", "equipo", "squadra", "coppia"}


class Person(NamedTuple):
    id: str  # in nbgrader, and the name of their folder
    first_name: str = ""
    last_name: str = ""
    lms_id: str = ""
    aliases: tuple[str, ...] = ()  # login, student number, email

    @property
    def name(self) -> tuple[str, ...]:
        """As a key. A student who came from a download without a roster may have it only as their id."""
        from_id = name_key(self.id) if re.fullmatch(r"[^\W\d_]+([_.-]+[^\W\d_]+)+", self.id) and "_" in self.id else ()
        return name_key(self.full_name) or from_id

    @property
    def is_hidden(self) -> bool:
        return self.id.startswith(hidden_id("")) and not self.last_name

    @property
    def full_name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def label(self) -> str:
        return f"{self.id} ({self.full_name})" if self.full_name else self.id


class Participant(NamedTuple):
    """What Moodle's worksheet says of one student in one assignment."""

    number: str
    team: str = ""
    local_time: str = ""  # of their last upload
    late: bool = False
    draft: bool = False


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


def is_participant_key(alias: str) -> bool:
    return alias.startswith(participant_key(""))


def hidden_id(number: str) -> str:
    """The id of a student whom blind marking shows only by that number."""
    return f"participant_{number}"


def is_a_group(name: str) -> bool:
    return bool(_GROUP_WORDS & {word.rstrip("0123456789") for word in name_key(name)})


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

    def by_owner(self, folders: Iterable[Path]) -> dict[str, list[Path]]:
        """Folders that bear students' names. Whatever the locale, names on disk are UTF-8."""
        owned = defaultdict(list)
        for folder in folders:
            owned[self.owner_of(os.fsencode(folder.name).decode("utf-8", "replace"))].append(folder)
        return dict(owned)

    def called(self, text: str) -> Person:
        """The one student whom a command's argument means."""
        found = [self.by_id[text]] if text in self.by_id else self.matches(text)
        if len(found) == 1:
            return found[0]
        near = [self.by_id[student] for student in get_close_matches(text, self.by_id, 3)]
        near += [person for person in self.by_id.values() if set(name_key(text)) & set(person.name)]
        choices = " or ".join(dict.fromkeys(person.label for person in (found or near)[:6]))
        cause = f"{text} could be several students" if found else f"This course has no student called {text}"
        raise Refusal(
            f"{cause}. Give a login, an id or a full name." + (f" Did you mean {choices}?" if choices else "")
        )

    def label(self, student: str) -> str:
        return self.by_id[student].label if student in self.by_id else student
