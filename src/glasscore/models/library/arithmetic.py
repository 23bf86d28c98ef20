"""Element-wise arithmetic, comparisons, logic and casts."""

from functools import reduce

from glasscore.dsl.api.elementwise import vlogic
from glasscore.dsl.ir import dtypes
from glasscore.models.library.catalog import operator, require
from glasscore.models.terms import Term, alike, binary, clip, compare, elementwise, rounded, unary, where, widened
from glasscore.operators.dtypes import dtype_numbered
from glasscore.operators.faults import fault

_BINARY_KINDS = {"Add AddV2": "add", "Sub": "sub", "Mul": "mul", "Maximum": "max", "Minimum": "min"}
_COMPARISONS = {"Equal": "eq", "NotEqual": "ne", "Less": "lt", "LessEqual": "le", "Greater": "gt", "GreaterEqual": "ge"}
_ROUNDINGS = {"Floor": "floor", "Ceil": "ceil", "Round Rint": "rint", "Trunc": "trunc"}
_EXPONENT_BITS = 5  # A larger power of any integer but 0, 1 and -1 overflows


def _register_binary(types: str, kind: str) -> None:
    @operator(types, "elementwise")
    def function(x1: Term, x2: Term) -> Term:
        return binary(kind, x1, x2)


def _register_comparison(types: str, comparison: str) -> None:
    @operator(types, "elementwise")
    def function(x1: Term, x2: Term) -> Term:
        return compare(x1, comparison, x2)


def _register_rounding(types: str, mode: str) -> None:
    @operator(types, "elementwise")
    def function(x: Term) -> Term:
        return rounded(x, mode)


for _item in _BINARY_KINDS.items():
    _register_binary(*_item)
for _item in _COMPARISONS.items():
    _register_comparison(*_item)
for _item in _ROUNDINGS.items():
    _register_rounding(*_item)


@operator("AddN", "elementwise")
def add_n(x: list[Term], *, N: int = 0) -> Term:
    return reduce(Term.__add__, x)


@operator("Adds", "elementwise")
def adds(x: Term, *, value: float) -> Term:
    return (widened(x) + value).astype(x.dtype)


@operator("Muls", "elementwise")
def muls(x: Term, *, value: float) -> Term:
    return (widened(x) * value).astype(x.dtype)


@operator("BiasAdd", "elementwise")
def bias_add(x: Term, bias: Term, *, data_format: str = "NHWC") -> Term:
    return x + bias.reshape([bias.size, *[1] * (x.ndim - 2 if data_format.startswith("NC") else 0)])


@operator("RealDiv Div TruncateDiv", "elementwise")
def divide(x1: Term, x2: Term) -> Term:
    """Integers round towards zero."""
    x1, x2 = alike(x1, x2)
    if dtypes.is_float(x1.dtype):
        return x1 / x2
    return (abs(_roomy(x1)) / abs(_roomy(x2)) * sign(x1) * sign(x2)).astype(x1.dtype)


def _roomy(x: Term) -> Term:
    """In a type in which a magnitude, or a quotient times its divisor, does not overflow."""
    if dtypes.is_float(x.dtype):
        return widened(x)
    return x.astype("int32") if x.dtype in ("int8", "uint8", "int16") else x


@operator("FloorDiv", "elementwise")
def floor_divide(x1: Term, x2: Term) -> Term:
    if not dtypes.is_float(x1.dtype):
        return x1 / x2
    return rounded(widened(x1) / x2, "floor").astype(x1.dtype)


@operator("FloorMod", "elementwise")
def floor_mod(x1: Term, x2: Term) -> Term:
    wide = _roomy(x1)
    return (wide - floor_divide(wide, x2) * x2).astype(x1.dtype)


@operator("Mod TruncateMod", "elementwise")
def truncated_mod(x1: Term, x2: Term) -> Term:
    return (floor_mod(abs(_roomy(x1)), abs(_roomy(x2))) * sign(x1)).astype(x1.dtype)


