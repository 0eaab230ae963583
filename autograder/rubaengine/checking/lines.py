"""Holds printed or written text against the model answer's, line by line."""

import re
from collections.abc import Collection, Sequence

from ..core.calls import Outcome
from ..core.judging import first_difference
from ..core.results import Fact

_NUMBER = re.compile(r"(-?\d{1,30}(?:\.\d+)?(?:e[-+]?\d{1,2})?)")
MOST_SHOWN = 12
EDGE = 1 + 1e-6  # so that a number at the very edge of a tolerance is inside it, however floats round


def lines_of(printed: str) -> list[str]:
    return [line.rstrip() for line in printed.rstrip().splitlines()]


def without_prompts_and_replies(outcome: Outcome, replies: Sequence[str]) -> tuple[str, set[int]]:
    """What was printed, and the places of its lines that may be prompts: each stands before a bare input()."""
    text, doubtful, start = "", set[int](), 0
    for place, prompt, reply in zip(outcome.asked_at, outcome.prompts, replies, strict=False):
        whole, end, unfinished = outcome.printed[start:place].rpartition("\n")
        text, start = text + whole + end, place + len(prompt) + len(reply) + 1
        if end and not re.search(r"\w", unfinished + prompt):
            doubtful.add(text.count("\n") - 1)
    return text + outcome.printed[start:], doubtful


def _same(line: str, expected: str, tolerance: float) -> bool:
    if line == expected or not tolerance:
        return line == expected
    got, wanted = _NUMBER.split(line), _NUMBER.split(expected)
    numbers = zip(got[1::2], wanted[1::2], strict=False)
    return got[::2] == wanted[::2] and all(abs(float(a) - float(b)) <= tolerance * EDGE for a, b in numbers)


def wrong_lines(
    label: str, text: str, right: str, tolerance: float, doubtful: Collection[int] = ()
) -> tuple[Fact, ...]:
    """Empty if they agree, with or without any of the `doubtful` lines."""
    lines, expected = lines_of(text), lines_of(right)
    matched = {0}  # how many of the expected lines there may have been so far
    for n, line in enumerate(lines):
        further = {done + 1 for done in matched if done < len(expected) and _same(line, expected[done], tolerance)}
        matched = further | matched if n in doubtful else further
    if len(expected) in matched:
        return ()
    lines = lines if len(lines) == len(expected) else [line for n, line in enumerate(lines) if n not in doubtful]
    differing = [pair for pair in zip(lines, expected, strict=False) if not _same(*pair, tolerance)]
    facts = [(name, "\n".join(own[:MOST_SHOWN]) or "nothing") for name, own in ((label, lines), ("Expected", expected))]
    return (
        *facts,
        *(
            ("First difference", first_difference(*(each or "(an empty line)" for each in pair)))
            for pair in differing[:1]
        ),
    )
