"""Follows an address through a view, when the result is an address again."""

from collections.abc import Sequence

from glasscore.dsl.ir.sizes import Size, dense_strides, is_fixed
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
    return _by_digits(address, joined, offset) if is_fixed(*sizes) else _by_name(address, dimensions, offset)


def _by_name(address: Address, dimensions: Sequence[Dimension], offset: Size) -> Address:
    """With dynamic shapes, each axis must be exactly one dimension."""
    own_strides = dense_strides(extent for extent, _ in dimensions)
    strides = {(extent, own): stride for (extent, stride), own in zip(dimensions, own_strides, strict=True)}
    if address.offset != 0 or any((axis.extent, step) not in strides for axis, step in address.terms):
        raise NotAffineError
    return Address.of(offset, ((axis, strides[axis.extent, step]) for axis, step in address.terms))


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
