"""The commands that a notebook imports for its homework."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..checking.checks import Checks
from ..checking.homeworks import Homeworks
from ..core.refusal import Refusal
from ..tutor.warm_ups import with_warm_up
from .check import call_from, check_in, exercise_named, name_of, retry_in
from .lessons import judge_hunt, judge_prediction
from .live import answer_in
from .screen import CheckFailed
from .whole_file import check_file

Namespace = dict[str, Any]
What = str | Callable[..., object]  # an exercise, by its name or as the student's function


@contextmanager
def in_a_notebook() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise CheckFailed(str(refusal)) from None


def _missing(kind: str, name: object, known: Iterable[str]) -> CheckFailed:
    return CheckFailed(f"This homework has no {kind} called {name!r:.60}. It has: {', '.join(known) or 'none'}.")


def _callers() -> Namespace:
    return sys._getframe(2).f_globals


class Commands(NamedTuple):
    """Each finds its checks afresh, so that an instructor's edits show at once."""

    module: str
    homeworks: Callable[[], Homeworks]

    def _checks(self) -> Checks:
        with in_a_notebook():
            homeworks = self.homeworks()
            return homeworks.checks(homeworks.importing(self.module))

    def _knowing(self, what: What, namespace: Namespace) -> tuple[Checks, str]:
        """The checks that know of this exercise or warm-up, and its name."""
        checks = self._checks()
        name = name_of(what, checks, namespace)
        if name not in checks.exercises and name in checks.lessons.warm_ups:
            return with_warm_up(checks, name, checks.lessons.warm_ups[name]), name
        return checks, name

    def check(self, exercise: What, part: str | None = None) -> None:
        """Check one exercise, or one part of it. Shows what it finds, and raises unless all is well."""
        check_in(self._checks(), exercise, part, _callers())

    def retry(self, exercise: str, *args: object, **how: Any) -> None:
        """Run one case as the check did, and show all that your code prints. A failed check gives lines to paste."""
        checks, name = self._knowing(exercise, _callers())
        retry_in(checks, _callers(), name, *args, **how)

    def checkFile(self, path: str | None = None) -> None:
        """Check the saved file, as the grader will read it."""
        check_file(self._checks(), self.homeworks().outlines, path, _callers())

    def hint(self, exercise: What) -> None:
        """The next hint for an exercise or a warm-up, fitted to your code as it stands. It costs nothing."""
        from .hints import hint_in  # the tutor and the widgets are slow to import

        checks, name = self._knowing(exercise, _callers())
        if name not in checks.outline.entries:
            raise _missing("exercise or warm-up", name, [*checks.exercises, *checks.lessons.warm_ups])
        hint_in(checks, exercise_named(checks, name), _callers())

    def StepThrough(self, function: What, *args: object, **how: Any) -> object:
        """Your code in slow motion: StepThrough(total, [1, 2]). With its name in quotes, just as a check ran it."""
        from .slow_motion import MOST_STEPS, SlowMotion, step_through

        if not isinstance(function, str):
            return step_through(self._checks().lessons.tiles, function, *args, **how)
        checks, name = self._knowing(function, _callers())
        exercise = exercise_named(checks, name)
        if not (answer := answer_in(_callers(), checks, exercise.entry)).signature:
            raise CheckFailed(f"There is no {exercise.entry} to show yet. Run the cell that defines it.")
        how.setdefault("steps", MOST_STEPS)  # for a pasted case that names no limit
        return SlowMotion(exercise.entry, answer.run, call_from(exercise, *args, **how), checks.lessons.tiles)

    def predict(self, question: str, answer: object = ..., *more: object) -> None:
        """Check your answer to a Predict question."""
        predictions = self._checks().lessons.predictions
        if not isinstance(question, str) or question not in predictions:
            raise _missing("prediction", question, predictions)
        judge_prediction(predictions[question], (answer, *more) if more else answer)

    def practice(self, warm_up: What) -> None:
        """Check a warm-up or a stretch task. Neither is graded."""
        checks, name = self._knowing(warm_up, _callers())
        if name not in checks.lessons.warm_ups:
            raise _missing("warm-up", name, checks.lessons.warm_ups)
        try:
            check_in(checks, name, "cases", _callers())
        except CheckFailed as failed:
            print(failed)

    def bugHunt(self, inputs: list[Any]) -> None:
        """Try your inputs on each faulty black box."""
        if not (hunt := self._checks().lessons.hunt):
            raise CheckFailed("This homework has no bug hunt.")
        judge_hunt(hunt, inputs)
