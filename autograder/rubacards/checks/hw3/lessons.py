"""HW3's predictions, warm-up, stretch task and bug hunt."""

from collections.abc import Callable, Sequence

from rubaengine import Guide, Hunt, Lessons, Prediction, WarmUp
from rubamazzetto.cards import SUITS, Card, are_cards, card_names, fresh_deck
from rubamazzetto.cards.pictures import CARD_TILES

from .decks import laps

PREDICTIONS = {
    "seats": Prediction(
        ("A", 2),
        "The inner loop goes all the way through before the outer one moves on. Run the example to see the rest.",
        [
            (("B", 1), "That would be so if the row changed first. But which loop is the inner one?"),
            (("A", 1), "That is the first item. range(1, 4) starts at 1, not at 0."),
            (("B", 2), "The two loops do not move together. The outer one waits while the inner one runs."),
            (("A", 3), "That is the item at index 2, which is the third."),
        ],
        "Each item is a row and a number. Start with the first row, and follow the inner loop.",
        "a pair, like ('B', 3)",
    ),
    "pile": Prediction(
        5,
        "A slice is a new list, so taking it apart leaves the pile whole.",
        [
            (4, "That would be so if the half were a part of the pile. But a slice is a new list."),
            (1, "That is how many are left in the first half. The question is about the pile."),
            (0, "Slicing copies cards. It does not take them out of the pile."),
            (3, "That is the size of the second half. Slicing took nothing out of the pile."),
        ],
        "The pile began with five cards. Does any line change the pile itself?",
    ),
    "bits": Prediction(
        [1, 3, 4, 5, 2],
        "The fourth bit empties the second half, so 2♠ follows, and the last bit is spare.",
        [
            ([3, 1, 2, 4, 5], "You have the bits the other way round. 0 takes from the first half."),
            ([1, 3, 4, 5], "When one half is empty, the rest of the other still follows."),
            ([2, 5, 4, 3, 1], "You took cards from the back of each half. Take the front one."),
            ([1, 3, 4, 2, 5], "There are three 1s in a row, and the second half has three cards."),
            ([1, 4, 5, 2, 3], "You cut after three cards. 5 // 2 is 2, so the first half is 1♠ 2♠."),
        ],
        "Make a table like the one above, with a line for each bit.",
        "a list of the five values, like [3, 1, 2, 4, 5]",
    ),
    "while": Prediction(
        3,
        "It prints 9, 5 and 1. Then -3 is not above 0, so the loop ends.",
        [
            (4, "The condition is tested before each turn, so -3 is never printed."),
            (2, "After 9 and 5 comes 1, and 1 is still above 0."),
            (1, "An if would run once. A while goes back to its condition, again and again."),
            (9, "It does not count to 9. It takes 4 away each time."),
        ],
        "Write down the number before each turn of the loop, and test the condition each time.",
    ),
    "choices": Prediction(
        24,
        "4 × 3 × 2 is 24, and four cards have 24 orders. Each run of choices gives another, so the shuffle is fair.",
        [
            (9, "You added 4, 3 and 2. Each first choice can go with every second one, so multiply."),
            (6, "0 to 3 is four numbers, since randint includes both ends."),
            (64, "Only the first choice is among four. The range shrinks as cards are settled."),
            (256, "There are three choices, and the range shrinks with each."),
            (3, "That is how many choices are made. In how many ways can they fall, all together?"),
        ],
        "Count the numbers in each row's range, and multiply.",
    ),
    "reversed": Prediction(
        39,
        "Every pair of neighbours is backward, and forty cards have only 39 such pairs. A fresh deck has entropy 0.",
        [
            (40, "That counts the cards. How many pairs of neighbours do three cards have? And forty?"),
            (0, "That is a fresh deck. In the reversed one, which pairs are the other way round?"),
            (36, "You left out the three places where the suit changes. Those pairs are backward too."),
            (20, "The pairs overlap: a card is the neighbour of the one before it, and of the one after it."),
            (780, "That counts every two cards. Only neighbours count."),
        ],
        "Try it with three cards, and then with four.",
    ),
    "one riffle": Prediction(
        10,
        "A pair is backward only where a card of the second half is followed by one of the first: about 1 pair in 4.",
        [
            (1, "That would be so if the halves were only swapped. Here they take turns many times."),
            (20, "That is a well-mixed deck. After one riffle, each half is still in order."),
            (39, "That is a reversed deck, which is as far from mixed as a fresh one."),
        ],
        "Choose one of 1, 10, 20 and 39.",
    ),
}

_FRESH = fresh_deck(2)
WARM_UPS = {
    "addFronts": WarmUp(
        "(A, B)",
        [
            ([1, 2, 3], [10, 20], [11, 22]),
            ([5], [1, 1, 1], [6]),
            ([1, 2], [3, 4], [4, 6]),
            ([], [7], []),
            ([7], [], []),
        ],
        Guide(
            "Copy both lists, as in copyA = list(A). Pop the front of each copy once, and return a list of their sum.",
            "Start an empty list of sums. While both copies have a length above 0, pop the front of each, "
            "and append their sum. After the loop, return the sums.",
        ),
        "Does the loop stop as soon as either copy is empty, and does each turn pop from both?",
    ),
    "passes": WarmUp(
        "(D)",
        [
            ([_FRESH[n] for n in order], count)
            for order, count in [
                ((0, 4, 1, 2, 5, 6, 3, 7), 2),
                (range(8), 1),
                (range(7, -1, -1), 8),
                ((6, 0, 2, 4, 7, 1, 3, 5), 4),
                ((1, 2, 3, 4, 5, 6, 7, 0), 2),
            ]
        ],
        Guide(
            "Make a fresh deck of the same size as D. Where in D is its first card? And its second?",
            "You need one pass to begin with, and one more whenever the next card of the fresh deck "
            "stands earlier in D than the card before it did.",
        ),
        "Do you start at 1, and compare where each card of a fresh deck stands in D with the one before it?",
    ),
}


def _is_a_deck(cards: object) -> bool:
    return isinstance(cards, list) and are_cards(cards) and len(set(cards) & set(fresh_deck())) == len(cards)


def _counting(key: Callable[[Card], object], end: int | None = None) -> Callable[[Sequence[Card]], str]:
    return lambda cards: str(max(laps([key(card) for card in cards[:end]]), default=0))


_TRULY = fresh_deck().index
HUNT = Hunt(
    "a list of different cards, like [(2, 'spades'), (1, 'spades')]",
    _is_a_deck,
    _counting(_TRULY),
    [
        (_counting(_TRULY, -1), "Where in a list do loops most often slip?", "It never looks at the last pair."),
        (
            _counting(lambda c: (c[0], c[1])),
            "Try a low card of a late suit beside a high card of an early one.",
            "It looks at the values first.",
        ),
        (
            _counting(lambda c: (SUITS.index(c[1]), str(c[0]))),
            "One value is written with more digits than the rest. Put it beside a middling one.",
            "It compares values as text, so it puts 10 before 2 to 9.",
        ),
        (
            _counting(lambda c: (min(2, SUITS.index(c[1])), c[0])),
            "Have you tried the last two suits side by side, with different values?",
            "It takes clubs and diamonds for one suit.",
        ),
    ],
    card_names,
)

LESSONS = Lessons(PREDICTIONS, WARM_UPS, HUNT, CARD_TILES)
