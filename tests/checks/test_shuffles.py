"""Every fair way to choose a place passes, and no unfair one does."""

import pytest
from support import exported, hand_in, run

LOOP = """import math, os, random, secrets
from random import getrandbits, random as fraction
{more}
def shuffle(D):
    for k in range(len(D) - 1, 0, -1):
        other = {choice}
        D[k], D[other] = D[other], D[k]
    return D
"""
REDRAWS = """def below(n):
    while True:
        drawn = random.randrange(1024)
        if drawn < 1024 - 1024 % n:
            return drawn % n"""
FROM_BITS = "def number(n):\n    return int(''.join(map(str, bits(n))), 2)"


def choosing(choice, more=""):
    return LOOP.format(choice=choice, more=more)


FAIR = {
    "fraction": choosing("int(fraction() * (k + 1))"),
    "uniform": choosing("math.floor(random.uniform(0, k + 1))"),
    "choice": choosing("random.choice(range(k + 1))"),
    "redraws": choosing("below(k + 1)", REDRAWS),
    "remainder-of-a-multiple": choosing("random.randrange(6 * (k + 1)) % (k + 1)"),
    "remainder-of-64-bits": choosing("getrandbits(64) % (k + 1)"),
    "then-a-star-import": choosing("random.randint(0, k)") + "\n\nfrom random import *\nprint(randint(1, 6))",
}
UNFAIR = {
    "remainder": choosing("random.randrange(1024) % (k + 1)"),
    "remainder-of-a-million": choosing("random.randint(0, 10**6) % (k + 1)"),
    "remainder-of-bits": choosing("getrandbits(16) % (k + 1)"),
    "remainder-of-the-given-bits": choosing("number(12) % (k + 1)", FROM_BITS),
    "remainder-of-a-fraction": choosing("int(fraction() * 10000) % (k + 1)"),
    "remainder-of-secrets": choosing("secrets.randbelow(5000) % (k + 1)"),
    "remainder-of-a-byte": choosing("os.urandom(1)[0] % (k + 1)"),
    "scaled": choosing("random.randrange(1000) * (k + 1) // 1000"),
    "only-small-decks": choosing("random.randint(0, min(k, 200))"),
}


@pytest.fixture(scope="module")
def scores(new_course):
    course = new_course()
    for student, source in (FAIR | UNFAIR).items():
        hand_in(course, student, "hw3", source, "hw3.py")
    run("nbgrader", "autograde", "hw3", cwd=course)
    return {student: float(row["automatic_score"]) for student, row in exported(course, "hw3").items()}


def test_a_fair_shuffle_gets_full_marks(scores):
    assert {student: scores[student] for student in FAIR} == dict.fromkeys(FAIR, 5)


def test_a_slight_bias_costs_the_edges_and_the_hidden_point(scores):
    assert {student: scores[student] for student in UNFAIR} == dict.fromkeys(UNFAIR, 3.5)
