"""Judges for HW4's displayCard, showTable, deal and getMove."""

import re
from itertools import zip_longest
from typing import Any

from rubamazzetto.calls.records import Call, Outcome
from rubamazzetto.cards import Card, are_cards, card_name, card_names, counted
from rubamazzetto.game import HAND_SIZE, SINGLES, Position, captures, dealt
from rubamazzetto.homework import position_of, read_move, table_lines, written_move

from ..results import Failure
from .common import changed_arguments, first_difference, got_and_expected, plain_symbols, shown, shown_cards


def judge_display_card(call: Call, outcome: Outcome) -> Failure | None:
    expected = card_name(call.args["c"])
    if isinstance(outcome.result, str) and plain_symbols(outcome.result) == expected:
        return None
    facts = got_and_expected(shown(outcome.result), repr(expected))
    return Failure("wrong", "displayCard did not return the right text.", facts)


def printed_lines(text: str) -> list[str]:
    return [re.sub(r" +,", ",", line).rstrip() for line in plain_symbols(text).rstrip().splitlines()]


def table_position(args: dict[str, Any]) -> Position:
    return position_of(0, args["N"], [[]] * args["N"], args["T"], args["P"])


def judge_show_table(call: Call, outcome: Outcome) -> Failure | None:
    lines, expected = printed_lines(outcome.printed), table_lines(table_position(call.args))
    if lines == expected:
        return changed_arguments("showTable", call, outcome)
    facts = [("Printed", "\n".join(lines[:12]) or "nothing"), ("Expected", "\n".join(expected))]
    if len(lines) != len(expected):
        return Failure("lines", f"showTable printed {counted(len(lines), 'line')}, and should print 2.", tuple(facts))
    got, wanted = next(pair for pair in zip_longest(lines, expected) if pair[0] != pair[1])
    difference = ("First difference", first_difference(got, wanted))
    return Failure("text", "showTable printed something different from the expected lines.", (*facts, difference))


def _dealt_from_ends(pile: list[Card], takers: list[list[Card]], left: list[Card]) -> bool:
    """Can each of `takers` in turn have got one of its cards from an end of the pile, leaving `left`?"""
    if not takers:
        return pile == left
    return any(
        card in takers[0] and _dealt_from_ends(rest, takers[1:], left)
        for card, rest in ((pile[-1], pile[:-1]), (pile[0], pile[1:]))[: len(pile)]
    )


def judge_deal(call: Call, outcome: Outcome) -> Failure | None:
    failure = _wrong_deal(call, outcome)
    if failure and failure.kind in ("nothing", "hands"):
        return failure._replace(hint="The try also hides any IndexError of your own. Add a print under except to see.")
    return failure


def _wrong_deal(call: Call, outcome: Outcome) -> Failure | None:
    N, pile, table = call.args["N"], call.args["D"], call.args["T"]
    D, T, H = (outcome.args[name] for name in "DTH")
    model = dealt(position_of(0, N, call.args["H"], table, {})._replace(pile=tuple(pile)))
    hands = "\n".join(f"H[{p}]: {shown_cards(hand)}" for p, hand in enumerate(H[:8])) if isinstance(H, list) else ""
    facts = (("Afterwards", f"{hands}\nT: {shown_cards(T)}\nD: {shown_cards(D)}"),)
    if outcome.args == call.args and model.pile != tuple(pile):
        return Failure("nothing", "deal left D, T and H as they were. It must change those very lists.", facts)
    if not (isinstance(H, list) and len(H) == N and all(isinstance(x, list) and are_cards(x) for x in (D, T, *H))):
        return Failure("shape", f"After deal, D, T and each of the {N} hands in H must be a list of cards.", facts)
    if sorted(D + T + [card for hand in H for card in hand]) != sorted(pile + table):
        return Failure(
            "cards", "deal lost or copied a card. Each card dealt must leave D and land in one place.", facts
        )
    if list(map(len, H)) != list(map(len, model.hands)):
        sizes = ("Expected hand sizes", ", ".join(str(len(hand)) for hand in model.hands))
        return Failure("hands", "The players did not get the right numbers of cards.", (*facts, sizes))
    if len(T) != len(model.table) or not set(table) <= set(T):
        wanted = f"{counted(len(model.table), 'card')}" + (f", with {card_names(table)} still there" if table else "")
        return Failure("table", "The table was not topped up rightly.", (*facts, ("Expected on the table", wanted)))
    takers = ((H * HAND_SIZE) + [T] * (len(T) - len(table)))[: len(pile) - len(D)]
    if not _dealt_from_ends(pile, takers, D):
        summary = "Cards must come off an end of D one at a time, round the players, and only then go to the table."
        return Failure("order", summary, facts)
    return None


def single_position(args: dict[str, Any]) -> Position:
    """HW4's getMove is not told whose turn it is, so it sits after every stash."""
    me = max(args["P"], default=0) + 1
    return position_of(me, me + 1, [*[[]] * me, args["H"]], args["T"], args["P"])


def judge_single_move(call: Call, outcome: Outcome) -> Failure | None:
    position = single_position(call.args)
    legal = [written_move(SINGLES, position, move) for move in captures(SINGLES, position)]
    expected = " or ".join(map(str, legal)) or "(c, None), where c is an index into H"
    for result in [result for result, _ in outcome.tally] or [outcome.result]:
        facts = got_and_expected(shown(result), expected)
        move = read_move(SINGLES, position, result)
        if isinstance(move, str):
            reason = move.replace("cannot take their own stash", "has no stash to steal")
            return Failure("illegal", f"getMove's move is not legal. {reason}", facts)
        if legal and not move.captures:
            return Failure("missed", "getMove discarded, although it could have captured or stolen.", facts)
    return changed_arguments("getMove", call, outcome)
