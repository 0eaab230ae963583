"""Examines one answer, part by part, and explains each failure."""

import ast
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from ..core.calls import Call, Fault, Outcome, Stop
from ..core.errors import meaning
from ..core.exercise import HIDDEN, SIGNATURE, SIGNATURE_PART, Exercise, Part
from ..core.judging import fault_failure, first_difference, shown
from ..core.outline import Outline
from ..core.results import Failure, Finding, PartResult, Runner, State
from ..core.syntax import nested, outside_names, written_signature
from ..core.words import counted
from ..reading.whole_cells import heading_of
from ..running.standins import OWN
from .naming.choosing import Evidence, named, with_its_name
from .naming.returning import why_none
from .own_code import Own
from .trial import Examiner, Trial

MOST_PRINTED_LINES = 8
READABLE = 600  # characters, in a case and its result


class Answer(NamedTuple):
    """A student's top-level function, wherever it runs."""

    run: Runner
    signature: str = ""  # empty if there is no such function
    definition: ast.FunctionDef | None = None
    fault: Fault | None = None  # why it could not be read or loaded
    absence: str = ""  # why there is no such function, if that is known
    is_blank: bool = False  # for a class: is it as it was handed out?
    uses: Callable[[], Collection[str]] = tuple  # the names in it, and in its helpers
    functions: Callable[[], Sequence[Own]] = tuple  # it, and those helpers


def examine(
    outline: Outline, exercise: Exercise, answer: Answer, parts: Sequence[Part], explains: bool = True
) -> list[PartResult]:
    """A part's cases depend on which earlier parts passed, so those are tried too, whether asked for or not."""
    if failure := obstacle(outline, exercise.name, answer):
        if failure.mistake:
            failure = failure._replace(paste=exercise.paste(outline.module, exercise.first_case))
        return [result_of(exercise.name, part, failure) for part in parts]
    wanted, public = {part.name for part in parts}, exercise.parts
    last = max((n for n, part in enumerate(public) if part.name in wanted or HIDDEN in wanted), default=-1)
    to_try = [*public[: last + 1], *(part for part in parts if part not in exercise.public_parts)]
    results = {result.part: result for result in _behaviour(outline, exercise, answer, to_try, explains)}
    results[SIGNATURE] = result_of(exercise.name, SIGNATURE_PART, _wrong_signature(exercise, answer))
    return [results[part.name] for part in parts]


def first_unpassed(outline: Outline, exercise: Exercise, answer: Answer) -> PartResult:
    """Later parts are not tried. If all pass, it is the def line's result, with every remark."""
    if obstacle(outline, exercise.name, answer):
        return examine(outline, exercise, answer, exercise.parts[:1])[0]
    remarks: dict[str, None] = {}
    for result in _behaviour(outline, exercise, answer, exercise.parts):
        if result.failure:
            return result
        remarks |= dict.fromkeys(result.remarks)
    return result_of(exercise.name, SIGNATURE_PART, _wrong_signature(exercise, answer), list(remarks))


def result_of(name: str, part: Part, failure: Failure | None, remarks: Sequence[str] = ()) -> PartResult:
    state = (
        State.PASSED if failure is None else State.NOT_STARTED if failure.kind == State.NOT_STARTED else State.FAILED
    )
    return PartResult(name, part.name, part.title, state, failure, tuple(remarks))


def _unloadable(outline: Outline, entry: str, fault: Fault) -> Failure:
    failure = fault_failure(entry, fault)
    costs = [name for name in outline.entries if outline.entries[name] == entry]
    both = f" That costs both {' and '.join(costs)}." if len(costs) > 1 else ""
    detail = f"{fault.name}: {fault.message.rstrip('.')}." if fault.kind == Stop.ERROR else failure.summary
    summary = f"Python cannot load {entry}.{both} {detail}"
    return failure._replace(kind="unreadable", summary=summary, hint=meaning(fault), shared=bool(both))


