"""matmul, conv and pooling against NumPy."""

import numpy as np
import pytest
from dsl.dsl_bench import CHIPS, Bench, Case, program_of, whole_numbers
from dsl.layouts import conv_of, fractal_z, nc1hwc0, nz, windows_of
from tbe import dsl, tvm

from glasscore.dsl.options import Overrides


def product_case(m, k, n, dtype="float16", result="float32", flags=(False, False), batches=((), ()), overrides=None):
    a, b = whole_numbers((*batches[0], m, k), dtype, -3, 4), whole_numbers((*batches[1], k, n), dtype, -3, 4, seed=1)
    bias = whole_numbers(n, result)
    stored = [each.swapaxes(-1, -2) if flag else each for each, flag in zip((a, b), flags, strict=True)]
    expected = (a.astype(np.float64) @ b.astype(np.float64) + bias.astype(np.float64)).astype(bias.dtype)
    return Case(
        lambda x, y, z: dsl.matmul(x, y, *flags, dst_dtype=result, tensor_bias=z),
        [*stored, bias],
        expected,
        0,
        overrides,
    )


def conv_case(
    shape,
    outputs,
    size,
    stride=(1, 1),
    pads=(0, 0, 0, 0),
    dilation=(1, 1),
    residual=False,
    overrides=None,
    dtype="float16",
    groups=1,
):
    x, w = whole_numbers(shape, dtype, -2, 3), whole_numbers((outputs, shape[1] // groups, *size), dtype, -2, 3, seed=1)
    bias, lanes = whole_numbers(outputs, "float16"), 32 // x.itemsize
    sums = conv_of(x, w, bias, stride, pads, dilation, groups)
    extra = [whole_numbers(sums.shape, "float16")] * residual
    figures = {"filter": size, "stride": stride, "dilate": dilation, "pad": (pads[:2], pads[2:])}
    settings = {f"{key}_{axis}": each for key, pair in figures.items() for axis, each in zip("hw", pair, strict=True)}

    def graph(data, filters, offsets, *rest):
        result = dsl.conv(data, filters, {**settings, "bias_tensor": offsets, "res_dtype": "float16", "group": groups})
        return dsl.vrelu(dsl.vadd(result, *rest) if rest else result)

    inputs = [nc1hwc0(x, lanes), fractal_z(w, lanes, groups), bias, *extra]
    return Case(graph, inputs, np.maximum(sums + sum(extra), 0).astype(np.float16), 0, overrides)


a, b, c = whole_numbers((32, 48), "float16"), whole_numbers((48, 64), "float16"), whole_numbers((32, 64))
images = whole_numbers((2, 32, 9, 12), "float16")


tall, gains = whole_numbers((600, 48), "float16"), whole_numbers((600, 1), "float16")


def softmax(x):
    weights = dsl.vexp(dsl.vsub(x, dsl.broadcast(dsl.reduce_max(x, -1, keepdims=True), x.shape)))
    return dsl.vdiv(weights, dsl.broadcast(dsl.reduce_sum(weights, -1, keepdims=True), x.shape))


def softmax_of(logits):
    weights = np.exp(logits.astype(np.float64) - logits.max(1, keepdims=True))
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)


def epilogue(x, y, z):
    """The product is a result too, and the work on it has an index and a broadcast column."""
    sums = dsl.matmul(x, y)
    return [sums, tvm.compute(sums.shape, lambda i, j: tvm.select(j <= i, sums[i, j] + z[i, 0], 0))]


def epilogue_of(sums):
    return [sums, np.tril(sums + gains)]


def pooling_case(expected, *arguments, **options):
    wanted = nc1hwc0(expected).astype(np.float16)
    return Case(lambda x: dsl.pooling2d(x, *arguments, **options), [nc1hwc0(images)], wanted, 1e-3)


CASES = {
    "ragged": product_case(37, 53, 19, result="float16"),
    "one_row": product_case(1, 600, 300),
    "both_transposed": product_case(150, 70, 41, flags=(True, True)),
    "small_blocks": product_case(70, 1100, 50, overrides=Overrides(base_m=32, base_n=16, base_k=32, blocks=1)),
    "batched": product_case(20, 33, 17, batches=((2, 3), (3,))),
    "float32": product_case(21, 300, 35, "float32"),
    "bfloat16": product_case(21, 20, 35, "bfloat16", "bfloat16"),
    "int8": product_case(21, 75, 35, "int8", "int32", flags=(True, False)),
    "fractals": Case(lambda x, y: dsl.matmul(x, y, True, True, "FRACTAL_NZ", "FRACTAL_NZ"), [nz(a), nz(b)], nz(a @ b)),
    "gemm": Case(
        lambda x, y, z: dsl.gemm(x, y, {"alpha": 0.5, "beta": 2, "tensor_c": z, "dst_dtype": "float32"}),
        [a, b, c],
        (a @ b) * np.float32(0.5) + 2 * c,
    ),
    "reduced": Case(lambda x, y: dsl.reduce_max(dsl.matmul(dsl.vabs(x), y), 1), [a, b], (np.abs(a) @ b).max(1)),
    "conv": conv_case((2, 32, 9, 11), 48, (3, 3), pads=(1, 1, 1, 1)),
    "conv_strided": conv_case((1, 16, 40, 37), 32, (7, 7), (2, 2), (3, 3, 3, 3), residual=True),
    "conv_deep": conv_case((1, 144, 5, 5), 16, (3, 2), (1, 2), (0, 2, 1, 0), (2, 1)),
    "conv_wide": conv_case((1, 16, 3, 48), 16, (1, 1), pads=(1, 0, 0, 2), overrides=Overrides(base_m=32)),
    "conv_float32": conv_case((2, 24, 7, 18), 32, (3, 3), pads=(1, 1, 1, 1), dtype="float32"),
    "conv_groups": conv_case((2, 96, 6, 5), 48, (2, 3), groups=3),
    "softmax": Case(
        lambda x, y: softmax(dsl.matmul(x, y, dst_dtype="float32")), [a, b[:, :50]], softmax_of(a @ b[:, :50]), 1e-6
    ),
    "one_row_reduced": Case(  # Its last columns are a store as small as a flag, which another core then reads
        lambda x, y: dsl.reduce_sum(dsl.matmul(x, y, dst_dtype="float32"), 1),
        [a[:1], b[:, :56]],
        (a[:1] @ b[:, :56]).sum(1, np.float32),
        overrides=Overrides(base_n=64),
    ),
    "epilogue": Case(epilogue, [tall, b, gains], epilogue_of(tall @ b)),
    "biased_fractals": Case(
        lambda x, y, z: dsl.matmul(x, y, True, False, "FRACTAL_NZ", "FRACTAL_Z", tensor_bias=z),
        [nz(a), nz(b.T), b[0]],
        nz(a @ b + b[0]),
    ),
    "max_same": pooling_case(windows_of(images, (3, 3), (2, 2), (1, 1, 0, 1), -99).max((4, 5)), (3, 3), (2, 2), "MAX"),
    "mean_same": pooling_case(
        np.nanmean(windows_of(images, (2, 3), (1, 1), (0, 1, 1, 1), np.nan), (4, 5)), (2, 3), (1, 1), "AVG"
    ),
    "max_caffe": pooling_case(
        windows_of(images, (2, 2), (2, 2), (0, 1, 0, 0), -99).max((4, 5)), (2, 2), (2, 2), "MAX", data_mode=0
    ),
    "mean_caffe": pooling_case(
        windows_of(images, (3, 3), (1, 1), (1, 1, 1, 1)).mean((4, 5)), (3, 3), (1, 1), "AVG", pad=(1,) * 4, data_mode=0
    ),
    "global_mean": pooling_case(images.mean((2, 3), np.float64, keepdims=True), (9, 12), (1, 1), "GAP"),
}
BENCH = Bench(CASES)
WITH_AUTO_SYNC = Bench({name: CASES[name] for name in ("softmax", "conv_strided")})  # It only adds order


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize("name", CASES)
def test_function_matches_numpy(name, soc):
    launch = BENCH.check(name, soc)
    assert (launch.pipes_us.get("cube", 0) > 0) == (not name.startswith(("max", "mean", "global")))


@pytest.mark.parametrize("soc", CHIPS)
@pytest.mark.parametrize("name", WITH_AUTO_SYNC.cases)
def test_with_auto_sync(name, soc):
    WITH_AUTO_SYNC.check(name, soc, auto_sync=True)


@pytest.mark.parametrize("name", ["ragged", "conv", "fractals", "biased_fractals", "conv_float32", "conv_groups"])
def test_bias_relu_cast_and_fractals_stay_on_the_cube(name):
    assert len(program_of(CASES[name], name, "Ascend910B1").patterns) == 1


@pytest.mark.parametrize("name", ["ragged", "gemm", "reduced", "softmax", "epilogue", "conv", "conv_strided"])
def test_the_310b_takes_the_sums_straight_to_ub(name):
    program = program_of(CASES[name], name, "Ascend310B4")
    assert program.patterns[-1] in ("matmul", "conv")
    assert "CFG_ROW_MAJOR" not in program.source


@pytest.mark.parametrize("name", ["biased_fractals", "conv_strided", "conv_float32"])
def test_blocked_operands_need_no_workspace_on_the_310b(name):
    assert program_of(CASES[name], name, "Ascend310B4").workspace_bytes == 0
