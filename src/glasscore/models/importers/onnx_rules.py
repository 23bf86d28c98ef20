"""ONNX's operators as built-in ones."""

import itertools
import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from onnx.helper import tensor_dtype_to_np_dtype

from glasscore.dsl.ir.products import Window
from glasscore.models.folding import Array
from glasscore.models.graph.nodes import Value
from glasscore.models.importers.foreign import Rules, Site, numbers_of, unless
from glasscore.models.library.images import same_padding
from glasscore.operators.dtypes import DATA_TYPES

# They matter only in training, for float8, or where the result is computed in float32 anyway.
_HARMLESS = ("momentum", "seed", "ratio", "saturate", "round_mode", "stash_type", "consumed_inputs")
RULES = Rules(_HARMLESS.__contains__)
rule = RULES.of
Ints = Sequence[int]

RULES.rename("Add Sub Mul Div Pow Equal Less Greater Abs Neg Sign Floor Ceil Round Identity Flatten Tile")
RULES.rename("Exp Log Sqrt Reciprocal Erf Sin Cos Relu Sigmoid Tanh Softplus Softsign Elu HardSwish Mish Expand")
RULES.rename("HardSigmoid", alpha=0.2)
RULES.rename("Gelu", "GeluV2")
RULES.rename("LessOrEqual", "LessEqual")
RULES.rename("GreaterOrEqual", "GreaterEqual")
RULES.rename("And", "LogicalAnd")
RULES.rename("Or", "LogicalOr")
RULES.rename("Xor", "NotEqual")
RULES.rename("Not", "LogicalNot")
RULES.rename("Where", "SelectV2")


@rule("Constant")
def constant(site: Site, **attributes: Any) -> Value:
    ((name, value),) = attributes.items()
    unless(name in ("value", "value_float", "value_floats", "value_int", "value_ints"), f"with {name}")
    return Value.constant(np.asarray(value, None if name == "value" else np.float32 if "float" in name else np.int64))


@rule("ConstantOfShape")
def constant_of_shape(site: Site, shape: Value, *, value: Array | None = None) -> Value:
    element = np.zeros((), np.float32) if value is None else value.reshape(())
    return Value.constant(np.broadcast_to(element, numbers_of(shape, "shape")))


@rule("Shape")
def shape_of(site: Site, x: Value, *, start: int = 0, end: int | None = None) -> Value:
    return Value.constant(np.array(x.shape[start:end], np.int64))


@rule("Size")
def size_of(site: Site, x: Value) -> Value:
    return Value.constant(np.array(x.size, np.int64))


@rule("Range")
def arange(site: Site, *bounds: Value) -> Value:
    start, limit, delta = (numbers_of(each, "input")[0] for each in bounds)
    return Value.constant(np.arange(start, limit, delta).astype(bounds[0].dtype))


@rule("Dropout")
def dropout(site: Site, x: Value, share: Value | None = None, training: Value | None = None) -> Value:
    unless(training is None or not any(numbers_of(training, "training_mode")), "in training")
    return x


@rule("Cast")
def cast(site: Site, x: Value, *, to: int) -> Value:
    dtype = tensor_dtype_to_np_dtype(to).name
    unless(dtype in DATA_TYPES, f"to {dtype}")
    return site.builder.cast(x, dtype)


@rule("CastLike")
def cast_like(site: Site, x: Value, model: Value) -> Value:
    return site.builder.cast(x, model.dtype)


@rule("Sum Max Min Mean")
def variadic(site: Site, *inputs: Value) -> Value:
    op_type = {"Max": "Maximum", "Min": "Minimum"}.get(site.node.type, "Add")
    result = reduce(lambda first, second: site.op(op_type, first, second), inputs)
    return site.op("Div", result, len(inputs)) if site.node.type == "Mean" else result


@rule("Mod")
def mod(site: Site, a: Value, b: Value, *, fmod: int = 0) -> Value:
    return site.op("Mod" if fmod else "FloorMod", a, b)


@rule("Clip")
def clip(
    site: Site, x: Value, low: Value | None = None, high: Value | None = None, *, min: Any = None, max: Any = None
) -> Value:
    for op_type, bound in (("Maximum", low or min), ("Minimum", high or max)):
        x = x if bound is None else site.op(op_type, x, bound)
    return x


@rule("LeakyRelu")
def leaky_relu(site: Site, x: Value, *, alpha: float = 0.01) -> Value:
    return site.op("LeakyRelu", x, negative_slope=alpha)


