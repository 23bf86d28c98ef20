"""Where the headers, the runtime, the drop-in modules and the cache are."""

import os
from pathlib import Path

from glasscore.toolchain.options import refusal

_DEVICE = Path(__file__).parent.parent / "_device"
INCLUDE_DIR = (_DEVICE / "include").resolve()
# On PYTHONPATH, this makes `tbe`, `te`, `topi` and `acl` importable.
DROP_IN_DIR = _DEVICE.parent / "compat"


def runtime_library() -> Path:
    path = (_DEVICE / "lib").resolve() / "libglasscore.so"
    if not path.is_file():
        advice = "reinstall glasscore, or run `make` in a checkout"
        raise refusal("environment", f"glasscore's runtime is missing: {path}", advice)
    return path


def cache_dir() -> Path:
    if chosen := os.environ.get("GLASSCORE_CACHE_DIR"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "glasscore"


def is_ours(file: str) -> bool:
    """Whether the file is one of glasscore's headers, shipped or generated."""
    return file.startswith(f"{INCLUDE_DIR}{os.sep}") or file.endswith(f"{os.sep}glasscore_chip.h")
