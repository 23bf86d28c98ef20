"""The element-wise functions against double precision, with the scratch space that their host functions name."""

import math

import ml_dtypes
import numpy as np
import pytest
from maths.references import INF, NAN, REFERENCES, ROUNDED, SCALAR, assert_within, gelu, sample, sigmoid
from maths.stage import A2, A310P, FLOATS, all_scratch, elementwise, launch, scratch, unallocated

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
each_float = pytest.mark.parametrize("dtype", FLOATS)
each_chip = pytest.mark.parametrize("soc", [A2, A310P])


@pytest.fixture
def rng():
    return np.random.default_rng(4)


def check(name, x, **options):
    reference, column = REFERENCES[name], FLOATS.index(x.dtype)
    got = elementwise(name, x, scalars=[SCALAR], **options)
    saturates = options.get("soc") == A310P and x.dtype == np.float16
    exact = reference.exact(x.astype(float))
    assert_within(got, exact, reference.relative[column], reference.absolute[column], saturates)


@each_chip
@each_float
@pytest.mark.parametrize("name", REFERENCES)
def test_error_bounds(name, dtype, soc, rng):
    if (name, soc) == ("Exp", A310P):
        pytest.skip("the 310P has no Exp with a series")
    sizes = scratch(REFERENCES[name].sizer or name, dtype)
    for low, high in REFERENCES[name].ranges:
        for count, tmp in (1, sizes.least), (333, sizes.least), (1000, sizes.most), (9001, sizes.most):
            check(name, sample(rng, low, high, count, dtype), tmp=tmp, soc=soc)


@each_float
@pytest.mark.parametrize("name", REFERENCES)
def test_special_values(name, dtype):
    check(name, np.array(REFERENCES[name].special, dtype))


def test_rounding_keeps_what_is_too_large_for_an_integer():
    x = np.array([3e9, -1e30, INF, -INF, NAN], np.float32)
    for name in "Floor", "Ceil", "Round", "Trunc":
        np.testing.assert_array_equal(elementwise(name, x), x)


def test_a_short_series_is_as_rough_as_on_the_chip(rng):
    x = rng.uniform(-5, 5, 100).astype(np.float32)
    fraction = x.astype(float) - np.floor(x)
    assert_within(elementwise("ShortExp", x), np.exp(np.floor(x)) * (1 + fraction + fraction**2 / 2), 5e-7)


def check_power(got, base, exponent, soc=A2):
    base, exponent = np.asarray(base, float), np.asarray(exponent, float)
    growth = np.nan_to_num(np.abs(exponent * np.log(np.abs(base))), posinf=0)
    is_half = got.dtype == np.float16
    assert_within(got, base**exponent, is_half * ROUNDED + 2e-7 * (1 + growth), saturates=is_half and soc == A310P)


@each_chip
@each_float
def test_power(dtype, soc, rng):
    base, exponent = rng.uniform(-9, 9, (2, 1001)).astype(dtype)
    exponent[::2] = np.rint(exponent[::2])
    got = elementwise("Power", base, exponent, tmp=scratch("Power", dtype).least, soc=soc)
    check_power(got, base, exponent, soc)
    options = {"tmp": scratch("ScalarPower", dtype).least, "soc": soc}
    check_power(elementwise("PowerOfScalar", exponent, scalars=[SCALAR], **options), SCALAR, exponent, soc)
    check_power(elementwise("PowerToScalar", base, scalars=[3], **options), base, 3, soc)


@each_float
def test_power_of_special_values(dtype):
    values = np.array([0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, INF, -INF, NAN], dtype)
    base, exponent = (grid.ravel() for grid in np.meshgrid(values, values))
    check_power(elementwise("Power", base, exponent), base, exponent)


@each_chip
def test_integer_powers_wrap(soc, rng):
    base = rng.integers(-12, 13, 203, np.int32)
    for limit in 1, 10, 2**31:
        exponent = rng.integers(0, limit, base.size, np.int32)
        got = elementwise("IntegerPower", base, exponent, tmp=scratch("IntegerPower", np.int32).least, soc=soc)
        np.testing.assert_array_equal(got, base**exponent)
    np.testing.assert_array_equal(elementwise("IntegerPowerToScalar", base, scalars=[5], soc=soc), base**5)


def test_negative_integer_powers_truncate():
    base, exponent = np.array([[1, -1, -1, 2, -7, 3], [-4, -3, -2, -1, -2, 2]], np.int32)
    assert elementwise("IntegerPower", base, exponent).tolist() == [1, -1, 1, 0, 0, 9]


@each_chip
@each_float
def test_fmod(dtype, soc, rng):
    x = rng.uniform(-100, 100, 777).astype(dtype)
    y = (rng.uniform(0.5, 9, x.size) * rng.choice([-1, 1], x.size)).astype(dtype)
    got = elementwise("Fmod", x, y, tmp=scratch("Fmod", dtype).least, soc=soc)
    assert_within(got, np.fmod(x.astype(float), y), 0, 1.2e-7 * np.abs(x.astype(float)))


