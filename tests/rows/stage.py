"""Runs one call of a row-wise function on NumPy arrays, with the tiling and scratch size that the host gives it."""

import atexit
import functools
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from harness import compile_kernels, glasscore_command
from hypothesis import strategies as st

HERE = Path(__file__).parent
A2, A310P = "Ascend910B1", "Ascend310P3"
UNTOUCHED = 77

chips = st.sampled_from([A2, A310P])
floats = st.sampled_from([np.float16, np.float32])
generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@dataclass
class Scratch:
    """Between the least that the host reports (0) and the most (100), as a tensor or as stack space."""

    share: int = 0
    stack: bool = False


scratches = st.builds(Scratch, st.sampled_from([0, 10, 45, 100]), st.booleans())


@st.composite
def shapes(draw, elements=6000, widest=5000):
    """Rows and columns: many short rows, few long ones, and the ragged sizes between."""
    columns = draw(st.one_of(st.integers(1, 20), st.integers(21, 300), st.integers(301, widest)))
    most = max(1, min(300, elements // (columns + 16)))
    return draw(st.one_of(st.integers(1, most), st.just(most))), columns


def lanes(dtype):
    return 32 // np.dtype(dtype).itemsize


def aligned(count, dtype):
    return -(-count // lanes(dtype)) * lanes(dtype)


def padded(values, fill=UNTOUCHED, width=None):
    """With the last axis filled up to whole blocks."""
    width = width or aligned(values.shape[-1], values.dtype)
    return np.pad(values, [(0, 0)] * (values.ndim - 1) + [(0, width - values.shape[-1])], constant_values=fill)


def blank(shape, dtype):
    return np.full(shape, UNTOUCHED, dtype)


def assert_close(got, want, dtype=None):
    """To a few roundings of the type, relative to the largest value expected."""
    tolerance = 2e-3 if np.dtype(dtype or got.dtype) == np.float16 else 2e-5
    np.testing.assert_allclose(
        got, np.broadcast_to(want, got.shape), tolerance, tolerance * max(np.abs(want).max(), 1e-3)
    )


@functools.cache
def _host(soc):
    command = glasscore_command("run", "--soc", soc, HERE / "host.cpp")
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(process.communicate)
    return process


@dataclass
class Call:
    source: str
    soc: str = A2
    scratch: Scratch = field(default_factory=Scratch)
    scratch_bytes: int = 32
    tiling: tuple = ()

    def tile(self, function, dtype, *numbers):
        host = _host(self.soc)
        print(function, self.scratch.share, np.dtype(dtype).itemsize, *map(int, numbers), file=host.stdin, flush=True)
        self.scratch_bytes, *self.tiling = map(int, host.stdout.readline().split())
        return self

    def run(self, kernel, arrays, *arguments, unwritten=(), unread=()):
        """Returns the arrays as the call left them, having checked that it wrote nothing past their ends."""
        pieces = [padded(np.ascontiguousarray(array).reshape(-1).view(np.uint8)) for array in arrays]
        plan = np.zeros(64, np.uint32)
        plan[: len(pieces)] = [piece.size for piece in pieces]
        skipped = sum(1 << index for index in unwritten) + sum(256 << index for index in unread)
        plan[8:11] = 32 if self.scratch.stack else self.scratch_bytes, self.scratch.stack, skipped
        for index, value in enumerate(arguments, 11):
            plan[index] = np.float32(value).view(np.uint32) if isinstance(value, float) else value
        plan[24 : 24 + len(self.tiling)] = self.tiling
        memory = np.concatenate(pieces)
        getattr(compile_kernels(HERE / self.source, self.soc, auto_sync=False), kernel)[1](memory, plan)

        results = []
        for array, piece in zip(arrays, np.split(memory, np.cumsum(plan[: len(pieces) - 1])), strict=True):
            # Bytes move in pairs.
            assert (piece[array.nbytes + array.nbytes % 2 :] == UNTOUCHED).all()
            results.append(piece[: array.nbytes].view(array.dtype).reshape(array.shape))
        return results


def named(kernel, dtype):
    return f"{kernel}_{np.dtype(dtype).name}"
