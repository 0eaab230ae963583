"""Still pictures of a position."""

from collections.abc import Sequence

from rubaengine.core.words import counted
from rubaengine.notebook.screen import show
from rubaengine.running.guard import trusted

from ..cards import Card
from ..cards.pictures import CardRow, card_row, picture_of
from .game import Position
from .homework import Stashes, position_of


def stash_row(position: Position, first: int = 0) -> CardRow:
    tops = [(p, stash) for p, stash in enumerate(position.stashes) if stash]
    return "Stashes", [(s[-1], f"[{first + p}]\nplayer {p}\n{counted(len(s), 'card')}") for p, s in tops]


def position_rows(position: Position) -> list[CardRow]:
    return [
        stash_row(position),
        card_row("Table", position.table, len(position.hands)),
        card_row(f"Player {position.turn}'s hand", position.hand),
    ]


@trusted
def drawPosition(i: int, N: int, H: Sequence[Sequence[Card]], T: Sequence[Card], P: Stashes) -> None:
    """Draw what player i sees, with the indexes that a move uses."""
    show(*picture_of(position_rows(position_of(i, N, H, T, P))))
