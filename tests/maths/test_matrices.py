"""Running sums, progressions, filters and quantisers, with the least scratch space and with plenty."""

import ml_dtypes
import numpy as np
import pytest
from maths.stage import A2, A310P, AMPLE, FLOATS, launch, scratch, unallocated
from numpy.testing import assert_array_equal

BFLOAT16 = ml_dtypes.bfloat16
each_float = pytest.mark.parametrize("dtype", FLOATS)
each_chip = pytest.mark.parametrize("soc", [A2, A310P])


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def spaces(name, dtype):
    least = scratch(name, dtype).least
    return least, least + 3200, AMPLE


@each_chip
@each_float
@pytest.mark.parametrize("shape", [(1, 16), (5, 48), (37, 80), (300, 16), (2, 2064)])
@pytest.mark.parametrize(("form", "axis"), [("SumAlongRows", 1), ("SumDownColumns", 0)])
def test_running_sums_are_in_order_and_in_float(form, axis, shape, dtype, soc, rng):
    x = rng.uniform(-4, 4, shape).astype(dtype)
    sums = np.cumsum(x, axis, np.float32).astype(dtype)
    for tmp in spaces(form, dtype):
        out = np.zeros((shape[0] + 1, shape[1]), dtype)
        launch(form, dtype, out, x, n=shape, tmp=tmp, soc=soc)
        assert_array_equal(out, np.vstack([sums, sums[-1]]))


@pytest.mark.parametrize("count", [1, 7, 131, 5000])
@pytest.mark.parametrize("step", [0, 1, 3])
@pytest.mark.parametrize("dtype", [*FLOATS, np.int16, np.int32])
def test_progressions(dtype, step, count):
    out = np.zeros(count, dtype)
    launch("Arange" if dtype in FLOATS else "IntegerArange", dtype, out, n=[count], scalars=[-5, step])
    rough = dtype == np.float16 and count * step > 2048
    np.testing.assert_allclose(out, np.arange(count) * step - 5, rtol=1.5e-3 if rough else 0)


@each_chip
@each_float
@pytest.mark.parametrize("shape", [(1, 32, 32), (7, 96, 96), (5, 48, 64), (3, 272, 320)])
@pytest.mark.parametrize(
    ("form", "mask_type"), [("SelectByBytes", np.uint8), ("SelectByShorts", np.uint16), ("SelectByWords", np.int32)]
)
def test_select_by_elements(form, mask_type, shape, dtype, soc, rng):
    rows, width, mask_width = shape
    x = rng.uniform(-4, 4, (rows, width)).astype(dtype)
    mask = rng.choice([0, 0, 1, np.iinfo(mask_type).max], (rows, mask_width)).astype(mask_type)
    keeps = (mask[:, :width] == 0) != (form == "SelectByShorts")
    for tmp in spaces("Select", dtype):
        out = np.zeros_like(x)
        launch(form, dtype, out, x, mask, n=shape, scalars=[9], tmp=tmp, soc=soc)
        assert_array_equal(out, np.where(keeps, x, 9))


@each_chip
@each_float
@pytest.mark.parametrize("shape", [(3, 50, 50), (4, 48, 64), (5, 48, 6), (3, 272, 64)])
def test_dropout_infers_its_mode(shape, dtype, soc, rng):
    rows, width, mask_width = shape
    x = rng.uniform(-4, 4, (rows, width)).astype(dtype)
    in_bits = mask_width < width
    mask = rng.integers(0, 256 if in_bits else 2, (rows, mask_width), np.uint8)
    keeps = (np.unpackbits(mask, axis=1, bitorder="little") if in_bits else mask)[:, :width]
    for tmp in spaces("DropOut", dtype):
        out = np.zeros_like(x)
        launch("DropOut", dtype, out, x, mask, n=shape, scalars=[0.8], tmp=tmp, soc=soc)
        assert_array_equal(out, np.where(keeps, x, 0) * dtype(1.25))


def quantized(x, scale, offset):
    halves = x.astype(np.float16) * np.float16(scale) + np.float16(offset)
    return np.clip(np.rint(halves), -128, 127).astype(np.int8)


@each_chip
@each_float
@pytest.mark.parametrize("shape", [(1, 32), (40, 96), (300, 32), (3, 1056)])
def test_quantisation(shape, dtype, soc, rng):
    x = rng.uniform(-80, 80, shape).astype(dtype)
    scale, offset = rng.uniform(-2, 2, (2, shape[1])).astype(dtype)
    for tmp in spaces("Quant", dtype):
        options = {"scalars": [2.5, 0.9], "tmp": tmp, "soc": soc}
        out, ragged = np.zeros(shape, np.int8), np.zeros(x.size - 5, np.int8)
        launch("Quant", dtype, ragged, x, n=[ragged.size], **options)
        assert_array_equal(ragged, quantized(x, 2.5, 0.9).ravel()[:-5])
        launch("QuantByChannel", dtype, out, x, scale, offset, **options)
        assert_array_equal(out, quantized(x, scale, offset))
        launch("QuantByScales", dtype, out, x, scale, n=[x.size, shape[1]], **options)
        assert_array_equal(out, quantized(x, scale, 2.5))


