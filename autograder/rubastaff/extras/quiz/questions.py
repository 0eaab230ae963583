"""The questions that one run allows. Each asks only for what that run showed, and what chance had no part in."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from rubaengine.checking.own_code import Own, patch_for
from rubaengine.core.calls import Patch, Stop
from rubaengine.core.plain import Opaque
from rubaengine.reading.statements import Statement

from ...grader.own_work import Passage
from ...sandbox.tracing import Made
from .runs import MOST_CALLS, MOST_LINES, Place, Run, Runner, own_places

LONGEST_ANSWER = 220
MOST_REMOVALS = 3  # that are tried
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_SIMPLE = ast.Assign | ast.AugAssign | ast.Expr | ast.Return | ast.Continue | ast.Break
_HIDDEN_LOOPS = ast.comprehension | ast.Lambda


class Kind(StrEnum):
    RESULT = "result"
    PRINTED = "printed"
    CHANGED = "changed"  # an argument, afterwards
    ERROR = "error"
    ASKS_AGAIN = "asks again"
    INNER_RESULT = "inner result"
    ARGUMENT = "argument"
    COUNT = "count"
    VARIABLE = "variable"
    REMOVAL = "removal"


class Question(NamedTuple):
    kind: Kind
    text: str  # code stands between backticks
    answer: str
    function: str = ""
    number: int = 0  # of the line or the call that it is about
    name: str = ""  # of the variable


Asker = Callable[[Run, Runner, Random], Iterator[Question]]


def _is_plain(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(_is_plain, [*value, *value.values()]))
    return (
        all(map(_is_plain, value))
        if isinstance(value, list | tuple)
        else not isinstance(value, Opaque | set | frozenset)
    )


def _can_be_written(value: object) -> bool:
    return _is_plain(value) and len(repr(value)) <= LONGEST_ANSWER


@lru_cache(maxsize=16)
def _statements(statement: Statement) -> dict[int, ast.stmt]:
    """Those that have one line to themselves, and run just once each time that it is reached."""
    nodes = [node for node in ast.walk(statement.node or ast.Pass()) if isinstance(node, ast.stmt)]
    crowded = {line for line, count in Counter(getattr(node, "lineno", 0) for node in nodes).items() if count > 1}
    heads = {
        node: node.test if isinstance(node, ast.If) else node for node in nodes if isinstance(node, _SIMPLE | ast.If)
    }
    return {
        node.lineno: node
        for node, head in heads.items()
        if node.lineno == head.end_lineno
        and node.lineno not in crowded
        and not any(isinstance(inner, _HIDDEN_LOOPS) for inner in ast.walk(head))
    }


def _countable(run: Run, runner: Runner) -> dict[Place, ast.stmt]:
    places = dict.fromkeys(own_places(run, runner))
    return {place: node for place in places if (node := _statements(runner.passages[place].statement).get(place[1]))}


def _line(place: Place, runner: Runner) -> str:
    passage = runner.passages[place]
    return f"line {place[1]} of `{passage.name}`"


def _has_returned(run: Run) -> bool:
    return run.is_short and not run.outcome.fault


def outcome_of(run: Run, runner: Runner, rng: Random) -> Iterator[Question]:
    """What the whole call does."""
    outcome, fault, entry = run.outcome, run.outcome.fault, run.entry
    if not run.is_short:
        return
    if fault and fault.kind == Stop.INPUT and run.call.replies:
        text = "After all of those replies, has the call returned, or is it still asking? If it is, why?"
        yield Question(Kind.ASKS_AGAIN, text, "It is still asking.", entry)
    elif fault and fault.kind == Stop.ERROR:
        # The grader may lack a file, a module or a cell that the student has.
        is_theirs = not (
            fault.missing or fault.name in ("NameError", "NotImplementedError") or "OSError" in fault.bases
        )
        if is_theirs and (place := run.trace.lines[-1]) in runner.passages and place[1] == fault.line:
            answer = f"At line {fault.line}: {fault.name}: {fault.message}"
            yield Question(
                Kind.ERROR, "The call stops with an error. At which line, and why?", answer, entry, fault.line
            )
    elif not fault:
        changed = [name for name, value in outcome.args.items() if value != run.call.args.get(name)]
        if outcome.result is None and changed and _can_be_written(after := outcome.args[name := changed[-1]]):
            yield Question(Kind.CHANGED, f"What is `{name}` after the call?", repr(after), entry, name=name)
        elif outcome.result is None and not outcome.prompts and 0 < len(outcome.printed) <= LONGEST_ANSWER:
            yield Question(Kind.PRINTED, "What does the call print?", outcome.printed.rstrip("\n"), entry)
        elif _can_be_written(outcome.result):
            yield Question(Kind.RESULT, f"What does `{entry}` return?", repr(outcome.result), entry)


def _inner_calls(run: Run, runner: Runner) -> Iterator[tuple[int, Made]]:
    """Each of the first few calls of the student's other functions, with its number among those of its name."""
    own, seen = set(own_places(run, runner)), Counter[str]()
    written = {(filename, runner.passages[filename, line].name) for filename, line in own}
    for made in run.trace.calls[:MOST_CALLS]:
        seen[made.function] += 1
        passage = runner.passages.get((made.filename, made.line))
        is_alone = len({(m.filename, m.line) for m in run.trace.calls if m.function == made.function}) == 1
        is_own = passage and (made.filename, passage.name) in written
        if made.caller >= 0 and is_own and is_alone and seen[made.function] <= len(ORDINALS):
            yield seen[made.function], made


