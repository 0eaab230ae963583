"""`ruba new`: adds an exercise that works as it stands, and its homework if need be."""

import builtins
import keyword
import re

from rubaengine.core.kit import COMMANDS
from rubaengine.core.outline import Target, title_of
from rubaengine.core.plan import LESSONS, STAND_INS
from rubaengine.core.refusal import Refusal
from rubaengine.reading.header import FIELDS

from ..authoring.example import EXAMPLES, Example
from ..authoring.outlining import module_of, outline_of
from ..course.files import write_whole
from ..course.folder import Course
from ..course.source import (
    IMPORT,
    Json,
    Region,
    Source,
    is_answer,
    is_test,
    nbgrader_of,
    notebook_text,
    read_notebook,
    read_source,
    source_of,
)
from ..course.starter import starter
from ..policy.settings import TOP
from ..sandbox.launch import CHECKS_FOLDER

POINTS = {"cases": 3, "hidden": 1}  # the def line is checked with the cases, and earns nothing by itself
HOW_IT_WORKS = """**How this notebook works.** Go from top to bottom, and run each cell with **Shift+Enter**.

- Where you see `# YOUR CODE HERE`, write your answer, and delete the `raise NotImplementedError()` line under it.
- After each change, **run that cell again**. Python only knows the version that you last ran.
- A `check(...)` cell tests your answer, and shows you a case that goes wrong. Check as often as you like.
- Stuck? In a new cell, run `hint("...")` with the exercise's name. Hints cost nothing.

First, say who you are, between the quotes. Then run both cells."""
SAVE = """## Handing in

**Save the notebook** (Ctrl+S, or ⌘S on a Mac), and then run the cell below. It reads the saved file, just as the \
grader will."""
CHECK = 'check("{name}")  # Stuck? In a new cell, run hint("{name}")'
HIDDEN = """# When your work is graded, {name} is checked here once more: same rules, other cases.
{begin}
from rubastaff import check_hidden
check_hidden("{homework}", "{name}")
{end}"""


def _text(name: str, source: str) -> Json:
    return {"cell_type": "markdown", "id": name, "metadata": {}, "source": source}


def _code(name: str, source: str, **nbgrader: object) -> Json:
    usual = {"grade": False, "grade_id": name, "locked": False, "schema_version": 3, "solution": False, "task": False}
    metadata: Json = {"nbgrader": usual | nbgrader} if nbgrader else {}
    metadata |= {"tags": ["raises-exception"]} if nbgrader.get("grade") else {}  # so that Run All goes on
    return _text(name, source) | {"cell_type": "code", "metadata": metadata, "execution_count": None, "outputs": []}


def _setup(homework: str, name: str = "setup") -> Json:
    return _code(name, f"from {module_of(homework)} import check, checkFile, hint", locked=True)


def _new_notebook(homework: str) -> Json:
    cells = [
        _text("title", f"# {title_of(homework)}"),
        _text("how-it-works", HOW_IT_WORKS),
        _code("header", "\n".join(f'{field} = ""' for field in FIELDS)),
        _setup(homework),
        _text("handing-in", SAVE),
        _code("check-file", "checkFile()"),
    ]
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _exercise_cells(source: Source, name: str, example: Example) -> list[Json]:
    def filled_in(text: str, region: Region) -> str:
        markers = {end: f"### {words.lstrip('# ')}" for end, words in region._asdict().items()}
        return text.format(name=name, homework=source.homework, **markers)

    tests = {part: filled_in(HIDDEN, source.hidden) if part == "hidden" else CHECK.format(name=name) for part in POINTS}
    return [
        _text(f"{name}-task", example.task.format(name=name)),
        *([_code(f"{name}_given", example.given, locked=True)] if example.given else []),
        _code(name, filled_in(example.answer, source.solution), solution=True),
        *(_code(f"{name}_{part}", tests[part], grade=True, locked=True, points=POINTS[part]) for part in POINTS),
    ]


