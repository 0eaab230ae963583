"""What becomes of one final grade, given what Canvas has."""

from collections.abc import Collection
from enum import Enum


class Verdict(Enum):
    """Each with its words."""

    NEW = "new"
    UPDATE = "changed since the last push"
    THERE = "already there"
    EXCUSED = "excused in Canvas"
    ABSENT = "not assigned this in Canvas"
    CHANGED = "left alone, since someone gave another grade in Canvas"
    GROUP = "left alone, since Canvas would give their whole group the same grade"

    @property
    def is_to_send(self) -> bool:
        return self in (Verdict.NEW, Verdict.UPDATE)


def verdict(score: float, there: float | None, sent: float | None, under_way: Collection[float]) -> Verdict:
    """A grade that was sent and is gone has been taken away on purpose."""
    if there == score:
        return Verdict.THERE
    if there is None:
        return Verdict.NEW if sent is None else Verdict.CHANGED
    return Verdict.UPDATE if there == sent or there in under_way else Verdict.CHANGED
