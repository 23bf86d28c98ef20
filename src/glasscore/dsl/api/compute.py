"""tvm.placeholder and tvm.compute. An expression of indices becomes the same nodes as any other function makes."""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from glasscore.dsl.api import checks, elementwise
from glasscore.dsl.errors import error, unsupported
from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.bounds import at_least_zero, never_negative
from glasscore.dsl.ir.expr import Expr, IndexVar, ReduceAxis
from glasscore.dsl.ir.graph import Tensor, in_order
from glasscore.dsl.ir.sizes import Size, Symbolic, apply, dense_strides

_COMPARISONS = ("lt", "le", "gt", "ge", "eq", "ne")
_FUNCTIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "exp": elementwise.vexp,
    "log": elementwise.vlog,
    "sqrt": elementwise.vsqrt,
    "rsqrt": elementwise.vrsqrt,
    "abs": elementwise.vabs,
    "tanh": elementwise.vtanh,
    "sigmoid": elementwise.vsigmoid,
    "floor": lambda tensor: elementwise.floor(tensor, tensor.dtype),
    "ceil": lambda tensor: elementwise.ceil(tensor, tensor.dtype),
    "trunc": lambda tensor: elementwise.trunc(tensor, tensor.dtype),
    "round": lambda tensor: elementwise.round_half_up(tensor, tensor.dtype),
}
_Affine = dict[Expr | None, Size]  # The factor of each index, and under None the constant


def placeholder(shape: Any, dtype: str | None = None, name: str = "placeholder", attrs: Any = None) -> Tensor:
    tensor = Tensor("placeholder", checks.shape(shape, name), dtypes.canonical(dtype or "float32")).named(name)
    tensor.op.attrs.update(attrs or {})
    return tensor


def compute(shape: Any, fcompute: Callable[..., Any], name: str = "compute", tag: str = "", attrs: Any = None) -> Any:
    dims = checks.shape(shape, name)
    indices = [IndexVar(0, extent) for extent in dims]
    try:
        inspect.signature(fcompute).bind(*indices)
    except TypeError:
        raise error(f"the function of {name} must take {len(dims)} indices, one for each axis") from None
    body = fcompute(*indices)
    bodies = body if isinstance(body, tuple | list) else [body]
    tensors = [ops.alias(_Space(indices).whole(each)).named(name) for each in bodies]
    for tensor in tensors:
        tensor.op.tag = tag
        tensor.op.attrs.update(attrs or {})
    return tensors if isinstance(body, tuple | list) else tensors[0]


def reduce_axis(dom: Sequence[Size], name: str = "rv") -> ReduceAxis:
    start, stop = (checks.size(each, f"each end of {name}") for each in dom)
    if never_negative(start - stop):
        raise error(f"the reduce_axis {name} from {start} to {stop} is empty")
    return ReduceAxis(start, stop - start)


def _reducer(how: str) -> Callable[..., Any]:
    def function(*operands: Any, axis: Any = None, where: Any = None) -> Any:
        """With an axis, a reduction. With two values and no axis, it joins them."""
        if len(operands) == 2 and (isinstance(operands[1], list | tuple) or _is_reduction_axis(how, *operands)):
            return function(operands[0], axis=operands[1], where=where)
        if where is not None:
            raise unsupported("a reduction with `where` is not modelled", "put the condition in a tvm.select")
        if axis is not None:
            axes = list(axis) if isinstance(axis, list | tuple) else [axis]
            if not all(isinstance(each, ReduceAxis) for each in axes) or len({*map(id, axes)}) != len(axes):
                raise error("a reduction runs over axes from tvm.reduce_axis, each named once")
            return Expr("reduce", operands, (how, axes))
        if how != "add" and all(isinstance(each, int | Symbolic) for each in operands):
            return apply(how, *operands)
        return functools.reduce(lambda first, second: Expr(how, (first, second)), operands)

    return function


def _is_reduction_axis(how: str, first: object, second: object) -> bool:
    if not isinstance(second, ReduceAxis) or not isinstance(first, Expr):
        return False
    return how == "add" or any(each.kind == "read" for each in _parts(first))


def _expression(kind: str) -> Callable[..., Expr]:
    return lambda *operands: Expr(kind, operands)


sum_, max_, min_ = _reducer("add"), _reducer("max"), _reducer("min")
select, all_, any_ = _expression("select"), _expression("all"), _expression("any")
floordiv, floormod = _expression("floordiv"), _expression("mod")
exp, log, sqrt, rsqrt, abs_, tanh, sigmoid, floor, ceil, trunc, round_ = map(_expression, _FUNCTIONS)


def set_value(tensor: Tensor, condition: Callable[..., Any], value: Any) -> Tensor:
    """`value` is a number, a tensor of the same shape, or a function of the indices."""

    def element(*indices: Expr) -> Expr:
        return select(condition(*indices), value(*indices) if callable(value) else value, tensor(*indices))

    return checks.tensor(compute(checks.tensor(tensor).dims, element, name="set_value"))


def _parts(expression: Expr) -> list[Expr]:
    return in_order([expression], lambda each: [part for part in each.operands if isinstance(part, Expr)])


def _has_known_signs(form: _Affine) -> bool:
    return all(never_negative(each) or never_negative(-each) for index, each in form.items() if index is not None)


