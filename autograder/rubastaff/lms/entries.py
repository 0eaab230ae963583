"""From the entries of a download to each student's uploads, with a line that says what became of each entry."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rubaengine.reading.document import MOST_BYTES

from ..course.files import csv_text, on_disk, write_whole
from ..grader.choosing import NOT_WORK
from ..policy.people import Person
from ..policy.uploads import Receipt
from .archive import UNREADABLE, Item, work_inside
from .names import Claim, Context, Unmatched, claim_for

PLACED, SUPERSEDED, UNMATCHED = "placed", "superseded", "unmatched"
Claimed = tuple[Item, Claim]


class Line(NamedTuple):
    entry: str
    result: str
    student: str = ""
    reason: str = ""


def _file_name(name: str) -> str:
    path = PurePosixPath(re.sub(r'[\x00-\x1f<>:"|?*]', "_", name).lstrip(". ") or "file")
    return path.stem.lstrip(".").encode()[:150].decode(errors="ignore") + path.suffix[:12]


def _original(name: str) -> str:
    """Canvas adds -1, -2, ... or a UUID to a file name that the student has used before."""
    path = PurePosixPath(name)
    return re.sub(r"(-\d+|-[0-9a-f-]{36})+$", "", path.stem) + path.suffix


def _attempts(claimed: Sequence[Claimed], lines: list[Line]) -> list[list[Claimed]]:
    """One student's entries, grouped into uploads."""
    attempts: dict[object, list[Claimed]] = defaultdict(list)
    newest = {}
    for item, claim in sorted(claimed, key=lambda pair: pair[1].receipt.number or 0):
        attempts[claim.receipt._replace(number=None)].append((item, claim))
        newest[claim.receipt.timing, _original(claim.file)] = item
    uploads = []
    for attempt in attempts.values():
        files = []
        for item, claim in attempt:
            if not claim.file and len(attempt) == 1:
                lines.append(Line(item.name, UNMATCHED, claim.person.id, "a receipt with no file"))
            elif not claim.file:
                lines.append(Line(item.name, PLACED, claim.person.id))
            elif claim.receipt.number and newest[claim.receipt.timing, _original(claim.file)] is not item:
                lines.append(Line(item.name, SUPERSEDED, claim.person.id, "a later upload of the same file counts"))
            else:
                files.append((item, claim))
        uploads += [files] if files else []
    return uploads


def _read(attempt: Sequence[Claimed], lines: list[Line]) -> tuple[dict[str, bytes], Receipt]:
    files: dict[str, bytes] = {}
    entries = []
    for item, claim in attempt:
        try:
            content = item.read()
        except UNREADABLE:
            lines.append(Line(item.name, UNMATCHED, claim.person.id, "it is damaged or encrypted; download it again"))
            continue
        inside, trouble = work_inside(content) if claim.file.lower().endswith(".zip") else ([], "")
        if trouble:
            lines.append(Line(item.name, PLACED, claim.person.id, f"it was not unpacked: {trouble}"))
        for file, data in ((claim.file, content), *inside):
            name = on_disk(_file_name(file))
            while name.casefold() in map(str.casefold, files):
                name = f"_{name}"
            files[name] = data
        entries.append(item.name)
    return files, attempt[-1][1].receipt._replace(entries=tuple(entries))


def uploads_from(claimed: Sequence[Claimed], lines: list[Line]) -> list[tuple[dict[str, bytes], Receipt]]:
    return [read for attempt in _attempts(claimed, lines) if (read := _read(attempt, lines))[0]]


def claims_in(items: Iterable[Item], context: Context, lines: list[Line]) -> dict[Person, list[Claimed]]:
    claims = defaultdict(list)
    for item in items:
        try:
            claim = claim_for(item.name, context)
            claim = claim._replace(receipt=claim.receipt._replace(local_time=item.time)) if item.time else claim
            if item.is_link or NOT_WORK & set(PurePosixPath(item.name).parts[:-1]):
                raise Unmatched("a link, not a file" if item.is_link else "part of the handout")
            if item.size > MOST_BYTES:
                raise Unmatched(f"{claim.person.id}'s file is over the limit of {MOST_BYTES // 10**6} MB")
            for person in (claim.person, *claim.team_mates):
                claims[person].append((item, claim._replace(person=person)))
        except Unmatched as reason:
            lines.append(Line(item.name, UNMATCHED, reason=str(reason)))
    return claims


def _one_for_each(lines: Iterable[Line]) -> list[Line]:
    """A team's entry has a line for each member."""
    groups = defaultdict(list)
    for line in sorted(lines):
        groups[line.entry, line.result].append(line)
    return [
        Line(
            *key,
            " ".join(dict.fromkeys(line.student for line in own)),
            "; ".join(dict.fromkeys(line.reason for line in own if line.reason)),
        )
        for key, own in groups.items()
    ]


def account(path: Path, lines: Sequence[Line]) -> list[str]:
    """Writes every line to a file, and returns those that are worth a look."""
    lines = _one_for_each(lines)
    write_whole(path, csv_text([Line._fields, *lines]))
    tally = Counter(line.result for line in lines)
    totals = ", ".join(f"{tally[result]} {result}" for result in (PLACED, SUPERSEDED, UNMATCHED))
    odd = [line for line in lines if line.result != PLACED or line.reason]
    return [
        f"{len(lines)} {'entry' if len(lines) == 1 else 'entries'}: {totals}. {path.name} lists each.",
        *(f"  {line.result}: {line.entry}: {line.reason}" for line in odd),
    ]
