"""What runs inside a Gradescope autograder. It needs only the standard library."""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from rubaengine.render import results_text

from ..classwork.lateness import EARLIER_COUNTS, REFUSED, Lateness, lateness, which_counts
from ..classwork.people import id_key
from ..course.settings import Settings, read_settings
from ..course.source import Json
from ..files import write_whole
from ..marking.marker import Scheme, mark, scheme_from
from ..workers.client import Workers

SCHEME_FILE = "scheme.json"


class Dates(NamedTuple):
    settings: Settings
    due: datetime | None
    extension: datetime | None
    last: datetime | None  # Gradescope's late due date, after which nothing is accepted

    def judged(self, time: str | None) -> Lateness:
        when = datetime.fromisoformat(time) if time else None
        late = lateness(self.settings, self.due, self.extension, when, False)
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
    # An extension given in Gradescope shows as the student's own copy of the assignment.
    due = latest([metadata, *users], "due_date") or own.due
    extension = max(moment for moment in (due, *granted) if moment) if granted else None
    return Dates(settings, due, extension, latest([metadata, *users], "late_due_date"))


def _graded(scheme: Scheme, folder: Path, late: Lateness) -> Json:
    with Workers() as workers:
        marked = mark(scheme, scheme.checks(), folder, workers.open)
    cells = {cell.id: cell for cell in scheme.plan.outline.tests}
    tests: list[dict[str, Any]] = [
        {
            "name": f"{results[0].exercise}: {results[0].title}",
            "number": str(number),
            "score": cells[name].points if marked.earned[name] else 0,
            "max_score": cells[name].points,
            "status": "passed" if marked.earned[name] else "failed",
            "output": results_text(results),
            "output_format": "text",
            "visibility": "after_published" if cells[name].hidden else "visible",
        }
        for number, (name, results) in enumerate(marked.results.items(), 1)
    ]
    report = marked.report
    remarks = [f"Status: {'late' if late.refused else report.status}", *report.flags, *report.notes, late.note]
    penalised = {"score": round(sum(test["score"] for test in tests) * (1 - late.share), 2)} if late.share else {}
    return {"output": "\n".join(remarks).strip(), **penalised, "tests": tests}


def _carried_over(submission: Json) -> Json:
    """Gradescope keeps no earlier files within reach, but it does hand back their results."""
    results = submission.get("results") or {}
    lead = f"These are the results of your upload of {submission['submission_time'][:16].replace('T', ' at ')}."
    score = submission.get("score", results.get("score"))
    output = "\n".join([lead, EARLIER_COUNTS, results.get("output") or ""]).strip()
    return {"output": output, "tests": results.get("tests") or [], **({} if score is None else {"score": float(score)})}


def results_for(root: Path) -> Json:
    scheme = scheme_from(*json.loads((root / "source" / SCHEME_FILE).read_text(encoding="utf-8")))
    path = root / "submission_metadata.json"
    metadata = json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
    dates = dates_in(read_settings(root / "source", [scheme.homework]), scheme.homework, metadata)
    # One on which the autograder itself failed has nothing to carry over.
    scored = [s for s in metadata.get("previous_submissions") or [] if s.get("results") or s.get("score") is not None]
    earlier = sorted(scored, key=lambda submission: datetime.fromisoformat(submission["submission_time"]))
    lates = [dates.judged(time) for time in (*(s["submission_time"] for s in earlier), metadata.get("created_at"))]
    n = which_counts(lates)
    results = _carried_over(earlier[n]) if n < len(earlier) else _graded(scheme, root / "submission", lates[n])
    formats = {"output_format": "text", "test_output_format": "text", "stdout_visibility": "hidden"}
    return {"visibility": "visible", **formats, **results}


if __name__ == "__main__":
    # If this fails there is no results file, which Gradescope shows as its own fault and not as a zero.
    top = Path(sys.argv[1])
    write_whole(top / "results" / "results.json", json.dumps(results_for(top), indent=1))
