"""Reductions over sliding windows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from glasscore.dsl.api import checks
from glasscore.dsl.api.reductions import neutral, reduce_max, reduce_mean
from glasscore.dsl.errors import error, unsupported
from glasscore.dsl.ir import ops
from glasscore.dsl.ir.bounds import at_least_zero, greatest, least, never_negative
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.products import Window
from glasscore.dsl.ir.sizes import Size, ceil_div, dense_strides


def sliding(tensor: Tensor, windows: Mapping[int, Window], fill: float) -> Tensor:
    """Each axis in `windows` becomes the windows' places, and the windows' own axes are added at the end."""
    for axis, window in windows.items():
        where = f"the window along axis {axis}"
        margins = (window.size - 1, window.stride - 1, window.dilation - 1, window.before, window.after)
        tensor = checks.given(tensor, f"{where} of {tensor.title} has a size, stride or pad out of range", *margins)
        complaint = f"{where} is larger than {tensor.title} {tensor.shape} with its padding"
        tensor = checks.given(tensor, complaint, window.places(tensor.dims[axis]) - 1)
    every = [windows.get(axis, Window(1)) for axis in range(tensor.ndim)]
    places = [window.places(extent) for window, extent in zip(every, tensor.dims, strict=True)]
    widths = []
    for window, count, extent in zip(every, places, tensor.dims, strict=True):
        overhang = at_least_zero((count - 1) * window.stride + window.reach - window.before - extent)
        widths.append((window.before, overhang if isinstance(overhang, int) else window.after))
    padded = ops.pad(tensor, widths, fill)
    strides = dense_strides(padded.dims)
    steps = [stride * window.stride for stride, window in zip(strides, every, strict=True)]
    taps = [strides[axis] * window.dilation for axis, window in windows.items()]
    return ops.view(padded, places + [window.size for window in windows.values()], steps + taps)


def pool(
    how: str, tensor: Tensor, windows: Mapping[int, Window], *, ceil: bool = False, count_pads: bool = False
) -> Tensor:
    """`how` is max, min, add or mean. With `ceil`, a last window may hang over the end."""
    extents = {axis: checks.tensor(tensor).dims[axis] for axis in windows}
    actual = {axis: _overhanging(each, extents[axis]) if ceil else each for axis, each in windows.items()}
    own_axes = range(tensor.ndim, tensor.ndim + len(windows))
    if how != "mean":
        return ops.reduce(how, sliding(tensor, actual, neutral(how, tensor.dtype)), own_axes)
    total = ops.reduce("add", ops.cast(sliding(tensor, actual, 0), "float32"), own_axes)
    count = ops.like(total, 1)
    for axis, window in windows.items():
        limits = (-window.before, extents[axis] + window.after) if count_pads else (0, extents[axis])
        count = ops.binary("mul", count, _taps_within(total, axis, window, *limits))
    return ops.cast(ops.binary("div", total, count), tensor.dtype)


def _overhanging(window: Window, extent: Size) -> Window:
    last = ceil_div(window.before + extent + window.after - window.reach, max(window.stride, 1))
    # That window is dropped if it would start in the padding.
    last = greatest(last - 1, least(last, (window.before + extent - 1) // max(window.stride, 1)))
    return replace(window, after=at_least_zero(last * window.stride + window.reach - window.before - extent))


def _taps_within(model: Tensor, axis: int, window: Window, low: Size, high: Size) -> ops.Operand:
    """How many of each window's elements along the axis lie from `low` to before `high`."""
    end = (model.dims[axis] - 1) * window.stride - window.before + window.reach
    if never_negative(-window.before - low) and never_negative(high - end):
        return window.size
    starts = ops.binary("mul", ops.cast(ops.iota(model.dims, axis), "float32"), window.stride)

    def taps_before(limit: Size) -> Tensor:
        distance = ops.binary("sub", ops.like(starts, limit + window.before), starts)
        taps = ops.cast(ops.binary("div", distance, window.dilation), "float32", "ceil")
        return ops.binary("min", ops.binary("max", taps, 0), window.size)

    return ops.binary("sub", taps_before(high), taps_before(low))


