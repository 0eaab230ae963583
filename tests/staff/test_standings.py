"""The one standing, over many more terms than real folders allow: these facts are only in memory."""

import os
from datetime import UTC, datetime
from pathlib import Path

from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from rubaengine.core.results import Status
from rubastaff.policy.boxes import Columns, after_sync, with_typed
from rubastaff.policy.deadlines import Deadlines
from rubastaff.policy.facts import Entry, MarkKind, Stamp
from rubastaff.policy.marks import paragraphs_of, subject_of
from rubastaff.policy.merging import Accepted, Decision, Ledger
from rubastaff.policy.people import People, Person
from rubastaff.policy.settings import Late
from rubastaff.policy.standing import Facts, class_from
from rubastaff.policy.uploads import Receipt, Upload

STUDENTS = ("ann", "bo", "cy")
students, works, shares = st.sampled_from(STUDENTS), st.sampled_from("xyz"), st.sampled_from([0, 0.5, 1])
words = st.lists(st.sampled_from(["Good.", "Hm.", "Why?"]), unique=True, max_size=2)


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        deadlines = Deadlines(Late(), datetime(2027, 1, 1, tzinfo=UTC), partners={"ann": "bo", "bo": "ann"})
        people = People(map(Person, STUDENTS))
        self.stored = Facts("lab", people, deadlines, {}, {}, {}, [], {"test": 2.0, "clarity": 3.0}, "")
        self.columns, self.shown, self.opinions = {}, {}, []
        self.marked = set()  # students, each with a piece of work of theirs that has had a score
        self.cleared = set()  # the pieces of work whose score was taken away on purpose

    @property
    def facts(self):
        return with_typed(self.stored, self.columns, self.shown)

    def view(self):
        standings = class_from(self.facts).standings.items()
        return {
            s: (own.final, own.holds, [(g.manual, g.extra, g.comment) for g in own.grades.values()])
            for s, own in standings
        }

    def sync(self, marks=None):
        facts, before = self.facts, self.view()
        facts = facts if marks is None else facts._replace(marks=marks)
        stored, self.shown = after_sync(facts, class_from(facts), self.columns, self.shown)
        self.stored = self.stored._replace(marks=stored)
        self.columns |= {student: own.columns for student, own in self.shown.items()}
        assert marks is not None or self.view() == before
        assert self.facts.marks == stored

    def grade(self):
        self.sync()
        entries = dict(self.stored.entries)
        for student, own in class_from(self.stored).work.work.items():
            content = self.stored.contents[own.upload.folder]
            earned, work = {"test": content[0] != "z", "clarity": None}, content[0]
            entry = Entry(Stamp(content, ""), Status.GRADED, earned, work=work, written=work, basis={"test": work})
            entries[student] = entry._replace(borrowed=own.borrowed)
            self.columns.setdefault(student, Columns({}))
        self.stored = self.stored._replace(entries=entries)
        self.sync()

    @initialize(first=works, second=works)
    def begin(self, first, second):
        self.upload("ann", first, 1)
        self.upload("cy", second, 1)

    @rule(student=students, work=works, day=st.sampled_from([1, 1, 3]))
    def upload(self, student, work, day):
        folder, facts = Path(student, "lab", ".versions", str(len(self.stored.contents))), self.stored
        own = (*facts.uploads.get(student, ()), Upload(folder, Receipt(), f"2027-01-0{day} 00:00"))
        contents = {**facts.contents, folder: f"{work}{folder.name}"}
        self.stored = facts._replace(uploads={**facts.uploads, student: own}, contents=contents)
        self.grade()

    @rule(per_day=st.booleans(), other=st.sampled_from(["bo", "cy"]))
    def change_policy_and_pairs(self, per_day, other):
        changed = {"policy": Late("per day" if per_day else "not accepted"), "partners": {"ann": other, other: "ann"}}
        self.stored = self.stored._replace(deadlines=self.stored.deadlines._replace(**changed))
        self.grade()

    @rule(cell=st.sampled_from(["test", "clarity"]), points=st.sampled_from([2.0, 3.0, 6.0]))
    def change_points(self, cell, points):
        def marks():
            grades = (own.grades[cell] for own in class_from(self.facts).standings.values())
            return [grade.manual and round(grade.manual / grade.most, 5) for grade in grades]

        before = marks()
        self.stored = self.stored._replace(points={**self.stored.points, cell: points})
        assert marks() == before
        self.grade()

    def type_in(self, student, cell, **boxes):
        self.sync()
        if student not in class_from(self.facts).standings:
            return None
        cells = self.columns[student].cells
        self.columns[student] = self.columns[student]._replace(cells={**cells, cell: cells[cell]._replace(**boxes)})
        return class_from(self.facts).standings[student].grades[cell]

    @rule(student=students, cell=st.sampled_from(["test", "clarity"]), share=shares)
    def score(self, student, cell, share):
        points = share * self.stored.points[cell]
        if grade := self.type_in(student, cell, score=points, needs_look=False):
            assert (grade.manual, grade.hold) == (points, None)

    @rule(student=students)
    def clear(self, student):
        if grade := self.type_in(student, "clarity", score=None, needs_look=True):
            assert grade.mark is None or grade.mark.student != student
            self.cleared.add(self.stored.entries[student].written)

    @rule(student=students, text=words)
    def comment(self, student, text):
        if grade := self.type_in(student, "clarity", comment="\n\n".join(text)):
            assert paragraphs_of(grade.comment) == text

    def enter(self, opinion, accepted):
        facts, marker, owners, work, share, text, time = self.facts, *opinion
        now = class_from(facts).standings
        if any(s not in now or now[s].partner != next(iter(set(owners) - {s}), None) for s in owners):
            return None
        subjects = [subject_of(student, now[student].partner, "clarity", facts.entries) for student in owners]
        said = {"points": share * 4, "out_of": 4, "text": "\n\n".join(text), "time": time}
        mark = subjects[0].new_mark(MarkKind.PACKET)._replace(work=work, marker=marker, item=f"{owners}{work}", **said)
        ledger = Ledger(facts.marks)
        verdict = ledger.enter(mark, subjects, subjects[0].work != work, accepted)
        self.sync(ledger.marks)
        return verdict

    @rule(marker=st.sampled_from(["ana", "ben"]), student=students, share=shares, text=words)
    def mark_a_packet(self, marker, student, share, text):
        if own := class_from(self.facts).standings.get(student):
            owners = sorted({student, own.partner or student})
            self.opinions.append((marker, owners, own.entry.written, share, text, len(self.opinions)))
            self.enter(self.opinions[-1], Accepted.NO)
            assert (
                class_from(self.facts).standings[student].grades["clarity"].hold is None or own.grades["clarity"].hold
            )

    @rule(age=st.integers(0, 3), accepted=st.sampled_from(Accepted))
    def import_again(self, age, accepted):
        if not self.opinions:
            return
        opinion, before = self.opinions[-1 - age % len(self.opinions)], self.view()
        verdict, after = self.enter(opinion, accepted), self.view()
        if verdict in (Decision.KNOWN, Decision.OLDER, Decision.CLASH, Decision.STALE):
            assert after == before
        elif verdict and accepted == Accepted.BY_NAME:
            grades = [class_from(self.facts).standings[student].grades["clarity"] for student in opinion[1]]
            assert all((grade.manual, grade.hold) == (opinion[3] * grade.most, None) for grade in grades)
        self.enter(opinion, accepted)
        assert self.view() == after

    @invariant()
    def no_grade_is_over_its_maximum_and_no_mark_is_lost(self):
        now = class_from(self.facts)
        for student, own in now.standings.items():
            assert own.final is None or 0 <= own.final <= now.most
            is_marked, piece = own.grades["clarity"].hold is None, (student, own.entry.written)
            assert is_marked or own.final is None or own.late.share == 1
            assert is_marked or piece not in self.marked or own.entry.written in self.cleared
            self.marked |= {piece} if is_marked else set()


def test_any_term():
    options = settings(
        max_examples=int(os.environ.get("RUBA_TERMS", "5")) * 10,
        stateful_step_count=30,
        deadline=None,
        database=None,
        phases=[Phase.generate],
    )
    run_state_machine_as_test(seed(1)(Term), settings=options)
