"""Reads whose an entry is from its name. Each LMS has its own pattern."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from ..policy.people import Participant, People, Person, folder_name, id_key, is_a_group, name_key, participant_key
from ..policy.uploads import Receipt
from .dates import local_time_in

_CANVAS = re.compile(r"(?=_(\d+)_(?:(\d+)_(.+)|(text|link)\.html)$)")
_MOODLE = re.compile(r"(?:^|/)([^/]+)_(\d+)_assignsubmission_([a-z]+)_?[/_](.+)$")
_BLACKBOARD = re.compile(r"(.+)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$")
_BRIGHTSPACE = re.compile(r"(?:^|/)(\d+)-\d+ - ([^/]+?) - ([^/]+?\d{4},? \d{1,2}[:_]?\d\d(?:\s[AP]M)?)(?:/| - )(.+)$")
WITH_A_ROSTER = "collect again with --roster"


class Claim(NamedTuple):
    person: Person
    file: str  # empty for Blackboard's receipt
    receipt: Receipt
    team_mates: tuple[Person, ...] = ()  # whose upload it is too


class Unmatched(Exception):
    """Why an entry belongs to nobody."""


class Context(NamedTuple):
    """What one name alone does not tell."""

    people: People
    has_roster: bool = True  # if not, the download's own names become the students
    title_words: int | None = None  # how many words of a Blackboard name are the assignment's
    shared: Collection[str] = ()  # students to whom the names of several senders lead
    participants: Mapping[str, Participant] = {}  # by student
    homeworks: Collection[str] = ()  # the course's, after which no student is named


def _one(name: str, context: Context) -> Person:
    found = context.people.matches(name) or context.people.matches(folder_name(name))
    if not found and not context.has_roster:
        return Person(folder_name(name))
    if len(found) != 1:
        raise Unmatched(
            f"{name} could be {' or '.join(p.id for p in found)}" if found else f"{name} is not on the roster"
        )
    return found[0]


def _by_full_name(name: str, context: Context) -> Person:
    one_word = len(name_key(name)) < 2 and name.isascii()
    if not context.people.matches(name) and (one_word or is_a_group(name) or re.search(r"\d", name)):
        remedy = f"{WITH_A_ROSTER}, and from Moodle give the grading worksheet"
        raise Unmatched(f"{name} looks like a team or a hidden name, not a student; {remedy}")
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
    # A name or a file may hold numbers too, as in pair_7_101_9001_lab1.ipynb, so each reading meets the roster.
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


def _team(name: str, context: Context) -> list[Person]:
    """Some sites put more before a team's name."""
    teams = {own.team: "".join(filter(str.isalnum, own.team.casefold())) for own in context.participants.values()}
    words = re.findall(r"[^\W_]+", name.casefold())
    endings = ["".join(words[n:]) for n in range(len(words))]
    fitting = next((found for ending in endings if (found := [t for t, key in teams.items() if key == ending])), [])
    if len(fitting) > 1 and name not in fitting:
        raise Unmatched(f"{name} could be the team {' or '.join(fitting)}; rename one in Moodle")
    team = name if name in fitting else next(iter(fitting), None)
    return [context.people.by_id[student] for student, own in context.participants.items() if own.team == team]


def _senders(name: str, number: str, context: Context) -> list[Person]:
    """A team's number is not a participant's, though the two may be equal."""
    person = context.people.find(participant_key(number))
    bears_name = person and person.last_name and set(person.name) <= set(name_key(name))
    if not bears_name and (team := _team(name, context)):
        return team
    if person and (bears_name or not any(own.team for own in context.participants.values())):
        return [person]
    return [_by_full_name(name, context)]


def moodle_receipt(own: Participant | None) -> Receipt:
    return Receipt("moodle", late=own.late, local_time=own.local_time, draft=own.draft) if own else Receipt("moodle")


def _moodle(match: re.Match[str], context: Context) -> Claim:
    person, *others = _senders(match[1], match[2], context)
    if match[3] != "file":
        raise Unmatched(f"{person.id} handed in {match[3]}, not a file")
    return Claim(person, match[4], moodle_receipt(context.participants.get(person.id)), tuple(others))


def _brightspace(match: re.Match[str], context: Context) -> Claim:
    if not (time := local_time_in(match[3])):
        raise Unmatched(f"{match[3]} is not a date and time that can be read")
    return Claim(_by_full_name(match[2], context), match[4], Receipt("brightspace", local_time=time))


def moodle_sender(entry: str) -> tuple[str, str] | None:
    """The name and the number."""
    return (found[1], found[2]) if (found := _MOODLE.search(entry)) else None


def brightspace_folder(entry: str) -> str:
    found = _BRIGHTSPACE.search(entry)
    return entry[found.start(1) : found.end(3)] if found else ""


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
    try:
        time = datetime.strptime(match[2], "%Y-%m-%d-%H-%M-%S").isoformat()
    except ValueError:
        raise Unmatched(f"{match[2]} is not a date and time that can be read") from None
    return Claim(_one(username, context), match[3] or "", Receipt("blackboard", local_time=time))


def _plain(path: PurePosixPath, context: Context) -> Claim:
    """STUDENT/.../file, STUDENT.ipynb, STUDENT_lab1.ipynb or lab1_STUDENT.ipynb."""
    homework = f"(?i:{'|'.join(map(re.escape, context.homeworks))})"
    stem = re.sub(rf"^{homework}[ _-]+|[ _-]+{homework}$", "", path.stem)
    names = [*(part for part in path.parts[:-1] if not re.fullmatch(homework, part)), stem]
    name = next((name for name in names if context.people.matches(name)), names[max(0, len(names) - 2)])
    no_work = len(names) == 1 and (path.suffix.lower() not in (".ipynb", ".py", ".zip") or re.fullmatch(homework, stem))
    if not (context.has_roster or context.people.matches(name)) and (no_work or is_a_group(name)):
        raise Unmatched(f"nothing shows that {name} is a student; {WITH_A_ROSTER}")
    return Claim(_one(name, context), path.name, Receipt("folder"))


def context_for(
    names: Collection[str], people: People, has_roster: bool = True, participants: Mapping[str, Participant] = {}
) -> Context:
    """`names` are those of this download's entries, and of the entries that were collected before."""
    context = Context(people, has_roster, _title_words(names, people), participants=participants)
    senders = defaultdict(set)
    for name in names:
        brightspace = _BRIGHTSPACE.search(name)
        if sender := moodle_sender(name) or (brightspace and (brightspace[2], brightspace[1])):
            with suppress(Unmatched):
                senders[_one(sender[0], context).id.casefold()].add((_one(sender[0], context).id, sender[1]))
    return context._replace(shared={student for own in senders.values() if len(own) > 1 for student, _ in own})


def may_be_late(name: str, has_due_date: bool) -> bool:
    """Of an entry that is nobody's."""
    is_timed = _MOODLE.search(name) or _BRIGHTSPACE.search(name) or _BLACKBOARD.search(name)
    return bool(re.search(r"(^|[/_])LATE_", name) or (is_timed and has_due_date))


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


def is_named_by_an_lms(name: str) -> bool:
    base = PurePosixPath(name).name
    return bool(_MOODLE.search(name) or _BRIGHTSPACE.search(name) or _BLACKBOARD.match(base) or _CANVAS.search(base))
