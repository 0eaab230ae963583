"""Making positions, and making them smaller."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any, TypeVar

from rubamazzetto.cards import MOST_VALUES, Card, Cards, fresh_deck
from rubamazzetto.rules.game import MOST_PLAYERS, Position
from rubamazzetto.rules.homework import position_of

Item = TypeVar("Item")
Piles = dict[int, tuple[int, int]]  # stashes, as `laid_out` takes them


def laid_out(
    hand: Sequence[int],
    table: Sequence[int] = (),
    stashes: Mapping[int, tuple[int, int]] | None = None,
    players: int = 2,
    turn: int = 1,
) -> Position:
    """A position from card values alone. A stash is (its top value, its size)."""
    unused = list(fresh_deck()) + [card for card in fresh_deck(MOST_VALUES) if card[0] > 10]

    def take(value: int | None) -> Card:
        # Cards that do not matter are high, so that they are not mistaken for those that do.
        wanted = [card for card in unused if card[0] == value] if value else [c for c in unused if 6 < c[0] < 11]
        wanted = wanted or [card for card in unused if card[0] <= 10 and not value]
        card = wanted[len(unused) % len(wanted)]
        unused.remove(card)
        return card

    mine, face_up = tuple(map(take, hand)), tuple(map(take, table))
    tops = {player: (take(top), size) for player, (top, size) in (stashes or {}).items()}
    piles = {player: (*(take(None) for _ in range(size - 1)), top) for player, (top, size) in tops.items()}
    hands = tuple(mine if player == turn else (take(None),) for player in range(players))
    return Position(hands, face_up, tuple(piles.get(player, ()) for player in range(players)), turn)


def random_position(
    rng: Random, most_table: int = 5, stashes: bool = True, values: int = 10, most_players: int = MOST_PLAYERS
) -> Position:
    """A computer player's turn. Low cards tend to lie face up, so that there are sums to find."""
    players = rng.randint(2, most_players)
    deck = sorted(fresh_deck(values), key=lambda card: card[0] + rng.uniform(0, 1.5 * values))
    table = [deck.pop(0) for _ in range(rng.randint(0, most_table))]
    tops = [deck.pop(0) if stashes and rng.random() < 0.7 else None for _ in range(players)]
    rng.shuffle(table)
    rng.shuffle(deck)

    def some(least: int, most: int) -> Cards:
        return tuple(deck.pop() for _ in range(min(len(deck), rng.randint(least, most))))

    hands = tuple(some(1, 3) for _ in range(players))
    piles = tuple((*some(1, rng.choice((3, 3, 12))), top) if top else () for top in tops)
    return Position(hands, tuple(table), piles, rng.randrange(1, players))


def keyed(args: dict[str, Any], backwards: bool) -> dict[str, Any]:
    """In a real game the keys of P stand in the order of capture, which need not be the players'."""
    return args | {"P": dict(sorted(args["P"].items(), reverse=backwards))}


def is_backwards(args: dict[str, Any]) -> bool:
    return list(args["P"]) != sorted(args["P"])


def without(items: tuple[Item, ...], place: int) -> tuple[Item, ...]:
    return items[:place] + items[place + 1 :]


def _with(items: tuple[Item, ...], place: int, item: Item) -> tuple[Item, ...]:
    return (*items[:place], item, *items[place + 1 :])


def smaller_positions(position: Position) -> Iterator[tuple[Position, int | None, int | None]]:
    """Each position with one thing fewer, with the shown index and the hand index that went, if any did."""
    hands, table, stashes, turn = position[:4]
    players = len(hands)
    for p in reversed(range(players)):
        # A computer player must not slide into seat 0.
        if players > 2 and p != turn and (p, turn) != (0, 1):
            yield Position(without(hands, p), table, without(stashes, p), turn - (p < turn)), p, None
    for p, stash in enumerate(stashes):
        if stash:
            yield position._replace(stashes=_with(stashes, p, ())), None, None
    for place in range(len(table)):
        yield position._replace(table=without(table, place)), players + place, None
    for p, hand in enumerate(hands):
        for place in range(len(hand) if p != turn or len(hand) > 1 else 0):
            yield (position._replace(hands=_with(hands, p, without(hand, place))), None, place if p == turn else None)
    for p, stash in enumerate(stashes):
        if len(stash) > 1:
            yield position._replace(stashes=_with(stashes, p, stash[1:])), None, None


def table_position(args: dict[str, Any]) -> Position:
    return position_of(0, args["N"], [[]] * args["N"], args["T"], args["P"])


def single_position(args: dict[str, Any]) -> Position:
    """HW4's getMove is not told whose turn it is, so it sits after every stash."""
    me = max(args["P"], default=0) + 1
    return position_of(me, me + 1, [*[[]] * me, args["H"]], args["T"], args["P"])
