"""Chooses the one name that says most about a failure. A mistake's id is never changed."""

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

from ...core.calls import Call, Stop
from ...core.exercise import Exercise
from ...core.outline import Outline
from ...core.plain import Opaque
from ...core.results import Failure, Finding, Mistake, Wrong
from ...core.rewriting import swapped
from ..mistakes import first_true
from ..own_code import Own, lines_of_others, patch_for
from ..trial import Examiner
from . import crashes, slips, symptoms
from .limits import Tried, limit, sameness
from .nearness import worth

# Those of any exercise, and what a teaching assistant would say.
MISTAKES = {
    **crashes.MISTAKES,
    **slips.MISTAKES,
    **symptoms.MISTAKES,
    "prints-not-returns": Mistake("The answer is printed, but not returned.", "What does the caller get from a print?"),
    "returns-not-prints": Mistake("The text is returned, but this function's job is to print it."),
    "no-return": Mistake("None came back.", "Does every way through the function end in a return with a value?"),
    "changes-argument": Mistake(
        "The caller's own list or dictionary is changed.",
        "Which line removes, adds or sorts? Should it work on a copy?",
    ),
    "rebinds-list": Mistake(
        "The caller's list does not change.",
        "Which line should change that very list, and does it run? `name = ...` alone never changes one.",
    ),
    "endless-loop": Mistake("The loop never ends.", "What has to change for its condition to become false?"),
    "endless-recursion": Mistake(
        "The calls never reach a base case.", "Is there one for every way to end, and does every call move on?"
    ),
    "not-its-own": Mistake(
        "A name that the function never sets comes from outside it.",
        "Should it be one of the parameters, or be set inside?",
    ),
    "returns-too-early": Mistake(
        "Only the first turn of a loop has any effect.",
        "Is a return or a break inside it? Or does something need starting afresh for each turn?",
    ),
    "shared-list": Mistake(
        "One call sees what an earlier one left.", "Is every list and dictionary made afresh, inside the function?"
    ),
    "if-not-while": Mistake(
        "This is done once, where it may be needed several times.", "What would repeat it for as long as it is needed?"
    ),
}

MOST_SLIPS, STEPS_OF_A_CURE = 8, 30_000
FEW_STEPS, FEW_EVENTS = 5000, 100  # for each of the other cases


def _looks_like_a_result(printed: str) -> bool:
    try:
        return isinstance(ast.literal_eval(printed.strip().splitlines()[-1][:2000]), int | float | list | tuple | dict)
    except (ValueError, SyntaxError, IndexError, TypeError, MemoryError, RecursionError):
        return False


def _is_about_the_result(exercise: Exercise, finding: Finding) -> bool:
    """A judge may be reading what was printed or changed, and then None is no fault."""
    call, outcome, failure = finding
    other = exercise.judge(call, outcome._replace(result=Opaque("<a value>"), tally=()))
    if other == failure:
        return not (exercise.prints or outcome.printed) and outcome.args == call.args
    return other is None or other.kind == failure.kind


def bears_on(slip: slips.Slip, before: Finding, after: Tried) -> bool:
    """Is the failure otherwise once the slip is cured? One that may be meant must make it better, too."""
    was, now = before.failure, after.finding and after.finding.failure
    if slip.mistake == "changes-argument" and was.kind != Wrong.CHANGED:  # it may be meant to change
        return False
    if not now:
        return True
    is_at_the_error = bool(was.fault and was.fault.line == slip.line)
    if now.fault and now.fault.line == slip.line and not is_at_the_error:
        return False
    if was.fault and not (is_at_the_error or slip.is_sure):  # it may only steer round the error
        return False
    if was.fault and now.fault:
        further = after.outcome.steps - before.outcome.steps
        return further > 0 or (further == 0 and was.fault.name != now.fault.name)
    if slip.is_sure:
        return was != now
    # Any edit may happen to bring a number nearer.
    return not (now.values and isinstance(now.values[1], int | float)) and worth(after.finding) > worth(before) + 0.05


def _tried(examiner: Examiner, calls: Sequence[Call]) -> list[Tried]:
    readings, pairs = examiner.exercise.readings, zip(calls, list(examiner.run(calls)), strict=True)
    return [Tried(call, outcome, examiner.wrong_for_all(readings, call, outcome)) for call, outcome in pairs]


def tried_cheaply(examiner: Examiner, cases: Sequence[Call]) -> list[Tried]:
    """All of them or, if any is long or runs away, none."""
    calls, tried = [call._replace(steps=min(call.steps, FEW_STEPS)) for call in cases], list[Tried]()
    if any(call.repeat > 2 for call in calls):
        return []
    for call, outcome in zip(calls, examiner.run(calls), strict=True):
        if (outcome.fault and outcome.fault.runaway) or len(outcome.events) > FEW_EVENTS:
            return []
        tried.append(Tried(call, outcome, examiner.wrong_for_all(examiner.exercise.readings, call, outcome)))
    return tried