@rule("PRelu")
def prelu(site: Site, x: Value, slope: Value) -> Value:
    return site.op("PRelu", x, _reshaped(site, slope, (1,) * (x.ndim - slope.ndim) + slope.shape))


@rule("Selu")
def selu(site: Site, x: Value, *, alpha: float = 1.6732632, gamma: float = 1.050701) -> Value:
    return site.op("Mul", site.op("Elu", x, alpha=alpha), gamma)


@rule("ReduceSum ReduceMean ReduceMax ReduceMin ReduceProd ReduceL1 ReduceL2 ReduceSumSquare")
def reduction(
    site: Site,
    x: Value,
    given: Value | None = None,
    *,
    axes: Ints = (),
    keepdims: int = 1,
    noop_with_empty_axes: int = 0,
) -> Value:
    chosen = (numbers_of(given, "axes") if given else list(axes)) or ([] if noop_with_empty_axes else range(x.ndim))
    first = {"ReduceL1": "Abs", "ReduceL2": "Square", "ReduceSumSquare": "Square"}.get(site.node.type)
    op_type, source = ("ReduceSum", site.op(first, x)) if first else (site.node.type, x)
    result = site.op(op_type, source, list(chosen), keep_dims=bool(keepdims))
    return site.op("Sqrt", result) if site.node.type == "ReduceL2" else result


@rule("ArgMax ArgMin")
def search(site: Site, x: Value, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0) -> Value:
    unless(not select_last_index, "with select_last_index")
    found = site.op(f"{site.node.type}V2", x, [axis])
    return site.op("Unsqueeze", found, axes=[axis]) if keepdims else found


@rule("TopK")
def top_k(
    site: Site, x: Value, count: Value | None = None, *, k: int = 0, axis: int = -1, largest: int = 1, sorted: int = 1
) -> list[Value]:
    values, indices = site.builder.ops("TopKV2", x, count or [k], dim=axis, largest=bool(largest))
    return [values, site.builder.cast(indices, "int64")]


@rule("Softmax LogSoftmax")
def softmax(site: Site, x: Value, *, axis: int | None = None) -> Value:
    if site.node.version >= 13:
        return site.op(f"{site.node.type}V2", x, axes=[-1 if axis is None else axis])
    return site.op(f"{site.node.type}V2", x, axes=range((1 if axis is None else axis) % x.ndim, x.ndim))


@rule("LayerNormalization")
def layer_norm(
    site: Site, x: Value, scale: Value, bias: Value | None = None, *, axis: int = -1, epsilon: float = 1e-5
) -> list[Value]:
    axes = {"begin_norm_axis": axis, "begin_params_axis": axis}
    y, mean, variance = site.builder.ops("LayerNorm", x, scale, bias or 0, epsilon=epsilon, **axes)
    mean, variance = (site.builder.cast(each, "float32") for each in (mean, variance))
    return [y, mean, site.op("Rsqrt", site.op("Add", variance, epsilon))]


@rule("InstanceNormalization")
def instance_norm(site: Site, x: Value, scale: Value, bias: Value, *, epsilon: float = 1e-5) -> Value:
    scale, bias = (_reshaped(site, each, (each.size,) + (1,) * (x.ndim - 2)) for each in (scale, bias))
    return layer_norm(site, x, scale, bias, axis=2, epsilon=epsilon)[0]


@rule("BatchNormalization")
def batch_norm(site: Site, *inputs: Value, epsilon: float = 1e-5, training_mode: int = 0, spatial: int = 1) -> Value:
    unless(spatial and not training_mode, "in training, or with spatial=0")
    return site.op("BNInfer", *inputs, epsilon=epsilon)


@rule("MatMul")
def matmul(site: Site, a: Value, b: Value) -> Value:
    left = _reshaped(site, a, (1, a.size)) if a.ndim == 1 else a
    right = _reshaped(site, b, (b.size, 1)) if b.ndim == 1 else b
    result = site.op("MatMulV2" if left.ndim == right.ndim == 2 else "BatchMatMulV2", left, right)
    *batch, rows, columns = result.shape
    return _reshaped(site, result, (*batch, *[rows] * (a.ndim > 1), *[columns] * (b.ndim > 1)))


