"""Formulas of sizes, and what is proved of them, against Python's own integers."""

import itertools
import operator
import random

import pytest

from glasscore.dsl.ir.bounds import greatest, interval, least, never_negative
from glasscore.dsl.ir.sizes import ceil_div, evaluate, round_up, variable

VARIABLES = {"a": variable("a", 1, None), "b": variable("b", 2, 9), "c": variable("c", None, None)}
POINTS = [dict(zip("abc", each, strict=True)) for each in itertools.product((1, 2, 7, 48), (2, 5, 9), (-30, -1, 0, 4))]
STEPS = [(each, each) for each in (operator.add, operator.sub, operator.mul)] + [(least, min), (greatest, max)]


def formula(rng, depth):
    """A size, and its value at each point."""
    if depth == 0:
        name, number = rng.choice("aabbc  "), rng.randint(-5, 17)
        return VARIABLES.get(name, number), [point.get(name, number) for point in POINTS]
    first, values = formula(rng, depth - 1)
    if rng.random() < 0.3:
        step, divisor = rng.choice([operator.floordiv, operator.mod]), rng.choice([1, 2, 3, 16, -2])
        return step(first, divisor), [step(each, divisor) for each in values]
    (step, on_numbers), (second, others) = rng.choice(STEPS), formula(rng, rng.randrange(depth))
    return step(first, second), list(map(on_numbers, values, others))


def test_formulas_keep_their_values_and_no_proof_is_false():
    for seed in range(400):
        size, values = formula(random.Random(seed), 4)
        assert [evaluate(size, point) for point in POINTS] == values, seed
        assert interval(size)[0] <= min(values) <= max(values) <= interval(size)[1], seed
        assert not never_negative(size - min(values) - 1), seed
        assert not never_negative(max(values) - 1 - size), seed


a, b, _ = VARIABLES.values()


@pytest.mark.parametrize("size", [round_up(a, 16) - a, a * b - a - b + 1, 9 - b, a - a // 3 - 1, ceil_div(a, 2) - 1])
def test_what_the_passes_rely_on_is_proved(size):
    assert never_negative(size)


def test_equal_formulas_compare_equal():
    assert (a + b) * 2 - b - a == b + a
    assert (16 * a + 15) // 16 == a
