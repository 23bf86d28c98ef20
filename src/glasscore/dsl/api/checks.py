"""Checks of the arguments that the compute functions share."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any

from glasscore.dsl.errors import error, unsupported
from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.bounds import Requirement, never_negative
from glasscore.dsl.ir.graph import Shape, Tensor
from glasscore.dsl.ir.sizes import Size, Symbolic, is_fixed


def tensor(value: object) -> Tensor:
    if not isinstance(value, Tensor):
        raise error(
            f"a tensor is needed here, not {type(value).__name__}", "make one with tvm.placeholder or broadcast"
        )
    return value


def fixed(value: object) -> Tensor:
    """A tensor whose shape is known now."""
    result = tensor(value)
    if not is_fixed(*result.dims):
        raise unsupported(f"this function needs a fixed shape, but was given {result}")
    return result


def known(value: Any, name: str) -> int:
    """A figure that cannot wait for the launch."""
    if isinstance(value, Symbolic):
        raise unsupported(f"{name} must be a fixed number, but {value} is known only at launch")
    if not hasattr(value, "__index__"):
        raise error(f"{name} must be a whole number, not {value!r}")
    return operator.index(value)


def size(value: Any, name: str) -> Size:
    return value if isinstance(value, Symbolic) and value.dtype == "int64" else known(value, name)


def given(source: Tensor, complaint: str, *margins: Size, help: str = "", limit: bool = False) -> Tensor:
    """The tensor, if no margin is negative. What cannot be told now is checked at each launch.

    With `limit`, a negative margin is past what glasscore models, and no mistake of the user's.
    """
    if any(never_negative(-1 - margin) for margin in margins):
        raise (unsupported if limit else error)(complaint, help)
    open_margins = [margin for margin in margins if not never_negative(margin)]
    return ops.requiring(source, (Requirement(each, complaint) for each in open_margins)) if open_margins else source


def equal(first: Sequence[Size], second: Sequence[Size]) -> list[Size]:
    """The margins for `given` that make two shapes the same."""
    if len(first) != len(second):
        return [-1]
    return [margin for one, other in zip(first, second, strict=True) for margin in (one - other, other - one)]


def one_or_equal(pairs: Iterable[tuple[Size, Size]]) -> list[Size]:
    """The margins for `given` with which the first of each pair broadcasts to the second."""
    misfits = [(own - 1) * (own - to) for own, to in pairs]
    return equal(misfits, [0] * len(misfits))


def scalar(value: Any) -> float | Symbolic:
    if isinstance(value, Symbolic | int):
        return value
    if isinstance(value, Tensor | str | bytes) or not hasattr(value, "__float__"):
        given = f"the tensor {value.name}" if isinstance(value, Tensor) else type(value).__name__
        raise error(f"a number or a tvm.const is needed here, not {given}")
    return int(value) if hasattr(value, "__index__") else float(value)


def operand(value: object) -> ops.Operand:
    return value if isinstance(value, Tensor) else scalar(value)


def shape(extents: Any, owner: str) -> Shape:
    listed = extents if isinstance(extents, Iterable) and not isinstance(extents, str) else [extents]
    try:
        dims = tuple(each if isinstance(each, Symbolic) else operator.index(each) for each in listed)
    except TypeError:
        raise error(f"the shape of {owner} must be whole numbers, not {extents!r}") from None
    if any(isinstance(extent, int) and extent < 1 for extent in dims):
        advice = "for dimensions that only the launch knows, use classify and variable_shape"
        raise error(f"the shape of {owner} is {list(dims)}, but each dimension must be 1 or more", advice)
    return dims or (1,)


def same_shapes(*values: object) -> list[Tensor]:
    """The tensors among the values."""
    tensors = [each for each in values if isinstance(each, Tensor)]
    for other in tensors[1:]:
        if other.dims != tensors[0].dims:
            message = f"the shapes of {tensors[0].name} and {other.name} differ: {tensors[0].shape} and {other.shape}"
            raise error(message, "bring both to one shape with broadcast")
    return tensors


def common_type(*values: object) -> str:
    """Of the tensors among the values, which must have one shape."""
    first, *others = same_shapes(*values)
    dtype = first.dtype
    for other in others:
        dtype = dtypes.promoted(dtype, other.dtype)
    return dtype


def axis(owner: Tensor, value: Any, rank: int | None = None) -> int:
    rank = rank or owner.ndim
    if isinstance(value, Symbolic):
        raise unsupported(f"an axis of {owner.name} must be a fixed number, but {value} is known only at launch")
    if not hasattr(value, "__index__") or not -rank <= value < rank:
        raise error(f"{owner.name} has {owner.ndim} axes, so an axis is from {-rank} to {rank - 1}, not {value!r}")
    return operator.index(value) % rank


def axes(owner: Tensor, values: Any) -> list[int]:
    """None stands for all. An axis named twice counts once."""
    listed = range(owner.ndim) if values is None else values if isinstance(values, Iterable) else [values]
    return sorted({axis(owner, each) for each in listed})


def choice(value: object, choices: Iterable[str], name: str) -> str:
    if value not in list(choices):
        raise error(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return str(value)
