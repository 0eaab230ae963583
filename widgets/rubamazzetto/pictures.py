"""Still pictures of cards, for notebooks and feedback.

Styles are inline, because JupyterLab strips style sheets from a reopened notebook's outputs.
"""

from collections.abc import Sequence
from html import escape

from .calls.guard import trusted
from .cards import SYMBOLS, Card, are_cards, card_name, counted, is_card
from .game import Position
from .homework import Stashes, position_of
from .screen import show

# A row is a label and its cards, each with a caption.
Row = tuple[str, Sequence[tuple[Card, str]]]

INK = {"spades": "#1b1b1b", "clubs": "#1b1b1b", "hearts": "#c0182b", "diamonds": "#c0182b"}


def card_row(label: str, cards: Sequence[Card], first: int = 0) -> Row:
    return label, [(card, f"[{index}]") for index, card in enumerate(cards, first)]


def stash_row(position: Position, first: int = 0) -> Row:
    tops = [(p, stash) for p, stash in enumerate(position.stashes) if stash]
    return "Stashes", [(s[-1], f"[{first + p}]\nplayer {p}\n{counted(len(s), 'card')}") for p, s in tops]


def position_rows(position: Position) -> list[Row]:
    return [
        stash_row(position),
        card_row("Table", position.table, len(position.hands)),
        card_row(f"Player {position.turn}'s hand", position.hand),
    ]


def card_html(card: Card, caption: str) -> str:
    value, suit = card
    return (
        '<div style="display:inline-block;vertical-align:top;text-align:center;margin:2px 3px">'
        '<div style="display:inline-block;width:36px;padding:5px 0;border:1px solid #8a8a8a;border-radius:5px;'
        f'background-color:#fffdf8;color:{INK[suit]};font-size:17px;line-height:20px;font-weight:bold">'
        f"{value}<br>{SYMBOLS[suit]}</div>"
        f'<div style="font-size:11px;line-height:14px;white-space:pre">{escape(caption)}</div></div>'
    )


def rows_html(rows: Sequence[Row]) -> str:
    return "".join(
        '<div style="display:flex;align-items:flex-start;margin:3px 0">'
        + (f'<div style="width:110px;min-width:110px;padding-top:18px">{escape(label)}</div>' if label else "")
        + f"<div>{''.join(card_html(*entry) for entry in cards) or _NONE}</div></div>"
        for label, cards in rows
    )


_NONE = '<div style="padding:18px 3px 6px"><em>none</em></div>'


def row_text(row: Row) -> str:
    def entry(card: Card, caption: str) -> str:
        index, *more = caption.split("\n")
        return f"{index} {card_name(card)}".strip() + (f" ({', '.join(more)})" if more else "")

    return ", ".join(entry(*pair) for pair in row[1]) or "none"


def _display(rows: Sequence[Row]) -> None:
    show("\n".join(f"{row[0]}: {row_text(row)}".removeprefix(": ") for row in rows), rows_html(rows))


@trusted
def drawCards(cards: Sequence[Card], label: str = "") -> None:
    """Draw a list of cards, each with its index."""
    if is_card(cards):
        cards = [cards]
    if are_cards(cards):
        _display([card_row(label, cards)])
    else:
        print(f"drawCards needs a list of cards like [(7, 'spades')], but it was given {cards!r:.200}")


@trusted
def drawPosition(i: int, N: int, H: Sequence[Sequence[Card]], T: Sequence[Card], P: Stashes) -> None:
    """Draw what player i sees, with the indexes that a move uses."""
    _display(position_rows(position_of(i, N, H, T, P)))
