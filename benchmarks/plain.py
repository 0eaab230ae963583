"""A plain assignment that imports pandas, graded by the kit and by stock nbgrader: `make benchmark-plain`."""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path

from grading import scores, timed
from nbformat.v4 import new_code_cell, new_notebook
from rubastaff.course.files import write_whole

CLASS, STOCKS_SHARES = 200, (range(10), range(10, 20))
DATA = "day,mm\n" + "".join(f"{n % 7},{n * n % 23}\n" for n in range(1000))
TASKS = {  # a right answer, a wrong one, and the test
    "frame": ("pd.read_csv('rain.csv')", "pd.read_csv('rain.csv').head()", "frame.shape == (1000, 2)"),
    "wet": ("frame[frame.mm > 10]", "frame[frame.mm > 8]", "wet.mm.min() == 12"),
    "by_day": ("frame.groupby('day').mm.sum()", "frame.groupby('day').mm.max()", "by_day.sum() == frame.mm.sum()"),
}


def notebook(answers: dict[str, str]) -> str:
    def cell(name: str, source: str, **kind: object) -> object:
        usual = {"grade": False, "solution": False, "locked": False, "schema_version": 3, "grade_id": name}
        return new_code_cell(source, metadata={"nbgrader": usual | kind})

    cells = [cell("imports", "import pandas as pd", locked=True)]
    for name, (*_, test) in TASKS.items():
        cells.append(cell(name, answers[name], solution=True))
        cells.append(cell(f"{name}-test", f"assert {test}", grade=True, locked=True, points=1))
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return json.dumps(new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def course_with(root: Path, share: Iterable[int]) -> Path:
    """No two hand-ins are the same, and three in ten have a wrong answer."""
    course = Path(tempfile.mkdtemp(dir=root))
    model = {name: f"### BEGIN SOLUTION\n{name} = {task[0]}\n### END SOLUTION" for name, task in TASKS.items()}
    write_whole(course / "source" / "ps" / "work.ipynb", notebook(model))
    write_whole(course / "source" / "ps" / "rain.csv", DATA)
    for n in share:
        answers = {name: f"own = {n}\n{name} = {TASKS[name][n % 10 == k]}" for k, name in enumerate(TASKS)}
        write_whole(course / "submitted" / f"s{n}" / "ps" / "work.ipynb", notebook(answers))
    timed(course, "nbgrader generate_assignment ps")
    return course


def versus(root: Path) -> None:
    kit, *stocks = (course_with(root, share) for share in (range(CLASS), *STOCKS_SHARES))
    timed(kit, "ruba init .")
    command = "nbgrader autograde ps"
    before, (ours, peak), after = timed(stocks[0], command)[0], timed(kit, command, True), timed(stocks[1], command)[0]
    start = timed(stocks[1], command)[0]  # with nothing left to grade
    theirs, mine = scores(stocks[0], "ps") | scores(stocks[1], "ps"), scores(kit, "ps")
    assert len(mine) == CLASS and len(theirs) == 20 and theirs.items() <= mine.items() and len({*theirs.values()}) > 1
    scaled = start + (before + after - 2 * start) * CLASS / len(theirs)
    print(f"{CLASS} hand-ins: the kit took {ours:.1f} s and {peak:.0f} MB")
    print(f"stock nbgrader, with equal scores: {before:.0f} s and {after:.0f} s for 10 each, {start:.1f} s to start")
    print(f"scaled to {CLASS}: {scaled:.0f} s, so the kit is {scaled / ours:.1f} times as fast")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        versus(Path(scratch))
