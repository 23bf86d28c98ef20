"""Kernels with their data, each beside the NumPy code that does the same."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import glasscore
from bench.measure import KERNELS

BLOCKS = 8


@dataclass(frozen=True)
class Workload:
    launch: Callable[[], object]
    numpy: Callable[[], object]
    verify: Callable[[], None]  # After both have run
    tensor_bytes: int


def add(count, dtype=np.float32, tile=4096, kernel=None, **options):
    module = glasscore.compile(KERNELS / "add.cpp", strict=True, **options)
    run = module[kernel or f"add_{np.dtype(dtype).name}"][BLOCKS]
    x, y = (_random(count, seed).astype(dtype, copy=False) for seed in (1, 2))
    z, expected = np.ones_like(x), np.empty_like(x)
    return Workload(
        launch=lambda: run(x, y, z, count, tile, outputs=[z]),
        numpy=lambda: np.add(x, y, out=expected),
        verify=lambda: _require(np.array_equal(z, expected)),
        tensor_bytes=3 * x.nbytes,
    )


def softmax(rows, columns, launch=None):
    """`launch(x, y)` stands in for the hand-written kernel."""
    run = glasscore.compile(KERNELS / "softmax.cpp", strict=True).softmax_rows[BLOCKS]
    x = _random(rows * columns, 1).reshape(rows, columns)
    y, expected = np.ones_like(x), np.empty_like(x)

    def numpy():
        np.subtract(x, x.max(axis=1, keepdims=True), out=expected)
        np.exp(expected, out=expected)
        np.divide(expected, expected.sum(axis=1, keepdims=True), out=expected)

    return Workload(
        launch=lambda: launch(x, y) if launch else run(x, y, rows, columns, outputs=[y]),
        numpy=numpy,
        verify=lambda: _require(np.allclose(y, expected, rtol=1e-5, atol=0)),
        tensor_bytes=2 * x.nbytes,
    )


def _random(count, seed):
    return np.random.default_rng(seed).random(count, np.float32)


def _require(right):
    if not right:
        raise AssertionError("the kernel's result differs from NumPy's")
