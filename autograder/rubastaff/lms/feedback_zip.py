"""Feedback under the name, and in the form, by which each LMS gives it back to its student."""

from pathlib import PurePosixPath

from ..classwork.counting import Work
from ..classwork.people import Participant
from ..files import zipped
from ..pages.feedback import Feedback, as_comments, as_html, as_notebook
from .names import brightspace_folder, moodle_sender

FILE = "feedback.html"
HOW_TO_RETURN = {
    "moodle": "In Moodle, upload the worksheet first and then the zip, since the zip makes a worksheet out of date.",
    "blackboard": "Blackboard takes no zip of feedback. Each page in it is named after its student, to attach by hand.",
}


def _for_canvas(entries: tuple[str, ...], feedback: Feedback) -> tuple[str, str | bytes]:
    """Canvas shows a returned file under the upload's own name and extension, so it must be of that type."""
    entry = PurePosixPath(max(entries, key=lambda name: name.lower().endswith((".ipynb", ".py"))))
    if entry.suffix.lower() == ".zip":
        return entry.name, zipped({FILE: as_html(feedback)})
    return entry.name, (as_notebook if entry.suffix.lower() == ".ipynb" else as_comments)(feedback)


def for_return(
    student: str, work: Work, participant: Participant | None, feedback: Feedback
) -> tuple[str, str | bytes] | None:
    """None if the LMS could match it only to a partner's upload, and so would give it to the partner."""
    receipt = (work.own[0] if work.own else work.upload).receipt
    entries = receipt.entries if work.own else ()
    if receipt.lms == "canvas":
        return _for_canvas(entries, feedback) if entries else None
    if receipt.lms == "moodle":
        sender = next(filter(None, map(moodle_sender, entries)), None)
        if participant and not (sender and sender[1] == participant.number):
            sender = "Participant", participant.number  # a team's entry bears the team's number
        return sender and (f"{sender[0]}_{sender[1]}_assignsubmission_file_{FILE}", as_html(feedback))
    if receipt.lms == "brightspace":
        return (f"{brightspace_folder(entries[0])}/{FILE}", as_html(feedback)) if entries else None
    return f"{student}.html", as_html(feedback)
