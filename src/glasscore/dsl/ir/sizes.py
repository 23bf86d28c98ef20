"""Extents and strides: plain integers, or formulas of the dimensions that only a launch knows."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from glasscore.dsl.errors import error

Size: TypeAlias = "int | Symbolic"


def _broadcast_step(extent: int, target: int) -> int:
    if extent not in (1, target):
        raise ValueError(f"a dimension of {extent} does not broadcast to {target}")
    return int(extent == target)


_FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "product": lambda *factors: math.prod(factors),
    "sum": lambda *terms: sum(terms),
    "quotient": lambda dividend, divisor: dividend // divisor,
    "max": max,
    "min": min,
    "step": _broadcast_step,
}


@dataclass(frozen=True)
class Symbolic:
    """A variable, or a function of sizes. Products are kept in one form, so that equal strides compare equal."""

    function: str  # "variable", or a key of _FUNCTIONS
    arguments: tuple[Any, ...]  # For a variable: its name, lowest value, highest value or None, and dtype

    def __mul__(self, other: Size) -> Size:
        return product((self, other)) if isinstance(other, int | Symbolic) else NotImplemented

    def __add__(self, other: Size) -> Size:
        return self if other == 0 else apply("sum", self, other)

    def __sub__(self, other: Size) -> Size:
        return self + other * -1

    def __floordiv__(self, other: Size) -> Size:
        return self if other == 1 else apply("quotient", self, other)

    def __rfloordiv__(self, other: int) -> Size:
        return apply("quotient", other, self)

    __rmul__ = __mul__
    __radd__ = __add__

    def __int__(self) -> int:
        raise error(f"{self} is known only at launch, but a fixed number is needed here")

    def __repr__(self) -> str:
        if self.function == "variable":
            return str(self.arguments[0])
        return f"{self.function}({', '.join(map(repr, self.arguments))})"

    @property
    def dtype(self) -> str:
        return "float32" if any("float" in each.arguments[3] for each in variables_in(self)) else "int64"


def variable(name: str, low: int | None = 1, high: int | None = None, dtype: str = "int64") -> Symbolic:
    return Symbolic("variable", (name, low, high, dtype))


def apply(function: str, *arguments: Size) -> Size:
    if function in ("max", "min"):
        arguments = tuple(sorted(set(arguments), key=repr))
        if len(arguments) == 1:
            return arguments[0]
    return int(_FUNCTIONS[function](*arguments)) if is_fixed(*arguments) else Symbolic(function, arguments)


def product(sizes: Iterable[Size]) -> Size:
    factors = [factor for size in sizes for factor in factors_of(size)]
    number = math.prod(factor for factor in factors if isinstance(factor, int))
    unknown = sorted((factor for factor in factors if isinstance(factor, Symbolic)), key=repr)
    if number == 0 or not unknown:
        return number
    parts: tuple[Size, ...] = (*unknown,) if number == 1 else (number, *unknown)
    return parts[0] if len(parts) == 1 else Symbolic("product", parts)


def factors_of(size: Size) -> tuple[Size, ...]:
    return size.arguments if isinstance(size, Symbolic) and size.function == "product" else (size,)


def ceil_div(size: Any, divisor: Any) -> Any:
    return (size + (divisor - 1)) // divisor


def round_up(size: Any, multiple: int) -> Any:
    return ceil_div(size, multiple) * multiple


def dense_strides(shape: Iterable[Size]) -> tuple[Size, ...]:
    """Of a row-major tensor."""
    extents = tuple(shape)
    return tuple(product(extents[axis + 1 :]) for axis in range(len(extents)))


def is_fixed(*sizes: Size) -> bool:
    return all(isinstance(size, int) for size in sizes)


def variables_in(size: Size) -> Iterator[Symbolic]:
    if isinstance(size, Symbolic) and size.function == "variable":
        yield size
    elif isinstance(size, Symbolic):
        for argument in size.arguments:
            yield from variables_in(argument)


def evaluate(size: Size, values: Mapping[str, Any]) -> Any:
    """Raises KeyError for a variable with no value, and ValueError for dimensions that do not broadcast."""
    if isinstance(size, int):
        return size
    if size.function == "variable":
        return values[size.arguments[0]]
    return _FUNCTIONS[size.function](*(evaluate(argument, values) for argument in size.arguments))


def to_json(size: Size) -> Any:
    if isinstance(size, int):
        return size
    return [size.function, *(size.arguments if size.function == "variable" else map(to_json, size.arguments))]


def from_json(data: Any) -> Size:
    """Raises ValueError or TypeError for what to_json cannot have written."""
    if isinstance(data, int):
        return data
    function, *arguments = data
    if function == "variable":
        return variable(*arguments)
    if function not in _FUNCTIONS:
        raise ValueError(f"{function!r} is no function of sizes")
    return Symbolic(function, tuple(map(from_json, arguments)))
