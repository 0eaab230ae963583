"""Each student's feedback: as a page, a notebook, or the comments of a Python file."""

import json
import re
from collections.abc import Iterator, Mapping
from html import unescape
from typing import NamedTuple

from rubaengine.outline import is_default_id, title_of
from rubaengine.render import safe

from ..classwork.facts import NO_RESPONSE
from ..classwork.results import Results
from ..classwork.standing import Class, Grade, Standing
from ..course.source import Json, nbgrader_of
from ..marking.notebook import LINE_NUMBERS, OWN_CODE, in_markdown, pictures_in, text_cell
from .comments import comment_html
from .rendering import page_around


class Feedback(NamedTuple):
    homework: str
    who: str
    remarks: list[str]
    notebook: Json
    # By cell:
    points: Mapping[str, str]  # such as "2 of 3"
    comments: Mapping[str, str]

    @property
    def title(self) -> str:
        return f"{title_of(self.homework)} feedback: {self.who}"

    def says_the_same_as(self, other: "Feedback") -> bool:
        return self._replace(who="") == other._replace(who="")


def _total(now: Class, own: Standing) -> str:
    if own.so_far is None:
        return "No score yet"
    if now.is_automatic_only:
        total = f"Automatic points: {own.so_far:g} of {own.most:g}"
    else:
        total = f"{'So far' if own.holds else 'Score'}: {own.so_far:g} of {now.most:g}"
    return total + (f" ({own.raw_score:g} before the late penalty)" if own.penalty else "")


def _points(grade: Grade) -> str:
    return f"{round(grade.score, 2):g} of {grade.most:g}" if grade.is_given else "not marked"


def feedback_for(results: Results, student: str) -> Feedback | None:
    now, own = results.now, results.now.standings[student]
    path = results.course.notebook("autograded", now.homework, student)
    if not (own.entry and path.is_file()):
        return None
    # Flags about partners and lateness are for the instructor.
    remarks = [f"{_total(now, own)}. Status: {own.status}.", *own.entry.flags, *own.notes]
    if now.is_automatic_only and own.most < now.most:
        remarks.insert(1, f"This leaves out the {now.most - own.most:g} points that are given by hand.")
    comments = {cell: grade.comment for cell, grade in own.grades.items() if grade.comment}
    return Feedback(
        now.homework,
        results.work.people.label(student),
        remarks,
        json.loads(path.read_text(encoding="utf-8")),
        {cell: _points(grade) for cell, grade in own.grades.items() if grade.most is not None},
        dict.fromkeys(own.entry.unanswered, NO_RESPONSE) | comments,
    )


def _outputs(cell: Json, kind: str) -> str:
    return "".join("".join(output.get("data", {}).get(kind, "")) for output in cell.get("outputs", ()))


def _blocks(feedback: Feedback) -> Iterator[tuple[str, Json, str, str]]:
    """The cells worth returning: (heading, cell, points, comment)."""
    about = feedback.notebook["metadata"]
    metadata = {"nbgrader": {"solution": True}, LINE_NUMBERS: about.get(LINE_NUMBERS)}
    extras = [{"cell_type": "code", "source": about[OWN_CODE], "metadata": metadata}] if OWN_CODE in about else []
    for cell in feedback.notebook["cells"]:
        own = nbgrader_of(cell)
        name = own.get("grade_id", "")
        points, comment = feedback.points.get(name, ""), feedback.comments.get(name, "")
        if points or own.get("solution"):
            heading = "marked by hand" if is_default_id(name) else name.replace("_", " ")
            if own.get("task") and extras:
                yield "your other functions", extras.pop(), "", ""
            yield heading if own.get("solution") or own.get("task") else "", cell, points, comment
    if extras:
        yield "your other functions", extras.pop(), "", ""


def _written(cell: Json) -> str:
    """Code has the numbers that its lines had for the student, which is what a marker's notes cite."""
    source = "".join(cell["source"])
    if cell["cell_type"] != "code":
        return f'<pre class="work">{safe(unescape(re.sub(r"</?div[^>]*>|<img [^>]*>", "", source)))}</pre>'
    numbers = cell["metadata"].get(LINE_NUMBERS) or range(1, source.rstrip().count("\n") + 2)
    column = "\n".join(str(number or "") for number in numbers)
    return f'<div class="with-numbers"><pre aria-hidden="true">{column}</pre><pre>{safe(source.rstrip())}</pre></div>'


def feedback_body(feedback: Feedback) -> str:
    parts = [
        f"<p><strong>{safe(feedback.remarks[0])}</strong></p>",
        *(f"<p>{safe(r)}</p>" for r in feedback.remarks[1:]),
    ]
    for heading, cell, points, comment in _blocks(feedback):
        parts += [f"<h2>{safe(heading)}</h2>"] if heading else []
        if nbgrader_of(cell).get("solution"):
            parts += [_written(cell), *pictures_in(cell)]
        if points:
            label = (
                f'<div style="float:right;padding:4px 0">{points}</div>' if not heading else f"<p>Points: {points}</p>"
            )
            parts.append(label + _outputs(cell, "text/html"))
        parts += [f'<div class="comment">{comment_html(comment)}</div>'] if comment else []
    return "\n".join(parts)


def as_html(feedback: Feedback) -> str:
    return page_around(feedback.title, feedback_body(feedback))


def as_comments(feedback: Feedback) -> str:
    lines = [feedback.title, *feedback.remarks]
    for heading, cell, points, comment in _blocks(feedback):
        lines += ["", heading] if heading and (points or comment or "id" in cell) else []
        lines += filter(None, (f"[{points}] {_outputs(cell, 'text/plain')}" if points else "", comment))
    return "".join(f"# {line}".rstrip() + "\n" for line in "\n".join(lines).splitlines())


def as_notebook(feedback: Feedback) -> str:
    cells = [text_cell("\n".join([feedback.title, *feedback.remarks]), "ruba-feedback")]
    after = {
        id(cell): "\n\n".join(
            filter(None, (points and f"Points: {points}", comment and in_markdown(comment_html(comment))))
        )
        for _, cell, points, comment in _blocks(feedback)
    }
    for number, cell in enumerate(feedback.notebook["cells"][1:]):
        marks: Json = {"cell_type": "markdown", "id": f"marks-{number}", "metadata": {}, "source": after.get(id(cell))}
        cells += [cell, marks] if marks["source"] else [cell]
    return json.dumps(feedback.notebook | {"cells": cells})
