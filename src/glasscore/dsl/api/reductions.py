"""Reductions over axes."""

import math
from collections.abc import Sequence
from typing import Any

from glasscore.dsl.api import checks
from glasscore.dsl.ir import ops
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import product


def _reduce(how: str, tensor: Tensor, axis: Any, keepdims: bool) -> Tensor:
    return ops.reduce(how, tensor, checks.axes(checks.tensor(tensor), axis), keepdims)


def reduce_sum(raw_tensor: Tensor, axis: Any, keepdims: bool = False) -> Tensor:
    return _reduce("add", raw_tensor, axis, keepdims)


def reduce_prod(raw_tensor: Tensor, axis: Any, keepdims: bool = False) -> Tensor:
    return _reduce("mul", raw_tensor, axis, keepdims)


def reduce_max(
    raw_tensor: Tensor,
    axis: Any,
    keepdims: bool = False,
    impl_mode: Any = "high_performance",
    priority_flag: Any = False,
) -> Tensor:
    return _reduce("max", raw_tensor, axis, keepdims)


def reduce_min(
    raw_tensor: Tensor,
    axis: Any,
    keepdims: bool = False,
    impl_mode: Any = "high_performance",
    priority_flag: Any = False,
) -> Tensor:
    return _reduce("min", raw_tensor, axis, keepdims)


def reduce_all(raw_tensor: Tensor, axis: Any, keepdims: bool = False) -> Tensor:
    return _reduce("min", ops.cast(checks.tensor(raw_tensor), "bool"), axis, keepdims)


def reduce_any(raw_tensor: Tensor, axis: Any, keepdims: bool = False) -> Tensor:
    return _reduce("max", ops.cast(checks.tensor(raw_tensor), "bool"), axis, keepdims)


def reduce_mean(raw_tensor: Tensor, axis: Any, keepdims: bool = False) -> Tensor:
    total = _reduce("add", ops.cast(checks.tensor(raw_tensor), "float32"), axis, keepdims)
    count = product(raw_tensor.dims[each] for each in checks.axes(raw_tensor, axis))
    return ops.cast(ops.binary("div", total, count), raw_tensor.dtype)


def tuple_sum(input_tensors: Sequence[Tensor], axis: Any, keepdims: bool = False) -> list[Tensor]:
    checks.same_shapes(*map(checks.tensor, input_tensors))
    return [reduce_sum(each, axis, keepdims) for each in input_tensors]


def arg_extreme(how: str, tensor: Tensor, axis: int, *, keepdims: bool = False, last: bool = False) -> Tensor:
    """The int32 index of the first, or last, max or min along the axis. TBE has no such function."""
    axis = checks.axis(checks.fixed(tensor), axis)
    extreme = ops.broadcast(ops.reduce(how, tensor, [axis], keepdims=True), tensor.dims)
    carrier = "float32" if int(tensor.dims[axis]) <= 1 << 24 else "int32"  # Floats reduce faster
    indices = ops.cast(ops.iota(tensor.dims, axis), carrier)
    candidates = ops.select(tensor, "eq", extreme, indices, 0 if last else tensor.dims[axis] - 1, carrier)
    return ops.cast(ops.reduce("max" if last else "min", candidates, [axis], keepdims), "int32")


def neutral(how: str, dtype: str) -> float:
    """The value that changes no result."""
    return {"add": 0, "mul": 1, "max": 0 if dtype == "bool" else -math.inf, "min": math.inf}[how]
