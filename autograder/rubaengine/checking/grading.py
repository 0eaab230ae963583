"""Grades a whole hand-in. Where its code runs, and whether hidden cases count, is up to the caller."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from ..core.calls import Fault, Stop
from ..core.errors import where
from ..core.outline import Outline, TestCell
from ..core.results import Failure, PartResult, State, Status, share_of
from ..reading.answers import HandIn, find_answers
from ..reading.document import Document, Unreadable, read_document
from ..reading.remarks import flags_on, notes_on
from ..reading.which import named_in
from . import own_tests
from .checks import Checks
from .examine import Answer, examine, obstacle, result_of
from .opening import Answers, Opener, no_calls, open_here
from .report import Report


def _is_borrowed(failure: Failure | None) -> bool:
    fault = failure and failure.fault
    return fault is not None and (fault.kind == Stop.KIT or fault.denied)


def _examined(answers: Answers) -> Iterator[PartResult]:
    """Every part that some cell checks, once."""
    checks, entries = answers.checks, answers.checks.outline.entries
    wanted = dict.fromkeys(part for cell in checks.cells for part in cell.parts)
    names = dict.fromkeys(name for name, _ in wanted)

    def of_function(entry: str, as_it_stands: bool) -> Iterator[PartResult]:
        with answers.open(entry, as_it_stands) as answer:
            for name in (name for name in names if entries[name] == entry):
                parts = [checks.part(*key) for key in wanted if key[0] == name]
                results = examine(checks.outline, checks.exercises[name], answer, parts)
                # An answer that leans on the kit or on other files earns nothing, not even for its def line.
                cheat = next(filter(_is_borrowed, (result.failure for result in results)), None)
                yield from (r._replace(state=State.FAILED, failure=cheat) if cheat else r for r in results)

    for entry in dict.fromkeys(entries[name] for name in names):
        results = list(of_function(entry, as_it_stands=True))
        may_be_spoilt = any(result.failure for result in results) and answers.scratch(entry)
        yield from of_function(entry, as_it_stands=False) if may_be_spoilt else results


def _not_testable(cell: TestCell, hand_in: HandIn) -> Failure | None:
    """A stub earns nothing, even from a test that it would pass."""
    outline = hand_in.outline
    if cell.about not in outline.entries:
        summary = f"{cell.about} is not started." if cell.about else "No exercise is started."
        return Failure(State.NOT_STARTED, summary) if own_tests.is_unanswered(cell, hand_in) else None
    entry = outline.entries[cell.about]
    if not (found := hand_in.answers.get(entry)):
        return obstacle(outline, cell.about, Answer(no_calls, absence=hand_in.out_of_reach.get(entry, "")))
    return obstacle(outline, cell.about, Answer(no_calls, "(?)", found.node, found.statement.fault))


def _priced(cell: TestCell, results: Sequence[PartResult]) -> Iterator[PartResult]:
    score = round(cell.points * share_of(results), 9)
    yield results[0]._replace(cell=cell.id, points=cell.points, score=score)
    yield from (result._replace(cell=cell.id) for result in results[1:])


def _results(answers: Answers, in_order: Mapping[str, Failure | None]) -> Iterator[PartResult]:
    hand_in, checks = answers.hand_in, answers.checks
    found = {(result.exercise, result.part): result for result in _examined(answers)}
    for cell in checks.cells:
        results = [found[part] for part in cell.parts]
        if cell.has_own:
            if checks.outline.in_order:
                failure = in_order[cell.id]
            else:
                failure = _not_testable(cell, hand_in) or own_tests.own_failure(cell, answers)
            results.append(result_of(cell.subject, own_tests.PART, failure))
        yield from _priced(cell, results)


def _grader_lacks(fault: Fault | None, document: Document) -> str:
    """Why code that fails here may well have worked on the student's computer."""
    python = "Python {}.{}".format(*sys.version_info)
    if fault and fault.missing and fault.name != "NameError":
        return f"The code at {where(fault)} needs what the grader's {python} lacks: {fault.message}."
    if fault and fault.name == "SyntaxError" and document.python > sys.version_info[:2]:
        return "The grader's {} cannot read {}, and the notebook was run on Python {}.{}.".format(
            python, where(fault), *document.python
        )
    return ""


def _on_scratch(answers: Answers) -> Iterator[str]:
    for name, scratch in answers.skipped.items():
        if first := next((statement for statement in answers.hand_in.statements if statement in scratch), None):
            yield f"The code at {first.place} changes something that {name} uses. It was left out, as scratch work."


def grade_hand_in(
    hand_in: HandIn, checks: Checks, opener: Opener = open_here, in_order: Mapping[str, Failure | None] = {}
) -> Report:
    """`in_order` is how each test cell fared when the notebook was run from its top, if the homework needs that."""
    answers = Answers(hand_in, checks, opener)
    results, outline = list(_results(answers, in_order)), checks.outline
    flags = [*flags_on(hand_in), *checks.more_flags(hand_in)]
    for failure in (result.failure for result in results if result.failure):
        if _is_borrowed(failure) or failure.kind == Stop.BLOCKED:
            flags.append(failure.summary)
        flags += filter(None, [_grader_lacks(failure.fault, hand_in.document)])
    flags += hand_in.out_of_reach.values()
    if outline.entries and not (hand_in.answers or hand_in.out_of_reach):
        flags.append(f"{hand_in.document.name} defines none of {outline.title}'s functions. Is it the right file?")
    untouched = results and all(result.state == State.NOT_STARTED for result in results)
    notes = (*notes_on(hand_in, checks.stand_ins.waiting), *_on_scratch(answers))
    status = Status.NOT_STARTED if untouched else Status.GRADED
    return Report(outline.name, status, tuple(results), notes, tuple(dict.fromkeys(flags)))


def noting_the_type(report: Report, document: Document) -> Report:
    """For whoever did not choose the file themself."""
    note = () if document.is_notebook else (f"{document.name} was read as a Python file.",)
    return report._replace(notes=(*report.notes, *note))


def refused(checks: Checks | None, problem: Unreadable) -> Report:
    """The report on a hand-in that could not be graded: no credit, and flagged."""
    failure, results = Failure(problem.status, str(problem)), list[PartResult]()
    for cell in checks.cells if checks else ():
        assert checks
        parts = [(name, checks.part(name, part)) for name, part in cell.parts] or [(cell.subject, own_tests.PART)]
        results += _priced(cell, [result_of(name, part, failure) for name, part in parts])
    return Report(checks and checks.outline.name, problem.status, tuple(results), flags=(str(problem),))


def grade_file(
    path: Path,
    outlines: Mapping[str, Outline],
    checks_of: Callable[[str], Checks],
    homework: str | None = None,
    opener: Opener = open_here,
) -> Report:
    try:
        hand_in = find_answers(read_document(path), outlines, homework)
    except Unreadable as problem:
        homework = homework or named_in(path.name, outlines)
        return refused(checks_of(homework) if homework else None, problem)
    return noting_the_type(grade_hand_in(hand_in, checks_of(hand_in.outline.name), opener), hand_in.document)
