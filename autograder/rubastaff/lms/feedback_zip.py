"""Feedback under the name, and in the form, by which each LMS gives it back to its student."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from ..course.files import write_whole, zipped
from ..pages.feedback import Feedback, as_comments, as_html, as_notebook
from ..policy.deadlines import Work
from ..policy.people import Participant
from ..policy.waiting import some
from ..store.results import Results
from .names import brightspace_folder, moodle_sender

FILE = "feedback.html"
HOW_TO_RETURN = {
    "moodle": "In Moodle, upload the worksheet first and then the zip, since the zip makes a worksheet out of date.",
    "blackboard": "Blackboard takes no zip of feedback. Each page in it is named after its student, to attach by hand.",
}


def _name_for(student: str, work: Work, participant: Participant | None) -> str | None:
    """None if the LMS could match it only to a partner's upload, and so would give it to the partner."""
    receipt = (work.own[0] if work.own else work.upload).receipt
    entries = receipt.entries if work.own else ()
    if receipt.lms == "canvas":
        entry = max(entries, key=lambda name: name.lower().endswith((".ipynb", ".py")), default=None)
        return entry and PurePosixPath(entry).name
    if receipt.lms == "moodle":
        # For a team, Moodle reads the number as a group's or a participant's by its version, as it wrote it.
        sender = next(filter(None, map(moodle_sender, entries)), None)
        if participant and not (sender or participant.team):
            sender = "Participant", participant.number
        return sender and f"{sender[0]}_{sender[1]}_assignsubmission_file_{FILE}"
    if receipt.lms == "brightspace":
        return f"{brightspace_folder(entries[0])}/{FILE}" if entries else None
    return f"{student}.html"


def _content(name: str, feedback: Feedback) -> str | bytes:
    """Canvas shows a returned file under the upload's own name and extension, so it must be of that type."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".zip":
        return zipped({FILE: as_html(feedback)})
    return {".html": as_html, ".ipynb": as_notebook}.get(suffix, as_comments)(feedback)


def write_zip(results: Results, feedback_of: Callable[[str], Feedback | None], archive: Path) -> list[str]:
    """`feedback_of` is asked once of each student with work, and gives only what is final. Returns what to tell."""
    readers, left_out = defaultdict(list), defaultdict[str, list[str]](list)
    for student, work in results.work.work.items():
        readers[_name_for(student, work, results.participants.get(student))].append(student)

    def files() -> Iterator[tuple[str, str | bytes]]:
        for name, students in readers.items():
            pages = {student: page for student in students if (page := feedback_of(student))}
            own = list(pages.values())
            if name and len(own) == len(students) and all(each.says_the_same_as(own[0]) for each in own):
                yield name, _content(name, own[0]._replace(who=" and ".join(each.who for each in own)))
            elif own:
                why = "their team gets one file, and their feedback differs" if name else "only their partner uploaded"
                left_out[why] += pages

    write_whole(archive, zipped(files()))
    sources = {work.upload.receipt.lms for work in results.work.work.values()}
    return [
        *(how for lms, how in HOW_TO_RETURN.items() if lms in sources),
        *(f"Not in the zip, since {why}: {some(students)}" for why, students in left_out.items()),
    ]
