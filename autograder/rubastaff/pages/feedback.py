"""Each student's feedback. It says what nbgrader's own page does, in a hundredth of the time."""

import json
import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from markdown_it import MarkdownIt
from rubaengine.outline import is_default_id, title_of
from rubaengine.render import printable, safe

from ..classwork.standing import Standing
from ..course.folder import Course
from ..course.source import Json, nbgrader_of
from ..gradebook.scores import Marks
from ..marking.notebook import OWN_CODE, pictures_in, text_cell
from .rendering import page_around

# A comment may quote a student, so it can hold no HTML, and nothing that would be fetched.
MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable("image")


class Feedback(NamedTuple):
    title: str
    remarks: list[str]
    notebook: Json
    marks: Marks


def feedback_for(
    course: Course, homework: str, student: str, label: str, own: Standing, marks: Marks, most: float
) -> Feedback:
    notebook = json.loads(course.notebook("autograded", homework, student).read_text(encoding="utf-8"))
    total = "No score yet" if own.score is None else f"Score: {own.score:g} of {most:g}"
    total += f" ({own.raw_score:g} before the late penalty)" if own.penalty else ""
    # Flags about partners and lateness are for the instructor.
    remarks = [
        f"{total}. Status: {own.status}.",
        *([*own.entry.details["flags"], *own.entry.notes] if own.entry else ()),
    ]
    return Feedback(f"{title_of(homework)} feedback: {label}", remarks, notebook, marks)


def _outputs(cell: Json, kind: str) -> str:
    return "".join("".join(output.get("data", {}).get(kind, "")) for output in cell.get("outputs", ()))


def _blocks(feedback: Feedback) -> Iterator[tuple[str, Json, str, str]]:
    """The cells worth returning: (heading, cell, points, comment)."""
    code = feedback.notebook["metadata"].get(OWN_CODE)
    extras = [{"cell_type": "code", "source": code, "metadata": {"nbgrader": {"solution": True}}}] if code else []
    for cell in feedback.notebook["cells"]:
        own = nbgrader_of(cell)
        name = own.get("grade_id", "")
        points, comment = feedback.marks.points.get(name, ""), feedback.marks.comments.get(name, "")
        if points or own.get("solution"):
            heading = "marked by hand" if is_default_id(name) else name.replace("_", " ")
            if own.get("task") and extras:
                yield "your other functions", extras.pop(), "", ""
            yield heading if own.get("solution") or own.get("task") else "", cell, points, comment
    if extras:
        yield "your other functions", extras.pop(), "", ""


def _written(cell: Json) -> str:
    source = "".join(cell["source"])
    return source if cell["cell_type"] == "code" else unescape(re.sub(r"</?div[^>]*>|<img [^>]*>", "", source))


def feedback_body(feedback: Feedback) -> str:
    parts = [
        f"<p><strong>{safe(feedback.remarks[0])}</strong></p>",
        *(f"<p>{safe(r)}</p>" for r in feedback.remarks[1:]),
    ]
    for heading, cell, points, comment in _blocks(feedback):
        parts += [f"<h2>{safe(heading)}</h2>"] if heading else []
        if nbgrader_of(cell).get("solution"):
            parts.append(f'<pre class="work">{safe(_written(cell))}</pre>')
            parts += pictures_in(cell)
        if points:
            label = (
                f'<div style="float:right;padding:4px 0">{points}</div>' if not heading else f"<p>Points: {points}</p>"
            )
            parts.append(label + _outputs(cell, "text/html"))
        parts += [f'<div class="comment">{MARKDOWN.render(printable(comment))}</div>'] if comment else []
    return "\n".join(parts)


def as_html(feedback: Feedback, body: str = "") -> str:
    return page_around(feedback.title, body or feedback_body(feedback))


def as_comments(feedback: Feedback) -> str:
    lines = [feedback.title, *feedback.remarks]
    for heading, cell, points, comment in _blocks(feedback):
        lines += ["", heading] if heading and (points or comment or "id" in cell) else []
        lines += filter(None, (f"[{points}] {_outputs(cell, 'text/plain')}" if points else "", comment))
    return "".join(f"# {line}".rstrip() + "\n" for line in "\n".join(lines).splitlines())


def as_notebook(feedback: Feedback) -> str:
    cells = [text_cell("\n".join([feedback.title, *feedback.remarks]), "ruba-feedback")]
    after = {
        id(cell): "\n\n".join(filter(None, (points and f"Points: {points}", comment and MARKDOWN.render(comment))))
        for _, cell, points, comment in _blocks(feedback)
    }
    for number, cell in enumerate(feedback.notebook["cells"][1:]):
        marks: Json = {"cell_type": "markdown", "id": f"marks-{number}", "metadata": {}, "source": after.get(id(cell))}
        cells += [cell, marks] if marks["source"] else [cell]
    return json.dumps(feedback.notebook | {"cells": cells})
