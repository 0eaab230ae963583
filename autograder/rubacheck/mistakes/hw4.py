"""Diagnoses for HW4."""

import re
from collections.abc import Callable
from random import Random
from typing import Any

from rubamazzetto.calls.records import Call, Outcome
from rubamazzetto.cards import SYMBOLS, are_cards
from rubamazzetto.homework import table_lines

from ..cases import hw4 as cases
from ..cases.positions import laid_out
from ..judges.common import same_cards
from ..judges.play import refereed
from ..judges.table import judge_deal, judge_show_table, printed_lines, table_position
from ..results import Finding, Runner
from .general import Guess, first_fit, first_true


def display_card(finding: Finding, run: Runner) -> str | None:
    (value, suit), outcome = finding.call.args["c"], finding.outcome
    text = repr(outcome.result)
    return first_true(
        ("prints-not-returns", outcome.result is None and str(value) in outcome.printed),
        ("card-text", not outcome.fault and str(value) in text and (SYMBOLS[suit] in text or suit in text)),
    )


def show_table(finding: Finding, run: Runner) -> str | None:
    call, outcome, failure = finding
    if failure.kind not in ("lines", "text"):
        return None
    if not outcome.printed.strip():
        return "returns-not-prints" if outcome.result else None

    def prints(change: Callable[[str], str], **args: Callable[[Any], Any]) -> Callable[[Call, Outcome], bool]:
        """The right lines, for changed arguments, after a change to their text."""

        def predicts(call: Call, outcome: Outcome) -> bool:
            position = table_position({key: args.get(key, lambda same: same)(v) for key, v in call.args.items()})
            return change("\n".join(printed_lines(outcome.printed))) == change("\n".join(table_lines(position)))

        return predicts

    probe = cases.table_call(laid_out([1], [3, 7, 2], {0: (6, 2), 2: (4, 3)}, players=3), backwards=True)
    result = next(run([probe]))
    if not result.fault and not judge_show_table(probe, result):
        # An empty line is to blame only if that is the line that differs.
        lines, right = printed_lines(outcome.printed), table_lines(table_position(call.args))
        full = [line for line, cards in zip(right, (call.args["P"], call.args["T"]), strict=True) if cards]
        return "empty-row" if len(full) < 2 and all(line in lines for line in full) else None
    guesses: list[Guess] = [
        ("bottom-card", prints(str, P=lambda P: {p: stash[::-1] for p, stash in P.items()})),
        ("offset-forgotten", prints(lambda text: re.sub(r"\[\d+\]", "[]", text))),
        (
            "dict-order",
            lambda c, o: (
                (first := printed_lines(o.printed)[0]).find("Player 2") < first.find("Player 0")
                and prints(lambda t: "".join(sorted(t)))(c, o)
            ),
        ),
        ("separators", prints(lambda text: re.sub("[ ,]", "", text))),
        (
            "line-breaks",
            lambda c, o: len(printed_lines(o.printed)) != 2 and prints(lambda t: re.sub(r"[\s,]", "", t))(c, o),
        ),
        ("line-breaks", lambda c, o: o.printed.count("Table:") > 1 or o.printed.count("Stash:") > 1),
        ("raw-card", lambda c, o: any(suit in o.printed for suit in SYMBOLS)),
    ]
    return first_fit(guesses, [probe], run) if result.printed.strip() else None


def deal(finding: Finding, run: Runner) -> str | None:
    if finding.failure.kind == "error":
        return None
    rng = Random(0)
    probes = [cases.random_deal(rng, 3, 24, table) for table in (0, 2, 5)]
    outcomes = list(run(probes))
    if not all(
        isinstance(o.args.get("H"), list) and all(map(are_cards, (o.args["D"], o.args["T"], *o.args["H"])))
        for o in outcomes
    ):
        return None
    if not any(map(judge_deal, probes, outcomes)):
        before, after = finding.call.args, finding.outcome.args
        cards = [card for cards in (after["D"], after["T"], *after["H"]) for card in cards]
        short = len(before["D"]) < 3 * before["N"] + 4 - min(4, len(before["T"]))
        return first_true(
            ("card-vanishes", set(cards) < {*before["D"], *before["T"]}),
            ("last-deal-skipped", short and after["D"] and finding.failure.kind != "cards"),
        )
    pile, (D, T, H) = probes[0].args["D"], (outcomes[0].args[name] for name in "DTH")
    sizes, tables = {len(hand) for hand in H}, [len(outcome.args["T"]) for outcome in outcomes]
    whole = same_cards(D + T + [card for hand in H for card in hand], pile)

    def at_an_end(cards: Any) -> bool:
        return bool(cards) and (same_cards(pile[: len(cards)], cards) or same_cards(pile[-len(cards) :], cards))

    if not whole or outcomes[0].args == probes[0].args:
        return first_true(
            ("rebinds-list", not any(H) or (len(D) == 11 and not T)),
            ("cards-not-removed", any(card in D for hand in H for card in hand)),
        )
    if sizes != {3}:
        return first_true(("wrong-hand-size", len(sizes) == 1 and len(H) == 3 and tables == [4, 4, 5]))
    return first_true(
        ("table-always-four", tables == [4, 6, 9]),
        ("if-not-while", tables == [1, 3, 5]),
        ("table-overfull", tables[:2] == [4, 4] and tables[2] > 5),
        ("table-off-by-one", tables in ([5, 5, 5], [3, 3, 5])),
        ("table-first", tables == [4, 4, 5] and at_an_end(T)),
        ("deals-in-blocks", tables == [4, 4, 5] and at_an_end(H[0])),
    )


