"""Reductions, searches along an axis, and normalisations."""

from collections.abc import Callable, Sequence
from functools import partial

from glasscore.dsl.api import sorting
from glasscore.dsl.api.reductions import arg_extreme
from glasscore.models.library.arithmetic import numbered_type, square
from glasscore.models.library.catalog import Ints, Known, operator, require
from glasscore.models.library.functions import exp, log, rsqrt
from glasscore.models.terms import Term, mean, reduced, widened
from glasscore.operators.dtypes import DATA_TYPES
from glasscore.operators.faults import fault

_Reduction = Callable[[Term, Sequence[int], bool], Term]
_REDUCTIONS: dict[str, _Reduction] = {
    "ReduceSum": partial(reduced, "add"),
    "ReduceProd": partial(reduced, "mul"),
    "ReduceMax": partial(reduced, "max"),
    "ReduceMin": partial(reduced, "min"),
    "ReduceAll": lambda x, axes, keep: reduced("min", x.astype("bool"), axes, keep).astype("bool"),
    "ReduceAny": lambda x, axes, keep: reduced("max", x.astype("bool"), axes, keep).astype("bool"),
    "ReduceMean": lambda x, axes, keep: mean(x, axes, keep).astype(x.dtype),
}


def _register_reduction(op_type: str, reduction: _Reduction) -> None:
    @operator(op_type)
    def by_input(x: Term, axes: Known, *, keep_dims: bool = False, noop_with_empty_axes: bool = True) -> Term:
        return reduction(x, axes if axes or noop_with_empty_axes else range(x.ndim), keep_dims)

    @operator(op_type + "D")
    def by_attribute(x: Term, *, axes: Ints, keep_dims: bool = False) -> Term:
        return reduction(x, axes or range(x.ndim), keep_dims)


def _register_search(op_type: str, how: str) -> None:
    @operator(f"{op_type}D")
    def by_attribute(x: Term, *, dimension: int, dtype: int = DATA_TYPES["int32"].number) -> Term:
        axis = x.axis(dimension)
        found = Term.of(arg_extreme(how, x.plain, axis), x.shape[:axis] + x.shape[axis + 1 :])
        return found.astype(numbered_type(dtype))

    @operator(f"{op_type} {op_type}V2")
    def by_input(x: Term, dimension: Known, *, dtype: int = DATA_TYPES["int64"].number) -> Term:
        return by_attribute(x, dimension=only(dimension), dtype=dtype)


for _item in _REDUCTIONS.items():
    _register_reduction(*_item)
_register_search("ArgMax", "max")
_register_search("ArgMin", "min")


def only(numbers: Sequence[int]) -> int:
    require(len(numbers) == 1, f"it takes one number where it was given {list(numbers)}")
    return numbers[0]


@operator("TopK TopKV2", outputs="values indices")
def top_k(x: Term, k: Known, *, sorted: bool = True, largest: bool = True, dim: int = -1) -> list[Term]:
    both = sorting.topk(x.plain, only(k), x.axis(dim), "descend" if largest else "ascend", "both")
    return [Term.of(tensor) for tensor in both]


@operator("SoftmaxV2")
def softmax(x: Term, *, axes: Ints = (-1,)) -> Term:
    grown = exp(_below_peak(x, axes))
    return (grown / reduced("add", grown, axes)).astype(x.dtype)


@operator("LogSoftmaxV2")
def log_softmax(x: Term, *, axes: Ints = (-1,)) -> Term:
    lowered = _below_peak(x, axes)
    return (lowered - log(reduced("add", exp(lowered), axes))).astype(x.dtype)


def _below_peak(x: Term, axes: Ints) -> Term:
    wide = widened(Term.of(x.plain, x.shape))
    return wide - reduced("max", wide, axes)


@operator("LayerNorm", outputs="y mean? variance?")
def layer_norm(
    x: Term, gamma: Term, beta: Term, *, begin_norm_axis: int = 0, begin_params_axis: int = 0, epsilon: float = 1e-7
) -> list[Term]:
    axes = range(x.axis(begin_norm_axis), x.ndim)
    wide = widened(Term.of(x.plain, x.shape))
    average = mean(wide, axes)
    centred = wide - average
    variance = mean(square(centred), axes)
    y = centred * rsqrt(variance + epsilon) * gamma + beta
    return [term.astype(x.dtype) for term in (y, average, variance)]


@operator("BatchNorm", "elementwise")
def batch_norm(
    x: Term,
    scale: Term,
    offset: Term,
    mean: Term | None,
    variance: Term | None,
    *,
    epsilon: float = 1e-4,
    data_format: str = "NHWC",
    is_training: bool = True,
) -> Term:
    if is_training or mean is None or variance is None:
        raise fault("unsupported", "glasscore models it only for inference", "set is_training to false")
    layout = x.format if x.format in ("NCHW", "NHWC") else data_format
    per_channel = [scale.size, *[1] * (x.ndim - 2 if layout.startswith("NC") else 0)]
    factor = widened(scale) * rsqrt(widened(variance) + epsilon)
    shift = widened(offset) - factor * mean
    return (widened(x) * factor.reshape(per_channel) + shift.reshape(per_channel)).astype(x.dtype)


@operator("BNInfer", "elementwise")
def batch_norm_for_inference(x: Term, scale: Term, offset: Term, mean: Term, variance: Term, *, epsilon: float) -> Term:
    return batch_norm(x, scale, offset, mean, variance, epsilon=epsilon, data_format="NCHW", is_training=False)
