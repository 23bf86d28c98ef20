"""One call to try, and its data."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (it teaches NumPy the name bfloat16)
import numpy as np

from glasscore.findings import refusal
from glasscore.operators.dtypes import dtype_spelled
from glasscore.operators.execution import Array
from glasscore.runtime.record import Json
from glasscore.testing.comparison import DEFAULT_RTOL, Tolerance
from glasscore.testing.usage import usage

Shape = tuple[int, ...]
Interval = tuple[float, float]
_MEMBERS_OF_A_LIST = 3


@dataclass(frozen=True)
class Tensor:
    name: str
    dtype: str  # Empty for an output whose dtype the operator does not declare
    shape: Shape | None = None  # None for an output that is as the reference makes it
    is_list: bool = False
    interval: Interval | None = None  # Of its random values, both ends included
    distribution: str = "uniform"
    constant: Any = None  # Instead of random values: numbers, or the Path of a raw file

    def __str__(self) -> str:
        return f"{self.name}: {self.dtype}{list(self.shape or ())}"


@dataclass(frozen=True)
class Case:
    inputs: tuple[Tensor, ...]  # Those that are present
    outputs: tuple[Tensor, ...]  # Empty if the operator declares none
    attributes: Mapping[str, Any]
    sizes: Mapping[str, int] = field(default_factory=dict)  # From which a sweep made the shapes
    # Of a case from a file:
    name: str = ""
    reference: str | None = None  # In msopst's form
    tolerance: Tolerance | None = None
    must_be_refused: bool = False

    def __str__(self) -> str:
        attributes = (f"{name}={value!r}" for name, value in self.attributes.items())
        return f"{self.name}: " * bool(self.name) + ", ".join([*map(str, self.inputs), *attributes])

    def to_json(self) -> Json:
        return {
            "case": str(self),
            "shapes": {each.name: list(each.shape or ()) for each in self.inputs},
            "dtypes": {each.name: each.dtype for each in (*self.inputs, *self.outputs)},
            "attributes": {name: np.asarray(value, object).tolist() for name, value in self.attributes.items()},
            "sizes": dict(self.sizes),
        }


def dtype_named(text: str) -> str:
    dtype = dtype_spelled(text)
    if dtype is None:
        raise usage(f"there is no dtype named {text}", "write it as in float16, bfloat16, float32 or int32")
    return dtype


def numpy_dtype(name: str) -> np.dtype[Any]:
    if name not in np.sctypeDict or name in ("int4", "int2", "uint2"):
        raise refusal("unsupported", f"NumPy has no array that holds {name} as the chip does")
    return np.dtype(name)


def make_inputs(case: Case, seed: Sequence[int], *, positive: bool = False) -> dict[str, Any]:
    """The same seed gives the same data. `positive` changes the default intervals."""
    generator = np.random.default_rng([*seed, *(extent for each in case.inputs for extent in each.shape or ())])
    arrays = {
        each.name: [_array(each, generator, positive) for _ in range(_MEMBERS_OF_A_LIST if each.is_list else 1)]
        for each in case.inputs
    }
    return {each.name: arrays[each.name] if each.is_list else arrays[each.name][0] for each in case.inputs}


def _array(tensor: Tensor, generator: np.random.Generator, positive: bool) -> Array:
    dtype, shape = numpy_dtype(tensor.dtype), tensor.shape or ()
    if tensor.constant is not None:
        return _constant(tensor, dtype, shape)
    is_real = dtype.name in DEFAULT_RTOL
    low, high = tensor.interval or _default_interval(dtype, positive)
    if tensor.distribution != "uniform":
        values = DISTRIBUTIONS[tensor.distribution](generator, low, high, shape)
    elif is_real:
        values = generator.random(shape, np.float64 if dtype.itemsize == 8 else np.float32)
        values *= high - low
        values += low
    else:
        values = generator.integers(math.ceil(low), max(math.floor(high), math.ceil(low)), shape, endpoint=True)
    if dtype.kind == "c":
        values = values + 1j * generator.uniform(low, high, shape)
    return np.asarray(values).astype(dtype, copy=False)


def _default_interval(dtype: np.dtype[Any], positive: bool) -> Interval:
    if dtype.name in DEFAULT_RTOL:
        return (0.1, 1.0) if positive else (-2.0, 2.0)
    if dtype.kind == "b":
        return 0, 1
    return (1 if positive else 0 if dtype.kind == "u" else -10), 10


def _constant(tensor: Tensor, dtype: np.dtype[Any], shape: Shape) -> Array:
    try:
        if isinstance(tensor.constant, Path):
            return np.frombuffer(tensor.constant.read_bytes(), dtype).reshape(shape).copy()
        return np.array(tensor.constant, dtype).reshape(shape)
    except (OSError, OverflowError, TypeError, ValueError) as error:
        raise usage(f"the value given does not suit {tensor}: {error}") from None


def _softmax(values: Array) -> Array:
    weights: Array = np.exp(values - values.max(initial=-np.inf))
    weights /= weights.sum()
    return weights


DISTRIBUTIONS: dict[str, Callable[[np.random.Generator, float, float, Shape], Any]] = {
    "uniform": lambda source, low, high, shape: source.uniform(low, high, shape),
    "normal": lambda source, low, high, shape: source.normal((low + high) / 2, (high - low) / 6, shape).clip(low, high),
    "laplace": lambda source, low, high, shape: source.laplace((low + high) / 2, (high - low) / 8, shape).clip(
        low, high
    ),
    "beta": lambda source, low, high, shape: low + (high - low) * source.beta(2, 2, shape),
    "triangular": lambda source, low, high, shape: low + (high - low) * source.triangular(0, 0.5, 1, shape),
    "relu": lambda source, low, high, shape: np.maximum(source.uniform(low, high, shape), 0),
    "sigmoid": lambda source, low, high, shape: 1 / (1 + np.exp(-source.uniform(low, high, shape))),
    "tanh": lambda source, low, high, shape: np.tanh(source.uniform(low, high, shape)),
    "softmax": lambda source, low, high, shape: _softmax(source.uniform(low, high, shape)),
}
