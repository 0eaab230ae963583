"""The term as data: every checkpoint and graded hand-in, in order, and what shows when they are compared."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from rubaengine.core.outline import title_of
from rubaengine.core.results import Failure, Status

from ..authoring.plans import written_homeworks
from ..course.folder import Course
from ..policy.people import People, Person
from ..policy.waiting import on_stale_grades
from ..store.checkpoints import Attempt, checkpoints_of
from ..store.connection import open_gradebook
from ..store.folders import count_hand_ins
from ..store.results import Results, results_now
from ..store.students import listed_partners, people_in, sections_in

FINAL = "hand-in"


class Milestone(NamedTuple):
    homework: str
    name: str
    attempts: Mapping[str, Attempt]  # by student
    is_final: bool = False
    waiting: frozenset[str] = frozenset()  # those whose upload has no result yet
    extended: frozenset[str] = frozenset()  # those whose extension is still running

    @property
    def title(self) -> str:
        return f"{title_of(self.homework)} {self.name}"

    def absence_of(self, student: str) -> str:
        """Why they have no result here."""
        if student in self.waiting:
            return Status.NOT_GRADED
        return "has an extension" if student in self.extended else Status.NO_HAND_IN

    @property
    def exercises(self) -> list[str]:
        return list(dict.fromkeys(name for attempt in self.attempts.values() for name in attempt.failures))


class Term(NamedTuple):
    people: People
    sections: Mapping[str, str]
    milestones: list[Milestone]
    warnings: list[str]

    def by_homework(self) -> dict[str, list[Milestone]]:
        return {homework: list(own) for homework, own in groupby(self.milestones, lambda milestone: milestone.homework)}


class Lasting(NamedTuple):
    """A mistake that someone made at two milestones in a row."""

    homework: str
    exercise: str
    example: Failure
    counts: list[tuple[str, int]]  # of all who made it, at each milestone
    students: list[str]


def _milestone(
    homework: str, name: str, attempts: Mapping[str, Attempt], waiting: set[str], is_final: bool
) -> Milestone:
    waiting = waiting | {student for student, own in attempts.items() if own.status == Status.GRADER_FAULT}
    known = {student: own for student, own in attempts.items() if student not in waiting}
    return Milestone(homework, name, known, is_final, frozenset(waiting))


def _final(results: Results) -> Milestone:
    now, deadlines, today = results.now, results.facts.deadlines, datetime.now(UTC)
    attempts = {
        student: Attempt(own.status, own.raw_score, own.most, own.entry.failures)
        for student, own in now.automatic.standings.items()
        if own.entry
    }
    waiting = {student for student, own in now.standings.items() if own.waiting}
    extended = (s for s in {*now.work.people.by_id, *attempts} if (deadlines.extension_of(s) or today) > today)
    return _milestone(now.homework, FINAL, attempts, waiting, True)._replace(extended=frozenset(extended))


def term_of(course: Course) -> Term:
    homeworks = written_homeworks(course)
    with open_gradebook(course) as gradebook:
        people, sections = people_in(gradebook), sections_in(gradebook)
        partners = {homework: listed_partners(gradebook, homework) for homework in homeworks}
    milestones, warnings = [], []
    for homework in homeworks:
        for checkpoint in checkpoints_of(course, homework):
            attempts = {people.owner_of(student): own for student, own in checkpoint.attempts().items()}
            if checkpoint.folders(people).keys() - attempts.keys():
                remedy = f"run `ruba collect {homework} --checkpoint {checkpoint.name}`"
                warnings.append(f"Warning: not all of {checkpoint.key} is checked, so {remedy}")
            shared = {one: attempts[other] for one, other in partners[homework].items() if other in attempts}
            milestones.append(
                _milestone(
                    homework, checkpoint.name, shared | attempts, {*checkpoint.folders(people)} - {*attempts}, False
                )
            )
        if count_hand_ins(course, homework):
            results = results_now(course, homework)
            milestones.append(_final(results))
            warnings += on_stale_grades(results.now)
    seen = (Person(student) for milestone in milestones for student in milestone.attempts)
    return Term(People([*seen, *people.by_id.values()]), sections, [s for s in milestones if s.attempts], warnings)


def _repeated(student: str, before: Milestone, now: Milestone) -> dict[tuple[str, str], Failure]:
    earlier, later = (
        milestone.attempts[student].mistakes if student in milestone.attempts else {} for milestone in (before, now)
    )
    return {key: failure for key, failure in later.items() if key in earlier}


def lasting_mistakes(term: Term) -> list[Lasting]:
    """The most widespread first."""
    found = []
    for homework, milestones in term.by_homework().items():
        made: dict[tuple[str, str], dict[str, Failure]] = defaultdict(dict)
        for before, now in pairwise(milestones):
            for student in now.attempts:
                for key, failure in _repeated(student, before, now).items():
                    made[key][student] = failure
        for key, students in made.items():
            counts = [
                (milestone.name, sum(key in own.mistakes for own in milestone.attempts.values()))
                for milestone in milestones
            ]
            found.append(Lasting(homework, key[0], next(iter(students.values())), counts, sorted(students)))
    return sorted(found, key=lambda each: -len(each.students))


def _worries(student: str, milestones: Sequence[Milestone], usual: float, is_due: bool) -> Iterator[str]:
    """About the last of one homework's milestones. `usual` is how many exercises the class's median passes there."""
    *earlier, milestone = milestones
    if student in milestone.extended:
        return
    if (own := milestone.attempts.get(student)) is None:
        missed = [each.name for each in milestones if student not in each.attempts]
        if is_due and student not in milestone.waiting:
            yield f"Nothing came in for {title_of(milestone.homework)} {', '.join(missed)}."
        return
    if own.status == Status.LATE:
        yield f"{milestone.title} was late, and was not accepted."
    elif not own.status.was_read:
        yield f"{milestone.title} could not be checked: {own.status}."
        return
    passed, total = len(own.passed), len(own.failures)
    if passed < usual and 2 * passed <= usual:
        yield f"{milestone.title}: passes {passed} of {total} exercises, where the class's median is {usual:g}."
    if earlier and (before := earlier[-1].attempts.get(student)) and (passed < usual or own.score <= before.score):
        if repeated := _repeated(student, earlier[-1], milestone):
            since = f"{milestone.title}: the same mistake as at {earlier[-1].name}"
            yield from (f"{since}, in {name}. {failure.title}" for (name, _), failure in repeated.items())
        elif own.score <= before.score and passed < usual:
            yield f"{milestone.title}: no further than at {earlier[-1].name}."


def falling_behind(term: Term) -> dict[str, list[str]]:
    """Each student's reasons, from the latest milestone of each homework. Those with the fewest points come first."""
    reasons: dict[str, list[str]] = {student: [] for student in sorted(term.people.by_id)}
    points = dict.fromkeys(reasons, 0.0)
    for milestones in term.by_homework().values():
        last = milestones[-1]
        usual = median(len(own.passed) for own in last.attempts.values())
        # Work that was collected blind stands under numbers, so a name that is missing there means nothing.
        is_blind = any(term.people.by_id[student].is_hidden for student in last.attempts)
        for student, person in term.people.by_id.items():
            reasons[student] += _worries(student, milestones, usual, not (is_blind or person.is_hidden))
            if (own := last.attempts.get(student)) and own.status != Status.LATE:
                points[student] += own.score
    return {student: reasons[student] for student in sorted(reasons, key=points.__getitem__) if reasons[student]}
