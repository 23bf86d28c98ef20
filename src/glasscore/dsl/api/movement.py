"""Functions that only rearrange elements."""

import builtins
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

from glasscore.dsl.api import checks
from glasscore.dsl.errors import error
from glasscore.dsl.ir import ops
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import product


def reshape(tensor: Tensor, shape: Any) -> Tensor:
    dims = checks.shape(shape, checks.tensor(tensor).name)
    if product(dims) != tensor.size:
        raise error(f"{tensor.name} has the shape {tensor.shape}, which cannot become {list(dims)}")
    return ops.reshape(tensor, dims)


def transpose(tensor: Tensor, axes: Sequence[int]) -> Tensor:
    order = [checks.axis(checks.tensor(tensor), each) for each in axes]
    if sorted(order) != list(range(tensor.ndim)):
        raise error(f"{list(axes)} does not name each of the {tensor.ndim} axes of {tensor.name} once")
    return ops.permute(tensor, order)


def slice(tensor: Tensor, begin: Sequence[int], end: Sequence[int], stride: Sequence[int] | None = None) -> Tensor:
    """As Python slices each axis."""
    steps = [1] * len(begin) if stride is None else stride
    if not len(begin) == len(end) == len(steps) <= checks.fixed(tensor).ndim or 0 in steps:
        raise error(f"a slice of {tensor.name} needs a begin, an end and a stride other than 0 for each axis")
    result = tensor
    for axis, bounds in enumerate(zip(begin, end, steps, strict=True)):
        taken = range(int(tensor.dims[axis]))[builtins.slice(*bounds)]
        if not taken:
            raise error(f"the slice {bounds} takes nothing from axis {axis} of {tensor}")
        result = ops.narrow(result, axis, taken.start, len(taken), taken.step)
    return result


def concat(raw_tensors: Sequence[Tensor], axis: int) -> Tensor:
    if not raw_tensors:
        raise error("concat needs at least one tensor")
    first = checks.tensor(raw_tensors[0])
    axis = checks.axis(first, axis)

    def rest(tensor: Tensor) -> object:
        return tensor.dtype, tensor.ndim, tensor.dims[:axis], tensor.dims[axis + 1 :]

    for other in map(checks.tensor, raw_tensors):
        if rest(other) != rest(first):
            raise error(f"{first} and {other} cannot be joined along axis {axis}", "they may differ only along it")
    return ops.concat(raw_tensors, axis)


def split(data: Tensor, split_dim: int, size_splits: Sequence[int]) -> tuple[list[Any], list[Tensor]]:
    """The parts' shapes, and the parts."""
    axis = checks.axis(checks.fixed(data), split_dim)
    if sum(size_splits) != data.dims[axis] or min(size_splits) < 1:
        raise error(f"the sizes {list(size_splits)} do not make up axis {axis} of {data}")
    starts = itertools.accumulate(size_splits, initial=0)
    parts = [ops.narrow(data, axis, start, size) for start, size in zip(starts, size_splits, strict=False)]
    return [part.shape for part in parts], parts


def dilation(tensor_x: Tensor, dilations: Sequence[int], pads: Any = None, padding_value: float = 0.0) -> Tensor:
    """`pads` is top, bottom, left and right, for axes 2 and 3."""
    if len(dilations) != checks.fixed(tensor_x).ndim or min(dilations) < 1:
        raise error(f"dilation needs a factor of 1 or more for each axis of {tensor_x}")
    result = tensor_x
    for axis, factor in enumerate(dilations):
        if factor > 1:
            before, extent, after = result.dims[:axis], int(result.dims[axis]), result.dims[axis + 1 :]
            grouped = ops.reshape(result, [product(before) * extent, 1, product(after)])
            spaced = ops.pad(grouped, [(0, 0), (0, factor - 1), (0, 0)], padding_value)
            result = ops.narrow(
                ops.reshape(spaced, [*before, extent * factor, *after]), axis, 0, (extent - 1) * factor + 1
            )
    if not pads:
        return result
    return ops.pad(result, [(0, 0), (0, 0), pads[:2], pads[2:], *[(0, 0)] * (result.ndim - 4)], padding_value)


def transdata(tensor: Tensor, dst_shape: Any, axes_map: Mapping[Any, Any], pad_value: float = 0) -> Tensor:
    """`axes_map` takes each axis to the axes that it is split into, or several axes to the one that they become."""
    dims = [int(extent) for extent in checks.shape(dst_shape, checks.fixed(tensor).name)]
    pairs = [(_as_tuple(source), _as_tuple(target)) for source, target in axes_map.items()]
    sources, targets = (list(itertools.chain(*side)) for side in zip(*pairs, strict=True))
    if sorted(sources) != list(range(tensor.ndim)) or sorted(targets) != list(range(len(dims))):
        raise error(f"axes_map must name each axis of {tensor} once, and each of {dims} once")
    have = [math.prod(int(tensor.dims[axis]) for axis in source) for source, _ in pairs]
    want = [math.prod(dims[axis] for axis in target) for _, target in pairs]
    result = ops.reshape(ops.permute(tensor, sources), have)
    for axis, (extent, wanted) in enumerate(zip(have, want, strict=True)):
        result = ops.narrow(result, axis, 0, min(extent, wanted))
    result = ops.pad(
        result, [(0, max(wanted - extent, 0)) for extent, wanted in zip(have, want, strict=True)], pad_value
    )
    ordered = ops.reshape(result, [dims[axis] for axis in targets])
    return ops.permute(ordered, [targets.index(axis) for axis in range(len(dims))])


def _as_tuple(axes: Any) -> tuple[int, ...]:
    return (axes,) if isinstance(axes, int) else tuple(axes)
