"""Assignments as they are written for stock nbgrader, and courses that have never met the kit."""

import json

from authoring import cell
from nbgrader.api import Gradebook
from support import as_bytes, hand_in

PYTHON = {"display_name": "Python 3", "language": "python", "name": "python3"}


def solution(name, *lines, **more):
    return cell(name, "\n".join(["### BEGIN SOLUTION", *lines, "### END SOLUTION"]), solution=True, **more)


def check(name, source, points=1):
    return cell(name, source, points, locked=True)


def hidden(*lines):
    return "\n".join(["### BEGIN HIDDEN TESTS", *lines, "### END HIDDEN TESTS"])


def write_assignment(folder, files, kernel=PYTHON):
    """A list is a notebook's cells."""
    for name, content in files.items():
        if isinstance(content, list):
            content = {"cells": content, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))


def hand_in_all(course, released, student, sources):
    """Each of the released notebooks, with these texts in the cells that have these ids."""
    for path in sorted(released.glob("*.ipynb")):
        notebook = json.loads(path.read_bytes())
        for each in notebook["cells"]:
            each["source"] = sources.get(each["id"], each["source"])
        hand_in(course, student, released.name, notebook, path.name)


def cell_scores(course, homework, column="auto_score"):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        return {
            each.student_id: {
                (notebook.name, grade.name): getattr(grade, column) or 0
                for notebook in each.notebooks
                for grade in notebook.grades
            }
            for each in book.assignment_submissions(homework)
        }
