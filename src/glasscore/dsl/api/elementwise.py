"""Element-wise arithmetic, casts, comparisons and broadcast."""

import warnings
from typing import Any

from glasscore.dsl.api import checks
from glasscore.dsl.errors import error
from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.graph import Tensor

_COMPARISONS = ("eq", "ne", "lt", "gt", "le", "ge")


def _binary(kind: str, lhs: Tensor, rhs: Tensor) -> Tensor:
    dtype = checks.common_type(checks.tensor(lhs), checks.tensor(rhs))
    return ops.binary(kind, ops.cast(lhs, dtype), rhs)


def _with_scalar(kind: str, tensor: Tensor, scalar: Any) -> Tensor:
    number = checks.scalar(scalar)
    if isinstance(number, float) and not number.is_integer() and not dtypes.is_float(checks.tensor(tensor).dtype):
        message = f"{tensor.name} is {tensor.dtype}, so the scalar {number} loses its fraction: cast_to a float first"
        warnings.warn(message, stacklevel=3)
    return ops.binary(kind, checks.tensor(tensor), number)


def _as_float(tensor: Tensor) -> Tensor:
    return tensor if dtypes.is_float(checks.tensor(tensor).dtype) else ops.cast(tensor, "float32")


def vadd(lhs: Tensor, rhs: Tensor) -> Tensor:
    return _binary("add", lhs, rhs)


def vsub(lhs: Tensor, rhs: Tensor) -> Tensor:
    return _binary("sub", lhs, rhs)


def vmul(lhs: Tensor, rhs: Tensor) -> Tensor:
    return _binary("mul", lhs, rhs)


def vdiv(lhs: Tensor, rhs: Tensor) -> Tensor:
    """Integers round down."""
    return _binary("div", lhs, rhs)


def vmax(lhs: Tensor, rhs: Tensor) -> Tensor:
    return _binary("max", lhs, rhs)


def vmin(lhs: Tensor, rhs: Tensor) -> Tensor:
    return _binary("min", lhs, rhs)


def vand(lhs: Tensor, rhs: Tensor) -> Tensor:
    return _binary("and", lhs, rhs)


def vor(lhs: Tensor, rhs: Tensor) -> Tensor:
    return _binary("or", lhs, rhs)


def vnot(raw_tensor: Tensor) -> Tensor:
    if checks.tensor(raw_tensor).dtype == "bool":
        return ops.where(raw_tensor, 0, 1, "bool")
    return ops.unary("not", raw_tensor)


def vlogic(lhs: Tensor, rhs: Tensor | None = None, operation: str = "logic_and") -> Tensor:
    kind = checks.choice(operation, ("logic_and", "logic_or", "logic_not"), "operation").removeprefix("logic_")
    first = cast_to(lhs, "bool")
    return vnot(first) if kind == "not" else _binary(kind, first, cast_to(checks.tensor(rhs), "bool"))


def vmod(lhs: Tensor, rhs: Tensor) -> Tensor:
    """Takes the sign of rhs."""
    dtype = checks.common_type(checks.tensor(lhs), checks.tensor(rhs))
    wide = "float32" if dtypes.is_float(dtype) else "int32"
    dividend, divisor = ops.cast(lhs, wide), ops.cast(rhs, wide)
    quotient = vdiv(dividend, divisor)
    quotient = floor(quotient, wide) if dtypes.is_float(dtype) else quotient
    return ops.cast(vsub(dividend, vmul(quotient, divisor)), dtype)


def vgcd(lhs: Tensor, rhs: Tensor) -> Tensor:
    """Euclid's steps, as many as the dtype's worst case needs."""
    dtype = checks.common_type(checks.tensor(lhs), checks.tensor(rhs))
    if dtypes.is_float(dtype) or dtypes.size_of(dtype) > 4:
        raise error(f"vgcd takes integers of up to 32 bits, but {lhs.name} and {rhs.name} give {dtype}")
    first, second = vabs(ops.cast(lhs, "int32")), vabs(ops.cast(rhs, "int32"))
    for _ in range(12 * dtypes.size_of(dtype) + 1):
        first, second = vcmpsel(second, 0, "eq", first, second), vmod(first, vmaxs(second, 1))
    return ops.cast(first, dtype)


def vadds(raw_tensor: Tensor, scalar: Any) -> Tensor:
    return _with_scalar("add", raw_tensor, scalar)


def vmuls(raw_tensor: Tensor, scalar: Any) -> Tensor:
    return _with_scalar("mul", raw_tensor, scalar)


def vmaxs(raw_tensor: Tensor, scalar: Any) -> Tensor:
    return _with_scalar("max", raw_tensor, scalar)


def vmins(raw_tensor: Tensor, scalar: Any) -> Tensor:
    return _with_scalar("min", raw_tensor, scalar)


def vabs(raw_tensor: Tensor) -> Tensor:
    return ops.unary("abs", checks.tensor(raw_tensor))


