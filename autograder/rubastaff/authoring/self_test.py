"""The grader proves itself on the model answers and on the untouched handout, before anything is built on it."""

import json
import os
import sys
from contextlib import redirect_stdout

from rubaengine.checking.checks import Checks, checks_from
from rubaengine.checking.grading import grade_hand_in
from rubaengine.checking.opening import Answers, Opener
from rubaengine.checking.render import results_text
from rubaengine.checking.report import Report
from rubaengine.core.refusal import Refusal
from rubaengine.core.results import State
from rubaengine.core.words import counted

from ..course.folder import Course
from ..course.source import Source, read_source
from ..sandbox.client import TO_START, Workers
from .freezing import model_hand_in
from .meanings import refuse_other_notebooks, refuse_partial_credit, refuse_unmet_meanings
from .outlining import with_stubs
from .plans import blaming_own_files, full_checks, plan_of
from .proved import proof_mark, remember


def _refuse_unless_full(source: Source, report: Report, consequence: str, remedy: str) -> None:
    if failed := [result for result in report.results if result.state != State.PASSED]:
        earned = f"the model answers earn {report.score:g} of {report.max_score:g} points, {consequence}"
        raise Refusal(f"{source.label}: {earned}.\n{results_text(failed)}\n{remedy}")


def _refuse_free_points(source: Source, checks: Checks, opener: Opener, consequence: str) -> None:
    cells = [cell | {"source": source.hidden.removed(cell["source"])} for cell in with_stubs(source)["cells"]]
    untouched = source._replace(text=json.dumps(source.notebook | {"cells": cells}))
    report = grade_hand_in(model_hand_in(untouched, checks.outline), checks, opener)
    if passed := [result.cell for result in report.results if result.score]:
        raise Refusal(
            f"{source.label}: the untouched handout earns {counted(report.score, 'point')}, from "
            f"{', '.join(passed)}, {consequence}. Put each answer between {' and '.join(source.solution)}, delete "
            "any other copy of it, and make each test cell ask for something that only an answer does."
        )


def prove_grader(course: Course, homework: str, consequence: str = "so nothing was graded") -> None:
    """Refuses unless the model answers earn every automatic point and the untouched handout none, and unless the
    assignment means to the kit's grader all that it means to nbgrader."""
    source = read_source(course, homework)
    refuse_other_notebooks(course, homework)
    checks = full_checks(course, homework)
    refuse_unmet_meanings(course, source, checks.outline.tests)
    mark = proof_mark(source, plan_of(course, homework, with_hidden=True), course.settings().seed)
    if os.path.exists(mark):
        return
    model = model_hand_in(source, checks.outline)
    try:
        with blaming_own_files(), redirect_stdout(sys.stderr), Workers() as workers:
            remedy = "Mend the answer or its checks. To drop an exercise, delete its test cells too."
            _refuse_unless_full(source, grade_hand_in(model, checks, workers.open), consequence, remedy)
            refuse_partial_credit(source, Answers(model, checks, workers.open))
            _refuse_free_points(source, checks, workers.open, consequence)
    except (OSError, RuntimeError) as error:
        raise Refusal(f"The grader cannot start its workers, {consequence}: {error}. {TO_START}") from None
    remember(mark)


def try_model_answers(course: Course, source: Source, consequence: str) -> None:
    """As the grader would, and then as a student's own Python would."""
    prove_grader(course, source.homework, consequence)
    if (public := plan_of(course, source.homework)).frozen:
        report = grade_hand_in(model_hand_in(source, public.outline), checks_from(public))
        cause = "That result differs from one run of Python to the next"
        remedy = f"{cause}. If its order comes from a set, sort it, or set ANY_ORDER = True."
        _refuse_unless_full(source, report, consequence, remedy)
