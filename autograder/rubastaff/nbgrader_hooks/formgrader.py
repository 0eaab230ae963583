"""Makes Formgrader's lists show where each student stands, as the exports do.

Formgrader makes its own NbGraderAPI, and so do scripts, so the class's methods are wrapped where they stand.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from inspect import signature
from statistics import mean
from typing import Any

from nbgrader.apps.api import NbGraderAPI
from nbgrader.utils import as_timezone
from rubaengine.core.refusal import Refusal
from rubaengine.core.results import Status

from ..authoring.plans import own_homeworks
from ..course.lock import writer_if_free
from ..course.source import notebook_holding
from ..policy.standing import Class, Standing, class_from
from ..store.cells import is_entered
from ..store.columns import stock_totals
from ..store.connection import DatabaseError, open_gradebook
from ..store.folders import hand_in_folders
from ..store.results import class_now, read_facts, sync_marks
from ..store.students import people_in
from .adapting import course_of, last_refusal
from .hand_in_page import opened

Json = dict[str, Any]
Stock = Callable[[], Any]  # nbgrader's own method, with its arguments already given
_WRAPPERS: dict[str, Callable[..., Any]] = {}
_SEEN, _OURS = "_ruba_classes", "_ruba_homeworks"  # on the API, during one outermost call


def _wrapper(function: Callable[..., Any]) -> Callable[..., Any]:
    _WRAPPERS[function.__name__] = function
    return function


def _ours(api: NbGraderAPI) -> list[str]:
    if _OURS not in vars(api):
        vars(api)[_OURS] = own_homeworks(course_of(api.coursedir))
    ours: list[str] = vars(api)[_OURS]
    return ours


def _class(api: NbGraderAPI, assignment: str) -> Class | None:
    """None for an assignment that is not the kit's. Also None if it cannot be read; Autograde then says why."""
    seen: dict[str, Class | None] = vars(api)[_SEEN]
    if assignment in _ours(api) and assignment not in seen:
        seen[assignment] = None
        course = course_of(api.coursedir)
        with suppress(Refusal, DatabaseError), open_gradebook(course) as gradebook:
            if is_entered(gradebook, assignment):
                seen[assignment] = class_now(course, gradebook, assignment)
    return seen.get(assignment)


def _standing(api: NbGraderAPI, assignment: str, student: str) -> Standing | None:
    now = _class(api, assignment)
    return now.standings.get(student) if now else None


def _remarks(own: Standing) -> Iterator[str]:
    if own.waiting:
        return
    if own.status != Status.GRADED:
        yield "late, not accepted" if own.status == Status.LATE else own.status
    if own.penalty and own.so_far:
        yield f"late: {own.penalty:g} off"
    if own.holds:
        yield f"held back: {', '.join(own.holds)}"


def _of_one_notebook(own: Standing, homework: str, notebook: str) -> Standing:
    grades = {cell: grade for cell, grade in own.grades.items() if notebook_holding(homework, cell) == notebook}
    return own._replace(grades=grades) if notebook else own


def _mended(api: NbGraderAPI, row: Json, own: Standing | None) -> Json:
    """Formgrader has only three words for a status, so anything more goes beside the time."""
    if own is None:
        return row
    row = row | {"score": own.so_far or 0.0, "needs_manual_grade": own.needs_marking}
    if "timestamp" not in row:
        return row
    remarks = list(_remarks(own))
    time = own.timestamp and as_timezone(own.timestamp, api.timezone).strftime(api.timestamp_format)
    shown = " ".join([*([time] if time else []), *(f"({remark})" for remark in remarks)]) or None
    return row | {"timestamp": own.timestamp.isoformat() if own.timestamp else shown and "", "display_timestamp": shown}


@_wrapper
def get_submitted_students(api: NbGraderAPI, stock: Stock, assignment_id: str) -> Any:
    if now := _class(api, assignment_id):
        return set(now.standings)
    if assignment_id != "*":
        return stock()
    with open_gradebook(course_of(api.coursedir)) as gradebook:
        people = people_in(gradebook)
    aliases = {
        folder.parent.name
        for homework in _ours(api)
        for student, folders in hand_in_folders(course_of(api.coursedir), homework, people).items()
        for folder in folders
        if folder.parent.name != student
    }
    return stock() - aliases


@_wrapper
def get_autograded_students(api: NbGraderAPI, stock: Stock, assignment_id: str) -> Any:
    now = _class(api, assignment_id)
    return {student for student, own in now.standings.items() if own.so_far is not None} if now else stock()


@_wrapper
def get_submitted_timestamp(api: NbGraderAPI, stock: Stock, assignment_id: str, student_id: str) -> Any:
    own = _standing(api, assignment_id, student_id)
    return own.timestamp if own else None if assignment_id in _ours(api) else stock()