@each_float
def test_fmod_of_special_values(dtype):
    x, y = np.array([[3, 3, INF, NAN, 0, -6], [INF, 0, 2, 2, 5, 3]], dtype)
    np.testing.assert_array_equal(elementwise("Fmod", x, y), np.fmod(x, y))


GATES = {"SwiGLU": lambda y: y * sigmoid(SCALAR * y), "GeGLU": gelu, "ReGlu": lambda y: np.maximum(y, 0)}


@each_chip
@each_float
@pytest.mark.parametrize("name", GATES)
def test_gated_units(name, dtype, soc, rng):
    x, y = rng.uniform(-8, 8, (2, 1234)).astype(dtype)
    got = elementwise(name, x, y, scalars=[SCALAR], tmp=scratch(name, dtype).least, soc=soc)
    relative = ROUNDED if dtype == np.float16 else 4e-7
    assert_within(got, x * GATES[name](y.astype(float)), relative, 1e-7 * np.abs(x.astype(float)))


def test_reglu_of_bfloat16(rng):
    x, y = rng.uniform(-8, 8, (2, 99)).astype(ml_dtypes.bfloat16)
    np.testing.assert_array_equal(elementwise("AnyReGlu", x, y), x * np.maximum(y, y.dtype.type(0)))


@pytest.mark.parametrize(
    ("form", "dtype", "source"),
    [("Axpy", np.float16, np.float16), ("Axpy", np.float32, np.float32), ("AxpyOfHalves", np.float32, np.float16)],
)
def test_axpy_works_in_float(form, dtype, source, rng):
    x, out = rng.uniform(-8, 8, 555).astype(source), rng.uniform(-8, 8, 555).astype(dtype)
    expected = (x.astype(np.float32) * np.float32(SCALAR) + out).astype(dtype)
    launch(form, dtype, out, x, n=[x.size], scalars=[SCALAR], tmp=scratch("Axpy", dtype).least)
    np.testing.assert_array_equal(out, expected)


def test_xor(rng):
    x, y = rng.integers(-(2**15), 2**15, (2, 1001), np.int16)
    np.testing.assert_array_equal(elementwise("Xor", x, y, tmp=scratch("Xor", np.int16).least), x ^ y)


def test_forms_with_no_count_take_the_whole_source(rng):
    x, y = rng.uniform(0.5, 2, (2, 200)).astype(np.float32)
    expected = {"WholeTanh": np.tanh(x), "WholeTanhWithTmp": np.tanh(x), "WholePower": x**y}
    for form, values in (expected | {"WholeSwiGLU": x * y * sigmoid(y)}).items():
        np.testing.assert_allclose(elementwise(form, x, y, scalars=[1]), values, rtol=1e-6)


def test_calls_that_share_unallocated_space_do_not_race(rng):
    x = rng.uniform(-2, 2, 500).astype(np.float32)
    got = elementwise("TanhTwice", x, x, tmp=unallocated(256))
    np.testing.assert_allclose(got, np.tanh(np.tanh(x)), atol=5e-7)


def test_gelu_may_work_in_place(rng):
    x = rng.uniform(-4, 4, 500).astype(np.float32)
    out = x.copy()
    launch("GeluInPlace", x.dtype, out, n=[x.size], tmp=unallocated(512))
    assert_within(out, gelu(x.astype(float)), 3e-7, 1e-7)


def test_the_manuals_examples():
    x = np.array([-1.251, 1.074, -6.137, 0.0841, 5.633], np.float16)
    np.testing.assert_allclose(elementwise("FasterGeluV2", x), [-0.1411, 0.916, 0, 0.0486, 5.633], atol=1e-3)
    x = np.array([-1.83887, 3.12891, -0.620605], np.float16)
    np.testing.assert_allclose(elementwise("FasterGelu", x), [-0.0769653, 3.11328, -0.160034], rtol=2e-3)
    x = np.array([-2.56, -1.241, -0.582, 0.407, 2.55], np.float16)
    np.testing.assert_allclose(elementwise("Gelu", x), [-0.0129547, -0.133423, -0.163208, 0.267822, 2.53906], rtol=4e-3)


def test_the_factor_covers_the_most_scratch_space():
    for (name, size), (most, least, factor, extra) in all_scratch().items():
        assert least <= most, name
        assert least <= 4096, name
        assert factor == 0 or most <= factor * size * math.ceil(1000 / 128) * 128 + extra + 32, name


@each_float
def test_functions_with_no_scratch_parameter_need_none(dtype):
    for name in "Log", "Log10", "Silu", "Swish", "Arange":
        assert scratch(name, dtype).most == 0
    x = np.arange(1, 9, dtype=dtype)
    for name in "Log", "Log10", "Silu", "Swish":
        check(name, x, tmp=unallocated(0))


@pytest.mark.parametrize("name", REFERENCES)
def test_error_bounds_for_every_half(name):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    inside = np.any([(halves >= low) & (halves <= high) for low, high in REFERENCES[name].ranges], axis=0)
    for part in np.array_split(halves[inside], 3):
        check(name, part)
