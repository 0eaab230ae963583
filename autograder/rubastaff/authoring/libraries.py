"""Which files of a course's libraries some code needs. Nothing is imported to find out."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from rubaengine.core.kit import LIBRARIES
from rubaengine.core.syntax import statements_within

from ..course.files import package_files


def _file_of(module: str) -> Path | None:
    library, *inner = module.split(".")
    place = LIBRARIES[library].joinpath(*inner) if library in LIBRARIES else None
    return place and next((path for path in (place / "__init__.py", place.with_suffix(".py")) if path.is_file()), None)


def _imports(code: Iterable[ast.AST], package: str = "") -> Iterator[tuple[str, str]]:
    """Each module, with a name that is taken from it."""
    for node in (inner for statement in code for inner in (statement, *statements_within(statement))):
        if isinstance(node, ast.Import):
            yield from ((alias.name, "*") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((module, alias.name) for alias in node.names)


def library_of(path: Path) -> Path:
    return next(folder for folder in LIBRARIES.values() if path.is_relative_to(folder))


@cache
def _imports_in(path: Path) -> list[tuple[str, str]]:
    package = ".".join(path.parent.relative_to(library_of(path).parent).parts)
    return list(_imports([ast.parse(path.read_bytes())], package))


def _files_for(imports: Iterable[tuple[str, str]]) -> Iterator[Path]:
    """A library's own __init__.py only lists its names, so each is followed to its home."""
    for module, name in imports:
        if module in LIBRARIES:
            listed = _imports_in(LIBRARIES[module] / "__init__.py")
            homes = [(home, each) for home, each in listed if name in (each, "*") and home != module]
            yield from _files_for(homes)
        yield from filter(None, map(_file_of, (module, f"{module}.{name}")))


def _is_the_top(path: Path) -> bool:
    return path.name == "__init__.py" and path.parent in LIBRARIES.values()


def library_modules(code: Iterable[ast.AST], whole_folders: bool = False) -> list[Path]:
    """All that it imports, however indirectly. With `whole_folders`, the modules beside those count too."""
    found = list(dict.fromkeys(_files_for(_imports(code))))
    for path in found:
        more = [] if _is_the_top(path) else list(_files_for(_imports_in(path)))
        more += [*path.parent.glob("*.py"), library_of(path) / "__init__.py"] if whole_folders else []
        found += [each for each in dict.fromkeys(more) if each not in found]
    return sorted(found)


def library_files(code: Iterable[ast.AST]) -> dict[str, bytes]:
    """For a handout: each folder that the code needs, with its scripts and styles."""
    folders = {path.parent for path in library_modules(code, whole_folders=True)}
    packed = package_files({*map(library_of, folders)})
    names = {folder.relative_to(library_of(folder).parent).as_posix() for folder in folders}
    return {name: content for name, content in packed.items() if name.rpartition("/")[0] in names}
