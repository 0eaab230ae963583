"""The twelve exercises: the one home of their signatures, parts and points."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

from rubamazzetto.calls.explain import pasteable
from rubamazzetto.calls.records import Call, Outcome
from rubamazzetto.game import gain
from rubamazzetto.homework import position_of
from rubamazzetto.pictures import Row, card_row, position_rows, stash_row

from .cases import hw3, hw4, hw5
from .judges import deck, dialogue, play, search, shuffle, table
from .results import Judge

SIGNATURE, HIDDEN = "signature", "hidden"
SIGNATURE_POINTS = 1


class Part(NamedTuple):
    """What one test cell checks. It earns all its points or none."""

    name: str
    title: str
    points: float
    cases: Callable[[], Sequence[Call]]


def part(name: str, title: str, points: float, cases: Callable[[], Sequence[Call]]) -> Part:
    return Part(name, title, points, cache(cases))


class Exercise(NamedTuple):
    stage: str
    name: str
    signature: str
    parts: tuple[Part, ...]
    hidden_points: float
    judges: tuple[Judge, ...]  # one for each reading of the exercise; a part must pass under one throughout
    smaller: Callable[[Call], Iterable[Call]] = lambda call: ()
    picture: Callable[[Call], Sequence[Row]] = lambda call: ()
    judges_faults: bool = False  # does the judge also read calls that gave no result?
    second_try: Callable[[Call, Outcome], Call | None] = lambda call, outcome: None
    inside: str = ""  # the function that it is nested in
    seeded: bool = False  # does repeating a call take its seed?

    def paste(self, call: Call) -> str:
        """Python that repeats a call in a new cell."""
        if self.name == "play":
            return (
                f"from rubacheck.hw4 import replay\nreplay(N={call.args['N']}, seed={call.seed}, moves={call.scene!r})"
            )
        names = ", ".join(call.args)
        more = {
            "helper": f"\n# To see L and every call of helper: RecursionTree(getMove, {names})",
            "getMove": f"\n# Or at the table: CardTable(getMove, position=({names}))",
        }
        return pasteable(self.entry, call, self.seeded) + more.get(self.name, "")

    @property
    def entry(self) -> str:
        """The top-level function to call."""
        return self.inside or self.name

    @property
    def public_parts(self) -> tuple[Part, ...]:
        return Part(SIGNATURE, "the def line", SIGNATURE_POINTS, tuple), *self.parts

    @property
    def points(self) -> dict[str, float]:
        return {part.name: part.points for part in self.public_parts} | {HIDDEN: self.hidden_points}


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


EXERCISES = (
    Exercise(
        "hw3", "createDeck", "(N=10, S=('spades', 'hearts', 'clubs', 'diamonds'))",
        (part("cards", "the right cards, in a new list", 2, hw3.decks),),
        1, (deck.judge_create_deck,), hw3.smaller_deck,
    ),
    Exercise(
        "hw3", "riffle", "(D, r=5)",
        (part("once", "one round", 2, hw3.single_riffles),
         part("rounds", "any number of rounds", 2, hw3.repeated_riffles)),
        2, (deck.judge_riffle,), hw3.smaller_riffle, _deck_picture, seeded=True,
    ),
    Exercise(
        "hw3", "shuffle", "(D)",
        (part("swaps", "rearranges D itself", 1, hw3.shuffles),
         part("fair", "every order equally likely", 2, hw3.fairness)),
        1, (shuffle.judge_shuffle,), hw3.smaller_shuffle, _deck_picture, seeded=True,
    ),
    Exercise(
        "hw3", "entropy", "(D)",
        (part("count", "counts backward pairs", 2, hw3.entropies),),
        1, (deck.judge_entropy,), hw3.smaller_entropy, _deck_picture,
    ),
    Exercise(
        "hw4", "displayCard", "(c)",
        (part("text", "value and symbol", 1, hw4.cards),),
        1, (table.judge_display_card,),
    ),
    Exercise(
        "hw4", "showTable", "(N, T, P)",
        (part("lines", "the two printed lines", 2, hw4.tables),),
        1, (table.judge_show_table,), hw4.smaller_table, _table_picture,
    ),
    Exercise(
        "hw4", "deal", "(N, D, T, H)",
        (part("full", "a full deal", 2, hw4.full_deals),
         part("last", "when the pile runs out", 1, hw4.last_deals)),
        1, (table.judge_deal,), hw4.smaller_deal, _deal_picture,
    ),
    Exercise(
        "hw4", "getMove", "(H, T, P)",
        (part("steals", "captures, steals and discards", 2, hw4.moves),),
        1, (table.judge_single_move,), hw4.smaller_move, _single_picture, seeded=True,
    ),
    Exercise(
        "hw4", "play", "(N=2)",
        (part("discards", "the human discards", 1, partial(hw4.games, "discards")),
         part("captures", "the human captures", 1, partial(hw4.games, "captures")),
         part("steals", "the human steals", 1, partial(hw4.games, "steals")),
         part("computer", "computer players steal too", 1, partial(hw4.games, "everything", 6))),
        1, (play.judge_play,), judges_faults=True,
    ),
    Exercise(
        "hw5", "helper", "(c, v, j, M, L)",
        (part("table", "captures from the table", 3, hw5.table_searches),
         part("stashes", "captures with stashes", 3, hw5.stash_searches)),
        2, (search.judge_helper,), hw5.smaller_search, _turn_picture, judges_faults=True, inside="getMove",
    ),
    Exercise(
        "hw5", "getMove", "(i, N, H, T, P)",
        (part("discards", "the human's turn, and discards", 1, hw5.discards),
         part("captures", "the biggest capture", 2, hw5.choices)),
        2, (partial(search.judge_choice, size=gain), partial(search.judge_choice, size=search.indexes_named)),
        hw5.smaller_search, _turn_picture, judges_faults=True, second_try=search.with_correct_helper, seeded=True,
    ),
    Exercise(
        "hw5", "pickMove", "(i, N, H, T, P)",
        (part("legal", "legal replies", 2, hw5.legal_dialogues),
         part("refusals", "bad replies", 2, hw5.bad_dialogues)),
        2, (dialogue.judge_pick_move,), hw5.smaller_dialogue, _turn_picture, judges_faults=True,
    ),
)  # fmt: skip

STAGES = {stage: {e.name: e for e in EXERCISES if e.stage == stage} for stage in ("hw3", "hw4", "hw5")}