@_wrapper
def get_submission(api: NbGraderAPI, stock: Stock, assignment_id: str, student_id: str, **known: Any) -> Any:
    own, row = _standing(api, assignment_id, student_id), stock()
    return row and _mended(api, row, own)


def _rows(api: NbGraderAPI, stock: Stock, assignment_id: str, notebook_id: str = "") -> Any:
    if not (now := _class(api, assignment_id)):
        return stock()
    rows = [(row, now.standings[row["student"]]) for row in stock() if row["student"] in now.standings]
    return [_mended(api, row, _of_one_notebook(own, assignment_id, notebook_id)) for row, own in rows]


_WRAPPERS |= {"get_submissions": _rows, "get_notebook_submissions": _rows}


@_wrapper
def get_student_notebook_submissions(api: NbGraderAPI, stock: Stock, student_id: str, assignment_id: str) -> Any:
    own = _standing(api, assignment_id, student_id)
    return [_mended(api, row, own and _of_one_notebook(own, assignment_id, row["name"])) for row in stock()]


@_wrapper
def get_notebook_submission_indices(api: NbGraderAPI, stock: Stock, assignment_id: str, notebook_id: str) -> Any:
    """Asked as a hand-in is opened for marking, which is when its boxes must hold a partner's marks too."""
    opened.set(None)
    if assignment_id in _ours(api) and assignment_id not in vars(api)[_SEEN]:
        course = course_of(api.coursedir)
        with suppress(Refusal, DatabaseError), writer_if_free(course) as free, open_gradebook(course) as gradebook:
            snapshot = read_facts(course, gradebook, assignment_id)
            opened.set(sync_marks(gradebook, snapshot) if free else class_from(snapshot.facts))
    return stock()


def _with_totals(api: NbGraderAPI, students: list[Json]) -> list[Json]:
    """nbgrader's totals are sums of its own columns, in which the kit's homeworks give way to their standings."""
    changes: dict[str, float] = defaultdict(float)
    for now in filter(None, (_class(api, homework) for homework in _ours(api))):
        with api.gradebook as gradebook:
            for student, total in stock_totals(gradebook, now.homework).items():
                own = now.standings.get(student)
                changes[student] += ((own and own.so_far) or 0.0) - total.raw_score
    return [student | {"score": round(student["score"] + changes[student["id"]], 6)} for student in students]


@_wrapper
def get_students(api: NbGraderAPI, stock: Stock) -> Any:
    if vars(api)[_SEEN]:
        return stock()  # another list wants only the names
    for homework in _ours(api):
        _class(api, homework)
    return _with_totals(api, stock())


@_wrapper
def get_student(api: NbGraderAPI, stock: Stock, student_id: str, **known: Any) -> Any:
    if vars(api)[_SEEN]:
        return stock()  # for a list, which mends them all at once
    student = stock()
    return student and _with_totals(api, [student])[0]


def _average(now: Class | None) -> Json:
    scores = [own.so_far for own in now.standings.values() if own.so_far is not None] if now else []
    return {"average_score": mean(scores)} if scores else {}


@_wrapper
def get_assignment(api: NbGraderAPI, stock: Stock, assignment_id: str, **known: Any) -> Any:
    average, assignment = _average(_class(api, assignment_id)), stock()
    return assignment and assignment | average


@_wrapper
def get_notebooks(api: NbGraderAPI, stock: Stock, assignment_id: str) -> Any:
    average = _average(_class(api, assignment_id))
    notebooks = stock()
    return notebooks if notebooks[1:] else [notebook | average for notebook in notebooks]


@_wrapper
def autograde(api: NbGraderAPI, stock: Stock, assignment_id: str, student_id: str, **options: Any) -> Any:
    """A file that cannot be graded is no success, and a message needs no traceback."""
    last_refusal.set("")
    result = stock()
    if not result["success"]:
        return result | {"error": last_refusal.get() or result["error"]}
    own = _standing(api, assignment_id, student_id)
    if own and own.entry and not own.entry.status.was_read:
        return result | {"success": False, "error": " ".join(["It could not be graded, and scores 0.", *own.flags])}
    return result


def _wrapped(method: Callable[..., Any], wrapper: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(api: NbGraderAPI, *args: Any, **kwargs: Any) -> Any:
        arguments = signature(method).bind(api, *args, **kwargs).arguments
        del arguments["self"]
        outermost = _SEEN not in vars(api)
        vars(api).setdefault(_SEEN, {})
        try:
            return wrapper(api, lambda: method(api, **arguments), **arguments)
        finally:
            if outermost:
                del vars(api)[_SEEN]
                vars(api).pop(_OURS, None)

    return call


def install() -> None:
    for name, wrapper in _WRAPPERS.items():
        method = getattr(NbGraderAPI, name)
        setattr(NbGraderAPI, name, _wrapped(getattr(method, "__wrapped__", method), wrapper))