def vrelu(raw_tensor: Tensor) -> Tensor:
    return ops.unary("relu", checks.tensor(raw_tensor))


def vlrelu(raw_tensor: Tensor, alpha: Any = 0) -> Tensor:
    return ops.cast(_with_scalar("lrelu", _as_float(raw_tensor), alpha), raw_tensor.dtype)


def vexp(raw_tensor: Tensor) -> Tensor:
    return ops.unary("exp", _as_float(raw_tensor))


# Each of the next four is always the precise form, whatever mode is asked for.
def vlog(raw_tensor: Tensor, impl_mode: Any = "high_performance", priority_flag: Any = 0) -> Tensor:
    return ops.unary("ln", _as_float(raw_tensor))


def vsqrt(raw_tensor: Tensor, impl_mode: Any = "high_performance", priority_flag: Any = 0) -> Tensor:
    return ops.unary("sqrt", _as_float(raw_tensor))


def vrec(raw_tensor: Tensor, impl_mode: Any = "high_performance", priority_flag: Any = 1) -> Tensor:
    return ops.binary("div", ops.like(_as_float(raw_tensor), 1), raw_tensor)


def vrsqrt(raw_tensor: Tensor, impl_mode: Any = "high_performance", priority_flag: Any = 0) -> Tensor:
    return vrec(vsqrt(raw_tensor))


def vsigmoid(raw_tensor: Tensor) -> Tensor:
    wide = cast_to(raw_tensor, "float32")
    return ops.cast(vrec(vadds(vexp(vmuls(wide, -1)), 1)), _as_float(raw_tensor).dtype)


def vtanh(raw_tensor: Tensor) -> Tensor:
    """Near 0 the exponential form cancels, so a series takes over."""
    wide = cast_to(raw_tensor, "float32")
    grown = vexp(vmuls(clip(wide, 10, -10), 2))
    far = vdiv(vadds(grown, -1), vadds(grown, 1))
    square = vmul(wide, wide)
    series = vadds(vmuls(square, 62 / 2835), -17 / 315)
    for coefficient in (2 / 15, -1 / 3, 1):
        series = vadds(vmul(series, square), coefficient)
    return ops.cast(vcmpsel(square, 1 / 16, "lt", vmul(series, wide), far), _as_float(raw_tensor).dtype)


def vaxpy(lhs: Tensor, rhs: Tensor, scalar: Any) -> Tensor:
    return vadd(vmuls(lhs, scalar), rhs)


def vmla(tensor_0: Tensor, tensor_1: Tensor, tensor_2: Tensor) -> Tensor:
    return vadd(vmul(tensor_0, tensor_1), tensor_2)


def vmadd(tensor_0: Tensor, tensor_1: Tensor, tensor_2: Tensor) -> Tensor:
    return vadd(vmul(tensor_0, tensor_2), tensor_1)


def vmaddrelu(tensor_0: Tensor, tensor_1: Tensor, tensor_2: Tensor) -> Tensor:
    return vrelu(vmadd(tensor_0, tensor_1, tensor_2))


def vaddrelu(lhs: Tensor, rhs: Tensor) -> Tensor:
    return vrelu(vadd(lhs, rhs))


def vsubrelu(lhs: Tensor, rhs: Tensor) -> Tensor:
    return vrelu(vsub(lhs, rhs))


def clip(data: Tensor, max_value: Any, min_value: Any) -> Tensor:
    floored = vmax(data, min_value) if isinstance(min_value, Tensor) else vmaxs(data, min_value)
    return vmin(floored, max_value) if isinstance(max_value, Tensor) else vmins(floored, max_value)


def cast_to(data: Tensor, dtype: str, f1628IntegerFlag: bool = True) -> Tensor:
    """To an integer it drops the fraction, and saturates."""
    return ops.cast(checks.tensor(data), dtypes.canonical(dtype))


def _rounded(tensor: Tensor, dtype: str, mode: str) -> Tensor:
    if not dtypes.is_float(checks.tensor(tensor).dtype):
        return cast_to(tensor, dtype)
    return ops.cast(tensor, dtypes.canonical(dtype), mode)


def floor(raw_tensor: Tensor, dtype: str = "int32") -> Tensor:
    return _rounded(raw_tensor, dtype, "floor")


def ceil(raw_tensor: Tensor, dtype: str = "int32") -> Tensor:
    return _rounded(raw_tensor, dtype, "ceil")


def trunc(raw_tensor: Tensor, dtype: str = "int32") -> Tensor:
    return _rounded(raw_tensor, dtype, "trunc")


def round_half_up(raw_tensor: Tensor, dtype: str = "int32") -> Tensor:
    return _rounded(raw_tensor, dtype, "round")


def round(raw_tensor: Tensor, dtype: str = "int32", decimals: int = 0) -> Tensor:
    if not decimals:
        return _rounded(raw_tensor, dtype, "rint")
    whole = _rounded(vmuls(cast_to(raw_tensor, "float32"), 10.0**decimals), "float32", "rint")
    return cast_to(ops.binary("div", whole, 10.0**decimals), dtype)


