"""showTable: prints the stashes on one line, and the table on the next."""

import re
from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import zip_longest
from random import Random
from typing import Any

from rubaengine import Call, Failure, Finding, Guide, Mistake, Outcome, edges, first_fit, part
from rubaengine.checking.mistakes import Guess, first_true
from rubaengine.core.exercise import Passed
from rubaengine.core.judging import first_difference
from rubaengine.core.results import Runner
from rubaengine.core.words import counted
from rubamazzetto.cards import SYMBOLS
from rubamazzetto.cards.pictures import CardRow
from rubamazzetto.rules.game import Position
from rubamazzetto.rules.homework import stash_dict, table_lines
from rubamazzetto.rules.pictures import position_rows

from ..cards import card_exercise, left_alone, plain_symbols
from ..positions import Piles, is_backwards, keyed, laid_out, random_position, smaller_positions, table_position

SIGNATURE = "(N, T, P)"


# ---- The cases


def table_call(position: Position, backwards: bool = False) -> Call:
    return Call(keyed({"N": len(position.hands), "T": list(position.table), "P": stash_dict(position)}, backwards))


def tables(passed: Passed) -> list[Call]:
    return [
        table_call(laid_out([1], [3, 7], {0: (6, 2), 1: (2, 3)})),
        table_call(laid_out([1], [2, 4, 5, 8], {0: (3, 4), 1: (6, 2)})),
        table_call(laid_out([1], [1, 4, 6], {0: (5, 3), 1: (2, 2), 2: (3, 5)}, players=3)),
    ]


