"""TensorFlow's operators as built-in ones, most of which were modelled on them."""

import itertools
from collections.abc import Sequence

import numpy as np

from glasscore.dsl.ir.products import Window
from glasscore.models.graph.nodes import Value
from glasscore.models.importers.foreign import Rules, Site, numbers_of, unless
from glasscore.models.library.images import same_padding
from glasscore.operators.dtypes import DATA_TYPES

# Hints, and types that the inputs show. Those of the latter that start with a capital T are too many to list.
_HARMLESS = """U SrcT Index index_type N use_cudnn_on_gpu exponential_avg_factor incompatible_shape_error grad_a grad_b
grad_x grad_y validate_indices bad_indices_policy message debug_name num num_split"""
RULES = Rules(lambda name: name.startswith(("_", "T")) or name in _HARMLESS.split())
rule = RULES.of
Ints = Sequence[int]

RULES.rename("Add AddV2 Sub Mul RealDiv Div FloorDiv FloorMod Maximum Minimum Pow SquaredDifference BiasAdd")
RULES.rename("Equal NotEqual Less LessEqual Greater GreaterEqual LogicalAnd LogicalOr LogicalNot Select SelectV2")
RULES.rename("Abs Neg Sign Square Floor Ceil Round Rint Exp Expm1 Log Log1p Sqrt Rsqrt Reciprocal Erf Sin Cos")
RULES.rename("Relu Relu6 Elu Selu Sigmoid Tanh Softplus Softsign ClipByValue AvgPool")
RULES.rename("Reshape ExpandDims Transpose Tile BroadcastTo Slice StridedSlice Pad PadV2 GatherV2 GatherNd")
RULES.rename("Identity StopGradient Snapshot PreventGradient CheckNumerics", "Identity")
RULES.rename("Softmax", "SoftmaxV2")
RULES.rename("LogSoftmax", "LogSoftmaxV2")
for _name in ("Sum", "Mean", "Max", "Min", "Prod", "All", "Any"):
    RULES.rename(_name, f"Reduce{_name}")


@rule("Erfc")
def erfc(site: Site, x: Value) -> Value:
    return site.op("Sub", 1, site.op("Erf", x))


@rule("AddN")
def add_n(site: Site, *inputs: Value) -> Value:
    return site.op("AddN", inputs)


@rule("LeakyRelu")
def leaky_relu(site: Site, x: Value, *, alpha: float = 0.2) -> Value:
    return site.op("LeakyRelu", x, negative_slope=alpha)


@rule("Cast")
def cast(site: Site, x: Value, *, DstT: str, Truncate: bool = False) -> Value:
    unless(DstT in DATA_TYPES and not Truncate, f"to {DstT}" + " with Truncate" * Truncate)
    return site.builder.cast(x, DstT)


@rule("Shape")
def shape_of(site: Site, x: Value, *, out_type: str = "int32") -> Value:
    return Value.constant(np.array(x.shape, out_type))


@rule("Fill")
def fill(site: Site, shape: Value, value: Value) -> Value:
    return site.op("BroadcastTo", value, shape)


@rule("ArgMax ArgMin")
def search(site: Site, x: Value, axis: Value, *, output_type: str = "int64") -> Value:
    return site.op(f"{site.node.type}V2", x, axis, dtype=DATA_TYPES[output_type].number)


@rule("TopKV2")
def top_k(site: Site, x: Value, k: Value, *, sorted: bool = True, index_type: str = "int32") -> list[Value]:
    values, indices = site.builder.ops("TopKV2", x, k)
    return [values, site.builder.cast(indices, index_type)]


@rule("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3")
def batch_norm(
    site: Site, *inputs: Value, epsilon: float = 1e-4, data_format: str = "NHWC", is_training: bool = True
) -> Value:
    unless(not is_training, "in training")
    return site.op("BatchNorm", *inputs, epsilon=epsilon, data_format=data_format, is_training=False)


@rule("MatMul")
def matmul(site: Site, a: Value, b: Value, *, transpose_a: bool = False, transpose_b: bool = False) -> Value:
    return site.op("MatMul", a, b, transpose_x1=transpose_a, transpose_x2=transpose_b)


@rule("BatchMatMul BatchMatMulV2")
def batch_matmul(site: Site, a: Value, b: Value, *, adj_x: bool = False, adj_y: bool = False) -> Value:
    return site.op(site.node.type, a, b, adj_x1=adj_x, adj_x2=adj_y)


@rule("Conv2D DepthwiseConv2dNative")
def conv2d(
    site: Site,
    x: Value,
    weights: Value,
    *,
    strides: Ints,
    padding: str,
    explicit_paddings: Ints = (),
    dilations: Ints = (1, 1, 1, 1),
    data_format: str = "NHWC",
) -> Value:
    if site.node.type != "Conv2D":
        weights = site.op("Reshape", weights, [*weights.shape[:2], 1, -1])
    pads: list[int] = []
    for size, axis in zip(weights.shape, map(data_format.index, "HW"), strict=False):
        same = same_padding(Window(size, strides[axis], dilations[axis]), x.shape[axis])
        pads += {"SAME": same, "VALID": (0, 0), "EXPLICIT": explicit_paddings[2 * axis : 2 * axis + 2]}[padding]
    groups = x.shape[data_format.index("C")] // weights.shape[2]
    figures = {"strides": strides, "pads": pads, "dilations": dilations, "groups": groups}
    return site.op("Conv2D", x, site.op("Transpose", weights, [3, 2, 0, 1]), data_format=data_format, **figures)


@rule("MaxPool")
def max_pool(
    site: Site,
    x: Value,
    *,
    ksize: Ints,
    strides: Ints,
    padding: str,
    explicit_paddings: Ints = (),
    data_format: str = "NHWC",
) -> Value:
    unless(not explicit_paddings, "with explicit_paddings")
    return site.op("MaxPool", x, ksize=ksize, strides=strides, padding=padding, data_format=data_format)


@rule("Squeeze")
def squeeze(site: Site, x: Value, *, squeeze_dims: Ints = ()) -> Value:
    return site.op("Squeeze", x, axis=squeeze_dims)


@rule("ConcatV2")
def concat(site: Site, *inputs: Value) -> Value:
    return site.op("ConcatV2", inputs[:-1], inputs[-1])


@rule("Pack")
def pack(site: Site, *inputs: Value, axis: int = 0) -> Value:
    return site.op("Pack", inputs, axis=axis)


def _parts(site: Site, x: Value, axis: int, sizes: Ints) -> list[Value]:
    parts = []
    for start, size in zip(itertools.accumulate(sizes, initial=0), sizes, strict=False):
        offsets, extents = [0] * x.ndim, list(x.shape)
        offsets[axis], extents[axis] = start, size
        parts.append(site.op("Slice", x, offsets, extents))
    return parts


@rule("Split")
def split(site: Site, axis: Value, x: Value, *, num_split: int) -> list[Value]:
    (at,) = numbers_of(axis, "axis")
    return _parts(site, x, at, [x.shape[at] // num_split] * num_split)


@rule("SplitV")
def split_by_sizes(site: Site, x: Value, sizes: Value, axis: Value) -> list[Value]:
    (at,), given = numbers_of(axis, "axis"), numbers_of(sizes, "sizes")
    return _parts(site, x, at, [x.shape[at] - sum(given) - 1 if each == -1 else each for each in given])


@rule("Unpack")
def unpack(site: Site, x: Value, *, axis: int = 0) -> list[Value]:
    return [site.op("Squeeze", part, axis=[axis]) for part in _parts(site, x, axis, [1] * x.shape[axis])]