def cast_to_round(data: Tensor, dtype: str) -> Tensor:
    return round(data, dtype)


def broadcast(var: Any = None, shape: Any = None, output_dtype: str | None = None, *, var_: Any = None) -> Tensor:
    """Releases differ in the name of the first parameter."""
    source = var if var_ is None else var_
    if not isinstance(source, Tensor):
        default = "int32" if isinstance(source, int) else "float16"
        dtype = dtypes.canonical(output_dtype or getattr(source, "dtype", default))
        return ops.fill(checks.scalar(source), checks.shape(shape, "a broadcast number"), dtype)
    dims = checks.shape(shape, source.name)
    complaint = f"{source.name} has the shape {source.shape}, which does not broadcast to {list(dims)}"
    margins = [len(dims) - source.ndim, *(extent - 1 for extent in dims)]
    margins += checks.one_or_equal(zip(reversed(source.dims), reversed(dims), strict=False))
    checked = checks.given(source, complaint, *margins, help="from the last axis on, each dimension must be equal or 1")
    return ops.broadcast(cast_to(checked, output_dtype or source.dtype), dims)


def _compared(lhs: Tensor, rhs: object) -> Tensor:
    return ops.cast(lhs, checks.common_type(checks.tensor(lhs), rhs))


def _chosen_type(model: Tensor, default: str, *choices: object) -> str:
    if len(checks.same_shapes(model, *choices)) > 1:
        return checks.common_type(*choices)
    return dtypes.canonical(next((each.dtype for each in choices if hasattr(each, "dtype")), default))


def vcmp(lhs: Tensor, rhs: Any, operation: str = "lt", mode: str = "bool") -> Tensor:
    """In mode `bit`, eight results share a uint8, the first in its lowest bit."""
    comparison = checks.choice(operation, _COMPARISONS, "operation")
    result = ops.compare(_compared(lhs, rhs), comparison, checks.operand(rhs))
    if checks.choice(mode, ("bool", "bit"), "mode") == "bool":
        return result
    *outer, last = checks.fixed(lhs).dims
    if int(last) % 8:
        raise error(f"in mode 'bit' the last dimension of {lhs.name} must be a multiple of 8, not {last}")
    bits = ops.reshape(ops.cast(result, "float32"), [*outer, last // 8, 8])
    packed = ops.cast(ops.reduce("add", vmul(bits, _bit_values(bits)), [bits.ndim - 1]), "uint8")
    packed.op.attrs["unpacked"] = result
    return packed


def _bit_values(model: Tensor) -> Tensor:
    """1, 2, 4 and so on along the last axis."""
    exponents = ops.cast(ops.iota(model.dims, model.ndim - 1), "float32")
    return round(vexp(vmuls(exponents, 0.6931472)), "float32")


def _unpacked(mask: Tensor) -> Tensor:
    if "unpacked" in mask.op.attrs:
        return checks.tensor(mask.op.attrs["unpacked"])
    bytes_ = ops.broadcast(ops.reshape(ops.cast(mask, "float32"), [*mask.dims, 1]), [*mask.dims, 8])
    bits = vmod(floor(vdiv(bytes_, _bit_values(bytes_)), "float32"), ops.like(bytes_, 2))
    return ops.reshape(bits, [*mask.dims[:-1], mask.dims[-1] * 8])


def vsel(condition: Tensor, lhs: Any, rhs: Any) -> Tensor:
    """A uint8 condition is a packed mask, unless it has the shape of a tensor to choose from."""
    whole = any(isinstance(each, Tensor) and each.dims == checks.tensor(condition).dims for each in (lhs, rhs))
    if checks.tensor(condition).dtype == "uint8" and not whole:
        condition = _unpacked(condition)
    dtype = _chosen_type(condition, "float16", lhs, rhs)
    return ops.where(condition, checks.operand(lhs), checks.operand(rhs), dtype)


def vcmpsel(lhs: Tensor, rhs: Any = None, operation: str = "lt", slhs: Any = None, srhs: Any = None) -> Tensor:
    rhs = 2.0 if rhs is None else rhs
    slhs = lhs if slhs is None else slhs
    if srhs is None:
        srhs = rhs if isinstance(rhs, Tensor) else 0.0
    comparison = checks.choice(operation, _COMPARISONS, "operation")
    dtype = _chosen_type(checks.tensor(lhs), lhs.dtype, slhs, srhs)
    second, then, otherwise = map(checks.operand, (rhs, slhs, srhs))
    return ops.select(_compared(lhs, rhs), comparison, second, then, otherwise, dtype)


def vsignbit(raw_tensor: Tensor) -> Tensor:
    """1 where the sign bit is set and 0 elsewhere, in the tensor's dtype."""
    bits = ops.bitcast(cast_to(raw_tensor, "float32"), "int32")
    return ops.select(bits, "lt", 0, 1, 0, raw_tensor.dtype)
