"""topk and sort."""

import math
from typing import Any

from glasscore.dsl.api import checks
from glasscore.dsl.errors import error
from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.bounds import greatest
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import Size, ceil_div, is_fixed, product

_PIECE = 4096  # What helpers/SortStage.h sorts at once
_FEW_ROWS = 16  # Fewer leave most cores idle
_FEW_PIECES = 4  # More are worth a trip through GM


def topk(
    tensor: Tensor,
    k: Size,
    sort_axis: int = -1,
    direction: str = "ascend",
    return_type: str = "value",
    indices_dtype: str | None = None,
    need_cast: bool = False,
) -> Any:
    """The values, the indices, or for `both` a list of the two. Equal values keep their order."""
    axis = checks.axis(checks.tensor(tensor), sort_axis)
    ascends = checks.choice(direction, ("ascend", "descend"), "direction") == "ascend"
    checks.choice(return_type, ("value", "index", "indices", "both"), "return_type")
    if dtypes.size_of(tensor.dtype) > 2 and tensor.dtype != "float32":
        message = f"{tensor.name}: the chip sorts floats, which cannot hold every {tensor.dtype}"
        raise error(message, "cast_to float32 first, if that is exact for your data", code="not-on-chip")
    k, length = checks.size(k, "k"), tensor.dims[axis]
    keys = checks.given(tensor, f"k is {k}, but axis {axis} of {tensor.name} has {length} elements", k - 1, length - k)
    too_many = f"{tensor.name} has rows longer than {_PIECE}, where k may be at most {_PIECE // 2}"
    keys = checks.given(keys, too_many, greatest(_PIECE - length, _PIECE // 2 - k), limit=True)
    order = [*(each for each in range(tensor.ndim) if each != axis), axis]
    moved = ops.permute(keys if dtypes.is_float(tensor.dtype) else ops.cast(keys, "float32"), order)
    values, indices = _first(ops.reshape(moved, [product(moved.dims[:-1]), length]), k, ascends)
    parts = ops.cast(values, tensor.dtype), ops.cast(indices, dtypes.canonical(indices_dtype or "int32"))
    back = [order.index(each) for each in range(tensor.ndim)]
    both = [ops.permute(ops.reshape(each, [*moved.dims[:-1], k]), back) for each in parts]
    return both if return_type == "both" else both[return_type != "value"]


def _first(keys: Tensor, k: Size, ascends: bool) -> tuple[Tensor, Tensor]:
    rows, length = keys.dims
    if not (is_fixed(rows, length, k) and int(rows) < _FEW_ROWS and int(length) > _FEW_PIECES * _PIECE):
        values = Tensor("sort", [rows, k], keys.dtype, [keys], ascends=ascends, part="values")
        return values, Tensor("sort", [rows, k], "int32", [keys], ascends=ascends, part="indices")
    # Each piece goes to a core, and then the winners are sorted.
    pieces = ceil_div(length, _PIECE)
    padded = ops.pad(keys, [(0, 0), (0, -length % _PIECE)], math.inf if ascends else -math.inf)
    values, indices = _first(ops.reshape(padded, [rows * pieces, _PIECE]), k, ascends)
    starts = ops.binary("mul", ops.iota([rows, pieces, k], 1), _PIECE)
    indices = ops.binary("add", ops.reshape(indices, starts.dims), starts)
    values, winners = _first(ops.reshape(values, [rows, pieces * k]), k, ascends)
    return values, ops.reshape(ops.take(ops.reshape(indices, [rows, 1, pieces * k, 1]), winners), [rows, k])


def sort(
    tensor: Tensor,
    sort_axis: int = -1,
    direction: str = "ascend",
    return_type: str = "value",
    indices_dtype: str | None = None,
    need_cast: bool = False,
) -> Any:
    length = checks.tensor(tensor).dims[checks.axis(tensor, sort_axis)]
    return topk(tensor, length, sort_axis, direction, return_type, indices_dtype)
