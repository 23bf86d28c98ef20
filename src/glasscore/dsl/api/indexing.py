"""Functions that follow indices."""

from collections.abc import Sequence
from typing import Any

from glasscore.dsl.api import checks
from glasscore.dsl.errors import error
from glasscore.dsl.ir import ops
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import dense_strides, product


def _indices(params: Tensor, indices: Tensor, batch_dims: int) -> tuple[Tensor, int]:
    """The indices, once they are checked, and the batch dimensions counted from the front."""
    if checks.tensor(indices).dtype not in ("int32", "int64"):
        raise error(f"indices must be int32 or int64, but {indices.name} is {indices.dtype}")
    count = checks.known(batch_dims, "batch_dims")
    count += indices.ndim * (count < 0)
    if not 0 <= count <= indices.ndim:
        raise error(f"{indices} cannot have {batch_dims} batch dimensions")
    complaint = f"{params} and {indices} must agree in their first {count} dimensions"
    margins = checks.equal(checks.tensor(params).dims[:count], indices.dims[:count])
    return checks.given(indices, complaint, *margins), count


def gather(
    params: Tensor,
    indices: Tensor,
    axis: int | None = None,
    batch_dims: int = 0,
    negative_index_support: bool = False,
    support_out_of_bound_index: bool = True,
) -> Tensor:
    """An index that is out of range gives zeros."""
    indices, batch_dims = _indices(params, indices, batch_dims)
    axis = checks.axis(params, batch_dims if axis is None else axis)
    if batch_dims > axis:
        raise error(f"axis {axis} of {params.name} is one of its {batch_dims} batch dimensions")
    outer, inner, picked = params.dims[:axis], params.dims[axis + 1 :], indices.dims[batch_dims:]
    batches, others = product(outer[:batch_dims]), product(outer[batch_dims:])
    source = ops.reshape(params, [batches, others, params.dims[axis], product(inner)])
    rows = ops.reshape(indices, [product(indices.dims[:batch_dims]), product(picked)])
    return ops.reshape(ops.take(source, rows, bool(negative_index_support)), [*outer, *picked, *inner])


def gather_nd(
    params: Tensor,
    indices: Tensor,
    batch_dims: int = 0,
    negative_index_support: bool = False,
    support_out_of_bound_index: bool = True,
) -> Tensor:
    indices, batch_dims = _indices(params, indices, batch_dims)
    end = batch_dims + checks.known(indices.dims[-1], f"the last dimension of {indices.title}")
    if end > params.ndim:
        raise error(f"{indices} has more coordinates than {params} has axes")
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