@rule("Gemm")
def gemm(
    site: Site,
    a: Value,
    b: Value,
    c: Value | None = None,
    *,
    alpha: float = 1,
    beta: float = 1,
    transA: int = 0,
    transB: int = 0,
) -> Value:
    result = site.op("MatMulV2", a, b, transpose_x1=bool(transA), transpose_x2=bool(transB))
    result = result if alpha == 1 else site.op("Mul", result, alpha)
    return site.op("Add", result, c if beta == 1 else site.op("Mul", c, beta)) if c else result


class _Geometry:
    """The windows of a convolution or a pooling. One along a single axis is made one over an image of one row."""

    def __init__(self, x: Value, sizes: Ints, strides: Ints, dilations: Ints, pads: Ints, auto_pad: str) -> None:
        count = x.ndim - 2
        unless(count in (1, 2), f"along {count} axes")
        windows = map(Window, sizes, strides or [1] * count, dilations or [1] * count)
        widths = (
            list(zip(pads[:count], pads[count:], strict=True)) if pads and auto_pad == "NOTSET" else [(0, 0)] * count
        )
        if auto_pad.startswith("SAME"):
            order = -1 if auto_pad == "SAME_LOWER" else 1
            widths = [same_padding(*pair)[::order] for pair in zip(windows, x.shape[2:], strict=True)]  # type: ignore[misc]
        self.sizes, self.strides, self.dilations = (
            [1] * (4 - count) + list(each or [1] * count) for each in (sizes, strides, dilations)
        )
        self.pads = [0, 0] * (2 - count) + [*itertools.chain(*widths)]
        self._is_line = count == 1

    def as_image(self, site: Site, x: Value) -> Value:
        return site.op("Unsqueeze", x, axes=[2]) if self._is_line else x

    def restored(self, site: Site, image: Value) -> Value:
        return site.op("Squeeze", image, axis=[2]) if self._is_line else image


@rule("Conv")
def conv(
    site: Site,
    x: Value,
    weights: Value,
    bias: Value | None = None,
    *,
    kernel_shape: Ints = (),
    strides: Ints = (),
    dilations: Ints = (),
    pads: Ints = (),
    auto_pad: str = "NOTSET",
    group: int = 1,
) -> Value:
    geometry = _Geometry(x, weights.shape[2:], strides, dilations, pads, auto_pad)
    figures = {name: getattr(geometry, name) for name in ("strides", "dilations", "pads")}
    operands = geometry.as_image(site, x), geometry.as_image(site, weights), bias
    return geometry.restored(site, site.op("Conv2D", *operands, groups=group, data_format="NCHW", **figures))


@rule("MaxPool AveragePool")
def pool(
    site: Site,
    x: Value,
    *,
    kernel_shape: Ints,
    strides: Ints = (),
    dilations: Ints = (),
    pads: Ints = (),
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    count_include_pad: int = 0,
    storage_order: int = 0,
) -> Value:
    unless(set(dilations) <= {1}, "with dilations")
    geometry = _Geometry(x, kernel_shape, strides, dilations, pads, auto_pad)
    op_type, rules = (
        ("MaxPoolV3", {}) if site.node.type == "MaxPool" else ("AvgPoolV2", {"exclusive": not count_include_pad})
    )
    figures = {"ksize": geometry.sizes, "strides": geometry.strides, "pads": geometry.pads}
    ceil = bool(ceil_mode) and auto_pad == "NOTSET"
    return geometry.restored(site, site.op(op_type, geometry.as_image(site, x), ceil_mode=ceil, **figures, **rules))


@rule("GlobalAveragePool GlobalMaxPool")
def global_pool(site: Site, x: Value) -> Value:
    op_type = "ReduceMax" if site.node.type == "GlobalMaxPool" else "ReduceMean"
    return site.op(op_type, x, list(range(2, x.ndim)), keep_dims=True)


def _reshaped(site: Site, x: Value, shape: Ints) -> Value:
    return x if tuple(shape) == x.shape else site.op("Reshape", x, list(shape), allowzero=0 in shape)


@rule("Reshape")
def reshape(site: Site, x: Value, shape: Value, *, allowzero: int = 0) -> Value:
    return site.op("Reshape", x, shape, allowzero=bool(allowzero))


@rule("Squeeze")
def squeeze(site: Site, x: Value, given: Value | None = None, *, axes: Ints = ()) -> Value:
    return site.op("Squeeze", x, axis=numbers_of(given, "axes") if given else axes)


@rule("Unsqueeze")
def unsqueeze(site: Site, x: Value, given: Value | None = None, *, axes: Ints = ()) -> Value:
    return site.op("Unsqueeze", x, axes=numbers_of(given, "axes") if given else axes)


