"""A course's homeworks, and the plan of each one's checks."""

import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache, partial
from pathlib import Path

from rubaengine.checking.checks import Checks, checks_from
from rubaengine.checking.frozen import frozen_text
from rubaengine.checking.homeworks import Homeworks
from rubaengine.core.exercise import HIDDEN, Exercise
from rubaengine.core.outline import Outline
from rubaengine.core.plan import LESSONS, SHARED, STAND_INS, CheckFiles, Plan, is_a_check_file
from rubaengine.core.refusal import Refusal
from rubaengine.reading.text import decoded
from rubaengine.running.check_files import imported
from rubaengine.running.loading import stood_in_for
from rubaengine.running.standins import stand_ins_in

from ..course.beside import contents, notebooks_of
from ..course.folder import Course, course_around, unconfigured
from ..course.source import Source, has_checks, read_source
from ..course.starter import starter
from ..policy.settings import TOP
from ..sandbox.client import Workers
from .freezing import frozen
from .hidden import with_hidden_cases
from .outlining import module_in, module_of, outline_of
from .wishes import wishes_in


def nearest_course(place: Path) -> Course:
    """Outside any course, the starter's notebooks play the part."""
    return course_around(place) or unconfigured(place.resolve(), starter().solutions)


def written_homeworks(course: Course) -> list[str]:
    """Every folder of the course's source that holds a notebook."""
    return [name for name in course.assignments() if name not in TOP and notebooks_of(course, name)]


def own_homeworks(course: Course) -> list[str]:
    """With those of the starter that have lost their notebook."""
    return sorted({*starter().homeworks, *written_homeworks(course)})


def homework_named(course: Course, typed: str) -> str:
    """Its name as the course writes it."""
    homeworks = written_homeworks(course)
    if name := typed if typed in homeworks else next((n for n in homeworks if n.lower() == typed.lower()), None):
        return name
    if Path(typed).is_absolute() or Path(typed).parent.name:
        raise Refusal(f"{typed} is a path. Give the homework's name first: there are {', '.join(homeworks) or 'none'}.")
    course.settings()  # a fault in them may be the cause
    add = "`ruba init .` adds it" if typed in starter().homeworks else f"`ruba new {typed} FUNCTION` adds one"
    cause = f"There is no {course.shown(course.notebook('source', typed))}, so no such homework"
    raise Refusal(f"{cause}. There are {', '.join(homeworks) or 'none'}; {add}.")


def _sources_in(folder: Path, prefix: str = "") -> dict[str, str]:
    paths = (path for path in sorted(folder.glob("[!.]*.py")) if path.stem != "__init__")
    return {prefix + path.stem: decoded(path.read_bytes()) for path in paths}


def starters_checks(source: Source) -> Path | None:
    name = module_in(source).partition(".")[2]
    return starter().folder / "checks" / name if name in starter().homeworks and not source.is_plain else None


def check_files(course: Course, source: Source) -> CheckFiles:
    """A file of the course's takes the place of the starter's of that name. It cannot change what those share."""
    own, starters = course.own_checks(source.homework), starters_checks(source)
    shared, files = _sources_in(own.parent, SHARED), _sources_in(own)
    if starters:
        shared, files = shared | _sources_in(starters.parent, SHARED), _sources_in(starters) | files
    return CheckFiles(source.homework, tuple((shared | files).items()))


def _redefined(course: Course, source: Source) -> tuple[str, ...]:
    own = _sources_in(course.own_checks(source.homework))
    return tuple(own) if starters_checks(source) and STAND_INS not in own else ()


def _outline_with(source: Source, files: CheckFiles, with_hidden: bool = False) -> Outline:
    return outline_of(source, stood_in_for(stand_ins_in(files.needed_by([STAND_INS]))), with_hidden)


@contextmanager
def blaming_own_files() -> Iterator[None]:
    """An error in a course's own file of checks is the instructor's to mend, and needs no traceback."""
    try:
        yield
    except Refusal:
        raise
    except (Exception, SystemExit) as error:
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        places += [(str(error.filename), error.lineno)] if isinstance(error, SyntaxError) else []
        if not (own := [place for place in places if is_a_check_file(place[0])]):
            raise
        told = error.msg if isinstance(error, SyntaxError) else error
        raise Refusal("{}, line {}: {}: {}. Mend that line.".format(*own[-1], type(error).__name__, told)) from None


