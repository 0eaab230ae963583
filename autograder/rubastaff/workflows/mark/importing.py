"""`ruba mark --import`: from markers' files to the gradebook, saying whatever was held back."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

from rubaengine.core.refusal import Refusal
from rubaengine.core.words import counted

from ...course.rubric import Rubric
from ...policy.drift import drift_of
from ...policy.facts import Fate, Mark, MarkKind
from ...policy.marks import Subject, answered, open_questions
from ...policy.merging import Accepted, Decision, Ledger
from ...policy.people import NO_SECTION
from ...policy.standing import Class
from ...policy.waiting import some
from ...store.connection import open_gradebook
from ...store.marks import packed_in
from ...store.results import Results, read_facts, sync_marks
from .marks_file import Opinion, read_marks
from .packets import rubric_to_mark
from .pieces import ONE_MARKER, together

EVERYONE = "all"
TALLY = {
    Decision.NEW: "taken",
    Decision.SECOND_LOOK: "taken in place of a mark on an earlier upload",
    Decision.SCORE_ALONE: "taken without its comment",
    Decision.KNOWN: "already there",
    Decision.OLDER: "passed over, since a later download is in",
    Decision.SAMPLE: "of the common sample, for comparison only",
    Decision.CLASH: "held back for a clash",
    Decision.STALE: "held back since the work has changed",
}
OUTCOMES = {
    Decision.STALE: "  Changed: {}, but the work has changed since the packet was written.",
    Decision.SECOND_LOOK: "  Second look: {}, in place of the mark on an earlier upload.",
    Decision.SCORE_ALONE: "  Edited: {}, with new words for a comment that was edited in Formgrader. The edit stands.",
}


def _as_mark(opinion: Opinion, subject: Subject, work: str, rubric: Rubric) -> Mark:
    cell, is_on_code = subject.cell, subject.cell == rubric.on_code.cell
    return subject.new_mark(MarkKind.PACKET)._replace(
        work=work,
        points=opinion.scores.get(cell),
        out_of=opinion.out_of[cell],
        text=opinion.comments.get(cell, ""),
        fate=Fate.SAMPLE if opinion.is_sample else Fate.COUNTS,
        marker=opinion.marker,
        browser=opinion.browser,
        item=opinion.item,
        time=opinion.time,
        lines=opinion.lines if is_on_code else (),
        is_signed=rubric.signed,
        question=opinion.question if is_on_code else "",
    )


def _told(decision: Decision, new: Mark, subjects: Sequence[Subject], ledger: Ledger) -> str:
    gives = f"{' and '.join(subject.student for subject in subjects)}, {new.cell}: {new.marker} gives "
    gives += "a comment" if new.points is None else f"{new.points:g}"
    if decision == Decision.CLASH and (other := ledger.rival(new, subjects)):
        return f"  Clash: {gives}, but it has {other.scaled_to(new.out_of) or 0:g} from {other.marker or 'Formgrader'}."
    return OUTCOMES.get(decision, "").format(gives)


def _summary(results: Results, now: Class, marks: Sequence[Mark], decisions: Collection[Decision]) -> Iterator[str]:
    homework = now.homework
    if Decision.CLASH in decisions or Decision.STALE in decisions:
        yield f"To take a mark that is held back, import its file again with --accept STUDENT, or --accept {EVERYONE}."
    if Decision.SCORE_ALONE in decisions:
        yield "To take a marker's comment in place of the edited one, import their file again with --accept STUDENT."
    if Decision.STALE in decisions:
        yield f"To mark the new work instead, grade it, and then run `ruba mark {homework} --unmarked`."
    if questions := open_questions(marks):
        yield from dict.fromkeys(f"{mark.marker} asks about {mark.student}: {mark.question}" for mark in questions)
        yield f"To close a question, run `ruba mark {homework} --answered STUDENT`."
    for drift in drift_of(marks, results.facts.points):
        average = f", with a mean of {drift.mean:.2f}" if drift.mean is not None else ""
        yield f"{drift.marker} has marked {drift.marked}{average}. Common sample: {drift.in_words}."
    left = [student for student, own in now.standings.items() if own.needs_marking or own.waiting]
    if left:
        yield f"Still to mark, {len(left)}: {some(left)}"
    elif Decision.STALE not in decisions:
        yield "Everything is marked."


def _students_named(results: Results, names: Collection[str]) -> set[str]:
    return {results.work.people.called(name).id for name in names if name != EVERYONE}


def troubles_with(results: Results, paths: Sequence[Path]) -> dict[Path, str]:
    """Why each that cannot be imported cannot."""
    homework, rubric, troubles = results.now.homework, rubric_to_mark(results), dict[Path, str]()
    with open_gradebook(results.course) as gradebook:
        items = packed_in(gradebook, homework)
    for path in paths:
        try:
            read_marks(path, homework, rubric, items)
        except Refusal as refusal:
            troubles[path] = str(refusal)
    return troubles


def import_marks(results: Results, paths: Sequence[Path], accept: Collection[str]) -> list[str]:
    """Returns the lines of a summary. The caller holds the course's lock."""
    course, homework, rubric = results.course, results.now.homework, rubric_to_mark(results)
    named, others = _students_named(results, accept), Accepted.IF_HELD if EVERYONE in accept else Accepted.NO
    folders = {student: work.upload.folder for student, work in results.work.work.items()}
    reader = results.reader()
    work_now = cache(lambda student: reader.read(folders[student]).digest if student in folders else "")
    decisions, told = Counter[Decision](), set[str]()
    with open_gradebook(course) as gradebook:
        items, snapshot = packed_in(gradebook, homework), read_facts(course, gradebook, homework)
        opinions = [opinion for path in paths for opinion in read_marks(path, homework, rubric, items)]
        ledger = Ledger(snapshot.facts.marks, {ONE_MARKER, NO_SECTION, *results.sections.values()})
        # The latest first, so that an earlier download of the same marker is passed over.
        for opinion in sorted(opinions, key=lambda opinion: -opinion.time):
            for students in together(results.now, works := items[opinion.item].works):
                is_stale = any(work_now(student) != works[student] for student in students)
                accepted = others if named.isdisjoint(students) else Accepted.BY_NAME
                uploads = {s: results.facts.contents[folders[s]] if s in folders else "" for s in students}
                for cell in opinion.out_of:
                    subjects = [Subject(student, uploads, work_now(student), cell) for student in students]
                    new = _as_mark(opinion, subjects[0], works[students[0]], rubric)
                    if (
                        new.points is not None
                        or new.text
                        or new.lines
                        or new.question
                        or ledger.earlier(new, subjects[0])
                    ):
                        decisions[decision := ledger.enter(new, subjects, is_stale, accepted)] += 1
                        told.add(_told(decision, new, subjects, ledger))
        now = sync_marks(gradebook, snapshot, ledger.marks)
    tally = ", ".join(f"{decisions[decision]} {words}" for decision, words in TALLY.items() if decision in decisions)
    return [
        f"{counted(decisions.total(), 'mark')} in {counted(len(paths), 'file')}{tally and ': '}{tally}.",
        *sorted(told - {""}),
        *_summary(results, now, ledger.marks, decisions),
    ]


def close_questions(results: Results, names: Collection[str]) -> str:
    """The caller holds the course's lock."""
    homework, standings = results.now.homework, results.now.standings
    students = _students_named(results, names) | (standings.keys() if EVERYONE in names else set())
    asked = {(mark.marker, mark.item) for s in students & standings.keys() for mark in standings[s].questions}
    if not asked:
        raise Refusal(f"No question is open about {some(names)}. `ruba report {homework}` lists those that are.")
    with open_gradebook(results.course) as gradebook:
        snapshot = read_facts(results.course, gradebook, homework)
        sync_marks(gradebook, snapshot, answered(snapshot.facts.marks, students))
    return f"Closed {counted(len(asked), 'question')}."
