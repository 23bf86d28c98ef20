"""A function to tune: it launches the LeakyReLU lesson's kernel, and raises if the result is wrong."""

from pathlib import Path

import numpy as np

import glasscore

SOURCE = Path(__file__).parent.parent / "leaky_relu" / "leaky_relu.asc"
x = np.random.default_rng(0).standard_normal(1 << 20, np.float32)
y = np.empty_like(x)


def trial(blocks=8, tile=2048):
    glasscore.compile(SOURCE, defines={"TILE": tile}).leaky_relu[blocks](x, y, x.size, 0.5, outputs=[y])
    np.testing.assert_array_equal(y, np.maximum(x, x / 2))
