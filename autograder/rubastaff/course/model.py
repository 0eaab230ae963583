"""The model answers must earn full marks before anything is built on them."""

from rubacheck.plan import checks_from
from rubaengine.grading import grade_hand_in
from rubaengine.refusal import Refusal
from rubaengine.render import results_text
from rubaengine.report import Report
from rubaengine.results import State

from ..workers.client import Workers
from .folder import Course
from .freezing import model_hand_in
from .plans import full_checks, plan_of
from .source import Source


def try_model_answers(course: Course, source: Source, consequence: str) -> None:
    """As the grader would, and then as a student's own Python would."""

    def refuse_unless_full(report: Report, remedy: str) -> None:
        if failed := [result for result in report.results if result.state != State.PASSED]:
            earned = f"the model answers earn {report.score:g} of {report.max_score:g} points, {consequence}"
            raise Refusal(f"{source.label}: {earned}.\n{results_text(failed)}\n{remedy}")

    checks, public = full_checks(course, source.homework), plan_of(course, source.homework)
    with Workers() as workers:
        report = grade_hand_in(model_hand_in(source, checks.outline), checks, workers.open)
    refuse_unless_full(report, "Mend the answer or its checks. To drop an exercise, delete its test cells too.")
    if public.frozen:
        report = grade_hand_in(model_hand_in(source, public.outline), checks_from(public))
        cause = "That result differs from one run of Python to the next"
        refuse_unless_full(report, f"{cause}. If its order comes from a set, sort it, or set ANY_ORDER = True.")
