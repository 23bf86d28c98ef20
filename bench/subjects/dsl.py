"""What the DSL writes, against hand-tuned kernels on the chip and against NumPy here; and how its passes scale."""

import math
import struct
from functools import partial

import numpy as np

import glasscore
from bench.measure import KERNELS, Row, side_by_side
from bench.subjects import cube
from glasscore.chips import DEFAULT_CHIP, find_chip
from glasscore.dsl.api import elementwise as dsl
from glasscore.dsl.api.compute import placeholder
from glasscore.dsl.api.products import matmul
from glasscore.dsl.api.reductions import reduce_max, reduce_mean, reduce_sum
from glasscore.dsl.compiler import compile_graph
from glasscore.dsl.runner import BuiltKernel

CHIP = find_chip(DEFAULT_CHIP)
SLOPE, CUBIC = math.sqrt(2 / math.pi), 0.044715
LARGE, SMALL = (4096, 4096), (2048, 512)


def gelu(x):
    inner = dsl.vmul(dsl.vadds(dsl.vmuls(dsl.vmul(x, x), -2 * SLOPE * CUBIC), -2 * SLOPE), x)
    return dsl.vdiv(x, dsl.vadds(dsl.vexp(inner), 1))


def softmax(x):
    weights = dsl.vexp(dsl.vsub(x, dsl.broadcast(reduce_max(x, -1, keepdims=True), x.shape)))
    return dsl.vdiv(weights, dsl.broadcast(reduce_sum(weights, -1, keepdims=True), x.shape))


def layer_norm(x, gamma, beta):
    centred = dsl.vsub(x, dsl.broadcast(reduce_mean(x, -1, keepdims=True), x.shape))
    scale = dsl.vrsqrt(dsl.vadds(reduce_mean(dsl.vmul(centred, centred), -1, keepdims=True), 1e-5))
    scaled = dsl.vmul(dsl.vmul(centred, dsl.broadcast(scale, x.shape)), dsl.broadcast(gamma, x.shape))
    return dsl.vadd(scaled, dsl.broadcast(beta, x.shape))


def generated(graph, *arrays):
    inputs = [placeholder(array.shape, array.dtype.name) for array in arrays]
    return BuiltKernel(compile_graph([*inputs, graph(*inputs)], "generated", CHIP), strict=True)


def random(shape, dtype=np.float32):
    return np.random.default_rng(0).standard_normal(shape, np.float32).astype(dtype)


def against_tuned(graph, shape):
    """The hand-written kernel is given the best of several tiles."""
    x, weights = random(shape), random((2, shape[1]))
    extra = list(weights) if graph is layer_norm else []
    ours, theirs = np.empty_like(x), np.empty_like(x)
    estimate = generated(graph, x, *extra)(x, *extra, ours).estimated_us
    run = glasscore.compile(KERNELS / "tuned.cpp")[graph.__name__][CHIP.vector_cores]
    choices = [tile // shape[1] for tile in (2048, 4096, 8192) if tile >= shape[1]]
    tilings = [struct.pack("3I", shape[0] // rows, rows, shape[1]) for rows in choices]
    best = min(run(x, theirs, tiling, *[weights] * bool(extra)).estimated_us for tiling in tilings)
    np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5)
    return estimate, best


def add_against_tuned(count):
    x, y, z = random((3, count))
    run = glasscore.compile(KERNELS / "add.cpp").add_float32[CHIP.vector_cores]
    best = min(run(x, y, z, count, tile).estimated_us for tile in (1024, 2048, 4096, 8192))
    estimate = generated(dsl.vadd, x, y)(x, y, z).estimated_us
    np.testing.assert_array_equal(z, x + y)
    return estimate, best


def matmul_against_tuned(side):
    a, b = random((2, side, side), np.float16)
    ours, theirs = np.empty((2, side, side), np.float32)
    estimate = generated(partial(matmul, dst_dtype="float32"), a, b)(a, b, ours).estimated_us
    best = glasscore.compile(cube.SOURCE).mmad_custom[CHIP.cube_cores](a, b, theirs, side, side, side).estimated_us
    np.testing.assert_allclose(ours, theirs, atol=2e-3)
    return estimate, best


def gelu_against_numpy():
    x = random(256**3)
    y, run = np.empty_like(x), generated(gelu, x)

    def unfused():
        return x / (1 + np.exp((x * x * np.float32(-2 * SLOPE * CUBIC) - np.float32(2 * SLOPE)) * x))

    times = side_by_side(lambda: run(x, y), unfused, rounds=5)
    np.testing.assert_allclose(y, unfused(), rtol=1e-5, atol=1e-6)
    return times


def compile_chain(nodes):
    x = placeholder((64, 1000), "float32")
    older, newer = x, dsl.vabs(x)
    for step in range(nodes // 2):
        older, newer = newer, dsl.vsub(dsl.vmuls(newer, 1 / (step + 2)), older)
    compile_graph([x, newer], "chain", CHIP)


def passes_scale():
    return side_by_side(lambda: compile_chain(1000), lambda: [compile_chain(100) for _ in range(10)], rounds=3)


def estimate_row(name, limit, measure, *arguments):
    return Row(f"DSL {name}, chip", "hand-tuned kernel", limit, partial(measure, *arguments), "us")


ROWS = [
    *(estimate_row(f"add {count}", 1.1, add_against_tuned, count) for count in (48 << 18, 48 << 14)),
    *(
        estimate_row(f"{graph.__name__} {shape[0]} x {shape[1]}", 1.1, against_tuned, graph, shape)
        for graph in (gelu, softmax, layer_norm)
        for shape in (LARGE, SMALL)
    ),
    *(estimate_row(f"matmul {side}^3", 1.2, matmul_against_tuned, side) for side in (2048, 512)),
    Row("DSL GELU float32, 16M", "NumPy, unfused", 1, gelu_against_numpy),
    Row("DSL passes, 1000 nodes", "ten graphs of 100", 1.2, passes_scale),
]
