"""What runs inside a Gradescope autograder. It needs only the standard library."""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

from rubacheck.render import results_text

from ..lateness import Lateness, lateness
from ..marking.marker import Scheme, mark
from ..marking.notebook import nbgrader_of
from ..settings import read_settings
from ..workers.client import Workers

SCHEME_FILE = "scheme.json"


def _lateness(root: Path) -> Lateness:
    path = root / "submission_metadata.json"
    metadata = json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
    # A student's extension shows as their own copy of the assignment.
    dates = [(owner.get("assignment") or {}).get("due_date") for owner in (metadata, *metadata.get("users", ()))]
    due = max((datetime.fromisoformat(date) for date in dates if date), default=None)
    created = datetime.fromisoformat(metadata["created_at"]) if metadata.get("created_at") else None
    return lateness(read_settings(root / "source"), due, None, created, False)


def results_for(root: Path) -> dict[str, Any]:
    scheme = Scheme(*json.loads((root / "source" / SCHEME_FILE).read_text(encoding="utf-8")))
    with Workers() as workers:
        marked = mark(scheme, root / "submission", workers.open)
    points = {own["grade_id"]: own["points"] for own in map(nbgrader_of, scheme.template["cells"]) if own.get("grade")}
    tests = [
        {
            "name": f"{results[0].exercise}: {results[0].title}",
            "number": str(number),
            "score": points[name] if marked.earned[name] else 0,
            "max_score": points[name],
            "status": "passed" if marked.earned[name] else "failed",
            "output": results_text(results),
            "output_format": "text",
            "visibility": "after_published" if "BEGIN HIDDEN TESTS" in scheme.tests[name] else "visible",
        }
        for number, (name, results) in enumerate(marked.results.items(), 1)
    ]
    report, late = marked.report, _lateness(root)
    remarks = [f"Status: {report.status}", *(report.notes if report.was_read else report.flags), late.note]
    penalised = {"score": round(sum(test["score"] for test in tests) * (1 - late.share), 2)} if late.share else {}
    formats = {"output_format": "text", "test_output_format": "text", "stdout_visibility": "hidden"}
    return {"output": "\n".join(remarks).strip(), "visibility": "visible", **formats, **penalised, "tests": tests}


if __name__ == "__main__":
    # If this fails there is no results file, which Gradescope shows as its own fault and not as a zero.
    folder = Path(sys.argv[1])
    outcome = json.dumps(results_for(folder), indent=1)
    (folder / "results").mkdir(exist_ok=True)
    (folder / "results" / "results.json").write_text(outcome, encoding="utf-8")
