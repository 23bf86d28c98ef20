"""The memory behind NumPy, DLPack and buffer objects, borrowed with no copy."""

import ctypes
import math
from typing import Any, NamedTuple

import numpy as np


class Borrowed(NamedTuple):
    address: int
    size: int  # In bytes
    read_only: bool
    dtype: str  # As NumPy spells it; empty for plain bytes and records
    owner: object  # Keeps the memory alive


def borrow(value: Any) -> Borrowed:
    """Raises TypeError for what is no array, and ValueError for an array that a kernel could not address."""
    if isinstance(value, np.ndarray):
        return _from_numpy(value)
    if hasattr(value, "__dlpack__"):
        return _from_dlpack(value)
    if isinstance(value, np.generic) and not isinstance(value, np.void):
        raise TypeError(f"takes an array or None, not a {type(value).__name__} scalar")
    try:
        view = memoryview(value)
    except TypeError:
        raise TypeError(f"takes an array or None, not {type(value).__name__}") from None
    if not view.c_contiguous:
        raise _not_contiguous()
    return _from_numpy(np.frombuffer(view, np.uint8))


def _not_contiguous() -> ValueError:
    return ValueError("takes a C-contiguous array, since a kernel sees only memory: use np.ascontiguousarray")


_DTYPE_NAMES: dict[np.dtype[Any], str] = {}  # dtype.name is computed on each access, at the cost of a small launch


def _from_numpy(array: np.ndarray[Any, Any]) -> Borrowed:
    flags, dtype = array.flags, array.dtype
    if not flags.c_contiguous:
        raise _not_contiguous()
    if dtype not in _DTYPE_NAMES:
        if dtype.hasobject or not dtype.isnative:
            raise TypeError(f"takes an array of numbers in this machine's byte order, not of dtype {dtype}")
        _DTYPE_NAMES[dtype] = "" if dtype.names else dtype.name
    return Borrowed(array.ctypes.data, array.nbytes, not flags.writeable, _DTYPE_NAMES[dtype], array)


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _DLVersionedTensor(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _DLTensor),
    )


_DL_CPU = 1
_DL_READ_ONLY = 1
_DL_TYPE_CODES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _from_dlpack(value: Any) -> Borrowed:
    """Reads the capsule itself, because np.from_dlpack refuses bfloat16."""
    try:
        capsule = value.__dlpack__(max_version=(1, 0))
    except TypeError:
        capsule = value.__dlpack__()
    name = _capsule_name(capsule)
    if name == b"dltensor_versioned":
        versioned = _DLVersionedTensor.from_address(_capsule_pointer(capsule, name))
        tensor, read_only = versioned.tensor, bool(versioned.flags & _DL_READ_ONLY)
    else:
        tensor, read_only = _DLTensor.from_address(_capsule_pointer(capsule, name)), False
    if tensor.device_type != _DL_CPU:
        raise ValueError("takes an array in the CPU's memory")
    shape = tensor.shape[: tensor.ndim]
    count = math.prod(shape)
    if count and tensor.strides:
        packed = (math.prod(shape[axis + 1 :]) for axis in range(tensor.ndim))
        if any(shape[axis] > 1 and tensor.strides[axis] != stride for axis, stride in enumerate(packed)):
            raise _not_contiguous()
    dtype = f"{_DL_TYPE_CODES[tensor.code]}{tensor.bits}" if tensor.code in _DL_TYPE_CODES else ""
    size = count * tensor.bits * tensor.lanes // 8
    return Borrowed((tensor.data or 0) + tensor.byte_offset, size, read_only, dtype, capsule)
