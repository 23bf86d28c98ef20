"""The manual's vector addressing, one element at a time, and the Python side of workbench.h."""

from dataclasses import dataclass, replace
from enum import IntEnum

import ml_dtypes
import numpy as np
from hypothesis import strategies as st

ZONE_BYTES = 12 * 1024  # Each of up to four operands has a zone of the image to itself
IMAGE_BYTES = 4 * ZONE_BYTES

DTYPES = {
    "half": np.dtype(np.float16),
    "float": np.dtype(np.float32),
    "bfloat16_t": np.dtype(ml_dtypes.bfloat16),
    **{f"{sign}int{bits}_t": np.dtype(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)},
}


class Kind(IntEnum):
    COUNT = 0
    LEADING = 1
    BITS = 2
    LEADING_OUTSIDE = 3
    BITS_OUTSIDE = 4
    COUNTER_OUTSIDE = 5
    COUNTER_INSIDE = 6


@dataclass(frozen=True)
class Form:
    """`mask` is a count of elements, a count of leading lanes, or 128 bits, as `kind` says."""

    kind: Kind
    mask: int
    repeats: int = 1

    @property
    def counts(self):
        return self.kind in (Kind.COUNT, Kind.COUNTER_OUTSIDE, Kind.COUNTER_INSIDE)

    def places(self, width):
        """repeat * width + lane, for each lane that takes part."""
        if self.counts:
            return np.arange(self.mask)
        bits = self.mask if self.kind in (Kind.BITS, Kind.BITS_OUTSIDE) else (1 << self.mask) - 1
        lanes = [lane for lane in range(width) if bits >> lane & 1]
        return np.array([repeat * width + lane for repeat in range(self.repeats) for lane in lanes], dtype=int)


@dataclass(frozen=True)
class Operand:
    address: int
    block: int = 1
    stride: int = 8

    def elements(self, form, width, dtype):
        """Where each lane is, as an index into the image viewed as `dtype`."""
        per_block = 32 // np.dtype(dtype).itemsize
        places = form.places(width)
        if form.kind == Kind.COUNT:
            return self.address // 32 * per_block + places
        repeat, lane = divmod(places, width)
        return (
            self.address // 32 + repeat * self.stride + lane // per_block * self.block
        ) * per_block + lane % per_block


PLAIN = [Operand(zone * ZONE_BYTES) for zone in range(4)]


def width_of(*dtypes):
    return 256 // max(2, *(np.dtype(dtype).itemsize for dtype in dtypes))


@st.composite
def forms(draw, width, kinds=tuple(Kind)):
    kind = draw(st.sampled_from(kinds))
    if kind in (Kind.BITS, Kind.BITS_OUTSIDE):
        mask = int.from_bytes(draw(st.binary(min_size=16, max_size=16)), "little")
    elif kind in (Kind.LEADING, Kind.LEADING_OUTSIDE):
        mask = width - draw(st.integers(0, width))
    else:
        mask = draw(st.integers(0, 10 if kind == Kind.COUNT else 5)) * width + draw(st.integers(0, width))
    return Form(kind, mask, draw(st.sampled_from([3, 1, 2, 5, 0])))


def sources(zone):
    """Any strides, zero included."""
    address = st.integers(0, 7).map(lambda blocks: zone * ZONE_BYTES + 32 * blocks)
    return st.builds(Operand, address, st.sampled_from([1, 0, 2, 3]), st.just(8) | st.integers(0, 26))


def destinations(zone=0):
    """Strides that write no byte twice."""
    return sources(zone).map(
        lambda given: replace(given, block=given.block or 1, stride=8 * (given.block or 1) + given.stride % 4)
    )


def random_values(rng, dtype, count):
    """Half of them any bit pattern; the rest small, with ties, zeros and equal neighbours among them."""
    dtype = np.dtype(dtype)
    patterns = rng.integers(0, 256, count * dtype.itemsize, dtype=np.uint8).view(dtype)
    small = (
        rng.integers(-40, 40, count).astype(dtype)
        if dtype.kind in "iu"
        else (rng.integers(-40, 40, count) / 4).astype(dtype)
    )
    return np.where(rng.random(count) < 0.5, patterns, small)


def random_image(seed, *dtypes):
    """Zone i holds values of dtypes[i]."""
    rng = np.random.default_rng(seed)
    image = np.zeros((4, ZONE_BYTES), np.uint8)
    for zone, dtype in zip(image, dtypes, strict=False):
        zone.view(dtype)[:] = random_values(rng, dtype, ZONE_BYTES // np.dtype(dtype).itemsize)
    return image.reshape(-1)


def run(kernel, wanted, image, form, operands, extras=(), junk=(0, 0), probe=-1):
    """The launch, and the image after it. The bytes in the range `junk` are never loaded."""
    name = 0
    for letter in wanted.encode():
        name = (name * 31 + letter) % 2**32
    words = [name, form.kind, form.mask, form.mask >> 64, form.repeats, *junk, probe]
    for operand in [*operands, *[Operand(0)] * (4 - len(operands))]:
        words += [operand.address, operand.block, operand.stride]
    for extra in [*extras, *[0] * (4 - len(extras))]:
        words.append(int.from_bytes(extra.tobytes(), "little") if isinstance(extra, np.generic) else extra)
    after = image.copy()
    return kernel[1](after, np.array([int(word) % 2**64 for word in words], np.uint64)), after


def assert_image(after, before, elements, values, ulps=0):
    """`values` are at `elements`, and no other byte has changed. Any NaN matches any other."""
    got = after.view(values.dtype)[elements]
    if values.dtype.kind in "iu":
        np.testing.assert_array_equal(got, values)
    else:
        with np.errstate(invalid="ignore"):
            numbers = ~np.isnan(values)
            np.testing.assert_array_equal(np.isnan(got), ~numbers)
        integer = f"i{values.itemsize}"
        apart = np.abs(got.view(integer).astype(np.int64) - values.view(integer))
        wrong = numbers & (apart > ulps)
        assert not wrong.any(), f"lanes {np.flatnonzero(wrong)[:5]}: got {got[wrong][:5]}, not {values[wrong][:5]}"
    expected = before.copy()
    expected.view(values.dtype)[elements] = got
    assert np.array_equal(after, expected), f"bytes {np.flatnonzero(after != expected)[:5]} changed"
