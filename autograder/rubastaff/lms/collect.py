"""`ruba collect`: from a download to submitted/, or to a checkpoint, with every entry accounted for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from rubaengine.refusal import Refusal
from rubaengine.words import counted

from ..classwork.counting import Deadlines, classwork, hand_in_folders, with_uploaders
from ..classwork.people import Participant, People
from ..classwork.uploads import SECRET, TIMESTAMP, Receipt, Upload, kept_in, uploads_in
from ..classwork.versions import date, files_of, keep, open_for_changes, place, undated_in
from ..course.folder import Course
from ..gradebook.cells import require
from ..gradebook.connection import open_gradebook
from ..gradebook.students import enrol, list_pairs, list_participants, list_sections, participants_in, people_in
from ..progress.checkpoints import Checkpoint
from .archive import opened
from .entries import PLACED, SUPERSEDED, Claimed, Line, account, claims_in, uploads_from
from .names import context_for, moodle_receipt
from .pair_list import read_pairs
from .roster import read_roster


def _collect_student(folder: Path, student: str, claimed: Sequence[Claimed], deadlines: Deadlines) -> list[Line]:
    lines: list[Line] = []
    if not (uploads := uploads_from(claimed, lines)):
        return lines
    # A file from a plain folder is a repair of the upload that counts, so it keeps that one's lateness and name.
    before = uploads_in([folder], deadlines.zones) if folder.is_dir() else []
    original = deadlines.counting(student, before).upload if before else None
    open_for_changes(folder)
    for files, receipt in uploads:
        if receipt.lms == "moodle" and (last := undated_in(folder)) and files_of(last.folder) == files:
            date(last, receipt)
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


def _date_collected(folder: Path, student: str, own: Participant, deadlines: Deadlines) -> list[str]:
    """For a worksheet that comes after its download."""
    if not ((receipt := moodle_receipt(own)).is_dated and (last := undated_in(folder))):
        return []
    open_for_changes(folder)
    date(last, receipt)
    work = deadlines.counting(student, uploads_in([folder], deadlines.zones))
    place(folder, work.upload)
    return [f"By the worksheet, {student}: {note}" for note in filter(None, (work.late.note, *work.notes))]


def _teams_of_two(participants: Mapping[str, Participant]) -> list[tuple[str, str]]:
    teams = defaultdict(list)
    for student, own in participants.items():
        teams[own.team].append(student)
    return [(members[0], members[1]) for team, members in teams.items() if team and len(members) == 2]


def collect(
    course: Course,
    homework: str,
    download: Path | None,
    roster: Path | None,
    pairs: Path | None,
    checkpoint: Checkpoint | None = None,
) -> list[str]:
    """Returns the lines of a summary. The caller holds the course's lock."""
    if not (download or roster or pairs):
        raise Refusal("There is nothing to collect. Give a download, or --roster or --pairs.")
    assignment = checkpoint.key if checkpoint else homework  # a checkpoint is one of its own in the LMS
    with opened(download) as items, open_gradebook(course) as gradebook:
        require(course, gradebook, homework)
        known = with_uploaders(course, homework, people_in(gradebook, assignment))
        listed = read_roster(roster, known) if roster else None
        people, remarks = (People(listed.people), list(listed.remarks)) if listed else (known, [])
        participants = (listed and listed.participants) or participants_in(gradebook, assignment)
        participants = {student: own for student, own in participants.items() if student in people.by_id}
        # Students who came from an earlier download, and not from a roster, are no reason to refuse others.
        has_roster = bool(listed) or any(person.last_name for person in known.by_id.values())
        folders = checkpoint.folders(known) if checkpoint else hand_in_folders(course, homework, known)
        earlier = [entry for own in folders.values() for f in own for u in kept_in(f) for entry in u.receipt.entries]
        lines: list[Line] = []
        context = context_for([*earlier, *(item.name for item in items)], people, has_roster, participants)
        claims = claims_in(items, context, lines)
        everyone = People([*known.by_id.values(), *claims, *people.by_id.values()])
        in_pairs = Deadlines(course, gradebook, homework, everyone).homework.pairs
        if pairs and not in_pairs:
            raise Refusal(
                f"{homework} is individual work. To use {pairs}, set pairs = true under [{homework}] in ruba.toml."
            )
        partners, on_pairs = read_pairs(pairs, everyone) if pairs else ([], [])
        if download and not claims:
            first = f" The first, {lines[0].entry}: {lines[0].reason}." if lines else ""
            raise Refusal(f"No entry of {download} belongs to a student.{first} Check the download and --roster.")
        enrol(gradebook, {*claims, *(listed.people if listed else ())})
        if listed:
            list_sections(gradebook, listed.sections)
            list_participants(gradebook, assignment, listed.participants)
            if in_pairs and not (partners or checkpoint) and (partners := _teams_of_two(listed.participants)):
                on_pairs = [f"{roster} holds {counted(len(partners), 'team')} of two, which are taken as the pairs."]
        if partners:
            list_pairs(gradebook, homework, partners)
        deadlines = Deadlines(course, gradebook, homework, everyone, waived=bool(checkpoint))
        for person, claimed in claims.items():
            new = checkpoint.folder_of(person.id) if checkpoint else course.folder("submitted", homework, person.id)
            lines += _collect_student(folders.get(person.id, [new])[0], person.id, claimed, deadlines)
        for student in sorted(participants.keys() & folders.keys()) if not download else ():
            remarks += _date_collected(folders[student][0], student, participants[student], deadlines)
        present = checkpoint.folders(everyone) if checkpoint else classwork(course, gradebook, homework).work
    absent = [person.label for person in people.by_id.values() if has_roster and person.id not in present]
    return [
        *(account(course.root / f"collected-{assignment.replace('/', '-')}.csv", lines) if download else ()),
        *remarks,
        *on_pairs,
        f"{counted(len(absent), 'student')} handed in nothing" + (": " + ", ".join(absent) if absent else "."),
        *([] if checkpoint else [f"Next: nbgrader autograde {homework}"]),
    ]
