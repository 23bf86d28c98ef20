"""What the built-in operators compute with: tensors of the DSL that broadcast, and that may have no axes.

A convolution gives its image in the cube's blocks, NC1HWC0. A term keeps that layout for as long as the operators that
follow can use it, and is converted only where one asks for `plain`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.graph import Tensor
from glasscore.models.folding import Array, constant_tensor, data_of
from glasscore.operators.faults import fault

LANES = 16  # C0, here for every dtype
HALF_TYPES = ("float16", "bfloat16")
Shape = tuple[int, ...]


class Shaped:
    shape: Shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)


@dataclass(frozen=True, eq=False)
class Term(Shaped):
    tensor: Tensor
    shape: Shape
    blocked: str = ""  # If the tensor is in NC1HWC0, a letter for each axis of the shape. Spare lanes hold zeros.
    format: str = ""  # As the caller declared it

    @staticmethod
    def of(tensor: Tensor, shape: Sequence[int] | None = None) -> "Term":
        shape = tuple(map(int, tensor.dims if shape is None else shape))
        return Term(ops.reshape(tensor, shape), shape)

    @staticmethod
    def constant(data: Array) -> "Term":
        return Term(constant_tensor(data), data.shape)

    @property
    def dtype(self) -> str:
        return self.tensor.dtype

    @property
    def number(self) -> float | None:
        """Its value, if it is a constant of one element."""
        data = data_of(self.tensor)
        return None if data is None or data.size != 1 else float(data.item())

    @cached_property
    def plain(self) -> Tensor:
        if not self.blocked:
            return self.tensor
        n, blocks, h, w, _ = self.tensor.dims
        padded = ops.reshape(ops.permute(self.tensor, (0, 1, 4, 2, 3)), (n, blocks * LANES, h, w))
        image = ops.narrow(padded, 1, 0, self.shape[self.blocked.index("C")])
        return ops.permute(image, [*map("NCHW".index, self.blocked)])

    def __str__(self) -> str:
        return f"{self.dtype}{list(self.shape)}"

    def axis(self, axis: int, spare: int = 0) -> int:
        """Counted from the start. `spare` is the number of axes that the result has more."""
        rank = max(self.ndim + spare, 1)
        if not -rank <= axis < rank:
            raise fault("usage", f"{self} has no axis {axis}")
        return axis % rank

    def astype(self, dtype: str) -> "Term":
        source = unwidened(self.tensor)
        return Term(source if source.dtype == dtype else ops.cast(self.tensor, dtype), self.shape, self.blocked)

    def reshape(self, shape: Sequence[int]) -> "Term":
        if math.prod(shape) != self.size or min(shape, default=0) < 0:
            raise fault("usage", f"{self} cannot take the shape {list(shape)}")
        return self if tuple(shape) == self.shape else Term.of(self.plain, shape)

    def transpose(self, axes: Sequence[int]) -> "Term":
        order = [*map(self.axis, axes)]
        if sorted(order) != list(range(self.ndim)):
            raise fault("usage", f"{list(axes)} does not name each axis of {self} once")
        if order == sorted(order):
            return self
        shape = tuple(self.shape[axis] for axis in order)
        if self.blocked:
            return Term(self.tensor, shape, "".join(self.blocked[axis] for axis in order))
        return Term(ops.permute(self.tensor, order), shape)

    def relaid(self, source: str, target: str) -> "Term":
        """As from NHWC to NCHW."""
        if self.ndim != len(source) or sorted(source) != sorted(target):
            raise fault("usage", f"{self} cannot be an image in {source}")
        return self.transpose([*map(source.index, target)])

    def __add__(self, other: "Operand") -> "Term":
        return binary("add", self, other)

    def __sub__(self, other: "Operand") -> "Term":
        return binary("sub", self, other)

    def __mul__(self, other: "Operand") -> "Term":
        return binary("mul", self, other)

    def __truediv__(self, other: "Operand") -> "Term":
        """Integers round down."""
        return binary("div", self, other)

    def __rsub__(self, other: float) -> "Term":
        return binary("sub", other, self)

    def __rtruediv__(self, other: float) -> "Term":
        return binary("div", other, self)

    def __neg__(self) -> "Term":
        return self * -1

    def __abs__(self) -> "Term":
        return unary("abs", self)

    __radd__ = __add__
    __rmul__ = __mul__


Operand = Term | float


def unwidened(tensor: Tensor) -> Tensor:
    """The 16-bit floats that a float32 tensor was cast from, or else the tensor."""
    if tensor.kind == "view" and (source := unwidened(tensor.inputs[0])) is not tensor.inputs[0]:
        return ops.view(source, tensor.dims, tensor.attrs["strides"], tensor.attrs["offset"])
    is_widened = tensor.kind == "cast" and tensor.dtype == "float32" and not tensor.attrs["mode"]
    return tensor.inputs[0] if is_widened and tensor.inputs[0].dtype in HALF_TYPES else tensor


def blocked_dims(shape: Sequence[int], letters: str) -> Shape:
    n, c, h, w = (shape[letters.index(letter)] for letter in "NCHW")
    return n, -(-c // LANES), h, w, LANES


def broadcast_shape(*shapes: Sequence[int]) -> Shape:
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise fault(
            "usage", f"the shapes {' and '.join(str(list(each)) for each in shapes)} do not broadcast"
        ) from None


def elementwise(function: Callable[..., Tensor], *terms: Term) -> Term:
    """`function` is given tensors of one shape, in any layout."""
    shape = broadcast_shape(*(term.shape for term in terms))
    letters = next((term.blocked for term in terms if term.blocked and term.shape == shape), "")
    if letters and shape[letters.index("C")] % LANES == 0:
        dims = blocked_dims(shape, letters)
        return Term(function(*(ops.broadcast(_in_blocks(term, letters), dims) for term in terms)), shape, letters)
    return Term(function(*(ops.broadcast(term.plain, shape or (1,)) for term in terms)), shape)


def _in_blocks(term: Term, letters: str) -> Tensor:
    """Of a term whose channels are one, or a whole number of blocks."""
    if term.blocked == letters and term.shape[letters.index("C")] > 1:
        return term.tensor
    image = Term.of(term.plain, (1,) * (4 - term.ndim) + term.shape).relaid(letters, "NCHW")
    n, c, h, w = image.shape
    lanes = min(c, LANES)
    return ops.permute(ops.reshape(image.tensor, (n, c // lanes, lanes, h, w)), (0, 1, 3, 4, 2))


def alike(*operands: Operand) -> list[Term]:
    """As terms of one dtype."""
    dtype = reduce(dtypes.promoted, (each.dtype for each in operands if isinstance(each, Term)))
    return [each.astype(dtype) if isinstance(each, Term) else Term(ops.fill(each, (), dtype), ()) for each in operands]


def unary(kind: str, term: Term) -> Term:
    return elementwise(lambda tensor: ops.unary(kind, tensor), term)


def binary(kind: str, first: Operand, second: Operand) -> Term:
    return elementwise(lambda a, b: ops.binary(kind, a, b), *alike(first, second))


def compare(first: Term, comparison: str, second: Operand) -> Term:
    if isinstance(second, Term) and first.dtype == "int64" and data_of(first.tensor) is None and _is_int32(second):
        # The chip cannot compare int64. Its Cast saturates, which keeps each number on its side of such a bound.
        first, second = first.astype("int32"), second.astype("int32")
    return elementwise(lambda a, b: ops.compare(a, comparison, b), *alike(first, second))


def _is_int32(term: Term) -> bool:
    """Whether it is a constant that lies strictly between the limits of int32."""
    return term.dtype == "int64" and term.number is not None and abs(term.number) < 2**31 - 1


def where(condition: Term, then: Operand, otherwise: Operand) -> Term:
    return elementwise(lambda c, x, y: ops.where(c, x, y, x.dtype), condition, *alike(then, otherwise))


def clip(term: Term, low: Operand, high: Operand) -> Term:
    return binary("min", binary("max", term, low), high)


def rounded(term: Term, mode: str) -> Term:
    """To whole numbers of the same dtype."""
    if not dtypes.is_float(term.dtype):
        return term
    return elementwise(lambda tensor: ops.cast(tensor, "float32", mode), term.astype("float32")).astype(term.dtype)


def widened(term: Term) -> Term:
    """In the type in which sums and functions are computed."""
    return term if term.dtype == "float64" else term.astype("float32")


def reduced(how: str, term: Term, axes: Sequence[int], keep_dims: bool = True) -> Term:
    gone = {term.axis(axis) for axis in axes}
    kept = tuple(1 if axis in gone else extent for axis, extent in enumerate(term.shape))
    if term.blocked and all(term.blocked[axis] != "C" for axis in gone):
        in_blocks = ["NCHW".index(term.blocked[axis]) for axis in gone]
        result = Term(ops.reduce(how, term.tensor, in_blocks, keepdims=True), kept, term.blocked)
    else:
        result = Term.of(ops.reduce(how, term.plain, gone, keepdims=True), kept)
    return result if keep_dims else result.reshape([extent for axis, extent in enumerate(kept) if axis not in gone])


def mean(term: Term, axes: Sequence[int], keep_dims: bool = True) -> Term:
    """In float32."""
    total = reduced("add", widened(term), axes, keep_dims)
    return total / (term.size // max(total.size, 1))
