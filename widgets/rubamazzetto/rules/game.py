"""The rules of Ruba Mazzetto, as pure functions on a frozen position."""

from functools import lru_cache
from itertools import combinations
from random import Random
from typing import NamedTuple

from ..cards import NAMES, Card, Cards, fresh_deck

HAND_SIZE = 3
TABLE_SIZE = 4
MOST_PLAYERS = 6


class Rules(NamedTuple):
    sums: bool  # may one card capture several that add up to it?
    sweep: bool  # do the table's last cards go to the last player who captured?
    values: int = 10


SINGLES = Rules(sums=False, sweep=False)
SUMS = Rules(sums=True, sweep=True)


class Position(NamedTuple):
    hands: tuple[Cards, ...]
    table: Cards
    stashes: tuple[Cards, ...]  # one for each player, top card last, maybe empty
    turn: int = 0
    pile: Cards = ()  # drawn from the end
    last_taker: int | None = None

    @property
    def hand(self) -> Cards:
        return self.hands[self.turn]

    @property
    def over(self) -> bool:
        return not self.pile and not any(self.hands)


class Move(NamedTuple):
    card: int  # a place in the hand
    table: tuple[int, ...] = ()  # places on the table, ascending
    stashes: tuple[int, ...] = ()  # players, ascending

    @property
    def captures(self) -> bool:
        return bool(self.table or self.stashes)


def shuffled_game(rules: Rules, players: int, rng: Random) -> Position:
    """A game before its first deal."""
    pile = list(fresh_deck(rules.values))
    rng.shuffle(pile)
    nothing: tuple[Cards, ...] = ((),) * players
    return Position(nothing, (), nothing, pile=tuple(pile))


def dealt(position: Position) -> Position:
    """The position after a new deal into empty hands."""
    players = len(position.hands)
    drawn = position.pile[::-1]
    to_hands = HAND_SIZE * players
    used = to_hands + max(0, TABLE_SIZE - len(position.table))
    return position._replace(
        hands=tuple(drawn[player:to_hands:players] for player in range(players)),
        table=position.table + drawn[to_hands:used],
        pile=drawn[used:][::-1],
        turn=0,
    )


@lru_cache(maxsize=1 << 16)
def groups_adding_to(target: int, values: tuple[int, ...], sums: bool) -> tuple[tuple[int, ...], ...]:
    """Every group of places in `values` that adds up to `target`."""
    places = [place for place, value in enumerate(values) if value <= target]
    usable = [values[place] for place in places]
    lowest = sorted(usable)
    groups: list[tuple[int, ...]] = []
    for size in range(1, len(places) + 1 if sums else 2):
        if sum(lowest[:size]) > target:
            break
        totals = map(sum, combinations(usable, size))
        groups += [g for g, total in zip(combinations(places, size), totals, strict=True) if total == target]
    return tuple(groups)


def captures(rules: Rules, position: Position) -> list[Move]:
    """Every legal capture for the player whose turn it is: the reference that `helper` is held to."""
    size = len(position.table)
    victims = [player for player, stash in enumerate(position.stashes) if stash and player != position.turn]
    values = tuple([card[0] for card in position.table] + [position.stashes[v][-1][0] for v in victims])
    return [
        Move(card, group)
        if group[-1] < size
        else Move(card, tuple(g for g in group if g < size), tuple(victims[g - size] for g in group if g >= size))
        for card, (value, _) in enumerate(position.hand)
        for group in groups_adding_to(value, values, rules.sums)
    ]


def discards(position: Position) -> list[Move]:
    return [Move(card) for card in range(len(position.hand))]


def matched(position: Position, move: Move) -> list[Card]:
    """The face-up cards that a move claims: stash tops, then table cards."""
    return [position.stashes[p][-1] for p in move.stashes] + [position.table[t] for t in move.table]


def gain(position: Position, move: Move) -> int:
    """How many cards a move captures; a stash counts for all its cards."""
    return len(move.table) + sum(len(position.stashes[player]) for player in move.stashes)


def why_illegal(rules: Rules, position: Position, move: Move) -> str | None:
    if not 0 <= move.card < len(position.hand):
        return f"The hand has no card {move.card}: its last index is {len(position.hand) - 1}."
    if any(not 0 <= place < len(position.table) for place in move.table):
        return "The move names a table card that is not there."
    if len(set(move.table)) < len(move.table) or len(set(move.stashes)) < len(move.stashes):
        return "The move names the same index twice."
    for player in move.stashes:
        if player == position.turn:
            return f"Player {player} cannot take their own stash."
        if not (0 <= player < len(position.stashes) and position.stashes[player]):
            return f"Player {player} has no stash to steal."
    cards, played = matched(position, move), position.hand[move.card]
    if len(cards) > 1 and not rules.sums:
        return "Under these rules a card takes just one table card or one stash."
    total = sum(value for value, _ in cards)
    if cards and total != played[0]:
        if len(cards) == 1:
            return f"{NAMES[played]} cannot take {NAMES[cards[0]]}: their values differ."
        return f"{NAMES[played]} cannot take {' + '.join(map(NAMES.__getitem__, cards))}, which adds up to {total}."
    return None


def played(position: Position, move: Move) -> Position:
    """The cards just after a legal move, before the turn passes."""
    hands, table, stashes, turn, pile, last_taker = position
    hand = hands[turn]
    card = hand[move.card]
    hands = (*hands[:turn], hand[: move.card] + hand[move.card + 1 :], *hands[turn + 1 :])
    if not move.captures:
        return Position(hands, (*table, card), stashes, turn, pile, last_taker)
    piles = list(stashes)
    for victim in move.stashes:
        piles[turn] += piles[victim]
        piles[victim] = ()
    piles[turn] += (*[table[place] for place in move.table], card)
    table = tuple([kept for place, kept in enumerate(table) if place not in move.table])
    return Position(hands, table, tuple(piles), turn, pile, turn)


def next_player(position: Position) -> int | None:
    """Who plays next in this deal, skipping empty hands."""
    players = len(position.hands)
    for step in range(1, players + 1):
        player = (position.turn + step) % players
        if position.hands[player]:
            return player
    return None


def passed_on(rules: Rules, position: Position) -> Position:
    """What follows a move: the next player's turn, a new deal, or the end of the game."""
    hands, table, stashes, _, pile, taker = position
    player = next_player(position)
    if player is not None:
        return Position(hands, table, stashes, player, pile, taker)
    if pile:
        return dealt(position)
    if rules.sweep and taker is not None:
        swept = (*stashes[:taker], table + stashes[taker], *stashes[taker + 1 :])
        return position._replace(table=(), stashes=swept)
    return position


def after(rules: Rules, position: Position, move: Move) -> Position:
    return passed_on(rules, played(position, move))


def scores(position: Position) -> list[int]:
    return [sum(value for value, _ in stash) for stash in position.stashes]


def winners(position: Position) -> list[int]:
    points = scores(position)
    return [player for player, score in enumerate(points) if score == max(points)]
