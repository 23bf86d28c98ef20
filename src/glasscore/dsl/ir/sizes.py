"""Extents and strides: plain integers, or formulas of the dimensions that only a launch knows."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from glasscore.dsl.errors import unsupported

Size: TypeAlias = "int | Symbolic"


_FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "product": lambda *factors: math.prod(factors),
    "sum": lambda *terms: sum(terms),
    "quotient": lambda dividend, divisor: dividend // divisor,
    "max": max,
    "min": min,
    "step": operator.eq,  # Of a dimension that may be broadcast: 1 if it has the target's extent
}
_SIGNS = {"product": " * ", "sum": " + ", "quotient": " // "}


@dataclass(frozen=True)
class Symbolic:
    """A variable, or a function of sizes. Sums and products are kept in one form, so that equal ones compare equal."""

    function: str  # "variable", or a key of _FUNCTIONS
    arguments: tuple[Any, ...]  # For a variable: its name, lowest value or None, highest value or None, and dtype

    def __mul__(self, other: Size) -> Size:
        return product((self, other)) if isinstance(other, int | Symbolic) else NotImplemented

    def __add__(self, other: Size) -> Size:
        return _sum((self, other)) if isinstance(other, int | Symbolic) else NotImplemented

    def __neg__(self) -> Size:
        return self * -1

    def __sub__(self, other: Size) -> Size:
        return self + -other if isinstance(other, int | Symbolic) else NotImplemented

    def __rsub__(self, other: int) -> Size:
        return -self + other

    def __floordiv__(self, other: Size) -> Size:
        return _quotient(self, other) if isinstance(other, int | Symbolic) else NotImplemented

    def __rfloordiv__(self, other: int) -> Size:
        return _quotient(other, self) if isinstance(other, int) else NotImplemented

    def __mod__(self, other: Size) -> Size:
        return self - self // other * other if isinstance(other, int | Symbolic) else NotImplemented

    __rmul__ = __mul__
    __radd__ = __add__

    def __int__(self) -> int:
        raise unsupported(f"{self} is known only at launch, but a fixed number is needed here")

    def __repr__(self) -> str:
        if self.function == "variable":
            return str(self.arguments[0])
        parts = [*map(repr, self.arguments)]
        if self.function in _SIGNS:
            return f"({_SIGNS[self.function].join(parts)})".replace("+ -", "- ")
        return f"{self.function}({', '.join(parts)})"

    @property
    def dtype(self) -> str:
        return "float32" if any("float" in each.arguments[3] for each in variables_in(self)) else "int64"


def variable(name: str, low: int | None = 1, high: int | None = None, dtype: str = "int64") -> Symbolic:
    return Symbolic("variable", (name, low, high, dtype))


def apply(function: str, *arguments: Size) -> Size:
    """For max, min and step. The other functions are operators."""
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


def terms_of(size: Size) -> dict[Size, int]:
    """The size as a sum: each term with its coefficient. The constant is the coefficient of 1."""
    if isinstance(size, int):
        return {1: size} if size else {}
    if size.function == "sum":
        return {term: times for each in size.arguments for term, times in terms_of(each).items()}
    first, *rest = factors_of(size)
    if isinstance(first, Symbolic):
        return {size: 1}
    return {term: first * times for term, times in terms_of(product(rest)).items()}


def _sum(sizes: Iterable[Size]) -> Size:
    total: Counter[Size] = Counter()
    for size in sizes:
        total.update(terms_of(size))
    terms = sorted((term for term in total if total[term]), key=lambda term: (term == 1, repr(term)))
    if len(terms) < 2:
        return terms[0] * total[terms[0]] if terms else 0
    common = math.gcd(*total.values()) * (1 if total[terms[0]] > 0 else -1)
    return Symbolic("sum", tuple(term * (total[term] // common) for term in terms)) * common


def exact_quotient(size: Size, divisor: Size) -> "Size | None":
    """None unless the size has each factor of the divisor."""
    factors = [1, *factors_of(size)]
    number = math.prod(each for each in factors if isinstance(each, int))
    unknown = [each for each in factors if isinstance(each, Symbolic)]
    for factor in factors_of(divisor):
        if isinstance(factor, int) and number % factor == 0:
            number //= factor
        elif isinstance(factor, Symbolic) and factor in unknown:
            unknown.remove(factor)
        else:
            return None
    return product([number, *unknown])


def _quotient(dividend: Size, divisor: Size) -> Size:
    if (exact := exact_quotient(dividend, divisor)) is not None:
        return exact
    if isinstance(divisor, Symbolic) or divisor < 0:
        return Symbolic("quotient", (dividend, divisor))
    terms = terms_of(dividend).items()
    whole = _sum(term * (times // divisor) for term, times in terms if term == 1 or times % divisor == 0)
    rest = dividend - whole * divisor
    return whole if isinstance(rest, int) else whole + Symbolic("quotient", (rest, divisor))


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
    """Raises KeyError for a variable with no value."""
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
