"""Arithmetic on shapes and axes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from glasscore.dsl.api.dynamic import variable_shape as variable_shape
from glasscore.dsl.api.elementwise import cast_to
from glasscore.dsl.errors import error
from glasscore.dsl.ir import sizes
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import Size, Symbolic


def shape_to_list(shape: Any) -> list[Any]:
    return [each if isinstance(each, Symbolic) else int(each) for each in shape]


def scalar2tensor_one(shape: Any) -> Any:
    return [1] if isinstance(shape, list | tuple) and not shape else shape


def get_shape_size(shape: Iterable[Size]) -> Size:
    return sizes.product(shape_to_list(shape))


def squeeze_shape(shape: Iterable[Size]) -> list[Size]:
    return [extent for extent in shape_to_list(shape) if extent != 1] or [1]


def unify_broadcast_shapes(
    shapes: Sequence[Any], op_name: str = "", names: Sequence[str] = ()
) -> tuple[list[Any], ...]:
    """Each shape with leading 1s up to the highest rank, and then the shape that they broadcast to."""
    lists = [shape_to_list(shape) for shape in shapes]
    padded = [[1] * (max(map(len, lists)) - len(shape)) + shape for shape in lists]
    result = []
    for extents in zip(*padded, strict=True):
        known = {extent for extent in extents if isinstance(extent, int) and extent != 1}
        if len(known) > 1:
            owners = " of " + " and ".join(names) if all(names) and names else ""
            raise error(f"the shapes {' and '.join(map(str, lists))}{owners} do not broadcast")
        result.append(known.pop() if known else sizes.apply("max", *[each for each in extents if each != 1] or [1]))
    return (*padded, result)


def broadcast_shapes(
    shape1: Any, shape2: Any, op_name: str = "", param_name_input1: str = "", param_name_input2: str = ""
) -> tuple[list[Any], ...]:
    return unify_broadcast_shapes([shape1, shape2], op_name, (param_name_input1, param_name_input2))


produce_shapes = broadcast_shapes


def _merged(shapes: Sequence[Sequence[Any]], kinds: Sequence[object]) -> tuple[list[list[Any]], list[object]]:
    """Joins neighbouring axes of one kind, in every shape."""
    results: list[list[Any]] = [[] for _ in shapes]
    kept: list[object] = []
    for kind, extents in zip(kinds, zip(*shapes, strict=True), strict=True):
        joins = bool(kept) and kept[-1] == kind
        kept += [kind] * (not joins)
        for result, extent in zip(results, extents, strict=True):
            result.append(result.pop() * extent if joins else extent)
    return results, kept


def refine_shapes_for_broadcast(shape1: Any, shape2: Any) -> list[list[Any]]:
    pairs = [pair for pair in zip(*broadcast_shapes(shape1, shape2)[:2], strict=True) if pair != (1, 1)] or [(1, 1)]
    return _merged(list(zip(*pairs, strict=True)), [(first == 1, second == 1) for first, second in pairs])[0]


def axis_check(shape_len: int, axis: Any) -> Any:
    """The axis, or the sorted axes, counted from the front."""
    if isinstance(axis, Iterable):
        return sorted({axis_check(shape_len, each) for each in axis})
    if not -shape_len <= axis < shape_len:
        raise error(f"with {shape_len} dimensions an axis is from {-shape_len} to {shape_len - 1}, not {axis}")
    return axis % shape_len


def wrap_axes_to_positive(axes: Any, rank: int) -> list[int]:
    return list(axis_check(rank, axes if isinstance(axes, Iterable) else [axes]))


def refine_axis(axis: Any, shape: Sequence[Any]) -> list[int]:
    return wrap_axes_to_positive(axis, len(shape))


def shape_refine(shape: Any, reduce_axis: Any = None, keep_dims: bool = True) -> Any:
    """Without the dimensions of 1. With reduce_axis, also those axes in the new shape."""
    if reduce_axis is None:
        return squeeze_shape(shape)
    dims, axes = shape_to_list(shape), refine_axis(reduce_axis, shape)
    if not check_reduce_need_refine(dims, axes, keep_dims):
        return dims, axes
    kept = [axis for axis, extent in enumerate(dims) if extent != 1]
    return [dims[axis] for axis in kept], [kept.index(axis) for axis in axes if axis in kept]


def check_reduce_need_refine(shape: Any, reduce_axis: Any, keep_dims: bool = True) -> bool:
    """False if dropping the 1s would leave nothing to reduce."""
    return any(shape[axis] != 1 for axis in refine_axis(reduce_axis, shape))


def simplify_axis_shape(shape: Any, axis: Any) -> tuple[list[Any], list[int]]:
    """Joins neighbouring axes that are both reduced, or both kept."""
    axes = refine_axis(axis, shape)
    (dims,), reduced = _merged([shape_to_list(shape)], [each in axes for each in range(len(shape))])
    return dims, [at for at, flag in enumerate(reduced) if flag]


def refine_shape_axes(shape: Any, axes: Any) -> tuple[list[Any], list[int]]:
    return simplify_axis_shape(*shape_refine(shape, axes))


def axis_transform_5d(axis: int, data_format: str) -> int:
    """Where an axis of NCHW or NHWC lies in NC1HWC0."""
    return "NCHW".index(data_format[axis_check(4, axis)])


def compare_tensor_dict_key(dict1: Mapping[str, Any], dict2: Mapping[str, Any], dict_key: str) -> None:
    def plain(value: Any) -> Any:
        return value.lower() if isinstance(value, str) else list(value) if isinstance(value, tuple) else value

    if dict_key not in dict1 or dict_key not in dict2 or plain(dict1[dict_key]) != plain(dict2[dict_key]):
        raise error(f"two tensors differ in their {dict_key}: {dict1.get(dict_key)} and {dict2.get(dict_key)}")


def cast(x: Tensor, dtype: str) -> Tensor:
    return cast_to(x, dtype)
