"""Functions that change or join the rows that a list of numbers names."""

from collections.abc import Callable, Sequence
from typing import Any

from glasscore.dsl.api import checks
from glasscore.dsl.api.reductions import neutral
from glasscore.dsl.errors import error
from glasscore.dsl.ir import ops
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import product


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
