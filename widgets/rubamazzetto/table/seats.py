"""Who sits at a game: a built-in player, or a student's function behind the guard."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from rubaengine.core.calls import Call, Outcome
from rubaengine.running.signatures import Function, bound

from ..cards import MOST_VALUES
from ..cards.trouble import MOST_STEPS, Seat, Trouble, guarded, name_of, trouble_with
from ..rules.game import MOST_PLAYERS, SUMS, Move, Position, Rules
from ..rules.homework import PARAMETERS, RULES, homework_of, read_move, turn_arguments
from .players import PLAYERS

RENUMBERED = (
    "(The function in seat 0 is called as player 1, since an i of 0 means the human. "
    "So in its calls every player's number is one higher, and the last is 0.)"
)


def distinct_names(seats: Iterable[Seat]) -> list[str]:
    """A second "greedy" becomes "greedy 2"."""
    plain = list(map(name_of, seats))
    return [name if name not in plain[:n] else f"{name} {plain[: n + 1].count(name)}" for n, name in enumerate(plain)]


def check_seats(seats: Iterable[Seat], also: Iterable[str] = ()) -> None:
    names, seats = [*also, *PLAYERS], list(seats)
    if not 2 <= len(seats) <= MOST_PLAYERS:
        raise ValueError(f"A game needs 2 to {MOST_PLAYERS} players, not {len(seats)}.")
    for seat in seats:
        if not callable(seat) and seat not in names:
            raise ValueError(f"{seat!r:.60} is not a player. Give a function, without brackets, or one of {names}.")


def _written_for(seat: Seat) -> str | None:
    """The homework whose getMove takes the arguments that this function takes, if there is just one."""
    if isinstance(seat, str):
        return None
    fitting = [name for name, parameters in PARAMETERS.items() if bound(seat, parameters, {}) is not None]
    return fitting[0] if len(fitting) == 1 else None


def wrong_rules(seat: Seat, rules: Rules) -> str:
    """Why the function cannot play by these rules, or '' if it may."""
    own, asked = _written_for(seat), homework_of(rules)
    if own is None or own == asked:
        return ""
    return (
        f"{name_of(seat)} takes ({', '.join(PARAMETERS[own])}), so it plays by rules='{own}'. "
        f"These rules are wrong for it: under rules='{asked}' it would be given ({', '.join(PARAMETERS[asked])})."
    )


def rules_for(name: str | None, seats: Sequence[Seat], K: int, default: Rules = SUMS) -> Rules:
    """The rules that were asked for or, failing that, those that the seated functions were written for."""
    if type(K) is not int or not 2 <= K <= MOST_VALUES:
        raise ValueError(f"K is the number of values in a suit, from 2 to {MOST_VALUES}.")
    if name is None:
        name = next(filter(None, map(_written_for, seats)), homework_of(default))
    if str(name).lower() not in RULES:
        raise ValueError(f"rules must be 'hw4' or 'hw5', not {name!r}.")
    rules = RULES[name.lower()]._replace(values=K)
    for seat in seats:
        if problem := wrong_rules(seat, rules):
            raise ValueError(f"{problem} Change the rules or the function.")
    return rules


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