def odd_tables(passed: Passed) -> list[Call]:
    stashes: list[Piles] = [{0: (6, 2)}, {}, {1: (2, 1)}, {0: (6, 2), 1: (10, 12)}]
    small = [laid_out([1], table, piles) for piles in stashes for table in ([3], [], [7, 3], [3, 3, 10])]
    gaps = [laid_out([1], [3], dict.fromkeys(keys, (5, 2)), players=6) for keys in ((0, 2), (5,), (1, 3, 4))]
    largest = laid_out([1], [*range(1, 11), 1, 2], {p: (3 + p // 2, 1 + p % 3) for p in range(6)}, players=6)
    rng = Random(4)
    return [*(table_call(p, backwards=True) for p in (*small, *gaps, largest)), *(any_table(rng) for _ in range(8))]


def any_table(rng: Random) -> Call:
    call = table_call(random_position(rng, most_table=12))
    stashes = list(call.args["P"].items())
    return call._replace(args=call.args | {"P": dict(rng.sample(stashes, len(stashes)))})


def smaller_table(call: Call) -> Iterator[Call]:
    return (table_call(p, is_backwards(call.args)) for p, _, _ in smaller_positions(table_position(call.args)))


def picture(call: Call) -> list[CardRow]:
    return position_rows(table_position(call.args))[:2]


def by_hand(rng: Random) -> list[Call]:
    stashes = {p: (rng.randint(1, 3) + 3 * p, rng.randint(2, 3)) for p in rng.sample(range(3), 2)}
    return [table_call(laid_out([10], rng.sample(range(1, 7), 2), stashes, players=3))]


# ---- What passes


class Kind(StrEnum):
    LINES = "lines"
    TEXT = "text"


def printed_lines(text: str) -> list[str]:
    return [re.sub(r" +,", ",", line).rstrip() for line in plain_symbols(text).rstrip().splitlines()]


def judge(call: Call, outcome: Outcome) -> Failure | None:
    lines, expected = printed_lines(outcome.printed), table_lines(table_position(call.args))
    if lines == expected:
        return left_alone("showTable", call, outcome)
    facts = [("Printed", "\n".join(lines[:12]) or "nothing"), ("Expected", "\n".join(expected))]
    values = "\n".join(lines), "\n".join(expected)
    if len(lines) != len(expected):
        summary = f"showTable printed {counted(len(lines), 'line')}, and should print 2."
        return Failure(Kind.LINES, summary, tuple(facts), values=values)
    got, wanted = next(pair for pair in zip_longest(lines, expected) if pair[0] != pair[1])
    difference = ("First difference", first_difference(got, wanted))
    summary = "showTable printed something different from the expected lines."
    return Failure(Kind.TEXT, summary, (*facts, difference), values=values)


# ---- The usual mistakes, and their hints


def diagnose(finding: Finding, run: Runner) -> str | None:
    call, outcome, failure = finding
    if failure.kind not in (Kind.LINES, Kind.TEXT):
        return None
    if not outcome.printed.strip():
        return "returns-not-prints" if outcome.result else None

    def prints(change: Callable[[str], str], **args: Callable[[Any], Any]) -> Callable[[Call, Outcome], bool]:
        """The right lines, for changed arguments, after a change to their text."""

        def predicts(call: Call, outcome: Outcome) -> bool:
            position = table_position({key: args.get(key, lambda same: same)(v) for key, v in call.args.items()})
            return change("\n".join(printed_lines(outcome.printed))) == change("\n".join(table_lines(position)))

        return predicts

    def in_the_dictionarys_order(call: Call, outcome: Outcome) -> bool:
        players = [int(number) for number in re.findall(r"Player (\d)\b", outcome.printed)]
        has_every_character = prints(lambda text: "".join(sorted(text)))(call, outcome)
        return has_every_character and is_backwards(call.args) and players == list(call.args["P"])

    probe = table_call(laid_out([1], [3, 7, 2], {0: (6, 2), 2: (4, 3)}, players=3), backwards=True)
    result = next(run([probe]))
    if not result.fault and not judge(probe, result):
        # An empty line is to blame only if that is the line that differs.
        lines, right = printed_lines(outcome.printed), table_lines(table_position(call.args))
        full = [line for line, cards in zip(right, (call.args["P"], call.args["T"]), strict=True) if cards]
        return first_true(
            ("empty-row", len(full) < 2 and all(line in lines for line in full)),
            ("separators", prints(lambda text: re.sub("[ ,]", "", text))(call, outcome)),
        )
    guesses: list[Guess] = [
        ("bottom-card", prints(str, P=lambda P: {p: stash[::-1] for p, stash in P.items()})),
        ("offset-forgotten", prints(lambda text: re.sub(r"\[\d+\]", "[]", text))),
        ("dict-order", in_the_dictionarys_order),
        ("separators", prints(lambda text: re.sub("[ ,]", "", text))),
        (
            "line-breaks",
            lambda c, o: len(printed_lines(o.printed)) != 2 and prints(lambda t: re.sub(r"[\s,]", "", t))(c, o),
        ),
        ("line-breaks", lambda c, o: o.printed.count("Table:") > 1 or o.printed.count("Stash:") > 1),
        ("raw-card", lambda c, o: any(suit in o.printed for suit in SYMBOLS)),
    ]
    return first_fit(guesses, [probe], run, finding) if result.printed.strip() else None


MISTAKES = {
    "dict-order": Mistake(
        "Stashes come in the dictionary's order.", "How can you go through the players in number order?"
    ),
    "separators": Mistake("The commas or spaces between entries differ.", "What does ', '.join(...) do for you?"),
    "empty-row": Mistake("A line goes wrong when it has no entries.", "What should be printed then?"),
    "line-breaks": Mistake("The entries are right, but not on two lines.", "Each print starts a new line."),
    "raw-card": Mistake("Cards are printed as tuples.", "Which function turns a card into text?"),
}

GUIDES = {
    "lines": Guide(
        "Do the Table line first. It is showHand's pattern, on T, but the numbers in brackets start at N.",
        "For the Stash line, go through the players' numbers in order, from 0 to N - 1. For each that is a key of"
        " P, add an entry with the number, the stash's last card and its length. Print those entries, joined, "
        "before the Table line.",
    ),
}

EXERCISE = card_exercise(
    name="showTable",
    signature=SIGNATURE,
    prints=True,
    returns=False,
    parts=(part("lines", "the two printed lines", tables), edges(odd_tables)),
    draw=any_table,
    by_hand=by_hand,
    draws=24,
    smaller=smaller_table,
    judge=judge,
    picture=picture,
    diagnose=diagnose,
    mistakes=MISTAKES,
    guides=GUIDES,
)
