"""The expert: deals the unseen cards in many ways, plays each to the end, and picks the move that wins most.

It plays on values alone, since suits never matter, and expects its opponents to be greedy.
"""

from collections import Counter
from functools import lru_cache
from random import Random
from typing import NamedTuple

from ..cards import fresh_deck
from ..rules.game import HAND_SIZE, TABLE_SIZE, Move, Position, Rules, captures, discards, groups_adding_to, played

Values = tuple[int, ...]
Stash = tuple[int, int, int]  # top value, cards, points
Play = tuple[int, int, Values, Values]  # cards gained, value played, players robbed, the table afterwards

NO_STASH: Stash = (0, 0, 0)
# Steals undo early gains, so thought is saved for the end. By how many deals are still to come:
SAMPLES = (48, 96, 48, 12, 6)
ROUNDS = 3  # after each, the worse half of the moves is dropped


class World(NamedTuple):
    """One guess at all the cards."""

    hands: tuple[Values, ...]
    table: Values  # ascending
    stashes: tuple[Stash, ...]
    turn: int
    pile: Values
    taker: int | None


@lru_cache(maxsize=1 << 16)
def _leftovers(table: Values, target: int, sums: bool) -> tuple[Values, ...]:
    """Each table that taking cards worth `target` can leave, the emptiest first."""
    if target == 0:
        return (table,)
    groups = groups_adding_to(target, table, sums)
    return tuple(dict.fromkeys(tuple(v for n, v in enumerate(table) if n not in group) for group in reversed(groups)))


def _captures(world: World, sums: bool, biggest_only: bool) -> list[Play]:
    hands, table, stashes, turn, _, _ = world
    raids: list[tuple[int, int, Values]] = [(0, 0, ())]
    for player, (top, size, _) in enumerate(stashes):
        if size and player != turn:
            raids += [
                (worth + top, cards + size, (*robbed, player)) for worth, cards, robbed in raids[: None if sums else 1]
            ]
    plays = []
    for value in hands[turn]:
        for worth, cards, robbed in raids:
            if worth == value or (worth < value and (sums or not worth)):
                for rest in _leftovers(table, value - worth, sums):
                    plays.append((cards + len(table) - len(rest), value, robbed, rest))
                    if biggest_only:
                        break
    return plays


def _discard(world: World, value: int) -> Play:
    return 0, value, (), tuple(sorted((*world.table, value)))


def _after(world: World, play: Play) -> World:
    hands, table, stashes, turn, pile, taker = world
    gained, value, robbed, rest = play
    hand = hands[turn]
    place = hand.index(value)
    hands = (*hands[:turn], hand[:place] + hand[place + 1 :], *hands[turn + 1 :])
    if gained:
        piles = list(stashes)
        points = piles[turn][2] + value + sum(table) - sum(rest)
        for victim in robbed:
            points += piles[victim][2]
            piles[victim] = NO_STASH
        piles[turn] = (value, piles[turn][1] + gained + 1, points)
        stashes, taker = tuple(piles), turn
    return _passed_on(hands, rest, stashes, turn, pile, taker)


def _passed_on(
    hands: tuple[Values, ...], table: Values, stashes: tuple[Stash, ...], turn: int, pile: Values, taker: int | None
) -> World:
    players = len(hands)
    for step in range(1, players + 1):
        if hands[(turn + step) % players]:
            return World(hands, table, stashes, (turn + step) % players, pile, taker)
    dealt = HAND_SIZE * players
    used = dealt + max(0, TABLE_SIZE - len(table))
    hands = tuple([pile[player:dealt:players] for player in range(players)])
    return World(hands, tuple(sorted(table + pile[dealt:used])), stashes, 0, pile[used:], taker)


def _value(world: World, me: int, rules: Rules, chance: float) -> float:
    """How the game ends for `me`: played greedily up to the last deal, where every move of mine is tried."""
    while hand := world.hands[world.turn]:
        if world.turn == me and not world.pile:
            plays = {*_captures(world, rules.sums, False), *(_discard(world, value) for value in hand)}
            best = 0.0
            for play in sorted(plays, reverse=True):
                best = max(best, _value(_after(world, play), me, rules, chance))
                if best > 1:
                    break
            return best
        options = _captures(world, rules.sums, True)
        world = _after(world, max(options) if options else _discard(world, hand[int(chance * len(hand))]))
    points = [stash[2] for stash in world.stashes]
    if rules.sweep and world.taker is not None:
        points[world.taker] += sum(world.table)
    lead = points.pop(me) - max(points)
    return (lead > 0) + (lead == 0) / 2 + 0.001 + lead / 10**6  # the lead only settles ties between moves


def _unseen(rules: Rules, position: Position) -> list[int]:
    """Worked out from the face-up cards and the player's own hand, and from nothing else."""
    seen = Counter(card[0] for cards in (position.hand, position.table, *position.stashes) for card in cards)
    return sorted((Counter(value for value, _ in fresh_deck(rules.values)) - seen).elements())


def _guess(position: Position, unseen: list[int]) -> World:
    """The world after a move, with `unseen` dealt into the places that the mover cannot see."""
    cards = iter(unseen)
    hands = tuple(
        tuple([card[0] if player == position.turn else next(cards, 1) for card in hand])
        for player, hand in enumerate(position.hands)
    )
    stashes = tuple((s[-1][0], len(s), sum(card[0] for card in s)) if s else NO_STASH for s in position.stashes)
    table, pile = tuple(sorted(card[0] for card in position.table)), tuple(cards)[: len(position.pile)]
    return _passed_on(hands, table, stashes, position.turn, pile, position.last_taker)


def expert_player(rules: Rules, position: Position, rng: Random) -> Move:
    unseen = _unseen(rules, position)
    results = {move: played(position, move) for move in (*captures(rules, position), *discards(position))}
    # Moves that differ only in suits are one move.
    moves = list({_guess(result, unseen): move for move, result in results.items()}.values())
    deals = -(-len(position.pile) // (HAND_SIZE * len(position.hands) + 1))
    totals = dict.fromkeys(moves, 0.0)
    for _ in range(ROUNDS):
        if len(moves) == 1:
            break
        for _ in range(SAMPLES[min(deals, len(SAMPLES) - 1)]):
            rng.shuffle(unseen)
            chance = rng.random()
            for move in moves:
                totals[move] += _value(_guess(results[move], unseen), position.turn, rules, chance)
        moves = sorted(moves, key=totals.__getitem__, reverse=True)[: max(2, (len(moves) + 1) // 2)]
    return moves[0]
