"""One writer at a time in a course folder."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from logging import Logger

from filelock import FileLock, Timeout

from .folder import Course
from .privacy import keep_private

LOCK_FILE = ".ruba.lock"


def _lock(course: Course) -> FileLock:
    return FileLock(course.root / LOCK_FILE)


@contextmanager
def writer_if_free(course: Course) -> Iterator[bool]:
    """For a page, which must not wait for a run to finish. Says whether it may write."""
    with ExitStack() as held:
        try:
            held.enter_context(_lock(course).acquire(timeout=0))
        except Timeout:
            yield False
        else:
            yield True


@contextmanager
def only_writer(course: Course, log: Logger | None = None) -> Iterator[None]:
    """The system drops this lock when its holder dies, so a killed run leaves nothing to clean up.

    Every command that writes comes through here, so this is also where what it wrote is made private.
    """
    lock = _lock(course)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        (log.info if log else print)("Another run is working in this course. Waiting for it to finish.")
        lock.acquire()
    try:
        keep_private(course)
        yield
    finally:
        with suppress(OSError):  # or a full disk would hide what went wrong, and keep the lock
            keep_private(course)
        lock.release()
