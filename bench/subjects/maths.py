"""High-level maths functions, with every check on."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import glasscore
from bench.measure import KERNELS, Row, side_by_side
from bench.workloads import BLOCKS

COUNT = 256**3
Floats = NDArray[np.float32]


def sigmoid(x: Floats, out: Floats) -> None:
    np.negative(x, out=out)
    np.exp(out, out=out)
    np.add(out, 1, out=out)
    np.reciprocal(out, out=out)


def against_numpy(kernel: str, function: Callable[[Floats, Floats], object]) -> tuple[float, float]:
    run = glasscore.compile(KERNELS / "maths.cpp", strict=True)[kernel][BLOCKS]
    x = np.random.default_rng(1).standard_normal(COUNT, np.float32)
    y, expected = np.ones_like(x), np.empty_like(x)
    times: tuple[float, float] = side_by_side(lambda: run(x, y, COUNT, outputs=[y]), lambda: function(x, expected))
    np.testing.assert_allclose(y, expected, rtol=0, atol=1e-6)
    return times


ROWS = [
    Row("Sigmoid float32, tiles of 4096", "NumPy, in place", 1.5, lambda: against_numpy("map_sigmoid", sigmoid)),
    Row("Sin float32, tiles of 4096", "np.sin", 6, lambda: against_numpy("map_sin", np.sin)),
]
