"""The twelve exercises: the one home of their signatures, parts and points."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

from rubamazzetto.calls.explain import assignments
from rubamazzetto.calls.records import SPOIL, Call, Outcome
from rubamazzetto.game import gain
from rubamazzetto.homework import position_of
from rubamazzetto.pictures import Row, card_row, position_rows, stash_row

from .cases import Passed, hw3, hw4, hw5
from .judges import deck, dialogue, play, search, shuffle, table
from .opponents import ways_to_type
from .results import Judge

SIGNATURE, EDGES, HIDDEN = "signature", "edges", "hidden"
SIGNATURE_POINTS = 1
STEPS_TO_REPEAT = 8_000_000  # more than any case allows


class Part(NamedTuple):
    """What one test cell checks. It earns all its points or none.

    Its cases depend on which earlier parts passed, so that they can steer clear of a fault that is paid for.
    """

    name: str
    title: str
    points: float
    cases: Callable[[Passed], Sequence[Call]]
    exact: bool = False  # are its cases to be run and shown just as they are?


def part(name: str, title: str, points: float, cases: Callable[[Passed], Sequence[Call]]) -> Part:
    return Part(name, title, points, cache(cases))


def edges(points: float, cases: Callable[[Passed], Sequence[Call]]) -> Part:
    return part(EDGES, "unusual cases", points, cases)


class Reading(NamedTuple):
    """One way to understand an exercise. An answer must pass under the same one throughout."""

    judge: Judge
    remark: str = ""


class Exercise(NamedTuple):
    stage: str
    name: str
    signature: str
    parts: tuple[Part, ...]
    hidden_points: float
    readings: tuple[Reading, ...]
    smaller: Callable[[Call], Iterable[Call]] = lambda call: ()
    picture: Callable[[Call], Sequence[Row]] = lambda call: ()
    judges_faults: bool = False  # does the judge also read calls that gave no result?
    second_try: Callable[[Call, Outcome], Call | None] = lambda call, outcome: None
    inside: str = ""  # the function that it is nested in
    prints: bool = False  # is printing part of its job?
    more_ways: Callable[[Outcome], Sequence[str]] = lambda outcome: ()  # of calling it, after this failed outcome
    scene: str = ""  # that of its usual case
    widget: str = ""  # another way to look at a case

    def paste(self, call: Call, ran_out: bool = False) -> str:
        """Python that repeats a call in a new cell, just as the check made it."""
        options = {
            "typed": list(call.replies) if any(call.replies) else None,
            "seed": call.seed or None,
            "times": call.repeat if call.repeat > 1 else None,
            "scene": call.scene if call.scene != self.scene else None,
            "given": call.way or None,
            "steps": call.steps if ran_out else None,
        }
        arguments = [f'"{self.name}"', *call.args, *(f"{k}={v!r}" for k, v in options.items() if v is not None)]
        lines = [f"from rubacheck.{self.stage} import retry", *assignments(call), f"retry({', '.join(arguments)})"]
        return "\n".join([*lines, *([self.widget] if self.widget and call.args.get("i") != 0 else [])])

    @property
    def entry(self) -> str:
        """The top-level function to call."""
        return self.inside or self.name

    @property
    def first_case(self) -> Call:
        return self.parts[0].cases(frozenset())[0]

    @property
    def public_parts(self) -> tuple[Part, ...]:
        return SIGNATURE_PART, *self.parts

    @property
    def points(self) -> dict[str, float]:
        return {part.name: part.points for part in self.public_parts} | {HIDDEN: self.hidden_points}


SIGNATURE_PART = Part(SIGNATURE, "the def line", SIGNATURE_POINTS, lambda passed: ())
ONE_CARD_A_STASH = (
    "getMove counts a stash as one card. That passes, but the notebook asks for more: "
    "a stash counts for all the cards in it."
)


def _deck_picture(call: Call) -> list[Row]:
    return [card_row("D", call.args["D"])]


def _table_picture(call: Call) -> list[Row]:
    return position_rows(table.table_position(call.args))[:2]


def _deal_picture(call: Call) -> list[Row]:
    return [card_row("D before", call.args["D"]), card_row("T before", call.args["T"])]


def _single_picture(call: Call) -> list[Row]:
    T = call.args["T"]
    return [card_row("Hand", call.args["H"]), card_row("Table", T), stash_row(table.single_position(call.args), len(T))]


def _turn_picture(call: Call) -> list[Row]:
    return position_rows(position_of(**call.args))


# No part is worth so much that, with the hidden points, it costs more than half of its exercise.
EXERCISES = (
    Exercise(
        "hw3", "createDeck", "(N=10, S=('spades', 'hearts', 'clubs', 'diamonds'))",
        parts=(part("cards", "the right cards, in a new list", 1, hw3.decks), edges(1, hw3.odd_decks)),
        hidden_points=1, readings=(Reading(deck.judge_create_deck),), smaller=hw3.smaller_deck, scene=SPOIL,
    ),
    Exercise(
        "hw3", "riffle", "(D, r=5)",
        parts=(part("once", "one round", 2, hw3.single_riffles),
               part("rounds", "several rounds", 2, hw3.repeated_riffles),
               edges(1, hw3.odd_riffles)),
        hidden_points=1, readings=(Reading(deck.judge_riffle),), smaller=hw3.smaller_riffle, picture=_deck_picture,
    ),
    Exercise(
        "hw3", "shuffle", "(D)",
        parts=(part("swaps", "rearranges D itself", 1, hw3.shuffles),
               part("fair", "every order equally likely", 1.5, hw3.fairness),
               edges(0.5, hw3.odd_shuffles)),
        hidden_points=1, readings=(Reading(shuffle.judge_shuffle),), smaller=hw3.smaller_shuffle, picture=_deck_picture,
    ),
    Exercise(
        "hw3", "entropy", "(D)",
        parts=(part("count", "counts backward pairs", 1, hw3.entropies), edges(1, hw3.odd_entropies)),
        hidden_points=1, readings=(Reading(deck.judge_entropy),), smaller=hw3.smaller_entropy, picture=_deck_picture,
    ),
    Exercise(
        "hw4", "displayCard", "(c)",
        parts=(part("text", "value and symbol", 1, hw4.cards), edges(0.5, hw4.odd_cards)),
        hidden_points=0.5, readings=(Reading(table.judge_display_card),),
    ),
    Exercise(
        "hw4", "showTable", "(N, T, P)",
        parts=(part("lines", "the two printed lines", 1, hw4.tables), edges(1, hw4.odd_tables)),
        hidden_points=1, readings=(Reading(table.judge_show_table),), smaller=hw4.smaller_table, picture=_table_picture,
        prints=True,
    ),
    Exercise(
        "hw4", "deal", "(N, D, T, H)",
        parts=(part("full", "a full deal", 1.5, hw4.full_deals),
               part("last", "when the pile runs out", 1, hw4.last_deals),
               edges(0.5, hw4.odd_deals)),
        hidden_points=1, readings=(Reading(table.judge_deal),), smaller=hw4.smaller_deal, picture=_deal_picture,
    ),
    Exercise(
        "hw4", "getMove", "(H, T, P)",
        parts=(part("steals", "captures, steals and discards", 1, hw4.moves), edges(1, hw4.odd_moves)),
        hidden_points=1, readings=(Reading(table.judge_single_move),), smaller=hw4.smaller_move,
        picture=_single_picture, widget="# Or at the table: CardTable(getMove, position=(H, T, P))",
    ),
    Exercise(
        "hw4", "play", "(N=2)",
        parts=(part("discards", "the human discards", 1, partial(hw4.games, "discards")),
               part("captures", "the human captures", 1, partial(hw4.games, "captures")),
               part("steals", "the human steals", 1, partial(hw4.games, "steals")),
               part("computer", "computer players steal too", 1, partial(hw4.games, "computer")),
               part(EDGES, "whole games, for up to six", 0.5, hw4.whole_games)),
        hidden_points=0.5, readings=(Reading(play.judge_play),), judges_faults=True, prints=True,
        more_ways=ways_to_type,
    ),
    Exercise(
        "hw5", "helper", "(c, v, j, M, L)",
        parts=(part("table", "captures from the table", 3, hw5.table_searches),
               part("stashes", "captures with stashes", 3, hw5.stash_searches),
               edges(1, hw5.odd_searches)),
        hidden_points=1, readings=(Reading(search.judge_helper),), smaller=hw5.smaller_search, picture=_turn_picture,
        judges_faults=True, inside="getMove", scene=search.HELPER_ONLY,
        widget="# To see every call of helper: RecursionTree(getMove, i, N, H, T, P)",
    ),
    Exercise(
        "hw5", "getMove", "(i, N, H, T, P)",
        parts=(part("discards", "the human's turn, and discards", 1, hw5.discards),
               part("captures", "the biggest capture", 2, hw5.choices),
               edges(1, hw5.odd_choices)),
        hidden_points=1,
        readings=(Reading(partial(search.judge_choice, size=gain)),
                  Reading(partial(search.judge_choice, size=search.indexes_named), ONE_CARD_A_STASH)),
        smaller=hw5.smaller_search, picture=_turn_picture, judges_faults=True, second_try=search.with_correct_helper,
        widget="# Or at the table: CardTable(getMove, position=(i, N, H, T, P))",
    ),
    Exercise(
        "hw5", "pickMove", "(i, N, H, T, P)",
        parts=(part("legal", "legal replies", 2.5, hw5.legal_dialogues),
               part("refusals", "bad replies", 1.5, hw5.bad_dialogues),
               edges(1, hw5.odd_dialogues)),
        hidden_points=1, readings=(Reading(dialogue.judge_pick_move),), smaller=hw5.smaller_dialogue,
        picture=_turn_picture, judges_faults=True, prints=True,
    ),
)  # fmt: skip

STAGES = {stage: {e.name: e for e in EXERCISES if e.stage == stage} for stage in ("hw3", "hw4", "hw5")}
