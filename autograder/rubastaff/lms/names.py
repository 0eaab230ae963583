"""Reads whose an entry is from its name. Each LMS has its own pattern."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from ..classwork.people import People, Person, folder_name, id_key, name_key, participant_key
from ..classwork.uploads import Receipt

_CANVAS = re.compile(r"(?=_(\d+)_(?:(\d+)_(.+)|(text|link)\.html)$)")
_MOODLE = re.compile(r"(?:^|/)([^/]+)_(\d+)_assignsubmission_([a-z]+)_?[/_](.+)$")
_BLACKBOARD = re.compile(r"(.+)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$")
_BRIGHTSPACE = re.compile(r"(?:^|/)(\d+)-\d+ - ([^/]+?) - ([^/]+?\d{4} \d{1,2}[:_]?\d\d(?: [AP]M)?)(?:/| - )(.+)$")
_GROUP_WORDS = {"team", "group", "pair", "gruppo", "gruppe", "groupe", "grupo", "equipe", "equipo", "squadra", "coppia"}
WITH_A_ROSTER = "collect again with --roster"


class Claim(NamedTuple):
    person: Person
    file: str  # empty for Blackboard's receipt
    receipt: Receipt


class Unmatched(Exception):
    """Why an entry belongs to nobody."""


class Context(NamedTuple):
    """What one name alone does not tell."""

    people: People
    has_roster: bool = True  # if not, the download's own names become the students
    title_words: int | None = None  # how many words of a Blackboard name are the assignment's
    shared: Collection[str] = ()  # students to whom the names of several senders lead


def _one(name: str, context: Context) -> Person:
    found = context.people.matches(name) or context.people.matches(folder_name(name))
    if not found and not context.has_roster:
        return Person(folder_name(name))
    if len(found) != 1:
        raise Unmatched(
            f"{name} could be {' or '.join(p.id for p in found)}" if found else f"{name} is not on the roster"
        )
    return found[0]


def _is_a_group(name: str) -> bool:
    return bool(_GROUP_WORDS & {word.rstrip("0123456789") for word in name_key(name)})


def _by_full_name(name: str, context: Context) -> Person:
    one_word = len(name_key(name)) < 2 and name.isascii()
    if not context.people.matches(name) and (one_word or _is_a_group(name) or re.search(r"\d", name)):
        raise Unmatched(f"{name} looks like a team or a hidden name, not a student; {WITH_A_ROSTER}, or without teams")
    person = _one(name, context)
    if person.id in context.shared:
        raise Unmatched(f"several students are called {name}; put each one's file in a folder named after their login")
    return person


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


def _moodle(match: re.Match[str], context: Context) -> Claim:
    person = context.people.find(participant_key(match[2])) or _by_full_name(match[1], context)
    if match[3] != "file":
        raise Unmatched(f"{person.id} handed in {match[3]}, not a file")
    return Claim(person, match[4], Receipt("moodle"))


def _local_time(text: str, *patterns: str) -> str:
    for pattern in patterns:
        with suppress(ValueError):
            return datetime.strptime(text, pattern).isoformat()
    raise Unmatched(f"{text} is not a date and time that can be read")


def _brightspace(match: re.Match[str], context: Context) -> Claim:
    text = re.sub(r"(\d{1,2})[:_]?(\d\d)((?: [AP]M)?)$", r"\1:\2\3", match[3])
    days = ("%b %d, %Y", "%B %d, %Y", "%d %B, %Y", "%d %B %Y", "%d %b %Y")
    time = _local_time(text, *(f"{day} {clock}" for day in days for clock in ("%I:%M %p", "%H:%M")))
    return Claim(_by_full_name(match[2], context), match[4], Receipt("brightspace", local_time=time))


def _title_words(names: Iterable[str], people: People) -> int | None:
    """Both the assignment's name and a username may hold underscores, but the assignment's is the same throughout."""
    senders = {tuple(found[1].split("_")) for name in names if (found := _BLACKBOARD.match(PurePosixPath(name).name))}
    columns = zip(*(words[:-1] for words in senders), strict=False)
    shared = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
    numbered = next(
        (n for n, word in enumerate(shared, 1) if re.search(r"(?i)(hw|work|assignment|^)\s?\d+\b", word)), 0
    )
    # One sender's name cannot show where the title ends, so a title with a number is taken to end there.
    cuts = [numbered] if numbered and len(senders) == 1 else range(numbered or 1, len(shared) + 1)
    known = {cut: sum(bool(people.matches("_".join(words[cut:]))) for words in senders) for cut in cuts}
    return max(known, key=known.__getitem__) if any(known.values()) else max(known, default=None)


def _blackboard(match: re.Match[str], context: Context) -> Claim:
    words = match[1].split("_")
    username = "_".join(words[min(len(words) - 1, context.title_words or 1) :])
    receipt = Receipt("blackboard", local_time=_local_time(match[2], "%Y-%m-%d-%H-%M-%S"))
    return Claim(_one(username, context), match[3] or "", receipt)


def _plain(path: PurePosixPath, context: Context) -> Claim:
    """STUDENT/.../file, STUDENT.ipynb, STUDENT_hw5.ipynb or hw5_STUDENT.ipynb."""
    stem = re.sub(r"(?i)^hw\d[ _-]+|[ _-]+hw\d$", "", path.stem)
    names = [*(part for part in path.parts[:-1] if not re.fullmatch(r"(?i)hw\d", part)), stem]
    name = next((name for name in names if context.people.matches(name)), names[max(0, len(names) - 2)])
    no_work = len(names) == 1 and (path.suffix.lower() not in (".ipynb", ".py") or re.fullmatch(r"(?i)hw\d", stem))
    if not (context.has_roster or context.people.matches(name)) and (no_work or _is_a_group(name)):
        raise Unmatched(f"nothing shows that {name} is a student; {WITH_A_ROSTER}")
    return Claim(_one(name, context), path.name, Receipt("folder"))


def context_for(names: Collection[str], people: People, has_roster: bool = True) -> Context:
    """`names` are those of this download's entries, and of the entries that were collected before."""
    context = Context(people, has_roster, _title_words(names, people))
    senders = defaultdict(set)
    for name in names:
        moodle, brightspace = _MOODLE.search(name), _BRIGHTSPACE.search(name)
        sender = (moodle[1], moodle[2]) if moodle else (brightspace[2], brightspace[1]) if brightspace else None
        if sender:
            with suppress(Unmatched):
                senders[_one(sender[0], context).id.casefold()].add((_one(sender[0], context).id, sender[1]))
    return context._replace(shared={student for own in senders.values() if len(own) > 1 for student, _ in own})


def claim_for(name: str, context: Context) -> Claim:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/", name):
        raise Unmatched("its path leads outside the download")
    if any(part.startswith((".", "__MACOSX", "__pycache__")) for part in path.parts) or path.name == "Thumbs.db":
        raise Unmatched("a hidden or system file")
    if moodle := _MOODLE.search(name):
        return _moodle(moodle, context)
    if blackboard := _BLACKBOARD.match(path.name):
        return _blackboard(blackboard, context)
    if brightspace := _BRIGHTSPACE.search(name):
        return _brightspace(brightspace, context)
    if _CANVAS.search(path.name) and not any(map(context.people.matches, path.parts[:-1])):
        return _canvas(path.name, context.people if context.has_roster else People([]))
    return _plain(path, context)
