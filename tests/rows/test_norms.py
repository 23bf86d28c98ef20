import numpy as np
import pytest
from harness import findings_of
from hypothesis import given
from hypothesis import strategies as st
from rows.stage import (
    A2,
    Call,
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

SOURCE = "norms.cpp"
EPSILON = 2**-10


def normal(rng, shape, dtype):
    return rng.normal(0.5, 1, shape).astype(dtype)


def standardized(x, axis=-1):
    x = x.astype(np.float64)
    mean, variance = x.mean(axis, keepdims=True), x.var(axis, keepdims=True)
    return (x - mean) / np.sqrt(variance + EPSILON), mean.ravel(), variance.ravel()


def operands(rng, shape, dtype, affine=None):
    return normal(rng, shape, dtype), *normal(rng, (2, shape[1]), affine or dtype)


@given(chips, floats, shapes(widest=4200), scratches, st.sampled_from([0, 3]), generators)
def test_layer_norm(soc, dtype, shape, scratch, source, rng):
    (rows, columns), (x, gamma, beta) = shape, operands(rng, shape, dtype)
    src = padded(x)
    call = Call(SOURCE, soc, scratch).tile("LayerNorm", dtype, 1, *src.shape, columns)
    arrays = [src, blank(rows, dtype), blank(rows, dtype), src, padded(gamma), padded(beta)]
    y, mean, variance, after, *_ = call.run(named("layer", dtype), arrays, source)
    want, want_mean, want_variance = standardized(x)
    assert_close(y[:, :columns], want * gamma + beta)
    assert_close(mean, want_mean)
    assert_close(variance, want_variance)
    assert np.array_equal(after, src)


def test_a_source_that_is_given_up_counts_as_unwritten():
    x, gamma, beta = operands(np.random.default_rng(1), (5, 40), np.float32)
    arrays = [x, blank(5, np.float32), blank(5, np.float32), x, gamma, beta]
    call = Call(SOURCE).tile("LayerNorm", np.float32, 1, 5, 40, 40)
    assert_close(call.run("layer_reusing", arrays, 0)[0], standardized(x)[0] * gamma + beta)
    assert [finding.code for finding in findings_of(lambda: call.run("layer_reusing", arrays, 3))] == ["uninitialized"]


@given(chips, st.sampled_from(["float16", "float32", "mixed", "bare"]), shapes(widest=4200), scratches, generators)
def test_layer_norm_with_rstd(soc, form, shape, scratch, rng):
    dtype = np.float16 if form in ("float16", "mixed") else np.float32
    (rows, columns), (x, gamma, beta) = shape, operands(rng, shape, dtype, np.float32 if form == "mixed" else dtype)
    src = padded(x)
    call = Call(SOURCE, soc, scratch).tile("LayerNormSeparate", dtype, *shape)
    arrays = [blank(src.shape, dtype), blank(rows, np.float32), blank(rows, np.float32), src, gamma, beta]
    y, mean, spread, *_ = call.run(f"separate_{form}", arrays, rows, columns, src.shape[1])
    want, want_mean, variance = standardized(x)
    assert_close(y[:, :columns], want if form == "bare" else want * gamma + beta)
    assert_close(mean, want_mean)
    assert_close(spread, variance if form == "bare" else (variance + EPSILON) ** -0.5)


@given(chips, floats, shapes(widest=4200), scratches, generators)
def test_normalize(soc, dtype, shape, scratch, rng):
    (rows, columns), (x, gamma, beta) = shape, operands(rng, shape, dtype, np.float32)
    mean, variance = rng.uniform(0.5, 2, (2, rows)).astype(np.float32)
    src = padded(x)
    call = Call(SOURCE, soc, scratch).tile("Normalize", dtype, *shape)
    arrays = [blank(src.shape, dtype), blank(rows, np.float32), mean, variance, src, gamma, beta]
    y, rstd, *_ = call.run(named("normalize", dtype), arrays, rows, columns, src.shape[1])
    want = (variance.astype(np.float64) + EPSILON) ** -0.5
    assert_close(rstd, want)
    assert_close(y[:, :columns], (x - mean[:, None]) * want[:, None] * gamma + beta)


@given(chips, floats, shapes(), scratches, generators)
def test_rms_norm(soc, dtype, shape, scratch, rng):
    x, gamma, _ = operands(rng, shape, dtype)
    call = Call(SOURCE, soc, scratch).tile("RmsNorm", dtype, 1, *padded(x).shape, 1, *shape)
    y, _ = call.run(named("rms", dtype), [padded(x), padded(gamma)])
    assert_close(y[:, : shape[1]], x / np.sqrt((x.astype(np.float64) ** 2).mean(1, keepdims=True) + EPSILON) * gamma)


@given(chips, floats, shapes(widest=2032), scratches, generators)
def test_deep_norm(soc, dtype, shape, scratch, rng):
    (rows, columns), (x, gamma, beta), gx = shape, operands(rng, shape, dtype), normal(rng, shape, dtype)
    call = Call(SOURCE, soc, scratch).tile("DeepNorm", dtype, 1, *padded(x).shape, 1, *shape)
    arrays = [padded(x), blank(rows, dtype), blank(rows, dtype), *map(padded, [x, gx, beta, gamma])]
    y, mean, variance, *_ = call.run(named("deep", dtype), arrays)
    want, want_mean, want_variance = standardized(-2.5 * x.astype(np.float64) + gx)
    assert_close(y[:, :columns], want * gamma + beta)
    assert_close(mean, want_mean)
    assert_close(variance, want_variance)


@given(chips, floats, st.integers(1, 33), st.integers(1, 12), scratches, generators)
def test_batch_norm(soc, dtype, rows, blocks, scratch, rng):
    columns = blocks * lanes(dtype)
    x, (gamma, beta) = normal(rng, (rows, columns), dtype), normal(rng, (2, rows, 1), dtype)
    call = Call(SOURCE, soc, scratch).tile("BatchNorm", dtype, rows, 2, columns // 2)
    y, mean, variance, *_ = call.run(
        named("batch", dtype), [x, blank(columns, dtype), blank(columns, dtype), gamma, beta]
    )
    want, want_mean, want_variance = standardized(x, 0)
    assert_close(y, want * gamma + beta)
    assert_close(mean, want_mean)
    assert_close(variance, want_variance)


def group_norm(call, x, groups, gamma, beta):
    statistics = blank(len(x) * groups, x.dtype)
    call.tile("GroupNorm", x.dtype, *x.shape, groups)
    return call.run(named("group", x.dtype), [x, statistics, statistics, x, gamma, beta])[:3]


@given(floats, st.tuples(*[st.integers(1, 4)] * 4), scratches, generators)
def test_group_norm(dtype, extents, scratch, rng):
    images, groups, channels, height = extents
    x = normal(rng, (images, groups * channels, height, lanes(dtype)), dtype)
    gamma, beta = normal(rng, (2, groups * channels, 1, 1), dtype)
    y, mean, variance = group_norm(Call(SOURCE, A2, scratch), x, groups, gamma, beta)
    want, want_mean, want_variance = standardized(x.reshape(images * groups, -1))
    assert_close(y, want.reshape(x.shape) * gamma + beta)
    assert_close(mean, want_mean)
    assert_close(variance, want_variance)


def test_group_norm_does_not_guess_how_ragged_planes_lie():
    x = np.ones((1, 2, 3, 3), np.float32)
    assert [finding.code for finding in findings_of(lambda: group_norm(Call(SOURCE), x, 1, x, x))] == ["unsupported"]


@given(chips, floats, shapes(4000, 3000), scratches, generators)
def test_layer_norm_grad_follows_the_manuals_formula(soc, dtype, shape, scratch, rng):
    columns, (x, gamma, _), dy = shape[1], operands(rng, shape, dtype), normal(rng, shape, dtype)
    mean, variance = rng.uniform(0.5, 2, (2, shape[0], 1)).astype(dtype)
    call = Call(SOURCE, soc, scratch).tile("LayerNormGrad", dtype, 1, *padded(x).shape, columns)
    res, pd_x, *_ = call.run(named("grad", dtype), [padded(dy), padded(x), variance, mean, padded(gamma)])

    scaled, centred = dy.astype(np.float64) * gamma, x.astype(np.float64) - mean
    rstd = (variance.astype(np.float64) + EPSILON) ** -0.5
    pd_var = (-0.5 * scaled * centred * rstd**3).sum(1, keepdims=True)
    pd_mean = (-scaled * rstd).sum(1, keepdims=True) + pd_var * (-2 * centred).mean(1, keepdims=True)
    assert_close(res[:, :columns], centred * rstd)
    want = scaled * rstd + (2 * pd_var * centred + pd_mean) / columns
    np.testing.assert_allclose(pd_x[:, :columns], want, 2e-3 if dtype == np.float16 else 1e-5, 2e-5)


@given(chips, floats, shapes(4000, 3000), scratches, generators)
def test_layer_norm_grad_beta(soc, dtype, shape, scratch, rng):
    res, dy = padded(normal(rng, (2, *shape), dtype), 0)
    call = Call(SOURCE, soc, scratch).tile("LayerNormGradBeta", dtype, 1, *dy.shape, shape[1])
    pd_gamma, pd_beta, *_ = call.run(named("grad_beta", dtype), [dy[0], dy[0], res, dy])
    assert_close(pd_gamma, (dy.astype(np.float64) * res).sum(0))
    assert_close(pd_beta, dy.sum(0, np.float64))


@given(chips, floats, st.integers(1, 700), st.integers(1, 40), scratches, st.booleans(), generators)
def test_welford_gives_the_moments_of_a_long_row(soc, dtype, length, blocks, scratch, with_counts, rng):
    x, width = normal(rng, length, dtype), min(blocks * lanes(dtype), aligned(length, dtype))
    means = squares = np.zeros(width, np.float32)
    call = Call(SOURCE, soc, scratch).tile("WelfordUpdate", dtype, 1, width)
    chunks = [x[first : first + width] for first in range(0, length, width)]
    for number, chunk in enumerate(chunks, 1):
        arrays = [blank(width, np.float32), blank(width, np.float32), means, squares, chunk]
        means, squares, *_ = call.run(named("welford_update", dtype), arrays, width, len(chunk), 1 / number)

    rounds, head = len(chunks), len(chunks[-1])
    counts = np.where(np.arange(width) < head, rounds, rounds - 1).astype(np.int32)
    para = rounds, width, rounds, head, rounds - 1, width - head, 1 / width, 1 / length
    arrays = [blank(1, np.float32), blank(1, np.float32), means, squares, counts]
    call.tile("WelfordFinalize", np.float32, width)
    mean, variance, *_ = call.run("welford_finalize", arrays, *para, with_counts or (rounds == 1 and head < width))
    np.testing.assert_allclose([mean[0], variance[0]], [x.mean(dtype=np.float64), x.var(dtype=np.float64)], 1e-5, 1e-6)


@pytest.mark.parametrize(("columns", "expected"), [(0, "the rows have no elements"), (12, "must be a multiple of 8")])
def test_a_bad_tiling_is_named(columns, expected):
    call = Call(SOURCE).tile("LayerNorm", np.float32, 1, 2, columns, columns)
    (finding,) = findings_of(lambda: call.run("layer_float32", [blank(32, np.float32)] * 6, 3))
    assert finding.code == "bad-parameter"
    assert expected in finding.message
