"""`ruba collect`: from a download to submitted/, or to a checkpoint, with every entry accounted for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from rubaengine.core.refusal import Refusal
from rubaengine.core.words import counted

from ..authoring.plans import homeworks_of, outline_in
from ..authoring.recognising import texts_by_homework
from ..course.folder import Course
from ..course.source import read_source
from ..grader.choosing import pick_hand_in
from ..lms.archive import WORK, Fetched, Item, opened
from ..lms.entries import UNMATCHED, Line, account, claims_in
from ..lms.names import Context, Unmatched, claim_for, context_for, may_be_late
from ..lms.pair_list import read_pairs
from ..lms.placing import Placing, Target
from ..lms.provenance import Repairs
from ..lms.roster import Roster, read_roster
from ..lms.wrong_download import refuse_another_homework
from ..policy.deadlines import counted_work
from ..policy.people import Participant, People, Person
from ..policy.uploads import Receipt
from ..store.cells import require
from ..store.checkpoints import Checkpoint
from ..store.connection import Gradebook, open_gradebook
from ..store.folders import excused, uploads_by_student, with_uploaders
from ..store.journal import Collection, Missed, read_runs, write_runs
from ..store.lists import changes_since, lists_in
from ..store.students import enrol, list_pairs, list_participants, list_sections, participants_in, people_in


def _teams_of_two(participants: Mapping[str, Participant]) -> list[tuple[str, str]]:
    teams = defaultdict(list)
    for student, own in participants.items():
        teams[own.team].append(student)
    return [(members[0], members[1]) for team, members in teams.items() if team and len(members) == 2]


def _missed(lines: Iterable[Line], context: Context, has_due_date: bool) -> Iterator[Missed]:
    for name in dict.fromkeys(line.entry for line in lines if line.result == UNMATCHED):
        try:
            claim = claim_for(name, context)
        except Unmatched:
            if may_be_late(name, has_due_date):
                yield Missed("", Receipt(entries=(name,)))
        else:
            if claim.receipt.lms != "folder" and claim.file.lower().endswith((*WORK, ".zip")):
                receipt = claim.receipt._replace(entries=(name,))
                yield from (Missed(person.id, receipt) for person in (claim.person, *claim.team_mates))


def _context(
    gradebook: Gradebook, target: Target, known: People, listed: Roster | None, items: Sequence[Item]
) -> Context:
    people = People(listed.people) if listed else known
    participants = (listed and listed.participants) or participants_in(gradebook, target.key)
    participants = {student: own for student, own in participants.items() if student in people.by_id}
    # Students who came from an earlier download, and not from a roster, are no reason to refuse others.
    has_roster = bool(listed) or any(person.last_name for person in known.by_id.values())
    earlier = [entry for receipt in target.receipts(known).values() for entry in receipt.entries]
    return context_for([*earlier, *(item.name for item in items)], people, has_roster, participants)


def _pairs(
    target: Target, path: Path | None, listed: Roster | None, everyone: People
) -> tuple[list[tuple[str, str]], list[str]]:
    """With what to say of them."""
    homework, in_pairs = target.homework, target.course.settings().homeworks[target.homework].pairs
    if path and not in_pairs:
        raise Refusal(
            f"{homework} is individual work. To use {path}, set pairs = true under [{homework}] in ruba.toml."
        )
    partners, remarks = read_pairs(path, everyone) if path else ([], [])
    if listed and in_pairs and not (partners or target.checkpoint) and (teams := _teams_of_two(listed.participants)):
        return teams, [f"{listed.sheet.path} holds {counted(len(teams), 'team')} of two, which are taken as the pairs."]
    return partners, remarks


def _keep_lists(
    gradebook: Gradebook,
    target: Target,
    senders: Iterable[Person],
    listed: Roster | None,
    pairs: Sequence[tuple[str, str]],
) -> None:
    enrol(gradebook, {*senders, *(listed.people if listed else ())})
    if listed:
        list_sections(gradebook, listed.sections)
        list_participants(gradebook, target.key, listed.participants)
    if pairs:
        list_pairs(gradebook, target.homework, pairs)


def _begin(runs: list[Collection], source: str, receipts: Mapping[str, Receipt]) -> Collection:
    """One that was cut off is taken up again, so that one undo takes back all of it."""
    if runs and not runs[-1].is_finished and runs[-1].source == source:
        return runs.pop()
    undated = {folder: own for folder, own in receipts.items() if own.lms == "moodle" and not own.is_dated}
    return Collection(datetime.now(UTC).isoformat(), source, [], undated, [])


def _absent(gradebook: Gradebook, target: Target, context: Context, everyone: People) -> str:
    deadlines, present = target.deadlines(gradebook, everyone), set(target.folders(everyone))
    if not target.checkpoint:
        uploads = uploads_by_student(target.course, target.homework, everyone, deadlines)
        present = set(counted_work(everyone, uploads, deadlines).work)
        present |= excused(target.course, target.homework, everyone)
    absent = [each.label for each in context.people.by_id.values() if context.has_roster and each.id not in present]
    return f"{counted(len(absent), 'student')} handed in nothing" + (": " + ", ".join(absent) if absent else ".")


def collect(
    course: Course,
    homework: str,
    download: Path | Fetched | None,
    roster: Path | None,
    pairs: Path | None,
    checkpoint: Checkpoint | None = None,
    anyway: bool = False,
) -> list[str]:
    """Returns the lines of a summary. The caller holds the course's lock."""
    if not (source := download or roster or pairs):
        raise Refusal("There is nothing to collect. Give a download, or --roster or --pairs.")
    target, lines = Target(course, homework, checkpoint), list[Line]()
    outlines = {**homeworks_of(course).outlines, homework: outline_in(course, homework)}
    template = read_source(course, homework).notebook  # the source will do, to say which files can be read
    with opened(download) as items, open_gradebook(course) as gradebook:
        require(course, gradebook, homework)
        known = with_uploaders(course, homework, people_in(gradebook, target.key))
        listed = read_roster(roster, known) if roster else None
        context = _context(gradebook, target, known, listed, items)._replace(homeworks=outlines)
        claims = claims_in(items, context, lines)
        everyone = People([*known.by_id.values(), *claims, *context.people.by_id.values()])
        target.deadlines(gradebook, everyone)  # a fault in the settings is told before anything is written
        partners, on_pairs = _pairs(target, pairs, listed, everyone)
        if download and not claims:
            first = f" The first, {lines[0].entry}: {lines[0].reason}." if lines else ""
            raise Refusal(f"No entry of {download} belongs to a student.{first} Check the download and --roster.")
        if download and not anyway:
            refuse_another_homework(download, claims.values(), outlines, homework, texts_by_homework(course))

        runs, lists, receipts = read_runs(course, target.key), lists_in(gradebook), target.receipts(known)
        folders, run = target.folders(known), _begin(runs, source.name, receipts)
        _keep_lists(gradebook, target, claims, listed, partners)
        run.lists.extend(changes_since(lists, gradebook))
        write_runs(course, target.key, [*runs, run])

        missed = [each for earlier in runs for each in earlier.missed]
        deadlines = target.deadlines(gradebook, everyone)
        read = partial(pick_hand_in, template=template, outlines=outlines, homework=homework)
        placing = Placing(deadlines, Repairs(missed, deadlines, read), run.when, anyway)
        remarks = list(listed.remarks) if listed else []
        for person, claimed in claims.items():
            lines += placing.student(folders.get(person.id, [target.new_folder(person.id)])[0], person.id, claimed)
        for student in sorted(context.participants.keys() & folders.keys()) if not download else ():
            remarks += placing.by_the_worksheet(folders[student][0], student, context.participants[student])

        fresh = [each for each in _missed(lines, context, bool(deadlines.due)) if each not in missed]
        now = target.receipts(everyone)
        has_changed = run.lists or fresh or now != receipts or any(own.collected == run.when for own in now.values())
        write_runs(course, target.key, [*runs, run._replace(missed=fresh, is_finished=True)] if has_changed else runs)
        absent = _absent(gradebook, target, context, everyone)
    return [
        *(account(course.root / f"collected-{target.key.replace('/', '-')}.csv", lines) if download else ()),
        *remarks,
        *on_pairs,
        absent,
    ]
