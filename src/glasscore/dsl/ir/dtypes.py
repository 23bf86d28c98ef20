"""Element types, under the names that TBE and NumPy share."""

import math
from typing import Any

import ml_dtypes
import numpy as np

from glasscore.dsl.errors import error

BLOCK_BYTES = 32
MASK = "mask"  # One bit for each element: what Compare writes. Only tile programs have it.

# A bool is stored as an int8 that is 0 or 1.
C_TYPES = {
    "bool": "int8_t",
    **{f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "float16": "half",
    "bfloat16": "bfloat16_t",
    "float32": "float",
    "float64": "double",
}
_ALIASES = {"float": "float32", "half": "float16", "int": "int32", "uint1": "bool", "double": "float64"}
_TABLE_WORDS = {"float16": "half", "float32": "float", "float64": "double", "bool": "int8"}


def canonical(dtype: object) -> str:
    name = dtype.lower() if isinstance(dtype, str) else getattr(dtype, "__name__", str(dtype))
    name = _ALIASES.get(name, name)
    if name not in C_TYPES:
        raise error(f"{dtype!r} is not a dtype", f"the dtypes are {', '.join(C_TYPES)}")
    return name


def numpy_type(dtype: str) -> np.dtype[Any]:
    return np.dtype(ml_dtypes.bfloat16 if dtype == "bfloat16" else dtype)


def table_word(dtype: str) -> str:
    """As the chips' support tables spell it."""
    return _TABLE_WORDS.get(dtype, dtype)


def size_of(dtype: str) -> int:
    return 1 if dtype == "bool" else int(dtype.lstrip("bfloatuin")) // 8


def is_float(dtype: str) -> bool:
    return "float" in dtype


def promoted(first: str, second: str) -> str:
    """A float wins over an integer, and a wide type over a narrow one."""
    if first == second:
        return first
    if {first, second} == {"float16", "bfloat16"}:
        return "float32"
    if {first, second} == {"int8", "uint8"}:
        return "int16"
    return max(first, second, key=lambda dtype: (is_float(dtype), size_of(dtype), dtype != "bool"))


def rounded(value: float, dtype: str) -> float:
    """The number as the type holds it. For an integer type that drops the fraction and saturates, as Cast does."""
    if dtype == "bool":
        return int(bool(value))
    if is_float(dtype):
        with np.errstate(over="ignore"):
            return float(np.array(float(value)).astype(numpy_type(dtype)))
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    return 0 if math.isnan(value) else int(min(max(value, low), high))