def _without_tests(plan: Plan) -> Checks:
    """Its exercises alone, since a test cell may name one that is not there."""
    return checks_from(plan._replace(outline=plan.outline._replace(tests=())))


def _refuse_unknown_checks(source: Source, plan: Plan) -> None:
    known = _without_tests(plan).exercises
    for cell in plan.outline.tests:
        for name, part in cell.parts:
            lead = f"The test cell {cell.id} in {source.label} calls an unknown check: {name}{part and ', '}{part}."
            if name not in known:
                raise Refusal(f"{lead} Mend its name, or write {plan.check_files.label(name)}.")
            parts = [each.name for each in known[name].public_parts]
            if part not in ("", HIDDEN, *parts):
                raise Refusal(f"{lead} Its parts are {', '.join(parts)}.")


def _with_a_judge(files: CheckFiles, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        if (exercise := getattr(imported(files, name), "EXERCISE", None)) is None:
            continue
        if not (isinstance(exercise, Exercise) and exercise.name == name and exercise.parts):
            wanted = f"an Exercise with the name {name!r} and at least one part"
            raise Refusal(f"{files.label(name)}: EXERCISE must be {wanted}.")
        yield name


@lru_cache(maxsize=16)
def _plan(
    source: Source,
    files: CheckFiles,
    redefined: tuple[str, ...],
    seed: str | None,
    beside: tuple[tuple[str, bytes], ...],
) -> Plan:
    """A file of inputs stays behind, and only what the model answer gave for them goes in."""
    outline = _outline_with(source, files, with_hidden=seed is not None)
    files = files.needed_by([*outline.entries, STAND_INS, LESSONS])
    judged = list(_with_a_judge(files, outline.entries))
    plan = Plan(outline, {}, dict(files.needed_by([*judged, STAND_INS, LESSONS]).sources), redefined)
    if simple := [name for name, _ in files.sources if name in outline.entries and name not in judged]:
        checks = _without_tests(plan)._replace(outline=outline)
        with Workers(files=dict(beside)) as workers:
            for name in simple:
                plan.frozen[name] = frozen_text(
                    frozen(source, checks, name, wishes_in(files, name), seed, workers.open)
                )
    _refuse_unknown_checks(source, plan)
    return plan


def plan_of(course: Course, homework: str, with_hidden: bool = False) -> Plan:
    if homework in starter().homeworks and not notebooks_of(course, homework):
        course = unconfigured(course.root, starter().solutions)
    source, seed = read_source(course, homework), course.settings().seed if with_hidden else None
    with blaming_own_files(), redirect_stdout(sys.stderr):
        beside = () if source.is_plain else tuple(contents(course, homework, source.for_students).items())
        return _plan(source, check_files(course, source), _redefined(course, source), seed, beside)


def full_checks(course: Course, homework: str) -> Checks:
    return with_hidden_cases(plan_of(course, homework, with_hidden=True), course.settings().seed)


def outline_in(course: Course, homework: str, with_hidden: bool = False) -> Outline:
    """One that cannot be read has no exercises, so that it does not hold up the others."""
    try:
        with blaming_own_files():
            source = read_source(course, homework)
            return _outline_with(source, check_files(course, source), with_hidden)
    except Refusal:
        return Outline(homework, module_of(homework), "", False, {}, {}, (), (), {}, {}, (), "")


def homeworks_of(course: Course) -> Homeworks:
    """Those with checks: its own, and any of the starter's that it lacks, which a student may hand in by mistake."""
    outlines = {name: outline_in(course, name) for name in written_homeworks(course) if has_checks(course, name)}
    starters, plan = unconfigured(course.root, starter().solutions), partial(plan_of, course)
    others = {name: outline_in(starters, name) for name in starter().homeworks if name not in outlines}
    return Homeworks(others, plan).beneath(outlines, plan)
