"""What runs inside a Gradescope autograder. It needs only the standard library, and what the homework does."""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from rubaengine.checking.render import results_text

from ..course.files import write_whole
from ..course.source import Json
from ..grader.hand_in import grade_one
from ..grader.scheme import Scheme, scheme_from
from ..policy.facts import Stamp
from ..policy.lateness import EARLIER_COUNTS, REFUSED, Lateness, lateness, which_counts
from ..policy.people import id_key
from ..policy.settings import Late, Settings, settings_from
from ..policy.standing import Standing, plain_grades
from ..sandbox.client import Workers

SCHEME_FILE, LATE_FILE = "scheme.json", "late.json"
ASK_FOR_A_RERUN = (
    "The autograder failed on an earlier upload of yours. Ask your instructor to run it on that one again."
)


class Dates(NamedTuple):
    policy: Late
    due: datetime | None
    extension: datetime | None
    last: datetime | None  # Gradescope's late due date, after which nothing is accepted

    def judged(self, time: str | None) -> Lateness:
        when = datetime.fromisoformat(time) if time else None
        late = lateness(self.policy, self.due, self.extension, when, False)
        too_late = late.share and when and self.last and when > self.last
        return REFUSED._replace(note="Past the late due date, so not accepted.") if too_late else late


def dates_in(settings: Settings, homework: str, metadata: Json) -> Dates:
    def latest(owners: list[Json], key: str) -> datetime | None:
        texts = [(owner.get("assignment") or {}).get(key) for owner in owners]
        return max((datetime.fromisoformat(text) for text in texts if text), default=None)

    users, own = metadata.get("users") or [], settings.homeworks[homework]
    emails = [str(user.get("email")) for user in users]
    names = {*emails, *(email.partition("@")[0] for email in emails), *(str(user.get("sid")) for user in users)}
    granted = [moment for name, moment in own.extensions.items() if id_key(name) in map(id_key, names)]
    # Gradescope's manual does not promise a student's own copy of the assignment, but one that is there holds.
    due = latest([metadata, *users], "due_date") or own.due
    extension = max(moment for moment in (due, *granted) if moment) if granted else None
    return Dates(settings.late, due, extension, latest([metadata, *users], "late_due_date"))


def _graded(scheme: Scheme, folder: Path, late: Lateness) -> Json:
    with Workers() as workers:
        print(workers.protections())  # for staff, since Gradescope hides what is printed from students
    graded = grade_one(scheme, folder)
    cells, entry = {cell.id: cell for cell in scheme.plan.outline.tests}, graded.entry(Stamp("", ""))
    own = Standing(plain_grades(entry, {name: cell.points for name, cell in cells.items()}), late, entry)
    tests: list[dict[str, Any]] = [
        {
            "name": f"{results[0].exercise}: {results[0].title}",
            "number": str(number),
            "score": own.grades[name].score,
            "max_score": cells[name].points,
            "status": "passed" if graded.earned[name] == 1 else "failed",
            "output": results_text(results),
            "output_format": "text",
            "visibility": "after_published" if cells[name].hidden else "visible",
        }
        for number, (name, results) in enumerate(graded.results.items(), 1)
    ]
    output = "\n".join([f"Status: {own.status}", *entry.flags, *entry.notes, late.note]).strip()
    return {"output": output, **({"score": own.final} if late.share else {}), "tests": tests}


def _score_of(submission: Json) -> float:
    return float(submission.get("score") or (submission.get("results") or {}).get("score") or 0)


def _carried_over(counting: Json, latest: Json) -> Json:
    """Gradescope keeps no earlier files within reach, and only the latest upload's results.

    If that one came after the one that counts, it was refused too, and so holds the results that were carried over.
    """
    score, results = _score_of(counting), counting.get("results") or {}
    if not results and _score_of(latest) == score:
        results = latest.get("results") or {}
    time = counting["submission_time"][:16].replace("T", " at ")
    lines = [f"These are the results of your upload of {time}.", EARLIER_COUNTS, *results.get("output", "").split("\n")]
    # Gradescope shows the total unless a test is hidden, and the total tells of the hidden tests.
    stand_in = {"name": "Your earlier upload", "score": score, "visibility": "after_published"}
    return {
        "output": "\n".join(dict.fromkeys(lines)).strip(),
        "tests": results.get("tests") or [stand_in],
        "score": score,
    }


def results_for(root: Path) -> Json:
    scheme = scheme_from(*json.loads((root / "source" / SCHEME_FILE).read_text(encoding="utf-8")))
    path = root / "submission_metadata.json"
    metadata = json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
    settings = settings_from(json.loads((root / "source" / LATE_FILE).read_bytes()), LATE_FILE, [scheme.homework])
    dates = dates_in(settings, scheme.homework, metadata)
    # One on which the autograder itself failed has a score, but nothing to carry over.
    previous = metadata.get("previous_submissions") or []
    scored = [s for s in previous if not s.get("autograder_error") and (s.get("results") or s.get("score") is not None)]
    earlier = sorted(scored, key=lambda submission: datetime.fromisoformat(submission["submission_time"]))
    lates = [dates.judged(time) for time in (*(s["submission_time"] for s in earlier), metadata.get("created_at"))]
    n = which_counts(lates)
    if n < len(earlier):
        results = _carried_over(earlier[n], earlier[-1])
    else:
        results = _graded(scheme, root / "submission", lates[n])
    crashes = (dates.judged(s["submission_time"]) for s in previous if s.get("autograder_error"))
    if lates[-1].share and any(crash.share < lates[-1].share for crash in crashes):
        results["output"] += f"\n{ASK_FOR_A_RERUN}"
    formats = {"output_format": "text", "test_output_format": "text", "stdout_visibility": "hidden"}
    return {"visibility": "visible", **formats, **results}


if __name__ == "__main__":
    # If this fails there is no results file, which Gradescope shows as its own fault and not as a zero.
    top = Path(sys.argv[1])
    write_whole(top / "results" / "results.json", json.dumps(results_for(top), indent=1))
