"""Functions that follow indices, or find them."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from glasscore.dsl.api import checks
from glasscore.dsl.api.reductions import neutral
from glasscore.dsl.errors import error, unsupported
from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import ceil_div, dense_strides, product

_LONGEST_SORT = 4096  # What UB holds


def _indices(value: Tensor) -> Tensor:
    if checks.fixed(value).dtype not in ("int32", "int64"):
        raise error(f"indices must be int32 or int64, but {value.name} is {value.dtype}")
    return value


def _check_batches(params: Tensor, indices: Tensor, batch_dims: int) -> None:
    if params.dims[:batch_dims] != indices.dims[:batch_dims]:
        raise error(f"{params} and {indices} must agree in their first {batch_dims} dimensions")


def gather(
    params: Tensor,
    indices: Tensor,
    axis: int | None = None,
    batch_dims: int = 0,
    negative_index_support: bool = False,
    support_out_of_bound_index: bool = True,
) -> Tensor:
    """An index that is out of range gives zeros."""
    batch_dims += _indices(indices).ndim * (batch_dims < 0)
    axis = checks.axis(checks.fixed(params), batch_dims if axis is None else axis)
    if batch_dims > axis:
        raise error(f"axis {axis} of {params.name} is one of its {batch_dims} batch dimensions")
    _check_batches(params, indices, batch_dims)
    outer, inner, picked = params.dims[:axis], params.dims[axis + 1 :], indices.dims[batch_dims:]
    source = ops.reshape(params, [product(outer), params.dims[axis], product(inner)])
    rows = ops.reshape(indices, [product(indices.dims[:batch_dims]), product(picked)])
    return ops.reshape(ops.take(source, rows, bool(negative_index_support)), [*outer, *picked, *inner])


def gather_nd(
    params: Tensor,
    indices: Tensor,
    batch_dims: int = 0,
    negative_index_support: bool = False,
    support_out_of_bound_index: bool = True,
) -> Tensor:
    end = batch_dims + int(_indices(indices).dims[-1])
    if end > checks.fixed(params).ndim:
        raise error(f"{indices} has more coordinates than {params} has axes")
    _check_batches(params, indices, batch_dims)
    extents = params.dims[batch_dims:end]
    flat = _flat_indices(indices, extents, negative_index_support)
    source = ops.reshape(params, [*params.dims[:batch_dims], product(extents), *params.dims[end:]])
    return ops.reshape(gather(source, flat, batch_dims, batch_dims), [*indices.dims[:-1], *params.dims[end:]])


def _flat_indices(indices: Tensor, extents: Sequence[Any], wraps: bool = False) -> Tensor:
    """One index for each tuple of coordinates, or -1 if any of them is out of range."""
    coordinates = ops.cast(indices, "int32")
    flat = ops.fill(0, [*indices.dims[:-1], 1], "int32")
    for at, (extent, stride) in enumerate(zip(extents, dense_strides(extents), strict=True)):
        own = ops.narrow(coordinates, indices.ndim - 1, at, 1)
        own = ops.select(own, "lt", 0, ops.binary("add", own, extent), own, "int32") if wraps else own
        margin = ops.binary("min", ops.binary("min", own, flat), ops.binary("sub", ops.like(own, extent - 1), own))
        flat = ops.select(margin, "lt", 0, -1, ops.binary("add", flat, ops.binary("mul", own, stride)), "int32")
    return flat


def topk(
    tensor: Tensor,
    k: int,
    sort_axis: int = -1,
    direction: str = "ascend",
    return_type: str = "value",
    indices_dtype: str | None = None,
    need_cast: bool = False,
) -> Any:
    """The values, the indices, or for `both` a list of the two. Equal values keep their order."""
    axis = checks.axis(checks.fixed(tensor), sort_axis)
    ascends = checks.choice(direction, ("ascend", "descend"), "direction") == "ascend"
    checks.choice(return_type, ("value", "index", "indices", "both"), "return_type")
    length = int(tensor.dims[axis])
    if not 1 <= k <= length:
        raise error(f"k is {k}, but axis {axis} of {tensor.name} has {length} elements")
    if dtypes.size_of(tensor.dtype) > 2 and tensor.dtype != "float32":
        message = f"{tensor.name}: the chip sorts floats, which cannot hold every {tensor.dtype}"
        raise error(message, "cast_to float32 first, if that is exact for your data", code="not-on-chip")
    if length > _LONGEST_SORT and k > _LONGEST_SORT // 4:
        raise unsupported(f"{tensor.name}: in rows longer than {_LONGEST_SORT}, k may be at most {_LONGEST_SORT // 4}")
    order = [*(each for each in range(tensor.ndim) if each != axis), axis]
    moved = ops.permute(ops.cast(tensor, "float32"), order)
    keys = ops.reshape(moved, [int(tensor.size) // length, length])
    values, indices = _largest(ops.binary("mul", keys, -1) if ascends else keys, k)
    values = ops.cast(ops.binary("mul", values, -1) if ascends else values, tensor.dtype)
    indices = ops.cast(indices, dtypes.canonical(indices_dtype or "int32"))
    back = [order.index(each) for each in range(tensor.ndim)]
    both = [ops.permute(ops.reshape(each, [*moved.dims[:-1], k]), back) for each in (values, indices)]
    return both if return_type == "both" else both[return_type != "value"]


def _largest(keys: Tensor, k: int) -> tuple[Tensor, Tensor]:
    rows, length = map(int, keys.dims)
    if length <= _LONGEST_SORT:
        records = Tensor("sort", [rows, k, 2], "float32", [keys])
        values, bits = (ops.reshape(ops.narrow(records, 2, at, 1), [rows, k]) for at in (0, 1))
        return values, ops.bitcast(bits, "int32")
    parts = ceil_div(length, _LONGEST_SORT)
    padded = ops.pad(keys, [(0, 0), (0, -length % _LONGEST_SORT)], -math.inf)
    values, indices = _largest(ops.reshape(padded, [rows * parts, _LONGEST_SORT]), k)
    starts = ops.binary("mul", ops.iota([rows, parts, k], 1), _LONGEST_SORT)
    indices = ops.binary("add", ops.reshape(indices, starts.dims), starts)
    values, winners = _largest(ops.reshape(values, [rows, parts * k]), k)
    return values, ops.reshape(ops.take(ops.reshape(indices, [rows, parts * k, 1]), winners), [rows, k])


def sort(
    tensor: Tensor,
    sort_axis: int = -1,
    direction: str = "ascend",
    return_type: str = "value",
    indices_dtype: str | None = None,
    need_cast: bool = False,
) -> Any:
    length = checks.fixed(tensor).dims[checks.axis(tensor, sort_axis)]
    return topk(tensor, int(length), sort_axis, direction, return_type, indices_dtype)


def _rows_of(tensor: Tensor, ids: Sequence[int], wanted: int) -> list[Tensor]:
    return [ops.narrow(tensor, 0, at, 1) for at, each in enumerate(ids) if each == wanted]


def _in_place(lhs: Tensor, ids: Sequence[int], rhs: Tensor, join: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    length = int(checks.fixed(lhs).dims[0])
    if checks.fixed(rhs).dims != (len(ids), *lhs.dims[1:]) or not all(0 <= each < length for each in ids):
        raise error(f"{rhs} must have one row for each of {list(ids)}, and those must be rows of {lhs}")
    pieces, done = [], 0
    for row in sorted(set(ids)):
        changed = ops.narrow(lhs, 0, row, 1)
        for update in _rows_of(ops.cast(rhs, lhs.dtype), ids, row):
            changed = join(changed, update)
        pieces += [*([ops.narrow(lhs, 0, done, row - done)] if row > done else []), changed]
        done = row + 1
    return ops.concat(pieces + ([ops.narrow(lhs, 0, done, length - done)] if done < length else []), 0)


def inplace_add(lhs: Tensor, inplace_ids: Sequence[int], rhs: Tensor) -> Tensor:
    return _in_place(lhs, inplace_ids, rhs, lambda row, update: ops.binary("add", row, update))


def inplace_sub(lhs: Tensor, inplace_ids: Sequence[int], rhs: Tensor) -> Tensor:
    return _in_place(lhs, inplace_ids, rhs, lambda row, update: ops.binary("sub", row, update))


def inplace_update(lhs: Tensor, inplace_ids: Sequence[int], rhs: Tensor) -> Tensor:
    return _in_place(lhs, inplace_ids, rhs, lambda _, update: update)


def _segments(how: str, *, averages: bool = False) -> Callable[..., Tensor]:
    def function(tensor: Tensor, segment_ids: Any, num_segments: int, init_value: float = 0) -> Tensor:
        """`segment_ids` is a list or a tensor. A segment with no rows is `init_value`."""
        rows, *rest = checks.fixed(tensor).dims
        ids = segment_ids if isinstance(segment_ids, Tensor) else _table(segment_ids)
        if ids.dims != (rows,):
            raise error(f"{tensor} needs one segment id for each row, not {ids.shape}")
        space = [int(num_segments), rows, product(rest)]
        owners = ops.broadcast(ops.reshape(ops.cast(ids, "int32"), [rows, 1]), space)
        belongs = ops.compare(owners, "eq", ops.iota(space, 0))
        spread = ops.broadcast(ops.reshape(tensor, space[1:]), space)
        result = ops.reduce(how, ops.where(belongs, spread, neutral(how, tensor.dtype), tensor.dtype), [1])
        counts = ops.reduce("add", ops.where(belongs, 1, 0, "float32"), [1])
        if averages:
            result = ops.cast(ops.binary("div", ops.cast(result, "float32"), counts), tensor.dtype)
        return ops.reshape(ops.select(counts, "gt", 0, result, init_value, tensor.dtype), [space[0], *rest])

    return function


def _table(numbers: Sequence[int]) -> Tensor:
    """The numbers as a tensor, with one selection for each change of value."""
    places = ops.iota([len(numbers)], 0)
    table = ops.like(places, numbers[0])
    for at in range(1, len(numbers)):
        if numbers[at] != numbers[at - 1]:
            table = ops.select(ops.cast(places, "float32"), "lt", at, table, numbers[at], "int32")
    return table


unsorted_segment_sum = _segments("add")
unsorted_segment_mean = _segments("add", averages=True)
unsorted_segment_prod = _segments("mul")
unsorted_segment_min = _segments("min")
unsorted_segment_max = _segments("max")
