import numpy as np
import pytest
from harness import findings_of
from hypothesis import given
from hypothesis import strategies as st
from rows.stage import (
    A2,
    A310P,
    Call,
    Scratch,
    aligned,
    assert_close,
    blank,
    chips,
    floats,
    generators,
    lanes,
    named,
    padded,
    scratches,
    shapes,
)

SOURCE = "softmax.cpp"
TYPES = {"float16": (np.float16, np.float16), "float32": (np.float32, np.float32), "mixed": (np.float16, np.float32)}


def scores(rng, shape, dtype):
    return (rng.normal(0, 2, shape) + rng.uniform(-50, 50, (shape[0], 1))).astype(dtype)


def reference(x):
    peak = x.astype(np.float64).max(1, keepdims=True)
    powers = np.exp(x - peak)
    return powers / powers.sum(1, keepdims=True), powers.sum(1, keepdims=True), peak


def statistic(rows, dtype):
    return blank((rows, lanes(dtype)), dtype)


def to_nz(matrix):
    return matrix.reshape(len(matrix), -1, 16).swapaxes(0, 1)


@given(chips, st.sampled_from(list(TYPES)), shapes(), scratches, generators)
def test_softmax(soc, types, shape, scratch, rng):
    (data, wide), (rows, columns) = TYPES[types], shape
    x = scores(rng, shape, data)
    src = padded(x)
    call = Call(SOURCE, soc, scratch).tile("SoftMax", wide, *src.shape)
    arrays = [blank(src.shape, data), statistic(rows, wide), statistic(rows, wide), src]
    y, total, peak, after = call.run(f"plain_{types}", arrays, *src.shape, *shape)
    for got, want in zip([y[:, :columns], total, peak], reference(x), strict=True):
        assert_close(got, want)
    assert np.array_equal(after, src)


@given(chips, floats, shapes(), scratches, generators)
def test_in_place_without_statistics(soc, dtype, shape, scratch, rng):
    x = scores(rng, shape, dtype)
    src = padded(x)
    call = Call(SOURCE, soc, scratch).tile("SoftMax", dtype, *src.shape)
    (y,) = call.run(named("in_place", dtype), [src], *src.shape, *shape)
    assert_close(y[:, : shape[1]], reference(x)[0])


@given(chips, floats, st.integers(1, 3), st.integers(1, 150), scratches, generators)
def test_nz(soc, dtype, fractals, columns, scratch, rng):
    x = scores(rng, (16 * fractals, columns), dtype)
    src = padded(x, width=aligned(columns, np.float16))
    call = Call(SOURCE, soc, scratch).tile("SoftMax", dtype, *src.shape)
    arrays = [to_nz(src) * 0, statistic(len(x), dtype), statistic(len(x), dtype), to_nz(src)]
    y, total, *_ = call.run(named("nz", dtype), arrays, *src.shape, *x.shape)
    assert_close(y.swapaxes(0, 1).reshape(src.shape)[:, :columns], reference(x)[0])
    assert_close(total, reference(x)[1])


@given(chips, floats, shapes(), scratches, generators)
def test_simple_softmax_takes_any_sum_and_maximum(soc, dtype, shape, scratch, rng):
    x = rng.normal(0, 1, shape).astype(dtype)
    total, peak = rng.uniform(1, 4, (2, shape[0], 1)).astype(dtype).repeat(lanes(dtype), 2)
    src = padded(x)
    call = Call(SOURCE, soc, scratch).tile("SoftMax", dtype, *src.shape)
    y, *_ = call.run(named("simple", dtype), [blank(src.shape, dtype), total, peak, src], *src.shape, *shape)
    assert_close(y[:, : shape[1]], np.exp(x.astype(np.float64) - peak[:, :1]) / total[:, :1])


@given(chips, floats, shapes(), st.integers(0, 100), generators)
def test_log_softmax_is_to_base_ten(soc, dtype, shape, share, rng):
    x = scores(rng, shape, dtype)
    src = padded(x)
    call = Call(SOURCE, soc, Scratch(share)).tile("LogSoftMax", dtype, *src.shape)
    arrays = [blank(src.shape, dtype), statistic(shape[0], dtype), statistic(shape[0], dtype), src]
    y, *_ = call.run(named("log", dtype), arrays, *src.shape, *shape)
    np.testing.assert_allclose(y[:, : shape[1]], np.log10(reference(x)[0]), 2e-3 if dtype == np.float16 else 1e-5, 1e-6)


FLASH_FORMS = [
    *[(soc, kernel, types) for soc in (A2, A310P) for kernel in ("flash", "flash_v2") for types in list(TYPES)[:2]],
    (A2, "flash_v2", "mixed"),
    (A2, "dense", "float16"),
    (A2, "dense", "float32"),
]


@pytest.mark.parametrize(("soc", "kernel", "types"), FLASH_FORMS)
@given(shapes(3000, 600), scratches, generators)
def test_flash_carries_a_row_across_two_calls(soc, kernel, types, shape, scratch, rng):
    (data, wide), (rows, columns) = TYPES[types], shape
    x = rng.normal(0, 2, (rows, 2 * columns)).astype(data)
    total, peak, decay = (blank((rows, 1 if kernel == "dense" else lanes(t)), t) for t in (wide, wide, data))
    function = "SoftMaxFlash" if kernel == "flash" else "SoftMaxFlashV2"
    call = Call(SOURCE, soc, scratch).tile(function, data, rows, aligned(columns, data))
    halves = []
    for update, src in enumerate(map(padded, np.hsplit(x, 2))):
        y, total, peak, decay = call.run(f"{kernel}_{types}", [src, total, peak, decay], *src.shape, *shape, update)
        halves.append(y[:, :columns].astype(np.float64))

    want, want_total, want_peak = reference(x)
    joined = np.hstack([halves[0] * decay[:, :1], halves[1]])
    assert_close(joined if kernel == "flash" else joined / want_total, want, data)
    assert_close(total, want_total)
    assert_close(peak, want_peak)
    assert (decay == decay[:, :1]).all()


