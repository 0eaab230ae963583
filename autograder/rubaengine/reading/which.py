"""Which homework a file is, by the functions that it defines and by its name."""

import re
from collections.abc import Collection, Mapping

from ..core.outline import Outline
from ..core.results import Status
from .document import Unreadable

Heading = tuple[str, str | None]  # its name, and its parameters' names if they can be read


def homeworks_with(function: Heading, outlines: Mapping[str, Outline]) -> set[str]:
    """Those whose notebook has this function. The parameters decide only where several have its name."""
    name, parameters = function
    named = {homework for homework, outline in outlines.items() if name in outline.functions}
    return {homework for homework in named if outlines[homework].functions[name] == parameters} or named


def _squeezed(name: str) -> str:
    words = re.sub(r"[\W_]+", " ", name.casefold()).replace("homework", "hw")
    return re.sub(r"(?<=[^\W\d]) ?0*(?=\d)", "", words)


def named_in(file: str, homeworks: Collection[str]) -> str | None:
    """Such as in "Homework 06 (final).py"."""
    found = [name for name in homeworks if re.search(rf"{re.escape(_squeezed(name))}(?!\d)", _squeezed(file))]
    return max(found, key=len, default=None)


def homework_of(file: str, functions: Collection[Heading], outlines: Mapping[str, Outline], wanted: str | None) -> str:
    homes = [(function[0], homeworks_with(function, outlines)) for function in functions]
    marks = {homework: len({name for name, own in homes if own == {homework}}) for homework in outlines}
    answers = {h: len({name for name, own in homes if h in own} & outlines[h].entries.keys()) for h in outlines}
    likeliest = max(marks, key=marks.__getitem__)
    if wanted:
        has_own = any(wanted in own and likeliest not in own for _, own in homes) or likeliest == wanted
        if not has_own and marks[likeliest] > bool(answers[wanted]):
            cause = f"{file} is {outlines[likeliest].title}, not {outlines[wanted].title}"
            raise Unreadable(Status.WRONG_HOMEWORK, f"{cause}. Hand in {wanted}.ipynb instead.")
        return wanted
    named = named_in(file, outlines)
    if named and (marks[named] or not marks[likeliest]):
        return named
    evidence = {homework: (marks[homework], answers[homework]) for homework in outlines}
    best = [homework for homework in outlines if evidence[homework] == max(evidence.values())]
    if len(best) > 1:
        *some, last = outlines
        remedy = f"Name it {', '.join(some)} or {last}, or give --stage."
        raise Unreadable(Status.UNKNOWN_HOMEWORK, f"Nothing in {file} shows which homework it is. {remedy}")
    return best[0]
