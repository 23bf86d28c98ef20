"""Each element-wise function in double precision, where to test it, and the error bound that the docs state."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

INF, NAN = math.inf, math.nan
SCALAR = 1.75
HALF_MAX = 65504


@dataclass(frozen=True)
class Reference:
    """The error is at most `relative * |exact| + absolute`: each pair is for half, then for float."""

    exact: Callable
    ranges: tuple[tuple[float, float], ...]
    relative: tuple[float, float]
    absolute: tuple[float, float] = (0, 0)
    special: tuple[float, ...] = (0.0, -0.0, INF, -INF, NAN)
    sizer: str = ""  # Its host functions' name, if that differs


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def gelu(x):
    return x * sigmoid(math.sqrt(8 / math.pi) * (x + 0.044715 * x**3))


def faster_gelu_v2(x):
    step = np.sign(x) * (0.5 - 0.1444 * (np.minimum(np.abs(0.7071 * x), 1.769) - 1.769) ** 2)
    return x * (step + 0.5)


@np.vectorize
def lgamma(x):
    return INF if x <= 0 and x == np.floor(x) else math.lgamma(x)


def digamma(x):
    """By reflection and a long recurrence: the poles are as in PyTorch."""
    positive = np.where(x < 0, 1 - x, x)
    far = positive + 40
    direct = np.log(far) - 1 / (2 * far) - 1 / (12 * far**2) + 1 / (120 * far**4)
    direct -= 1 / positive + sum(1 / (positive + step) for step in range(1, 40))
    return np.where(x < 0, np.where(x == np.floor(x), NAN, direct - np.pi / np.tan(np.pi * (x - np.rint(x)))), direct)


ROUNDED = 5e-4  # A float, rounded once to half
NEAR, WIDE, UNIT = (-8, 8), (-HALF_MAX, HALF_MAX), (-1, 1)
FINITE = (0.0, -0.0, NAN)
TIES = (0.0, 0.5, -0.5, 1.5, 2.5, -2.5)

REFERENCES = {
    "Sin": Reference(np.sin, (NEAR, WIDE), (ROUNDED, 0), (0, 2.5e-7)),
    "Cos": Reference(np.cos, (NEAR, WIDE), (ROUNDED, 0), (0, 2.5e-7)),
    "Tan": Reference(np.tan, (NEAR, (-100, 100)), (ROUNDED, 4e-7)),
    "Asin": Reference(np.arcsin, (UNIT,), (ROUNDED, 4e-7), special=(*FINITE, 1, -1, 0.5, 2)),
    "Acos": Reference(np.arccos, (UNIT,), (ROUNDED, 3e-7), special=(*FINITE, 1, -1, 0.5, 2)),
    "Atan": Reference(np.arctan, (NEAR, WIDE), (ROUNDED, 3e-7)),
    "Sinh": Reference(np.sinh, (NEAR, (-89, 89)), (ROUNDED, 8e-7), (2e-7, 2e-7)),
    "Cosh": Reference(np.cosh, (NEAR, (-89, 89)), (ROUNDED, 4e-7)),
    "Tanh": Reference(np.tanh, (NEAR, WIDE), (ROUNDED, 0), (2e-7, 2e-7)),
    "Asinh": Reference(np.arcsinh, (NEAR, WIDE), (ROUNDED, 4e-7), special=FINITE),
    "Acosh": Reference(np.arccosh, ((1, 2), (1, HALF_MAX)), (ROUNDED, 4e-7), special=(1, 0.5, NAN)),
    "Atanh": Reference(np.arctanh, (UNIT,), (ROUNDED, 2e-7), (2e-7, 2e-7), special=(*FINITE, 1, -1, 2)),
    "Erf": Reference(np.vectorize(math.erf), (NEAR,), (ROUNDED, 6e-7)),
    "Erfc": Reference(np.vectorize(math.erfc), ((-10, 10),), (ROUNDED, 6e-6)),
    "Lgamma": Reference(
        lgamma,
        (NEAR, (0, HALF_MAX), (-100, 0)),
        (ROUNDED, 5e-7),
        (2e-6, 2e-6),
        (0, 0.5, 1, 1.5, 2, 2.5, 3.5, -0.5, -3, INF, -INF, NAN),
    ),
    "Digamma": Reference(digamma, (NEAR, WIDE), (ROUNDED, 5e-7), (5e-6, 5e-6), (0.0, -0.0, 1, -3, INF, NAN)),
    "Exp": Reference(np.exp, (NEAR, (-87, 88)), (ROUNDED, 4e-7)),
    "Log": Reference(np.log, ((0, 2), (0, HALF_MAX)), (ROUNDED, 2e-7)),
    "Log2": Reference(np.log2, ((0, 2), (0, HALF_MAX)), (ROUNDED, 3e-7)),
    "Log10": Reference(np.log10, ((1e-7, 2), (1, HALF_MAX)), (1.3e-3, 3e-7)),
    "Floor": Reference(np.floor, (NEAR, WIDE), (0, 0), special=TIES),
    "Ceil": Reference(np.ceil, (NEAR, WIDE), (0, 0), special=TIES),
    "Round": Reference(np.rint, (NEAR, WIDE), (0, 0), special=TIES),
    "Trunc": Reference(np.trunc, (NEAR, WIDE), (0, 0), special=TIES),
    "Frac": Reference(lambda x: x - np.trunc(x), (NEAR, WIDE), (0, 0), special=TIES),
    "Sign": Reference(lambda x: np.nan_to_num(np.sign(x)), (NEAR,), (0, 0)),
    "ClampMax": Reference(lambda x: np.minimum(x, SCALAR), (NEAR,), (0, 0), sizer="Clamp"),
    "ClampMin": Reference(lambda x: np.maximum(x, SCALAR), (NEAR,), (0, 0), sizer="Clamp"),
    "Sigmoid": Reference(sigmoid, (NEAR, (-80, 80)), (1.5e-3, 3e-7), (2e-5, 0)),
    "Silu": Reference(lambda x: x * sigmoid(x), (NEAR, (-11, 80)), (1.5e-3, 3e-7), special=(*FINITE, INF)),
    "Swish": Reference(lambda x: x * sigmoid(SCALAR * x), ((-6, 80),), (5e-3, 1e-6), special=(*FINITE, INF)),
    "Gelu": Reference(gelu, (NEAR, WIDE), (2e-3, 3e-7), (3e-4, 1e-7), (*FINITE, INF)),
    "PreciseGelu": Reference(gelu, (NEAR, WIDE), (ROUNDED, 3e-7), (1e-7, 1e-7), (*FINITE, INF), "Gelu"),
    "FasterGelu": Reference(
        lambda x: x * sigmoid(1.702 * x), (NEAR, WIDE), (2e-3, 3e-7), (3e-4, 1e-7), (*FINITE, INF), "Gelu"
    ),
    "FasterGeluV2": Reference(faster_gelu_v2, (NEAR, WIDE), (2e-3, 3e-7), (3e-4, 1e-7), (*FINITE, INF), "Gelu"),
}


def sample(rng, low, high, count, dtype):
    """Half are spread evenly, and half over many powers of ten."""
    values = rng.uniform(low, high, count)
    nearest_zero = min(max(0, low), high)
    values[::2] = nearest_zero + (values[::2] - nearest_zero) * 10 ** rng.uniform(-7, 0, values[::2].size)
    return values.astype(dtype)


def assert_within(got, exact, relative, absolute=0.0, saturates=False):
    """Where `exact` is not finite in the result's type, the result must be just what it rounds to."""
    info = np.finfo(got.dtype)
    if saturates:
        exact = np.clip(np.nan_to_num(exact), -info.max, info.max)
    rounded = exact.astype(got.dtype)
    finite = np.isfinite(rounded)
    np.testing.assert_array_equal(got[~finite], rounded[~finite])
    allowed = relative * np.abs(exact) + absolute + float(info.smallest_subnormal) * (4 if np.any(relative) else 0)
    excess = np.where(finite, np.abs(got - exact) - allowed, 0)
    worst = np.argmax(np.nan_to_num(excess, nan=INF))
    assert excess.flat[worst] <= 0, f"element {worst} is {got.flat[worst]!r}, not {exact.flat[worst]!r}"
