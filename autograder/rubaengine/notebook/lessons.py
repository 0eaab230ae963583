"""Judges a prediction or a bug hunt. Neither ever stops Run All."""

import ast
import re
from contextlib import suppress
from typing import Any

from ..checking.render import advice
from ..core.judging import shown
from ..core.lessons import Hunt, Prediction
from ..core.results import State
from .screen import show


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
