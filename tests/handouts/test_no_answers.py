"""A handout holds its own homework, and nothing that a student can hand in."""

import ast
import inspect
import json
import zipfile
from functools import partial
from importlib import import_module

import pytest
from answers import one_fault_answers, whole_answers
from rubaengine.checking.opening import local_answer
from rubaengine.checking.trial import Examiner
from rubaengine.core.plan import plan_from
from rubaengine.reading.answers import find_answers
from rubaengine.reading.document import parse_document
from rubaengine.running.check_files import imported
from rubaengine.running.guard import trusted
from rubaengine.running.signatures import bound
from samples import model_notebook, samples, script_with
from support import CHECKS, HOMEWORKS, OUTLINES, PLANS, as_bytes, blank, graded, ruba
from sweeps import IS_WHOLE


@pytest.fixture(scope="module")
def handouts(new_course):
    """Each zip's files. tests/handouts holds the single notebook and the site to the same ones."""
    course, files = new_course(), {}
    for homework in HOMEWORKS:
        ruba(course, "handout", homework)
        archive = zipfile.ZipFile(course / f"{homework}.zip")
        files[homework] = {name.partition("/")[2]: archive.read(name).decode() for name in archive.namelist()}
    return files


def modules_in(files, homework):
    for name in files:
        if name.endswith(".py") and "/" in name:
            yield import_module(name.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
    plan = plan_from(json.loads(files[f"rubacheck/plans/{homework}.json"]))
    yield from (imported(plan.check_files, name) for name in plan.files)


def functions_in(module):
    """A method is as it would be pasted, with no object behind it."""
    for value in vars(module).values():
        if getattr(value, "__module__", "") == module.__name__ and inspect.isclass(value):
            yield from (partial(each, None) for each in vars(value).values() if inspect.isfunction(each))
        elif getattr(value, "__module__", "") == module.__name__ and callable(value):
            yield value


def passes_a_part(checks, exercise, function):
    if bound(function, list(exercise.first_case.args.values()), {}) is None:
        return False
    answer = local_answer(checks.stand_ins, exercise.entry, trusted(lambda *args: function(*args)), checks.own)
    examiner = Examiner(exercise, answer.run)
    parts = [part.cases(frozenset()) for part in exercise.parts]
    tried = (cases for cases in parts if IS_WHOLE or all(call.repeat < 100 for call in cases))
    return any(not examiner.trial(exercise.readings, cases).finding for cases in tried)


@pytest.mark.sweep
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # from methods with no object
@pytest.mark.parametrize("homework", HOMEWORKS)
def test_no_function_answers_this_homework_or_a_later_one(handouts, homework, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    functions = [each for module in modules_in(handouts[homework], homework) for each in functions_in(module)]
    asked = [(CHECKS[name], each) for name in HOMEWORKS if name >= homework for each in HOMEWORKS[name].values()]
    assert len(functions) > 500
    assert not [(each.name, f) for checks, each in asked for f in functions if passes_a_part(checks, each, f)]


def test_the_search_would_find_an_answer(handouts):
    given = {f.__name__: f for f in functions_in(imported(CHECKS["hw5"].files, "standins")) if inspect.isfunction(f)}
    assert passes_a_part(CHECKS["hw4"], HOMEWORKS["hw4"]["deal"], given["deal"])


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_it_holds_no_other_homeworks_checks(handouts, homework):
    files = handouts[homework]
    assert [name for name in files if name.startswith("rubacheck/plans/")] == [f"rubacheck/plans/{homework}.json"]
    assert {name.partition("/")[0] for name in files if "/" in name} == {"rubacheck", "rubaengine", "rubamazzetto"}
    folders = {name.split("/")[1] for name in files if name.startswith("rubamazzetto/") and name.count("/") > 1}
    assert folders == ({"cards", "riffles"} if homework == "hw3" else {"cards", "rules", "table"})


def renamed(source, name):
    """One definition of a file, with other names for all its variables."""
    [node] = (node for node in ast.parse(source).body if getattr(node, "name", "") == name)
    for inner in ast.walk(node):
        if isinstance(inner, ast.Name):
            inner.id = f"my_{inner.id}"
        elif isinstance(inner, ast.arg | ast.FunctionDef):
            inner.annotation = inner.returns = None
    return ast.unparse(node)


@pytest.mark.parametrize(
    ("homework", "file", "name"),
    [
        ("hw3", "rubamazzetto/riffles/rounds.py", "interleaved"),
        ("hw3", "decks", "laps"),
        ("hw4", "rubamazzetto/rules/game.py", "dealt"),
        ("hw4", "rubamazzetto/rules/homework.py", "table_lines"),
        ("hw5", "rubamazzetto/rules/game.py", "captures"),
        ("hw5", "replies", "conversation"),
    ],
)
def test_pasted_code_is_flagged_under_any_names(handouts, homework, file, name):
    pasted = renamed(handouts[homework].get(file) or PLANS[homework].files[file], name)
    [flag] = graded(f"{pasted}\n\n{script_with(homework)}", homework).flags
    assert file in flag


def test_no_honest_answer_is_flagged():
    works = [(homework, blank(homework)) for homework in HOMEWORKS] + [(h, model_notebook(h)) for h in HOMEWORKS]
    works += [(sample.homework, sample.source) for sample in samples()]
    works += [(each.homework, each.source) for number in range(1, 10) for each in one_fault_answers(number)]
    works += [("hw5", source) for source in whole_answers("independent-*").values()]
    for homework, work in works:
        hand_in = find_answers(parse_document("work", as_bytes(work)), {homework: OUTLINES[homework]}, homework)
        assert not list(CHECKS[homework].more_flags(hand_in)), work
