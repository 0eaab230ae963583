"""Names the mistake behind a failure, from behaviour alone.

A guess is tested on further calls before it is named. When no guess fits, or the evidence is thin, there is
no name: a wrong hint is worse than none.
"""

from ..results import Failure, Finding, Runner
from . import general, hw3, hw4, hw5
from .catalogue import MISTAKES

DIAGNOSES = {
    ("hw3", "createDeck"): hw3.create_deck,
    ("hw3", "riffle"): hw3.riffle,
    ("hw3", "shuffle"): hw3.shuffle,
    ("hw3", "entropy"): hw3.entropy,
    ("hw4", "displayCard"): hw4.display_card,
    ("hw4", "showTable"): hw4.show_table,
    ("hw4", "deal"): hw4.deal,
    ("hw4", "getMove"): hw4.get_move,
    ("hw4", "play"): hw4.play,
    ("hw5", "helper"): hw5.helper,
    ("hw5", "getMove"): hw5.get_move,
    ("hw5", "pickMove"): hw5.pick_move,
}


def mistake_in(stage: str, name: str, finding: Finding, run: Runner) -> str | None:
    fault = finding.outcome.fault
    if fault and fault.runaway and finding.failure.kind == fault.kind:
        return general.runaway(fault)  # further calls would only run away too
    diagnose = DIAGNOSES.get((stage, name))
    try:
        return (diagnose and diagnose(finding, run)) or general.any_exercise(name, finding)
    except (TypeError, ValueError, LookupError, AttributeError):
        return None  # results too strange for any guess; the failure itself still stands


def named(failure: Failure, mistake: str | None) -> Failure:
    if mistake is None:
        return failure
    # Steps that stand inside helper stop both it and getMove from running.
    return failure._replace(mistake=mistake, hint=MISTAKES[mistake], shared=failure.shared or mistake == "wrong-indent")
