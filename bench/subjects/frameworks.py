"""What calling an operator from PyTorch costs beyond calling it from NumPy."""

from importlib.util import find_spec

import numpy as np

import glasscore
from bench.measure import Row, side_by_side
from bench.subjects.operators import CALLS, PROJECT
from glasscore.frameworks import to_torch


def from_torch():
    import torch

    affine, array = glasscore.load_operator(PROJECT, name="Affine"), np.ones(64, np.float32)
    op, tensor = to_torch(affine), torch.from_numpy(array)
    return side_by_side(
        lambda: [op(tensor, scale=2.0) for _ in range(CALLS)],
        lambda: [affine(array, scale=2.0) for _ in range(CALLS)],
    )


ROWS = [Row("small operator calls from PyTorch", "the same from NumPy", 2, from_torch)] if find_spec("torch") else []
