"""Computes on the host, once, the part of a DSL graph that depends on constants alone."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.graph import Tensor, rewrite

Array = np.ndarray[Any, Any]

_UFUNCS: dict[str, Any] = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "max": np.maximum, "min": np.minimum}
_UFUNCS |= {"and": np.bitwise_and, "or": np.bitwise_or, "not": np.invert}
_UFUNCS |= {"exp": np.exp, "ln": np.log, "sqrt": np.sqrt, "abs": np.abs}
_ROUNDINGS: dict[str, Callable[[Array], Array]] = {
    "trunc": np.trunc,
    "rint": np.rint,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": lambda x: np.trunc(x + np.copysign(0.5, x)),
}


def constant_tensor(data: Array) -> Tensor:
    """A placeholder that knows its contents."""
    return Tensor("placeholder", data.shape, data.dtype.name, data=data.reshape(data.shape or (1,)))


def data_of(tensor: Tensor) -> Array | None:
    data: Array | None = tensor.attrs.get("data")
    return data


def evaluate(outputs: Sequence[Tensor]) -> list[Array | None]:
    """None for one that needs an input, or a kind of node that only the device computes."""
    return [data_of(each) for each in rewrite(outputs, _computed)]


def fold_constants(outputs: Sequence[Tensor]) -> list[Tensor]:
    """For a kernel, which makes a fill or a broadcast more cheaply than it could load one."""

    def rule(node: Tensor) -> Tensor:
        if node.kind == "view" and (source := data_of(node.inputs[0])) is not None and source.size < int(node.size):
            return ops.fill(source.item(), node.dims, node.dtype) if source.size == 1 else node
        if all(data_of(each) is None for each in node.inputs):
            return node
        folded = _computed(node.with_inputs(_computed(each) if each.kind == "fill" else each for each in node.inputs))
        return node if data_of(folded) is None else folded

    return rewrite(outputs, rule)


def _computed(node: Tensor) -> Tensor:
    inputs = [data for each in node.inputs if (data := data_of(each)) is not None]
    if len(inputs) < len(node.inputs) or not (node.kind in _UFUNCS or node.kind in _KINDS):
        return node
    with np.errstate(all="ignore"):
        result = _UFUNCS[node.kind](*inputs) if node.kind in _UFUNCS else _KINDS[node.kind](node, *inputs)
        return constant_tensor(np.asarray(result, dtypes.numpy_type(node.dtype)).reshape(_dims(node)))


def _dims(node: Tensor) -> tuple[int, ...]:
    return tuple(map(int, node.dims))


def _strided(flat: Array, dims: Sequence[int], strides: Sequence[int], offset: int) -> Array:
    raw = flat[offset:].view(f"u{flat.itemsize}")  # as_strided does not know bfloat16
    return as_strided(raw, dims, [stride * flat.itemsize for stride in strides]).view(flat.dtype)


def _view(node: Tensor, source: Array) -> Array:
    return _strided(np.ravel(source), _dims(node), node.attrs["strides"], node.attrs["offset"])


def _assemble(node: Tensor, *pieces: Array) -> Array:
    flat = np.zeros(int(node.size), pieces[0].dtype)
    for piece, place in zip(pieces, node.attrs["places"], strict=True):
        _strided(flat, piece.shape, *place)[...] = piece
    return flat


def _cast(node: Tensor, source: Array) -> Any:
    if node.dtype == "bool":
        return source.astype(bool)
    if node.attrs["mode"]:
        source = _ROUNDINGS[node.attrs["mode"]](source.astype(np.float64))
    if dtypes.is_float(node.inputs[0].dtype) and not dtypes.is_float(node.dtype):
        limits = np.iinfo(node.dtype)
        return np.clip(np.nan_to_num(source), limits.min, min(limits.max, 2.0**63 - 1024))
    return source


def _reduce(node: Tensor, source: Array) -> Any:
    wide = source.astype(np.float64) if dtypes.is_float(node.dtype) else source
    return _UFUNCS[node.attrs["how"]].reduce(wide, node.attrs["axes"])


def _take(node: Tensor, source: Array, indices: Array) -> Array:
    length = source.shape[2]
    indices = np.where((indices < 0) & node.attrs["wraps"], indices + length, indices)
    indices = indices[:, None, :, None]
    taken = np.take_along_axis(source, np.clip(indices, 0, length - 1), 2)
    return np.where((indices >= 0) & (indices < length), taken, np.zeros_like(taken))


def _matmul(node: Tensor, a: Array, b: Array, bias: Array | int = 0) -> Any:
    a, b = (each[np.arange(int(node.dims[0])) % len(each)] for each in (a, b))
    return a.astype(node.dtype) @ b.astype(node.dtype) + np.asarray(bias).astype(node.dtype)


_KINDS: dict[str, Callable[..., Any]] = {
    "fill": lambda node: np.full(_dims(node), node.attrs["value"], dtypes.numpy_type(node.dtype)),
    "iota": lambda node: np.arange(int(node.size)),
    "div": lambda node, a, b: a / b if dtypes.is_float(node.dtype) else a // b,
    "relu": lambda _, x: np.maximum(x, np.zeros_like(x)),
    "lrelu": lambda _, x, slope: np.where(x < 0, x * slope, x),
    "bitcast": lambda node, x: np.ascontiguousarray(x).view(dtypes.numpy_type(node.dtype)),
    "select": lambda node, a, b, x, y: np.where(getattr(operator, node.attrs["comparison"])(a, b), x, y),
    "cast": _cast,
    "view": _view,
    "assemble": _assemble,
    "reduce": _reduce,
    "take": _take,
    "matmul": _matmul,
}
