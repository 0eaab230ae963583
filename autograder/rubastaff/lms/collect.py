"""`ruba collect`: from a download to submitted/, with every entry accounted for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rubaengine.reader.document import MOST_BYTES
from rubaengine.refusal import Refusal
from rubaengine.words import counted

from ..classwork.counting import Deadlines, classwork, hand_in_folders, with_uploaders
from ..classwork.people import People, Person
from ..classwork.uploads import SECRET, TIMESTAMP, Receipt, Upload, kept_in, uploads_in
from ..classwork.versions import keep, open_for_changes, place
from ..course.folder import Course
from ..files import on_disk, write_whole
from ..gradebook.cells import require
from ..gradebook.connection import open_gradebook
from ..gradebook.students import enrol, list_pairs, people_in
from ..marking.folder import NOT_WORK
from .archive import UNREADABLE, Item, opened
from .names import Claim, Context, Unmatched, claim_for, context_for
from .pair_list import read_pairs
from .roster import read_roster
from .sheet import csv_text

PLACED, SUPERSEDED, UNMATCHED = "placed", "superseded", "unmatched"
RECEIPT = "a receipt"  # a reason that needs no remark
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
        newest[claim.receipt.late, _original(claim.file)] = item
    uploads = []
    for attempt in attempts.values():
        files = []
        for item, claim in attempt:
            if not claim.file:
                alone = len(attempt) == 1
                lines.append(
                    Line(
                        item.name,
                        UNMATCHED if alone else PLACED,
                        claim.person.id,
                        RECEIPT + " with no file" * alone,
                    )
                )
            elif claim.receipt.number and newest[claim.receipt.late, _original(claim.file)] is not item:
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
        name = on_disk(_file_name(claim.file))
        while name.casefold() in map(str.casefold, files):
            name = f"_{name}"
        files[name] = content
        entries.append(item.name)
    return files, attempt[-1][1].receipt._replace(entries=tuple(entries))


def _claims(items: Iterable[Item], context: Context, lines: list[Line]) -> dict[Person, list[Claimed]]:
    claims = defaultdict(list)
    for item in items:
        try:
            claim = claim_for(item.name, context)
            if item.is_link or NOT_WORK & set(PurePosixPath(item.name).parts[:-1]):
                raise Unmatched("a link, not a file" if item.is_link else "part of the handout")
            if item.size > MOST_BYTES:
                raise Unmatched(f"{claim.person.id}'s file is over the limit of {MOST_BYTES // 10**6} MB")
            claims[claim.person].append((item, claim))
        except Unmatched as reason:
            lines.append(Line(item.name, UNMATCHED, reason=str(reason)))
    return claims


def _collect_student(folder: Path, student: str, claimed: Sequence[Claimed], deadlines: Deadlines) -> list[Line]:
    lines: list[Line] = []
    uploads = [read for attempt in _attempts(claimed, lines) if (read := _read(attempt, lines))[0]]
    if not uploads:
        return lines
    # A file from a plain folder is a repair of the upload that counts, so it keeps that one's lateness and name.
    before = uploads_in([folder], deadlines.zones) if folder.is_dir() else []
    original = deadlines.counting(student, before).upload if before else None
    open_for_changes(folder)
    new = [(keep(folder, *_as_repair(original, files, receipt)), receipt.entries) for files, receipt in uploads]
    versions = uploads_in([folder], deadlines.zones)
    work = deadlines.counting(student, versions)
    place(folder, work.upload)
    for upload, entries in new:
        if upload == work.upload:
            result, reason = PLACED, work.late.note
        else:
            later = versions.index(upload) > versions.index(work.upload)
            result, reason = SUPERSEDED, "late, so the on-time upload stays" if later else "a later upload counts"
        lines += [Line(entry, result, student, reason) for entry in entries]
    return lines


def _as_repair(original: Upload | None, files: dict[str, bytes], receipt: Receipt) -> tuple[dict[str, bytes], Receipt]:
    if original is None or receipt.lms != "folder" or TIMESTAMP in files:
        return files, receipt
    from_exchange = {name: content for name in (TIMESTAMP, SECRET) if (content := original.exchange_file(name))}
    return files | from_exchange, receipt if original.receipt.lms in ("", "folder") else original.receipt


def _account(course: Course, homework: str, lines: Sequence[Line]) -> list[str]:
    path = course.root / f"collected-{homework}.csv"
    write_whole(path, csv_text([Line._fields, *sorted(lines)]))
    tally = Counter(line.result for line in lines)
    totals = ", ".join(f"{tally[result]} {result}" for result in (PLACED, SUPERSEDED, UNMATCHED))
    odd = [line for line in sorted(lines) if line.result != PLACED or line.reason not in ("", RECEIPT)]
    return [
        f"{len(lines)} {'entry' if len(lines) == 1 else 'entries'}: {totals}. {path.name} lists each.",
        *(f"  {line.result}: {line.entry}: {line.reason}" for line in odd),
    ]


def collect(course: Course, homework: str, download: Path | None, roster: Path | None, pairs: Path | None) -> list[str]:
    """Returns the lines of a summary. The caller holds the course's lock."""
    if not (download or roster or pairs):
        raise Refusal("There is nothing to collect. Give a download, or --roster or --pairs.")
    with opened(download) as items, open_gradebook(course) as gradebook:
        require(course, gradebook, homework)
        known = with_uploaders(course, homework, people_in(gradebook))
        listed = read_roster(roster, known) if roster else None
        people, remarks = (People(listed.people), list(listed.sheet.remarks)) if listed else (known, [])
        # Students who came from an earlier download, and not from a roster, are no reason to refuse others.
        has_roster = bool(listed) or any(person.last_name for person in known.by_id.values())
        folders = hand_in_folders(course, homework, known)
        earlier = [entry for own in folders.values() for f in own for u in kept_in(f) for entry in u.receipt.entries]
        lines: list[Line] = []
        claims = _claims(items, context_for([*earlier, *(item.name for item in items)], people, has_roster), lines)
        everyone = People([*known.by_id.values(), *claims, *people.by_id.values()])
        if pairs and not Deadlines(course, gradebook, homework, everyone).homework.pairs:
            raise Refusal(
                f"{homework} is individual work. To use {pairs}, set pairs = true under [{homework}] in ruba.toml."
            )
        partners, on_pairs = read_pairs(pairs, everyone) if pairs else ([], [])
        if download and not claims:
            first = f" The first, {lines[0].entry}: {lines[0].reason}." if lines else ""
            raise Refusal(f"No entry of {download} belongs to a student.{first} Check the download and --roster.")
        enrol(gradebook, {*claims, *(listed.people if listed else ())})
        if partners:
            list_pairs(gradebook, homework, partners)
        deadlines = Deadlines(course, gradebook, homework, everyone)
        for person, claimed in claims.items():
            folder = folders.get(person.id, [course.folder("submitted", homework, person.id)])[0]
            lines += _collect_student(folder, person.id, claimed, deadlines)
        present = classwork(course, gradebook, homework).work
    absent = [person.label for person in people.by_id.values() if has_roster and person.id not in present]
    return [
        *(_account(course, homework, lines) if download else ()),
        *remarks,
        *on_pairs,
        f"{counted(len(absent), 'student')} handed in nothing" + (": " + ", ".join(absent) if absent else "."),
        f"Next: nbgrader autograde {homework}",
    ]
