"""Imports a homework's files of checks from their sources, which is how they travel to students and to workers."""

import hashlib
import sys
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ..core.plan import SHARED, CheckFiles
from .blame import keep_source


class Finder(NamedTuple):
    """Serves one package's modules. It is not on sys.meta_path, which every import of a student's would run through."""

    has: Callable[[str], bool]
    fill: Callable[[ModuleType], None]

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader) if self.has(name) else None

    def create_module(self, spec: ModuleSpec) -> None:
        """An ordinary one will do."""

    def exec_module(self, module: ModuleType) -> None:
        self.fill(module)

    def place_for(self, package: str) -> str:
        """An entry for that package's __path__. Python would forget one that is not absolute."""
        place = str(Path(__file__).resolve().with_name(package))
        finders: dict[str, Any] = sys.path_importer_cache
        finders[place] = self
        return place


def _module_name(root: str, name: str) -> str:
    return f"{root}.{name.removeprefix(SHARED)}" if name.startswith(SHARED) else f"{root}.homework.{name}"


@lru_cache(maxsize=32)
def _root_of(files: CheckFiles) -> str:
    """Inside this package, so that the guard takes their code for the kit's."""
    root = f"{__package__}.checks_{hashlib.sha256(ascii(files).encode()).hexdigest()[:16]}"
    modules = {_module_name(root, name): (files.label(name), source) for name, source in files.sources}

    def run(module: ModuleType) -> None:
        label, source = modules[module.__name__]
        keep_source(label, source)
        exec(compile(source, label, "exec"), vars(module))

    for name in (root, f"{root}.homework"):
        sys.modules.setdefault(name, ModuleType(name)).__path__ = [Finder(modules.__contains__, run).place_for(name)]
    return root


def imported(files: CheckFiles, name: str) -> ModuleType | None:
    """None if there is no such file."""
    return import_module(_module_name(_root_of(files), name)) if name in dict(files.sources) else None