class _Space:
    """Evaluates expressions at every value of some indices at once."""

    def __init__(self, indices: Sequence[IndexVar]) -> None:
        self._axes: dict[Expr | None, int] = {index: axis for axis, index in enumerate(indices)}
        self._indices = indices
        self._dims = [index.detail[1] for index in indices]
        self._tensors: dict[Expr, Tensor] = {}

    def whole(self, expression: Any) -> Tensor:
        complaint = f"a tvm.compute over {self._dims} has an empty axis"
        return checks.given(self.tensor(expression), complaint, *(extent - 1 for extent in self._dims))

    def tensor(self, expression: Any, dtype: str | None = None) -> Tensor:
        """A plain number takes the dtype, if one is given and can hold it."""
        if isinstance(expression, Tensor):
            raise error(f"{expression.name} must be indexed inside tvm.compute, as in {expression.name}[i]")
        if not isinstance(expression, Expr):
            own = getattr(expression, "dtype", "float32" if isinstance(expression, float) else "int32")
            own = "int32" if isinstance(expression, Symbolic) and own == "int64" else dtypes.canonical(own)
            own = dtype if dtype and (dtypes.is_float(dtype) or not dtypes.is_float(own)) else own
            return ops.fill(checks.scalar(expression), self._dims, own)
        if expression not in self._tensors:
            self._tensors[expression] = self._evaluate(expression)
        return self._tensors[expression]

    def _alike(self, *operands: Any) -> list[Tensor]:
        tensors = [self.tensor(each) for each in operands if isinstance(each, Expr)]
        hint = checks.common_type(*tensors) if tensors else None
        tensors = [self.tensor(each, hint) for each in operands]
        return [ops.cast(each, checks.common_type(*tensors)) for each in tensors]

    def _evaluate(self, expression: Expr) -> Tensor:
        kind, operands = expression.kind, expression.operands
        if kind == "index":
            return ops.binary("add", ops.iota(self._dims, self._axis(expression)), expression.detail[0])
        if kind == "read":
            return self._read(expression.detail, operands)
        if kind == "reduce":
            how, axes = expression.detail
            terms = _Space([*self._indices, *axes]).whole(operands[0])
            return ops.reduce(how, terms, range(len(self._dims), terms.ndim))
        if kind == "cast":
            return ops.cast(self.tensor(operands[0]), expression.detail)
        if kind in _FUNCTIONS:
            return _FUNCTIONS[kind](self.tensor(operands[0]))
        if kind == "select":
            then, otherwise = self._alike(*operands[1:])
            return ops.where(self.tensor(operands[0]), then, otherwise, then.dtype)
        if kind in ("all", "any"):
            truths = (ops.cast(self.tensor(each), "bool") for each in operands)
            return functools.reduce(elementwise.vand if kind == "all" else elementwise.vor, truths)
        first, second = self._alike(*operands)
        if kind in _COMPARISONS:
            return ops.compare(first, kind, second)
        if kind == "floordiv":
            return elementwise.floor(ops.binary("div", first, second), first.dtype)
        return elementwise.vmod(first, second) if kind == "mod" else ops.binary(kind, first, second)

    def _axis(self, index: Expr) -> int:
        if index not in self._axes:
            raise error("an index is used outside the tvm.compute or the reduction that it belongs to")
        return self._axes[index]

    def _read(self, source: Tensor, indices: Sequence[Any]) -> Tensor:
        """An index past either end reads 0, since a tvm.select that guards it is evaluated on both sides."""
        if len(indices) != source.ndim:
            raise error(f"{source} is indexed with {len(indices)} indices")
        forms = [form for form in map(self._affine, indices) if form is not None and _has_known_signs(form)]
        if len(forms) < len(indices):
            flat = sum(Expr("mul", pair) for pair in zip(indices, dense_strides(source.dims), strict=True))
            places = ops.cast(self.tensor(flat), "int32")
            taken = ops.take(ops.reshape(source, [1, 1, source.size, 1]), ops.reshape(places, [1, places.size]))
            return ops.reshape(taken, self._dims)
        widths = []
        for form, extent in zip(forms, source.dims, strict=True):
            ends = [form[None], form[None]]  # The lowest index, and the highest
            for index, factor in form.items():
                if index is not None:
                    ends[never_negative(factor)] += factor * (index.detail[1] - 1)
            widths.append((at_least_zero(-ends[0]), at_least_zero(ends[1] + 1 - extent)))
        padded = ops.pad(source, widths)
        strides: list[Size] = [0] * len(self._dims)
        offset: Size = 0
        for form, (before, _), stride in zip(forms, widths, dense_strides(padded.dims), strict=True):
            offset += (form.pop(None) + before) * stride
            for index, factor in form.items():
                strides[self._axes[index]] += factor * stride
        return ops.view(padded, self._dims, strides, offset)

    def _affine(self, expression: Any) -> _Affine | None:
        if not isinstance(expression, Expr):
            is_whole = isinstance(expression, int) or (isinstance(expression, Symbolic) and expression.dtype == "int64")
            return {None: expression} if is_whole else None
        if expression.kind == "index":
            self._axis(expression)
            return {expression: 1, None: expression.detail[0]}
        if expression.kind not in ("add", "sub", "mul"):
            return None
        first, second = map(self._affine, expression.operands)
        if first is None or second is None:
            return None
        if expression.kind != "mul":
            sign = 1 if expression.kind == "add" else -1
            return {index: first.get(index, 0) + sign * second.get(index, 0) for index in first | second}
        number, form = sorted((first, second), key=len)
        return {index: factor * number[None] for index, factor in form.items()} if len(number) == 1 else None
