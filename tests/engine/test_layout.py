"""What the general packages may know. import-linter holds their layers."""

import re

import pytest
from support import EXERCISES, ROOT, run

WORDS = {name for _, name in EXERCISES if name != name.lower()} | {
    "riffle",
    "entropy",
    "hw[3-5]",
    "decks?",
    "stash",
    "suits?",
}


@pytest.mark.parametrize("package", ["rubaengine", "rubacheck", "rubastaff"])
def test_it_names_no_homework_exercise_or_card(package):
    pattern = re.compile(rf"\b({'|'.join(WORDS)})\b", re.IGNORECASE)
    files = (path for path in (ROOT / "autograder" / package).rglob("*.*") if path.suffix != ".pyc")
    assert not {(path.name, found) for path in files for found in pattern.findall(path.read_text(encoding="utf-8"))}


def test_a_check_loads_no_widget_and_no_nbgrader():
    loaded = run("python", "-c", "import sys, rubacheck.hw5, rubamazzetto; print(*sys.modules)").stdout.split()
    assert "rubacheck.hw5" in loaded and not {"ipywidgets", "nbgrader"}.intersection(loaded)
