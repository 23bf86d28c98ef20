"""The estimates against published times on silicon."""

import statistics
from functools import cache
from itertools import combinations

import pytest
from timing.measurements import CUBE, INDICATIVE, VECTOR

ALL = VECTOR + CUBE
FAMILIES = sorted({each.family for each in ALL})


@cache
def estimate(measurement):
    return measurement.estimate()


def error(measurement):
    return abs(estimate(measurement) / measurement.silicon_us - 1)


def test_errors_are_small():
    errors = [error(each) for each in ALL]
    assert statistics.median(errors) <= 0.05
    assert sum(each <= 0.2 for each in errors) >= 0.95 * len(errors)
    assert max(errors) <= 0.5


@pytest.mark.parametrize("measurement", CUBE, ids=lambda each: f"{each.family}, {each.variant}")
def test_matmuls_are_within_15_percent(measurement):
    assert error(measurement) <= 0.15


@pytest.mark.parametrize("measurement", INDICATIVE, ids=lambda each: f"{each.family}, {each.variant}")
def test_the_310b_is_within_a_quarter(measurement):
    assert error(measurement) <= 0.25


@pytest.mark.parametrize("family", FAMILIES)
def test_variants_that_differ_are_ranked_rightly(family):
    variants = sorted((each for each in ALL if each.family == family), key=lambda each: each.silicon_us)
    for faster, slower in combinations(variants, 2):
        if slower.silicon_us > 1.15 * faster.silicon_us:
            assert estimate(faster) < estimate(slower), (faster.variant, slower.variant)
