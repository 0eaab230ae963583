"""What a homework's notebooks need in order to be run: from its folder, its settings and nbgrader's."""

import ast
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import PurePosixPath

from rubaengine.core.kit import KIT
from rubaengine.core.syntax import statements_within
from rubaengine.reading.text import decoded

from ..course.beside import contents
from ..course.folder import Course
from ..course.source import Json, Source, is_locked, nbgrader_of, split
from ..in_order.setup import Setup
from ..sandbox import EVERYTHING
from .statements import nodes_in

NO_LIMIT = 3600  # seconds for a cell, where nbgrader's config sets none


def modules_imported(code: Iterable[str]) -> Iterator[str]:
    for node in (inner for text in code for each in nodes_in(text) for inner in (each, *statements_within(each))):
        match node:
            case ast.ImportFrom(str(module), names, 0):
                yield from (module, *(f"{module}.pyplot" for alias in names if alias.name == "pyplot"))
            case ast.Import(names):
                yield from (alias.name for alias in names)


def libraries_used(code: Iterable[str], files: Mapping[str, bytes]) -> list[str]:
    """The modules that this code and these files import, and that must be installed."""
    own = {PurePosixPath(name).parts[0].removesuffix(".py") for name in files}
    modules = modules_imported([*code, *(decoded(content) for name, content in files.items() if name.endswith(".py"))])
    return sorted({each for each in modules if each.partition(".")[0] not in (*sys.stdlib_module_names, *KIT, *own)})


def distributions_of(modules: Iterable[str]) -> list[metadata.Distribution]:
    """Those that are installed here."""
    tops = {module.partition(".")[0] for module in modules}
    known = metadata.packages_distributions() if tops else {}
    return [*map(metadata.distribution, sorted({name for top in tops for name in known.get(top, ())}))]


def is_python(source: Source) -> bool:
    def language(notebook: Json) -> str:
        own = notebook["metadata"]
        return str(own.get("kernelspec", {}).get("language") or own.get("language_info", {}).get("name") or "python")

    return all("python" in language(each).lower() for each in split(source.notebook, source.homework).values())


def code_in(notebook: Json) -> list[str]:
    return [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]


def rules_for(course: Course, source: Source) -> Setup:
    """All but its read-only cells, which may be slow to make."""
    homework, files = source.homework, contents(course, source.homework, source.beside)
    allowed, own = course.settings().homeworks[homework].allow, course.option("Autograde", "exclude_overwriting", {})
    seconds = course.option("Execute", "timeout", course.option("ExecutePreprocessor", "timeout", Setup().seconds))
    return Setup(
        files,
        students_own=(own if isinstance(own, dict) else own.get_value({})).get(homework, ()),
        imports=libraries_used(code_in(source.notebook), files) if is_python(source) else (),
        seconds=seconds if seconds and seconds > 0 else NO_LIMIT,
        harmless=course.option("IgnorePattern", "pattern", "") if course.option("IgnorePattern", "enabled") else "",
        allowed=allowed,
        is_confined=is_python(source) and EVERYTHING not in allowed,
    )


def setup_of(course: Course, source: Source) -> Setup:
    from .stripping import with_autotests  # it imports nbgrader, which is slow

    cells = filter(is_locked, with_autotests(course, source)["cells"])
    return rules_for(course, source)._replace(cells={nbgrader_of(cell)["grade_id"]: cell["source"] for cell in cells})
