"""Still pictures of cards, for notebooks and feedback."""

from collections.abc import Sequence

from rubaengine.calls.guard import trusted
from rubaengine.pictures import Row, row_text, rows_html
from rubaengine.screen import show
from rubaengine.words import counted

from .cards import SYMBOLS, Card, are_cards, is_card
from .game import Position
from .homework import Stashes, position_of

CardRow = tuple[str, Sequence[tuple[Card, str]]]  # a label and its cards, each with a caption

INK = {"spades": "#1b1b1b", "clubs": "#1b1b1b", "hearts": "#c0182b", "diamonds": "#c0182b"}


def as_tiles(rows: Sequence[CardRow]) -> tuple[Row, ...]:
    return tuple(
        (label, [(f"{value}\n{SYMBOLS[suit]}", INK[suit], caption) for (value, suit), caption in cards])
        for label, cards in rows
    )


def card_row(label: str, cards: Sequence[Card], first: int = 0) -> CardRow:
    return label, [(card, f"[{index}]") for index, card in enumerate(cards, first)]


def stash_row(position: Position, first: int = 0) -> CardRow:
    tops = [(p, stash) for p, stash in enumerate(position.stashes) if stash]
    return "Stashes", [(s[-1], f"[{first + p}]\nplayer {p}\n{counted(len(s), 'card')}") for p, s in tops]


def position_rows(position: Position) -> list[CardRow]:
    return [
        stash_row(position),
        card_row("Table", position.table, len(position.hands)),
        card_row(f"Player {position.turn}'s hand", position.hand),
    ]


def picture_of(cards: Sequence[CardRow]) -> tuple[str, str]:
    """As text and as HTML."""
    rows = as_tiles(cards)
    return "\n".join(f"{row[0]}: {row_text(row)}".removeprefix(": ") for row in rows), rows_html(rows)


@trusted
def drawCards(cards: Sequence[Card], label: str = "") -> None:
    """Draw a list of cards, each with its index."""
    if is_card(cards):
        cards = [cards]
    if are_cards(cards):
        show(*picture_of([card_row(label, cards)]))
    else:
        print(f"drawCards needs a list of cards like [(7, 'spades')], but it was given {cards!r:.200}")


@trusted
def drawPosition(i: int, N: int, H: Sequence[Sequence[Card]], T: Sequence[Card], P: Stashes) -> None:
    """Draw what player i sees, with the indexes that a move uses."""
    show(*picture_of(position_rows(position_of(i, N, H, T, P))))
