"""Functions that only rearrange elements."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from glasscore.dsl.api import checks
from glasscore.dsl.errors import error
from glasscore.dsl.ir import ops
from glasscore.dsl.ir.bounds import greatest, least, never_negative
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import Size, Symbolic, ceil_div, dense_strides, product


def reshape(tensor: Tensor, shape: Any) -> Tensor:
    dims = checks.shape(shape, checks.tensor(tensor).name)
    complaint = f"{tensor.name} has the shape {tensor.shape}, which cannot become {list(dims)}"
    margins = [*checks.equal([product(dims)], [tensor.size]), *(extent - 1 for extent in dims)]
    return ops.reshape(checks.given(tensor, complaint, *margins), dims)


def transpose(tensor: Tensor, axes: Sequence[int]) -> Tensor:
    order = [checks.axis(checks.tensor(tensor), each) for each in axes]
    if sorted(order) != list(range(tensor.ndim)):
        raise error(f"{list(axes)} does not name each of the {tensor.ndim} axes of {tensor.name} once")
    return ops.permute(tensor, order)


def slice(tensor: Tensor, begin: Sequence[Any], end: Sequence[Any], stride: Sequence[int] | None = None) -> Tensor:
    """As Python slices each axis."""
    steps = [1] * len(begin) if stride is None else [checks.known(each, "a slice's stride") for each in stride]
    if not len(begin) == len(end) == len(steps) <= checks.tensor(tensor).ndim or 0 in steps:
        raise error(f"a slice of {tensor.name} needs a begin, an end and a stride other than 0 for each axis")
    result, dims, strides = tensor, list(tensor.dims), list(dense_strides(tensor.dims))
    offset: Size = 0
    for axis, bounds in enumerate(zip(begin, end, steps, strict=True)):
        extent, step = tensor.dims[axis], bounds[2]
        low, high = (0, extent) if step > 0 else (-1, extent - 1)
        start, stop = (
            default if each is None else greatest(least(_from_front(each, extent), high), low)
            for each, default in zip(bounds[:2], (low, high) if step > 0 else (high, low), strict=True)
        )
        negative = f"the slice {bounds} of {tensor} has a variable bound that is negative"
        result = checks.given(result, negative, *(each for each in bounds[:2] if _sign_is_open(each)))
        count = ceil_div(stop - start if step > 0 else start - stop, abs(step))
        result = checks.given(result, f"the slice {bounds} takes nothing from axis {axis} of {tensor}", count - 1)
        offset += start * strides[axis]
        dims[axis], strides[axis] = count, step * strides[axis]
    return ops.view(result, dims, strides, offset)


def _sign_is_open(bound: Any) -> bool:
    return isinstance(bound, Symbolic) and not never_negative(-1 - bound)


def _from_front(bound: Any, extent: Size) -> Size:
    place = checks.size(bound, "a slice's bound")
    return place + extent if never_negative(-1 - place) else place


def concat(raw_tensors: Sequence[Tensor], axis: int) -> Tensor:
    if not raw_tensors:
        raise error("concat needs at least one tensor")
    first = checks.tensor(raw_tensors[0])
    axis = checks.axis(first, axis)

    def checked(other: Tensor) -> Tensor:
        margins = checks.equal(*(each.dims[:axis] + each.dims[axis + 1 :] for each in (first, checks.tensor(other))))
        margins += [-1] * ((other.dtype, other.ndim) != (first.dtype, first.ndim))
        complaint = f"{first} and {other} cannot be joined along axis {axis}"
        return checks.given(other, complaint, *margins, help="they may differ only along it")

    return ops.concat([*map(checked, raw_tensors)], axis)


def split(data: Tensor, split_dim: int, size_splits: Sequence[Any]) -> tuple[list[Any], list[Tensor]]:
    """The parts' shapes, and the parts."""
    axis = checks.axis(checks.tensor(data), split_dim)
    sizes = [checks.size(each, "a part's size") for each in size_splits]
    complaint = f"the sizes {sizes} do not make up axis {axis} of {data}"
    data = checks.given(data, complaint, *checks.equal([sum(sizes)], [data.dims[axis]]), *(each - 1 for each in sizes))
    starts = itertools.accumulate(sizes, initial=0)
    parts = [ops.narrow(data, axis, start, size) for start, size in zip(starts, sizes, strict=False)]
    return [part.shape for part in parts], parts


def dilation(tensor_x: Tensor, dilations: Sequence[int], pads: Any = None, padding_value: float = 0.0) -> Tensor:
    """`pads` is top, bottom, left and right, for axes 2 and 3."""
    if (
        len(dilations) != checks.tensor(tensor_x).ndim
        or min(checks.known(each, "a dilation") for each in dilations) < 1
    ):
        raise error(f"dilation needs a factor of 1 or more for each axis of {tensor_x}")
    result = tensor_x
    for axis, factor in enumerate(dilations):
        if factor > 1:
            before, extent, after = result.dims[:axis], result.dims[axis], result.dims[axis + 1 :]
            grouped = ops.reshape(result, [product(before) * extent, 1, product(after)])
            spaced = ops.pad(grouped, [(0, 0), (0, factor - 1), (0, 0)], padding_value)
            result = ops.narrow(
                ops.reshape(spaced, [*before, extent * factor, *after]), axis, 0, (extent - 1) * factor + 1
            )
    if not pads:
        return result
    pads = [checks.known(each, "a pad") for each in pads]
    if len(pads) != 4 or min(pads) < 0 or result.ndim < 4:
        raise error(f"dilation takes four pads of 0 or more, for axes 2 and 3 of {tensor_x}")
    return ops.pad(result, [(0, 0), (0, 0), pads[:2], pads[2:], *[(0, 0)] * (result.ndim - 4)], padding_value)


def transdata(tensor: Tensor, dst_shape: Any, axes_map: Mapping[Any, Any], pad_value: float = 0) -> Tensor:
    """`axes_map` takes each axis to the axes that it is split into, or several axes to the one that they become."""
    dims = list(checks.shape(dst_shape, checks.tensor(tensor).name))
    pairs = [(_as_tuple(source), _as_tuple(target)) for source, target in axes_map.items()]
    sources, targets = (list(itertools.chain(*side)) for side in zip(*pairs, strict=True))
    if sorted(sources) != list(range(tensor.ndim)) or sorted(targets) != list(range(len(dims))):
        raise error(f"axes_map must name each axis of {tensor} once, and each of {dims} once")
    have = [product(tensor.dims[axis] for axis in source) for source, _ in pairs]
    want = [product(dims[axis] for axis in target) for _, target in pairs]
    result = ops.reshape(ops.permute(tensor, sources), have)
    for axis, (extent, wanted) in enumerate(zip(have, want, strict=True)):
        result = ops.narrow(result, axis, 0, least(extent, wanted))
    result = ops.pad(
        result, [(0, wanted - extent) for extent, wanted in zip(result.dims, want, strict=True)], pad_value
    )
    ordered = ops.reshape(result, [dims[axis] for axis in targets])
    return ops.permute(ordered, [targets.index(axis) for axis in range(len(dims))])


def _as_tuple(axes: Any) -> tuple[int, ...]:
    return (axes,) if isinstance(axes, int) else tuple(axes)
