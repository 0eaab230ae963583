"""One page on a whole class: who needs a human, how it went, and what to teach again."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import mean, median
from typing import NamedTuple

from markupsafe import Markup
from rubaengine.checking.render import failure_html
from rubaengine.core.outline import title_of
from rubaengine.core.results import Failure, State

from ..authoring.plans import outline_in
from ..policy.drift import drift_of
from ..policy.waiting import held_back, remedy
from ..store.results import Results
from .rendering import rendered

BINS = 10
Failures = Mapping[str, Mapping[str, Failure | None]]  # by student and exercise


class Rate(NamedTuple):
    exercise: str
    passed: int
    failed: int
    untouched: int

    @property
    def share(self) -> str:
        return f"{self.passed / (self.passed + self.failed + self.untouched):.0%}"


class Shared(NamedTuple):
    exercise: str
    students: list[str]
    example: Failure

    @property
    def counterexample(self) -> Markup:
        return Markup(failure_html(self.example._replace(title="", hint="")))


def _distribution(scores: Sequence[float], most: float) -> list[int]:
    counts = Counter(min(BINS - 1, int(BINS * score / (most or 1))) for score in scores)
    return [counts[n] for n in range(BINS)]


def _rate(name: str, failures: Failures) -> Rate:
    own = [each[name] for each in failures.values() if name in each]
    passed, untouched = own.count(None), sum(failure.kind == State.NOT_STARTED for failure in own if failure)
    return Rate(name, passed, len(own) - passed - untouched, untouched)


def _mistakes(failures: Failures) -> list[Shared]:
    """The commonest first, and those with no name last."""
    made: dict[tuple[str, str], dict[str, Failure]] = defaultdict(dict)
    for student, own in failures.items():
        for name, failure in own.items():
            if failure and failure.kind != State.NOT_STARTED:
                made[name, failure.mistake][student] = failure
    return [
        Shared(key[0], list(made[key]), min(made[key].values(), key=lambda failure: len(failure.paste)))
        for key in sorted(made, key=lambda key: (not key[1], -len(made[key]), key))
    ]


def report_page(results: Results, pages: Mapping[str, str], left_out: int) -> str:
    """`pages` holds each student's feedback. It goes inside, since JupyterLab lets no link lead to another file."""
    now, people = results.now, results.work.people
    exercises = outline_in(results.course, now.homework, with_hidden=True).subjects
    failures = {
        student: {name: failure for name, failure in own.entry.failures.items() if name in exercises}
        for student, own in now.standings.items()
        if own.entry and own.entry.status.was_read and not own.waiting
    }
    scores = [own.so_far for own in now.standings.values() if own.so_far is not None]
    return rendered(
        "report.html",
        f"{title_of(now.homework)} class report",
        now=now,
        left_out=left_out,
        label=people.label,
        held={remedy(hold, now.homework): students for hold, students in held_back(now).items()},
        final=sum(own.final is not None for own in now.standings.values()),
        statuses=Counter(own.status for own in now.standings.values()).most_common(),
        flagged={student: own for student, own in now.standings.items() if own.flags},
        averages=(mean(scores), median(scores)) if scores else None,
        bins=_distribution(scores, now.most),
        # One that was added after grading has no results.
        rates=[rate for name in exercises if any((rate := _rate(name, failures))[1:])],
        mistakes=_mistakes(failures),
        drifts=drift_of(results.facts.marks, results.facts.points),
        absent=[person.label for person in people.by_id.values() if person.id not in now.standings],
        anchors={student: f"student-{number}" for number, student in enumerate(pages)},
        pages={student: Markup(page) for student, page in pages.items()},
    )
