"""The zip for students who have Python on their own computer."""

import ast
import json
import re
from importlib import metadata

from rubaengine.core.kit import KIT
from rubaengine.core.outline import Outline
from rubaengine.core.refusal import Refusal
from rubaengine.reading.whole_cells import END, heading_in
from rubaengine.reading.written import HEADING

from ...authoring.notices import as_list, closing, rules
from ...authoring.setups import distributions_of
from ...authoring.statements import nodes_in, statements_in
from ...course.files import zipped
from ...course.source import IMPORT, Json, is_test, nbgrader_of, notebook_text, split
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
            text = re.sub(r"(?m)^raise NotImplementedError\(\)$", "", source)  # outside any function
            blocks.append(f"{text}\n{END}" if heading_in(source) else text)
        elif not is_test(cell):
            blocks += [s.text for s in statements_in(source) if s.node and ast.unparse(s.node) in given]
    lead = f'"""{outline.title}. The instructions are in {name}.ipynb. Run this file to check your work."""'
    lead += "\n\n" + _as_comments(as_list(rules(settings, name, notebook)))
    check = f'if __name__ == "__main__":\n    from {outline.module} import checkFile\n\n    checkFile(__file__)'
    return "\n\n\n".join([lead, *blocks, check]) + "\n"


def _with_checks(release: Release, words: dict[str, str]) -> dict[str, str | bytes]:
    kit, name, packed = metadata.distribution("rubamazzetto"), release.name, student_packages([release])
    needs = [need for need in kit.requires or () if re.split(r"[^\w-]", need)[0] in STUDENT_NEEDS]
    more = [each.name for each in distributions_of(release.libraries) if each.name not in STUDENT_NEEDS]
    conda = "\n".join(f"  - {need.replace('matplotlib', 'matplotlib-base')}" for need in needs)
    packages = json.dumps([package for package in KIT if f"{package}/__init__.py" in packed])
    return {
        f"{name}.py": as_script(release.plan.outline, release.for_students(), release.settings),
        "README.md": filled("README.md", **words),
        "environment.yml": filled("environment.yml", conda_dependencies=conda, **words),
        "pyproject.toml": filled(
            "pyproject.toml", version=kit.version, dependencies=json.dumps(needs + more), packages=packages
        ),
        **packed,
    }


def _plain(release: Release, words: dict[str, str]) -> dict[str, str | bytes]:
    """The instructor's own files of these names go before the kit's."""
    needs = ["jupyterlab", *(each.name for each in distributions_of(release.libraries))]
    files = {"README.md": filled("plain-README.md", **words), "requirements.txt": "\n".join(needs) + "\n"}
    return {name: text for name, text in files.items() if name.casefold() not in map(str.casefold, release.files)}


def handout_zip(release: Release) -> bytes:
    name, settings = release.name, release.settings
    words = {"homework": name, "file": name if re.fullmatch(r"[\w.-]+", name) else f'"{name}"'}
    words |= {"environment": "ruba-" + re.sub(r"\W+", "-", name), "title": release.title}
    words |= {
        "rules": as_list(rules(settings, name, release.notebook)),
        "closing": closing(settings, name, release.notebook),
    }
    notebooks = split(release.for_students(), name)
    files: dict[str, str | bytes] = {f"{each}.ipynb": notebook_text(notebook) for each, notebook in notebooks.items()}
    files |= (_plain if release.source.is_plain else _with_checks)(release, words)
    taken = {path.partition("/")[0].casefold() for path in files}
    if clash := next((path for path in release.files if path.partition("/")[0].casefold() in taken), None):
        raise Refusal(f"{release.source.label} needs {clash}, but the zip has its own of that name. Rename yours.")
    files |= release.files
    return zipped({f"{name}/{path}": content for path, content in files.items()})
