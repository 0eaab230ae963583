"""Makes Formgrader's lists show where each student stands, as the exports do.

Formgrader makes its own NbGraderAPI, and so do scripts, so the class's methods are wrapped where they stand.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from inspect import signature
from statistics import mean
from typing import Any

from nbgrader.apps.api import NbGraderAPI
from nbgrader.utils import as_timezone
from rubaengine.refusal import Refusal
from rubaengine.results import Status

from ..classwork.counting import classwork, hand_in_folders
from ..classwork.standing import Class, Standing, class_now
from ..course.lock import writer_if_free
from ..course.plans import own_homeworks
from ..gradebook.cells import is_entered
from ..gradebook.connection import DatabaseError
from ..gradebook.review import settle
from ..gradebook.students import people_in
from .adapting import course_of, last_refusal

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
        with (
            suppress(Refusal, DatabaseError),
            writer_if_free(course_of(api.coursedir)) as free,
            api.gradebook as gradebook,
        ):
            if is_entered(gradebook, assignment):
                seen[assignment] = class_now(course_of(api.coursedir), gradebook, assignment, free)
    return seen.get(assignment)


def _standing(api: NbGraderAPI, assignment: str, student: str) -> Standing | None:
    now = _class(api, assignment)
    return now.standings.get(student) if now else None


def _mended(api: NbGraderAPI, row: Json, own: Standing | None) -> Json:
    """Formgrader has only three words for a status, so anything more goes beside the time."""
    if own is None:
        return row
    row = row | {"score": own.score or 0.0, "needs_manual_grade": own.needs_marking}
    if "timestamp" not in row:
        return row
    remarks = ["late, not accepted" if own.status == Status.LATE else str(own.status)] * (
        own.status != Status.GRADED and not own.waiting
    )
    remarks += [f"late: {own.penalty:g} off"] * bool(own.penalty and own.score)
    remarks += ["checks changed since"] * (own.outdated and not own.waiting)
    time = own.timestamp and as_timezone(own.timestamp, api.timezone).strftime(api.timestamp_format)
    shown = " ".join([*([time] if time else []), *(f"({remark})" for remark in remarks)]) or None
    return row | {"timestamp": own.timestamp.isoformat() if own.timestamp else shown and "", "display_timestamp": shown}


@_wrapper
def get_submitted_students(api: NbGraderAPI, stock: Stock, assignment_id: str) -> Any:
    if now := _class(api, assignment_id):
        return set(now.standings)
    if assignment_id != "*":
        return stock()
    with api.gradebook as gradebook:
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
    return {student for student, own in now.standings.items() if own.score is not None} if now else stock()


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
    return [_mended(api, row, now.standings[row["student"]]) for row in stock() if row["student"] in now.standings]


_WRAPPERS |= {"get_submissions": _rows, "get_notebook_submissions": _rows}


@_wrapper
def get_student_notebook_submissions(api: NbGraderAPI, stock: Stock, student_id: str, assignment_id: str) -> Any:
    own = _standing(api, assignment_id, student_id)
    return [_mended(api, row, own) for row in stock()]


@_wrapper
def get_notebook_submission_indices(api: NbGraderAPI, stock: Stock, assignment_id: str, notebook_id: str) -> Any:
    """Asked whenever a hand-in is opened for marking: by then a partner's marks must be in it."""
    with suppress(Refusal, DatabaseError), writer_if_free(course_of(api.coursedir)) as free, api.gradebook as gradebook:
        if (
            free
            and assignment_id in _ours(api)
            and is_entered(gradebook, assignment_id)
            and assignment_id not in vars(api)[_SEEN]
        ):
            settle(gradebook, assignment_id, classwork(course_of(api.coursedir), gradebook, assignment_id))
    return stock()


def _with_total(api: NbGraderAPI, student: Json) -> Json:
    standings = (_standing(api, homework, student["id"]) for homework in _ours(api))
    lost = sum(own.raw_score - (own.score or 0.0) for own in standings if own)
    return student | {"score": student["score"] - lost}


@_wrapper
def get_students(api: NbGraderAPI, stock: Stock) -> Any:
    if vars(api)[_SEEN]:
        return stock()  # another list wants only the names
    for homework in _ours(api):
        _class(api, homework)
    return [_with_total(api, student) for student in stock()]


@_wrapper
def get_student(api: NbGraderAPI, stock: Stock, student_id: str, **known: Any) -> Any:
    for homework in _ours(api):
        _class(api, homework)
    student = stock()
    return student and _with_total(api, student)


def _average(now: Class | None) -> Json:
    scores = [own.score for own in now.standings.values() if own.score is not None] if now else []
    return {"average_score": mean(scores)} if scores else {}


@_wrapper
def get_assignment(api: NbGraderAPI, stock: Stock, assignment_id: str, **known: Any) -> Any:
    average, assignment = _average(_class(api, assignment_id)), stock()
    return assignment and assignment | average


@_wrapper
def get_notebooks(api: NbGraderAPI, stock: Stock, assignment_id: str) -> Any:
    average = _average(_class(api, assignment_id))
    return [notebook | average for notebook in stock()]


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
