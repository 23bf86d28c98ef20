"""The Python side of arena.h, and a call's lanes as a table with a row for each repeat."""

from dataclasses import dataclass

import numpy as np
from harness import findings_of
from hypothesis import strategies as st
from vector import workbench
from vector.workbench import IMAGE_BYTES, Form, Kind, Operand, forms

BYTES = 16384
A2, A310B, A310P = "Ascend910B1", "Ascend310B4", "Ascend310P3"
FLOATS = {2: np.float16, 4: np.float32}
UNSIGNED = {1: np.uint8, 2: np.uint16, 4: np.uint32}
INSIDE = (Kind.LEADING, Kind.BITS, Kind.COUNTER_INSIDE)
OUTSIDE = (Kind.LEADING_OUTSIDE, Kind.BITS_OUTSIDE, Kind.COUNTER_OUTSIDE)
seeds = st.integers(0, 2**32 - 1)
sizes = st.sampled_from([2, 4])


@dataclass(frozen=True)
class Lanes(Form):
    width: int = 64

    @property
    def selected(self):
        table = np.zeros((-(-self.mask // self.width) if self.counts else self.repeats, self.width), bool)
        table.flat[self.places(self.width)] = True
        return table

    def elements(self, size, block=1, stride=8):
        """The index in its tensor of each selected lane's element."""
        return Operand(0, block, stride).elements(self, self.width, UNSIGNED[size])


def repeated(repeats):
    """For a call that takes no mask."""
    return Lanes(Kind.COUNT, 0, repeats)


def lanes_of(width, kinds):
    """Never empty."""
    lanes = forms(width, kinds).map(lambda form: Lanes(form.kind, form.mask, form.repeats, width))
    return lanes.filter(lambda given: given.selected.any())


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
        words = np.array([int(word) % 2**64 for word in (junk, *arguments)], np.uint64)
        return Call(self, kernel, lanes or repeated(1), self.bytes.copy(), words)


@dataclass
class Call:
    arena: Arena
    kernel: object
    lanes: Lanes
    image: np.ndarray
    words: np.ndarray

    def run(self):
        """The launch, the arena's bytes after it, and the kernel's own results."""
        start, words = IMAGE_BYTES - BYTES, self.words.copy()
        kernel = {1: lambda *given: self.kernel[1](*given, self.arena.wanted, words)}
        image = np.pad(self.image, (start, 0))
        launch, after = workbench.run(kernel, "", image, self.lanes, [Operand(start), Operand(0)], junk=(0, 32))
        return launch, after[start:], words

    def codes(self):
        return [finding.code for finding in findings_of(lambda: self.run()[0])]

    def check(self):
        """The arena now holds what the call must leave, with no finding. Returns the kernel's own results."""
        launch, image, words = self.run()
        assert launch.findings == []
        wanted = self.arena.wanted.astype(bool)
        np.testing.assert_array_equal(image.view(np.uint16)[wanted], self.arena.bytes.view(np.uint16)[wanted])
        return words

    def check_spoils(self, *ranges):
        """The junk reaches both ends of each (start, size), and no bytes but those and its own."""
        arena = self.arena
        arena.ignore(int(self.words[0]), 2)
        for start, size in ranges:
            arena.ignore(start, size)
        assert self.codes() == []
        for start, size in ranges:
            for end in {start // 2, (start + size) // 2 - 1}:
                arena.wanted[end] = 1
                assert self.codes() == ["uninitialized"]
                arena.wanted[end] = 0
