"""Operators that only rearrange elements, or pick some."""

import math
from collections.abc import Sequence

from glasscore.dsl.api import indexing, movement
from glasscore.dsl.ir import ops
from glasscore.models.library.catalog import Ints, Known, operator, require
from glasscore.models.library.reductions import only
from glasscore.models.terms import LANES, Term, alike, broadcast_shape
from glasscore.operators.faults import fault


@operator("Identity", "view")
def identity(x: Term) -> Term:
    return x


@operator("Reshape", "view")
def reshape(x: Term, shape: Known, *, allowzero: bool = False) -> Term:
    """A 0 keeps the extent of that axis, and a -1 takes what is left."""
    dims = [x.shape[at] if each == 0 and at < x.ndim and not allowzero else each for at, each in enumerate(shape)]
    if dims.count(-1) == 1 and 0 not in dims:
        dims[dims.index(-1)] = x.size // abs(math.prod(dims))
    return x.reshape(dims)


@operator("Flatten", "view")
def flatten(x: Term, *, axis: int = 1) -> Term:
    at = axis if axis == x.ndim else x.axis(axis)
    return x.reshape([math.prod(x.shape[:at]), math.prod(x.shape[at:])])


@operator("Squeeze", "view")
def squeeze(x: Term, *, axis: Ints = ()) -> Term:
    gone = {*map(x.axis, axis)} or {at for at, extent in enumerate(x.shape) if extent == 1}
    return x.reshape([extent for at, extent in enumerate(x.shape) if at not in gone])


@operator("Unsqueeze", "view")
def unsqueeze(x: Term, *, axes: Ints) -> Term:
    dims = list(x.shape)
    for axis in sorted(x.axis(each, len(axes)) for each in axes):
        dims.insert(axis, 1)
    return x.reshape(dims)


@operator("ExpandDims", "view")
def expand_dims(x: Term, axis: Known) -> Term:
    return unsqueeze(x, axes=(only(axis),))


@operator("Transpose", "view")
def transpose(x: Term, perm: Known) -> Term:
    return x.transpose(perm)


@operator("TransposeD", "view")
def transpose_d(x: Term, *, perm: Ints) -> Term:
    return x.transpose(perm)


@operator("BroadcastTo Expand", "view")
def broadcast_to(x: Term, shape: Known) -> Term:
    dims = broadcast_shape(x.shape, shape)
    return Term(ops.broadcast(x.plain, dims or (1,)), dims)


@operator("Tile")
def tile(x: Term, multiples: Known) -> Term:
    require(len(multiples) == x.ndim, f"{x} needs a multiple for each axis, not {multiples}")
    spaced = x.reshape([each for extent in x.shape for each in (1, extent)])
    pairs = list(zip(multiples, x.shape, strict=True))
    return broadcast_to(spaced, [each for pair in pairs for each in pair]).reshape([*map(math.prod, pairs)])


@operator("ConcatD ConcatV2D")
def concat_d(x: list[Term], *, concat_dim: int, N: int = 1) -> Term:
    parts = alike(*([term for term in x if term.size] or x[:1]))
    first, axis = parts[0], parts[0].axis(concat_dim)
    rests = {(term.ndim, term.shape[:axis], term.shape[axis + 1 :]) for term in parts}
    require(len(rests) == 1 and first.ndim, f"{', '.join(map(str, parts))} cannot be joined along axis {axis}")
    shape = (*first.shape[:axis], sum(term.shape[axis] for term in parts), *first.shape[axis + 1 :])
    letters = first.blocked
    if letters and all(term.blocked == letters and term.shape[letters.index("C")] % LANES == 0 for term in parts):
        return Term(ops.concat([term.tensor for term in parts], "NCHW".index(letters[axis])), shape, letters)
    return Term(movement.concat([term.plain for term in parts], axis), shape)


@operator("Concat")
def concat(concat_dim: Known, x: list[Term], *, N: int = 1) -> Term:
    return concat_d(x, concat_dim=only(concat_dim))


@operator("ConcatV2")
def concat_v2(x: list[Term], concat_dim: Known, *, N: int = 1) -> Term:
    return concat_d(x, concat_dim=only(concat_dim))


@operator("Pack")
def pack(x: list[Term], *, axis: int = 0, N: int = 1) -> Term:
    return concat_d([unsqueeze(term, axes=(axis,)) for term in x], concat_dim=axis)


def _picked(x: Term, ranges: Sequence[range]) -> Term:
    """There is a range for each axis."""
    shape = tuple(map(len, ranges))
    if 0 in shape:
        return Term(ops.fill(0, shape, x.dtype), shape)
    tensor = x.plain
    for axis, taken in enumerate(ranges):
        tensor = ops.narrow(tensor, axis, taken.start, len(taken), taken.step if len(taken) > 1 else 1)
    return Term(tensor, shape)


