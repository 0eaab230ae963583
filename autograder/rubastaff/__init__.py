"""The instructors' side: a course's own homeworks, hidden checks, confined workers, nbgrader and `ruba`."""

import sys
from pathlib import Path

__all__ = ["check_hidden"]


def check_hidden(stage: str, exercise: str) -> None:
    """The body of a hidden test cell, for when a kernel runs the notebook. `stage` is the homework."""
    # Imported here, because workers import this package and must never hold the hidden cases.
    from rubaengine.notebook.check import check_parts
    from rubaengine.notebook.commands import in_a_notebook

    from .authoring.outlining import module_of
    from .authoring.plans import full_checks, homeworks_of, nearest_course

    with in_a_notebook():
        course = nearest_course(Path.cwd())
        homeworks = homeworks_of(course)
        checks = full_checks(course, stage if stage in homeworks.outlines else homeworks.importing(module_of(stage)))
    check_parts(checks, checks.exercises[exercise], [checks.hidden[exercise]], sys._getframe(1).f_globals)