@each_float
def test_quantisation_in_place(dtype, rng):
    x = rng.uniform(-80, 80, 640).astype(dtype)
    out = x.copy()
    launch("QuantInPlace", dtype, out, scalars=[2.5, 0.9], tmp=unallocated(256))
    assert_array_equal(out.view(np.int8)[: x.size], quantized(x, 2.5, 0.9))


@pytest.mark.parametrize(
    ("dtype", "soc"), [(np.float16, A2), (np.float32, A2), (BFLOAT16, A2), (np.float16, A310P), (np.float32, A310P)]
)
@pytest.mark.parametrize("shape", [(4, 8, 4), (9, 72, 72), (300, 24, 17), (2, 1048, 1041), (1, 96, 32), (1, 96, 40)])
def test_dequantisation(shape, dtype, soc, rng):
    m, n, count = shape
    per_block = 32 // np.dtype(dtype).itemsize
    if m == 1 and n % count == 0:
        m, n = n // count, count
    x = rng.integers(-(10**6), 10**6, (m, n), np.int32)
    scale = rng.uniform(-0.01, 0.01, count).astype(np.float32 if dtype == np.float16 else dtype)
    given = scale.view(np.uint32).astype(np.uint64) | np.uint64(1 << 46) if dtype == np.float16 else scale
    forms = {"Dequant": scale} | ({} if dtype == np.float16 else {"DequantByScalar": np.float32(0.003)})
    for form, factor in forms.items():
        for tmp in spaces("Dequant", np.int32):
            out = np.zeros((m, -(-n // per_block) * per_block), dtype)
            expected = out.copy()
            expected[:, :count] = x[:, :count].astype(np.float32) * factor.astype(np.float32)
            launch(form, dtype, out, x, given, n=shape, scalars=[0.003], tmp=tmp, soc=soc)
            assert_array_equal(out, expected)


@pytest.mark.parametrize(("form", "scales"), [("DequantByCount", 40), ("DequantWhole", 24)])
def test_dequantisation_with_no_shape_repeats_the_scales_over_the_source(form, scales, rng):
    x = rng.integers(-(10**6), 10**6, (5, 24), np.int32)
    scale = rng.uniform(-0.01, 0.01, scales).astype(np.float32)
    out = np.zeros(x.shape, np.float32)
    launch(form, np.float32, out, x, scale, n=[24])
    assert_array_equal(out, x.astype(np.float32) * scale[:24])


def antiquantized(x, offset, scale):
    working = np.float16 if scale.dtype == np.float16 else np.float32
    for axis in 0, 1:
        offset, scale = (np.repeat(each, x.shape[axis] // each.shape[axis], axis) for each in (offset, scale))
    return ((x.astype(working) + offset.astype(working)) * scale.astype(working)).astype(scale.dtype)


@pytest.mark.parametrize(("dtype", "soc"), [(np.float16, A2), (BFLOAT16, A2), (np.float16, A310P)])
@pytest.mark.parametrize(
    ("form", "shape", "factors"),
    [
        ("AntiQuant", (3, 96), (1, 1)),
        ("AntiQuantByColumn", (2, 64), (1, 64)),
        ("AntiQuantByColumn", (48, 160), (3, 160)),
        ("AntiQuantByRow", (5, 64), (5, 1)),
        ("AntiQuantByRow", (21, 480), (21, 3)),
        ("AntiQuantByRow", (300, 32), (300, 1)),
    ],
)
def test_antiquantisation(form, shape, factors, dtype, soc, rng):
    x = rng.integers(-128, 128, shape, np.int8)
    offset, scale = rng.uniform(-3, 3, (2, *factors)).astype(dtype)
    transposed = form == "AntiQuantByRow"
    sizer = "TransposedAntiQuant" if transposed else "AntiQuant"
    for tmp in spaces(sizer, np.float16 if dtype == np.float16 else np.float32):
        out = np.zeros(shape, dtype)
        scalars = [float(scale[0, 0]), float(offset[0, 0])]
        launch(form, dtype, out, x, offset, scale, n=[shape[transposed], *factors], scalars=scalars, tmp=tmp, soc=soc)
        assert_array_equal(out, antiquantized(x, offset, scale))


@pytest.mark.parametrize("dtype", [np.float16, BFLOAT16])
def test_antiquantisation_of_int4_with_no_offset(dtype, rng):
    x = rng.integers(-8, 8, (6, 64), np.int8)
    scale = rng.uniform(-3, 3, (2, 64)).astype(dtype)
    out = np.zeros(x.shape, dtype)
    launch("AntiQuantNibbles", dtype, out, x[:, ::2] & 15 | x[:, 1::2] << 4, scale, scale, n=[6, 2, 64])
    assert_array_equal(out, antiquantized(x, np.zeros_like(scale), scale))
