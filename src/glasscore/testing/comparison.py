"""How far an array is from the expected one, and how far it may be."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from glasscore.operators.execution import Array
from glasscore.testing.usage import usage

# Four units in the last place for the 16-bit types. float32 has room for a long sum in any order.
DEFAULT_RTOL = {"float16": 2**-8, "bfloat16": 2**-5, "float32": 1e-4, "float64": 1e-12, "complex64": 1e-4}
_SMALLEST = {"float16": 2**-24, "bfloat16": 2**-133, "float32": 2**-149}  # Above 0
_CHUNK = 1 << 20
_SAMPLE = 1 << 16
_INDICES_KEPT = 48


@dataclass(frozen=True)
class Tolerance:
    """An element may differ by atol + rtol * |expected|. What is None follows the dtype and the data."""

    rtol: float | None = None
    atol: float | None = None
    share: float = 0  # Of the elements, that may differ by more

    def __post_init__(self) -> None:
        if not all(0 <= (value or 0) < math.inf for value in (self.rtol, self.atol, self.share)):
            raise usage("a tolerance must be a number, and not below 0")

    def bounds(self, dtype: np.dtype[Any], typical: float) -> tuple[float, float]:
        """A fixed atol would pass zeros for small results, and fail sums of large terms that cancel."""
        rtol = DEFAULT_RTOL.get(dtype.name, 0.0) if self.rtol is None else self.rtol
        smallest = _SMALLEST.get(dtype.name, 0.0) if rtol else 0.0
        return rtol, max(rtol * typical, smallest) if self.atol is None else self.atol


@dataclass(frozen=True)
class Difference:
    shape: tuple[int, ...]
    rtol: float
    atol: float
    wrong: int = 0
    is_acceptable: bool = True
    indices: tuple[int, ...] = ()  # Flat and ascending: some of the wrong elements, the first and last among them
    largest: float = 0  # Among the wrong elements, if there are any. Infinite where only one side is finite.
    worst: tuple[int, Any, Any] = (0, 0, 0)  # Where that is, what was there, and what was expected

    def element(self, name: str, index: int) -> str:
        return f"{name}[{', '.join(map(str, np.unravel_index(index, self.shape or (1,))))}]"

    def lines(self, name: str) -> list[str]:
        """A headline, then details."""
        total, (index, actual, expected) = math.prod(self.shape), self.worst
        if not self.largest:
            return [f"all {total:,} elements of {name} are equal to the expected ones"]
        if self.wrong:
            lines = [f"{self.wrong:,} of {total:,} elements of {name} {'is' if self.wrong == 1 else 'are'} wrong"]
        else:
            lines = [f"all {total:,} elements of {name} are within the tolerance"]
        if self.wrong > 1:
            first, last = (self.element(name, self.indices[end]) for end in (0, -1))
            lines.append(f"the first is {first}, and the last {last}")
        values = f"{self.element(name, index)} is {_shown(actual)}, and should be {_shown(expected)}"
        allowed = f"{self.atol:.3g} + {self.rtol:.3g} * |expected|" if self.rtol else f"{self.atol:.3g}"
        return [*lines, f"the largest difference is {self.largest:.3g}: {values}", f"the tolerance is {allowed}"]


def typical_magnitude(*arrays: Array) -> float:
    """The median of those that are neither zero nor infinite."""
    samples = [_widened(array.reshape(-1)[:: array.size // _SAMPLE | 1]) for array in arrays]
    magnitudes = np.abs(np.concatenate(samples))
    usable = magnitudes[np.isfinite(magnitudes) & (magnitudes > 0)]
    return float(np.median(usable)) if usable.size else 0.0


def compare(actual: Array, expected: Array, tolerance: Tolerance, typical: float) -> Difference:
    """The arrays have equally many elements. A NaN matches a NaN, and an infinity itself."""
    rtol, atol = tolerance.bounds(actual.dtype, typical)
    got, wanted = actual.reshape(-1), expected.reshape(-1)
    count, indices, worst = 0, [], (False, 0.0, 0)
    for start in range(0, got.size, _CHUNK):
        unequal, errors, wrong = _errors(got[start : start + _CHUNK], wanted[start : start + _CHUNK], rtol, atol)
        if unequal.size:
            at = int(np.argmax(np.where(wrong, errors, 0) if wrong.any() else errors))
            worst = max(worst, (bool(wrong.any()), float(errors[at]), -start - int(unequal[at])))
            count += int(wrong.sum())
            indices += _spread(start + unequal[wrong]).tolist()
    _, largest, index = worst
    values = (-index, got[-index].item(), wanted[-index].item()) if largest else (0, 0, 0)
    kept = tuple(_spread(np.array(indices, np.int64)).tolist())
    return Difference(actual.shape, rtol, atol, count, count <= tolerance.share * got.size, kept, largest, values)


def _errors(actual: Array, expected: Array, rtol: float, atol: float) -> tuple[Array, Array, Array]:
    """The places that may differ, by how much, and whether that is too much."""
    if actual.dtype == expected.dtype and actual.itemsize <= 8:
        unequal = np.flatnonzero(actual.view(f"u{actual.itemsize}") != expected.view(f"u{actual.itemsize}"))
    else:
        unequal = np.arange(actual.size)
    actual, expected = actual[unequal], expected[unequal]
    with np.errstate(all="ignore"):
        got, wanted = _widened(actual), _widened(expected)
        errors = np.nan_to_num(np.abs(got - wanted), nan=np.inf, posinf=np.inf)
        # A wider reference may hold a value that the output's dtype can only overflow to.
        rounded = _widened(expected.astype(actual.dtype)) if actual.dtype.name in DEFAULT_RTOL else wanted
        errors[(got == rounded) & np.isinf(got) | (got == wanted) | np.isnan(got) & np.isnan(wanted)] = 0
        if actual.dtype.kind in "iu" and expected.dtype.kind in "iu":  # float64 cannot tell large neighbours apart
            errors = np.maximum(errors, actual != expected.astype(actual.dtype))
        return unequal, errors, np.isinf(errors) | (errors > atol + rtol * np.abs(wanted))


def _widened(array: Array) -> Array:
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def _spread(indices: Array) -> Array:
    if indices.size <= _INDICES_KEPT:
        return indices
    picked: Array = indices[np.linspace(0, indices.size - 1, _INDICES_KEPT).round().astype(np.int64)]
    return picked


def _shown(value: Any) -> str:
    return str(value) if isinstance(value, int) else f"{value:.7g}"
