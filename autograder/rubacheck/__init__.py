"""Gives each homework a module of its checks: `from rubacheck.lab1 import check, checkFile`."""

from types import ModuleType

from rubaengine.core.kit import COMMANDS
from rubaengine.notebook.commands import Commands, in_a_notebook
from rubaengine.notebook.screen import calm_unfinished_functions
from rubaengine.running.check_files import Finder

from .finding import homeworks_here


def _is_a_homework(module: str) -> bool:
    with in_a_notebook():
        return any(outline.module == module for outline in homeworks_here().outlines.values())


def _fill(module: ModuleType) -> None:
    commands = Commands(module.__name__, homeworks_here)
    vars(module).update({name: getattr(commands, name) for name in COMMANDS}, __all__=COMMANDS)
    calm_unfinished_functions()


__path__.append(Finder(_is_a_homework, _fill).place_for(__name__))
