"""Shapes that only the launch knows. There is always one case, and so one kernel, for every shape."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from glasscore.dsl.api.schedule import flattened
from glasscore.dsl.errors import error, unsupported
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.sizes import Size, Symbolic, variable

_HIGHEST_RANK = 8
_VECTOR_MODES = ("elewise", "broadcast", "reduce", "norm", "tuple_reduce")
_OTHER_MODES = (
    *("matmul", "gemm", "conv", "conv2d", "pooling"),
    *("transpose", "transdata", "slice", "concat", "split", "gather", "gather_nd", "sort", "topk"),
)


class OpPattern:
    ELEMWISE, ELEMWISE_WITH_BROADCAST, BROADCAST = "elewise", "broadcast", "broadcast"
    REDUCE, NORM, TUPLE_REDUCE = "reduce", "norm", "tuple_reduce"


def _mode(name: str) -> str:
    mode = str(name).lower().replace("elemwise", "elewise").replace("elementwise", "elewise")
    mode = {"elewisewithbroadcast": "broadcast", "tuplereduce": "tuple_reduce"}.get(mode, mode)
    if mode not in _VECTOR_MODES + _OTHER_MODES:
        advice = f"the modes are {', '.join(_VECTOR_MODES + _OTHER_MODES)}"
        raise unsupported(f"dynamic shapes in the mode {name!r} are not modelled", advice)
    return mode


def classify(ins: Sequence[Any], mode: str, extra_params: Mapping[str, Any] | None = None) -> list[list[Any]]:
    mode = _mode(mode)
    case = list(map(_copied, ins))
    for each in _tensors(case):
        if list(each["shape"]) == [-2] and mode not in ("elewise", "broadcast"):
            raise unsupported(f"an unknown rank is not modelled in the mode {mode}", "give a -1 for each dimension")
        if list(each["shape"]) == [-2]:
            each.update(shape=[-1] * (1 if mode == "elewise" else _HIGHEST_RANK), range=None)
        each["mode"] = mode
    if any(_is_axis(each) and each.get("value") is None for each in case):
        raise unsupported("axes that only the launch knows are not modelled", "give them as the axis input's value")
    return [case]


def _copied(item: Any) -> Any:
    return dict(item) if isinstance(item, Mapping) else [*map(_copied, item)] if isinstance(item, list) else item


def _is_axis(item: Any) -> bool:
    return isinstance(item, Mapping) and item.get("rel_pos_to_reduce") == "axis"


def _tensors(case: Sequence[Any]) -> list[Any]:
    return [each for each in flattened(case) if isinstance(each, Mapping) and not _is_axis(each)]


def variable_shape(inputs: Sequence[Any], op_mode: str = "elewise") -> list[list[Size]]:
    """Each input's shape, with a variable for each -1. Inputs share them only where the mode makes them equal."""
    tensors = _tensors(inputs)
    mode = _mode(tensors[0].get("mode", op_mode)) if tensors else ""
    if mode == "elewise" and any(-1 in each["shape"] for each in tensors):
        return [[variable("length")] for _ in tensors]  # Only the count matters
    rank = max((len(each["shape"]) for each in tensors), default=0)
    shared: dict[int, Symbolic] = {}

    def extent(number: int, axis: int, given: int, bounds: Sequence[int | None]) -> Size:
        if given != -1:
            return given
        low, high = bounds
        low, high = max(low or 1, 1), None if high == -1 else high
        if mode in ("broadcast", *_OTHER_MODES):
            return variable(f"dim{axis}_{number}", low, high)
        return shared.setdefault(axis, variable(f"dim{axis}", low, high))

    shapes = []
    for number, each in enumerate(item for item in flattened(inputs) if isinstance(item, Mapping)):
        shape = list(each.get("shape", ()))
        ranges = each.get("range") or [(1, None)] * len(shape)
        if len(ranges) != len(shape) and not _is_axis(each):
            raise error(f"input {number} has the shape {shape}, but {len(ranges)} ranges")
        dims = enumerate(zip(shape, ranges, strict=False), rank - len(shape))
        shapes.append([extent(number, axis, given, bounds) for axis, (given, bounds) in dims])
    return shapes


def var(name: str, bound: Sequence[Any] | None = None, dtype: str = "int32", addition: Any = None) -> Symbolic:
    """A number that the launch gives: in a shape, or else as a keyword argument. An integer is 1 or more by default."""
    return var_attr(name, bound or (None if dtypes.is_float(dtypes.canonical(dtype)) else (1, None)), dtype)


def var_attr(name: str, bound: Sequence[Any] | None = None, dtype: str = "int32", addition: Any = None) -> Symbolic:
    if not (isinstance(name, str) and name.isascii() and name.isidentifier()):
        raise error(f"{name!r} cannot be a variable's name")
    low, high = bound or (None, None)
    if not all(each is None or isinstance(each, int | float) for each in (low, high)):
        raise error(f"the bound of {name} must be two numbers, or None for an open end, not {bound!r}")
    return variable(name, low, high, dtypes.canonical(dtype))


@contextlib.contextmanager
def scope(*arguments: Any, **options: Any) -> Iterator[None]:
    """Stands for each of TBE's context managers. Their settings steer only the vendor's compiler."""
    yield


def ignore(*arguments: Any, **options: Any) -> None:
    """Stands for each of TBE's hints to the vendor's compiler and its tiling library."""


class OpContext(contextlib.nullcontext["OpContext"]):
    """`with OpContext("dynamic"):` is how scripts call a dynamic operator."""

    add_compile_info = add_build_res = add_addition = staticmethod(ignore)

    def __init__(self, op_mode: str | None = None) -> None:
        super().__init__(self)


def get_context() -> OpContext:
    return OpContext()
