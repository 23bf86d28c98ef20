"""The Matmul API: its speed with every check on, and the time that its header adds to a build."""

import os
import tempfile
from unittest.mock import patch

import numpy as np

import glasscore
from bench.measure import KERNELS, Row, side_by_side

SOURCE = KERNELS / "matmul.cpp"
SIDE = 2048
BLOCKS = 24
PIECE = (256, 256)


def against_numpy():
    run = glasscore.compile(SOURCE, strict=True).matmul_half[BLOCKS]
    a, b = np.random.default_rng(0).standard_normal((2, SIDE, SIDE)).astype(np.float16)
    wide_a, wide_b = a.astype(np.float32), b.astype(np.float32)
    c, expected = np.ones((2, SIDE, SIDE), np.float32)
    times = side_by_side(
        lambda: run(a, b, c, SIDE, *PIECE, outputs=[c]), lambda: np.matmul(wide_a, wide_b, out=expected), rounds=5
    )
    np.testing.assert_allclose(c, expected, atol=2e-3)
    return times


def cold_compile():
    with tempfile.TemporaryDirectory() as folder:

        def build(source):
            with patch.dict(os.environ, GLASSCORE_CACHE_DIR=tempfile.mkdtemp(dir=folder)):
                glasscore.compile(source)

        return side_by_side(lambda: build(SOURCE), lambda: build(KERNELS / "softmax.cpp"), rounds=5)


ROWS = [
    Row("Matmul API, half, 2048^3", "float32 a @ b", 3, against_numpy),
    Row("compile a Matmul kernel, empty cache", "the same for a vector kernel", 2, cold_compile),
]
