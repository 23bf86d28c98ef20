"""Scalar expressions: what `tvm.const` makes, and what the function given to `tvm.compute` returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from glasscore.dsl.errors import error
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.sizes import Size


def _operator(kind: str, *, swapped: bool = False) -> Callable[["Expr", Any], Any]:
    return lambda self, other: Expr(kind, (other, self) if swapped else (self, other))


@dataclass(frozen=True, eq=False)
class Expr:
    kind: str
    operands: tuple[Any, ...] = ()  # Expressions and plain numbers
    detail: Any = None  # The tensor that is read, the dtype of a cast, or the axes of a reduction

    __add__, __radd__ = _operator("add"), _operator("add", swapped=True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", swapped=True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", swapped=True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", swapped=True)
    __floordiv__, __rfloordiv__ = _operator("floordiv"), _operator("floordiv", swapped=True)
    __mod__, __rmod__ = _operator("mod"), _operator("mod", swapped=True)
    __lt__, __le__, __gt__, __ge__ = _operator("lt"), _operator("le"), _operator("gt"), _operator("ge")
    __eq__, __ne__ = _operator("eq"), _operator("ne")
    __and__, __or__ = _operator("all"), _operator("any")
    __hash__ = object.__hash__

    def __neg__(self) -> "Expr":
        return Expr("mul", (self, -1))

    def __bool__(self) -> bool:
        raise error(
            "an expression of tensor elements or indices has no truth value while the graph is built",
            "use tvm.select, tvm.all and tvm.any in place of if, and, or",
        )

    def astype(self, dtype: str) -> "Expr":
        return Expr("cast", (self,), dtypes.canonical(dtype))


class IndexVar(Expr):
    """An axis of a `tvm.compute`. `detail` is its first value and its extent."""

    def __init__(self, start: Size, extent: Size) -> None:
        super().__init__("index", (), (start, extent))


class ReduceAxis(IndexVar):
    """What `tvm.reduce_axis` makes."""


class _Immediate:
    """A Python number that also has the attributes of a TVM constant."""

    dtype = ""

    def astype(self, dtype: str) -> "IntImm | FloatImm":
        return const(self, dtype)


class IntImm(_Immediate, int):
    dtype = "int32"

    @property
    def value(self) -> int:
        return int(self)


class FloatImm(_Immediate, float):
    @property
    def value(self) -> float:
        return float(self)


def const(value: Any, dtype: str | None = None) -> IntImm | FloatImm:
    """The value is rounded where it is used, to the dtype that it is used in."""
    if isinstance(value, str | bytes) or not hasattr(value, "__float__"):
        raise error(f"tvm.const takes a number, not {type(value).__name__}")
    default = "bool" if isinstance(value, bool) else "int32" if isinstance(value, int) else "float32"
    dtype = dtypes.canonical(dtype or getattr(value, "dtype", default))
    number = FloatImm(value) if dtypes.is_float(dtype) else IntImm(dtypes.rounded(value, dtype))
    number.dtype = dtype
    return number
