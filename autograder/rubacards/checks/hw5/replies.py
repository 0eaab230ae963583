"""How pickMove must take what is typed."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from rubamazzetto.rules.game import SUMS, Position
from rubamazzetto.rules.homework import read_move


class Flaw(Enum):
    NOT_A_NUMBER, NEGATIVE, TOO_LARGE, REPEAT, OWN_STASH, NO_STASH, WRONG_SUM = range(7)


class Exchange(NamedTuple):
    reply: str
    about_card: bool  # the first question, or the second?
    refusal: str  # why the reply must be refused; empty if it is good

    def flaw(self, position: Position) -> Flaw:
        """The first thing wrong with a reply that must be refused."""
        numbers, players = _numbers(self.reply), len(position.hands)
        if numbers is None or (self.about_card and len(numbers) != 1):
            return Flaw.NOT_A_NUMBER
        flaws = {
            Flaw.NEGATIVE: min(numbers) < 0,
            Flaw.TOO_LARGE: self.about_card or max(numbers) >= players + len(position.table),
            Flaw.REPEAT: len(set(numbers)) < len(numbers),
            Flaw.OWN_STASH: position.turn in numbers,
            Flaw.NO_STASH: any(not stash for p, stash in enumerate(position.stashes) if p in numbers),
        }
        return next((flaw for flaw, found in flaws.items() if found), Flaw.WRONG_SUM)


def _numbers(reply: str) -> list[int] | None:
    words = reply.split()
    return [int(word) for word in words] if all(re.fullmatch(r"-?[0-9]+", word) for word in words) else None


@lru_cache(maxsize=256)  # worked out once for a whole class
def conversation(position: Position, replies: tuple[str, ...]) -> tuple[list[Exchange], tuple[int, list[int]] | None]:
    """How the replies should be taken, and the move they end in, if they reach one."""
    exchanges: list[Exchange] = []
    card: int | None = None
    for reply in replies:
        numbers = _numbers(reply)
        if card is None:
            if numbers is None or len(numbers) != 1:
                exchanges.append(Exchange(reply, True, "It is not one whole number."))
                continue
            verdict = read_move(SUMS, position, (numbers[0], []))
            exchanges.append(Exchange(reply, True, verdict if isinstance(verdict, str) else ""))
            card = None if isinstance(verdict, str) else numbers[0]
        elif numbers is None:
            exchanges.append(Exchange(reply, False, "It holds something that is not a whole number."))
        else:
            verdict = read_move(SUMS, position, (card, numbers))
            exchanges.append(Exchange(reply, False, verdict if isinstance(verdict, str) else ""))
            if not isinstance(verdict, str):
                return exchanges, (card, numbers)
    return exchanges, None
