"""The adapter between the game's own types and the homeworks' N, H, T, P and indexes."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, TypeGuard

from ..cards import NAMES, Card, are_cards
from .game import SINGLES, SUMS, Move, Position, Rules, captures, matched, why_illegal

RULES = {"hw4": SINGLES, "hw5": SUMS}
PARAMETERS = {"hw4": ("H", "T", "P"), "hw5": ("i", "N", "H", "T", "P")}  # of each one's getMove
_SEQUENCES, _WHOLE = (tuple, list), {int}

Stashes = Mapping[int, Sequence[Card]]
Written = tuple[int, tuple[int, ...]]  # (c, M), with M in ascending order


def homework_of(rules: Rules) -> str:
    return "hw5" if rules.sums else "hw4"


def position_of(i: int, N: int, H: Sequence[Sequence[Card]], T: Sequence[Card], P: Stashes) -> Position:
    return Position(tuple(map(tuple, H)), tuple(T), tuple(tuple(P.get(p, ())) for p in range(N)), i)


def read_position(values: Sequence[Any]) -> tuple[Rules, Position]:
    """A position as a person gave it: HW5's (i, N, H, T, P), or HW4's (H, T, P) for a computer player."""
    match values:
        case [H, T, dict(P)] if all(type(p) is int for p in P):
            i = next(seat for seat in count(1) if seat not in P)
            N = max([i, *P]) + 1
            return SINGLES, read_position((i, N, [H if p == i else [] for p in range(N)], T, P))[1]
        case [int(i), int(N), [*H], T, dict(P)]:
            if not (0 <= i < N == len(H) and all(p in range(N) for p in P)):
                raise ValueError("H needs N hands, and i and the keys of P must be player numbers from 0 to N - 1.")
            if not all(map(are_cards, (*H, T, *P.values()))):
                raise ValueError("T, each hand in H and each stash in P must be a list of cards like (7, 'spades').")
            if not H[i]:
                raise ValueError(f"It is player {i}'s turn, but H[{i}] is empty.")
            return SUMS, position_of(i, N, H, T, P)
    raise ValueError("A position is (i, N, H, T, P) as in HW5, or (H, T, P) as in HW4.")


def stash_dict(position: Position) -> dict[int, list[Card]]:
    return {player: list(stash) for player, stash in enumerate(position.stashes) if stash}


def turn_arguments(rules: Rules, position: Position) -> dict[str, Any]:
    """What `getMove` is passed under these rules, by parameter name."""
    T, P = list(position.table), stash_dict(position)
    if rules.sums:
        return {"i": position.turn, "N": len(position.hands), "H": list(map(list, position.hands)), "T": T, "P": P}
    P.pop(position.turn, None)
    return {"H": list(position.hand), "T": T, "P": P}


def shown_indexes(position: Position, move: Move) -> list[int]:
    return [*move.stashes, *(len(position.hands) + place for place in move.table)]


def shown_move(position: Position, card: int, indexes: Sequence[int]) -> Move:
    N = len(position.hands)
    ordered = sorted(indexes)
    return Move(card, tuple(m - N for m in ordered if m >= N), tuple(m for m in ordered if m < N))


def written_move(rules: Rules, position: Position, move: Move) -> tuple[int, list[int] | int | None]:
    """A move as `getMove` returns it."""
    if rules.sums:
        return move.card, shown_indexes(position, move)
    targets = [*move.table, *(len(position.table) + player for player in move.stashes)]
    return move.card, targets[0] if targets else None


def is_sum_move(value: object) -> TypeGuard[tuple[int, Sequence[int]]]:
    """Has this the shape of HW5's `(c, M)`?"""
    if not (isinstance(value, _SEQUENCES) and len(value) == 2):
        return False
    c, M = value
    return type(c) is int and isinstance(M, _SEQUENCES) and _WHOLE.issuperset(map(type, M))


def moves_in(value: Any) -> list[Written] | None:
    """The moves in a list L, or None if it is not a list of moves."""
    if isinstance(value, list) and all(map(is_sum_move, value)):
        return [(c, tuple(sorted(M))) for c, M in value]
    return None


def read_move(rules: Rules, position: Position, value: object) -> Move | str:
    """The legal move that a `getMove` result stands for, or the reason why it is none."""
    move = _read_sum(position, value) if rules.sums else _read_single(position, value)
    return move if isinstance(move, str) else why_illegal(rules, position, move) or move


def _read_sum(position: Position, value: object) -> Move | str:
    if not is_sum_move(value):
        return "A move is a pair (c, M): an index into the hand, and a list of indexes, like (0, [1, 4])."
    card, indexes = value
    last = len(position.hands) + len(position.table) - 1
    for index in indexes:
        if not 0 <= index <= last:
            return f"There is no index {index}: here they run from 0 to {last}."
    return shown_move(position, card, indexes)


def _read_single(position: Position, value: object) -> Move | str:
    size = len(position.table)
    match value:
        case [c, None] if type(c) is int:
            return Move(c)
        case [c, t] if type(c) is int and type(t) is int:
            return Move(c, table=(t,)) if t < size else Move(c, stashes=(t - size,))
    return "A move is a pair of indexes (c, t), or (c, None) for a discard."


@lru_cache(maxsize=1024)  # worked out once for a whole class
def legal_moves(position: Position) -> dict[Written, Move]:
    return {(move.card, tuple(shown_indexes(position, move))): move for move in captures(SUMS, position)}


def described(position: Position, written: Written) -> str:
    c, M = written
    move = read_move(SUMS, position, written)
    if isinstance(move, str):
        return f"({c}, {list(M)})  {move}"
    taken = " + ".join(map(NAMES.__getitem__, matched(position, move)))
    return f"({c}, {list(M)})  " + (f"{NAMES[position.hand[c]]} takes {taken}" if M else "captures nothing")


def table_lines(position: Position) -> list[str]:
    """The two lines that `showTable` prints."""
    rows = {
        "Stash": [f"[Player {p}] {NAMES[s[-1]]} (*{len(s)})" for p, s in enumerate(position.stashes) if s],
        "Table": numbered(position.table, len(position.hands)),
    }
    return [f"{label}: {', '.join(entries)}".rstrip() for label, entries in rows.items()]


def numbered(cards: Sequence[Card], first: int = 0) -> list[str]:
    return [f"[{index}] {NAMES[card]}" for index, card in enumerate(cards, first)]


def narration(position: Position, move: Move, name: Callable[[Card], str] = NAMES.__getitem__) -> list[str]:
    """A legal move, told in the homework's words."""
    who, card = f"Player {position.turn}", name(position.hand[move.card])
    if not move.captures:
        return [f"{who} adds {card} to table"]
    return [
        f"{who} plays {card} and...",
        *(f"...takes {name(position.table[place])} from table" for place in move.table),
        *(f"...steals Player {p} stash {name(position.stashes[p][-1])}" for p in move.stashes),
    ]


def whyIllegal(move: object, i: int, N: int, H: Sequence[Sequence[Card]], T: Sequence[Card], P: Stashes) -> str:
    """The referee of HW5's `play`: why player i may not make this move, or '' if they may."""
    verdict = read_move(SUMS, position_of(i, N, H, T, P), move)
    return verdict if isinstance(verdict, str) else ""
