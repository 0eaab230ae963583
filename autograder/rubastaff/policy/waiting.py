"""Who is held back, in words, with what settles it."""

from collections.abc import Collection

from rubaengine.core.results import Status

from .settings import SETTINGS_FILE
from .standing import Class, Hold

MOST_NAMED = 10
REMEDIES = {
    Hold.NOT_GRADED: "The upload that counts is not graded yet. Run `nbgrader autograde {0}`.",
    Hold.GRADER_FAULT: "The grader failed on the hand-in. Run `nbgrader autograde {0}` again.",
    Hold.OLD_CHECKS: "The checks have changed since grading. Run `ruba regrade {0}`.",
    Hold.NO_UPLOAD: "The hand-in that was graded is gone from its folder. Put it back, or collect it again.",
    Hold.NOT_COLLECTED: (
        "A later upload has not been collected. Download and collect again; add --anyway if Moodle has the same file "
        "as before. Put a mended copy of a damaged one in a folder named after the student, and collect its parent."
    ),
    Hold.UNREADABLE: (
        "The last upload cannot be graded, and took the place of an earlier one. Put the file that should count in a "
        "folder named after the student, and collect its parent. To let the 0 stand, give a mark of 0 in Formgrader."
    ),
    Hold.UNKNOWN_TIME: (
        "When the work was handed in is not known. Give `due` under [{0}], and the time under [{0}.handed_in], in "
        f"{SETTINGS_FILE}. From Moodle, collect again with a fresh worksheet, or --undo a download that was old."
    ),
    Hold.UNMARKED: "A manual mark is missing. Give it in Formgrader, or run `ruba mark {0} --unmarked`.",
    Hold.OLD_MARK: (
        "A manual mark was given to an earlier upload. Press Resolve in Formgrader, or run `ruba mark {0} --unmarked`."
    ),
    Hold.OVER_MAXIMUM: "A manual mark is below 0 or above its cell's points. Give any more as extra credit.",
}
STALE = (Hold.NOT_GRADED, Hold.OLD_CHECKS)


def some(students: Collection[str]) -> str:
    more = len(students) - MOST_NAMED
    return ", ".join(list(students)[:MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def remedy(hold: Hold, homework: str) -> str:
    return REMEDIES[hold].format(homework)


def held_back(now: Class) -> dict[Hold, list[str]]:
    holds = {student: own.holds for student, own in now.standings.items()}
    groups = {hold: [student for student, own in holds.items() if hold in own] for hold in Hold}
    return {hold: students for hold, students in groups.items() if students}


def on_holds(now: Class) -> list[str]:
    """For a command that sends grades out. It names every student, since each has to be seen to."""
    if not (groups := held_back(now)):
        return []
    count = len({student for students in groups.values() for student in students})
    lines = [f"Held back from {now.homework}, with no grade or feedback page: {count} of {len(now.standings)}."]
    for hold, students in groups.items():
        lines += [f"  {remedy(hold, now.homework)}", f"    For {len(students)}: {', '.join(students)}"]
    if groups.keys() & {Hold.UNMARKED, Hold.OLD_MARK} and not now.is_automatic_only:
        lines.append(f"  To return only the automatic points, run `ruba export {now.homework} --automatic-only`.")
    return lines


def on_stale_grades(now: Class) -> list[str]:
    """For a command that only shows grades to staff."""
    groups = held_back(now)
    return [
        f"Warning: {remedy(hold, now.homework)} For {len(groups[hold])}: {some(groups[hold])}"
        for hold in STALE
        if hold in groups
    ]


def on_what_to_look_at(now: Class) -> list[str]:
    everyone = now.standings.items()
    groups = {
        f"`ruba report {now.homework}` gives reasons to look at": [student for student, own in everyone if own.flags],
        "Late work scores 0 for": [student for student, own in everyone if own.status == Status.LATE],
    }
    return [f"{words} {len(students)}: {some(students)}" for words, students in groups.items() if students]
