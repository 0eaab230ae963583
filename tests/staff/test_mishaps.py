"""Every mishap, in one batch through real `nbgrader autograde`."""

import copy
import json
from random import Random

import nbformat
import pytest
from mishaps import MISHAPS, code
from samples import cell_named, edited, model_notebook, notebook_with
from support import FULL, autograde, exported, graded, hand_in, ruba, run
from sweeps import swept

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def class_of(course, students):
    for student in students:
        (course / "submitted" / student / "hw5").mkdir(parents=True)
        for name, content in MISHAPS[student].files.items():
            hand_in(course, student, "hw5", content, name)
    return course


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def batch(new_course):
    course = class_of(new_course(), MISHAPS)
    before = files_under(course / "submitted")
    log = run("nbgrader", "autograde", "hw5", cwd=course, **ASCII_LOCALE).text
    assert files_under(course / "submitted") == before
    return course, log, exported(course, "hw5", **ASCII_LOCALE)


@pytest.mark.parametrize("student", MISHAPS)
def test_mishap(batch, student):
    course, _, rows = batch
    mishap, row = MISHAPS[student], rows.get(student) or rows[f"'{student}"]
    assert (float(row["automatic_score"]), row["status"], bool(row["flags"])) == (
        mishap.score,
        mishap.status,
        mishap.flagged,
    )
    notebook = nbformat.read(course / "autograded" / student / "hw5" / "hw5.ipynb", 4)
    nbformat.validate(notebook)
    feedback = "".join(
        o.get("data", {}).get("text/plain", "") for cell in notebook.cells for o in cell.get("outputs", ())
    )
    assert mishap.says in row["notes"] + row["flags"] + feedback


def test_the_summary_names_those_who_need_a_look(batch):
    course, log, rows = batch
    assert "Student code " in log.splitlines()[0] and f"Graded {len(MISHAPS)} of {len(MISHAPS)}" in log
    summary = log[log.index("to look at") :]
    assert {s for s in MISHAPS if f" {s} (" in summary} == {s for s, mishap in MISHAPS.items() if mishap.flagged}
    assert not list(course.rglob("ran")) and rows["clean"]["notes"] == ""


@pytest.mark.sweep
def test_one_spawned_worker_gives_the_same_results(batch, course):
    class_of(course, swept(MISHAPS, every=7))
    log = run("nbgrader", "autograde", "hw5", "--Autograde.workers=1", cwd=course, RUBA_WORKERS="spawn").text
    assert "There is no Landlock or seccomp here" in log
    rows = exported(course, "hw5")
    assert rows == {student: batch[2][student] for student in rows} and len(rows) >= len(MISHAPS) / 7


def damage(notebook, rng):
    cells = notebook["cells"]
    cell = rng.choice([cell for cell in cells if cell["cell_type"] == "code"])
    match rng.randrange(5):
        case 0:
            cells.insert(rng.randrange(len(cells)), copy.deepcopy(cell))
        case 1:
            rng.shuffle(cells)
        case 2:
            for each in rng.sample(cells, len(cells) // 2):
                each["metadata"] = {}
        case 3:
            for each in list(cells):
                first, *rest = each["source"].split("\n\n\ndef ")
                each["source"], place = first, cells.index(each) + 1
                cells[place:place] = [code(f"def {source}") for source in rest]
        case 4:
            other = rng.choice([each for each in cells if each["cell_type"] == "code" and each is not cell])
            cell["source"], other["source"] = f"{cell['source']}\n\n\n{other['source']}", ""


@pytest.mark.sweep
@pytest.mark.parametrize("seed", swept(range(24), every=5))
def test_damage_never_lowers_a_right_notebook(seed):
    rng, homework = Random(seed), ("hw5", "hw5", "hw5", "hw5", "hw4", "hw3")[seed % 6]
    notebook = model_notebook(homework)
    if homework == "hw5":
        with_extra = (
            edited("hw5", "getMove", "len(P[m])", "size(P[m])") + "\n\n\ndef size(cards):\n    return len(cards)"
        )
        cell_named(notebook, "getMove")["source"] = with_extra
    for _ in range(rng.randint(3, 12)):
        damage(notebook, rng)
    assert graded(json.dumps(notebook)).score == FULL[homework]


def test_no_mishap_keeps_a_hand_in_out_of_a_packet_or_a_comparison(course):
    huge = f"def pickMove(i, N, H, T, P):\n    return 0x{'f' * 9000}, []"
    hand_in(course, "huge", "hw5", notebook_with("hw5", pickMove=huge))
    for student in ("cut-off", "helper-endless", "helper-syntax", "inside-main", "os-exit", "own-module"):
        for name, content in MISHAPS[student].files.items():
            hand_in(course, student, "hw5", content, name)
    autograde(course, "hw5")
    assert "7 hand-ins" in ruba(course, "mark", "hw5", "--hide-names")
    log = ruba(course, "similar", "hw5")
    assert "6 hand-ins compared" in log and "1: cut-off" in log and "Warning" not in log
