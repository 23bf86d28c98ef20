"""Spares a forked process the fault and the copy for each 4 KiB that it shares with its parent and then writes.

For a large output they cost more than the launch does, and every worker of a search would pay for them.
"""

import ctypes
import gc
import mmap
import os

_HUGE_PAGE = 2 << 20
_POPULATE_WRITE, _COLLAPSE = 23, 25  # Before Linux 6.1 these are refused, and the faults happen as usual
_TRIES = 3  # A page that a sibling is copying at that moment is left out
_FIRST_PROCESS = os.getpid()
_libc = ctypes.CDLL(None)
_libc.madvise.argtypes = ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int
_libc.mincore.argtypes = ctypes.c_size_t, ctypes.c_size_t, ctypes.c_char_p


def leave_parents_heap() -> None:
    """A collection would write to each of the parent's objects, and a new array to the pages that it freed."""
    gc.freeze()
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)


def unshare(address: int, size: int) -> None:
    """The contents stay as they are."""
    if size < 2 * _HUGE_PAGE or os.getpid() == _FIRST_PROCESS:
        return
    pages = range(address + -address % _HUGE_PAGE, address + size - _HUGE_PAGE + 1, _HUGE_PAGE)
    if _has_been_touched(pages[0]):
        for page in pages:  # A write splits a shared huge page, and joining it again copies it in one step
            _libc.madvise(page, mmap.PAGESIZE, _POPULATE_WRITE)
        for _ in range(_TRIES):
            if _libc.madvise(pages[0], len(pages) * _HUGE_PAGE, _COLLAPSE) == 0:
                break


def _has_been_touched(page: int) -> bool:
    state = ctypes.create_string_buffer(1)
    return _libc.mincore(page, 1, state) == 0 and bool(state.raw[0] & 1)
