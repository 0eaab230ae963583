"""`ruba prove`: changes each model answer in small ways, and says which changes the checks miss."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from rubaengine.checking.checks import Checks
from rubaengine.checking.grading import grade_hand_in
from rubaengine.core.refusal import Refusal
from rubaengine.core.results import PartResult
from rubaengine.reading.answers import find_answers
from rubaengine.reading.document import parse_document

from ..authoring.mutants import Mutant, Slips, mutants_of
from ..authoring.plans import full_checks, nearest_course, outline_in, plan_of, starters_checks
from ..authoring.self_test import beside_the_notebook, grader_for, try_model_answers
from ..course.folder import Course
from ..course.settings import read_toml
from ..course.source import Json, Source, is_answer, nbgrader_of, read_source
from ..grader.pool import core_count

NOTES = "mutants.toml"  # in checks/HOMEWORK
EXCUSES = {"equivalent": "are equivalent", "message": "change only a message", "ruling": "are allowed by a ruling"}
IMPATIENT = 5  # seconds for a cell, since many mutants loop for ever
ADVICE = "Where a change above makes the answer wrong, add an input that shows it: to EXAMPLES, or to a test cell."


class Excuse(NamedTuple):
    kind: str  # a key of EXCUSES
    why: str


class Tried(NamedTuple):
    mutant: Mutant
    results: list[PartResult]  # of the exercises in its function
    is_caught: bool
    is_caught_in_public: bool


def notes_on_mutants(course: Course, homework: str) -> tuple[Slips, dict[tuple[str, str], Excuse]]:
    """The homework's own slips, and why some mutants may keep their points, by exercise and change."""
    folders = filter(None, (course.own_checks(homework), starters_checks(read_source(course, homework))))
    if (path := next((folder / NOTES for folder in folders if (folder / NOTES).is_file()), None)) is None:
        return Slips(), {}
    notes = read_toml(path)
    try:
        groups = [(Excuse(kind, group["why"]), group) for kind in EXCUSES for group in notes.pop(kind, ())]
        excuses = {(group["exercise"], change): excuse for excuse, group in groups for change in group["changes"]}
        return Slips(**notes), excuses
    except (TypeError, KeyError):
        raise Refusal(f"{path} has a table or a name that is not known. docs/reference.md has its form.") from None


def mutants_in(course: Course, homework: str) -> Iterator[Mutant]:
    source, outline = read_source(course, homework), plan_of(course, homework, with_hidden=True).outline
    slips = notes_on_mutants(course, homework)[0]
    for cell in filter(is_answer, source.notebook["cells"]):
        with suppress(SyntaxError):  # a cell with magics
            yield from mutants_of(outline, nbgrader_of(cell)["grade_id"], cell["source"], source.solution, slips)


@cache
def _homework(root: Path, homework: str) -> tuple[Course, Source, Checks]:
    course = nearest_course(root)
    return course, read_source(course, homework), full_checks(course, homework)


def _mutated(source: Source, mutant: Mutant) -> Json:
    notebook = source.notebook
    for cell in (cell for cell in notebook["cells"] if nbgrader_of(cell).get("grade_id") == mutant.cell):
        cell["source"] = mutant.source
    return notebook


def _tried_in_order(course: Course, homework: str) -> Iterator[Tried]:
    """Any test cell may catch a mutant. Its hidden lines are not told from its public ones."""
    source = read_source(course, homework)
    with grader_for(course, source, full_checks(course, homework), IMPATIENT) as grade:
        for mutant in mutants_in(course, homework):
            results = list(grade(_mutated(source, mutant)).report.results)
            is_caught = any(result.failure for result in results)
            yield Tried(mutant, results, is_caught, is_caught)


def _tried(root: Path, is_thorough: bool, mutant: Mutant) -> Tried:
    """It is the instructor's own code, so it runs in this process."""
    course, source, checks = _homework(root, mutant.homework)
    outline = checks.outline
    document = parse_document("sample", json.dumps(_mutated(source, mutant)).encode())
    hand_in = find_answers(document, {outline.name: outline}, outline.name)
    # Each function is loaded on its own, so only the exercises that share its text are tried.
    sharing = {name for name, entry in outline.entries.items() if entry == outline.entries[mutant.exercise]}
    tests = tuple(cell for cell in checks.cells if sharing & {cell.about, *(name for name, _ in cell.parts)})
    # Most mutants fail at once, and then the rest matters only where two exercises share a function.
    for some in (tests,) if is_thorough or len(sharing) > 1 else (tests[:2], tests):
        with beside_the_notebook(course, source):
            results = list(grade_hand_in(hand_in, checks._replace(cells=some)).results)
        if failed := {result.cell for result in results if result.failure and result.exercise == mutant.exercise}:
            break
    return Tried(mutant, results, bool(failed), any(cell.id in failed and not cell.hidden for cell in tests))


def try_all(course: Course, mutants: Sequence[Mutant], is_thorough: bool = False) -> list[Tried]:
    with ProcessPoolExecutor(core_count(), get_context("spawn")) as pool:
        return list(pool.map(partial(_tried, course.root, is_thorough), mutants, chunksize=4))


def prove(course: Course, homeworks: Collection[str], with_reasons: bool = False) -> list[str]:
    """No machine can tell whether a mutant is still a right answer, so those that survive are only shown."""
    for homework in homeworks:
        try_model_answers(course, read_source(course, homework), "so there is nothing to prove yet")
    excuses = {homework: notes_on_mutants(course, homework)[1] for homework in homeworks}
    by_name = [homework for homework in homeworks if not outline_in(course, homework).in_order]
    everything = try_all(course, [mutant for homework in by_name for mutant in mutants_in(course, homework)])
    everything += [each for name in homeworks if name not in by_name for each in _tried_in_order(course, name)]
    reasons, missed, figures = [], [], []
    for homework, exercise in dict.fromkeys(each.mutant[:2] for each in everything):
        own, excused = [each for each in everything if each.mutant[:2] == (homework, exercise)], Counter[str]()
        for each in (each for each in own if not each.is_caught_in_public):
            lead = f"{homework} {exercise}: {each.mutant.change}\n    "
            if each.is_caught:
                missed.append(f"{lead}is caught only by the hidden checks.")
            elif excuse := excuses[homework].get((exercise, each.mutant.change)):
                reasons.append(lead + excuse.why)
                excused[excuse.kind] += 1
            else:
                missed.append(f"{lead}keeps its points.")
        caught, public = sum(each.is_caught for each in own), sum(each.is_caught_in_public for each in own)
        rest = "".join(f"; {count} {EXCUSES[kind]}" for kind, count in excused.items())
        figures.append(
            f"{homework} {exercise}: {caught} of {len(own)} mutants lose points, {public} by the public checks{rest}."
        )
    advice = [ADVICE] if missed else []
    return [*(reasons if with_reasons else ()), *missed, *advice, *figures] or ["There is no model answer with a test."]
