"""Follows an address through a view, when the result is an address again."""

from collections.abc import Sequence

from glasscore.dsl.ir import ops
from glasscore.dsl.ir.bounds import never_negative
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import Size, dense_strides, exact_quotient, is_fixed, terms_of
from glasscore.dsl.ir.stages import Address, Axis

Dimension = tuple[Size, Size]  # An extent and a stride


class NotAffineError(Exception):
    """An axis runs across dimensions."""


class SplitNeededError(Exception):
    """An axis runs across dimensions, but its two parts may not, once its `inner` extent is split off."""

    def __init__(self, axis: Axis, inner: int) -> None:
        self.axis, self.inner = axis, inner


def merged(dimensions: Sequence[Dimension]) -> list[Dimension]:
    """Without extents of 1, and with neighbours joined where one continues the other."""
    result: list[Dimension] = []
    for extent, stride in dimensions:
        if result and result[-1][1] == extent * stride:
            result[-1] = (result[-1][0] * extent, stride)
        elif extent != 1:
            result.append((extent, stride))
    return result


def through(address: Address, dimensions: Sequence[Dimension], offset: Size = 0) -> Address:
    """Where the element at `address` of a view lies in the view's source."""
    joined = merged(dimensions)
    if len(joined) <= 1:
        stride = joined[0][1] if joined else 0
        return Address.of(offset + address.offset * stride, ((axis, step * stride) for axis, step in address.terms))
    sizes = [address.offset, *(extent for extent, _ in joined), *(step * axis.extent for axis, step in address.terms)]
    if is_fixed(*sizes):
        return _by_digits(address, joined, offset)
    try:
        return _by_factors(address, joined, offset)
    except NotAffineError:  # The parts of a dimension may be known to be in range, and their sum not
        return _by_factors(address, [each for each in dimensions if each[0] != 1], offset)


def dense_address(axes: Sequence[Axis]) -> Address:
    """Of axes that together count through a tensor."""
    return Address.of(0, zip(axes, dense_strides(axis.extent for axis in axes), strict=True))


def in_order_of(address: Address, size: Size) -> list[Axis] | None:
    """Its axes, outermost first, if it visits each element of a tensor exactly once."""
    by_stride = {stride: axis for axis, stride in address.terms}
    axes: list[Axis] = []
    reached: Size = 1
    while reached in by_stride:
        axes.insert(0, by_stride.pop(reached))
        reached *= axes[0].extent
    return axes if (len(axes), reached, address.offset) == (len(address.terms), size, 0) else None


def behind_views(node: Tensor, address: Address) -> tuple[Tensor, Address]:
    """The first node that is no view, or else the last one that the address can be followed to."""
    node = ops.unshaped(node)
    while node.kind == "view":
        try:
            address = through(address, [*zip(node.dims, node.attrs["strides"], strict=True)], node.attrs["offset"])
        except (NotAffineError, SplitNeededError):
            break
        node = node.inputs[0]
    return node, address


def _by_factors(address: Address, dimensions: Sequence[Dimension], offset: Size) -> Address:
    """With dynamic shapes, each step belongs to the outermost dimension whose own step is a factor of it."""
    places = dense_strides(extent for extent, _ in dimensions)
    lowest: list[Size] = [0] * len(places)
    highest: list[Size] = [0] * len(places)

    def digit(number: Size) -> tuple[int, Size]:
        quotients = enumerate(exact_quotient(number, place) for place in places)
        return next((at, count) for at, count in quotients if count is not None)

    whole = digit(address.offset)
    for at, count in [whole] if whole[0] == 0 else [digit(a * b) for a, b in terms_of(address.offset).items()]:
        lowest[at] += count
        highest[at] += count
        offset += count * dimensions[at][1]
    terms = []
    for axis, step in address.terms:
        at, count = digit(step)
        if at and not never_negative(count) and not never_negative(-count):
            raise NotAffineError
        (highest if never_negative(count) else lowest)[at] += count * (axis.extent - 1)
        terms.append((axis, count * dimensions[at][1]))
    # The address is inside the view, so the outermost digit is in range if the others are.
    for low, high, (extent, _) in list(zip(lowest, highest, dimensions, strict=True))[1:]:
        if not (never_negative(low) and never_negative(extent - 1 - high)):
            raise NotAffineError
    return Address.of(offset, terms)


def _by_digits(address: Address, dimensions: Sequence[Dimension], offset: Size) -> Address:
    """Reads each number as digits, one for each dimension. The address is affine if their sums never carry."""
    extents = [int(extent) for extent, _ in dimensions]
    places = [int(place) for place in dense_strides(extents)]

    def digits(number: Size) -> list[int]:
        magnitude, sign = abs(int(number)), -1 if int(number) < 0 else 1
        return [sign * (magnitude // place % extent) for place, extent in zip(places, extents, strict=True)]

    def in_source(each: list[int]) -> Size:
        return sum(digit * stride for digit, (_, stride) in zip(each, dimensions, strict=True))

    start = digits(address.offset)
    steps = {axis: digits(step) for axis, step in sorted(address.terms, key=lambda term: term[0].name)}
    for index, extent in enumerate(extents):
        reaches = [each[index] * (int(axis.extent) - 1) for axis, each in steps.items()]
        lowest, highest = (start[index] + sum(bound(reach, 0) for reach in reaches) for bound in (min, max))
        if lowest < 0 or highest >= extent:
            raise _carry(extent, {axis: each[index] for axis, each in steps.items()})
    return Address.of(offset + in_source(start), ((axis, in_source(each)) for axis, each in steps.items()))


def _carry(extent: int, steps: dict[Axis, int]) -> Exception:
    for axis, step in steps.items():
        inner = extent // step if step > 0 and extent % step == 0 else 0
        if 1 < inner < int(axis.extent) and int(axis.extent) % inner == 0:
            return SplitNeededError(axis, inner)
    return NotAffineError()
