"""HW5's predictions, warm-ups and bug hunt."""

from collections.abc import Callable, Sequence
from typing import Any

from rubaengine import Guide, Hunt, Lessons, Prediction, WarmUp
from rubamazzetto.cards.pictures import CARD_TILES
from rubamazzetto.rules.game import SUMS, Position, captures

PREDICTIONS = {
    "captures": Prediction(
        4,
        "The 10♣ can take [1, 4] or [3]. The 10♠ can do the same: (1, [1, 4]) and (1, [3]).",
        [
            (2, "That is so for one card. A move names the card too, and the hand has two tens."),
            (1, "A single card of the same value is still a capture. And the hand has two cards."),
            (3, "Whatever one ten can take, the other can too, so the number is even."),
            (6, "Only a stash's top card counts towards the sum. The cards under it do not."),
        ],
        "List the sets of the 7♠, 6♥, 10♦ and 3♦ that add up to 10. Which cards of the hand can take each?",
    ),
    "lines": Prediction(
        8,
        "Each of the three values is in or out, which makes 2 × 2 × 2. [2, 3, 5] comes first, and [] last.",
        [
            (7, "Leaving everything out is a choice too, and it prints []."),
            (6, "Each value doubles the choices. It does not add two."),
            (3, "Each call that is not a base case makes two more calls, not one."),
            (15, "That is how many calls there are. Only the base cases print."),
            (4, "A value can be out although a later one is in, as in [2, 5]."),
        ],
        "How many lines for one value? And for two?",
    ),
    "base case": Prediction(
        "v",
        "Otherwise every capture that uses the last card would be thrown away.",
        [
            ("cards", "Then the search would give up at that very call. What becomes of the capture of the 5♠?"),
            ("either", "Both are true at that call, and each ends it with a return. So only the first test counts."),
        ],
        'Choose one of "v", "cards" and "either".',
        'one of "v", "cards" and "either", with the quotes',
    ),
    "split": Prediction(
        2,
        "It gives ['1', '4']. Each word is still text, and a blank reply gives an empty list.",
        [
            (1, "split cuts the text at its spaces, so there is an item for each word."),
            (7, 'That is what split(" ") gives. Plain split() takes any run of spaces as one gap.'),
            (8, "That is the number of characters. split gives words."),
            (4, "Spaces at the ends make no words."),
        ],
        "The spaces are thrown away. How many words are left?",
    ),
}

WARM_UPS = {
    "sumFrom": WarmUp(
        "(values, j)",
        [
            ([2, 3, 5], 0, 10),
            ([2, 3, 5], 1, 8),
            ([2, 3, 5], 2, 5),
            ([2, 3, 5], 3, 0),
            ([], 0, 0),
            ([4, 4, 1, 9], 0, 18),
        ],
        Guide(
            "Start with the base case. For which j is there nothing left to add up? What is the sum then?",
            "Otherwise the sum is values[j], plus whatever sumFrom gives for the next index. Return that.",
        ),
        "What does the base case return, and is each call's result added and returned?",
        recursive=True,
    ),
    "waysTo": WarmUp(
        "(values, v, j, M, L)",
        [
            ([2, 3, 5], 5, 0, [], [], [[0, 1], [2]]),
            ([5], 5, 0, [], [], [[0]]),
            ([], 5, 0, [], [], []),
            ([7, 2], 5, 0, [], [], []),
            ([1, 1, 1], 2, 0, [], [], [[0, 1], [0, 2], [1, 2]]),
            ([9, 1, 2, 3, 6], 6, 0, [], [], [[1, 2, 3], [4]]),
        ],
        Guide(
            "Write only the three ways in which a branch of the tree ends. In just one of them is M added to L. "
            "All three return a list.",
            "After the base cases come two calls, as in tosses. In the first, values[j] is in: v is that much less, "
            "and M is a new list with j added. Keep its result as L. In the second, v and M stay as they are. "
            "Both move on to j + 1. Return what the second gives.",
        ),
        "Is v == 0 tested first? Is each call's result kept? Does M hold indexes, and go into L as one item?",
        any_order=True,
        recursive=True,
    ),
    "longest": WarmUp(
        "(lists)",
        [
            ([[1], [5, 6, 7], [8, 9]], [5, 6, 7]),
            ([[4, 4], [9]], [4, 4]),
            ([[9], [1], [2, 3]], [2, 3]),
            ([[3]], [3]),
            ([[1, 1, 1], [2], [3, 3]], [1, 1, 1]),
        ],
        Guide(
            "Before any loop, which list is the best so far?",
            "Start with the first list as the best. Go through them all, and whenever one is longer than the best, "
            "make it the best. Return the best only after the loop.",
        ),
        "Do you compare lengths, and return only after the loop?",
    ),
    "toNumbers": WarmUp(
        "(reply)",
        [
            ("1 4", [1, 4]),
            ("  12   3 ", [12, 3]),
            ("", []),
            ("-1 10", [-1, 10]),
            ("1 four", None),
            ("4.0", None),
            ("x 2", None),
        ],
        Guide(
            "Forget bad words for now. Split the reply, and append the int of each word to a new list.",
            "Then put that loop inside a try. Under except ValueError, return None. Otherwise return the list.",
        ),
        "Do you go through the reply's words, or its characters?",
    ),
    "hasRepeat": WarmUp(
        "(M)",
        [([1, 4, 1], True), ([1, 4], False), ([], False), ([3, 3], True), ([2, 5, 6, 5], True), ([0], False)],
        Guide(
            "Keep a list of the items that you have seen so far. It starts empty.",
            "For each item: if it is in that list already, return True; if not, append it. "
            "Return False only after the loop.",
        ),
        "Do you test an item before you add it, and return False only after the loop?",
    ),
}


def _is_a_search(given: Any) -> bool:
    match given:
        case [value, list(table)] if len(table) <= 10:
            return all(type(each) is int and 1 <= each <= 20 for each in (value, *table))
    return False


def _finding(is_found: Callable[[int, Sequence[int], Sequence[int]], bool]) -> Callable[[Any], str]:
    """`is_found` is given the card's value, the table's values, and the places of one true capture."""

    def box(given: Any) -> str:
        value, table = given
        position = Position((((value, "spades"),), ()), tuple((each, "hearts") for each in table), ((), ()))
        return str(sorted(list(move.table) for move in captures(SUMS, position) if is_found(value, table, move.table)))

    return box


HUNT = Hunt(
    "a card's value and a list of up to ten table values, like (5, [2, 3, 9]), all from 1 to 20",
    _is_a_search,
    _finding(lambda value, table, places: True),
    [
        (
            _finding(lambda value, table, places: len(table) - 1 not in places),
            "Which cards of the table have your captures used so far?",
            "It never takes the last card.",
        ),
        (
            _finding(lambda value, table, places: len(places) <= 3),
            "How large can a capture be?",
            "It takes three cards at most, as three nested loops would.",
        ),
        (
            _finding(lambda value, table, places: max(table[: max(places) + 1]) <= value),
            "Does the order of the table matter?",
            "It gives up at the first card that is too high.",
        ),
        (
            _finding(lambda value, table, places: all(table.index(table[place]) == place for place in places)),
            "Are the values on a table always different?",
            "It finds cards by their value, so it misses the second of two equal ones.",
        ),
    ],
)

LESSONS = Lessons(PREDICTIONS, WARM_UPS, HUNT, CARD_TILES)
