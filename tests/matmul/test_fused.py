"""A Matmul together with the vector library and with waits between cores."""

import numpy as np
import pytest
from harness import findings_of
from maths.references import gelu
from matmul.stage import as_bytes, kernels, product, small_integers, tiling_of, workspace

SIDE, BLOCKS, CORES = 32, 2, 4
NONE, LIBRARY, SCALAR_FLAG, COPIED_FLAG = range(4)


def operands(count=CORES, dtype=np.float16):
    rng = np.random.default_rng(count)
    return small_integers(rng, (count, SIDE, SIDE), dtype), small_integers(rng, (SIDE, SIDE), dtype)


def launch(name, a, b, c, *more, jobs=2):
    kernel = kernels("fused.cpp", jobs=jobs)[name][BLOCKS]
    tiling = as_bytes(tiling_of(SIDE, SIDE, SIDE, (16, 32, 32)))
    return kernel(a, b, np.zeros(256, np.int32), c, workspace(1 << 16), tiling, *more, outputs=[c])


def run(name, a, b, dtype, *more, shape=None, jobs=2):
    c = np.empty(shape or a.shape, dtype)
    assert all(each.severity == "note" for each in launch(name, a, b, c, *more, jobs=jobs).findings)
    return c


def codes(name, a, b, dtype, *more, shape=None):
    return {each.code for each in findings_of(lambda: launch(name, a, b, np.empty(shape or a.shape, dtype), *more))}


def test_quantised_layers():
    a, b = operands(dtype=np.int8)
    activations = np.rint((gelu(product(a, b) / 16) * 8).astype(np.float16))
    expected = product(np.roll(activations, -1, 0), b)
    np.testing.assert_array_equal(run("quantised_layers", a, b, np.int32, True), expected)
    assert "core-race" in codes("quantised_layers", a, b, np.int32, False)


def test_pipelined_attention():
    a, b = operands(3 * CORES)
    scores = product(a, b)
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    expected = product(powers / powers.sum(-1, keepdims=True), b)
    np.testing.assert_allclose(run("pipelined_attention", a, b, np.float32, 3), expected, atol=5e-3)


def test_atomic_sums_need_a_cleared_result():
    a, b = operands()
    np.testing.assert_array_equal(run("split_depth", a, b, np.float32, True, shape=b.shape), product(a, b).sum(0))
    assert codes("split_depth", a, b, np.float32, False, shape=b.shape) >= {"uninitialized"}


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("signal", [LIBRARY, SCALAR_FLAG, COPIED_FLAG])
def test_vector_cores_hand_products_on(signal, jobs):
    a, _ = operands(1)
    shift = np.roll(np.eye(SIDE, dtype=np.float16), 1, 1)
    np.testing.assert_array_equal(run("relay", a, shift, np.float16, signal, jobs=jobs), np.roll(a, CORES, 2))


def test_a_relay_without_signals_races():
    assert "core-race" in codes("relay", *operands(1), np.float16, NONE)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("signal", [SCALAR_FLAG, COPIED_FLAG])
def test_a_cube_core_polls_and_is_polled(signal, jobs):
    a, b = operands(BLOCKS)
    c = run("polling_cube", a, b, np.float16, signal, signal, jobs=jobs)
    np.testing.assert_array_equal(c, np.maximum(product(np.maximum(a, 0), b), 0))


@pytest.mark.parametrize("signals", [(NONE, SCALAR_FLAG), (SCALAR_FLAG, NONE)])
def test_each_poll_is_needed(signals):
    assert "core-race" in codes("polling_cube", *operands(BLOCKS), np.float16, *signals)


@pytest.mark.parametrize("padded", [False, True])
def test_activations_go_from_ub_to_l1(padded):
    a, b = operands()
    np.testing.assert_array_equal(run("activations_in_l1", a, b, np.float32, padded), product(np.maximum(a, 0), b))


def test_a_kernel_may_register_twice():
    a, b = operands()
    np.testing.assert_array_equal(run("two_phases", a, b, np.float16), product(product(a, b), b).astype(np.float16))
