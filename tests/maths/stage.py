"""The Python side of kernels.cpp and sizes.cpp."""

import struct
from functools import cache, reduce
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import compile_kernels, run_program

KERNELS = Path(__file__).with_name("kernels.cpp")
A2, A310P = "Ascend910B1", "Ascend310P3"
FLOATS = [np.float16, np.float32]
AMPLE = 48 * 1024
UNTOUCHED = 0x5A


class Scratch(NamedTuple):
    most: int
    least: int
    factor: int
    extra: int


@cache
def all_scratch():
    run = run_program(KERNELS.with_name("sizes.cpp"))
    assert run.exit_code == 0, run.stderr
    rows = (line.split() for line in run.stdout.splitlines())
    return {(name, int(size)): Scratch(*map(int, figures)) for name, size, *figures in rows}


def scratch(name, dtype):
    return all_scratch()[name, np.dtype(dtype).itemsize]


def unallocated(size):
    """For `tmp`: leave this many bytes of UB to the functions that take no sharedTmpBuffer."""
    return ~size


def launch(form, dtype, out, *sources, n=(), scalars=(), tmp=AMPLE, soc=A2):
    """Runs one form with auto-sync off. `out` is dst before the call, and is updated; nothing past it may change."""
    tensors = [_in_blocks(each) for each in (out, *sources, *[np.zeros(1)] * (3 - len(sources)))]
    name_hash = reduce(lambda value, byte: (value ^ byte) * 16777619 & 0xFFFFFFFF, form.encode(), 2166136261)
    sizes = (each.size for each in tensors)
    call = struct.pack("5Ii4I2f", name_hash, *sizes, tmp, *(*n, 0, 0, 0, 0)[:4], *(*scalars, 0, 0)[:2])
    kernel = getattr(compile_kernels(KERNELS, soc=soc, auto_sync=False), f"of_{np.dtype(dtype).name}")
    done = kernel[1](np.frombuffer(bytearray(call), np.uint8), *tensors)
    assert (tensors[0][out.nbytes :] == UNTOUCHED).all()
    out[...] = tensors[0][: out.nbytes].view(out.dtype).reshape(out.shape)
    return done


def elementwise(form, *sources, **options):
    out = np.full_like(sources[0], 77)
    launch(form, out.dtype, out, *sources, n=[out.size], **options)
    return out


def _in_blocks(array):
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    return np.concatenate([data, np.full(-data.size % 32, UNTOUCHED, np.uint8)])
