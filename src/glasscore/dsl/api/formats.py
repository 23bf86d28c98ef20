"""Conversions between the plain layouts and the cube's blocked ones."""

from collections.abc import Sequence

from glasscore.dsl.api import checks
from glasscore.dsl.api.movement import reshape, transdata, transpose
from glasscore.dsl.errors import error
from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import Size, ceil_div, product

_PLAIN = ("ND", "NCHW", "NHWC", "HWCN")
_BLOCKED = ("NC1HWC0", "FRACTAL_Z", "FRACTAL_NZ")


def convert_format(tensor: Tensor, source: str, target: str, shape: Sequence[Size] | None = None) -> Tensor:
    """Padding is zeros. Out of a blocked format, `shape` is the plain shape that the result has."""
    checks.tensor(tensor)
    for name in (source, target):
        checks.choice(name, _PLAIN + _BLOCKED, "a format")
    if source == target:
        return tensor
    if source in _PLAIN and target in _PLAIN:
        return tensor if "ND" in (source, target) else transpose(tensor, [*map(source.index, target)])
    if source in _BLOCKED and (target in _BLOCKED or shape is None):
        raise error(f"{tensor.name} can go from {source} only to a plain format, whose shape must be given")
    plain, blocked = (source, target) if source in _PLAIN else (target, source)
    dims = list(tensor.dims if source in _PLAIN else checks.shape(shape, tensor.name))
    if len(dims) < 2 or (blocked != "FRACTAL_NZ" and len(dims) != 4):
        raise error(f"the shape {dims} of {tensor.name} has no {blocked} form")
    blocked_dims, axes = _layout(dims, "NCHW" if plain == "ND" else plain, blocked, tensor.dtype)
    if source in _PLAIN:
        result = transdata(tensor, blocked_dims, axes)
        if blocked == "FRACTAL_Z":  # C1, H and W are one axis
            return ops.reshape(result, [product(blocked_dims[:3]), *blocked_dims[3:]])
        return result
    complaint = f"{tensor} is not the {blocked} form of {dims}"
    tensor = checks.given(tensor, complaint, *checks.equal([tensor.size], [product(blocked_dims)]))
    return transdata(ops.reshape(tensor, blocked_dims), dims, {parts: axis for axis, parts in axes.items()})


def _layout(dims: list[Size], plain: str, blocked: str, dtype: str) -> tuple[list[Size], dict[int, tuple[int, ...]]]:
    """The blocked shape, and the axes of it that each plain axis becomes."""
    c0 = 32 if dtypes.size_of(dtype) == 1 else 16
    if blocked == "FRACTAL_NZ":
        *batch, rows, columns = dims
        at = len(batch)
        axes: dict[int, tuple[int, ...]] = {axis: (axis,) for axis in range(at)}
        return [*batch, ceil_div(columns, c0), ceil_div(rows, 16), 16, c0], axes | {
            at: (at + 1, at + 2),
            at + 1: (at, at + 3),
        }
    n, c, h, w = (plain.index(letter) for letter in "NCHW")
    if blocked == "NC1HWC0":
        return [dims[n], ceil_div(dims[c], c0), dims[h], dims[w], c0], {n: (0,), c: (1, 4), h: (2,), w: (3,)}
    shape = [ceil_div(dims[c], c0), dims[h], dims[w], ceil_div(dims[n], 16), 16, c0]
    return shape, {n: (3, 4), c: (0, 5), h: (1,), w: (2,)}


def compute_four2five(input: Tensor, raw_shape_4D: Sequence[int]) -> Tensor:
    return convert_format(reshape(input, raw_shape_4D), "NCHW", "NC1HWC0")


def compute_five2four(input: Tensor, raw_shape_4D: Sequence[int]) -> Tensor:
    return convert_format(input, "NC1HWC0", "NCHW", raw_shape_4D)
