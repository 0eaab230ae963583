"""`ruba handout`: the zip for students, made only if the model answers earn full marks."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from rubacheck.finding import packaged_plans
from rubacheck.plan import Plan, checks_from
from rubaengine.grading import grade_hand_in
from rubaengine.outline import Outline
from rubaengine.reader.written import HEADING
from rubaengine.results import State

from ..files import write_whole, zipped
from ..gradebook.cells import keep_in_step
from ..gradebook.connection import open_gradebook
from ..nbgrader_hooks.release import released
from ..template import filled
from ..workers.launch import STUDENT_FOLDERS
from .assignment import write_assignment
from .folder import Course
from .freezing import model_hand_in
from .lock import only_writer
from .model import try_model_answers
from .notices import as_list, closing, rules, with_notices
from .outlining import IMPORT
from .plans import plan_of
from .settings import Settings
from .source import Json, Source, is_test, nbgrader_of, notebook_text, read_source

STUDENT_NEEDS = ("anywidget", "ipywidgets", "jupyterlab", "matplotlib", "pytest")


def package_files(folders: Iterable[Path]) -> dict[str, bytes]:
    return {
        path.relative_to(folder.parent).as_posix(): path.read_bytes()
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".py", ".js", ".css", ".json", ".typed") and ".ipynb_checkpoints" not in path.parts
    }


def _warnings(source: Source, plan: Plan, notebook: Json) -> Iterator[str]:
    outline, blank = plan.outline, source._replace(text=json.dumps(notebook))
    for name, results in grade_hand_in(model_hand_in(blank, outline), checks_from(plan)).by_exercise().items():
        if name in outline.entries and all(result.state == State.PASSED for result in results):
            yield f"{name} passes its checks as it is handed out. Is its answer between BEGIN and END SOLUTION?"
    kits = [kit.outline for kit in packaged_plans().values() if kit.outline.module == outline.module]
    for name in (name for kit in kits for name in kit.entries if name not in outline.entries | outline.functions):
        mention = re.compile(rf"\b{name}\(|`{name}`")
        cells = [str(n) for n, cell in enumerate(notebook["cells"], 1) if mention.search(cell["source"])]
        if cells and not any(f"def {name}(" in cell["source"] for cell in notebook["cells"]):
            yield f"{name} is gone from {source.label}, but these cells still speak of it: {', '.join(cells)}."


def _as_comments(text: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in text.replace("**", "").split("\n"))


def as_script(outline: Outline, notebook: Json, settings: Settings) -> str:
    """The same header, given code and stubs, for students who would rather work in a .py file."""
    name, blocks = outline.name, list[str]()
    for cell in notebook["cells"]:
        own, source = nbgrader_of(cell), cell["source"]
        if cell["cell_type"] != "code":
            blocks += [f"{HEADING}\n# {source}"] if own.get("solution") else []
        elif not is_test(cell) and (own or IMPORT.search(source) or re.search(r"(?m)^student_id\s*=", source)):
            blocks.append(source)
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
    files = handout_files(plan, notebook, course.settings())
    write_whole(out, zipped({f"{homework}/{name}": content for name, content in files.items()}))
    lines = [f"Wrote {out}, from {source.label}. The model answers earn full marks."]
    warnings = list(_warnings(source, plan, notebook))
    if course.config:
        with only_writer(course), open_gradebook(course) as gradebook:
            write_assignment(course, plan, notebook)
            lines.append(f"{course.shown(course.notebook('release', homework))} is the same notebook.")
            if not keep_in_step(course, gradebook, source):
                warnings.append(f"the cells or points have changed since grading began. Run `ruba regrade {homework}`.")
    return [*lines, *(f"Warning: {warning}" for warning in warnings)]
