"""The device runtime's C interface, device/include/glasscore/abi/embed.h."""

import ctypes
import json
import weakref
from functools import cache
from typing import Any

from glasscore.toolchain import Artifact, runtime_library


class Argument(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("bytes", ctypes.c_uint64),
        ("read_only", ctypes.c_uint8),
        ("output", ctypes.c_uint8),
        ("scratch", ctypes.c_uint8),
        ("member_count", ctypes.c_uint32),
        ("members", ctypes.c_void_p),
    )


_FUNCTIONS: dict[str, tuple[Any, ...]] = {  # The result's type, then the parameters'
    "glasscore_settings_new": (ctypes.c_void_p, ctypes.c_char_p),
    "glasscore_settings_free": (None, ctypes.c_void_p),
    "glasscore_last_error": (ctypes.c_char_p,),
    "glasscore_kernels": (ctypes.c_char_p, ctypes.c_char_p),
    "glasscore_launch": (ctypes.c_char_p, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_int64, ctypes.c_void_p),
}


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(runtime_library()))
    for name, (result, *parameters) in _FUNCTIONS.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library


def _checked(result: Any) -> Any:
    if result is None:
        raise RuntimeError(_library().glasscore_last_error().decode(errors="replace"))
    return result


def _parse(result: bytes | None) -> Any:
    return json.loads(_checked(result).decode(errors="replace"))


def load_kernels(module: Artifact) -> list[dict[str, Any]]:
    """Loads the module for good, and describes its kernels."""
    library = _library()
    ctypes.CDLL(str(module.path))
    return [kernel for unit in module.units for kernel in _parse(library.glasscore_kernels(unit.encode()))]


class Machine:
    """A chip, with the options of its launches."""

    def __init__(self, settings: str) -> None:
        self._settings = _checked(_library().glasscore_settings_new(settings.encode()))
        # Not at exit: a daemon thread may be in a launch.
        weakref.finalize(self, _library().glasscore_settings_free, self._settings).atexit = False

    def launch(self, kernel: int, blocks: int, arguments: Any) -> Any:
        """Releases the GIL while the kernel runs."""
        return _parse(_library().glasscore_launch(self._settings, kernel, blocks, arguments))
