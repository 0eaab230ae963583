"""`ruba mark --import`: from markers' files to the gradebook, saying whatever was held back."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

from rubaengine.words import counted

from ..classwork.results import Results, results_now
from ..classwork.standing import some
from ..gradebook.connection import open_gradebook
from ..gradebook.marks import Fate, Given, given_marks, giver, items_in, manual_marks, write_marks
from .drift import drift_of
from .marks_file import Opinion, read_marks
from .merging import Ledger, Verdict
from .packets import rubric_to_mark
from .pieces import together
from .rubric import Rubric

EVERYONE = "all"
TALLY = {
    Verdict.NEW: "taken",
    Verdict.SECOND_LOOK: "taken in place of a mark on an earlier upload",
    Verdict.KNOWN: "already there",
    Verdict.OLDER: "passed over, since a later download is in",
    Verdict.SAMPLE: "of the common sample, for comparison only",
    Verdict.CLASH: "held back for a clash",
    Verdict.STALE: "held back since the work has changed",
}


def _as_given(opinion: Opinion, student: str, rubric: Rubric) -> Iterator[Given]:
    fate = Fate.SAMPLE if opinion.is_sample else Fate.COUNTS
    for cell in (question.cell for question in rubric.questions):
        score, comment = opinion.scores.get(cell), opinion.comments.get(cell, "")
        if rubric.signed and (comment or score is not None):
            comment = f"{comment}\n\nMarked by {opinion.marker}.".lstrip()
        question = opinion.question if cell == rubric.on_code.cell else ""
        yield Given(student, cell, opinion.marker, opinion.item, fate, score, comment, question, opinion.time)


def _told(verdict: Verdict, new: Given, students: Sequence[str], ledger: Ledger) -> str:
    gives = f"{' and '.join(students)}, {new.cell}: {new.marker} gives "
    gives += "a comment" if new.score is None else f"{new.score:g}"
    if verdict == Verdict.CLASH and (place := ledger.rival(new, students)):
        score = ledger.marks[place].score
        other = giver(ledger.given, *place, score)
        return f"  Clash: {gives}, but it has {score:g} from {other.marker if other else 'Formgrader'}."
    if verdict == Verdict.STALE:
        return f"  Changed: {gives}, but the work has changed since the packet was written."
    return f"  Second look: {gives}, in place of the mark on an earlier upload." * (verdict == Verdict.SECOND_LOOK)


def _summary(results: Results, verdicts: dict[Verdict, int], opinions: Sequence[Opinion]) -> Iterator[str]:
    homework = results.now.homework
    if verdicts.keys() & {Verdict.CLASH, Verdict.STALE}:
        yield f"To take a mark that is held back, import its file again with --accept STUDENT, or --accept {EVERYONE}."
    if Verdict.STALE in verdicts:
        yield f"To mark the new work instead, grade it, and then run `ruba mark {homework} --unmarked`."
    asked = {(opinion.marker, opinion.item) for opinion in opinions}
    questions = (row for row in results.given if row.question and (row.marker, row.item) in asked)
    yield from dict.fromkeys(f"{row.marker} asks about {row.student}: {row.question}" for row in questions)
    for drift in drift_of(results.given):
        average = f", with a mean of {drift.mean:.2f}" if drift.mean is not None else ""
        yield f"{drift.marker} has marked {drift.marked}{average}. Common sample: {drift.in_words}."
    left = [student for student, own in results.now.standings.items() if own.needs_marking]
    yield f"Still to mark, {len(left)}: {some(left)}" if left else "Everything is marked."


def import_marks(results: Results, paths: Sequence[Path], accept: Collection[str]) -> list[str]:
    """Returns the lines of a summary. The caller holds the course's lock."""
    course, homework, rubric = results.course, results.now.homework, rubric_to_mark(results)
    accepted = {name if name == EVERYONE else results.work.people.called(name).id for name in accept}
    reader, uploads = results.reader(), results.work.work
    digest_now = cache(lambda student: reader.read(uploads[student].upload.folder).digest if student in uploads else "")
    verdicts, told = defaultdict[Verdict, int](int), []
    with open_gradebook(course) as gradebook:
        items, before = items_in(gradebook, homework), given_marks(gradebook, homework)
        opinions = [opinion for path in paths for opinion in read_marks(path, homework, rubric, items)]
        ledger = Ledger(manual_marks(gradebook, homework), before)
        # The latest first, so that an earlier download of the same marker is passed over.
        for opinion in sorted(opinions, key=lambda opinion: -opinion.time):
            for students in together(results.now, item := items[opinion.item]):
                is_stale = any(digest_now(student) != item[student] for student in students)
                for new in _as_given(opinion, students[0], rubric):
                    if new.score is not None or new.comment or new.question or ledger.earlier(new):
                        verdict = ledger.enter(new, students, is_stale, not accepted.isdisjoint([*students, EVERYONE]))
                        verdicts[verdict] += 1
                        told.append(_told(verdict, new, students, ledger))
        if ledger.changed or set(ledger.given) != set(before):
            write_marks(gradebook, homework, ledger.changed, ledger.given)
    tally = ", ".join(f"{verdicts[verdict]} {words}" for verdict, words in TALLY.items() if verdict in verdicts)
    return [
        f"{counted(sum(verdicts.values()), 'mark')} in {counted(len(paths), 'file')}{tally and ': '}{tally}.",
        *sorted(set(told) - {""}),
        *_summary(results_now(course, homework), verdicts, opinions),
    ]