def _not_there(outline: Outline, entry: str) -> Failure:
    if outline.is_a_cell(entry):
        hint = f"Write it in the cell that has the line {heading_of(entry, outline).line}, keep that line, and run it."
        return Failure(State.NOT_STARTED, f"The cell for {entry} is empty, or has not been run.", hint=hint)
    hint = "Check the spelling of its name, and in a notebook run the cell that defines it."
    return Failure(State.NOT_STARTED, f"There is no {outline.target(entry)} called {entry} yet.", hint=hint)


def obstacle(outline: Outline, name: str, answer: Answer) -> Failure | None:
    """Why nothing about this answer can be checked, if that is so."""
    entry, definition = outline.entries[name], answer.definition
    if answer.fault:
        return _unloadable(outline, entry, answer.fault)
    if answer.absence:
        return Failure("out of reach", answer.absence, hint="Move its def line to the left margin, with its body.")
    if not answer.signature:
        return _not_there(outline, entry)
    if definition and name != entry and not (definition := nested(definition, name)):
        summary = f"There is no function called {name} inside {entry}."
        title = f"{name}'s def line belongs inside {entry}, indented by four spaces."
        return Failure("not nested", summary, title=title, mistake=f"{name}-not-nested")
    if answer.is_blank or (definition and outline.is_stub(definition)):
        hint = "Replace YOUR CODE HERE and the raise line under it. In a notebook, then run that cell."
        return Failure(State.NOT_STARTED, f"{name} is not started.", hint=hint)
    return None


def _unnamed(signature: str) -> str:
    return re.sub(r"(^\(|, )(\**)[^\W\d]\w*", r"\1\2_", signature)


def _wrong_signature(exercise: Exercise, answer: Answer) -> Failure | None:
    """The def line as it was written passes, and so do other spellings of the same defaults."""
    definition = answer.definition
    if exercise.inside:
        definition = definition and nested(definition, exercise.name)
    written = written_signature(definition) if definition else "(?)" if exercise.inside else answer.signature
    if exercise.signature in ("", written, written if exercise.inside else answer.signature):
        return None
    if exercise.any_names and _unnamed(exercise.signature) in map(_unnamed, (written, answer.signature)):
        return None
    lines = first_difference(f"def {exercise.name}{written}:", f"def {exercise.name}{exercise.signature}:")
    same = "as many parameters, and the same defaults" if exercise.any_names else "the same names, order and defaults"
    summary = f"The def line must be {'much' if exercise.any_names else 'exactly'} as given: {same}."
    return Failure(SIGNATURE, summary, (("First difference", lines),))


def _forbidden_method(outline: Outline, exercise: Exercise, answer: Answer) -> Failure | None:
    if used := exercise.forbidden_names and sorted(set(exercise.forbidden_names).intersection(answer.uses())):
        summary = f"{exercise.name} uses {' and '.join(used)}, which this exercise does not allow."
        title, hint = "The work is left to something that may not be used here.", "How would you do that step by hand?"
        return Failure("forbidden", summary, title=title, hint=hint, mistake="forbidden-name")
    if not (failure := answer.definition and exercise.forbidden(answer.definition)):
        return None
    return named(exercise, failure._replace(paste=exercise.paste(outline.module, exercise.first_case)), failure.mistake)


def _behaviour(
    outline: Outline, exercise: Exercise, answer: Answer, parts: Sequence[Part], explains: bool = True
) -> Iterator[PartResult]:
    forbidden = _forbidden_method(outline, exercise, answer)
    passed: frozenset[str] = frozenset()
    failures: list[Failure] = []
    for part in parts:
        # The hidden points are for an answer that is right throughout, whatever the course's seed.
        if settled := forbidden or next((f for f in failures if f.throughout or part.name == HIDDEN), None):
            yield result_of(exercise.name, part, settled)
            continue
        paid = {failure.kind for failure in failures if failure.aside}
        examiner, trial = _best_trial(Examiner(exercise, answer.run, paid), cases := part.cases(passed), part.exact)
        if trial.finding:
            failure = trial.finding.failure
            if explains:
                # A later part's cases steer clear of an earlier fault, and shrinking might run into it again.
                enough = READABLE if failures else 0
                small = trial.finding if part.exact else examiner.shrunk(trial.readings, trial.finding, enough)
                small = small._replace(call=small.call._replace(way=trial.finding.call.way))
                failure = _explained(answer, Evidence(outline, examiner, small, cases, answer.functions))
            failures.append(failure)
            yield result_of(exercise.name, part, failure)
        else:
            passed |= {part.name}
            remarks = trial.readings[0].remark, _on_prints(exercise, trial)
            yield result_of(exercise.name, part, None, [remark for remark in remarks if remark])