def _windows(
    tensor: Tensor, axes: Sequence[int], mode: str, pads: Sequence[int], *figures: Sequence[int]
) -> dict[int, Window]:
    """`figures` are the sizes, strides and dilations. `pads` has two numbers for each axis."""
    if any(len(each) != len(axes) for each in figures) or len(pads) != 2 * len(axes):
        raise error(f"pooling {tensor.name} needs {len(axes)} sizes, strides and dilations, and twice as many pads")
    if len(set(axes)) != len(axes):
        raise error(f"pooling {tensor.name} names an axis twice")
    windows = {}
    for at, axis in enumerate(axes):
        window = Window(*(checks.known(each[at], "a window's size, stride or dilation") for each in figures))
        if mode == "SAME" and window.stride > 0:
            window = window.padded_same(tensor.dims[axis])
        elif mode == "CALCULATED":
            before, after = (checks.size(each, "a pad") for each in pads[2 * at : 2 * at + 2])
            window = replace(window, before=before, after=after)
        windows[axis] = window
    return windows


def pooling2d(
    tensor_in: Tensor,
    window: Sequence[int],
    stride: Sequence[int],
    pooling_mode: str,
    padding_mode: str = "SAME",
    pad: Sequence[int] = (0, 0, 0, 0),
    dilation: Sequence[int] = (1, 1),
    data_mode: int = 1,
    ceil_mode: int = 0,
    fusion_params: Any = None,
    impl_mode: str = "high_performance",
) -> Tensor:
    """Height comes before width. data_mode 0 is Caffe's rule, which takes `pad`; 1 is TensorFlow's."""
    if checks.tensor(tensor_in).ndim != 5:
        raise error(f"{tensor_in} must be NC1HWC0")
    if checks.choice(pooling_mode, ("MAX", "AVG", "GMP", "GAP"), "pooling_mode") in ("GMP", "GAP"):
        return (reduce_max if pooling_mode == "GMP" else reduce_mean)(tensor_in, (2, 3), keepdims=True)
    caffe = data_mode == 0
    mode = "CALCULATED" if caffe else checks.choice(padding_mode, ("SAME", "VALID"), "padding_mode")
    windows = _windows(tensor_in, (2, 3), mode, pad, window, stride, dilation)
    how = "max" if pooling_mode == "MAX" else "mean"
    return pool(how, tensor_in, windows, ceil=caffe and ceil_mode == 0, count_pads=caffe)


def pooling3d(
    tensor_in: Tensor,
    window: Sequence[int],
    stride: Sequence[int],
    padding_mode: str = "SAME",
    pads: Sequence[int] = (0, 0, 0, 0, 0, 0),
    pooling_mode: str = "MAX",
    dilation: Sequence[int] = (1, 1, 1),
    ceil_mode: int = 0,
) -> Tensor:
    if checks.tensor(tensor_in).ndim != 6:
        raise error(f"{tensor_in} must be NDC1HWC0")
    mode = checks.choice(padding_mode, ("SAME", "VALID", "CALCULATED"), "padding_mode")
    how = "max" if checks.choice(pooling_mode, ("MAX", "AVG"), "pooling_mode") == "MAX" else "mean"
    if mode == "CALCULATED" and ceil_mode:
        raise unsupported("pooling3d with a ceil_mode other than 0 is not modelled")
    return pool(how, tensor_in, _windows(tensor_in, (1, 3, 4), mode, pads, window, stride, dilation))


def reduce_window(
    input_tensor: Tensor,
    reduction: str,
    window_axes: Sequence[int],
    window_dimensions: Sequence[int],
    window_strides: Sequence[int],
    window_dilations: Sequence[int],
    padding_mode: str = "SAME",
    padding_dimensions: Sequence[Sequence[int]] | None = None,
    rounding_mode: str = "FLOOR",
    return_indices: bool = False,
) -> Tensor:
    if return_indices:
        raise unsupported("reduce_window with return_indices is not modelled")
    kinds = {"MAX": "max", "MIN": "min", "SUM": "add", "AVG": "mean"}
    how = kinds[checks.choice(str(reduction).upper(), kinds, "reduction")]
    axes = [checks.axis(checks.tensor(input_tensor), each) for each in window_axes]
    mode = checks.choice(padding_mode, ("SAME", "VALID", "CALCULATED"), "padding_mode")
    pads = [each for pair in padding_dimensions or [(0, 0)] * len(axes) for each in pair]
    windows = _windows(input_tensor, axes, mode, pads, window_dimensions, window_strides, window_dilations)
    ceil = checks.choice(rounding_mode, ("FLOOR", "CEIL"), "rounding_mode") == "CEIL"
    return pool(how, input_tensor, windows, ceil=ceil)
