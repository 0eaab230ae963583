"""A checkpoint is a set of unfinished work. It is kept and checked apart from submitted/ and from every grade."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rubaengine.core.refusal import Refusal
from rubaengine.core.results import Failure, State, Status

from ..course.files import on_disk, write_whole
from ..course.folder import Course
from ..policy.people import People, folder_name
from .migrations import migrate_checkpoint

RESULTS, FORMAT = "results.json", 2


class Attempt(NamedTuple):
    """How far one upload got."""

    status: Status
    score: float  # automatic points
    most: float
    failures: Mapping[str, Failure | None]  # by exercise
    stamp: str = ""  # of the files and the checks

    @property
    def passed(self) -> list[str]:
        return [name for name, failure in self.failures.items() if not failure]

    @property
    def mistakes(self) -> dict[tuple[str, str], Failure]:
        """The named ones, by exercise and id."""
        failed = ((name, each) for name, each in self.failures.items() if each and each.kind != State.NOT_STARTED)
        return {(name, failure.mistake): failure for name, failure in failed if failure.mistake}


class Checkpoint(NamedTuple):
    homework: str
    name: str
    folder: Path

    @property
    def key(self) -> str:
        return f"{self.homework}/{self.name}"

    def folder_of(self, student: str) -> Path:
        return self.folder / on_disk(student)

    def folders(self, people: People) -> dict[str, list[Path]]:
        return people.by_owner(path for path in sorted(self.folder.glob("[!.]*")) if path.is_dir())

    def _stored(self) -> tuple[int, dict[str, Attempt]]:
        path = self.folder / RESULTS
        try:
            data: Any = json.loads(path.read_bytes()) if path.is_file() else {"place": 0, "students": {}}
            if data.get("format") == 1:
                migrate_checkpoint(data)
            return int(data["place"]), {student: _attempt_from(**own) for student, own in data["students"].items()}
        except (ValueError, TypeError, LookupError, AttributeError):
            remedy = f"Delete it, and run `ruba collect {self.homework} --checkpoint {self.name}`."
            raise Refusal(f"{path} is damaged. {remedy}") from None

    def attempts(self) -> dict[str, Attempt]:
        return self._stored()[1]

    def place(self) -> int:
        """In the order of first collection, from 1. It is 0 until it has been checked."""
        return self._stored()[0]

    def store(self, attempts: Mapping[str, Attempt], place: int) -> None:
        students = {student: _as_json(attempt) for student, attempt in sorted(attempts.items())}
        write_whole(self.folder / RESULTS, json.dumps({"format": FORMAT, "place": place, "students": students}))


def _as_json(attempt: Attempt) -> dict[str, object]:
    fields = "kind", "summary", "title", "hint", "mistake"
    failures = {
        name: own and {field: getattr(own, field) for field in fields} for name, own in attempt.failures.items()
    }
    return attempt._asdict() | {"failures": failures}


def _attempt_from(status: str, score: float, most: float, failures: dict[str, dict[str, str]], stamp: str) -> Attempt:
    own = {name: Failure(**stored) if stored else None for name, stored in failures.items()}  # type: ignore[arg-type]
    return Attempt(Status(status), score, most, own, stamp)


def checkpoints_of(course: Course, homework: str) -> list[Checkpoint]:
    """In the order of collection, but week1 before week2 whenever they came."""
    folders = sorted(path for path in (course.checkpoints / homework).glob("[!.]*") if path.is_dir())
    found = sorted((Checkpoint(homework, path.name, path) for path in folders), key=Checkpoint.place)
    stems = [re.sub(r"\d+", "", each.name) for each in found]
    numbers = [[*map(int, re.findall(r"\d+", each.name))] for each in found]
    return [found[n] for n in sorted(range(len(found)), key=lambda n: (stems.index(stems[n]), numbers[n]))]


def checkpoint_named(course: Course, homework: str, typed: str) -> Checkpoint:
    if not re.fullmatch(r"\w[\w .-]{0,60}", typed.strip()):
        raise Refusal(f"{typed!r:.70} cannot name a checkpoint. Use a few letters and digits, such as week1.")
    name, folder = folder_name(typed), course.checkpoints / homework
    name = next((path.name for path in folder.glob("*") if path.name.casefold() == name.casefold()), name)
    return Checkpoint(homework, name, folder / on_disk(name))
