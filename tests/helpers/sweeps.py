"""A test that is marked `sweep` tries a few of its many inputs. `make proof` sets RUBA_SWEEP, and then it tries all."""

import os
from itertools import groupby

import pytest
from samples import samples

IS_WHOLE = bool(os.environ.get("RUBA_SWEEP"))


def slow(test):
    """For a long test of a route that another test also takes. It is left to `make proof`, to keep CI short."""
    return pytest.mark.sweep(pytest.mark.skipif(not IS_WHOLE, reason="`make proof` runs it")(test))


def swept(items, every):
    return list(items)[:: 1 if IS_WHOLE else every]


def swept_samples(every):
    """At least one right and one wrong answer to each exercise."""

    def kind(sample):
        return sample.homework, sample.exercise, sample.right

    return [sample for _, group in groupby(sorted(samples(), key=kind), kind) for sample in swept(group, every)]
