"""Reads whose an entry is from its name. Each LMS has its own pattern."""

import re
from datetime import datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from ..people import People, Person, folder_name, id_key, name_key
from ..uploads import Receipt

_CANVAS = re.compile(r"(?=_(\d+)_(?:(\d+)_(.+)|(text|link)\.html)$)")
_MOODLE = re.compile(r"(?:^|/)([^/]+)_\d+_assignsubmission_([a-z]+)_?[/_](.+)$")
_BLACKBOARD = re.compile(r"(.+)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$")


class Claim(NamedTuple):
    person: Person
    file: str  # empty for Blackboard's receipt
    receipt: Receipt


class Unmatched(Exception):
    """Why an entry belongs to nobody."""


def _one(name: str, people: People) -> Person:
    """With no roster at all, the download's own names become the students."""
    if not people.by_id:
        return Person(folder_name(name))
    found = people.matches(name)
    if len(found) != 1:
        raise Unmatched(
            f"{name} could be {' or '.join(p.id for p in found)}" if found else f"{name} is not on the roster"
        )
    return found[0]


def _canvas(name: str, people: People) -> Claim:
    if re.match(r"(LATE_)?anon_", name):
        raise Unmatched("anonymous grading hides whose it is; turn that off and download again")
    if name.startswith("studenttest_"):
        raise Unmatched("Canvas's test student")
    readings = list(_CANVAS.finditer(name))
    # A name or a file may hold numbers too, as in pair_7_101_9001_hw4.ipynb, so each reading meets the roster.
    possible = [r for r in readings if id_key(r[1]) in people.by_lms_id or not people.by_lms_id]
    if not possible:
        raise Unmatched(f"Canvas id {readings[-1][1]} is not on the roster")

    def owner(reading: re.Match[str]) -> Person:
        return (
            people.by_lms_id.get(id_key(reading[1])) or people.find(reading[1]) or Person(reading[1], lms_id=reading[1])
        )

    def bears_name(reading: re.Match[str]) -> bool:
        person, stem = owner(reading), name[: reading.start()].removesuffix("_LATE")
        return sorted("".join(name_key(stem))) == sorted("".join(name_key(person.last_name + person.first_name)))

    likely = list(filter(bears_name, possible)) or possible
    likely = likely if len(likely) == 1 else [r for r in likely if not re.match(r"\d+_", r[3] or "")]
    if len(likely) != 1:
        raise Unmatched("its numbers fit more than one student; rename it in a folder, and collect that")
    reading = likely[0]
    if reading[4]:
        raise Unmatched(f"{owner(reading).id} handed in a {reading[4]} entry, not a file")
    return Claim(
        owner(reading),
        reading[3],
        Receipt("canvas", late=name[: reading.start()].endswith("_LATE"), number=int(reading[2])),
    )


def _moodle(match: re.Match[str], people: People) -> Claim:
    if match[1] == "Participant":
        raise Unmatched("blind marking hides whose it is; reveal identities and download again")
    person = _one(match[1], people)
    if match[2] != "file":
        raise Unmatched(f"{person.id} handed in {match[2]}, not a file")
    return Claim(person, match[3], Receipt("moodle"))


def _blackboard(match: re.Match[str], people: People) -> Claim:
    # Both the assignment's name and the username may hold underscores.
    words = match[1].split("_")
    endings = ["_".join(words[start:]) for start in range(1, len(words))] or words
    username = next((ending for ending in endings if people.matches(ending)), endings[-1])
    try:
        time = datetime.strptime(match[2], "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        raise Unmatched(f"{match[2]} is not a date and time") from None
    return Claim(_one(username, people), match[3] or "", Receipt("blackboard", local_time=time.isoformat()))


def _plain(path: PurePosixPath, people: People) -> Claim:
    """STUDENT/.../file, STUDENT.ipynb, STUDENT_hw5.ipynb or hw5_STUDENT.ipynb."""
    stem = re.sub(r"(?i)^hw\d[ _-]+|[ _-]+hw\d$", "", path.stem)
    names = [*(part for part in path.parts[:-1] if not re.fullmatch(r"(?i)hw\d", part)), stem]
    name = next((name for name in names if people.matches(name)), names[max(0, len(names) - 2)])
    return Claim(_one(name, people), path.name, Receipt("folder"))


def claim_for(name: str, people: People) -> Claim:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/", name):
        raise Unmatched("its path leads outside the download")
    if any(part.startswith((".", "__MACOSX", "__pycache__")) for part in path.parts) or path.name == "Thumbs.db":
        raise Unmatched("a hidden or system file")
    if moodle := _MOODLE.search(name):
        return _moodle(moodle, people)
    if blackboard := _BLACKBOARD.match(path.name):
        return _blackboard(blackboard, people)
    if _CANVAS.search(path.name) and not any(map(people.matches, path.parts[:-1])):
        return _canvas(path.name, people)
    return _plain(path, people)
