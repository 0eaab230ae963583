"""Terms of uploads, pairs, marks, imports and changes, in any order. RUBA_TERMS=50 plays more of them.

The commands, the folders and the gradebook are real. Each distinct hand-in is run once for each set of checks.
"""

import contextlib
import json
import os
import pathlib
import re
import shutil
import tempfile
from unittest.mock import patch

import pytest
from authoring import answer, cell
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from marking import listed, marks_file
from rubaengine.checking.opening import open_here
from rubaengine.core.refusal import Refusal
from rubastaff.course.files import zipped
from rubastaff.course.folder import course_at
from rubastaff.grader.choosing import content_digest
from rubastaff.grader.hand_in import grade_folder
from rubastaff.lms.grade_file import write_grades
from rubastaff.lms.roster import read_roster
from rubastaff.store.connection import open_gradebook
from rubastaff.store.results import read_facts, results_now, sync_marks
from rubastaff.workflows import autograde as grading
from rubastaff.workflows import regrade
from samples import cell_named
from support import as_bytes, autograde, edit_source, read_csv, ruba, type_in

STUDENTS = ("ann", "bo", "cy")
WORKS = [f"def double(n):\n    return {result}\n".encode() for result in ("n + n", "2 * n", "abs(2 * n)")]
ROSTER = "Student,ID,SIS Login ID,Section,lab (1)\nPoints Possible,,,,100\n" + "".join(
    f'"Sample, {name}",{n},{name},1,old\n' for n, name in enumerate(STUDENTS, 101)
)
POLICIES = ("", '[late]\npolicy = "per day"\n', "[late]\ngrace_minutes = 5\n")
TEST, CHECKS = "test", ["assert double(-1) == -2", "assert double(2) == 4"]
students, shares = st.sampled_from(STUDENTS), st.sampled_from([1, 0.5, 0])
cuts = st.none() | st.integers(0, 12)


class QuickGraders(contextlib.nullcontext):
    known = {}  # noqa: RUF012 - for all terms

    def __enter__(self):
        return self

    def protections(self, scheme):
        return ""

    def grade_all(self, scheme, folders):
        test = "".join(cell_named(scheme.template, TEST)["source"])
        for folder in folders:
            if (key := (content_digest(folder), test)) not in self.known:
                self.known[key] = grade_folder(scheme, scheme.checks(), folder, open_here, None)
            yield folder, self.known[key]


@contextlib.contextmanager
def cut_off(after):
    """Ctrl-C, at one of the moments when a file is about to be replaced or removed."""
    steps = iter(range(10**6))

    def until_then(real):
        def step(*args, **kwargs):
            if next(steps) == after:
                raise KeyboardInterrupt
            return real(*args, **kwargs)

        return step

    with (
        patch.multiple(
            pathlib.Path, **{n: until_then(getattr(pathlib.Path, n)) for n in ("replace", "unlink", "rename")}
        ),
        contextlib.suppress(KeyboardInterrupt, Refusal),
    ):
        yield


