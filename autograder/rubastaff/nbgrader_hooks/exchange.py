"""nbgrader's exchange, keeping every upload as `ruba collect` does, and giving each student only their own page."""

import glob
from collections import defaultdict
from contextlib import suppress
from enum import Enum
from pathlib import Path

from nbgrader.exchange import ExchangeError, default
from nbgrader.utils import notebook_hash
from rubaengine.core.words import printable

from ..authoring.plans import own_homeworks
from ..course.files import write_whole
from ..policy.deadlines import Deadlines
from ..policy.people import People, Person
from ..policy.uploads import SECRET, Receipt
from ..policy.waiting import on_holds, some
from ..store.cells import require
from ..store.connection import open_gradebook
from ..store.feedback_files import is_automatic_only, page_of
from ..store.folders import deadlines_of, hand_in_folders
from ..store.results import Results, results_now
from ..store.students import people_in
from ..store.uploads import exchange_file, uploads_in
from ..store.versions import files_of, keep, open_for_changes, place
from ..workflows.export import write_page
from .adapting import course_of, in_words, is_selected


class Withheld(Enum):
    NOT_FINAL = "their grade is not final"
    NO_UPLOAD = "they uploaded nothing through the exchange; `ruba export --feedback` has their pages"
    NO_PAGE = "their feedback must first be generated"


class ExchangeCollect(default.ExchangeCollect):  # type: ignore[misc]
    def copy_files(self) -> None:
        """Stock nbgrader takes only the last upload, and deletes the one before, even if that alone was on time."""
        course, homework = course_of(self.coursedir), self.coursedir.assignment_id
        if homework not in own_homeworks(course) or not self.src_records:
            super().copy_files()
            return
        inbound = defaultdict(list)
        for path in Path(self.inbound_path).glob(f"*+{glob.escape(homework)}+*"):
            inbound[self._path_to_record(str(path))["username"]].append(path)
        names = sorted(record["username"] for record in self.src_records)
        with in_words(course, self.log, ExchangeError), open_gradebook(course) as gradebook:
            require(course, gradebook, homework)
            known = people_in(gradebook)
            everyone = People([*(Person(known.owner_of(name)) for name in inbound), *known.by_id.values()])
            deadlines, folders = (
                deadlines_of(course, gradebook, homework, everyone),
                hand_in_folders(course, homework, known),
            )
            for name in names:
                student = known.owner_of(name)
                folder = folders.get(student, [course.folder("submitted", homework, name)])[0]
                self._collect(name, folder, sorted(inbound[name]), student, deadlines)

    def _collect(self, name: str, folder: Path, inbound: list[Path], student: str, deadlines: Deadlines) -> None:
        if folder.is_dir() and uploads_in([folder], deadlines.zones) and not (self.update or self.before_duedate):
            self.log.info("Submission already exists, use --update to update: %s", name)
            return
        open_for_changes(folder)
        for path in inbound:
            with suppress(KeyError, NotImplementedError):
                if self.check_owner and path.owner() != name:
                    self.log.warning("%s claims to be submitted by %s, but is owned by %s.", path, name, path.owner())
            if self.get_size(str(path)) > 1000 * self.coursedir.max_dir_size:
                self.log.warning("%s is larger than CourseDirectory.max_dir_size, and was not collected.", path)
            else:
                keep(folder, files_of(path), Receipt("exchange", (path.name,)))
        if uploads := uploads_in([folder], deadlines.zones):
            work = deadlines.counting(student, uploads)
            place(folder, work.upload)
            self.log.info("Collected %s. %s", name, " ".join([*work.notes, work.late.note]))


class ExchangeReleaseFeedback(default.ExchangeReleaseFeedback):  # type: ignore[misc]
    def copy_files(self) -> None:
        course, homework = course_of(self.coursedir), self.coursedir.assignment_id
        if homework not in own_homeworks(course):
            super().copy_files()
            return
        with in_words(course, self.log, ExchangeError):
            results = results_now(course, homework)
            chosen = [s for s in results.work.work if is_selected(self.coursedir, s)]
            left: dict[Withheld | None, list[str]] = defaultdict(list)
            automatic = results.automatic
            for student in chosen:
                page = page_of(course, homework, student)
                left[self._release(automatic if is_automatic_only(page) else results, student)].append(student)
        if held := on_holds(results.now.of(left.pop(Withheld.NOT_FINAL, []))):
            self.log.warning("%s", "\n".join(map(printable, held)))
        for reason, students in left.items():
            if reason:
                self.log.warning("Not released, since %s: %s", reason.value, some(students))

    def _release(self, results: Results, student: str) -> Withheld | None:
        """Returns why not, if the page is not released."""
        homework, own = results.now.homework, results.work.work[student].own
        secrets = {upload: secret for upload in own if (secret := exchange_file(upload.folder, SECRET))}
        page = page_of(results.course, homework, student)
        if not secrets:
            return Withheld.NO_UPLOAD
        if results.now.standings[student].final is None:
            return Withheld.NOT_FINAL
        if not (page.is_file() and write_page(results, student)):
            return Withheld.NO_PAGE
        for upload, secret in secrets.items():
            # A student's copy of nbgrader asks for it under the name that they gave their notebook.
            for notebook in {homework, *(path.stem for path in upload.folder.glob("*.ipynb"))}:
                name = notebook_hash(secret=secret.decode(errors="replace"), notebook_id=notebook)
                write_whole(Path(self.dest_path, f"{name}.html"), page.read_bytes(), 0o644)
        self.log.info("Released feedback for %s on %s.", student, homework)
        return None
