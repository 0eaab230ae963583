"""`ruba handout`: the zip for students, made only if the model answers earn full marks."""

import ast
import json
import re
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from rubacheck.finding import packaged_plans
from rubacheck.plan import Plan
from rubaengine.outline import Outline
from rubaengine.reader.written import HEADING

from ..files import write_whole, zipped
from ..gradebook.cells import keep_in_step
from ..gradebook.connection import open_gradebook
from ..nbgrader_hooks.release import released
from ..template import filled
from ..workers.launch import STUDENT_FOLDERS
from .assignment import write_assignment
from .folder import Course
from .lock import only_writer
from .model import try_model_answers
from .notices import as_list, closing, rules, with_notices
from .outlining import IMPORT
from .plans import plan_of
from .proofreading import demands, refuse_leaks, warnings
from .settings import Settings
from .source import Json, is_test, nbgrader_of, notebook_text, read_source
from .statements import nodes_in, statements_in

STUDENT_NEEDS = ("anywidget", "ipywidgets", "jupyterlab", "matplotlib", "pytest")


def package_files(folders: Iterable[Path]) -> dict[str, bytes]:
    return {
        path.relative_to(folder.parent).as_posix(): path.read_bytes()
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".py", ".js", ".css", ".json", ".typed") and ".ipynb_checkpoints" not in path.parts
    }


def _as_comments(text: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in text.replace("**", "").split("\n"))


def as_script(outline: Outline, notebook: Json, settings: Settings) -> str:
    """The same header, given code and stubs, for students who would rather work in a .py file."""
    name, blocks, given = outline.name, list[str](), set(map(ast.unparse, nodes_in(outline.given)))
    for cell in notebook["cells"]:
        own, source = nbgrader_of(cell), cell["source"]
        if cell["cell_type"] != "code":
            blocks += [f"{HEADING}\n# {source}"] if own.get("solution") else []
        elif not is_test(cell) and (own or IMPORT.search(source) or re.search(r"(?m)^student_id\s*=", source)):
            blocks.append(re.sub(r"(?m)^raise NotImplementedError\(\)$", "", source))  # outside any function
        elif not is_test(cell):
            blocks += [s.text for s in statements_in(source) if s.node and ast.unparse(s.node) in given]
    lead = f'"""{outline.title}. The instructions are in {name}.ipynb. Run this file to check your work."""'
    lead += "\n\n" + _as_comments(as_list(rules(settings, name, notebook)))
    check = f'if __name__ == "__main__":\n    from {outline.module} import checkFile\n\n    checkFile(__file__)'
    return "\n\n\n".join([lead, *blocks, check]) + "\n"


def handout_files(plan: Plan, released: Json, settings: Settings) -> dict[str, str | bytes]:
    """No answers, hidden cases, staff code or later notebook."""
    kit, outline = metadata.distribution("rubamazzetto"), plan.outline
    needs = [need for need in kit.requires or () if re.split(r"[^\w-]", need)[0] in STUDENT_NEEDS]
    conda = "\n".join(f"  - {need.replace('matplotlib', 'matplotlib-base')}" for need in needs)
    name, notebook = outline.name, with_notices(released, outline, settings)
    words = {"homework": name, "file": name if re.fullmatch(r"[\w.-]+", name) else f'"{name}"'}
    words |= {
        "environment": "ruba-" + re.sub(r"\W+", "-", name),
        "title": settings.homeworks[name].title or outline.title,
    }
    words |= {"rules": as_list(rules(settings, name, released)), "closing": closing(settings, name)}
    files: dict[str, str | bytes] = {
        f"{name}.ipynb": notebook_text(notebook),
        f"{name}.py": as_script(outline, notebook, settings),
        "README.md": filled("README.md", **words),
        "environment.yml": filled("environment.yml", conda_dependencies=conda, **words),
        "pyproject.toml": filled("pyproject.toml", version=kit.version, dependencies=json.dumps(needs)),
        "LICENSE": kit.read_text("licenses/LICENSE") or "",
        **package_files(STUDENT_FOLDERS),
    }
    for other in (other.outline for other in packaged_plans().values() if other.outline.module == outline.module):
        del files[f"rubacheck/plans/{other.name}.json"]
    return files | {f"rubacheck/plans/{name}.json": plan.as_text()}


def hand_out(course: Course, homework: str, out: Path) -> list[str]:
    """Returns the lines of a summary."""
    source, plan = read_source(course, homework), plan_of(course, homework)
    notebook = released(course, source)
    try_model_answers(course, source, "so nothing was handed out")
    refuse_leaks(source, plan, notebook)
    files = handout_files(plan, notebook, course.settings())
    write_whole(out, zipped({f"{homework}/{name}": content for name, content in files.items()}))
    lines = [f"Wrote {out}, from {source.label}. The model answers earn full marks.", *demands(plan)]
    doubts = list(warnings(source, plan, notebook))
    if course.config:
        with only_writer(course), open_gradebook(course) as gradebook:
            write_assignment(course, plan, notebook)
            lines.append(f"{course.shown(course.notebook('release', homework))} is the same notebook.")
            if not keep_in_step(course, gradebook, source):
                doubts.append(f"the cells or points have changed since grading began. Run `ruba regrade {homework}`.")
    return [*lines, *(f"Warning: {warning}" for warning in doubts)]