def _place_for_exercise(cells: list[Json]) -> int:
    """Before the closing section, in which the file is checked; failing that, at the end."""
    work = max((n for n, cell in enumerate(cells) if is_answer(cell) or is_test(cell)), default=0)
    last = max(
        (n for n, cell in enumerate(cells) if n > work and cell["source"].startswith("checkFile(")), default=None
    )
    if last is None:
        return len(cells)
    headings = [n for n in range(work + 1, last) if cells[n]["cell_type"] != "code" and cells[n]["source"][:1] == "#"]
    return max(headings, default=last)


def _homework_named(course: Course, typed: str) -> str:
    if known := next((name for name in course.assignments() if name.lower() == typed.lower()), None):
        return known
    reserved = {*TOP, *keyword.kwlist, *(path.stem for path in CHECKS_FOLDER.iterdir()), "plans"}
    if typed.lower() in starter().homeworks:
        raise Refusal(f"{typed} is one of the kit's homeworks. Run `ruba init .` to add it, or choose another name.")
    if not re.fullmatch(r"[A-Za-z][\w-]{0,39}", typed, re.ASCII) or typed.lower() in reserved:
        raise Refusal(f"{typed!r:.60} cannot be a homework's name. Choose one like lab1 or week-2.")
    return typed


def add_exercise(course: Course, homework: str, name: str, target: Target = Target.FUNCTION) -> list[str]:
    """Returns the lines of a summary. Nothing that is there is changed."""
    taken = {*keyword.kwlist, *COMMANDS, STAND_INS, LESSONS, *FIELDS, *vars(builtins), "numbers", "random"}
    taken |= {"width", "height"}
    if not re.fullmatch(r"[A-Za-z]\w{0,39}", name, re.ASCII) or name in taken:
        raise Refusal(f"{name!r:.60} cannot be the {target}'s name, or is taken. Choose one like total or countWords.")
    homework = _homework_named(course, homework)
    path, file = course.notebook("source", homework), course.own_checks(homework) / f"{name}.py"
    if is_new := not path.exists():
        if any(path.parent.glob("*.ipynb")):
            raise Refusal(f"{course.shown(path.parent)} has no {path.name}. Give its notebook that name first.")
        source = source_of(course, homework, notebook := _new_notebook(homework))
    else:
        source = read_source(course, homework)
        notebook = read_notebook(path)
        outline = outline_of(source_of(course, homework, notebook))
        if name in (*outline.entries, *outline.functions):
            replace = f"To give it other checks, write {course.shown(file)}." if name in outline.entries else ""
            raise Refusal(f"{source.label} already has something called {name}. {replace or 'Choose another name.'}")
    cells, new = notebook["cells"], _exercise_cells(source, name, EXAMPLES[target])
    ids = {*(cell.get("id") for cell in cells), *(nbgrader_of(cell).get("grade_id") for cell in cells)}
    if not any(IMPORT.search(cell["source"]) for cell in cells):
        new.insert(0, _setup(homework, "ruba-setup"))
    if clash := next((cell["id"] for cell in new if cell["id"] in ids), None):
        raise Refusal(f"{source.label} already has a cell called {clash}. Delete it, or choose another name.")
    if notebook.get("nbformat_minor", 0) < 5:
        new = [{key: value for key, value in cell.items() if key != "id"} for cell in new]
    cells[_place_for_exercise(cells) : _place_for_exercise(cells)] = new
    lines = [f"Kept {course.shown(file)}, which was there." if file.exists() else f"Wrote {course.shown(file)}."]
    if not file.exists():
        lead = f"The inputs for {name}. Their right results come from the model answer in {path.name}, as last saved."
        write_whole(file, f'"""{lead}"""\n\n' + EXAMPLES[target].inputs.replace("$name", name))
    write_whole(path, notebook_text(notebook))
    reload = "" if is_new else " If it is open in JupyterLab, choose File > Reload Notebook from Disk."
    return [
        f"{'Wrote' if is_new else 'Changed'} {source.label}: {name} is worth {sum(POINTS.values())} points.{reload}",
        *lines,
        "Both hold an example. Write your task and model answer in the notebook, and its inputs in the file.",
        f"Then: ruba prove {homework}, and ruba handout {homework}",
    ]
