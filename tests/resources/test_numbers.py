from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from harness import compile_kernels

WIDEN, FROM_FLOAT, FROM_INT64 = range(3)
SMALL = pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])


def convert(values, to, small, how):
    result = np.zeros(values.size, to)
    compile_kernels(Path(__file__).with_name("numbers.cpp")).convert[1](
        values, result, values.size, small is np.float16, how
    )
    return result


def assert_same(got, want):
    numbers = ~np.isnan(want.astype(np.float32))
    assert got[numbers].tobytes() == want[numbers].tobytes()
    assert np.isnan(got[~numbers].astype(np.float32)).all()


@SMALL
def test_every_value_widens_exactly(dtype):
    values = np.arange(1 << 16, dtype=np.uint16).view(dtype)
    with np.errstate(all="ignore"):
        assert_same(convert(values, np.float32, dtype, WIDEN), values.astype(np.float32))


@SMALL
def test_floats_round_to_nearest_even_around_every_tie(dtype):
    with np.errstate(all="ignore"):
        exact = np.arange(1 << 16, dtype=np.uint16).view(dtype).astype(np.float64)
        ties = np.append((exact[:-1] + exact[1:]) / 2, [65520, 1e30]).astype(np.float32)
        values = np.concatenate([ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf)])
        assert_same(convert(values, dtype, dtype, FROM_FLOAT), values.astype(dtype))


def test_large_integers_round_once():
    tie = (1 << 60) + (1 << 52)
    got = convert(np.array([tie - 1, tie, tie + 1, -tie - 1]), ml_dtypes.bfloat16, ml_dtypes.bfloat16, FROM_INT64)
    above = (1 << 60) + (1 << 53)
    assert [int(value) for value in got.astype(np.float64)] == [1 << 60, 1 << 60, above, -above]
