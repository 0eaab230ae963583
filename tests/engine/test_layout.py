"""What each package may know."""

import ast
import re

import pytest
from support import EXERCISES, ROOT, run

ENGINE, STAFF = ROOT / "autograder" / "rubaengine", ROOT / "autograder" / "rubastaff"


def imports_in(path):
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return {module.partition(".")[0] for module in modules}


def test_the_engine_names_no_exercise_or_homework_and_knows_no_cards():
    words = {word for exercise in EXERCISES for word in exercise} | {r"hw\d", "cards?", "decks?", "stash", "suits?"}
    pattern = re.compile(rf"\b({'|'.join(words)})\b", re.IGNORECASE)
    assert not {(path.name, found) for path in ENGINE.rglob("*.py") for found in pattern.findall(path.read_text())}


def test_the_engine_imports_no_game():
    assert not {name for path in ENGINE.rglob("*.py") for name in imports_in(path) if name.startswith("ruba")}
    loaded = run("python", "-c", "import sys, rubaengine.notebook, rubaengine.frozen; print(*sys.modules)").stdout
    assert {name.partition(".")[0] for name in loaded.split() if name.startswith("ruba")} == {"rubaengine"}


@pytest.mark.parametrize(
    ("library", "doors"), [("sqlalchemy", {"gradebook"}), ("nbgrader", {"gradebook", "nbgrader_hooks"})]
)
def test_only_its_doors_import_nbgrader_or_hold_sql(library, doors):
    assert {path.relative_to(STAFF).parts[0] for path in STAFF.rglob("*.py") if library in imports_in(path)} == doors
