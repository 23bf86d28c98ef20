"""Data types and formats: our names for them, the vendor's numbers, and the spellings in users' files."""

import math
import re
import struct
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from glasscore.toolchain import INCLUDE_DIR


class DataType(NamedTuple):
    name: str  # As NumPy spells it
    number: int  # In ge::DataType and aclDataType
    bits: int
    constant: str  # As in ge::DataType
    kernel_type: str  # In Ascend C

    def bytes_of(self, shape: Sequence[int]) -> int:
        return (math.prod(shape) * self.bits + 7) // 8


def _table(file: str) -> list[list[str]]:
    text = (INCLUDE_DIR / "glasscore/operators" / file).read_text(encoding="ascii")
    return [row.split(", ") for row in re.findall(r"^GLASSCORE_\w+\((.*)\)", text, re.MULTILINE)]


_NAMES = {"DT_FLOAT": "float32", "DT_DOUBLE": "float64", "DT_BF16": "bfloat16"}
_KERNEL_TYPES = {"float16": "half", "float32": "float", "float64": "double", "bool": "bool", "int4": "int4b_t"}
_ALIASES = {"float": "float32", "fp32": "float32", "fp16": "float16", "half": "float16", "bf16": "bfloat16"}
_ALIASES |= {"double": "float64", "fp64": "float64"}
_STRUCT_CODES = {"bool": "?", "float16": "e", "float32": "f", "float64": "d"}
_STRUCT_CODES |= {f"int{8 << size}": code for size, code in enumerate("bhiq")}
_STRUCT_CODES |= {f"uint{8 << size}": code for size, code in enumerate("BHIQ")}


def _data_type(constant: str, number: str, bits: str) -> DataType:
    name = _NAMES.get(constant, constant.removeprefix("DT_").lower())
    return DataType(name, int(number), int(bits), constant, _KERNEL_TYPES.get(name, f"{name}_t"))


DATA_TYPES = {each.name: each for each in (_data_type(*row) for row in _table("data_types.inc"))}
FORMATS = {constant.removeprefix("FORMAT_"): int(number) for constant, number in _table("formats.inc")}
# These lie in memory just as their shape says, so one may stand for another.
PLAIN_FORMATS = frozenset({"ND", "NCHW", "NHWC", "NCDHW", "NDHWC", "DHWCN", "HWCN", "NCL", "NC"})

_DTYPES_BY_NUMBER = {each.number: each.name for each in DATA_TYPES.values()}
_FORMATS_BY_NUMBER = {number: name for name, number in FORMATS.items()}


def dtype_numbered(number: int) -> str:
    return _DTYPES_BY_NUMBER.get(number, "undefined")


def format_numbered(number: int) -> str:
    return _FORMATS_BY_NUMBER.get(number, "RESERVED")


def dtype_spelled(text: str) -> str | None:
    """From `fp16`, `Float`, `DT_INT32` and the like. None if there is no such type."""
    name = text.strip().lower().removeprefix("dt_")
    name = _ALIASES.get(name, name)
    return name if name in DATA_TYPES else None


def format_spelled(text: str) -> str | None:
    wanted = text.strip().upper().removeprefix("FORMAT_")
    return next((name for name in FORMATS if name.upper() == wanted), None)


def pack(values: Iterable[float], dtype: str) -> bytes:
    """The numbers, converted as a C cast would. Raises KeyError for a type that is no plain number."""
    if dtype not in _STRUCT_CODES or "float" in dtype:
        import ml_dtypes
        import numpy as np

        types = {"bfloat16": ml_dtypes.bfloat16, **{name: name for name in _STRUCT_CODES}}
        with np.errstate(over="ignore"):
            return np.array(list(values), np.float64).astype(types[dtype]).tobytes()
    if dtype == "bool":
        return bytes(map(bool, values))
    size = DATA_TYPES[dtype].bits // 8
    wrapped = (int(value) % (1 << 8 * size) if math.isfinite(value) else 0 for value in values)
    return b"".join(value.to_bytes(size, "little") for value in wrapped)


def unpack(data: bytes, dtype: str) -> list[float]:
    """Raises KeyError for a type that is no plain number."""
    if dtype == "bfloat16":
        return unpack(b"".join(b"\0\0" + data[at : at + 2] for at in range(0, len(data), 2)), "float32")
    return [value for (value,) in struct.iter_unpack("<" + _STRUCT_CODES[dtype], data)]
