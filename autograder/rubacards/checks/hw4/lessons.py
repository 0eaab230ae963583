"""HW4's predictions, warm-ups, stretch task and bug hunt."""

from collections.abc import Callable
from typing import Any

from rubaengine import Guide, Hunt, Lessons, Prediction, WarmUp
from rubamazzetto.cards import fresh_deck
from rubamazzetto.cards.pictures import CARD_TILES
from rubamazzetto.rules.game import MOST_PLAYERS, Position, dealt

PREDICTIONS = {
    "top value": Prediction(
        2,
        "Read it from left to right: player 2's stash, then its last card, 2♦, and then that card's value.",
        [
            (4, "That is the first card of the list, at the bottom of the stash. The index -1 means the last."),
            ((2, "diamonds"), "That is the top card itself. The last [0] takes one part of it."),
            ("diamonds", "That is part [1] of the card. Part [0] is its value."),
            (6, "That is player 0's stash. In a dictionary, [2] means the key 2, wherever it stands."),
        ],
        "Take one pair of brackets at a time, from the left.",
    ),
    "mutation": Prediction(
        "append",
        "append changes the caller's own list. The other function makes a new list, which the caller never sees.",
        [
            ("plus", "+ builds a new list, and = only moves the function's own name to it."),
            ("both", "One of them builds a new list, and only moves its own name to that. Which?"),
            ("neither", "A function is handed the caller's own list, not a copy. So a method can change it."),
        ],
        'Choose one of "plus", "append", "both" and "neither".',
        'one of "plus", "append", "both" and "neither", with the quotes',
    ),
    "try": Prediction(
        3,
        "Two cards are drawn. The third pop fails, and Python leaves the whole try block, loop and all.",
        [
            (5, "The loop does not go on after the error. Python leaves the whole try block."),
            (2, "Those are the two cards. The except block prints a line too."),
            (6, "There are only two cards to draw, and the first error ends the loop."),
            (1, "What was done before the error stays done. Those lines were printed."),
            (4, "The pop fails before print is called, so the third attempt prints nothing."),
        ],
        "Follow the loop a turn at a time. What happens when the pile is empty?",
    ),
    "steal": Prediction(
        (1, 5),
        "H[1] is 2♣, which matches the 2♦ on top of player 2's stash, and len(T) + 2 is 5.",
        [
            ((1, 2), "2 is what a human would type. For the computer, the stashes come after the table's cards."),
            ((1, 3), "That would be player 0's stash. Add the player's own number to len(T)."),
            ((1, 4), "The table has three cards, so the stashes start at 3. This one is player 2's."),
            ((2, 5), "c is the card's index in the hand, counted from 0. It is not its value."),
            ((0, None), "There is a match. Look at the last card of the stash, which is its top."),
            ((1, None), "There is a match. Look at the last card of the stash, which is its top."),
        ],
        "Which card of the hand matches something? Then use the table above.",
        "a pair, like (0, 1)",
    ),
    "keys": Prediction(
        [0],
        "pop took the key 1 away, and the key 0 was added. The 5♠ went on last, so it is on top.",
        [
            ([0, 1], "pop does not leave an empty list behind. It removes the key too."),
            ([1, 0], "pop does not leave an empty list behind. It removes the key too."),
            ([1], "The key 1 is popped. Which key does the if add?"),
            ([], "The key 1 goes, but the if adds another."),
        ],
        "Go through the lines one by one. Which remove a key, and which add one?",
        "a list of keys, like [3, 4]",
    ),
}