@operator("Slice", "view")
def slice_(x: Term, offsets: Known, size: Known) -> Term:
    """A size of -1 takes the rest of the axis."""
    problem = f"{x} has no slice of the size {size} at {offsets}"
    require(len(offsets) == len(size) == x.ndim, problem)
    ranges = []
    for start, count, extent in zip(offsets, size, x.shape, strict=True):
        ranges.append(range(start, extent if count == -1 else start + count))
        require(0 <= start <= ranges[-1].stop <= extent, problem)
    return _picked(x, ranges)


@operator("SliceD", "view")
def slice_d(x: Term, *, offsets: Ints, size: Ints) -> Term:
    return slice_(x, list(offsets), list(size))


@operator("StridedSlice", "view")
def strided_slice(
    x: Term,
    begin: Known,
    end: Known,
    strides: Known,
    *,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
) -> Term:
    """As Python's subscripts. Bit i of a mask is for entry i of the lists."""
    require(len(begin) == len(end) == len(strides) and 0 not in strides, "it needs as many begins, ends and strides")
    named = sum(not (ellipsis_mask | new_axis_mask) >> at & 1 for at in range(len(begin)))
    require(named <= x.ndim and ellipsis_mask.bit_count() <= 1, f"it has too many subscripts for {x}")
    ranges: list[range] = []
    shape: list[int] = []
    for at, (start, stop, step) in enumerate(zip(begin, end, strides, strict=True)):
        if ellipsis_mask >> at & 1:
            skipped = x.shape[len(ranges) : len(ranges) + x.ndim - named]
            ranges += map(range, skipped)
            shape += skipped
        elif new_axis_mask >> at & 1:
            shape.append(1)
        elif shrink_axis_mask >> at & 1:
            extent = x.shape[len(ranges)]
            require(-extent <= start < extent, f"axis {len(ranges)} of {x} has no element {start}")
            ranges.append(range(start % extent, start % extent + 1))
        else:
            bounds = slice(None if begin_mask >> at & 1 else start, None if end_mask >> at & 1 else stop, step)
            ranges.append(range(x.shape[len(ranges)])[bounds])
            shape.append(len(ranges[-1]))
    rest = x.shape[len(ranges) :]
    return _picked(x, [*ranges, *map(range, rest)]).reshape([*shape, *rest])


@operator("Pad")
def pad(x: Term, paddings: Known) -> Term:
    return _padded(x, paddings, 0)


@operator("PadV2")
def pad_v2(x: Term, paddings: Known, constant_values: Term) -> Term:
    if constant_values.number is None:
        raise fault("unsupported", "its input constant_values must be a constant")
    return _padded(x, paddings, constant_values.number)


def _padded(x: Term, paddings: Sequence[int], value: float) -> Term:
    """A negative width cuts the axis."""
    require(len(paddings) == 2 * x.ndim, f"{x} needs two widths for each axis, not {list(paddings)}")
    widths = list(zip(paddings[::2], paddings[1::2], strict=True))
    kept = [
        range(max(-before, 0), extent + min(after, 0)) for extent, (before, after) in zip(x.shape, widths, strict=True)
    ]
    return Term.of(
        ops.pad(_picked(x, kept).plain, [(max(before, 0), max(after, 0)) for before, after in widths], value)
    )


@operator("GatherV2")
def gather_v2(
    x: Term, indices: Term, axis: Known, *, batch_dims: int = 0, negative_index_support: bool = False
) -> Term:
    at = x.axis(only(axis))
    batches = batch_dims + indices.ndim * (batch_dims < 0)
    shape = (*x.shape[:at], *indices.shape[batches:], *x.shape[at + 1 :])
    return Term.of(indexing.gather(x.plain, indices.plain, at, batches, negative_index_support), shape)


@operator("GatherV2D")
def gather_v2_d(x: Term, indices: Term, *, axis: int) -> Term:
    return gather_v2(x, indices, [axis])


@operator("Gather")
def gather(x: Term, indices: Term, *, batch_dims: int = 0, negative_index_support: bool = False) -> Term:
    return gather_v2(x, indices, [batch_dims], batch_dims=batch_dims, negative_index_support=negative_index_support)


@operator("GatherNd")
def gather_nd(x: Term, indices: Term, *, negative_index_support: bool = False) -> Term:
    require(indices.ndim > 0, "its indices need an axis for the coordinates")
    shape = (*indices.shape[:-1], *x.shape[indices.shape[-1] :])
    return Term.of(indexing.gather_nd(x.plain, indices.plain, 0, negative_index_support), shape)
