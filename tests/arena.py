"""Drives the kernels that are built on tests/vector/arena.h, and models which lanes a vector call selects."""

from dataclasses import dataclass

import numpy as np
from harness import findings_of
from hypothesis import strategies as st

BYTES = 16384
COUNT, LEADING, BITS, REGISTER, COUNTER = range(5)
MASKED = (LEADING, BITS, COUNTER)
A2, A310B, A310P = "Ascend910B1", "Ascend310B4", "Ascend310P3"
FLOATS = {2: np.float16, 4: np.float32}
UNSIGNED = {1: np.uint8, 2: np.uint16, 4: np.uint32}
seeds = st.integers(0, 2**32 - 1)
sizes = st.sampled_from([2, 4])


@dataclass
class Lanes:
    form: int = COUNT
    mask: int = 0
    repeats: int = 1
    width: int = 64

    @property
    def selected(self):
        """Whether each lane takes part: a row for each repeat."""
        if self.form in (COUNT, COUNTER):
            return (np.arange(-(-self.mask // self.width) * self.width) < self.mask).reshape(-1, self.width)
        bits = (1 << self.mask) - 1 if self.form == LEADING else self.mask
        return np.tile([bool(bits >> lane & 1) for lane in range(self.width)], (self.repeats, 1))

    def elements(self, size, block_stride=1, repeat_stride=8):
        """The index of every lane's element in its tensor."""
        per_block = 32 // size
        if self.form == COUNT:
            block_stride, repeat_stride = 1, self.width // per_block
        repeat, lane = np.indices(self.selected.shape)
        return (repeat * repeat_stride + lane // per_block * block_stride) * per_block + lane % per_block


@st.composite
def lanes_of(draw, width, forms, most_repeats=5):
    form = draw(st.sampled_from(forms))
    if form in (COUNT, COUNTER):
        return Lanes(form, draw(st.integers(1, width * most_repeats)), 1, width)
    mask = draw(st.integers(1, width))
    if form != LEADING:
        density = draw(st.sampled_from([0.05, 0.5, 0.95]))
        chosen = np.flatnonzero(np.random.default_rng(draw(seeds)).random(width) < density)
        mask = sum(1 << lane for lane in {mask - 1, *map(int, chosen)})
    return Lanes(form, mask, draw(st.integers(1, most_repeats)), width)


class Arena:
    """Random bytes, which a test changes into what it expects after the call."""

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        self.bytes = self.random.integers(0, 256, BYTES, np.uint8)
        self.wanted = np.ones(BYTES // 2, np.uint8)

    def view(self, start, dtype):
        return self.bytes[start:].view(dtype)

    def ignore(self, start, size):
        self.wanted[start // 2 : (start + size) // 2] = 0

    def call(self, kernel, *arguments, lanes=None, junk=-1):
        """`junk` is where two bytes count as never written."""
        lanes = lanes or Lanes()
        words = [junk, lanes.form, lanes.mask, lanes.mask >> 64, lanes.repeats, *arguments]
        words = np.array([int(word) % 2**64 for word in words], np.uint64)
        return Call(self, kernel, self.bytes.copy(), words)


@dataclass
class Call:
    arena: Arena
    kernel: object
    image: np.ndarray
    words: np.ndarray

    def findings(self):
        return findings_of(lambda: self.kernel[1](self.image.copy(), self.arena.wanted, self.words.copy()))

    def codes(self):
        return [finding.code for finding in self.findings()]

    def check(self):
        """The arena now holds what the call must leave, with no finding. Returns the kernel's own results."""
        image, words = self.image.copy(), self.words.copy()
        assert self.kernel[1](image, self.arena.wanted, words).findings == []
        wanted = self.arena.wanted.astype(bool)
        np.testing.assert_array_equal(image.view(np.uint16)[wanted], self.arena.bytes.view(np.uint16)[wanted])
        return words

    def check_spoils(self, *ranges):
        """The junk reaches both ends of each (start, size), and no bytes but those and its own."""
        arena = self.arena
        arena.ignore(int(self.words[0]), 2)
        for start, size in ranges:
            arena.ignore(start, size)
        assert self.findings() == []
        for start, size in ranges:
            for end in {start // 2, (start + size) // 2 - 1}:
                arena.wanted[end] = 1
                assert self.codes() == ["uninitialized"]
                arena.wanted[end] = 0
