"""The judge for HW5's pickMove."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from rubamazzetto.calls.records import Call, Outcome
from rubamazzetto.cards import card_name
from rubamazzetto.game import SUMS, Position
from rubamazzetto.homework import is_sum_move, position_of, read_move

from ..results import Failure
from .common import changed_arguments, fault_failure, got_and_expected, plain_symbols, shown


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


def _hand_is_shown(position: Position, printed: str) -> bool:
    text = plain_symbols(printed)
    return all(card_name(card) in text or card[1] in text for card in position.hand)


def _verdict(call: Call, outcome: Outcome) -> Failure | None:
    position = position_of(**call.args)
    exchanges, move = conversation(position, call.replies)
    assert move, "every script ends in a legal move"
    asked, expected = len(outcome.prompts), f"({move[0]}, {move[1]})"
    if outcome.fault and outcome.fault.kind == "input":
        summary = "pickMove asked again after it had been given a legal move."
        hint = (
            "After a bad reply, ask that same question again, and judge the new reply afresh."
            if any(e.refusal for e in exchanges)
            else ""
        )
        return Failure("asked again", summary, (("Expected", expected),), hint=hint)
    if outcome.fault:
        return fault_failure("pickMove", outcome.fault)
    facts = got_and_expected(shown(outcome.result), expected)
    refusable = [exchange for exchange in exchanges[:asked] if exchange.refusal]
    card = str(outcome.result[0]) if is_sum_move(outcome.result) else None
    bad = next((e for e in refusable if e.about_card and e.reply.strip() == card), None)
    if bad or (refusable and asked < len(exchanges)):
        bad = bad or refusable[-1]
        summary = f"pickMove should have refused the reply {bad.reply!r} and asked again. {bad.refusal}"
        return Failure("accepted", summary, facts[:1])
    if asked < len(exchanges):
        return Failure("asked too little", "pickMove must ask for a card, and then for its matches.", facts)
    if not is_sum_move(outcome.result) or (outcome.result[0], sorted(outcome.result[1])) != (move[0], sorted(move[1])):
        return Failure("wrong", "pickMove did not return the move that was typed.", facts)
    first = outcome.prompts[0]
    if not _hand_is_shown(
        position, outcome.printed.split(f"{first}{call.replies[0]}\n")[0] + first if first else outcome.printed
    ):
        summary = f"Before it asks, pickMove must show the hand of player i, who here is player {position.turn}."
        return Failure("hand", summary, aside=True)
    return changed_arguments("pickMove", call, outcome)


def judge_pick_move(call: Call, outcome: Outcome) -> Failure | None:
    failure = _verdict(call, outcome)
    if failure is None:
        return None
    lines = outcome.printed.rstrip().splitlines()
    dialogue = "\n".join(line[:200] for line in lines[:30]) + ("\n... (cut short)" if len(lines) > 30 else "")
    typed = ("Typed", ", then ".join(map(repr, call.replies[: len(outcome.prompts)])) or "nothing")
    return failure._replace(facts=(typed, ("Dialogue", dialogue or "nothing"), *failure.facts))
