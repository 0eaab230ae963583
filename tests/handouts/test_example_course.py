"""The example course, from its folder to the site, a student's browser and the gradebook."""

import json
import shutil

import pytest
from authoring import unzipped
from browsing import LAST_CELL_HAS_RUN, cells_in, download, run_in_a_new_cell, type_in, until_saved
from hosting import hosted, new_visitor
from kernels import kernel_in
from lab import wait_until
from playwright.sync_api import expect
from stock import check, solution, write_assignment
from support import ROOT, exported, hand_in, ruba, run
from sweeps import slow

EXAMPLE = ROOT / "examples" / "first-course"
ANSWERS = {
    "area": "### VARIABLE area FROM width, height\narea = height * width",
    "total": "def total(numbers):\n    return sum(numbers)",
    "wettest": "def wettest(path):\n    rows = [line.split(',') for line in open(path).readlines()[1:]]\n"
    "    return max(rows, key=lambda row: int(row[1]))[0]",
    "Tally": "class Tally:\n    def __init__(self, start):\n        self.all = [start]\n"
    "    def add(self, amount):\n        self.all.append(amount)\n    def value(self):\n        return sum(self.all)",
    "greet": "### SCRIPT greet\nwho = input('Who?')\nfor _ in range(int(input('N?'))):\n    print(f'Hello, {who}!')",
}
PLAIN = {
    "work.ipynb": [
        solution("words", "import filelock", "from helpers import TWO", "n = TWO * int(open('n.txt').read())"),
        check("test", "assert n == 14"),
    ],
    "helpers.py": "TWO = 2",
    "n.txt": "7",
}


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    course = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("example") / "course")
    run("ruba", "init", "--empty", course)
    return course


def test_each_exercise_takes_at_most_ten_lines_outside_the_notebook():
    lengths = {path.stem: len(path.read_text().splitlines()) for path in (EXAMPLE / "checks" / "week1").glob("*.py")}
    assert lengths.keys() == ANSWERS.keys() and max(lengths.values()) <= 10


def test_each_kind_has_its_smallest_case_a_hint_and_slow_motion(example, tmp_path):
    slips = {
        "greet": ("range(", "range(1 + ", "typed=['Bo', '0']"),
        "area": ("*", "+", "width = 1\n      height = 0"),
        "Tally": ("(amount)", "(1)", "Step 3 is the first that differs"),
        "wettest": ("max", "min", "wettest('rain.csv')"),
    }
    ruba(example, "handout", "week1")
    with kernel_in(unzipped(example, "week1", tmp_path)) as kernel:
        kernel.run("from rubacheck.week1 import check, hint\nwidth, height = 3, 4")
        for name, (right, wrong, case) in slips.items():
            kernel.run(ANSWERS[name].replace(right, wrong))
            assert case in kernel.run(f"check({name!r})")
            assert "in slow motion" in [kernel.run(f"hint({name!r})") for _ in range(3)][-1]


@slow
def test_it_is_solved_on_the_site_and_graded(example, browser_needed):
    assert [path.name for path in (example / "solutions").iterdir()] == ["week1"]
    write_assignment(example / "solutions" / "ps", PLAIN)
    ruba(example, "site", "week1", "ps")
    with hosted(example / "site") as web:
        page = (student := new_visitor(*web)).open("week1")
        for name, source in ANSWERS.items():
            type_in(page, name, source)
        page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")  # the script then asks
        for prompt, reply in (("Who?", "Ada"), ("N?", "2")):
            page.locator(".jp-Stdin", has_text=prompt).locator("input").fill(reply)
            page.keyboard.press("Enter")
        wait_until(page, LAST_CELL_HAS_RUN)
        checks = [cell["outputs"] for cell in cells_in(page) if cell["source"].startswith("check(")]
        assert len(checks) == len(ANSWERS) and all(": passed" in json.dumps(each) for each in checks), checks
        until_saved(page)
        name, content = download(page)
        page = student.open("ps")
        expect(run_in_a_new_cell(page, PLAIN["work.ipynb"][0]["source"] + "\nn * 1001")).to_contain_text("14014")
    hand_in(example, "ada", "week1", content, name)
    run("nbgrader", "autograde", "week1", cwd=example)
    row = exported(example, "week1")["ada"]
    assert (float(row["score"]), row["flags"]) == (20, "")
