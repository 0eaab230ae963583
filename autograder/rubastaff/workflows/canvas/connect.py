"""`ruba connect`. The course folder keeps the address, and never the token."""

from collections.abc import Callable

from rubaengine.core.refusal import Refusal

from ...course.folder import Course
from ...course.privacy import TOKEN_VARIABLE
from ...lms.canvas import tokens
from ...lms.canvas.api import Canvas, link_to
from ...store.notes import Link, Pulled, link_of, read_note, write_note

NOT_CONNECTED = "This course is not connected to Canvas. Run `ruba connect ADDRESS`, with its address in your browser."


def canvas_for(course: Course) -> Canvas:
    if not (link := link_of(course)):
        raise Refusal(NOT_CONNECTED)
    return Canvas(link, tokens.token_for(link.host))


def connect(course: Course, address: str | None, ask: Callable[[str], str]) -> str:
    """With no address, it renews the token."""
    before = link_of(course)
    if not (link := link_to(address) if address else before):
        raise Refusal(NOT_CONNECTED)
    if before and link != before and any(read_note(course, name, Pulled).assignment for name in course.assignments()):
        cause = f"This folder has work that was pulled from {before.host}/courses/{before.course}"
        raise Refusal(f"{cause}. For another course or term, make another folder with `ruba init`.")
    given = tokens.in_the_environment()
    token = given or tokens.checked(ask(f"{tokens.GET_ONE}, and paste it here (it is not shown)"))
    name = Canvas(link, token).ask("GET", "").get("name", link.course)
    if not given:
        tokens.keep(link.host, token)
    write_note(course, "", link)
    return f"Connected to {name}. The token is in " + (f"{TOKEN_VARIABLE}." if given else "this computer's keyring.")


def disconnect(course: Course) -> str:
    if link := link_of(course):
        tokens.forget(link.host)
        write_note(course, "", Link())
    return "This course is no longer connected, and the keyring has no token for it. What was pulled stays."
