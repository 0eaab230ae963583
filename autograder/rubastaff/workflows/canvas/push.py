"""`ruba push`: previews, asks, and sends final grades with their feedback."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from logging import Logger
from typing import NamedTuple

from rubaengine.core.outline import title_of
from rubaengine.core.refusal import Refusal
from rubaengine.core.words import counted, printable

from ...grader.pool import with_progress
from ...lms.canvas.api import Canvas, Declined, Json
from ...lms.canvas.reading import groups_in, submissions_of
from ...lms.canvas.sending import entered, has_feedback, send_feedback, send_scores
from ...pages.feedback import as_html, feedback_for
from ...policy.pushing import Verdict, verdict
from ...policy.waiting import MOST_NAMED, some
from ...store.notes import Pulled, Returned, read_note
from ...store.results import Results
from ...store.returned import note_returned, note_sending, note_sent, returned
from .pull import Seen


class Row(NamedTuple):
    student: str
    score: float
    verdict: Verdict
    submission: Json

    @property
    def user(self) -> int:
        return int(self.submission["user_id"])


def _refuse_what_takes_no_points(assignment: Json) -> None:
    if not assignment.get("published", True):
        raise Refusal(f"{assignment['name']} is not published in Canvas, so it takes no grades. Publish it.")
    if not assignment.get("points_possible") or assignment.get("grading_type") in ("pass_fail", "not_graded"):
        raise Refusal(f"{assignment['name']} is not graded in points in Canvas. Give it some, and push again.")


def _apart_from_groups(rows: Sequence[Row], seen: Seen) -> list[Row]:
    """Unless the assignment says otherwise, a grade for one member of a group goes to all of them."""
    if seen.assignment.get("grade_group_students_individually", True):
        return list(rows)
    scores = {row.user: row.score for row in rows if row.verdict.is_to_send or row.verdict == Verdict.THERE}
    groups = ([each["user_id"] for each in group] for group in groups_in(seen.submissions))
    unlike = {user for group in groups if len({scores.get(user) for user in group}) > 1 for user in group}
    return [
        row._replace(verdict=Verdict.GROUP) if row.verdict.is_to_send and row.user in unlike else row for row in rows
    ]


def _rows(results: Results, seen: Seen, overwrite: Collection[str]) -> list[Row]:
    note, people = read_note(results.course, results.now.homework, Returned), results.work.people
    by_user, rows = {str(each["user_id"]): each for each in seen.submissions}, list[Row]()
    for student, exact in results.now.out_of(seen.assignment["points_possible"]).items():
        score, own = round(exact, 2), by_user.get(people.by_id[student].lms_id if student in people.by_id else "", {})
        if not own or own.get("excused"):
            found = Verdict.EXCUSED if own else Verdict.ABSENT
        else:
            found = verdict(score, entered(own), note.sent.get(student), note.sending.get(student, ()))
        rows.append(
            Row(student, score, Verdict.UPDATE if found == Verdict.CHANGED and student in overwrite else found, own)
        )
    return _apart_from_groups(rows, seen)


def _without_feedback(results: Results, rows: Sequence[Row]) -> list[Row]:
    done = returned(results.course, results.now) & read_note(results.course, results.now.homework, Returned).sent.keys()
    return [row for row in rows if row.verdict.is_to_send or (row.verdict == Verdict.THERE and row.student not in done)]


def _left_alone(rows: Sequence[Row], homework: str) -> Iterator[str]:
    remedies = {
        Verdict.CHANGED: f" To replace one: `ruba push {homework} --overwrite STUDENT`.",
        Verdict.GROUP: " In the assignment, tick Assign grades to each student individually.",
    }
    for kind in (Verdict.EXCUSED, Verdict.ABSENT, Verdict.CHANGED, Verdict.GROUP):
        if own := [row.student for row in rows if row.verdict == kind]:
            yield f"{len(own)} {kind.value}: {some(own)}.{remedies.get(kind, '')}"


def _preview(rows: Sequence[Row], pages: int, assignment: Json) -> Iterator[str]:
    new, updates = ([row for row in rows if row.verdict == kind] for kind in (Verdict.NEW, Verdict.UPDATE))
    grades = f"{counted(len(new) + len(updates), 'grade')} out of {assignment['points_possible']:g}"
    yield f"For {assignment['name']} in Canvas: {grades}, and {counted(pages, 'feedback page')}."
    for row in updates:
        was = entered(row.submission)
        yield f"  {row.student}: {row.score:g}, in place of {'no grade' if was is None else format(was, 'g')}"
    yield from (f"  {row.student}: {row.score:g}" for row in new[:MOST_NAMED])
    yield from [f"  and {len(new) - MOST_NAMED} more"] if new[MOST_NAMED:] else []
    yield (
        "You post them in Canvas afterwards." if assignment.get("post_manually") else "Students will see them at once."
    )


def _send_page(results: Results, canvas: Canvas, assignment: Json, row: Row) -> bool:
    """Its comment bears a digest of the page, by which Canvas itself shows whether it has been sent."""
    if not (feedback := feedback_for(results, row.student)):
        return False
    page, homework = as_html(feedback), results.now.homework
    code = f"({hashlib.sha256(page.encode()).hexdigest()[:8]})"
    if is_new := not has_feedback(row.submission, code):
        text = f"Your feedback on {title_of(homework)} is attached. {code}"
        send_feedback(canvas, assignment, row.submission, f"{homework}-feedback.html", page, text)
    return is_new


def _send(results: Results, canvas: Canvas, seen: Seen, approved: Sequence[Row], log: Logger) -> Iterator[str]:
    def as_it_is() -> dict[int, Json]:
        return {each["user_id"]: each for each in submissions_of(canvas, seen.assignment, "submission_comments")}

    # The question may have stood on the screen for an hour.
    now, fields = as_it_is(), ("score", "excused", "attempt")
    same = [row for row in approved if all(now.get(row.user, {}).get(f) == row.submission.get(f) for f in fields)]
    moved = {row.user for row in approved} - {row.user for row in same}
    moved |= {
        e["user_id"]
        for group in groups_in(seen.submissions)
        if any(e["user_id"] in moved for e in group)
        for e in group
    }
    rows, troubles = [row for row in same if row.user not in moved], dict[int, str]()
    if grades := [row for row in rows if row.verdict.is_to_send]:
        note_sending(results.course, results.now.homework, {row.student: row.score for row in grades})
        was = {row.user: entered(row.submission) for row in grades}
        troubles = send_scores(canvas, seen.assignment, {row.user: row.score for row in grades}, was)
        now = as_it_is()
    arrived = [row._replace(submission=now[row.user]) for row in rows if entered(now.get(row.user, {})) == row.score]
    pages, done = 0, list[Row]()
    note_sent(results.course, results.now.homework, {r.student: r.score for r in arrived if r.verdict.is_to_send})
    try:
        for row in with_progress(arrived, len(arrived), log, "Sent feedback to") if arrived else ():
            try:
                pages += _send_page(results, canvas, seen.assignment, row)
                done.append(row)
            except Declined as refusal:
                troubles[row.user] = str(refusal)
    finally:
        note_sent(results.course, results.now.homework, {row.student: row.score for row in done})
        note_returned(results.course, results.now.of(row.student for row in done))
    count = sum(row.verdict.is_to_send for row in arrived)
    yield f"Sent {counted(count, 'grade')} and {counted(pages, 'feedback page')}."
    has_a_penalty = any(row.submission.get("points_deducted") for row in arrived)
    if has_a_penalty and not read_note(results.course, results.now.homework, Pulled).takes_late:
        raise Refusal("Canvas has taken points off for lateness too. Run `ruba week` again, to take the kit's back.")
    if missing := {row.student: row for row in approved if row.student not in {each.student for each in done}}:
        why = (
            f"{student}: {troubles.get(row.user, 'It has changed in Canvas meanwhile.')}"
            for student, row in missing.items()
        )
        raise Refusal("\n  ".join([f"Not sent, for {len(missing)}. Run this again when that is settled.", *why]))


def push(
    results: Results,
    canvas: Canvas,
    seen: Seen,
    agreed: Callable[[], bool],
    log: Logger,
    overwrite: Collection[str] = (),
) -> None:
    """`seen` is from a pull just now, and `results` from after it. The caller holds the course's lock."""
    _refuse_what_takes_no_points(seen.assignment)
    homework, rows = results.now.homework, _rows(results, seen, [results.work.people.called(s).id for s in overwrite])
    due = _without_feedback(results, rows)
    there = sum(row.verdict == Verdict.THERE for row in rows)
    nothing = [f"Canvas has {there} of {len(rows)} final grades. Nothing is left to send."]
    for line in (*(_preview(rows, len(due), seen.assignment) if due else nothing), *_left_alone(rows, homework)):
        log.info("%s", printable(line))
    if due and not agreed():
        log.info("Nothing was sent. To send them: ruba push %s", homework)
    elif due:
        for line in _send(results, canvas, seen, due, log):
            log.info("%s", line)
