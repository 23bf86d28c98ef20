import numpy as np
import pytest
from harness import findings_of
from hypothesis import given
from hypothesis import strategies as st
from rows.stage import A2, A310P, Call, assert_close, blank, chips, floats, generators, named, padded, scratches, shapes

SOURCE = "reduce.cpp"


def pairwise(x):
    """Each row's sum, adding neighbours in the rows' own type."""
    while x.shape[1] > 1:
        x = padded(x, 0, x.shape[1] + x.shape[1] % 2)
        x = x[:, ::2] + x[:, 1::2]
    return x[:, 0]


@given(chips, floats, shapes(20000, 20000), scratches, generators)
def test_sum_adds_as_a_binary_tree(soc, dtype, shape, scratch, rng):
    x = rng.normal(0, 1, shape).astype(dtype)
    call = Call(SOURCE, soc, scratch).tile("Sum", dtype, shape[1])
    total, _ = call.run(named("sum", dtype), [blank(shape[0], dtype), padded(x)], *padded(x).shape, shape[1])
    assert np.array_equal(total, pairwise(x))


@given(chips, st.sampled_from(["float16", "float32", "mixed"]), shapes(), scratches, generators)
def test_mean(soc, form, shape, scratch, rng):
    dtype = np.float32 if form == "float32" else np.float16
    # Only a float accumulator can hold the sum of these.
    x = rng.uniform(1, 60000 if form == "mixed" else 2, shape).astype(dtype)
    call = Call(SOURCE, soc, scratch).tile("Mean", dtype, shape[1], 2 if form == "float16" else 4)
    mean, _ = call.run(f"mean_{form}", [blank(shape[0], dtype), padded(x)], *padded(x).shape, shape[1])
    assert_close(mean, x.mean(1, np.float64))


@pytest.mark.parametrize(("soc", "least", "most"), [(A2, -9, 9), (A2, 0, 999), (A2, -32768, -1), (A310P, 0, 2)])
@given(st.integers(1, 2000), scratches, generators)
def test_xor_sum_saturates(soc, least, most, count, scratch, rng):
    a, b = rng.integers(least, most, count, np.int16), rng.integers(0, 2, count, np.int16)
    call = Call(SOURCE, soc, scratch).tile("XorSum", np.int16, count)
    total, *_ = call.run("xor_sum", [blank(1, np.int16), a, b], count)
    assert total == np.clip((a ^ b).sum(), -32768, 32767)


def test_xor_sum_may_use_up_its_sources():
    call, ones = Call(SOURCE).tile("XorSum", np.int16, 32), np.ones(32, np.int16)
    arrays = [blank(1, np.int16), ones, 3 * ones]
    assert call.run("xor_sum_reusing", arrays, 32, unread=[1, 2])[0] == 64
    assert {each.code for each in findings_of(lambda: call.run("xor_sum_reusing", arrays, 32))} == {"uninitialized"}


def around_one(rng, shape):
    return rng.uniform(0.95, 1.05, shape)


def mostly(value):
    return lambda rng, shape: np.where(rng.random(shape) < 1 / max(shape), 1 - value, value)


PATTERNS = [
    ("ReduceSum", np.sum, np.float32, around_one),
    ("ReduceMean", np.mean, np.float32, around_one),
    ("ReduceProd", np.prod, np.float32, around_one),
    *[("ReduceMax", np.max, dtype, lambda rng, shape: rng.normal(-9, 2, shape)) for dtype in (np.float16, np.float32)],
    *[("ReduceMin", np.min, dtype, lambda rng, shape: rng.normal(99, 2, shape)) for dtype in (np.float16, np.float32)],
    *[("ReduceAny", np.max, dtype, mostly(0)) for dtype in (np.uint8, np.float32)],
    *[("ReduceAll", np.min, dtype, mostly(1)) for dtype in (np.uint8, np.float32)],
]


@pytest.mark.parametrize(("function", "reference", "dtype", "values"), PATTERNS)
@given(shapes(), st.sampled_from([0, 1]), st.booleans(), scratches, generators)
def test_patterns(function, reference, dtype, values, shape, axis, reuses, scratch, rng):
    x = values(rng, shape).astype(dtype)
    src = padded(x, 0 if function == "ReduceAll" else 77)
    call = Call(SOURCE, A2, scratch).tile("Pattern", dtype, *shape, 1 - axis, reuses, function == "ReduceProd")
    arrays = [blank(shape[1 - axis], dtype), src]
    result, after = call.run(named(function, dtype), arrays, *shape, axis, reuses, unread=[1] * reuses)
    np.testing.assert_allclose(result, reference(x.astype(np.float64), axis), 2e-5)
    assert np.array_equal(after, src)


def test_sum_names_rows_that_are_not_padded():
    (finding,) = findings_of(lambda: Call(SOURCE).run("sum_float32", [blank(64, np.float32)] * 2, 2, 5, 5))
    assert finding.message == "Sum: inner is 5, but must be a multiple of 8"
