"""`ruba show`: all that lies behind one student's grade."""

from collections.abc import Iterator
from datetime import datetime
from textwrap import indent
from typing import Any

from rubaengine.checks import Checks
from rubaengine.outline import TestCell, title_of
from rubaengine.results import Status

from ..by_hand.rubric import title_for
from ..classwork.counting import Deadlines, Work, hand_in_folders, with_uploaders
from ..classwork.results import Results
from ..classwork.standing import Standing
from ..classwork.uploads import uploads_in
from ..course.plans import full_checks
from ..course.source import is_marked_by_hand, nbgrader_of, points_of, read_source
from ..gradebook.connection import open_gradebook
from ..gradebook.marks import Fate, Given, giver
from ..marking.folder import files_in
from .checkpoints import checkpoints_of

NOT_COUNTED = {
    Fate.COUNTS: ", since replaced",
    Fate.HELD: ", which does not count",
    Fate.SAMPLE: ", for the common sample",
}


def _when(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S %Z}".strip()


def _upload(results: Results, work: Work) -> str:
    receipt = work.upload.receipt
    time = _when(work.time) if work.time else receipt.local_time.replace("T", " ") or "time not known"
    source = {"": "put in the folder", "folder": "from a folder", "exchange": "from the exchange"}
    files = ", ".join(receipt.entries or [path.name for path in files_in(work.upload.folder)[:10]]) or "no file"
    came = source.get(receipt.lms, f"from {receipt.lms.title()}") + ", marked late there" * receipt.late
    return f"{files}\n     {came}, {time}. Kept in {results.course.shown(work.upload.folder)}"


def _why(work: Work, counting: Work, is_later: bool) -> str:
    if work.upload == counting.upload:
        lead = "COUNTS, as the last upload" + (", but scores 0." if work.late.refused else " that is accepted.")
        return f"{lead} {work.late.note}".strip()
    if counting.borrowed:
        return f"Does not count, since the partner's upload does. {work.late.note}".strip()
    return f"Does not count. {work.late.note}" if is_later else "Does not count: a later upload replaced it."


def _uploads(results: Results, student: str) -> Iterator[str]:
    course, homework, people = results.course, results.now.homework, results.work.people
    with open_gradebook(course) as gradebook:
        deadlines = Deadlines(course, gradebook, homework, people)
    extension = deadlines.extension_of(student)
    due = f"Due {_when(deadlines.due)}" if deadlines.due else "No due date is set"
    yield f"\nUploads. {due}" + (f", and extended to {_when(extension)}." if extension else ".")
    uploads = uploads_in(hand_in_folders(course, homework, people).get(student, []), deadlines.zones)
    counting, is_later = results.work.work.get(student), False
    for number, work in enumerate(deadlines.judged(student, uploads), 1):
        assert counting
        yield f"  {number}. {_upload(results, work)}\n     {_why(work, counting, is_later)}"
        is_later |= work.upload == counting.upload
    if counting and counting.borrowed:
        yield f"  Partner's: {_upload(results, counting)}\n     COUNTS. {counting.late.note}".rstrip()
    elif not uploads:
        yield f"  None came. If one should have, look for an unmatched entry in collected-{homework}.csv."
    for checkpoint in checkpoints_of(course, homework):
        own = {people.owner_of(name): attempt for name, attempt in checkpoint.attempts().items()}.get(student)
        passes = f"passes {', '.join(own.passed) or 'nothing'}" if own else "no upload"
        yield f"  Checkpoint {checkpoint.name}, not graded: {passes}."


def _title(cell: TestCell, checks: Checks) -> str:
    parts = [checks.part(*part).title for part in cell.parts] + ["the instructor's own test"] * cell.has_own
    return f"{cell.exercise}: {', '.join(parts)}"


def _extra(grade: Any) -> str:
    return f", with {grade.extra_credit:g} of extra credit" if grade.extra_credit else ""


def _automatic(results: Results, student: str, own: Standing) -> Iterator[str]:
    checks, grades = full_checks(results.course, results.now.homework), results.grades[student]
    failures = own.entry.failures if own.entry else {}
    yield "\nAutomatic points"
    for exercise in dict.fromkeys(cell.exercise for cell in checks.cells):
        for cell in (cell for cell in checks.cells if cell.exercise == exercise and cell.id in grades):
            grade = grades[cell.id]
            override = f" (set in Formgrader; the check gave {grade.auto_score or 0:g})" * (
                grade.manual_score is not None
            )
            yield f"  {grade.score:g} of {cell.points:g}  {_title(cell, checks)}{override}{_extra(grade)}"
        if failure := failures.get(exercise):
            yield indent(f"First failure: {failure.summary} {failure.hint}".strip(), " " * 10)


def _by(given: Given) -> str:
    return f"by {given.marker}, {datetime.fromtimestamp(given.time / 1000):%Y-%m-%d %H:%M}"


def _by_hand(results: Results, student: str, own: Standing) -> Iterator[str]:
    cells = read_source(results.course, results.now.homework).notebook["cells"]
    most = {nbgrader_of(cell)["grade_id"]: points_of(cell) for cell in filter(is_marked_by_hand, cells)}
    yield from ["\nMarked by hand"] * bool(most)
    for name, grade in ((name, results.grades[student].get(name)) for name in most):
        if grade is None:
            continue
        counting = giver(results.given, student, name, grade.manual_score)
        counting = counting or giver(results.given, own.partner or "", name, grade.manual_score)
        if grade.manual_score is None:
            who = "not marked yet" if grade.auto_score is None else "nothing to mark"
        else:
            who = (_by(counting) if counting else "in Formgrader") + ", on an earlier upload" * grade.needs_manual_grade
        yield f"  {grade.score:g} of {most[name]:g}  {title_for(name)}: {who}{_extra(grade)}"
        for row in results.given:
            if (row.student, row.cell) == (student, name) and row != counting and row.score is not None:
                agrees = row.fate == Fate.COUNTS and row.score == grade.manual_score
                yield f"          Also {row.score:g} {_by(row)}{'' if agrees else NOT_COUNTED[row.fate]}."
    for name, comment in results.marks[student].comments.items():
        yield f"\nComment on {title_for(name).lower()}\n{indent(comment, '  ')}"


def history(results: Results, typed: str) -> list[str]:
    now, homework = results.now, results.now.homework
    person = with_uploaders(results.course, homework, results.work.people).called(typed)
    student, own = person.id, now.standings.get(person.id)
    total = "no score" if not own or own.score is None else f"{own.score:g} of {now.most:g}"
    section = f", in {results.sections[student]}" if student in results.sections else ""
    lines = [f"{person.label}{section}", f"{title_of(homework)}: {total}, {own.status if own else Status.NO_HAND_IN}"]
    if own and own.waiting:
        lines.append(f"The upload that counts is not graded yet. Run `nbgrader autograde {homework}`.")
    elif own:
        lines += [f"{own.raw_score:g} were earned, and {own.penalty:g} are off for lateness."] * bool(own.penalty)
        lines += [f"Shares this work, and its marks, with {own.partner}."] * bool(own.partner)
        lines += [f"The checks have changed since grading. See `ruba regrade {homework}`."] * own.outdated
        lines += [*(f"Flag: {flag}" for flag in own.flags), *(f"Note: {note}" for note in own.notes)]
    lines += _uploads(results, student)
    if own and not own.waiting:
        lines += [*_automatic(results, student, own), *_by_hand(results, student, own)]
    return lines
