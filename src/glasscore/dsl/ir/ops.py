"""Makes graph nodes from arguments that are known to be right. The API and the passes both build on these."""

from collections.abc import Iterable, Sequence
from typing import Any

from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.bounds import Requirement
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import Size, Symbolic, apply, dense_strides

Operand = Tensor | float | Symbolic


def fill(value: float | Symbolic, dims: Iterable[Size], dtype: str) -> Tensor:
    return Tensor("fill", dims, dtype, value=value if isinstance(value, Symbolic) else dtypes.rounded(value, dtype))


def like(model: Tensor, operand: Operand, dtype: str | None = None) -> Tensor:
    """The operand as a tensor of the model's shape, and of its dtype unless another is given."""
    dtype = dtype or model.dtype
    return cast(operand, dtype) if isinstance(operand, Tensor) else fill(operand, model.dims, dtype)


def unary(kind: str, source: Tensor) -> Tensor:
    return Tensor(kind, source.dims, source.dtype, [source])


def binary(kind: str, first: Tensor, second: Operand) -> Tensor:
    return Tensor(kind, first.dims, first.dtype, [first, like(first, second)])


def cast(source: Tensor, dtype: str, mode: str | None = None) -> Tensor:
    """`mode` is how a float becomes an integer: trunc unless given, or rint, floor, ceil or round."""
    if source.dtype == dtype and mode is None:
        return source
    if mode is None and dtypes.is_float(source.dtype) and not dtypes.is_float(dtype):
        mode = "trunc"
    return Tensor("cast", source.dims, dtype, [source], mode=mode)


def bitcast(source: Tensor, dtype: str) -> Tensor:
    return source if source.dtype == dtype else Tensor("bitcast", source.dims, dtype, [source])


def select(first: Tensor, comparison: str, second: Operand, then: Operand, otherwise: Operand, dtype: str) -> Tensor:
    inputs = [first, like(first, second), like(first, then, dtype), like(first, otherwise, dtype)]
    return Tensor("select", first.dims, dtype, inputs, comparison=comparison)


def compare(first: Tensor, comparison: str, second: Operand) -> Tensor:
    return select(first, comparison, second, 1, 0, "bool")


def where(condition: Tensor, then: Operand, otherwise: Operand, dtype: str) -> Tensor:
    if condition.kind == "select" and [each.attrs.get("value") for each in condition.inputs[2:]] == [1, 0]:
        return select(condition.inputs[0], condition.attrs["comparison"], condition.inputs[1], then, otherwise, dtype)
    return select(condition, "ne", 0, then, otherwise, dtype)


def iota(dims: Sequence[Size], axis: int) -> Tensor:
    """Each element's index along the axis."""
    strides = [int(each == axis) for each in range(len(dims))]
    return view(Tensor("iota", [dims[axis]], "int32"), dims, strides)


def view(source: Tensor, dims: Iterable[Size], strides: Iterable[Size], offset: Size = 0) -> Tensor:
    if source.kind == "fill":
        return _in_place_of(source, Tensor("fill", dims, source.dtype, **source.attrs))
    base = source.inputs[0] if is_reshape(source) else source
    return _in_place_of(source, Tensor("view", dims, source.dtype, [base], strides=tuple(strides), offset=offset))


def _in_place_of(skipped: Tensor, node: Tensor) -> Tensor:
    node.requirements |= skipped.requirements
    return node


def unshaped(node: Tensor) -> Tensor:
    """The node of which this one is only a reshape."""
    while is_reshape(node):
        node = node.inputs[0]
    return node


def is_reshape(node: Tensor) -> bool:
    if node.kind != "view" or node.size != node.inputs[0].size or node.attrs["offset"] != 0:
        return False
    axes = zip(node.dims, node.attrs["strides"], dense_strides(node.dims), strict=True)
    return all(extent == 1 or stride == dense for extent, stride, dense in axes)


def reshape(source: Tensor, dims: Iterable[Size]) -> Tensor:
    dims = tuple(dims) or (1,)
    return source if dims == source.dims else view(source, dims, dense_strides(dims))


def alias(source: Tensor) -> Tensor:
    """The same values, as a node of its own."""
    return view(source, source.dims, dense_strides(source.dims))


