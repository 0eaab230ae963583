"""Turns what Canvas says of an assignment into what `ruba collect` takes: a roster, pairs and named files."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from rubaengine.core.outline import title_of
from rubaengine.core.refusal import Refusal

from ...course.files import exact_csv
from ...policy.people import name_key
from ..forms import mentions
from .api import Canvas, Declined, Json

NOT_LATE = "extended", "none"  # what a teacher can set by hand, as a submission's late_policy_status


class Attachment(NamedTuple):
    entry: str  # its name in a download
    id: int
    url: str
    size: int
    time: str


def assignment_for(canvas: Canvas, homework: str, known: int) -> Json:
    if known:
        return canvas.ask("GET", f"assignments/{known}")
    every = canvas.listed("assignments")
    if len(found := [each for each in every if mentions(homework).search(each["name"])]) != 1:
        choices = ", ".join(f"{each['id']} ({each['name']})" for each in found or every) or "none"
        cause = f"Canvas has {len(found) or 'no'} assignments for {title_of(homework)}"
        raise Refusal(f"{cause}. Name one, once: `ruba pull {homework} --assignment NUMBER`. It has: {choices}.")
    return found[0]


def submissions_of(canvas: Canvas, assignment: Json, *more: str) -> list[Json]:
    """One for each student, whether they have handed in or not."""
    found = canvas.listed(f"assignments/{assignment['id']}/submissions", include=["user", "group", *more])
    if not all(each.get("user") for each in found):
        raise Refusal(f"{assignment['name']} is graded anonymously, which hides whose work is whose. Turn that off.")
    return [each for each in found if name_key(each["user"]["name"]) != ("student", "test")]


def takes_late_points(canvas: Canvas, submissions: Sequence[Json]) -> bool:
    """A course that has never had a late policy answers with an error."""
    with suppress(Declined):
        if (canvas.ask("GET", "late_policy").get("late_policy") or {}).get("late_submission_deduction_enabled"):
            return True
    return any(each.get("points_deducted") for each in submissions)


def due_date(assignment: Json, submission: Json) -> str | None:
    """This student's own."""
    due: str | None = submission.get("cached_due_date", assignment.get("due_at"))
    return None if submission.get("late_policy_status") in NOT_LATE else due


def _sortable(user: Json) -> str:
    return str(user.get("sortable_name") or user["name"])


def roster_text(canvas: Canvas, submissions: Sequence[Json]) -> str:
    sections = defaultdict(list)
    with suppress(Declined):
        for section in canvas.listed("sections", include=["students"]):
            for student in section.get("students") or ():
                sections[student["id"]].append(section["name"])
    rows = (
        (_sortable(user), user["id"], user.get("sis_user_id"), user.get("login_id"), " and ".join(sections[user["id"]]))
        for user in (each["user"] for each in submissions)
    )
    return exact_csv([("Student", "ID", "SIS User ID", "SIS Login ID", "Section"), *rows])


def groups_in(submissions: Sequence[Json]) -> list[list[Json]]:
    groups = defaultdict(list)
    for each in submissions:
        groups[(each.get("group") or {}).get("id")].append(each)
    return [members for group, members in groups.items() if group]


def pairs_text(submissions: Sequence[Json]) -> str:
    return exact_csv([each["user_id"] for each in group] for group in groups_in(submissions) if len(group) == 2)


def attachments_of(submission: Json) -> Iterator[Attachment]:
    """Of every attempt. One that was handed in without a file has none."""
    name = re.sub(r"[\W_]", "", _sortable(submission["user"]).lower())
    attempts = {each.get("attempt"): each for each in (*(submission.get("submission_history") or ()), submission)}
    for attempt in (each for each in attempts.values() if each.get("submitted_at")):
        time = datetime.fromisoformat(attempt["submitted_at"]).astimezone(UTC).isoformat()
        for file in attempt.get("attachments") or ():
            own = re.sub(r"[/\\\n]", "_", file["display_name"])
            entry = f"{name}{'_LATE' if attempt.get('late') else ''}_{submission['user_id']}_{file['id']}_{own}"
            yield Attachment(entry, file["id"], file["url"], file["size"], time)
