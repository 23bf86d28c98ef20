"""Timing-only mode."""

from pathlib import Path

import numpy as np

import glasscore
from bench.measure import Row, side_by_side

SOURCE = Path(__file__).parents[2] / "tests" / "timing" / "measured_cube.cpp"


def large_matmul():
    run = glasscore.compile(SOURCE, timing_only=True).matmul_basic[24]
    arrays = [np.zeros((8192, 8192), np.float16) for _ in "abc"]
    square = np.ones((4096, 4096), np.float32)
    return side_by_side(lambda: run(*arrays, 2048), lambda: square @ square, rounds=3)


ROWS = [Row("timing only, matmul of 8192^3", "NumPy float32, 4096^3", 1, large_matmul)]
