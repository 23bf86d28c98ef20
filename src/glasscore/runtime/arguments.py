"""Converts Python values to a kernel's real parameter types."""

import ctypes
import math
import operator
import struct
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from glasscore.runtime.arrays import Borrowed, borrow
from glasscore.runtime.forked_pages import unshare
from glasscore.runtime.library import Argument

_NUMPY_NAMES = {"half": "float16", "float": "float32", "double": "float64"}
_STRUCT_FORMATS = {"half": "=e", "float": "=f", "double": "=d"}
_UNTYPED_POINTEES = ("uint8", "int8", "int4", "other")  # GM_ADDR, char*, void* and pointers to structs
_NULL = Borrowed(0, 0, False, "", None)


class Parameter(NamedTuple):
    name: str
    kind: str  # pointer, scalar or struct
    type: str
    bytes: int


class Scratch(NamedTuple):
    """An array that starts unwritten, and that nobody reads afterwards."""

    array: object


class ArrayList(NamedTuple):
    """A table in device memory: the header, then the address of each array."""

    header: bytes
    arrays: Sequence[object]
    outputs: Sequence[bool]  # For each array, whether it starts unwritten and must be written


class Signature:
    def __init__(self, kernel: str, parameters: Sequence[Parameter]) -> None:
        self._kernel = kernel
        self._parameters = parameters
        self._converters = [partial(_converter(parameter), parameter) for parameter in parameters]
        self._array_type = Argument * len(parameters)

    def __str__(self) -> str:
        return f"{self._kernel}({', '.join(parameter.name for parameter in self._parameters)})"

    def pack(self, values: Sequence[object], outputs: Sequence[object]) -> tuple[Any, list[Borrowed]]:
        """The C array of arguments, and what must stay alive while it is used."""
        if len(values) != len(self._parameters):
            raise TypeError(f"{self} takes {len(self._parameters)} arguments, but was given {len(values)}")
        memories: list[Borrowed] = []
        try:
            for convert, value in zip(self._converters, values, strict=True):
                memories.append(convert(value))
        except (TypeError, ValueError, OverflowError) as error:
            name = self._parameters[len(memories)].name
            error.args = (f"{self._kernel}: parameter {len(memories) + 1} ({name}) {error}",)
            raise
        packed = self._array_type(*[Argument(*memory[:3]) for memory in memories])
        for index in self._output_indices(memories, outputs):
            packed[index].output = True
            unshare(memories[index].address, memories[index].size)
        for index, value in enumerate(values):
            if type(value) is Scratch:
                packed[index].scratch = True
            elif type(value) is ArrayList:
                members = _members(value)
                packed[index].member_count, packed[index].members = len(members), ctypes.addressof(members)
                memories.append(_NULL._replace(owner=members))
        return packed, memories

    def _output_indices(self, memories: Sequence[Borrowed], outputs: Sequence[object]) -> list[int]:
        if not isinstance(outputs, list | tuple):
            raise TypeError(f"{self._kernel}: outputs takes a list of arrays, as in outputs=[z]")
        indices = []
        for output in outputs:
            try:
                memory = borrow(output)
            except TypeError as error:
                raise TypeError(f"{self._kernel}: each item of outputs {error}") from None
            matches = [index for index, given in enumerate(memories) if given[:2] == memory[:2]]
            if not matches:
                raise ValueError(f"{self._kernel}: an array in outputs is not among the arguments")
            if memory.read_only:
                raise ValueError(f"{self._kernel}: an array in outputs is read-only")
            indices += matches
        return indices


def _converter(parameter: Parameter) -> Callable[[Parameter, Any], Borrowed]:
    if parameter.kind == "pointer":
        return _pointer
    if parameter.kind == "struct":
        return _struct
    return _real if parameter.type in (*_STRUCT_FORMATS, "bfloat16") else _integer


def _pointer(parameter: Parameter, value: Any) -> Borrowed:
    if value is None:
        return _NULL
    if type(value) is ArrayList:
        return _hold(value.header + bytes(8 * len(value.arrays)))
    memory = borrow(value.array if type(value) is Scratch else value)
    if parameter.type not in _UNTYPED_POINTEES:
        wanted = _NUMPY_NAMES.get(parameter.type, parameter.type)
        if memory.dtype not in (wanted, "uint8", ""):
            raise TypeError(f"takes an array of {wanted}, not of {memory.dtype}")
    return memory


def _members(table: ArrayList) -> Any:
    members = [Argument(*borrow(array)[:3], output) for array, output in zip(table.arrays, table.outputs, strict=True)]
    return (Argument * len(members))(*members)


def _struct(parameter: Parameter, value: Any) -> Borrowed:
    try:
        memory = borrow(value)
    except TypeError:
        kinds = "bytes, a ctypes.Structure or a NumPy record"
        raise TypeError(f"is a struct: it takes {kinds}, not {type(value).__name__}") from None
    if memory.size != parameter.bytes:
        raise TypeError(f"is a struct of {parameter.bytes} bytes, padding included, but was given {memory.size}")
    return memory


def _integer(parameter: Parameter, value: Any) -> Borrowed:
    try:
        number = operator.index(bool(value) if isinstance(value, np.bool_) else value)
    except TypeError:
        raise TypeError(f"takes an integer, not {type(value).__name__}") from None
    bits = 1 if parameter.type == "bool" else 8 * parameter.bytes
    signed = parameter.type.startswith("int")
    low, high = (-(1 << bits - 1), (1 << bits - 1) - 1) if signed else (0, (1 << bits) - 1)
    if not low <= number <= high:
        raise OverflowError(f"is {parameter.type}, from {low} to {high}: {number} does not fit")
    return _hold(number.to_bytes(parameter.bytes, sys.byteorder, signed=signed))


def _real(parameter: Parameter, value: Any) -> Borrowed:
    if not hasattr(value, "__float__") or np.ndim(value) or np.asarray(value).dtype.kind in "cSU":
        raise TypeError(f"takes a real number, not {type(value).__name__}")
    try:
        number = float(value)
        if parameter.type in _STRUCT_FORMATS:
            return _hold(struct.pack(_STRUCT_FORMATS[parameter.type], number))
        return _hold(_bfloat16_bytes(number))
    except OverflowError:
        raise OverflowError(f"is {parameter.type}: {value} does not fit") from None


def _bfloat16_bytes(number: float) -> bytes:
    import ml_dtypes

    with np.errstate(over="ignore"):
        rounded = np.array(number, ml_dtypes.bfloat16)
    if math.isinf(rounded) and not math.isinf(number):
        raise OverflowError
    return rounded.tobytes()


def _hold(data: bytes) -> Borrowed:
    copy = (ctypes.c_char * len(data)).from_buffer_copy(data)
    return Borrowed(ctypes.addressof(copy), len(data), True, "", copy)
