"""`ruba week`: every step that is ready, and no step twice. Trouble in one holds up only what depends on it."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from logging import Logger
from pathlib import Path

from rubaengine.core.refusal import Refusal
from rubaengine.core.words import counted, printable

from ...course.folder import Course
from ...course.output_kinds import FEEDBACK_ZIP, GRADE_FILE, PACKETS, REPORT
from ...course.outputs import Output, writing
from ...lms.finding import Finder
from ...lms.grade_file import write_grades
from ...lms.roster import read_roster
from ...store.notes import Week, link_of, read_note, write_note
from ...store.results import Results, results_now
from .. import autograde
from ..export import write_feedback
from ..mark import packets
from ..mark.pieces import ONE_MARKER
from ..report import write_report
from .outstanding import next_step, outstanding, unmarked
from .taking import grade_file_of, take_hand_ins, take_marks


class Run:
    def __init__(self, course: Course, homework: str, log: Logger) -> None:
        self.course, self.homework, self.log = course, homework, log
        self.troubles: list[str] = []
        self.to_do: list[str] = []  # with what this run has written
        self._results: Results | None = None

    @property
    def results(self) -> Results:
        self._results = self._results or results_now(self.course, self.homework)
        return self._results

    @property
    def week(self) -> Week:
        return read_note(self.course, self.homework, Week)

    def say(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.log.info("%s", printable(line))

    def changing(self, lines: Iterable[str]) -> None:
        """For a step that changes the facts, if it has anything to say."""
        for line in lines:
            self._results = None
            self.say([line])

    @contextmanager
    def trying(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._results = None
            self.troubles += str(refusal).splitlines()

    @contextmanager
    def _once(self, output: str, digest: str) -> Iterator[None]:
        yield
        write_note(self.course, self.homework, self.week._replace(done={**self.week.done, output: digest}))

    def _digest(self, *more: object) -> str:
        """Of all that a page or a grade file shows."""
        results = self.results
        facts = [results.now.standings, results.work.people.by_id, results.sections, results.facts.marks, more]
        return hashlib.sha256(repr(facts).encode(errors="replace")).hexdigest()

    def grade(self) -> None:
        """A grade that a change of the checks has outdated waits for `ruba regrade`, which previews."""
        now = self.results.now
        due = {
            s for s in now.work.work if not (now.standings[s].outdated or autograde.is_up_to_date(self.course, now, s))
        }
        if due:
            self.changing([f"Grading {counted(len(due), 'hand-in')}"])
            workers = self.course.option("Autograde", "workers", 0)
            options = autograde.Options(workers=workers, selected=due.__contains__, summarise=False)
            autograde.grade_class(self.course, self.homework, options, self.log)

    def write_packets(self) -> None:
        """Work that comes later gets packets of its own, so that none that has been sent is changed."""
        results = self.results
        if not (new := set(unmarked(results)) - packets.holders_of(results).keys()):
            return
        usual = [] if len(set(results.sections.values())) > 1 else [ONE_MARKER]
        markers = usual if self.week.markers is None else self.week.markers
        names = (f"{self.homework}-{n}" if n > 1 else self.homework for n in count(1))
        out = next(path for name in names if not (path := Path("packets", name)).exists())
        options = packets.Options(markers, sample=None if out.name == self.homework else 0, students=new)
        with writing(self.course, Output(PACKETS, out)):
            self.say(packets.write_packets(results, out, options))
        self.to_do.append(
            f"Send each marker their page from {out}/, and put the files that come back with your downloads."
        )

    def export(self) -> None:
        if self.week.rivals:  # the file that is in doubt may change any grade
            return
        form, out, archive = grade_file_of(self.course, self.homework), *self._for_the_lms()
        has_a_form, column = form.exists() and not link_of(self.course), self.week.column
        digest = self._digest(has_a_form and form.read_bytes(), column)
        is_there = not has_a_form or (out.exists() and archive.exists())
        if (self.week.done.get("export") == digest and is_there) or not (self.results.now.finals or out.exists()):
            return
        if not has_a_form:
            with self._once("export", digest):
                return self.say(write_feedback(self.results))
        with (
            self._once("export", digest),
            writing(self.course, Output(GRADE_FILE, out, ""), Output(FEEDBACK_ZIP, archive, "")),
        ):
            roster = read_roster(form, self.results.work.people)
            roster = roster._replace(sheet=roster.sheet._replace(path=Path("the LMS's grade file")))
            self.say(write_grades(self.results, roster, column, out, overwrite=False))
            self.say(write_feedback(self.results, archive))
        wait = " That can wait until the marking is done." if unmarked(self.results) else ""
        self.to_do.append(f"Upload {out} to your LMS, and then {archive}.{wait}")

    def _for_the_lms(self) -> tuple[Path, Path]:
        return Path(f"upload-{self.homework}.csv"), Path(f"feedback-{self.homework}.zip")

    def report(self) -> None:
        out, digest = Path(f"report-{self.homework}.html"), self._digest()
        if self.results.facts.entries and not (self.week.done.get("report") == digest and out.exists()):
            with self._once("report", digest), writing(self.course, Output(REPORT, out, "")):
                write_report(self.results, out)
            self.say([f"Wrote {out}"])


def _remember(run: Run, places: Sequence[Path], markers: Sequence[str] | None, column: str | None) -> Sequence[Path]:
    """Returns where to look. With no place given, that is the last folder."""
    for place in (place for place in places if not place.exists()):
        comma = " Markers' names need commas between them, as in --among ana,ben." if markers else ""
        raise Refusal(f"There is no file or folder called {place}. Check its name.{comma}")
    week = run.week
    if markers not in (None, week.markers) and packets.holders_of(run.results):
        again = f"`ruba mark {run.homework} --unmarked` with that option shares out the rest anew"
        run.say([f"Packets were written before, so that choice of markers is only for later work. {again}."])
    folder = next((str(place.resolve()) for place in places if place.is_dir()), week.folder)
    markers = week.markers if markers is None else markers
    write_note(run.course, run.homework, week._replace(folder=folder, markers=markers, column=column or week.column))
    has_a_folder = any(place.is_dir() for place in places) or not Path(folder).is_dir() or not folder
    return places if has_a_folder else [Path(folder), *places]


def _pulled(run: Run, agreed: Callable[[], bool]) -> Callable[[], None]:
    """Returns the step that pushes."""
    from ..canvas.connect import canvas_for
    from ..canvas.pull import pull
    from ..canvas.push import push

    canvas = canvas_for(run.course)
    seen = pull(run.course, run.homework, canvas, run.log)
    run.changing(seen.lines)
    return lambda: push(run.results, canvas, seen, agreed, run.log) if run.results.now.finals else None


def run_week(
    run: Run, places: Sequence[Path], markers: Sequence[str] | None, column: str | None, agreed: Callable[[], bool]
) -> None:
    """The caller holds the course's lock."""
    course, homework, last_steps = run.course, run.homework, list[Callable[[], None]]()
    places = _remember(run, places, markers, column)
    if link_of(course):
        with run.trying():
            last_steps.append(_pulled(run, agreed))
    finder = Finder(course, homework, places, run.results.work.people)
    if not link_of(course):
        with run.trying():
            run.changing(take_hand_ins(run.results, finder, places))
    with run.trying():
        run.grade()
    if marks := [each for each in finder.marks() if each.digest not in run.week.taken]:
        with run.trying():
            run.changing(take_marks(run.results, marks))
    for step in (run.write_packets, run.export, run.report, *last_steps):
        with run.trying():
            step()
    run.say(["", *outstanding(run.results), *(f"  You: {trouble}" for trouble in run.troubles)])
    run.say(f"Next: {step}" for step in run.to_do or [next_step(run.results)] if run.to_do or not run.troubles)