def _passes_own_lines(run: Run, runner: Runner, start: int, end: int) -> bool:
    return bool(own_places(run._replace(trace=run.trace._replace(lines=run.trace.lines[start:end])), runner))


def inner_results(run: Run, runner: Runner, rng: Random) -> Iterator[Question]:
    """The call that does the most comes first."""
    for number, made in sorted(_inner_calls(run, runner), key=lambda pair: pair[1].start - pair[1].end):
        values = [made.result, *made.arguments.values()]
        is_worth_it = made.result is not None and _passes_own_lines(run, runner, made.start, made.end)
        if 0 < made.end <= MOST_LINES and is_worth_it and all(map(_can_be_written, values)):
            call = f"{made.function}({', '.join(map(repr, made.arguments.values()))})"
            text = f"The {ORDINALS[number - 1]} call of `{made.function}` is `{call}`. What does that call return?"
            yield Question(Kind.INNER_RESULT, text, repr(made.result), made.function, number)


def arguments(run: Run, runner: Runner, rng: Random) -> Iterator[Question]:
    """Of a later call, where they differ from the first's. Lists say more than numbers do."""
    firsts, found = dict[str, Made](), []
    for number, made in _inner_calls(run, runner):
        first = firsts.setdefault(made.function, made)
        if made.start <= MOST_LINES and _passes_own_lines(run, runner, first.start, made.start):
            for name, value in made.arguments.items():
                if value != first.arguments.get(name) and _can_be_written(value):
                    text = f"What is `{name}` at the start of the {ORDINALS[number - 1]} call of `{made.function}`?"
                    question = Question(Kind.ARGUMENT, text, repr(value), made.function, number, name)
                    found.append(((number < 3, not isinstance(value, list), rng.random()), question))
    yield from (question for _, question in sorted(found))


def counts(run: Run, runner: Runner, rng: Random) -> Iterator[Question]:
    """A line that runs a few times comes first."""
    times = Counter(run.trace.lines)
    places = _countable(run, runner) if _has_returned(run) else {}
    for place in sorted(places, key=lambda place: (not 2 <= times[place] <= 9, rng.random())):
        text = f"How many times does {_line(place, runner)} run?"
        if isinstance(places[place], ast.If):
            text = f"How many times is the condition on {_line(place, runner)} tested?"
        yield Question(Kind.COUNT, text, str(times[place]), runner.passages[place].name, place[1])


def variables(run: Run, runner: Runner, rng: Random) -> Iterator[Question]:
    """Those that the student's own lines set, the most often set first."""
    if not (_has_returned(run) and (outermost := run.trace.calls[0]).function == run.entry):
        return
    times, nodes = Counter[str](), _countable(run, runner)
    for place in run.trace.lines:
        match nodes.get(place):
            case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)):
                times[name] += runner.passages[place].name == run.entry
    for name, _ in (+times).most_common():
        value = outermost.variables.get(name)
        is_news = value not in (None, run.outcome.result) and not isinstance(value, bool | str)
        if is_news and _can_be_written(value):
            text = f"What is `{run.entry}`'s own variable `{name}` when it returns?"
            yield Question(Kind.VARIABLE, text, repr(value), run.entry, name=name)


def _without(place: Place, passage: Passage) -> Patch:
    lines, n = list(passage.lines), place[1] - passage.first
    lines[n] = re.sub(r"\S.*", "pass", lines[n])
    try:
        node = ast.increment_lineno(ast.parse("\n".join(lines)), passage.first - 1).body[0]
    except (SyntaxError, ValueError):
        return ()
    return patch_for(Own(node, place[0]), node) if isinstance(node, ast.FunctionDef) and not node.decorator_list else ()


def removals(run: Run, runner: Runner, rng: Random) -> Iterator[Question]:
    """A line without which the call still ends, but with another result."""
    nodes = _countable(run, runner) if _has_returned(run) and run.outcome.result is not None else {}
    places = [place for place, node in nodes.items() if not isinstance(node, ast.If | ast.Return)]
    places = [place for place in places if runner.passages[place].name == run.entry]
    # One that sets a name for the first time would only give an error.
    ordered = sorted(places, key=lambda place: (getattr(nodes[place], "col_offset", 0) <= 4, rng.random()))
    for place in ordered[:MOST_REMOVALS]:
        if patch := _without(place, runner.passages[place]):
            other = runner.run(run.entry, run.call._replace(patch=patch))
            result = other.outcome.result
            if _has_returned(other) and result != run.outcome.result and _can_be_written(result):
                text = f"Suppose that {_line(place, runner)} were only `pass`. What would `{run.entry}` return then?"
                yield Question(Kind.REMOVAL, text, repr(result), run.entry, place[1])


# What right code returns follows from the rules alone, so that comes last.
ASKERS: tuple[Asker, ...] = (inner_results, arguments, counts, removals, variables, outcome_of)
