"""Gives each homework its module of `check`, `hint` and the other commands.

Workers import this, so it loads the checks themselves only when one is called.
"""

import os
import sys
from collections.abc import Callable, MutableSequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from rubaengine.screen import calm_unfinished_functions

if TYPE_CHECKING:
    from rubaengine.checks import Checks


class Commands(NamedTuple):
    check: Callable[..., None]
    retry: Callable[..., None]
    checkFile: Callable[..., None]
    hint: Callable[..., None]
    StepThrough: Callable[..., object]
    predict: Callable[..., None]
    practice: Callable[..., None]
    bugHunt: Callable[..., None]


def checks_for(module: str) -> "Checks":
    from .finding import homeworks_here, in_a_notebook

    with in_a_notebook():
        homeworks = homeworks_here()
        return homeworks.checks(homeworks.importing(module))


def _tutoring() -> ModuleType:
    return import_module(f"{__package__}.tutoring")


def commands_of(module: str) -> Commands:
    def check(exercise: str | Callable[..., object], part: str | None = None) -> None:
        """Check one exercise, or one part of it. Shows what it finds, and raises unless all is well."""
        from rubaengine.notebook import check_in

        check_in(checks_for(module), exercise, part, sys._getframe(1).f_globals)

    def retry(exercise: str, *args: object, **how: Any) -> None:
        """Run one case as the check did, and show all that your code prints. A failed check gives lines to paste."""
        from rubaengine.notebook import retry_in

        namespace = sys._getframe(1).f_globals
        checks, name = _tutoring().knowing(checks_for(module), exercise, namespace)
        retry_in(checks, namespace, name, *args, **how)

    def checkFile(path: str | None = None) -> None:
        """Check the saved file, as the grader will read it."""
        from rubaengine.whole_file import check_file

        from .finding import homeworks_here

        check_file(checks_for(module), homeworks_here().outlines, path, sys._getframe(1).f_globals)

    def hint(exercise: str | Callable[..., object]) -> None:
        """The next hint for an exercise or a warm-up, fitted to your code as it stands. It costs nothing."""
        _tutoring().hint(checks_for(module), sys._getframe(1).f_globals, exercise)

    def StepThrough(function: str | Callable[..., object], *args: object, **how: Any) -> object:
        """Your code in slow motion: StepThrough(deal, N, D, T, H). With its name in quotes, just as a check ran it."""
        return _tutoring().step_through(checks_for(module), sys._getframe(1).f_globals, function, *args, **how)

    def predict(question: str, answer: object = ..., *more: object) -> None:
        """Check your answer to a Predict question."""
        _tutoring().predict(module, question, (answer, *more) if more else answer)

    def practice(warm_up: str | Callable[..., object]) -> None:
        """Check a warm-up or a stretch task. Neither is graded."""
        _tutoring().practice(checks_for(module), sys._getframe(1).f_globals, warm_up)

    def bugHunt(inputs: list[Any]) -> None:
        """Try your inputs on each faulty black box."""
        _tutoring().bug_hunt(module, inputs)

    calm_unfinished_functions()
    return Commands(check, retry, checkFile, hint, StepThrough, predict, practice, bugHunt)


def module_for(name: str) -> ModuleType:
    module = ModuleType(name, "One homework's checks, for a notebook or a .py file.")
    vars(module).update(commands_of(name)._asdict(), __all__=Commands._fields)
    return module


class _CourseHomeworks:
    """Finds the module of a homework that a course has added, and that has no folder in this package."""

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        from .finding import homeworks_here, in_a_notebook

        with in_a_notebook():
            known = any(outline.module == name for outline in homeworks_here().outlines.values())
        return ModuleSpec(name, self) if known else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return module_for(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """`create_module` has filled it."""


def import_any_homework(package_path: MutableSequence[str]) -> None:
    # On this package's own path, and not on sys.meta_path, which every import of a student's would run through.
    place = os.fspath(Path(__file__).with_name("plans"))
    sys.path_importer_cache[place] = _CourseHomeworks()
    package_path.append(place)