def get_move(finding: Finding, run: Runner) -> str | None:
    if finding.failure.kind not in ("illegal", "missed") or finding.outcome.result is None:
        return None
    five, other, filler = (5, "hearts"), (5, "clubs"), (9, "spades")

    def answer(P: dict[int, list[Any]], H: tuple[Any, ...] = (five,)) -> Any:
        """Which index it names, with three cards of no use on the table."""
        result = next(run([Call({"H": list(H), "T": [(v, "diamonds") for v in (1, 2, 3)], "P": P})])).result
        return result[1] if isinstance(result, tuple | list) and len(result) == 2 else None

    plain = answer({0: [filler, other]})
    if plain == 3:
        elsewhere = (
            answer({0: [(8, "clubs")], 1: [filler, other]}),
            answer({0: [filler, other]}, ((7, "diamonds"), five)),
        )
        gap = answer({2: [filler, other]})
        if gap == 3:
            return "place-not-player"
        return first_true(("search-incomplete", None in (*elsewhere, gap) and finding.failure.kind == "missed"))
    if plain is not None:
        return first_true(("offset-forgotten", answer({2: [filler, other]}) == plain + 2))
    # It never steals. Cards that no real game has show what it is comparing.
    return first_true(
        ("bottom-card", answer({0: [other, filler]}) is not None),
        ("compares-suit", answer({0: [filler, (8, "hearts")]}) is not None),
        ("value-vs-card", any(answer({0: [filler, top]}) is not None for top in (five, 5, (five, "clubs")))),
    )


def _stash_mistake(got: Any, expected: dict[int, Any], before: dict[int, Any], mover: int) -> str | None:
    if not isinstance(got, dict) or not all(isinstance(stash, list) for stash in got.values()):
        return None
    own, wanted = got.get(mover, []), expected.get(mover, [])
    if not are_cards(own):
        return first_true(("append-not-extend", any(isinstance(item, list) for item in own)))
    lacking = set(wanted) - set(own)
    elsewhere = any(card in stash for stash in got.values() for card in lacking)
    return first_true(
        ("victim-keeps-stash", not lacking and got.keys() - expected.keys()),
        ("wrong-top-card", wanted and same_cards(own, wanted) and own[-1] != wanted[-1]),
        ("stash-overwritten", lacking and lacking == set(before.get(mover, ()))),
        ("card-vanishes", len(lacking) == 1 and not elsewhere),
    )


def play(finding: Finding, run: Runner) -> str | None:
    call, outcome, failure = finding
    referee, _ = refereed(call, outcome)
    before, (got, expected) = referee.culprit.before, referee.compared
    if failure.kind == "error" and outcome.fault:
        uses_shown_index = outcome.fault.name == "IndexError" and re.search(
            r"T(\[|\.pop\()m[\])]", outcome.fault.source
        )
        return "offset-forgotten" if uses_shown_index else None
    if referee.culprit.kind == "start":
        return first_true(("shared-list", failure.kind in ("stashes", "table", "hand") and got and not expected))
    if referee.culprit.kind == "mismatch":
        return first_true(
            ("mismatch-accepted", failure.kind in ("hand", "table", "stashes", "reordered")),
            ("mismatch-ends-turn", failure.kind == "turn"),
        )
    if failure.kind == "stashes":
        return _stash_mistake(got, expected, dict(enumerate(before.stashes)), before.turn)
    if failure.kind == "asked again":
        return first_true(("turn-not-ended", before.turn == 0))
    if failure.kind in ("hand", "table") and are_cards(got):
        extra = set(got) - set(expected)
        return first_true(
            ("card-stays-in-hand", failure.kind == "hand" and len(extra) == 1 and set(expected) < set(got)),
            (
                "card-stays-on-table",
                failure.kind == "table" and referee.culprit.kind == "capture" and same_cards(got, before.table),
            ),
            (
                "card-vanishes",
                failure.kind == "table" and referee.culprit.kind == "discard" and same_cards(got, before.table),
            ),
        )
    return None