def first_finding(exercise: Exercise, run: Runner) -> tuple[int, Finding] | None:
    """The first public case that fails, with its part's place and no explanation."""
    for n, part in enumerate(exercise.parts):
        cases = part.cases(frozenset(earlier.name for earlier in exercise.parts[:n]))
        if finding := _best_trial(Examiner(exercise, run), cases, part.exact)[1].finding:
            return n, finding
    return None


def _in_way(run: Runner, way: str) -> Runner:
    return lambda calls: run([call._replace(way=way) for call in calls])


def _best_trial(examiner: Examiner, calls: Sequence[Call], exact: bool) -> tuple[Examiner, Trial]:
    """What fails among the course's given functions may yet work among the student's own versions of them."""
    readings = examiner.exercise.readings
    if exact:
        examiner = examiner._replace(run=_in_way(examiner.run, calls[0].way))
        return examiner, examiner.trial(readings[:1], calls)
    best = examiner, examiner.trial(readings, calls)
    met_own = any(outcome.met_own for outcome in best[1].outcomes)
    for way in (*([OWN] if met_own else []), *examiner.exercise.more_ways(best[1].outcomes[-1])):
        if best[1].finding is None:
            break
        other = examiner._replace(run=_in_way(examiner.run, way))
        trial = other.trial(readings, [call._replace(way=way) for call in calls])
        if trial.finding is None or _progress(trial) > _progress(best[1]):
            best = other, trial
    return best


def _progress(trial: Trial) -> tuple[int, bool]:
    """Of two failed trials, the one that got further shows the real fault."""
    return len(trial.outcomes), not trial.outcomes[-1].fault


def _printed_lines(outcome: Outcome) -> list[str]:
    return [line[:200] for line in outcome.printed.splitlines()]


def _on_prints(exercise: Exercise, trial: Trial) -> str:
    if exercise.prints or not any(outcome.printed for outcome in trial.outcomes):
        return ""
    return f"{exercise.entry} prints while it works, and the checks hide that. Take the print out before you hand in."


def _explained(answer: Answer, evidence: Evidence) -> Failure:
    outline, exercise, finding = evidence.outline, evidence.examiner.exercise, evidence.finding
    failure = with_its_name(evidence)._replace(values=None)
    own = answer.definition and (nested(answer.definition, exercise.name) if exercise.inside else answer.definition)
    if failure.mistake == "no-return" and own and (question := why_none(own)):
        failure = failure._replace(hint=question)
    if not exercise.prints and (lines := _printed_lines(finding.outcome)):
        more = (
            [f"... and {counted(len(lines) - MOST_PRINTED_LINES, 'more line')}"]
            if len(lines) > MOST_PRINTED_LINES
            else []
        )
        failure = failure._replace(printed=("It printed", "\n".join([*lines[:MOST_PRINTED_LINES], *more])))
    if (
        strays := exercise.signature
        and answer.definition
        and sorted(outside_names(answer.definition) & outline.left_behind)
    ):
        told = f"{exercise.entry} has no parameter or variable of its own called {' and '.join(strays)}. "
        fact = (
            "Not its own",
            f"{told}Python looks outside the function, where an example or a pasted case may leave that name.",
        )
        failure = failure._replace(facts=(*failure.facts, fact))
        failure = failure if failure.mistake and not failure.fault else named(exercise, failure, "not-its-own")
    ran_out = bool(finding.outcome.fault and finding.outcome.fault.kind == Stop.STEPS)
    paste, result = exercise.paste(outline.module, finding.call, ran_out), shown(finding.outcome.result, 200)
    return exercise.illustrated(finding.call, failure._replace(paste=paste, case=finding.call, result=result))
