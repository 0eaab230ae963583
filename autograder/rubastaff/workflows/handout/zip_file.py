"""The zip for students who have Python on their own computer."""

import ast
import json
import re
from importlib import metadata

from rubaengine.core.kit import KIT
from rubaengine.core.outline import Outline
from rubaengine.core.refusal import Refusal
from rubaengine.reading.written import HEADING

from ...authoring.notices import as_list, closing, rules
from ...authoring.outlining import IMPORT
from ...authoring.statements import nodes_in, statements_in
from ...course.files import zipped
from ...course.source import Json, is_test, nbgrader_of, notebook_text
from ...course.template import filled
from ...policy.settings import Settings
from .release import Release, student_packages

STUDENT_NEEDS = ("anywidget", "ipywidgets", "jupyterlab", "matplotlib", "pytest")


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


def handout_zip(release: Release) -> bytes:
    kit, name, settings = metadata.distribution("rubamazzetto"), release.name, release.settings
    needs = [need for need in kit.requires or () if re.split(r"[^\w-]", need)[0] in STUDENT_NEEDS]
    conda = "\n".join(f"  - {need.replace('matplotlib', 'matplotlib-base')}" for need in needs)
    notebook = release.for_students()
    words = {"homework": name, "file": name if re.fullmatch(r"[\w.-]+", name) else f'"{name}"'}
    words |= {"environment": "ruba-" + re.sub(r"\W+", "-", name), "title": release.title}
    words |= {"rules": as_list(rules(settings, name, release.notebook)), "closing": closing(settings, name)}
    packed = student_packages([release])
    packages = json.dumps([package for package in KIT if f"{package}/__init__.py" in packed])
    files: dict[str, str | bytes] = {
        f"{name}.ipynb": notebook_text(notebook),
        f"{name}.py": as_script(release.plan.outline, notebook, settings),
        "README.md": filled("README.md", **words),
        "environment.yml": filled("environment.yml", conda_dependencies=conda, **words),
        "pyproject.toml": filled(
            "pyproject.toml", version=kit.version, dependencies=json.dumps(needs), packages=packages
        ),
        **packed,
    }
    taken = {path.partition("/")[0].casefold() for path in files}
    if clash := next((path for path in release.files if path.partition("/")[0].casefold() in taken), None):
        raise Refusal(f"{release.source.label} needs {clash}, but the zip has its own of that name. Rename yours.")
    files |= release.files
    return zipped({f"{name}/{path}": content for path, content in files.items()})
