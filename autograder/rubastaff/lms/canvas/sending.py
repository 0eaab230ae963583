"""Sends grades and feedback. Whatever Canvas replies, only what is then seen there counts as sent."""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rubaengine.core.refusal import Refusal

from .api import Canvas, Declined, Json
from .reading import submissions_of
from .transport import AGAIN, PAUSES, Dropped

JOB_PAUSES = (*PAUSES, *[10] * 28)  # seconds, between looks at a bulk job


def entered(submission: Json) -> float | None:
    """The score as it was given, before Canvas's own late policy."""
    score = submission.get("score")
    return None if score is None else round(score + (submission.get("points_deducted") or 0), 2)


def has_feedback(submission: Json, code: str) -> bool:
    comments = submission.get("submission_comments") or ()
    return any(code in (each.get("comment") or "") and each.get("attachments") for each in comments)


def _in_bulk(canvas: Canvas, assignment: Json, scores: Mapping[int, float]) -> None:
    grades = {user: {"posted_grade": f"{score:.2f}"} for user, score in scores.items()}
    job = canvas.ask("POST", f"assignments/{assignment['id']}/submissions/update_grades", grade_data=grades)
    for pause in (0, *JOB_PAUSES):
        time.sleep(pause)
        if canvas.ask("GET", f"/progress/{job['id']}").get("workflow_state") in ("completed", "failed"):
            return
    raise Refusal(f"Canvas is still at work on the grades. Give it a while. {AGAIN}")


def send_scores(
    canvas: Canvas, assignment: Json, scores: Mapping[int, float], was: Mapping[int, float | None]
) -> dict[int, str]:
    """By Canvas's user ids. What the bulk job leaves as it `was` is sent alone. Returns why any did not arrive."""
    with suppress(Dropped, Declined):
        _in_bulk(canvas, assignment, scores)
    troubles = {}
    for each in submissions_of(canvas, assignment):
        if (user := each["user_id"]) in scores and entered(each) != scores[user] and entered(each) == was[user]:
            grade = {"posted_grade": f"{scores[user]:.2f}"}
            path = f"assignments/{assignment['id']}/submissions/{user}"
            try:
                canvas.ask("PUT", path, submission=grade, prefer_points_over_scheme=True)
            except Declined as refusal:
                troubles[user] = str(refusal)
    return troubles


def send_feedback(canvas: Canvas, assignment: Json, submission: Json, name: str, page: str, text: str) -> None:
    """Every request adds a comment, so after a broken one Canvas is first asked whether it has this `text`."""
    path = f"assignments/{assignment['id']}/submissions/{submission['user_id']}"
    with TemporaryDirectory() as folder:
        (file := Path(folder, name)).write_bytes(page.encode())
        for pause in (*PAUSES[1:3], 0):
            try:
                comment = {"text_comment": text, "file_ids": [canvas.upload(f"{path}/comments/files", file)]}
                attempt = {"attempt": submission["attempt"]} if submission.get("attempt") else {}
                canvas.ask("PUT", path, comment=comment | attempt | {"group_comment": False})
                return
            except Dropped:
                if not pause:
                    raise
            time.sleep(pause)
            if has_feedback(canvas.ask("GET", path, include=["submission_comments"]), text):
                return
