"""Arrays in files."""

from pathlib import Path

import numpy as np

from glasscore.operators.execution import Array
from glasscore.testing.cases import dtype_named, numpy_dtype
from glasscore.testing.usage import usage


def read_array(path: Path, dtype: str | None) -> Array:
    """A .npy file, or raw little-endian elements. Raises GlasscoreError and OSError."""
    array = _read_npy(path) if path.suffix == ".npy" else _read_raw(path, dtype)
    if not array.size:
        raise usage(f"{path} is empty", "did the program that writes it run to its end?")
    return array


def reshaped(array: Array, extents: str) -> Array:
    try:
        return array.reshape([int(extent) for extent in extents.strip("[]()").split(",")])
    except ValueError:
        raise usage(f"{extents} is not a shape for {array.size:,} elements") from None


def _read_raw(path: Path, dtype: str | None) -> Array:
    if dtype is None:
        raise usage(f"{path} does not say what its elements are", "give --dtype, as in --dtype float16")
    kind, data = numpy_dtype(dtype_named(dtype)), path.read_bytes()
    if len(data) % kind.itemsize:
        raise usage(f"the {len(data):,} bytes of {path} are not a whole number of {kind} elements")
    return np.frombuffer(data, kind)


def _read_npy(path: Path) -> Array:
    try:
        array: Array = np.ascontiguousarray(np.load(path, allow_pickle=False))
    except (EOFError, ValueError) as error:
        raise usage(f"{path} cannot be read: {error}") from None
    if array.dtype.kind not in "biufc":
        raise usage(f"{path} holds {array.dtype}, not numbers", "save bfloat16 with tofile, and give --dtype")
    return array.astype(array.dtype.newbyteorder("="), copy=False)