def test_flash_gives_the_maximum_of_the_new_columns_alone():
    x = scores(np.random.default_rng(1), (11, 72), np.float32)
    arrays = [x, np.ones(11, np.float32), np.zeros(11, np.float32), blank(11, np.float32), blank(11, np.float32)]
    _, _, peak, _, own = Call(SOURCE, scratch_bytes=1024).run("reduce_max", arrays, 11, 72, 11, 72)
    assert np.array_equal(own, x.max(1))
    assert np.array_equal(peak, np.maximum(x.max(1), 0))


@given(chips, floats, shapes(), scratches, generators)
def test_gradients(soc, dtype, shape, scratch, rng):
    dy, y = rng.normal(1, 1, shape).astype(dtype), rng.uniform(0, 1, shape).astype(dtype)
    size = padded(y).shape
    call = Call(SOURCE, soc, scratch).tile("SoftMaxGrad", dtype, *size)
    _, dx, front = call.run(named("grad", dtype), [padded(dy), padded(y), statistic(shape[0], dtype)], *size, *shape)
    dot = (dy.astype(np.float64) * y).sum(1, keepdims=True)
    assert_close(front, dot)
    np.testing.assert_allclose(dx[:, : shape[1]], (dy - dot) * y, 2e-3 if dtype == np.float16 else 1e-5, 1e-5)


@given(chips, floats, st.lists(st.booleans(), min_size=1, max_size=40), st.integers(1, 12), st.booleans(), generators)
def test_adjust_replaces_the_rows_with_one_maximum(soc, dtype, hits, strips, nz, rng):
    lowest = np.finfo(np.float32).min
    x = rng.random((len(hits), 16 * strips)).astype(dtype)
    maxima = np.where(hits, lowest, 1).astype(np.float32)[:, None].repeat(8, 1)
    layout = to_nz if nz else np.asarray
    arrays = [layout(x), maxima, blank(1, np.int32)]
    y, _, found = Call(SOURCE, soc).run(named("adjust", dtype), arrays, *x.shape, *x.shape, lowest.view(np.uint32), nz)
    x[np.array(hits)] = 5
    assert np.array_equal(y, layout(x))
    assert found == any(hits)


def test_unwritten_padding_matters_only_where_it_is_read():
    x = scores(np.random.default_rng(2), (8, 64), np.float32)
    y, _ = Call(SOURCE).run("unwritten_padding", [x, x], 60, unwritten=[1])
    assert_close(y[:, :60], reference(x[:, :60])[0])
    findings = findings_of(lambda: Call(SOURCE).run("unwritten_padding", [x, x], 61, unwritten=[1]))
    assert [finding.code for finding in findings] == ["uninitialized"]


def test_the_shape_may_come_from_the_tensor():
    x = scores(np.random.default_rng(3), (6, 24), np.float32)
    (y,) = Call(SOURCE).run("shape_of_tensor", [x], 6, 24, 6, 19)
    assert_close(y[:, :19], reference(x[:, :19])[0])


def first_fault(call, kernel, buffers, *shape):
    finding, *_ = findings_of(lambda: call.run(kernel, [blank(size, np.float32) for size in buffers], *shape))
    return f"{finding.code}: {finding.message}"


@pytest.mark.parametrize(
    ("kernel", "buffers", "shape", "expected"),
    [
        ("plain_float32", [512, 64, 64, 512], (8, 60, 8, 60), "bad-parameter: SoftMax: srcK is 60"),
        ("plain_float32", [512, 64, 64, 512], (8, 64, 8, 65), "bad-parameter: `oriSrcK` of SoftMax is 65"),
        ("plain_float32", [512, 64, 64, 512], (0, 0, 0, 0), "bad-parameter: SoftMax: the shape is empty"),
        ("plain_float32", [512, 64, 64, 512], (2**31, 2**31, 1, 1), "bad-parameter: SoftMax: the shape gives"),
        ("plain_float32", [512, 8, 64, 512], (8, 64, 8, 64), "local-out-of-bounds: SoftMax"),
        ("basic_block", [512, 64, 64, 512], (7, 64, 7, 64), "bad-parameter: SoftMax: isBasicBlock"),
        ("scratch_on_source", [512, 512], (8, 64, 8, 64), "bad-parameter: SoftMax: sharedTmpBuffer and srcTensor"),
    ],
)
def test_misuse(kernel, buffers, shape, expected):
    assert first_fault(Call(SOURCE, scratch_bytes=4096), kernel, buffers, *shape).startswith(expected)


def test_a_kernel_that_leaves_no_ub_fails():
    whole_ub = 192 * 1024 // 4 - 512 - 16
    fault = first_fault(Call(SOURCE, scratch=Scratch(stack=True)), "in_place_float32", [512, whole_ub], 8, 64, 8, 64)
    assert fault.startswith("capacity-exceeded: SoftMax needs")


def test_the_scratch_must_be_what_the_tiling_counted_on():
    call = Call(SOURCE, scratch=Scratch(100)).tile("SoftMax", np.float32, 64, 64)
    call.scratch_bytes = 1024
    assert first_fault(call, "in_place_float32", [4096], 64, 64, 64, 64).startswith("capacity-exceeded")
