"""`ruba collect`: from a download to submitted/, with every entry accounted for."""

import json
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from nbgrader.coursedir import CourseDirectory
from rubacheck.reader.document import MOST_BYTES
from rubamazzetto.cards import counted

from ..classwork import Deadlines, hand_in_folders, partners_for
from ..course import folder_of, on_disk, open_gradebook
from ..files import write_whole
from ..marking.folder import NOT_WORK
from ..people import People, Person
from ..problems import Problem
from ..register import enrol, list_pairs, people_in
from ..uploads import RECEIPT, VERSIONS, Receipt, Upload, kept_in, oldest_first, upload_in
from .archive import UNREADABLE, Item, opened
from .names import Claim, Unmatched, claim_for
from .pair_list import read_pairs
from .roster import read_roster
from .sheet import csv_text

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
                        "a receipt" + " with no file" * alone,
                    )
                )
            elif claim.receipt.number and newest[claim.receipt.late, _original(claim.file)] is not item:
                lines.append(Line(item.name, SUPERSEDED, claim.person.id, "a later upload of the same file counts"))
            else:
                files.append((item, claim))
        uploads += [files] if files else []
    return uploads


def _files_of(folder: Path) -> dict[str, bytes]:
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    names = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in names.items() if not name.startswith((RECEIPT, VERSIONS))}


def _keep(folder: Path, files: Mapping[str, bytes], receipt: Receipt) -> Upload:
    """Store an upload among the versions, unless it is there already."""
    kept = kept_in(folder)
    dated = receipt.number or receipt.local_time
    # An undated upload that returns to an earlier state is new again.
    for upload in kept if dated else sorted(kept, key=lambda upload: upload.receipt.sequence)[-1:]:
        if upload.receipt._replace(sequence=0) == receipt._replace(sequence=0) and _files_of(upload.folder) == files:
            return upload
    receipt = receipt._replace(sequence=1 + max((upload.receipt.sequence for upload in kept), default=0))
    partial = folder / VERSIONS / ".partial"
    shutil.rmtree(partial, ignore_errors=True)
    for name, content in {**files, RECEIPT: json.dumps(receipt._asdict()).encode()}.items():
        write_whole(partial / name, content)
    return Upload(partial.rename(partial.with_name(str(receipt.sequence))), receipt)


def _keep_what_is_there(folder: Path) -> None:
    """Files put in the folder by hand or by nbgrader's exchange are a version too."""
    here = upload_in(folder)
    if (files := _files_of(folder)) and files not in (_files_of(upload.folder) for upload in kept_in(folder)):
        _keep(folder, files, here.receipt._replace(sequence=0))


def _place(folder: Path, upload: Upload) -> None:
    if upload_in(folder).receipt == upload.receipt and _files_of(folder):
        return
    for path in folder.iterdir():
        if path.name not in (VERSIONS, RECEIPT):
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    shutil.copytree(upload.folder, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(RECEIPT))
    write_whole(folder / RECEIPT, (upload.folder / RECEIPT).read_bytes())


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


def _claims(items: Iterable[Item], people: People, lines: list[Line]) -> dict[Person, list[Claimed]]:
    claims = defaultdict(list)
    for item in items:
        try:
            claim = claim_for(item.name, people)
            if item.is_link or NOT_WORK & set(PurePosixPath(item.name).parts[:-1]):
                raise Unmatched("a link, not a file" if item.is_link else "part of the handout")
            if item.size > MOST_BYTES:
                raise Unmatched(f"{claim.person.id}'s file is over the limit of {MOST_BYTES // 10**6} MB")
            claims[claim.person].append((item, claim))
        except Unmatched as reason:
            lines.append(Line(item.name, UNMATCHED, reason=str(reason)))
    return claims


def _collect_student(
    folder: Path, students: Sequence[str], claimed: Sequence[Claimed], deadlines: Deadlines
) -> list[Line]:
    lines: list[Line] = []
    uploads = [read for attempt in _attempts(claimed, lines) if (read := _read(attempt, lines))[0]]
    if not uploads:
        return lines
    _keep_what_is_there(folder)
    # A file from a plain folder is a repair of the LMS's upload, so it keeps that one's lateness and name.
    original = upload_in(folder).receipt
    repair = original if original.lms not in ("", "folder") else None
    new = [(_keep(folder, files, repair if repair and r.lms == "folder" else r), r.entries) for files, r in uploads]
    versions = oldest_first(kept_in(folder))
    work = deadlines.counting(students, versions)
    _place(folder, work.upload)
    for upload, entries in new:
        if upload == work.upload:
            result, reason = PLACED, work.late.note
        else:
            later = versions.index(upload) > versions.index(work.upload)
            result, reason = SUPERSEDED, "late, so the on-time upload stays" if later else "a later upload counts"
        lines += [Line(entry, result, students[0], reason) for entry in entries]
    return lines


def collect(course: CourseDirectory, stage: str, download: Path, roster: Path | None, pairs: Path | None) -> list[str]:
    """Returns the lines of a summary. The caller holds the course's lock."""
    with opened(download) as items, open_gradebook(course, needing=stage) as gradebook:
        known = people_in(gradebook)
        # Students who came from an earlier download, and not from a roster, are no reason to refuse others.
        named = known if any(person.last_name for person in known.by_id.values()) else People([])
        people = People(read_roster(roster, known).people) if roster else named
        lines: list[Line] = []
        claims = _claims(items, people, lines)
        everyone = People([*known.by_id.values(), *claims, *people.by_id.values()])
        deadlines = Deadlines(course, gradebook, stage, everyone)
        if pairs and not deadlines.homework.pairs:
            raise Problem(f"{stage} is individual work. To use {pairs}, set pairs = true under [{stage}] in ruba.toml.")
        listed = read_pairs(pairs, everyone) if pairs else None
        if not claims:
            first = f" The first, {lines[0].entry}: {lines[0].reason}." if lines else ""
            raise Problem(f"No entry of {download} belongs to a student.{first} Check the download and --roster.")
        enrol(gradebook, {*claims, *people.by_id.values()})
        if listed is not None:
            list_pairs(gradebook, stage, listed)
        partners = partners_for(deadlines, gradebook, stage) or {}
        for person, claimed in claims.items():
            students = [person.id, partners.get(person.id, person.id)]
            lines += _collect_student(folder_of(course, "submitted", stage, person.id), students, claimed, deadlines)
    account = Path(course.root, f"collected-{stage}.csv")
    write_whole(account, csv_text([Line._fields, *sorted(lines)]))
    present = hand_in_folders(course, stage).keys()
    absent = [p.label for p in people.by_id.values() if p.id not in present and partners.get(p.id) not in present]
    tally = Counter(line.result for line in lines)
    totals = ", ".join(f"{tally[result]} {result}" for result in (PLACED, SUPERSEDED, UNMATCHED))
    return [
        f"{len(lines)} {'entry' if len(lines) == 1 else 'entries'}: {totals}. {account.name} lists each.",
        *(
            f"  {line.result}: {line.entry}: {line.reason}"
            for line in sorted(lines)
            if line.result != PLACED or line.reason not in ("", "a receipt")
        ),
        f"{counted(len(absent), 'student')} handed in nothing" + (": " + ", ".join(absent) if absent else "."),
        f"Next: nbgrader autograde {stage}",
    ]
