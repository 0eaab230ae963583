"""What a student sees in a real kernel: repeating a failure, stopping a check, and checking the right file."""

import json
import re
import threading
from textwrap import dedent

import pytest
from kernels import kernel_in
from samples import cell_named, edited, model_answers, model_notebook, notebook_with
from support import HOMEWORKS, as_bytes, blank
from sweeps import IS_WHOLE, swept_samples

PASTES = re.compile(r"^✗ (?!.*def line).*\n  (.*)\n(?:  .*\n)*?  To repeat it:\n((?:      .*\n?)+)", re.MULTILINE)


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    with kernel_in(tmp_path_factory.mktemp("kernel")) as running:
        yield running


def assert_repeats(kernel, exercise, label=""):
    shown = kernel.run(f"check({exercise!r})")
    if exercise == "helper" and "no function called helper inside" in shown:
        shown = kernel.run("check('helper', 'table')")
    failures = PASTES.findall(shown)
    assert failures, (label, shown)
    for summary, paste in failures:
        again = kernel.run(dedent(paste))
        assert summary in again and not kernel.raised and len(again) < 30_000, (label, shown, again)


@pytest.mark.sweep
@pytest.mark.parametrize("homework", HOMEWORKS)
def test_every_right_sample_passes_and_the_pasted_lines_show_the_fault_of_every_wrong_one(kernel, homework):
    kernel.open(model_notebook(homework))
    kernel.run("_clean = dict(globals())")
    for sample in swept_samples(every=15):
        if sample.homework == homework:
            kernel.run(f"globals().update(_clean)\n{sample.source}")
            if sample.right:
                assert "✗" not in kernel.run(f"check({sample.exercise!r})") and not kernel.raised, sample.name
            else:
                assert_repeats(kernel, sample.exercise, sample.name)


def test_helper_can_be_repeated_before_the_rest_is_written(kernel):
    source = edited("hw5", "getMove", "j != i and ", "")
    kernel.open(
        notebook_with("hw5", getMove=source[: source.index("    # Step 3")] + "    raise NotImplementedError()")
    )
    assert_repeats(kernel, "helper")


def test_an_endless_loop_that_prints_is_repeated_under_guard(kernel):
    kernel.open(notebook_with("hw4", deal="def deal(N, D, T, H):\n    while D:\n        print('dealing')"))
    assert_repeats(kernel, "deal")


@pytest.mark.sweep
def test_a_large_tree_is_the_same_every_time(kernel):
    times = 20 if IS_WHOLE else 2
    kernel.open(model_notebook("hw5"))
    shown = kernel.run(
        "T = [(value, suit) for value in (1, 2, 3) for suit in ('spades', 'hearts', 'clubs', 'diamonds')]\n"
        "def tree():\n    return RecursionTree(getMove, 1, 2, [[], [(7, 'clubs')]], T, {})._state\n"
        "first = tree()\n"
        f"print(sum(tree() == first for _ in range({times})), len(first['nodes']), first['findings'][0])"
    )
    assert shown.startswith(f"{times} 1000 helper found every legal capture")


def test_a_tournament_is_plotted(kernel):
    kernel.run("from rubamazzetto import tournament\nresult = tournament(['greedy', 'random'], games=20, seed=1)")
    kernel.run("figure = result.plot()\nfigure")
    assert "image/png" in kernel.kinds
    bars = json.loads(kernel.run("[round(100 * float(bar.get_width())) for bar in figure.axes[0].patches]"))
    assert sorted(bars) == json.loads(kernel.run("sorted(round(100 * rate) for rate in result.win_rate.values())"))


def test_a_print_in_riffle_does_not_flood_the_experiment(kernel):
    loud = edited("hw3", "riffle", "    return", "    print(cards)\n    drawCards(cards)\n    return")
    kernel.open(notebook_with("hw3", riffle=loud))
    assert "riffle prints" in kernel.run("check('riffle', 'once')")
    assert kernel.run("experiment(trials=10)").split("\n")[1].startswith("riffle: 0, ") and "text/html" in kernel.kinds


def test_stopping_a_check_gives_one_line(kernel):
    waits = """import select, sys
def displayCard(c, out=sys.stdout):
    print('x', file=out, flush=True)
    select.select([], [], [], 60)"""
    kernel.open(model_notebook("hw4"))
    kernel.run(waits)
    stop = threading.Timer(0.5, kernel.manager.interrupt_kernel)
    shown = kernel.run("check('displayCard')", on_output=lambda: stop.ident or stop.start())
    assert " ".join(shown.split()) == "x You stopped the check. Run the cell again when you are ready."


def test_check_file_finds_this_notebook_or_asks(tmp_path):
    mine = model_notebook("hw3")
    cell_named(mine, "riffles_answer")["source"] = ""
    (tmp_path / "hw3.ipynb").write_bytes(as_bytes(blank("hw3")))
    (tmp_path / "mine.ipynb").write_bytes(as_bytes(mine))
    with kernel_in(tmp_path, JPY_SESSION_NAME="hw3.ipynb") as kernel:  # as after Save As
        kernel.open(mine)
        shown = kernel.run("checkFile()")
        assert shown.startswith("mine.ipynb, as saved") and "written answer is still blank" in shown
        kernel.run("import os; del os.environ['JPY_SESSION_NAME']\n" + edited("hw3", "entropy", "= 0", "= 1"))
        assert "Which of the files" in kernel.run("checkFile()")
        shown = kernel.run(f"__vsc_ipynb_file__ = {str(tmp_path / 'mine.ipynb')!r}\ncheckFile()")
        assert shown.startswith("mine.ipynb") and "saved entropy is not the one that you last ran" in shown

        (tmp_path / "mytools.py").write_text(model_answers("hw3")["createDeck"].replace("createDeck", "make"))
        leaning = "from mytools import make\ndef createDeck(N, S):\n    return make(N, S)"
        (tmp_path / "mine.ipynb").write_bytes(as_bytes(notebook_with("hw3", createDeck=leaning)))
        assert "only the one file that you hand in" in kernel.run(f"{leaning}\ncheckFile()")