@rule("Transpose")
def transpose(site: Site, x: Value, *, perm: Ints = ()) -> Value:
    return site.op("Transpose", x, list(perm or reversed(range(x.ndim))))


@rule("Concat")
def concat(site: Site, *inputs: Value, axis: int) -> Value:
    return site.op("ConcatD", inputs, concat_dim=axis, N=len(inputs))


@rule("Slice")
def slice_(site: Site, x: Value, *given: Value | None, starts: Ints = (), ends: Ints = (), axes: Ints = ()) -> Value:
    lists = [numbers_of(each, "bounds") if each else [] for each in given] if given else [starts, ends, axes]
    starts, ends, axes, steps = [*lists, (), ()][:4]
    begin, end, strides = [0] * x.ndim, list(x.shape), [1] * x.ndim
    for axis, *bounds in zip(axes or range(len(starts)), starts, ends, steps or [1] * len(starts), strict=True):
        begin[axis], end[axis], strides[axis] = bounds
    return site.op("StridedSlice", x, begin, end, strides)


@rule("Split")
def split_(
    site: Site, x: Value, given: Value | None = None, *, axis: int = 0, split: Ints = (), num_outputs: int = 0
) -> list[Value]:
    extent, count = x.shape[axis], len(site.node.outputs)
    sizes = numbers_of(given, "split") if given else split or [math.ceil(extent / count)] * count
    edges = itertools.pairwise(itertools.accumulate(sizes, initial=0))
    return [slice_(site, x, starts=[start], ends=[end], axes=[axis]) for start, end in edges]


@rule("Gather")
def gather(site: Site, x: Value, indices: Value, *, axis: int = 0) -> Value:
    if indices.data is not None and indices.ndim == 0 and x.data is None:  # One plane needs no table of indices
        index = int(indices.data)
        plane = slice_(site, x, starts=[index], ends=[index + 1 or x.shape[axis]], axes=[axis])
        return site.op("Squeeze", plane, axis=[axis])
    return site.op("GatherV2", x, indices, [axis], negative_index_support=True)


@rule("GatherND")
def gather_nd(site: Site, x: Value, indices: Value, *, batch_dims: int = 0) -> Value:
    unless(batch_dims == 0, "with batch_dims")
    return site.op("GatherNd", x, indices, negative_index_support=True)


@rule("Pad")
def pad(
    site: Site,
    x: Value,
    given: Value | None = None,
    filler: Value | None = None,
    axes: Value | None = None,
    *,
    mode: str = "constant",
    pads: Ints = (),
    value: float = 0,
) -> Value:
    unless(mode == "constant", f"in the mode {mode}")
    pads = numbers_of(given, "pads") if given else pads
    widths = [(0, 0)] * x.ndim
    for at, axis in enumerate(numbers_of(axes, "axes") if axes else range(x.ndim)):
        widths[axis] = pads[at], pads[at + len(pads) // 2]
    return site.op("PadV2", x, [*itertools.chain(*widths)], filler or value)


@rule("Resize")
def resize(
    site: Site,
    x: Value,
    *given: Value | None,
    mode: str = "nearest",
    coordinate_transformation_mode: str = "half_pixel",
    nearest_mode: str = "round_prefer_floor",
    cubic_coeff_a: float = -0.75,
    exclude_outside: int = 0,
    extrapolation_value: float = 0,
) -> Value:
    """Only where it repeats each element, as in the networks that detect objects."""
    scales, sizes = [*given[1:], None][:2] if site.node.version > 10 else (given[0], None)
    if sizes and sizes.size:
        factors = [size / extent for size, extent in zip(numbers_of(sizes, "sizes"), x.shape, strict=True)]
    else:
        factors = numbers_of(scales, "scales") if scales else []
    centred = coordinate_transformation_mode in ("half_pixel", "pytorch_half_pixel") and nearest_mode.startswith(
        "round"
    )
    repeats = centred or (coordinate_transformation_mode, nearest_mode) == ("asymmetric", "floor")
    unless(
        mode == "nearest" and repeats and all(each % 1 == 0 for each in factors), "but where it repeats each element"
    )
    pairs = list(zip(x.shape, map(int, factors), strict=True))
    spaced = _reshaped(site, x, [each for extent in x.shape for each in (extent, 1)])
    return _reshaped(site, site.op("Expand", spaced, [*itertools.chain(*pairs)]), [*map(math.prod, pairs)])