def requiring(source: Tensor, requirements: Iterable[Requirement]) -> Tensor:
    """The same values, as a node that hands these on to all that is made from it."""
    node = permute(source, range(source.ndim))
    node.requirements |= frozenset(requirements)
    return node


def permute(source: Tensor, axes: Sequence[int]) -> Tensor:
    base, strides, offset = source, dense_strides(source.dims), 0
    if source.kind == "view":  # So that a transpose of a transpose is seen to be a reshape
        base, strides, offset = source.inputs[0], source.attrs["strides"], source.attrs["offset"]
    return _in_place_of(source, view(base, [source.dims[at] for at in axes], [strides[at] for at in axes], offset))


def broadcast(source: Tensor, dims: Sequence[Size]) -> Tensor:
    if source.dims == tuple(dims):
        return source
    own = (1,) * (len(dims) - source.ndim) + source.dims
    pairs = zip(own, dims, strict=True)
    steps = [1 if extent == to else 0 if extent == 1 else apply("step", extent, to) for extent, to in pairs]
    return view(source, dims, [step * stride for step, stride in zip(steps, dense_strides(own), strict=True)])


def narrow(source: Tensor, axis: int, start: Size, count: Size, step: int = 1) -> Tensor:
    """`count` elements along the axis."""
    dims, strides = list(source.dims), list(dense_strides(source.dims))
    offset = start * strides[axis]
    dims[axis], strides[axis] = count, step * strides[axis]
    return source if tuple(dims) == source.dims and step == 1 else view(source, dims, strides, offset)


def reduce(how: str, source: Tensor, axes: Iterable[int], keepdims: bool = False) -> Tensor:
    """`how` is the binary kind that joins two elements."""
    axes = tuple(sorted(axes))
    dims = [1 if axis in axes else extent for axis, extent in enumerate(source.dims) if keepdims or axis not in axes]
    if all(source.dims[axis] == 1 for axis in axes):
        return reshape(source, dims)
    return Tensor("reduce", dims, source.dtype, [source], how=how, axes=axes)


def assemble(dims: Sequence[Size], pieces: Sequence[tuple[Tensor, Sequence[Size]]]) -> Tensor:
    """Each piece comes with the index of its first element."""
    strides = dense_strides(dims)
    offsets = [sum(index * stride for index, stride in zip(corner, strides, strict=True)) for _, corner in pieces]
    places = tuple((strides, offset) for offset in offsets)
    return Tensor("assemble", dims, pieces[0][0].dtype, [piece for piece, _ in pieces], places=places)


def concat(pieces: Sequence[Tensor], axis: int) -> Tensor:
    dims, corner = list(pieces[0].dims), [0] * pieces[0].ndim
    placed: list[Any] = []
    dims[axis] = 0
    for piece in pieces:
        placed.append((piece, [*corner[:axis], dims[axis], *corner[axis + 1 :]]))
        dims[axis] += piece.dims[axis]
    return assemble(dims, placed) if len(pieces) > 1 else pieces[0]


def pad(source: Tensor, widths: Sequence[tuple[Size, Size]], value: float = 0) -> Tensor:
    """`widths` has the elements to add before and after each axis. One that only the launch knows may be 0."""
    if not any(before or after for before, after in widths):
        return source
    dims = [before + extent + after for extent, (before, after) in zip(source.dims, widths, strict=True)]
    inside = [before for before, _ in widths]
    pieces: list[tuple[Tensor, Sequence[Size]]] = [(source, inside)]
    for axis, (before, after) in enumerate(widths):
        for start, width in ((0, before), (before + source.dims[axis], after)):
            if width:
                border = fill(value, [*source.dims[:axis], width, *dims[axis + 1 :]], source.dtype)
                pieces.append((border, [*inside[:axis], start, *[0] * (source.ndim - axis - 1)]))
    return assemble(dims, pieces)


def take(source: Tensor, indices: Tensor, wraps: bool = False) -> Tensor:
    """An index that is out of range gives zeros. With `wraps`, a negative one counts from the end."""
    batches, outer, _, inner = source.dims
    return Tensor("take", [batches, outer, indices.dims[1], inner], source.dtype, [source, indices], wraps=wraps)
