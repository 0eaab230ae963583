"""Each student's feedback: as a page, a notebook, or the comments of a Python file."""

import json
import re
from collections.abc import Iterator, Mapping
from html import unescape
from typing import NamedTuple

from markupsafe import Markup
from rubaengine.core.outline import is_default_id, title_of

from ..course.source import PARTS, Json, nbgrader_of
from ..grader.notebook import LINE_NUMBERS, OWN_CODE, figures_in, in_markdown, pictures_in, text_cell
from ..policy.facts import NO_RESPONSE
from ..policy.standing import Class, Grade, Standing
from ..store.autograded import read_autograded
from ..store.results import Results
from .comments import comment_html
from .rendering import fragment, page_around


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
    if not (own.entry and (notebook := read_autograded(results.course, now.homework, student, own.entry))):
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
        notebook,
        {cell: _points(grade) for cell, grade in own.grades.items() if grade.most is not None},
        dict.fromkeys(own.entry.unanswered, NO_RESPONSE) | comments,
    )


class Block(NamedTuple):
    """A cell that is worth returning."""

    heading: str
    cell: Json
    points: str = ""
    comment: str = ""

    @property
    def is_an_answer(self) -> bool:
        return bool(nbgrader_of(self.cell).get("solution"))

    @property
    def text(self) -> str:
        """A text cell holds the student's words as HTML, with any pictures after them."""
        source = "".join(self.cell["source"])
        is_code = self.cell["cell_type"] == "code"
        return source.rstrip() if is_code else unescape(re.sub(r"</?div[^>]*>|<img [^>]*>", "", source))

    @property
    def numbers(self) -> list[str]:
        """Those that its lines had for the student, which is what a marker's notes cite."""
        numbers = self.cell["metadata"].get(LINE_NUMBERS) or range(1, self.text.count("\n") + 2)
        return [str(number or "") for number in numbers]

    @property
    def figures(self) -> list[str]:
        return figures_in(self.cell)

    def outputs(self, kind: str) -> str:
        return "".join("".join(output.get("data", {}).get(kind, "")) for output in self.cell.get("outputs", ()))


def _blocks(feedback: Feedback) -> Iterator[Block]:
    about = feedback.notebook["metadata"]
    metadata = {"nbgrader": {"solution": True}, LINE_NUMBERS: about.get(LINE_NUMBERS)}
    extras = [{"cell_type": "code", "source": about[OWN_CODE], "metadata": metadata}] if OWN_CODE in about else []
    for cell in feedback.notebook["cells"]:
        own = nbgrader_of(cell)
        name = own.get("grade_id", "")
        points, comment = feedback.points.get(name, ""), feedback.comments.get(name, "")
        if points or own.get("solution"):
            usual = "marked by hand" if points else "your answer"
            heading = usual if is_default_id(name) else name.replace("_", " ").replace("/", ": ")
            if own.get("task") and extras:
                yield Block("your other functions", extras.pop())
            yield Block(heading if own.get("solution") or own.get("task") else "", cell, points, comment)
    if extras:
        yield Block("your other functions", extras.pop())


def feedback_body(feedback: Feedback) -> Markup:
    return fragment("feedback.html", remarks=feedback.remarks, blocks=_blocks(feedback), pictures_in=pictures_in)


def as_html(feedback: Feedback) -> str:
    return page_around(feedback.title, feedback_body(feedback))


def as_comments(feedback: Feedback) -> str:
    lines = [feedback.title, *feedback.remarks]
    for block in _blocks(feedback):
        if block.heading and (block.points or block.comment or "id" in block.cell):
            lines += ["", block.heading]
        if block.points:
            lines.append(f"[{block.points}] {block.outputs('text/plain')}")
        if block.comment:
            lines.append(block.comment)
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
    if parts := feedback.notebook["metadata"].get(PARTS):  # each had its own ids
        cells = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    metadata = next(iter(parts.values()))["metadata"] if parts else feedback.notebook["metadata"]
    return json.dumps(feedback.notebook | {"cells": cells, "metadata": metadata})
