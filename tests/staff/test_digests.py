"""A new release outdates a grade only if it could change it."""

import json

import pytest
from installs import copy_of_the_kit
from support import run

DIGESTS = """
import json, pathlib
from rubastaff.authoring.digests import checks_digest
from rubastaff.authoring.plans import nearest_course
course = nearest_course(pathlib.Path.cwd())
print(json.dumps({name: checks_digest(course, name, {}) for name in ("hw3", "hw4", "hw5")}))
"""
ENTROPY = "autograder/rubacards/checks/hw3/entropy.py"


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return copy_of_the_kit(tmp_path_factory.mktemp("kit"))


def digests(kit):
    return json.loads(run("python", "-c", DIGESTS, cwd=kit, PYTHONPATH=f"{kit}/autograder:{kit}/widgets").stdout)


@pytest.fixture(scope="module")
def released(kit):
    return digests(kit)


@pytest.mark.parametrize(
    ("file", "old", "new", "outdated"),
    [
        ("autograder/rubastaff/cli/grading.py", '"upload.csv"', '"grades.csv"', []),
        ("autograder/rubaengine/running/guard.py", "# nested calls", "# calls inside calls", []),
        (ENTROPY, "Only neighbours count.", "Just neighbours count.", []),
        (ENTROPY, "[10] * 8", "[10] * 9", []),
        (ENTROPY, "not in (int, float)", "is not int", ["hw3"]),
        ("widgets/rubamazzetto/rules/game.py", "1 << 16", "1 << 15", ["hw4", "hw5"]),
        ("autograder/rubaengine/running/guard.py", "MOST_DEPTH = 400", "MOST_DEPTH = 300", ["hw3", "hw4", "hw5"]),
    ],
)
def test_an_edit_outdates_only_the_homeworks_whose_scores_it_could_change(kit, released, file, old, new, outdated):
    before = (kit / file).read_text(encoding="utf-8")
    assert old in before
    (kit / file).write_text(before.replace(old, new), encoding="utf-8")
    try:
        assert [name for name, digest in digests(kit).items() if digest != released[name]] == outdated
    finally:
        (kit / file).write_text(before, encoding="utf-8")