@operator("SquaredDifference", "elementwise")
def squared_difference(x1: Term, x2: Term) -> Term:
    return square(x1 - x2)


@operator("Pow", "elementwise")
def power(x1: Term, x2: Term) -> Term:
    if x2.number in (1, 2, 3, 4) and x2.ndim <= x1.ndim:
        return reduce(Term.__mul__, [x1] * int(x2.number))
    if dtypes.is_float(x1.dtype) or dtypes.is_float(x2.dtype):
        return _real_power(widened(x1), widened(x2)).astype(x1.dtype)
    wide = "int64" if x1.dtype == "int64" else "int32"
    return _whole_power(x1.astype(wide), x2.astype(wide)).astype(x1.dtype)


def _real_power(base: Term, exponent: Term) -> Term:
    magnitude = unary("exp", unary("ln", abs(base)) * exponent)
    parity = exponent - 2 * rounded(exponent * 0.5, "floor")
    # The root of a negative number is the NaN that a fractional exponent must give.
    factor = where(compare(parity, "eq", rounded(parity, "floor")), 1 - 2 * parity, unary("sqrt", base))
    return where(compare(exponent, "eq", 0), 1, where(compare(base, "lt", 0), magnitude * factor, magnitude))


def _whole_power(base: Term, exponent: Term) -> Term:
    odd = exponent - exponent / 2 * 2
    remaining = binary("min", abs(exponent), odd + (2**_EXPONENT_BITS - 2))
    factors, doubled = [], base
    for _ in range(_EXPONENT_BITS):
        halved = remaining / 2
        factors.append((remaining - halved * 2) * (doubled - 1) + 1)
        remaining, doubled = halved, square(doubled)
    result = reduce(Term.__mul__, factors)
    return where(compare(exponent, "lt", 0), where(compare(abs(base), "eq", 1), result, 0), result)


@operator("Square", "elementwise")
def square(x: Term) -> Term:
    return x * x


@operator("Abs", "elementwise")
def absolute(x: Term) -> Term:
    return abs(x)


@operator("Neg", "elementwise")
def negative(x: Term) -> Term:
    return -x


@operator("Sign", "elementwise")
def sign(x: Term) -> Term:
    if not dtypes.is_float(x.dtype):
        return clip(x, -1, 1)
    return where(compare(x, "gt", 0), 1, where(compare(x, "lt", 0), -1, x))


@operator("ClipByValue", "elementwise")
def clip_by_value(x: Term, clip_value_min: Term, clip_value_max: Term) -> Term:
    return clip(x, clip_value_min, clip_value_max)


@operator("LogicalAnd", "elementwise")
def logical_and(x1: Term, x2: Term) -> Term:
    return elementwise(lambda a, b: vlogic(a, b, "logic_and"), x1, x2)


@operator("LogicalOr", "elementwise")
def logical_or(x1: Term, x2: Term) -> Term:
    return elementwise(lambda a, b: vlogic(a, b, "logic_or"), x1, x2)


@operator("LogicalNot", "elementwise")
def logical_not(x: Term) -> Term:
    return elementwise(lambda a: vlogic(a, None, "logic_not"), x)


@operator("SelectV2", "elementwise")
def select(condition: Term, x1: Term, x2: Term) -> Term:
    return where(condition, x1, x2)


@operator("Select", "elementwise")
def select_rows(condition: Term, x1: Term, x2: Term) -> Term:
    """The condition's axes are the first ones."""
    return where(condition.reshape(condition.shape + (1,) * (x1.ndim - condition.ndim)), x1, x2)


@operator("Cast", "elementwise")
def cast(x: Term, *, dst_type: int) -> Term:
    return x.astype(numbered_type(dst_type))


def numbered_type(number: int) -> str:
    dtype = dtype_numbered(number)
    require(dtype != "undefined", f"there is no data type {number}")
    if dtype not in dtypes.C_TYPES:
        raise fault("unsupported", f"glasscore's built-in operators do not give {dtype}")
    return dtype
