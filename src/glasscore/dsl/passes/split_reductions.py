"""Spreads a long reduction with few results over the cores: each reduces a part, and a later stage joins the parts."""

import math
from collections.abc import Sequence

from glasscore.dsl.ir import ops
from glasscore.dsl.ir.graph import Tensor, rewrite
from glasscore.dsl.ir.sizes import is_fixed

_WORTH_A_BARRIER = 1 << 17  # Elements that one core would have to read
_COLUMNS_FOR_A_CORE = 64  # Fewer neighbours than this make copies too short


def split_reductions(outputs: Sequence[Tensor], cores: int) -> list[Tensor]:
    return rewrite(outputs, lambda node: _split(node, cores) if node.kind == "reduce" else node)


def _split(node: Tensor, cores: int) -> Tensor:
    source, how, axes = node.inputs[0], node.attrs["how"], node.attrs["axes"]
    if not is_fixed(*source.dims):
        return node
    dims = [int(extent) for extent in source.dims]
    neighbours = math.prod(dims[max(axes) + 1 :])
    busy = int(node.size) // neighbours * math.ceil(neighbours / _COLUMNS_FOR_A_CORE)
    most_parts = cores // busy
    axis = next((each for each in axes if dims[each] >= most_parts), max(axes, key=dims.__getitem__))
    most_parts = min(most_parts, dims[axis])
    if most_parts < 4 or math.prod(dims) // busy < _WORTH_A_BARRIER:
        return node

    divisors = (parts for parts in range(most_parts, most_parts // 2, -1) if dims[axis] % parts == 0)
    parts = next(divisors, most_parts)
    length, left_over = divmod(dims[axis], parts)
    body = ops.reshape(ops.narrow(source, axis, 0, parts * length), [*dims[:axis], parts, length, *dims[axis + 1 :]])
    partial = ops.reduce(how, body, [each + (each >= axis) for each in axes], keepdims=True)
    joined = ops.reshape(ops.reduce(how, partial, [axis]), node.dims)
    if not left_over:
        return joined
    rest = ops.reduce(how, ops.narrow(source, axis, parts * length, left_over), axes)
    return ops.binary(how, joined, ops.reshape(rest, node.dims))
