"""Hand-ins, each of several odd answers, and what each exercise must score however it is graded."""

from typing import NamedTuple

from samples import edited, model_answers, notebook_with
from support import HOMEWORKS, points


class Odd(NamedTuple):
    homework: str
    cells: dict
    losing: dict = {}  # noqa: RUF012 - the parts that fail, by exercise; never changed
    newer: bool = False  # is it in a syntax that only Python 3.14 accepts?

    @property
    def notebook(self):
        return notebook_with(self.homework, **self.cells)

    def scores(self, hidden):
        return {
            name: sum(
                worth
                for part, worth in points(self.homework, name).items()
                if part not in self.losing.get(name, ()) and (part != "hidden" or (hidden and name not in self.losing))
            )
            for name in HOMEWORKS[self.homework]
        }


HW4, HW5 = model_answers("hw4"), model_answers("hw5")
NUMPY_DECK = "import numpy as np\n" + edited("hw3", "createDeck", "range(1, N + 1)", "np.arange(1, N + 1).tolist()")
BITS_AS_DEFAULT = "def toss(n, draw=bits):\n    return draw(n)\n" + edited("hw3", "riffle", "= bits(", "= toss(")
OWN_BITS = "def bits(n=1):\n    return [random.randint(0, 1) for t in range(n)]"
OWN_SHOW_HAND = "def showHand(H, title):\n    print(title, *map(displayCard, H))"
CLEARING_PLAY = "import os, time\nfrom IPython.display import clear_output\n" + edited(
    "hw4", "play", "showHand(H[0])", "clear_output(); os.system('clear'); time.sleep(1); showHand(H[0], 'Yours:')"
)
CARD_PICKER = """def pickCard(prompt, L, read=input):
    return L[int(read(prompt))]
def pickMove(prompt, i, N, T, P):
    reply = input(prompt)
    return int(reply) if reply else None"""
TYPING_PLAY = (
    HW4["play"]
    .replace('pickCard("Play which card? ", H[0])', 'int(input("Card? "))')
    .replace(
        'pickMove("Match which index (blank to discard)? ", 0, N, T, P)', 'int(t) if (t := input("Match? ")) else None'
    )
)
BRUTE_FORCE = """from itertools import combinations
def ask(prompt, read=input):
    return read(prompt).split()
def pickMove(i, N, H, T, P):
    drawCards(H[i])
    while (words := ask("Card? ")) not in [[str(c)] for c in range(len(H[i]))]:
        pass
    c, worth = int(words[0]), {p: P[p][-1][0] for p in P if p != i} | {N + t: T[t][0] for t in range(len(T))}
    while True:
        legal = [[]]
        for size in range(1, len(worth) + 1):
            for M in combinations(worth, size):
                if sum(worth[m] for m in M) == H[i][c][0]:
                    legal.append(sorted(map(str, M)))
        if sorted(words := ask("Matches? ")) in legal:
            return (c, [int(word) for word in words])"""
NEWER_PICK = (
    HW5["pickMove"]
    .replace("except (ValueError, KeyError):", "except ValueError, KeyError:")
    .replace("showHand(H[i])", 'print(f"Hand: {", ".join(map(displayCard, H[i]))}")')
)

ODD = {
    "numpy-and-defaults": Odd("hw3", {"createDeck": NUMPY_DECK, "riffle": BITS_AS_DEFAULT}),
    "own-bits-and-slips": Odd(
        "hw3",
        {
            "bits": OWN_BITS,
            "riffle": edited("hw3", "riffle", "coins.pop(0)", "bits()[0]").replace("bits(len(cards))", "None"),
            "createDeck": edited("hw3", "createDeck", "N + 1", "min(N, 10) + 1"),
            "shuffle": edited("hw3", "shuffle", "randint(0, i)", "randint(0, i - 1)"),
        },
        {"createDeck": ["edges"], "shuffle": ["fair"]},
    ),
    "clears-the-screen": Odd(
        "hw4",
        {"showHand": OWN_SHOW_HAND, "play": CLEARING_PLAY, "deal": edited("hw4", "deal", "< 4", "!= 4")},
        {"deal": ["edges"]},
    ),
    "own-pickers": Odd(
        "hw4",
        {
            "pickers": CARD_PICKER,
            "play": HW4["play"].replace('pickCard("Play which card? ", H[0])', 'H[0].index(pickCard("? ", H[0]))'),
        },
    ),
    "types-and-slips": Odd("hw4", {"play": TYPING_PLAY.replace("P.pop(m)", "P[m]")}, {"play": ["steals"]}),
    "brute-force": Odd(
        "hw5",
        {"pickMove": BRUTE_FORCE, "getMove": edited("hw5", "getMove", "v < 0 or", "v < 0 or len(M) == 5 or")},
        {"helper": ["edges"]},
    ),
    "newer-python": Odd(
        "hw5",
        {"pickMove": NEWER_PICK, "getMove": edited("hw5", "getMove", "H, T, P):", "H: List, T, P) -> Move:")},
        newer=True,
    ),
}
