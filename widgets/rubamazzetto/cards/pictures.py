"""Still pictures of cards, for notebooks and feedback."""

from collections.abc import Sequence
from pathlib import Path

from rubaengine.core.lessons import Tiles
from rubaengine.core.pictures import Row, Tile, row_text, rows_html
from rubaengine.notebook.screen import show
from rubaengine.running.guard import trusted
from rubaengine.running.signatures import Function

from . import SYMBOLS, Card, are_cards, is_card

CardRow = tuple[str, Sequence[tuple[Card, str]]]  # a label and its cards, each with a caption

CARD_FILES = Path(__file__).with_name("cards")  # its .js and .css, for the widgets
INK = {"spades": "#1b1b1b", "clubs": "#1b1b1b", "hearts": "#c0182b", "diamonds": "#c0182b"}


def _tile(card: Card, caption: str) -> Tile:
    return f"{card[0]}\n{SYMBOLS[card[1]]}", INK[card[1]], caption


CARD_TILES = Tiles("card", lambda value: _tile(value, f"{value[0]} of {value[1]}") if is_card(value) else None)


def as_tiles(rows: Sequence[CardRow]) -> tuple[Row, ...]:
    return tuple((label, [_tile(card, caption) for card, caption in cards]) for label, cards in rows)


def card_row(label: str, cards: Sequence[Card], first: int = 0) -> CardRow:
    return label, [(card, f"[{index}]") for index, card in enumerate(cards, first)]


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


def card_view(card: Card, text: str = "") -> dict[str, object]:
    """For cards.js."""
    return {"value": card[0], "suit": card[1], "symbol": SYMBOLS[card[1]], "text": text}


def StepThrough(function: Function, /, *args: object, typed: Sequence[str] = (), seed: int | None = None) -> object:
    """Shows `function(*args)` line by line, with its cards drawn."""
    from rubaengine.notebook.slow_motion import step_through  # it imports the widgets, which is slow

    return step_through(CARD_TILES, function, *args, typed=typed, seed=seed)
