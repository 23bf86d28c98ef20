"""The hand-written Mmad kernel of the examples, with every check on."""

import numpy as np

import glasscore
from bench.measure import KERNELS, Row, side_by_side

SOURCE = KERNELS.parent.parent / "examples" / "mmad" / "mmad.asc"
SIDE = 2048
BLOCKS = 24


def against_numpy():
    run = glasscore.compile(SOURCE, strict=True).mmad_custom[BLOCKS]
    a, b = np.random.default_rng(0).standard_normal((2, SIDE, SIDE)).astype(np.float16)
    wide_a, wide_b = a.astype(np.float32), b.astype(np.float32)
    c, expected = np.ones((2, SIDE, SIDE), np.float32)
    times = side_by_side(
        lambda: run(a, b, c, SIDE, SIDE, SIDE, outputs=[c]), lambda: np.matmul(wide_a, wide_b, out=expected), rounds=5
    )
    np.testing.assert_allclose(c, expected, atol=2e-3)
    return times


ROWS = [Row("Mmad kernel, half, 2048^3", "float32 a @ b", 3, against_numpy)]
