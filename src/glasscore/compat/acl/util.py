"""acl.util: between pointers and Python's own objects."""

import ctypes
import math
import threading
from collections.abc import Callable, Collection, Sequence
from typing import Any

from glasscore.runtime.acl_binding import Pointer, Size, bind

_host_reads = bind("glasscore_acl_host_reads", Pointer, Size, Pointer)
_threads: dict[int, threading.Thread] = {}


def bytes_to_ptr(data: bytes) -> int:
    """The pointer lasts as long as the object."""
    return ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value or 0


def ptr_to_bytes(pointer: int, size: int) -> bytes:
    copy = ctypes.create_string_buffer(size)
    _host_reads(pointer, size, ctypes.addressof(copy))
    return copy.raw


def numpy_to_ptr(array: Any) -> int:
    if not array.flags.c_contiguous:
        raise ValueError("numpy_to_ptr takes a C-contiguous array: use numpy_contiguous_to_ptr")
    return int(array.ctypes.data)


def numpy_contiguous_to_ptr(array: Any) -> tuple[int, Any]:
    packed = array if array.flags.c_contiguous else array.copy(order="C")
    return numpy_to_ptr(packed), packed


def ptr_to_numpy(pointer: int, shape: Sequence[int], type_number: int) -> Any:
    """A view of the memory. `type_number` is NumPy's own, as in `dtype.num`."""
    import numpy as np

    dtype = {int(np.dtype(code).num): np.dtype(code) for code in "?bBhHiIlLqQefdFD"}[type_number]
    size = math.prod(shape) * dtype.itemsize
    _host_reads(pointer, size, None)
    return np.frombuffer(memoryview((ctypes.c_uint8 * size).from_address(pointer)), dtype).reshape(shape)


def start_thread(function: Callable[[Any], object], arguments: Any) -> tuple[int, int]:
    thread = threading.Thread(target=function, args=(arguments,), daemon=True)
    thread.start()
    _threads[thread.ident or 0] = thread
    return thread.ident or 0, 0


def stop_thread(thread_id: int) -> int:
    _threads.pop(thread_id).join()
    return 0


def lacking(module: str, name: str, known: Collection[str]) -> object:
    """What pyACL has and glasscore lacks says so when it is called."""
    if name not in known:
        raise AttributeError(f"module '{module}' has no attribute '{name}'")
    from glasscore.dsl.api.missing import Missing

    return Missing(f"{module}.{name}")