class Evidence:
    """What further calls show about one failure. Each is made only if it is needed."""

    def __init__(
        self,
        outline: Outline,
        examiner: Examiner,
        finding: Finding,
        cases: Sequence[Call],
        functions: Callable[[], Sequence[Own]],
    ) -> None:
        self.outline, self.examiner, self.finding = outline, examiner, finding
        self._cases, self._functions = cases, functions

    @cached_property
    def others(self) -> list[Tried]:
        """The cases of the failing part."""
        return tried_cheaply(self.examiner, self._cases)

    def slip(self) -> tuple[Own, slips.Slip] | None:
        """The first that bears on the case that is shown."""
        call, name = self.finding.call, self.examiner.exercise.name
        call = call._replace(steps=min(call.steps, STEPS_OF_A_CURE), repeat=call.repeat if call.repeat <= 2 else 1)
        for n, own in enumerate(self._functions()):
            apart = lines_of_others(own, name, self.outline)
            found = [slip for slip in slips.slips_in(own.node, {} if n else call.args) if slip.line not in apart]
            if found and (before := _tried(self.examiner, [call._replace(patch=patch_for(own, own.node))])[0].finding):
                for slip in [each for each in found if each.line in before.outcome.lines][:MOST_SLIPS]:
                    patch = patch_for(own, swapped(own.node, slip.cure))
                    if patch and bears_on(slip, before, _tried(self.examiner, [call._replace(patch=patch)])[0]):
                        return own, slip
        return None


def _without_a_result(evidence: Evidence) -> str | None:
    finding, exercise = evidence.finding, evidence.examiner.exercise
    outcome, kind = finding.outcome, finding.failure.kind
    if kind == Stop.ERROR and (fault := outcome.fault or finding.failure.fault):
        return crashes.crash(fault)
    if kind == Wrong.CHANGED:
        return "changes-argument"
    if outcome.result is None and not outcome.fault and exercise.returns and _is_about_the_result(exercise, finding):
        return "prints-not-returns" if _looks_like_a_result(outcome.printed) else "no-return"
    return None


def _only_the_first(evidence: Evidence) -> bool:
    """Does it give for each list just what it gives for that list's first item alone?"""
    for name, value in evidence.finding.call.args.items():
        if isinstance(value, list | tuple | str) and value[1:]:
            long = [each for each in evidence.others if each.call.args[name][1:] and not each.outcome.fault][-12:]
            calls = [call._replace(args=call.args | {name: call.args[name][:1]}) for call, _, _ in long]
            results = [repr(outcome.result) for _, outcome, _ in long]
            if len(set(results)) > 2 and results == [repr(each.result) for each in evidence.examiner.run(calls)]:
                return True
    return False


def _from_results(evidence: Evidence) -> str | tuple[str, Mistake] | None:
    if not (pair := symptoms.pair_of(evidence.finding)):
        return None

    def others() -> list[symptoms.Pair]:
        return [own for _, _, finding in evidence.others if finding and (own := symptoms.pair_of(finding))]

    return (
        symptoms.wrong_form(pair)
        or sameness(evidence.others)
        or symptoms.habit(symptoms.HABITS, pair, others)
        or first_true(("returns-too-early", _only_the_first(evidence)))
        or symptoms.wrong_items(pair)
        or limit(evidence.finding.call, evidence.others)
        or symptoms.habit(symptoms.LEANINGS, pair, others)
        or symptoms.vaguely(pair)
    )


def _runaway(evidence: Evidence) -> str | None:
    """A nested exercise searches, and a search may be merely too slow."""
    fault = evidence.finding.outcome.fault
    assert fault
    searching = fault.recursing or not evidence.outline.inner.isdisjoint(fault.within)
    return first_true(
        ("endless-loop", fault.kind == Stop.STEPS and not searching),
        ("endless-recursion", fault.kind == Stop.RECURSION),
    )


def with_its_name(evidence: Evidence) -> Failure:
    exercise, finding = evidence.examiner.exercise, evidence.finding
    fault, failure = finding.outcome.fault, finding.failure
    if fault and fault.runaway and failure.kind == fault.kind:  # further calls would only run away too
        return named(exercise, failure, _runaway(evidence))
    with suppress(TypeError, ValueError, LookupError, AttributeError, RecursionError):  # too strange for any guess
        if mistake := exercise.diagnose(finding, evidence.examiner.run):
            return named(exercise, failure, mistake)
        if found := evidence.slip():
            return named(exercise, failure, found[1].mistake)._replace(slip=(found[0].filename, found[1].line))
        told = _without_a_result(evidence) or _from_results(evidence)
        return named(exercise, failure, *told) if isinstance(told, tuple) else named(exercise, failure, told)
    return failure


def named(exercise: Exercise, failure: Failure, mistake: str | None, words: Mistake | None = None) -> Failure:
    if known := words or exercise.mistakes.get(mistake or "") or MISTAKES.get(mistake or ""):
        failure = failure._replace(title=known.title, hint=known.question or failure.hint)
    return failure._replace(mistake=mistake) if mistake else failure
