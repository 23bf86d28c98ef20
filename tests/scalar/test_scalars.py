"""Scalar functions, and the scalar unit's caches."""

from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from harness import assert_marked, compile_kernels, findings_of
from hypothesis import example, given
from hypothesis import strategies as st

SOURCE = Path(__file__).with_name("scalars.asc")
NO_FLUSH, OWN_LINE, NEXT_LINE, EVERYTHING, ONLY_UB, INTRINSIC = range(6)


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(SOURCE)


@given(value=st.integers(0, 2**64 - 1))
@example(value=0)
@example(value=2**63)
@example(value=2**64 - 1)
@example(value=2**64 - 256)
def test_bit_counts(kernels, value):
    y = np.zeros(9, np.int64)
    kernels.count_bits[1](value, y, outputs=[y])
    bits = np.binary_repr(value, 64)
    ones, first_one, leading = bits.count("1"), bits[::-1].find("1"), 64 - value.bit_length()
    like_sign = -1 if ones in (0, 64) else 63 - len(bits.lstrip(bits[0]))
    assert y.tolist() == [
        64 - ones,
        ones,
        bits[::-1].find("0"),
        first_one,
        leading,
        like_sign,
        ones,
        first_one,
        leading,
    ]


def round_to_odd(value):
    """Of the halves on either side of an inexact value, the one whose last bit is set."""
    nearest = np.float16(np.clip(value, -65504, 65504))
    if float(nearest) == value or nearest.view(np.uint16) % 2:
        return nearest
    return np.nextafter(nearest, np.float16(np.inf if value > float(nearest) else -np.inf))


@given(value=st.floats(-(2.0**33), 2.0**33, width=32) | st.integers(-40, 40).map(lambda quarters: quarters / 4))
@example(value=float(np.float32(3.14159)))
@example(value=2.5)
@example(value=-2.5)
def test_conversions(kernels, value):
    integers, halves, floats = np.zeros(4, np.int32), np.zeros(1, np.float16), np.zeros(2, np.float32)
    kernels.convert[1](value, integers, halves, floats)
    rounded = [np.rint(value), np.floor(value), np.ceil(value), np.sign(value) * np.floor(abs(value) + 0.5)]
    np.testing.assert_array_equal(integers, np.clip(rounded, -(2**31), 2**31 - 1))
    assert halves[0] == round_to_odd(value)
    np.testing.assert_array_equal(floats, np.float32(np.float32(value).astype(ml_dtypes.bfloat16)))


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int32, np.uint64])
def test_uncached_accesses_may_share_a_line(kernels, dtype):
    x = np.random.default_rng(0).integers(np.iinfo(dtype).min, np.iinfo(dtype).max, 6, dtype)
    y = np.zeros_like(x)
    kernels.increment[x.size](x, y, x.itemsize, False, outputs=[y])
    np.testing.assert_array_equal(y, x + 1)


def test_cached_stores_may_not(kernels):
    x, y = np.zeros((2, 64), np.int32)
    assert_marked(findings_of(lambda: kernels.increment[6](x, y, 4, True)), SOURCE, "scalar-cache", "shared-line")


def test_uncached_reads_are_checked(kernels):
    x = np.arange(-4, 0, dtype=np.int32)
    assert kernels.read_uncached[1](x, 3).output == "-1"
    assert_marked(findings_of(lambda: kernels.read_uncached[1](x, 400)), SOURCE, "gm-out-of-bounds", "uncached")
    assert_marked(findings_of(lambda: kernels.read_uncached[1](x, 3, outputs=[x])), SOURCE, "uninitialized", "uncached")


@pytest.mark.parametrize("flush", [OWN_LINE, EVERYTHING, INTRINSIC])
def test_a_flush_shows_a_store_to_dma(kernels, flush):
    x, y = np.ones(32, np.int32), np.zeros(8, np.int32)
    kernels.store_then_load[1](x, y, flush)
    assert y.tolist() == [7] + [1] * 7


@pytest.mark.parametrize("flush", [NO_FLUSH, NEXT_LINE, ONLY_UB])
def test_a_flush_of_something_else_does_not(kernels, flush):
    x, y = np.ones(32, np.int32), np.zeros(8, np.int32)
    assert_marked(findings_of(lambda: kernels.store_then_load[1](x, y, flush)), SOURCE, "scalar-cache", "unflushed")


def test_preloads(kernels):
    y = np.ones(1, np.int64)
    kernels.preload[1](y, 7)
    assert y[0] == 0
    assert_marked(findings_of(lambda: kernels.preload[1](y, 9)), SOURCE, "bad-parameter", "preload")
