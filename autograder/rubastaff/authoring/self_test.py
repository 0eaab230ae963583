"""The grader proves itself on the model answers and on the untouched handout, before anything is built on it."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from rubaengine.checking.checks import Checks, checks_from
from rubaengine.checking.grading import grade_hand_in
from rubaengine.checking.render import results_text
from rubaengine.checking.report import Report
from rubaengine.core.outline import Outline
from rubaengine.core.refusal import Refusal
from rubaengine.core.results import State
from rubaengine.core.words import counted
from rubaengine.reading.answers import find_answers
from rubaengine.reading.document import parse_document
from rubaengine.running.surroundings import replaced

from ..course.beside import contents
from ..course.files import write_whole
from ..course.folder import Course
from ..course.source import Json, Source, read_source, split
from ..in_order.aligning import assembled
from ..in_order.kernels import Kernels
from ..in_order.scoring import Executed, run_and_grade
from ..in_order.setup import Setup
from ..policy.settings import SETTINGS_FILE
from ..sandbox import EVERYTHING, MEMORY, NETWORK, PROGRAMS
from ..sandbox.client import TO_START, Workers
from .freezing import model_hand_in
from .meanings import refuse_other_notebooks
from .outlining import with_stubs
from .plans import blaming_own_files, full_checks, plan_of
from .proved import proof_mark, remember
from .setups import setup_of

TO_ALLOW = {NETWORK: "uses the network", PROGRAMS: "runs another program", MEMORY: "needs more than 2 GB of memory"}


def _refuse_unless_full(source: Source, report: Report, consequence: str, remedy: str) -> None:
    if failed := [result for result in report.results if result.state != State.PASSED]:
        earned = f"the model answers earn {report.score:g} of {report.max_score:g} points, {consequence}"
        raise Refusal(f"{source.label}: {earned}.\n{results_text(failed)}\n{remedy}")


def _setting(source: Source, line: str) -> str:
    return f"put {line} under [{source.homework}] in {SETTINGS_FILE}"


def _refuse_what_is_not_allowed(source: Source, run: Executed, consequence: str) -> None:
    """Where that may be why a test fails, or where a test itself does it, since it would then test nothing."""
    is_short = run.report.score < run.report.max_score
    for cell, ran in (each for each in run.cells if is_short or each[0].is_test):
        lead = f"{source.label}: {cell.label}, which starts {' '.join(cell.source.split())[:40]!r},"
        if ran.needs:
            cause = f"{lead} {TO_ALLOW[ran.needs]}, which students' code may not, {consequence}"
            raise Refusal(f"{cause}. To allow it, {_setting(source, f'allow = {json.dumps([ran.needs])}')}.")
        if is_short and ran.fault and ran.fault.denied:
            cause = f"{lead} needs what students' code may not reach ({ran.fault.message}), {consequence}"
            anything = _setting(source, f'allow = ["{EVERYTHING}"]')
            raise Refusal(f"{cause}. Put such a file beside the notebook or, to run it unconfined, {anything}.")


def _refuse_free_points(source: Source, report: Report, consequence: str, way_out: str) -> None:
    if passed := [result.cell for result in report.results if result.score]:
        raise Refusal(
            f"{source.label}: the untouched handout earns {counted(report.score, 'point')}, from "
            f"{', '.join(passed)}, {consequence}. Put each answer between {' and '.join(source.solution)}, delete "
            f"any other copy of it, and make each test cell ask for something that only an answer does.{way_out}"
        )


@contextmanager
def grader_for(
    course: Course, source: Source, checks: Checks, most_seconds: float = inf
) -> Iterator[Callable[[Json], Executed]]:
    """Grades the course's own versions of a homework: its source, what students get, or a mutant."""
    homework, outline = source.homework, checks.outline
    public, setup, template = contents(course, homework, source.for_students), Setup(), Json()
    if outline.in_order:
        from .stripping import released  # it imports nbgrader, which is slow

        setup, template = setup_of(course, source), released(course, source)
        setup = setup._replace(seconds=min(setup.seconds, most_seconds))

    def grade(notebook: Json) -> Executed:
        parts = split(notebook, homework).items()
        documents = [parse_document(f"{name}.ipynb", json.dumps(own).encode()) for name, own in parts]
        work = assembled(documents, template, homework) if outline.in_order else None
        hand_in = find_answers(
            work.document if work and outline.is_plain else documents[0], {homework: outline}, homework
        )
        if work is None:
            return Executed(grade_hand_in(hand_in, checks, workers.open))
        return run_and_grade(work, hand_in, checks, template, workers.open, kernels, {})

    with Workers(files=public) as workers, Kernels(setup, outline.module) as kernels:
        yield grade


def _untouched(course: Course, source: Source, outline: Outline) -> Json:
    if outline.in_order:
        from .stripping import released

        return released(course, source)
    cells = [cell | {"source": source.hidden.removed(cell["source"])} for cell in with_stubs(source)["cells"]]
    return source.notebook | {"cells": cells}


def prove_grader(course: Course, homework: str, consequence: str = "so nothing was graded") -> None:
    """Refuses unless the model answers earn every automatic point and the untouched handout none."""
    source = read_source(course, homework)
    refuse_other_notebooks(course, source)
    checks = full_checks(course, homework)
    mark = proof_mark(course, source, plan_of(course, homework, with_hidden=True))
    if os.path.exists(mark) or not course.settings().homeworks[homework].self_test:
        return
    way_out = f" If that is meant, {_setting(source, 'self_test = false')}." if source.is_plain else ""
    try:
        with blaming_own_files(), redirect_stdout(sys.stderr), grader_for(course, source, checks) as grade:
            _refuse_what_is_not_allowed(source, model := grade(source.notebook), consequence)
            remedy = f"Mend the answer or its checks. To drop an exercise, delete its test cells too.{way_out}"
            _refuse_unless_full(source, model.report, consequence, remedy)
            _refuse_free_points(source, grade(_untouched(course, source, checks.outline)).report, consequence, way_out)
    except (OSError, RuntimeError) as error:
        raise Refusal(f"The grader cannot start its workers, {consequence}: {error}. {TO_START}") from None
    remember(mark)


@contextmanager
def beside_the_notebook(course: Course, source: Source) -> Iterator[None]:
    """For the instructor's own code, in this process: a copy of the folder that students get."""
    files = contents(course, source.homework, source.for_students)
    with (
        TemporaryDirectory(prefix="ruba-") as folder,
        chdir(folder),
        replaced(vars(sys), {"path": [folder, *sys.path]}),
    ):
        for name, content in files.items():
            write_whole(Path(name), content)
        yield


def try_model_answers(course: Course, source: Source, consequence: str) -> None:
    """As the grader would, and then as a student's own Python would."""
    prove_grader(course, source.homework, consequence)
    if (public := plan_of(course, source.homework)).frozen:
        with beside_the_notebook(course, source):
            report = grade_hand_in(model_hand_in(source, public.outline), checks_from(public))
        cause = "That result differs from one run of Python to the next"
        remedy = f"{cause}. If its order comes from a set, sort it, or set ANY_ORDER = True."
        _refuse_unless_full(source, report, consequence, remedy)
