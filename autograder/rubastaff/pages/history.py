"""`ruba show`: all that lies behind one student's grade."""

from collections.abc import Iterator
from datetime import datetime
from textwrap import indent

from rubaengine.checking.checks import Checks
from rubaengine.core.outline import TestCell, title_of
from rubaengine.core.results import Status

from ..authoring.plans import full_checks
from ..course.rubric import title_for
from ..grader.choosing import files_in
from ..policy.deadlines import Work
from ..policy.facts import Fate, Mark
from ..policy.marks import Marks, subject_of
from ..policy.standing import Grade, Standing
from ..policy.waiting import remedy
from ..store.checkpoints import checkpoints_of
from ..store.folders import with_uploaders
from ..store.results import Results

NOT_COUNTED = {
    Fate.COUNTS: ", since replaced",
    Fate.REPLACED: ", since replaced",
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
    came = source.get(receipt.lms, f"from {receipt.lms.title()}") + (", marked late there" if receipt.late else "")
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
    deadlines, uploads = results.facts.deadlines, results.facts.uploads.get(student, ())
    extension = deadlines.extension_of(student)
    due = f"Due {_when(deadlines.due)}" if deadlines.due else "No due date is set"
    yield f"\nUploads. {due}" + (f", and extended to {_when(extension)}." if extension else ".")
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
    parts = [checks.part(*part).title for part in cell.parts] + (["the instructor's own test"] if cell.has_own else [])
    return f"{cell.exercise}: {', '.join(parts)}"


def _extra(grade: Grade) -> str:
    return f", with {grade.extra:g} of extra credit" if grade.extra else ""


def _automatic(own: Standing, checks: Checks) -> Iterator[str]:
    failures = own.entry.failures if own.entry else {}
    yield "\nAutomatic points"
    for exercise in dict.fromkeys(cell.exercise for cell in checks.cells):
        for cell in (cell for cell in checks.cells if cell.exercise == exercise and cell.id in own.grades):
            grade = own.grades[cell.id]
            override = "" if grade.manual is None else f" (set in Formgrader; the check gave {grade.automatic or 0:g})"
            yield f"  {grade.score:g} of {grade.most or 0:g}  {_title(cell, checks)}{override}{_extra(grade)}"
        if failure := failures.get(exercise):
            yield indent(f"First failure: {failure.summary} {failure.advice}".strip(), " " * 10)


def _by(mark: Mark) -> str:
    if not mark.marker:
        return "in Formgrader"
    return f"by {mark.marker}, {datetime.fromtimestamp(mark.time / 1000):%Y-%m-%d %H:%M}"


def _source(grade: Grade) -> str:
    if grade.mark is None or grade.manual is None:
        return "not marked yet" if grade.automatic is None else "nothing to mark"
    remarks = [_by(grade.mark)]
    if grade.mark.out_of != grade.most:
        remarks.append(f"as {grade.mark.points:g} of {grade.mark.out_of:g}")
    if grade.is_earlier:
        remarks.append("on an earlier upload")
    return ", ".join(remarks)


def _by_hand(results: Results, student: str, own: Standing) -> Iterator[str]:
    marks = Marks(results.facts.marks)
    grades = {cell: grade for cell, grade in own.grades.items() if grade.most is not None and not grade.is_test}
    if grades:
        yield "\nMarked by hand"
    for cell, grade in grades.items():
        yield f"  {grade.score:g} of {grade.most:g}  {title_for(cell)}: {_source(grade)}{_extra(grade)}"
        for mark in marks.on(subject_of(student, own.partner, cell, results.facts.entries)):
            if mark.is_a_score and mark != grade.mark and (score := mark.scaled_to(grade.most or 0.0)) is not None:
                agrees = mark.fate == Fate.COUNTS and score == grade.manual
                yield f"          Also {score:g} {_by(mark)}{'' if agrees else NOT_COUNTED[mark.fate]}."
    for cell, grade in own.grades.items():
        if grade.comment:
            yield f"\nComment on {title_for(cell).lower()}\n{indent(grade.comment, '  ')}"


def _total(own: Standing | None, most: float) -> str:
    if own is None or own.so_far is None:
        return "no score"
    return f"{own.so_far:g} of {most:g}{' so far' if own.holds else ''}"


def _remarks(own: Standing, homework: str) -> Iterator[str]:
    yield from (f"Held back: {remedy(hold, homework)}" for hold in own.holds)
    if own.penalty and not own.waiting:
        yield f"{own.raw_score:g} were earned, and {own.penalty:g} are off for lateness."
    if own.partner and not own.waiting:
        yield f"Shares this work, and its marks, with {own.partner}."
    yield from (f"Flag: {flag}" for flag in own.flags)
    yield from (f"Note: {note}" for note in own.notes)


def history(results: Results, typed: str) -> list[str]:
    now, homework = results.now, results.now.homework
    person = with_uploaders(results.course, homework, results.work.people).called(typed)
    student, own = person.id, now.standings.get(person.id)
    section = f", in {results.sections[student]}" if student in results.sections else ""
    lines = [
        f"{person.label}{section}",
        f"{title_of(homework)}: {_total(own, now.most)}, {own.status if own else Status.NO_HAND_IN}",
        *(_remarks(own, homework) if own else ()),
        *_uploads(results, student),
    ]
    if own and not own.waiting:
        lines += [*_automatic(own, full_checks(results.course, homework)), *_by_hand(results, student, own)]
    return lines
