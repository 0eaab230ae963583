"""The chance that a fair shuffle is rejected, by calculation."""

from math import e, exp, lgamma, log, sqrt

from rubacards.checks.hw3.shuffle import (
    MOST_CARDS_BY_ORDER,
    QUARTERS,
    TOO_UNEVEN,
    fairness,
    odd_shuffles,
    watched_places,
)

ORDERS = {2: 2, 3: 6, 4: 24}


def false_alarm_bound(runs, bins):
    """A bound on P(unevenness > limit) for `runs` fair throws into `bins` equal bins.

    Let the counts be independent Poisson variables instead. Given that they add up to `runs`, which has a chance
    of at least 1 / (e * sqrt(runs)), they are the real counts, and the unevenness is the sum of one term a bin.
    Markov's inequality on exp(t * that sum) does the rest.
    """
    mean = runs / bins

    def moment(t):
        terms = (
            (n * log(mean) - mean - lgamma(n + 1), (n * log(n / mean) if n else 0) - n + mean) for n in range(runs + 1)
        )
        return sum(exp(log_chance + t * term) for log_chance, term in terms)

    return min(e * sqrt(runs) * moment(t) ** bins * exp(-t * TOO_UNEVEN[bins]) for t in (0.7, 0.8, 0.9, 0.95))


def test_a_fair_shuffle_is_rejected_less_than_once_in_ten_million():
    total = 0
    for call in (c for c in fairness(frozenset()) + odd_shuffles({"fair"}) if c.repeat > 1):
        size = len(call.args["D"])
        if size <= MOST_CARDS_BY_ORDER:
            total += false_alarm_bound(call.repeat, ORDERS[size])
        else:
            # The cards of one shuffle are drawn without replacement, which only makes their counts more even.
            total += sum(false_alarm_bound(call.repeat * len(places), QUARTERS) for places in watched_places(size))
    assert 0 < total < 1e-7