class Term(RuleBasedStateMachine):
    first = None  # a course folder to start from

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.root = shutil.copytree(self.first, pathlib.Path(self.folder.name, "course"))
        self.uploads, self.files = [], []
        self.given = {}  # the share of a cell's points, by student, cell and work, as last typed in their own name
        self.imported = set()
        self._results = None

    def teardown(self):
        self.folder.cleanup()

    @property
    def results(self):
        self._results = self._results or results_now(course_at(self.root), "lab")
        return self._results

    def grades(self):
        now = self.results.now
        return {s: (own.so_far, own.so_far and round(own.so_far / now.most, 6)) for s, own in now.standings.items()}

    def state(self):
        return [
            (s, own.so_far, own.holds, own.grades) for s, own in self.results.now.standings.items()
        ], self.results.facts.marks

    def twice(self, *command, cut=None):
        """Perhaps after a try that was interrupted. Doing it again must change nothing."""

        def once():
            self._results = None
            return autograde(self.root, "lab") if command == ("autograde",) else ruba(self.root, *command)

        if cut is not None:
            with cut_off(cut):
                once()
        log, state = once(), self.state()
        once()
        assert self.state() == state
        return log

    def is_graded(self, student):
        return student in self.results.now.standings and not self.results.now.standings[student].waiting

    def work_of(self, student):
        return (self.results.work.work[student].upload.folder / "lab.py").read_bytes()

    @initialize(works=st.tuples(*[st.sampled_from(WORKS)] * 2))
    def begin(self, works):
        for student, work in zip(STUDENTS, works, strict=False):
            self._collect(student, work, False, None)
        self.twice("autograde")

    def _collect(self, student, work, is_late, cut):
        self.uploads.append((student, work))
        name = f"sample{'_LATE' * is_late}_{101 + STUDENTS.index(student)}_{len(self.uploads)}_lab.py"
        (self.root / "in.zip").write_bytes(zipped({name: work}))
        self.twice("collect", "lab", "in.zip", cut=cut)

    @rule(student=students, work=st.sampled_from(WORKS), is_late=st.booleans(), graded=st.booleans(), cut=cuts)
    def upload(self, student, work, is_late, graded, cut):
        self._collect(student, work, is_late, cut)
        if graded:
            self.twice("autograde", cut=cut)

    @rule(pair=st.sampled_from(["ann,bo", "ann,cy", "bo,cy"]))
    def pair(self, pair):
        (self.root / "pairs.csv").write_text(pair)
        self.twice("collect", "lab", "--pairs", "pairs.csv")
        self.twice("autograde")

    @rule(student=students, cell=st.sampled_from(["clarity", "clarity", TEST]), share=shares)
    def mark_in_formgrader(self, student, cell, share):
        if not self.is_graded(student):
            return
        with open_gradebook(course := course_at(self.root)) as gradebook:  # as when a hand-in is opened
            grade = sync_marks(gradebook, read_facts(course, gradebook, "lab")).standings[student].grades[cell]
        type_in(self.root, "lab", student, cell, share * grade.most)
        if cell == "clarity" and (grade.manual != share * grade.most or grade.is_earlier):
            self.given[student, self.work_of(student)] = share
        self._results = None
        assert self.results.now.standings[student].grades[cell].manual == share * grade.most

    @rule(marker=st.sampled_from(["ana", "ben"]), share=shares, at_once=st.booleans())
    def mark_a_packet(self, marker, share, at_once):
        ruba(self.root, "mark", "lab")
        everyone = [student for student, _ in listed(self.root / "packets" / "staff.html")]
        most = self.results.facts.points["clarity"]
        scores = dict.fromkeys(everyone[: 1 + len(self.files) % 3], share * most)
        self.files.append(marks_file(self.root, marker, scores, homework="lab", out_of={"clarity": most}))
        if at_once:
            self.import_a_file(0)

    @precondition(lambda self: self.files)
    @rule(age=st.integers(0, 2))
    def import_a_file(self, age):
        path = self.files[-1 - age % len(self.files)]
        self.twice("mark", "lab", "--import", path)
        file = json.loads(path.read_bytes())
        self.imported |= {(file["marker"], each["item"]) for each in file["marks"]}

    def _regrade(self):
        self._results = None
        before = self.grades()
        named = set(re.findall(r"(?m)^(\w+): ", ruba(self.root, "regrade", "lab")))
        self._results = None
        assert self.grades() == before
        self.twice("regrade", "lab", "--yes")
        assert named == {student for student, grade in self.grades().items() if grade != before[student]}

    @rule(cell=st.sampled_from(["clarity", TEST]), points=st.sampled_from([2, 6]))
    def change_points(self, cell, points):
        edit_source(self.root, "lab", lambda nb: cell_named(nb, cell)["metadata"]["nbgrader"].update(points=points))
        self._regrade()

    @rule(test=st.sampled_from(CHECKS))
    def change_a_check(self, test):
        before = self.results.facts.checks
        edit_source(self.root, "lab", lambda nb: cell_named(nb, TEST).update(source=test))
        self._results = None
        if self.results.facts.checks != before:
            assert all(own.final is None for own in self.results.now.standings.values())
        self._regrade()

    @rule(policy=st.sampled_from(POLICIES), known=st.sets(students))
    def change_policy(self, policy, known):
        times = "".join(f"{student} = 2027-01-02T08:00:00Z\n" for student in sorted(known))
        due = "[lab]\npairs = true\ndue = 2027-01-01T00:00:00Z\n"
        (self.root / "ruba.toml").write_text(f'seed = "tests"\n{policy}{due}[lab.handed_in]\n{times}')
        self._results = None

    @invariant()
    def only_final_grades_leave_and_none_is_over_its_maximum(self):
        write_grades(
            self.results, read_roster(self.root / "roster.csv", self.results.work.people), None, self.root / "out.csv"
        )
        for row in read_csv(self.root / "out.csv")[1:]:
            own, cell = self.results.now.standings.get(row["SIS Login ID"]), row["lab (1)"]
            is_ready = own and not (own.waiting or own.outdated or own.late.is_unknown)
            clarity = own and own.grades.get("clarity")
            if is_ready and (own.late.share == 1 or (clarity.manual is not None and not clarity.is_earlier)):
                assert 0 <= float(cell) <= 100 and float(cell) == pytest.approx(100 * own.so_far / own.most, abs=0.006)
            else:
                assert cell == "old"

    @invariant()
    def nothing_is_lost(self):
        kept = [(path.parts[-5], path.read_bytes()) for path in self.root.glob("submitted/*/lab/.versions/[!.]*/*.py")]
        assert sorted(kept) == sorted(self.uploads)
        assert self.imported <= {(mark.marker, mark.item) for mark in self.results.facts.marks}
        for student in filter(self.is_graded, self.results.work.work):
            grade = self.results.now.standings[student].grades["clarity"]
            if (share := self.given.get((student, self.work_of(student)))) is not None:
                assert (grade.manual, grade.is_earlier) == (share * grade.most, False)


def test_random_terms(course, monkeypatch):
    cells = [
        cell("double", answer("double(n)", "return 2 * n"), solution=True),
        cell(TEST, CHECKS[0], 2, locked=True),
        cell("clarity", "Is it clear?", kind="markdown", task=True, locked=True),
    ]
    cells[-1]["metadata"]["nbgrader"]["points"] = 3
    for folder in (*course.glob("solutions/*"), *course.glob("assignments/*")):
        shutil.rmtree(folder)
    (course / "solutions" / "lab").mkdir()
    (course / "checks" / "lab").mkdir(parents=True)  # so that it is graded by name, in this process
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    (course / "solutions" / "lab" / "lab.ipynb").write_bytes(as_bytes(notebook))
    (course / "ruba.toml").write_text('seed = "tests"\n[lab]\npairs = true')
    (course / "roster.csv").write_text(ROSTER)
    ruba(course, "collect", "lab", "--roster", "roster.csv")
    for module in (grading, regrade):
        monkeypatch.setattr(module, "Graders", QuickGraders)
        monkeypatch.setattr(module, "prove_grader", lambda course, homework: None)
    monkeypatch.setattr(Term, "first", course)
    terms = int(os.environ.get("RUBA_TERMS", "5"))
    options = {
        "deadline": None,
        "database": None,
        "phases": [Phase.generate],
        "suppress_health_check": list(HealthCheck),
    }
    run_state_machine_as_test(
        seed(terms)(Term), settings=settings(max_examples=terms, stateful_step_count=15, **options)
    )