_SEVEN, _TWO, _NINE, _FOUR = (7, "spades"), (2, "hearts"), (9, "clubs"), (4, "diamonds")
WARM_UPS = {
    "humanIndex": WarmUp(
        "(N, T, t)",
        [
            (3, [_SEVEN, _TWO], 0, 3),
            (3, [_SEVEN, _TWO], 1, 4),
            (3, [_SEVEN, _TWO], 2, 0),
            (3, [_SEVEN, _TWO], 4, 2),
            (2, [], 1, 1),
            (2, [_SEVEN, _TWO, _NINE, _FOUR], 3, 5),
            (4, [_NINE], 3, 2),
        ],
        Guide(
            "There are two cases. How can you tell from t and len(T) whether t is a table card or a stash?",
            "A table card is shown with N added to its index. "
            "A stash is shown as its player's number, which is t without the len(T) that was added.",
        ),
        "Is this t a table card or a stash? The first stash is at len(T).",
    ),
    "playCard": WarmUp(
        "(hand, c, stash)",
        [
            ([_SEVEN, _TWO], 0, [_NINE], {"hand": [_TWO], "stash": [_NINE, _SEVEN]}),
            ([_SEVEN, _TWO, _FOUR], 1, [], {"hand": [_SEVEN, _FOUR], "stash": [_TWO]}),
            ([_FOUR], 0, [_TWO, _NINE], {"hand": [], "stash": [_TWO, _NINE, _FOUR]}),
        ],
        Guide(
            "hand[c] only looks at a card. Which method takes an item out of a list, and hands it to you?",
            "Pop the card at index c from the hand, and append what comes out to the stash. Return nothing.",
        ),
        "Does the card leave the hand, and is it the one at index c?",
        changes=True,
    ),
    "bestSteal": WarmUp(
        "(H, P)",
        [
            ([(7, "clubs"), (2, "clubs")], {1: [_FOUR, _SEVEN], 2: [_NINE, (3, "clubs"), _TWO]}, 2),
            ([(7, "clubs"), (2, "clubs")], {0: [_NINE, _SEVEN], 3: [(1, "clubs"), _FOUR, _TWO]}, 0),
            ([(7, "clubs")], {1: [_SEVEN, _NINE], 2: [_TWO, (7, "hearts")]}, 2),
            ([(1, "clubs"), (9, "hearts")], {0: [_TWO, (2, "clubs"), (1, "hearts")], 1: [_SEVEN, _NINE]}, 1),
            ([(1, "clubs"), (9, "hearts")], {2: [_SEVEN, _NINE], 3: [_TWO, (2, "clubs"), (1, "hearts")]}, 2),
            ([(1, "clubs"), (4, "hearts")], {1: [_TWO, _FOUR], 2: [_NINE, (1, "hearts")]}, 2),
            ([(9, "hearts")], {1: [_NINE, _TWO]}, None),
            ([_TWO], {}, None),
        ],
        Guide(
            "First add up the values in one stash.",
            "Keep the best player so far, starting with None, and their points. For each stash whose top matches "
            "some card of the hand, add up its values, and keep its player if that beats the best.",
        ),
        "Points are the values added up, not the number of cards. Can the hand steal that stash's last card?",
    ),
}


def _is_a_deal(sizes: Any) -> bool:
    is_three = isinstance(sizes, tuple | list) and len(sizes) == 3 and all(type(size) is int for size in sizes)
    return is_three and 2 <= sizes[0] <= MOST_PLAYERS and min(sizes) >= 0 and sizes[1] + sizes[2] <= len(fresh_deck())


def _dealing(spoil: Callable[[int, int, int, list[int], int], tuple[list[int], int]]) -> Callable[[Any], str]:
    """`spoil` is given the input, and the right sizes of the hands and of the table."""

    def box(sizes: Any) -> str:
        players, pile, table = sizes
        deck = fresh_deck()
        after = dealt(Position(((),) * players, deck[:table], ((),) * players, pile=deck[table : table + pile]))
        hands, table = spoil(players, pile, table, [len(hand) for hand in after.hands], len(after.table))
        return f"hands of {hands} and a table of {table}"

    return box


HUNT = Hunt(
    "three numbers, like (2, 20, 0): 2 to 6 players, the cards in D, and the cards in T, with 40 cards at most",
    _is_a_deal,
    _dealing(lambda N, D, T, hands, table: (hands, table)),
    [
        (
            _dealing(lambda N, D, T, hands, table: (hands, T + min(4, max(0, D - 3 * N)))),
            "Is the table always empty before a deal?",
            "It adds four cards, whatever the table holds.",
        ),
        (
            _dealing(lambda N, D, T, hands, table: ([min(3, max(0, D - 3 * p)) for p in range(N)], table)),
            "What if the pile runs out in the first or the second time round?",
            "It gives each player three cards at once.",
        ),
        (
            _dealing(lambda N, D, T, hands, table: (hands[:4] + [0] * (N - 4), table)),
            "Have you tried the limits of all three numbers?",
            "It deals to four players at most.",
        ),
        (
            _dealing(lambda N, D, T, hands, table: (hands, table + max(0, D - 3 * N) if T > 4 else table)),
            "Can the table hold more than a deal would put there?",
            "It tops up until the table has exactly four cards, which a larger one never does.",
        ),
    ],
)

LESSONS = Lessons(PREDICTIONS, WARM_UPS, HUNT, CARD_TILES)
