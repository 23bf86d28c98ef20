"""What calling an operator costs beyond launching its kernel."""

from pathlib import Path

import numpy as np

import glasscore
from bench.measure import Row, side_by_side

PROJECT = Path(__file__).parents[2] / "tests" / "operators" / "sample" / "Toolbox"
CALLS = 200


def tiled_anew():
    affine, x = glasscore.load_operator(PROJECT, name="Affine"), np.ones(4096, np.float32)
    scales = iter(range(1 << 20))
    return side_by_side(
        lambda: [affine(x, scale=next(scales)) for _ in range(CALLS)],
        lambda: [affine(x, scale=-1) for _ in range(CALLS)],
    )


ROWS = [Row("small operator calls, each tiled anew", "the same call repeated", 3, tiled_anew)]
