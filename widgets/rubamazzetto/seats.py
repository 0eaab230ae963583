"""Who sits at a game: a built-in player, or a student's function behind the guard."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from rubaengine.calls.doubles import Role
from rubaengine.calls.explain import assignments, meaning, what_happened, where
from rubaengine.calls.records import Call, Outcome
from rubaengine.calls.run import memory_limit, run_call
from rubaengine.calls.signatures import Function, signature
from rubaengine.calls.watch import Watcher

from .game import MOST_PLAYERS, MOST_VALUES, SINGLES, SUMS, Move, Position, Rules
from .homework import RULES, read_move, turn_arguments
from .players import PLAYERS

Seat = str | Function
RENUMBERED = (
    "(The function in seat 0 is called as player 1, since an i of 0 means the human. "
    "So in its calls every player's number is one higher, and the last is 0.)"
)
MOST_STEPS = 3_000_000  # for one move: about a second


class Trouble(NamedTuple):
    """Why a student's function holds up the game."""

    summary: str
    paste: str = ""
    place: str = ""
    source: str = ""
    hint: str = ""


def name_of(seat: Seat) -> str:
    return seat if isinstance(seat, str) else getattr(seat, "__name__", "function")


def check_seats(seats: Iterable[Seat], also: Iterable[str] = ()) -> None:
    names, seats = [*also, *PLAYERS], list(seats)
    if not 2 <= len(seats) <= MOST_PLAYERS:
        raise ValueError(f"A game needs 2 to {MOST_PLAYERS} players, not {len(seats)}.")
    for seat in seats:
        if not callable(seat) and seat not in names:
            raise ValueError(f"{seat!r:.60} is not a player. Give a function, without brackets, or one of {names}.")


def rules_for(name: str | None, seats: Iterable[Seat], K: int, default: Rules = SUMS) -> Rules:
    """The rules that were asked for or, failing that, those that the seated functions were written for."""
    if type(K) is not int or not 2 <= K <= MOST_VALUES:
        raise ValueError(f"K is the number of values in a suit, from 2 to {MOST_VALUES}.")
    if name is None:
        takes_three = any(len(known.parameters) == 3 for seat in seats if callable(seat) and (known := signature(seat)))
        return (SINGLES if takes_three else default)._replace(values=K)
    if str(name).lower() not in RULES:
        raise ValueError(f"rules must be 'hw4' or 'hw5', not {name!r}.")
    return RULES[name.lower()]._replace(values=K)


def _pasteable(name: str, call: Call, endless: bool) -> str:
    """Python that repeats a call in a new cell."""
    lines = assignments(call)
    if call.replies:
        lines.append(f"# Type: {', then '.join(map(repr, call.replies))}")
    elif "P" in call.args:
        lines.append(f"import random; random.seed({call.seed})")
    line = f"{name}({', '.join(call.args)})"
    return "\n".join(
        [*lines, f"# {line}  # Nothing would stop it here. Mend it before you remove the #." if endless else line]
    )


def trouble_with(function: Seat, call: Call, outcome: Outcome, problem: str = "") -> Trouble | None:
    """What went wrong with a call, if anything did. `problem` is what the caller found wrong with its result."""
    name, fault = name_of(function), outcome.fault
    if not (fault or problem):
        return None
    paste = _pasteable(name, call, bool(fault and fault.runaway))
    if fault:
        return Trouble(what_happened(name, fault), paste, where(fault), fault.source, meaning(fault))
    return Trouble(f"{name} {problem}", paste)


def move_from(function: Seat, rules: Rules, position: Position, call: Call, outcome: Outcome) -> Move | Trouble:
    move = read_move(rules, position, outcome.result)
    changed = [key for key, value in call.args.items() if outcome.args.get(key) != value]
    if changed:
        problem = f"changed its argument {changed[0]}. It must only look at the cards, and return a move."
    else:
        problem = f"returned {outcome.result!r:.200}, which is not legal. {move}" if isinstance(move, str) else ""
    trouble = trouble_with(function, call, outcome, problem)
    assert trouble or isinstance(move, Move)
    return trouble or move  # type: ignore[return-value]


def guarded(
    function: Function, call: Call, roles: Mapping[str, Role] | None = None, watcher: Watcher | None = None
) -> Outcome:
    with memory_limit():
        return run_call(function, call, roles, watcher)


def ask(function: Function, rules: Rules, position: Position, seed: int, hide: bool) -> tuple[Move | Trouble, str]:
    """A student's move, and what the function printed. With `hide` the other hands are passed as empty."""
    return ask_through(partial(guarded, function), name_of(function), rules, position, seed, hide)


def ask_through(
    run: Callable[[Call], Outcome], name: str, rules: Rules, position: Position, seed: int, hide: bool
) -> tuple[Move | Trouble, str]:
    """The same, wherever the function runs."""
    # HW5's getMove asks the human when i is 0, so the seats are numbered one further round for it.
    shift = int(rules.sums and position.turn == 0)
    hands = tuple(() if hide and p != position.turn else hand for p, hand in enumerate(position.hands))
    seen = Position(
        hands[-shift:] + hands[:-shift],
        position.table,
        position.stashes[-shift:] + position.stashes[:-shift],
        position.turn + shift,
    )
    call = Call(turn_arguments(rules, seen), seed=seed, steps=MOST_STEPS)
    outcome = run(call)
    move = move_from(name, rules, seen, call, outcome)
    if isinstance(move, Move):
        move = move._replace(stashes=tuple(sorted((p - shift) % len(hands) for p in move.stashes)))
    elif shift:
        move = move._replace(summary=f"{move.summary} {RENUMBERED}")
    return move, outcome.printed
