"""What stands in for HW5's given code, for the human, and for a faulty helper."""

from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

from rubaengine import Outcome
from rubaengine.running.doubles import Role
from rubaengine.running.signatures import Function, undecorated
from rubaengine.running.standins import not_run
from rubaengine.running.watch import Watcher
from rubamazzetto.cards import NAMES, Card
from rubamazzetto.rules.game import SUMS, captures, dealt
from rubamazzetto.rules.homework import position_of, table_lines, written_move
from rubamazzetto.rules.searches import HELPER, until_searched

from ..given import CardStandIns, createDeck, showHand

HELPER_ONLY, CORRECT_HELPER = "helper only", "correct helper"  # scenes


def displayCard(c: Card) -> str:
    return NAMES[c]


def showTable(N: Any, T: Any, P: Any) -> None:
    print(*table_lines(position_of(0, N, [[]] * N, T, P)), sep="\n")


def deal(N: Any, D: Any, T: Any, H: Any) -> None:
    position = dealt(position_of(0, N, H, T, {})._replace(pile=tuple(D)))
    D[:], T[:] = position.pile, position.table
    for hand, cards in zip(H, position.hands, strict=True):
        hand.extend(cards)


class SumStandIns(CardStandIns):
    def roles(self) -> dict[str, Role]:
        given = self.supplied(createDeck, self.shuffle, displayCard, showHand, showTable, deal)
        return given | self.watched(self.pickMove) | {"play": not_run, "getMove": not_run}

    def run(self, function: Function, roles: dict[str, Role], watcher: Watcher | None = None) -> Outcome:
        call = self.call
        if call.scene == CORRECT_HELPER:
            roles = roles | {"_correct_helper": self.helper}
            function = with_helper_replaced(undecorated(function, "getMove"), "_correct_helper")
        if call.scene == HELPER_ONLY:
            watcher = until_searched(call.watch or 0, len(call.args["H"][call.args["i"]]))
        elif not call.replies:  # not pickMove's
            watcher = Watcher(HELPER, call.watch)
        return super().run(function, roles, watcher)

    def pickMove(self, i: Any, N: Any, H: Any, T: Any, P: Any) -> Any:
        """The human discards their last card, which no computer player would do with a capture on offer."""
        event = self.record("pickMove", i=i, N=N, H=H, T=T, P=P)
        event[2] = len(H[i]) - 1, []
        return len(H[i]) - 1, []

    def helper(self, own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        given = dict(zip("cvjML", args, strict=False)) | kwargs
        position = position_of(**self.call.args)
        moves = [written_move(SUMS, position, m) for m in captures(SUMS, position) if m.card == given["c"]]
        self.rng.shuffle(moves)
        given["L"].extend(moves)
        return given["L"]


def with_helper_replaced(function: Callable[..., object], stand_in: str) -> Callable[..., object]:
    """A copy of getMove whose nested `helper` only passes its call on to the global named `stand_in`."""

    def forwarding(old: CodeType) -> CodeType:
        # The new code must close over the same variables as the old.
        names = ", ".join(old.co_freevars)
        source = (
            f"def outer({names}):\n def forward(*_args, **_kwargs):\n"
            f"  return {stand_in}(*_args, **_kwargs)\n  [{names}]\n return forward"
        )
        scope: dict[str, Any] = {}
        exec(source, scope)
        code: CodeType = scope["outer"](*old.co_freevars).__code__
        return code

    if not isinstance(function, FunctionType):
        return function
    parts = [
        forwarding(c) if isinstance(c, CodeType) and c.co_name == HELPER else c for c in function.__code__.co_consts
    ]
    code = function.__code__.replace(co_consts=tuple(parts))
    return FunctionType(code, function.__globals__, None, function.__defaults__, function.__closure__)


STAND_INS = SumStandIns
