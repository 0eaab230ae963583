"""A notebook's ungraded parts: predictions, warm-ups and a bug hunt. None of them ever stops Run All."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ..calls.records import Call
from ..checks import Checks
from ..comparing import Case
from ..exercise import Guide
from ..frozen import Frozen, exercise_from
from ..judging import shown
from ..render import advice
from ..results import Failure, State
from ..screen import show


class Prediction(NamedTuple):
    right: Any
    why: str
    wrong: Sequence[tuple[Any, str]]  # each likely answer, and what may have led to it
    otherwise: str  # for any other answer
    form: str = "a number"


class WarmUp(NamedTuple):
    signature: str
    cases: Sequence[tuple[Any, ...]]  # the arguments, and then the result
    guide: Guide
    question: str  # for a failure whose mistake has no name
    changes: bool = False  # are its cases' results what the arguments must be afterwards?
    any_order: bool = False
    recursive: bool = False


class Hunt(NamedTuple):
    form: str  # of one input, with an example
    is_input: Callable[[Any], bool]
    right: Callable[[Any], str]
    boxes: Sequence[tuple[Callable[[Any], str], str, str]]  # what each gives, a nudge, and its fault
    named: Callable[[Any], str] = repr


class Lessons(NamedTuple):
    predictions: Mapping[str, Prediction] = {}
    warm_ups: Mapping[str, WarmUp] = {}
    hunt: Hunt | None = None


def _canonical(answer: Any) -> Any:
    """However a beginner writes it: in quotes or not, with round or square brackets, in either case."""
    if isinstance(answer, str):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            if not isinstance(value := ast.literal_eval(answer.strip()[:500]), str):
                return _canonical(value)
        return re.sub(r"\s", "", answer).casefold()
    if isinstance(answer, list | tuple):
        return [_canonical(item) for item in answer]
    return str(answer).casefold() if isinstance(answer, bool) else answer


def judge_prediction(prediction: Prediction, answer: object) -> None:
    if answer is ... or answer == "":
        return show(*advice(f"Put your answer in place of the dots: {prediction.form}.", (), state=State.NOT_STARTED))
    if (given := _canonical(answer)) == _canonical(prediction.right):
        return show(*advice("Right", [prediction.why], state=State.PASSED))
    unlikely = prediction.otherwise
    if type(given) is not type(_canonical(prediction.right)):
        unlikely = f"The answer is {prediction.form}."
    why = next((why for wrong, why in prediction.wrong if _canonical(wrong) == given), unlikely)
    show(*advice(f"Not {shown(answer, 60)}", [why], state=State.FAILED))


def _not_recursive(definition: ast.FunctionDef) -> Failure | None:
    if any(isinstance(node, ast.Name) and node.id == definition.name for node in ast.walk(definition)):
        return None
    hint = "See to one item, and leave the rest to another call of this same function."
    return Failure("not recursive", f"{definition.name} never calls itself, and that is what it is for.", hint=hint)


def with_warm_up(checks: Checks, name: str, warm_up: WarmUp) -> Checks:
    """Checks in which it is an exercise like any other."""
    parameters = re.findall(r"\w+", warm_up.signature)

    def case(*values: Any) -> Case:
        *given, wanted = values
        arguments = dict(zip(parameters, given, strict=True))
        return Case(arguments, None, wanted) if warm_up.changes else Case(arguments, wanted)

    cases = [case(*values) for values in warm_up.cases]
    exercise, _ = exercise_from(Frozen(name, warm_up.signature, ("cases",), warm_up.any_order, 20_000, cases, []))
    illustrated = exercise.illustrated

    def asking(call: Call, failure: Failure) -> Failure:
        return illustrated(call, failure._replace(hint=failure.hint or warm_up.question))

    exercise = replace(exercise, guides={"cases": warm_up.guide}, illustrated=asking)
    exercise = replace(exercise, forbidden=_not_recursive) if warm_up.recursive else exercise
    outline = checks.outline._replace(entries=checks.outline.entries | {name: name})
    return checks._replace(outline=outline, exercises={**checks.exercises, name: exercise})


def judge_hunt(hunt: Hunt, inputs: object) -> None:
    odd = [each for each in inputs if not hunt.is_input(each)] if isinstance(inputs, list) else [inputs]
    if odd or not isinstance(inputs, list):
        problem = f"Give a list of inputs. Each is {hunt.form}, and {shown(odd[0], 100)} is not."
        return show(*advice("That cannot be tried", [problem], state=State.FAILED))
    panels, caught = [], 0
    for letter, (box, nudge, fault) in zip("ABCDEF", hunt.boxes, strict=False):
        if exposing := [each for each in inputs if box(each) != hunt.right(each)][:1]:
            caught += 1
            evidence = f"For {hunt.named(exposing[0])} it gives {box(exposing[0])}, and not {hunt.right(exposing[0])}."
            panels.append(advice(f"Box {letter} is caught", [f"{evidence} {fault}"], state=State.PASSED))
        else:
            panels.append(advice(f"Box {letter} still looks right", [nudge], state=State.NOT_STARTED))
    lead = f"You have caught {caught} of {len(hunt.boxes)}."
    show("\n".join([lead, *(text for text, _ in panels)]), f"<p>{lead}</p>" + "".join(html for _, html in panels))
